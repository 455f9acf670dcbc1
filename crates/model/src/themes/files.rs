//! The token files: found by their names, named by a config, or the entries of packages.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexSet;
use stylescope_frontend::TokenConfig;
use stylescope_project::cache::Cache;
use stylescope_project::doubt::Reach;
use stylescope_project::{Code, Diagnostic, FileKind, View, discovery, paths};
use stylescope_theme::{TokenFiles, TokenSet, is_token_file};

use super::discovery::style_packages;
use super::objects::theme_objects;
use super::sources::TokenSources;
use super::tool_themes::tool_themes;
use crate::Context;
use crate::refract::refract_build;
use crate::sheets::with_runner_for;

/// The tokens of files, the themes of Tailwind 3 and UnoCSS, and theme objects.
pub(super) fn file_sources(context: &Context) -> Arc<TokenSources> {
    static SOURCES: Cache<(), TokenSources> = Cache::new(1);
    context.cached(&SOURCES, &(), |context| {
        let view = &context.view;
        let mut part = TokenSources::default();
        let mut files = TokenFiles {
            found: found_by_name(view, &mut part.diagnostics),
            ..TokenFiles::default()
        };
        // What a refract config imports is read only through it.
        if let Some(refract) = (!files.found.is_empty()).then(|| refract_build(context)).flatten() {
            files.found.retain(|path| !refract.imports.contains(path));
        }
        let all = discovery::files_under(view, view.root());
        for config in all.files.iter().filter_map(|path| TokenConfig::at(view, path)) {
            files.found.retain(|path| *path != config.path);
            match configured_files(context, &config) {
                Ok(named) => {
                    part.diagnostics.extend(own_parser(view, &config, &named));
                    files.configured.push(named);
                }
                Err(doubt) => part.diagnostics.push(doubt),
            }
        }
        let packages = style_packages(context);
        files.is_studio = packages.own.iter().any(|it| it.declares("@tokens-studio/sd-transforms"));
        files.of_packages = packages.token_entries.iter().map(|(_, entry)| entry.clone()).collect();
        run_scripts(context, &mut files, &mut part.diagnostics);
        part.sets = TokenSet::from_found(view, &files);
        tool_themes(context, &mut part);
        theme_objects(context, &mut part);
        part.diagnostics =
            part.diagnostics.into_iter().map(|it| it.reaching(Reach::Tokens)).collect();
        part
    })
}

fn found_by_name(view: &View, diagnostics: &mut Vec<Diagnostic>) -> Vec<PathBuf> {
    // The root may itself be the `tokens` folder.
    let base = view.root().parent().unwrap_or(view.root());
    let is_named_so = |path: &Path| path.strip_prefix(base).is_ok_and(is_token_file);
    let has = |path: &Path, signs: &[&str]| {
        is_named_so(&path.with_extension("json"))
            && view.read(path).is_ok_and(|text| signs.iter().any(|it| text.contains(it)))
    };
    let found = discovery::files_under(view, view.root());
    let mut files = IndexSet::new();
    let mut add = |name: &Path, path: &Path| match FileKind::of(name) {
        FileKind::Script
            if has(name, &["value:", "value\":", "value':"]) && !is_for_development(name) =>
        {
            files.insert(path.to_path_buf());
        }
        FileKind::OtherData if paths::has_extension(name, &["toml"]) && has(name, &["value"]) => {
            let file = view.display(path);
            let message = format!("Tokens in TOML are not read, which leaves out `{file}`.");
            diagnostics.push(Diagnostic::of(Code::UnsupportedFormat, message).in_file(file));
        }
        FileKind::OtherData if !has(name, &["value", "resolutionOrder"]) => {}
        _ if is_named_so(name) => _ = files.insert(path.to_path_buf()),
        _ => {}
    };
    for path in &found.files {
        add(path, path);
    }
    // A link may be what gives files the name of tokens.
    for link in found.links.iter().filter(|link| is_named_so(link) || link.ends_with("tokens")) {
        let target = view.real_path(link);
        for path in found.files.iter().filter(|path| path.starts_with(&target)) {
            add(
                &link
                    .components()
                    .chain(path.components().skip(target.components().count()))
                    .collect::<PathBuf>(),
                path,
            );
        }
    }
    files.into_iter().collect()
}

/// Whether a script is a test, a story, a component or a list of types, which a build of tokens does not load.
fn is_for_development(script: &Path) -> bool {
    paths::has_extension(&script.with_extension(""), &["d", "spec", "stories", "test"])
        || paths::has_extension(script, &["jsx", "tsx"])
}

fn configured_files(context: &Context, config: &TokenConfig) -> Result<Vec<PathBuf>, Diagnostic> {
    let (view, file) = (&context.view, context.view.display(&config.path));
    let patterns = match config.patterns(view) {
        Some(patterns) => patterns,
        None if FileKind::of(&config.path) == FileKind::Script => {
            let exported = with_runner_for(context, &config.path, |runner| {
                runner.exports(std::slice::from_ref(&config.path))
            });
            config.patterns_in(&exported.into_iter().next().transpose()?.unwrap_or_default().0)
        }
        None => Vec::new(),
    };
    let files = config.files(view, &patterns);
    let message = format!("`{file}` names no token file that is there, so its tokens are missing.");
    let is_inline = || {
        view.read(&config.path).is_ok_and(|text| !text.contains("source") && patterns.is_empty())
    };
    if files.is_empty() && !is_inline() {
        Err(Diagnostic::of(Code::UnreadableSetting, message).in_file(file))
    } else {
        Ok(files)
    }
}

/// A doubt, where a config has a parser of its own for files that need none.
fn own_parser(view: &View, config: &TokenConfig, files: &[PathBuf]) -> Option<Diagnostic> {
    let has_parser = view.read(&config.path).ok()?.contains("parsers");
    (has_parser && files.iter().all(|path| paths::has_extension(path, &["json"]))).then(|| {
        let file = view.display(&config.path);
        let message = format!("`{file}` has a parser of its own, which is not run, so the build may give the tokens other names or values.");
        Diagnostic::of(Code::NotModelled, message).in_file(file)
    })
}

fn run_scripts(context: &Context, files: &mut TokenFiles, diagnostics: &mut Vec<Diagnostic>) {
    let all = files.found.iter().chain(files.configured.iter().flatten());
    let scripts = Vec::from_iter(
        all.filter(|path| FileKind::of(path) == FileKind::Script).cloned().collect::<IndexSet<_>>(),
    );
    let Some(first) = scripts.first() else { return };
    let outcomes = with_runner_for(context, first, |runner| runner.exports(&scripts));
    for (path, outcome) in scripts.into_iter().zip(outcomes) {
        let exported = outcome.map(|(exported, doubts)| {
            diagnostics.extend(doubts);
            exported.to_string().into()
        });
        files.scripts.insert(path, exported);
    }
    Diagnostic::dedup(diagnostics);
}
