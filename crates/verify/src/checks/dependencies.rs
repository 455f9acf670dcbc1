//! A consumer must be able to install each dependency.

use stylescope_project::package::Package;
use stylescope_project::{Code, paths};

use crate::comparison::Comparison;
use crate::findings::Findings;
use crate::manifest::{self, Dependency};
use crate::report::Finding;

pub(super) fn check(comparison: &Comparison<'_>, findings: &mut Findings<'_>) {
    let contents = &comparison.consumer.contents;
    // An install goes on without an optional one, and takes a bundled one from the tarball.
    let needed = comparison.consumer.manifest.dependencies().filter(|dependency| {
        !dependency.is_optional && !contents.has(&format!("node_modules/{}", dependency.name))
    });
    for Dependency { name, range, .. } in needed {
        let finding = |why: &str, fix: &str| {
            let message = format!("The dependency `{name}` is `{range}`, {why}");
            Finding::new(Code::LocalDependency, message).in_file(manifest::FILE_NAME).fixed_by(fix)
        };
        let publish = "Publish it and name its version, or list it in `bundleDependencies`.";
        let is_path = range.starts_with(['.', '/']) || range.starts_with("~/");
        match range.split_once(':').or(is_path.then_some(("file", range))) {
            Some(("file", path))
                if !path.starts_with('/') && contents.has(&manifest::tidy(path)) => {}
            Some(("file", _)) => findings.problem(finding("which is not in the tarball", publish)),
            Some(("link" | "portal", _)) => {
                findings.problem(finding("which npm cannot install", publish));
            }
            _ if is_private_sibling(comparison, name) => findings.problem(finding(
                "a private package of this workspace",
                "Publish it, or put its files in this package.",
            )),
            Some(("workspace" | "catalog", _)) => {
                let finding = finding(
                    "which no consumer can install",
                    "Publish with pnpm or Yarn 2 or later, which write the version.",
                );
                match comparison.packer {
                    Some(packer) if packer.rewrites_manifest() => {}
                    None if comparison.checkout.is_some() => findings.note(finding),
                    _ => findings.problem(finding),
                }
            }
            _ => {}
        }
    }
}

/// Whether the checkout gets `name` by a link to a source folder that is never published.
fn is_private_sibling(comparison: &Comparison<'_>, name: &str) -> bool {
    let Some(checkout) = comparison.checkout else { return false };
    let view = checkout.view();
    Package::find(view, name, view.root()).is_some_and(|package| {
        let is_installed = paths::is_installed(&view.real_path(&package.folder));
        // A folder that is published in the package's place has a manifest of its own.
        let has_stand_in = manifest::Manifest::read(view, &package.folder)
            .is_ok_and(|manifest| manifest.published_folder(&package.folder).is_some());
        package.manifest.is_private() && !is_installed && !has_stand_in
    })
}
