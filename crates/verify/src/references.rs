//! What a package refers to beside its entries: its dependencies, and the files that its CSS names.

use std::path::Path;

use stylescope_project::package::Package;
use stylescope_project::{Code, paths};

use crate::Comparison;
use crate::report::{Finding, Report};

impl Comparison<'_> {
    /// Reports the dependencies that only the author's machine can resolve.
    pub(crate) fn check_dependencies(&self, report: &mut Report) {
        for (name, range) in self.consumer.manifest.dependencies() {
            let finding = |why: &str| {
                let message = format!("The dependency `{name}` is `{range}`, {why}");
                Finding::new(Code::LocalDependency, message).in_file("package.json")
            };
            let is_private = || {
                let view = self.checkout.map(crate::checkout::Checkout::view);
                let found = view.and_then(|view| Package::find(view, name, view.root()));
                found.is_some_and(|package| package.manifest.is_private())
            };
            let is_outside = |way: &str| way.starts_with("..") || way.starts_with('/');
            match range.split_once(':') {
                Some(("file" | "link" | "portal", way)) if is_outside(way) => report.problems.push(
                    finding("a folder that no consumer has")
                        .fixed_by("Publish it, and name its version."),
                ),
                Some(("workspace", _)) if is_private() => report.problems.push(
                    finding("a private package")
                        .fixed_by("Publish it, or put its files in this package."),
                ),
                Some(("workspace" | "catalog", _)) => report.notes.push(
                    finding("which npm cannot install")
                        .fixed_by("Publish with pnpm or Yarn, which write the version."),
                ),
                _ => {}
            }
        }
    }

    /// Reports the fonts and images that shipped CSS names, and that only the checkout has.
    pub(crate) fn check_assets(&self, report: &mut Report) {
        let Some(checkout) = self.checkout else { return };
        let (view, contents) = (checkout.view(), &self.consumer.contents);
        let sheets = contents.iter().filter(|file| paths::has_extension(Path::new(file), &["css"]));
        let mut lost = Vec::new();
        for sheet in sheets {
            let Ok(text) = view.read(sheet) else { continue };
            let urls = text.split("url(").skip(1).filter_map(|rest| {
                rest.trim_start_matches([' ', '"', '\'']).split(['"', '\'', ')', '?', '#']).next()
            });
            let relative = urls.filter(|url| !url.starts_with('/') && !url.contains(':'));
            let files = relative.map(|url| view.display(Path::new(sheet).with_file_name(url)));
            lost.extend(files.filter(|file| !contents.has(file) && view.is_file(file)));
        }
        lost.retain(|file| !crate::manifest::is_stylesheet(file));
        lost.sort();
        lost.dedup();
        report.problems.extend(self.explain(
            Code::MissingAsset,
            "A `url()` leads nowhere once installed",
            &lost,
        ));
    }
}
