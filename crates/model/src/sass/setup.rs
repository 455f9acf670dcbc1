//! The load paths, aliases and engine that a stylesheet is compiled with.

use std::path::Path;
use std::sync::Arc;

use stylescope_frontend::{BuildSettings, SassBuild};
use stylescope_project::paths;
use stylescope_scss_index::{CompileOptions, Engine, Input, Resolver, Syntax};

use super::snippet::{ROOT_SNIPPET, snippet_setup};
use super::url_rules::url_rules;
use crate::config::{SassEngine, config};
use crate::settings::build_settings;
use crate::{Context, Error};

/// What finds the modules that a stylesheet at `file` loads.
pub fn sass_resolver(context: &Context, file: &Path) -> Result<Resolver, Error> {
    config(context)?;
    let settings = build_settings_of(context, file);
    let mut resolver = Resolver::default();
    resolver.load_paths.clone_from(&settings.load_paths);
    resolver.aliases.clone_from(&settings.aliases);
    if is_snippet(context, file) {
        resolver.package_folders.clone_from(&snippet_setup(context).folders);
    }
    resolver.working_folder =
        builds_of(context, file).iter().find_map(|it| it.searched_folder.clone());
    Ok(resolver)
}

/// As [`sass_resolver`], less the URLs that the project's build is known to refuse.
pub fn build_resolver(context: &Context, file: &Path) -> Result<Resolver, Error> {
    let mut resolver = sass_resolver(context, file)?;
    resolver.rules = url_rules(&builds_of(context, file));
    Ok(resolver)
}

fn builds_of(context: &Context, file: &Path) -> Arc<Vec<SassBuild>> {
    let view = &context.view;
    let folder = if is_snippet(context, file) {
        snippet_setup(context).home.clone()
    } else {
        view.absolute(file).parent().map(Path::to_path_buf)
    };
    // A dependency's own scripts do not build it here.
    let is_own = |folder: &Path| {
        !context.options().is_dependency
            && folder.strip_prefix(view.top()).is_ok_and(|way| !paths::is_installed(way))
    };
    folder.filter(|it| is_own(it)).map(|it| SassBuild::all_for(view, &it)).unwrap_or_default()
}

/// The `additionalData` that the build puts before a stylesheet at `file`.
pub fn sass_prelude(context: &Context, file: &Path) -> Option<String> {
    prelude_in(context, file, Syntax::of(file))
}

fn prelude_in(context: &Context, file: &Path, syntax: Syntax) -> Option<String> {
    let settings = build_settings_of(context, file);
    match syntax {
        Syntax::Scss => settings.scss_data.clone(),
        Syntax::Indented => settings.sass_data.clone(),
        Syntax::Css => None,
    }
}

/// How the project's build compiles `input`.
pub(super) fn compile_options(context: &Context, input: &Input) -> Result<CompileOptions, Error> {
    let mut options = CompileOptions::default();
    options.resolver = sass_resolver(context, input.path())?;
    options.prelude = prelude_in(context, input.path(), input.syntax());
    options.engine = match config(context)?.sass.engine {
        SassEngine::Auto => None,
        SassEngine::Sasso => Some(Engine::Sasso),
        SassEngine::DartSass => Some(Engine::DartSass),
        SassEngine::Grass => Some(Engine::Grass),
    };
    options.allow_node = !context.options().no_exec;
    options.worker.clone_from(&context.options().sass_worker);
    options.timeout = context.options().timeout;
    Ok(options)
}

pub(super) fn build_settings_of(context: &Context, file: &Path) -> Arc<BuildSettings> {
    if is_snippet(context, file) {
        return snippet_setup(context).settings.clone();
    }
    let file = context.view.absolute(file);
    build_settings(context, file.parent().unwrap_or(&file))
}

fn is_snippet(context: &Context, file: &Path) -> bool {
    file.ends_with(ROOT_SNIPPET)
        && context.view.absolute(file) == context.view.absolute(ROOT_SNIPPET)
}
