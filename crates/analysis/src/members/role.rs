//! How the project's build comes to compile one Sass file.

use std::path::Path;

use stylescope_project::FileKind;
use stylescope_scss_index::{Input, Module, Report};

use super::context::Start;
use crate::{Error, Snapshot};

#[derive(Debug)]
pub(crate) enum Role {
    /// By itself, after any `additionalData`. A file that nothing loads counts as one.
    Entry,
    /// Through `@use` or `@forward`, so it sees only what it loads itself, as its entry configures that.
    Module(Importer),
    /// Through `@import`, so it also sees all that comes before that rule.
    Imported(Importer),
}

/// The entry that loads a file, at any depth.
#[derive(Debug)]
pub(crate) struct Importer(Start);

impl Importer {
    pub(crate) fn input(&self) -> Input {
        match &self.0.block {
            Some(block) => Input::text(&self.0.path, block.clone()),
            None => Input::file(&self.0.path),
        }
    }

    /// What the index finds in the imported file at `path`, as `snapshot` has it.
    pub(crate) fn check(&self, snapshot: &Snapshot, path: &Path) -> Result<Report, Error> {
        let modules = snapshot.context(self.0.clone())?.module.with_dependencies();
        Ok(modules.iter().find_map(|module| module.check_imported(path)).unwrap_or_default())
    }
}

impl Snapshot {
    /// The role of a file in the first entry that loads it.
    pub(crate) fn role_of(&self, path: &Path) -> Result<Role, Error> {
        if !(FileKind::of(path).is_sass() && self.view.is_file(path)) {
            return Ok(Role::Entry);
        }
        let contexts = self.application_contexts(None)?;
        if contexts.iter().any(|context| context.start.path == path) {
            return Ok(Role::Entry);
        }
        let role = contexts.iter().find_map(|context| {
            let modules = context.module.with_dependencies();
            let is_used = modules.iter().any(|module| module.path() == path);
            let imports = |module: &Module| module.files().contains(&path);
            let role = if is_used { Role::Module } else { Role::Imported };
            (is_used || modules.iter().any(imports)).then(|| role(Importer(context.start.clone())))
        });
        Ok(role.unwrap_or(Role::Entry))
    }
}
