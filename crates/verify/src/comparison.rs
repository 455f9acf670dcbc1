//! The two copies of a package that the checks look at.

use std::collections::BTreeSet;

use stylescope_analysis::{Diagnostic, Snapshot};
use stylescope_project::Code;
use stylescope_project::package::{Package, split_specifier};

use crate::checkout::Checkout;
use crate::consumer::Consumer;
use crate::manifest::{Dependency, is_stylesheet};
use crate::packing::Packer;
use crate::readme::Readme;

/// An installed package, and the checkout that it came from if there is one.
pub(crate) struct Comparison<'a> {
    pub(crate) installed: Snapshot,
    pub(crate) consumer: &'a Consumer,
    pub(crate) checkout: Option<&'a Checkout>,
    pub(crate) readme: Readme,
    /// The packer that the project uses, if it shows.
    pub(crate) packer: Option<Packer>,
    /// A script that a real release would have run.
    pub(crate) skipped_script: Option<&'static str>,
}

impl<'a> Comparison<'a> {
    pub(crate) fn new(installed: Snapshot, consumer: &'a Consumer) -> Self {
        let is_readme =
            |file: &&str| !file.contains('/') && file.to_lowercase().starts_with("readme");
        let files = consumer.contents.iter().filter(is_readme);
        let texts: Vec<_> =
            files.filter_map(|file| Some(installed.view().read(file).ok()?.shared())).collect();
        let manifest = &consumer.manifest;
        let readme = Readme::parse(&texts.join("\n"), &manifest.name, manifest.version());
        Self { installed, consumer, checkout: None, readme, packer: None, skipped_script: None }
    }

    /// The declared dependency that a load failed for, if the installed copy does not have it.
    pub(crate) fn absent_dependency(&self, failure: &Diagnostic) -> Option<Dependency<'a>> {
        let url = failure.subjects().first()?;
        let (name, _) = split_specifier(url.trim_start_matches("pkg:").trim_start_matches('~'));
        let view = self.installed.view();
        let declared = self.consumer.manifest.dependencies().find(|it| it.name == name);
        declared.filter(|_| Package::find(view, name, view.root()).is_none())
    }

    /// Whether a load that failed would work with the load paths that the README asks for.
    pub(crate) fn needs_load_path(&self, failure: &Diagnostic) -> bool {
        let is_shipped = |url: &String| {
            let sheets = self.consumer.contents.iter().filter(|file| is_stylesheet(file));
            let wanted = format!("/{}", module_path(url));
            sheets.map(module_path).any(|path| format!("/{path}").ends_with(&wanted))
        };
        self.readme.sets_load_paths && failure.subjects().first().is_some_and(is_shipped)
    }

    /// `files`, and what those that are shipped stylesheets load in the checkout.
    pub(crate) fn with_loaded_files(&self, files: &BTreeSet<String>) -> Vec<String> {
        let shipped = files.iter().filter(|it| is_stylesheet(it) && self.consumer.contents.has(it));
        let loaded = shipped.filter_map(|file| self.checkout?.whole.load_stylesheet(file).ok());
        files.iter().cloned().chain(loaded.flatten()).collect()
    }
}

/// A path or a URL without what Sass lets one leave out: `a/_b.scss` and `a/b/_index.scss` are `a/b`.
pub(crate) fn module_path(path: &str) -> String {
    let stem = path.rsplit_once('.').filter(|_| is_stylesheet(path)).map_or(path, |(stem, _)| stem);
    let parts: Vec<&str> = stem.split('/').map(|part| part.trim_start_matches('_')).collect();
    parts.strip_suffix(&["index"]).unwrap_or(&parts).join("/")
}

/// Whether a diagnostic says that a file of the package is not there.
pub(crate) fn is_lost_file(diagnostic: &Diagnostic) -> bool {
    const CODES: [Code; 5] = [
        Code::FileNotFound,
        Code::MissingContract,
        Code::ModuleNotFound,
        Code::OutsideRoot,
        Code::UnresolvedImport,
    ];
    Code::is_among(&diagnostic.code, &CODES)
}
