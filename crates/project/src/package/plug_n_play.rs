//! Yarn's [Plug'n'Play](https://yarnpkg.com/advanced/pnp-spec), under which there is no `node_modules`.

use std::path::{Path, PathBuf};

use crate::View;

/// The script in which Yarn lists where each package is.
const MANIFEST: &str = ".pnp.cjs";

/// The manifest that governs a folder of the project. One outside it, as in Yarn's cache, has the root's.
pub(crate) fn manifest_for(view: &View, folder: &Path) -> Option<PathBuf> {
    let folders = folder.ancestors().chain(view.root().ancestors());
    let own = folders.filter(|folder| folder.starts_with(view.top()));
    own.map(|folder| folder.join(MANIFEST)).find(|path| view.is_file(path))
}

/// The folder that a file in `from` gets for the package `name`. It may be inside a zip archive.
#[cfg(feature = "disk")]
pub(super) fn locate(view: &View, name: &str, from: &Path) -> Option<PathBuf> {
    static MANIFESTS: crate::cache::Cache<PathBuf, Option<pnp::Manifest>> =
        crate::cache::Cache::new(4);
    let path = manifest_for(view, from)?;
    let manifest = MANIFESTS.get(view, &path, |view| {
        // It may be larger than any file that the view reads.
        view.stamp(&path)?;
        pnp::load_pnp_manifest(&path).ok()
    });
    match pnp::resolve_to_unqualified_via_manifest((*manifest).as_ref()?, name, &from.join("_")) {
        Ok(pnp::Resolution::Resolved(folder, _)) => Some(view.absolute(folder)),
        _ => None,
    }
}

/// Nothing: archives are a part of the `disk` feature.
#[cfg(not(feature = "disk"))]
pub(super) fn locate(_: &View, _: &str, _: &Path) -> Option<PathBuf> {
    None
}
