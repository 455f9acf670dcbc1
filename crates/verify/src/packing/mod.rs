//! Making the tarball that a release would publish.
//!
//! A real release runs the project's own packer, and with it the project's code: scripts, plugins
//! and a pinned copy of the packer. So that is done only where scripts are allowed. Otherwise npm
//! packs a copy that is prepared to give the same files and the same manifest.

#![expect(clippy::disallowed_methods, reason = "package managers work on real folders")]

mod copy;
mod packer;

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use stylescope_analysis::Error;
use stylescope_project::{Code, View, paths};

pub(crate) use self::packer::Packer;
use crate::manifest::Manifest;
use crate::{program, scratch_failure};

/// Names, to the scripts of a release, the folder that is being verified.
const UNDER_WAY: &str = "STYLESCOPE_VERIFYING";

/// Packs the package at the root of `view` and runs none of its code. The tarball is in `scratch`.
pub(crate) fn pack_without_scripts(
    view: &View,
    manifest: &Manifest,
    packer: Packer,
    scratch: &Path,
) -> Result<PathBuf, Error> {
    let copy = copy::prepare(view, manifest, packer, &scratch.join("copy"));
    let mut npm = program::command("npm", &copy.map_err(scratch_failure)?)?;
    npm.args(["pack", "--ignore-scripts", "--cache"]).arg(scratch.join("cache"));
    program::run(npm.arg("--pack-destination").arg(scratch), "npm pack")?;
    tarball_in(scratch)
}

/// Does in `folder` what the packer's `publish` does, short of uploading. The tarball is in `scratch`.
pub(crate) fn release(
    folder: &Path,
    manifest: &Manifest,
    packer: Packer,
    scratch: &Path,
) -> Result<PathBuf, Error> {
    let name = packer.program();
    let command = |place: &Path| -> Result<Command, Error> {
        let mut command = program::command(name, place)?;
        command.env(UNDER_WAY, folder);
        Ok(command)
    };
    for script in packer.scripts_before_packing().iter().filter(|it| manifest.has_script(it)) {
        program::run(command(folder)?.args(["run", script]), &format!("{name} run {script}"))?;
    }
    // Only pnpm finds the published folder by itself. Release tools start the others in it.
    let mut pack = match (packer, manifest.published_folder(folder)) {
        (Packer::Pnpm { .. }, _) | (_, None) => command(folder)?,
        (_, Some(published)) => command(&published)?,
    };
    pack.arg("pack");
    match packer {
        Packer::Npm | Packer::Pnpm { .. } => pack.arg("--pack-destination").arg(scratch),
        Packer::YarnClassic | Packer::Yarn => {
            pack.arg("--filename").arg(scratch.join("package.tgz"))
        }
    };
    program::run(&mut pack, &format!("{name} pack"))?;
    tarball_in(scratch)
}

/// Whether this process is a script of a release that [`release`] runs in `folder`.
pub(crate) fn is_under_way(folder: &Path) -> bool {
    env::var_os(UNDER_WAY).is_some_and(|verified| folder.starts_with(verified))
}

fn tarball_in(scratch: &Path) -> Result<PathBuf, Error> {
    let mut made = scratch.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    made.find(|path| paths::has_extension(path, &["tgz"]))
        .ok_or_else(|| Error::of(Code::NpmFailed, "Packing ended well but wrote no tarball."))
}
