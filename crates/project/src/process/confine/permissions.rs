//! [Node's own permissions](https://nodejs.org/api/permissions.html), for a system without Landlock.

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
    let reads = readable.iter().map(PathBuf::as_path).chain(writable);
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
