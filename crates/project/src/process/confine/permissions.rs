//! [Node's own permissions](https://nodejs.org/api/permissions.html), for a system without Landlock.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

/// The runner needs threads, and Tailwind 4, esbuild and `sass-embedded` the others.
const NEEDED: [&str; 4] =
    ["--allow-worker", "--allow-addons", "--allow-child-process", "--allow-wasi"];

/// The flags that hold reads and writes, in a Node that takes the `known` ones.
pub(super) fn flags(
    known: &[String],
    readable: &[PathBuf],
    writable: Option<&Path>,
) -> Vec<OsString> {
    let switch =
        if has(known, "--permission") { "--permission" } else { "--experimental-permission" };
    let needed = NEEDED.into_iter().filter(|flag| has(known, flag));
    let grant = |flag: &str, path: &Path| OsString::from_iter([flag.as_ref(), path.as_os_str()]);
    // Node 20 throws where it may not look for a package or a manifest, even if there is none.
    let above = readable.iter().flat_map(|place| place.ancestors().skip(1));
    let searched: BTreeSet<PathBuf> = above
        .flat_map(|folder| [folder.join("package.json"), folder.join("node_modules").join("*")])
        // It aborts if it is given one folder twice.
        .filter(|path| !readable.iter().any(|place| path.starts_with(place)))
        .collect();
    let reads = readable.iter().chain(&searched).map(PathBuf::as_path).chain(writable);
    let reads = reads.map(|path| grant("--allow-fs-read=", path));
    let writes = writable.map(|path| grant("--allow-fs-write=", path));
    [switch].into_iter().chain(needed).map(OsString::from).chain(reads).chain(writes).collect()
}

/// Whether they refuse connections too.
pub(super) fn cover_network(known: &[String]) -> bool {
    has(known, "--allow-net")
}

fn has(known: &[String], flag: &str) -> bool {
    known.iter().any(|it| it == flag)
}
