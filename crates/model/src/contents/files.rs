//! The files of each library.

use std::path::{Path, PathBuf};

use stylescope_project::package::Package;
use stylescope_project::{Diagnostic, FileKind, View, discovery};

use crate::library::{Library, libraries};
use crate::{Context, Error};

/// Each library with its own files, and what hid any.
pub(crate) struct LibraryFiles {
    pub(super) libraries: Vec<(Library, Vec<PathBuf>)>,
    pub(super) diagnostics: Vec<Diagnostic>,
}

pub(super) fn library_files(context: &Context) -> Result<LibraryFiles, Error> {
    let libraries = libraries(context)?;
    let mut owned =
        LibraryFiles { libraries: Vec::new(), diagnostics: libraries.diagnostics.clone() };
    for library in &libraries.all {
        // A workspace's root holds its packages too.
        let folders = libraries.all.iter().map(|other| &other.folder);
        let inner: Vec<_> = folders
            .filter(|folder| **folder != library.folder && folder.starts_with(&library.folder))
            .collect();
        let found = discovery::files_under(&context.view, &library.folder);
        let own = found.files.iter().filter(|file| !inner.iter().any(|at| file.starts_with(at)));
        owned.libraries.push((library.clone(), own.cloned().collect()));
        owned.diagnostics.extend_from_slice(&found.diagnostics);
    }
    Ok(owned)
}

/// Whether a dependency's file is for its own site or its tests, and so no part of what it offers.
pub(super) fn is_docs_or_tests(library: &Library, file: &Path) -> bool {
    const FOLDERS: [&str; 6] = ["docs", "demo", "examples", "test", "tests", "__tests__"];
    let mut way = file.strip_prefix(&library.folder).unwrap_or(file).iter();
    !library.is_project() && way.any(|folder| FOLDERS.iter().any(|name| folder == *name))
}

/// A file's name without its extension, and without the `_` of a partial.
pub(super) fn partial_stem(file: &Path) -> &str {
    let stem = file.file_stem().and_then(|stem| stem.to_str()).unwrap_or_default();
    stem.strip_prefix('_').unwrap_or(stem)
}

/// The plain stylesheet that a package's manifest names.
pub(super) fn named_css(view: &View, package: &Package) -> Option<PathBuf> {
    let entries = [package.export(".", &["style"]), package.entry("style"), package.entry("main")];
    entries.into_iter().flatten().find(|it| FileKind::of(it) == FileKind::Css && view.is_file(it))
}
