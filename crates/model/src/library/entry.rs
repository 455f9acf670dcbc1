//! One member in the catalogue.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use stylescope_project::paths;
use stylescope_scss_index::{Declaration, Kind, Member, Module};

use super::package::Library;
use crate::config::Layout;

/// A member, with the module that exposes it.
#[derive(Debug, Clone)]
pub struct CatalogueEntry {
    /// `project`, or a package's name.
    pub origin: String,
    /// The member.
    pub member: Member,
    /// Whether its library's API entry exposes it.
    pub is_api: bool,
    /// The module that exposes it.
    pub(super) module: Module,
    /// The largest module that imports its file, where it is no API member and there is one.
    pub(super) host: Option<Module>,
    pub(super) source: UrlOrigin,
}

/// Where an entry's URL comes from.
#[derive(Debug, Clone)]
pub(super) enum UrlOrigin {
    Library(Arc<Library>),
    /// The `module` argument.
    Url(Arc<str>),
}

/// What tells one declaration from all others, in any module graph.
pub(super) type DeclarationKey = (PathBuf, u32, Kind, String);

pub(super) fn declaration_key(path: &Path, declaration: &Declaration) -> DeclarationKey {
    (path.to_path_buf(), declaration.line(), declaration.kind(), declaration.name().to_owned())
}

impl CatalogueEntry {
    pub(super) fn key(&self) -> DeclarationKey {
        declaration_key(self.member.path(), self.member.declaration())
    }

    /// The stem of the file that declares it.
    pub fn category(&self) -> &str {
        let name = paths::file_name(self.member.path()).trim_start_matches('_');
        name.rsplit_once('.').map_or(name, |(stem, _)| stem)
    }

    /// The component whose file declares it.
    pub fn component(&self, layout: &Layout) -> Option<&str> {
        let path = self.member.path();
        let is_component =
            path.parent()?.ends_with(&layout.components) && paths::file_name(path).starts_with('_');
        Some(self.category()).filter(|name| is_component && *name != "index")
    }
}
