//! How the project's build comes to compile one Sass file.

use std::path::Path;

use stylescope_project::FileKind;
use stylescope_scss_index::{Input, Module, Report};

use super::graphs::{CompileStart, application_graphs, module_graph};
use crate::{Context, Error};

/// How a Sass file is compiled.
#[derive(Debug)]
pub enum BuildRole {
    /// By itself, after any `additionalData`. A file that nothing loads counts as one.
    Entry,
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
    if !(FileKind::of(path).is_sass() && context.view.is_file(path)) {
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
    Ok(role.unwrap_or(BuildRole::Entry))
}
