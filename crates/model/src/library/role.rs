//! How the project's build comes to compile one Sass file.

use std::path::Path;

use stylescope_project::{FileKind, paths};
use stylescope_scss_index::{Input, Module, Report};

use super::graphs::{CompileStart, application_graphs, module_graph};
use crate::{Context, Error};

/// How a Sass file is compiled.
#[derive(Debug)]
pub enum BuildRole {
    /// By itself, after any `additionalData`. Any other file that nothing loads counts as one.
    Entry,
    /// As a partial that nothing loads yet, and that `@use` will.
    NewPartial,
    /// Through `@use` or `@forward`, so it sees only what it loads itself, as its entry configures that.
    Module(Importer),
    /// Through `@import`, so it also sees all that comes before that rule.
    Imported(Importer),
}

/// The entry that loads a file, at any depth.
#[derive(Debug)]
pub struct Importer(CompileStart);

impl Importer {
    pub fn input(&self) -> Input {
        match &self.0.block {
            Some(block) => Input::text(&self.0.path, block.clone()),
            None => Input::file(&self.0.path),
        }
    }

    /// What the index finds in the imported file at `path`, as `snapshot` has it.
    pub fn check(&self, context: &Context, path: &Path) -> Result<Report, Error> {
        let modules = module_graph(context, self.0.clone())?.module.with_dependencies();
        Ok(modules.iter().find_map(|module| module.check_imported(path)).unwrap_or_default())
    }
}

/// The role of a file in the first entry that loads it.
pub fn role_of(context: &Context, path: &Path) -> Result<BuildRole, Error> {
    let is_partial = paths::file_name(path).starts_with('_');
    if !(FileKind::of(path).is_sass() && (is_partial || context.view.is_file(path))) {
        return Ok(BuildRole::Entry);
    }
    let graphs = application_graphs(context, None)?;
    if graphs.iter().any(|graph| graph.start.path == path) {
        return Ok(BuildRole::Entry);
    }
    let role = graphs.iter().find_map(|graph| {
        let modules = graph.module.with_dependencies();
        let is_used = modules.iter().any(|module| module.path() == path);
        let imports = |module: &Module| module.files().contains(&path);
        let role = if is_used { BuildRole::Module } else { BuildRole::Imported };
        (is_used || modules.iter().any(imports)).then(|| role(Importer(graph.start.clone())))
    });
    // Where its neighbours are imported, a new partial will see all that its entry does.
    let is_beside = |file: &&Path| file.parent() == path.parent();
    let mut imported = graphs.iter().flat_map(|graph| graph.module.files().into_iter().skip(1));
    let is_used =
        is_partial && !imported.any(|file| is_beside(&file) && context.view.is_file(file));
    Ok(role.unwrap_or(if is_used { BuildRole::NewPartial } else { BuildRole::Entry }))
}
