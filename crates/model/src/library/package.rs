//! A library of Sass, and its files.

use std::path::{Path, PathBuf};

use stylescope_project::package::Package;
use stylescope_project::{Diagnostic, FileKind, View, discovery, paths};

use super::urls::UseRule;
use crate::PROJECT_ORIGIN;

/// What marks a package's file, or a folder above it, as no part of what it offers.
const TEST_NAMES: [&str; 6] = ["test", "tests", "__tests__", "spec", "specs", "import"];

#[derive(Debug)]
pub struct Libraries {
    /// The project first.
    pub all: Vec<Library>,
    pub diagnostics: Vec<Diagnostic>,
}

/// The project's own Sass, or a package's.
#[derive(Debug, Clone)]
pub struct Library {
    /// The package's name. For the project, its own if it has one.
    pub name: String,
    /// `project`, or the package's name.
    pub origin: String,
    /// Where it is.
    pub folder: PathBuf,
    pub(crate) package: Option<Package>,
    /// The module that its users are meant to load.
    pub api: Option<UseRule>,
}

impl Libraries {
    /// Whether a file is the project's, and none of a dependency's.
    pub(crate) fn is_own(&self, view: &View, path: &Path) -> bool {
        let is_inside = path.strip_prefix(view.top()).is_ok_and(|way| !paths::is_installed(way));
        is_inside && !self.all.iter().skip(1).any(|library| path.starts_with(&library.folder))
    }
}

impl Library {
    pub(crate) fn is_project(&self) -> bool {
        self.origin == PROJECT_ORIGIN
    }

    /// Its Sass files.
    pub(crate) fn files(&self, view: &View) -> Vec<PathBuf> {
        sass_under(view, &self.folder)
    }

    /// The Sass files that a dependency lets others load.
    pub(super) fn public_files(&self, view: &View) -> Vec<PathBuf> {
        let mut files = match self.package.as_ref().filter(|it| it.manifest.has_exports()) {
            Some(package) => exported_files(view, package),
            None => Vec::new(),
        };
        // Sass's load paths know nothing of `exports`, so some packages leave their Sass out of it.
        if files.is_empty() {
            files = self.files(view);
        }
        files.retain(|file| {
            let way = paths::relative(file, &self.folder);
            !way.split(['/', '.']).any(|part| TEST_NAMES.contains(&part))
        });
        files.sort_by_key(|file| file.components().count());
        files
    }
}

fn sass_under(view: &View, folder: &Path) -> Vec<PathBuf> {
    discovery::files_under(view, folder).of_kind(FileKind::is_sass).cloned().collect()
}

fn exported_files(view: &View, package: &Package) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for (_, target) in package.exports(&["sass", "style"]) {
        let (start, end) = target.split_once('*').unwrap_or((target, ""));
        let is_sass = FileKind::of(target).is_sass();
        if start.len() == target.len() && !target.ends_with('/') {
            files.extend(is_sass.then(|| paths::normalize(&package.folder.join(target))));
        } else if is_sass || end.is_empty() {
            let folder = package.folder.join(start.rsplit_once('/').map_or(".", |(way, _)| way));
            let fits = |file: &PathBuf| {
                let way = format!("./{}", paths::relative(file, &package.folder));
                way.starts_with(start) && way.ends_with(end)
            };
            files.extend(sass_under(view, &folder).into_iter().filter(fits));
        }
    }
    files.retain(|file| view.is_file(file));
    files
}
