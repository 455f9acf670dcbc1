//! Running the real npm.

#![expect(clippy::disallowed_methods, reason = "npm works on real folders")]

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{fs, io};

use stylescope_analysis::Error;
use stylescope_project::{Code, paths};

use crate::manifest::{self, Manifest};
use crate::scratch_failure;

const KEPT_ERROR_LINES: usize = 12;
/// The first npm that does not run `prepare` under `--ignore-scripts`.
const OBEDIENT_VERSION: u32 = 11;

/// Packs the package in `folder`, and returns the tarball, which is in `scratch`.
pub(crate) fn pack(
    folder: &Path,
    manifest: &Manifest,
    scratch: &Path,
    runs_scripts: bool,
) -> Result<PathBuf, Error> {
    let mut npm = npm(folder, "pack")?;
    if !runs_scripts && manifest.has_script("prepare") && major_version(folder)? < OBEDIENT_VERSION
    {
        let copy = scratch.join("copy");
        copy_folder(folder, &copy)
            .and_then(|()| fs::write(copy.join(manifest::FILE_NAME), manifest.without_scripts()))
            .map_err(scratch_failure)?;
        npm.current_dir(copy);
    }
    npm.arg("--pack-destination").arg(scratch).arg("--cache").arg(scratch.join("cache"));
    run(npm.arg(format!("--ignore-scripts={}", !runs_scripts)), "npm pack")?;
    let mut made = scratch.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    made.find(|path| paths::has_extension(path, &["tgz"]))
        .ok_or_else(|| Error::of(Code::NpmFailed, "`npm pack` ended well but wrote no tarball."))
}

fn major_version(folder: &Path) -> Result<u32, Error> {
    let version = run(&mut npm(folder, "--version")?, "npm --version")?;
    Ok(version.split('.').next().and_then(|major| major.parse().ok()).unwrap_or(0))
}

/// Copies what npm might pack: no links, no history and no dependencies.
fn copy_folder(from: &Path, to: &Path) -> io::Result<()> {
    fs::create_dir(to)?;
    for entry in from.read_dir()? {
        let entry = entry?;
        let (name, kind) = (entry.file_name(), entry.file_type()?);
        if kind.is_file() {
            fs::copy(entry.path(), to.join(name))?;
        } else if kind.is_dir()
            && name != ".git"
            && name != "node_modules"
            && !to.starts_with(entry.path())
        {
            copy_folder(&entry.path(), &to.join(name))?;
        }
    }
    Ok(())
}

/// Installs what the `package.json` in `folder` declares, without scripts.
pub(crate) fn install(folder: &Path) -> Result<(), Error> {
    let flags = ["--ignore-scripts", "--legacy-peer-deps", "--no-audit", "--no-fund"];
    run(npm(folder, "install")?.args(flags), "npm install").map(drop)
}

fn npm(folder: &Path, verb: &str) -> Result<Command, Error> {
    let program = which::which("npm").map_err(|_| {
        let message = "`npm` is not on PATH. Install Node.js 20 or later, which comes with it.";
        Error::of(Code::NpmNotFound, message)
    })?;
    let mut command = Command::new(program);
    // A script of `npm publish --dry-run` inherits that flag, which would leave nothing to look at.
    command.args([verb, "--dry-run=false", "--no-update-notifier", "--loglevel=error"]);
    command.current_dir(folder).stdin(Stdio::null());
    Ok(command)
}

fn run(command: &mut Command, name: &str) -> Result<String, Error> {
    let failure = |cause: &str| Error::of(Code::NpmFailed, format!("`{name}` failed: {cause}"));
    let output = command.output().map_err(|error| failure(&error.to_string()))?;
    if output.status.success() {
        return Ok(String::from_utf8_lossy(&output.stdout).into_owned());
    }
    let errors = String::from_utf8_lossy(&output.stderr);
    // npm's log goes with the scratch folder.
    let lines: Vec<&str> = errors.lines().filter(|line| !line.contains("A complete log")).collect();
    Err(failure(&lines[lines.len().saturating_sub(KEPT_ERROR_LINES)..].join("\n")))
}
