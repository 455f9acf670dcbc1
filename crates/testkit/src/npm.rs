//! Real npm packages, installed by name.

use std::env;
use std::ffi::OsString;
use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;

/// What to do where Node is missing.
pub const INSTALL_HINT: &str =
    "install Node.js 20 or later (Debian: sudo apt-get install nodejs npm)";

/// What to do where there is no Node for Nuxt, SvelteKit and Astro.
pub const NEWER_NODE_HINT: &str =
    "install Node.js 24 or later, or micromamba, by which the tests get it from conda-forge";

/// Whether Node and npm are on the path.
pub fn is_available() -> bool {
    which::which("node").is_ok() && which::which("npm").is_ok()
}

/// The `npm` command.
pub fn command() -> Command {
    Command::new(which::which("npm").unwrap_or_else(|_| panic!("this needs npm: {INSTALL_HINT}")))
}

/// A folder whose `node_modules` holds `packages`, each written `name@version`. Do not write to it.
///
/// Each set is installed once, in the user's cache folder, with install scripts off.
pub fn install(packages: &[&str]) -> PathBuf {
    let mut sorted = packages.to_vec();
    sorted.sort_unstable();
    let mut hasher = DefaultHasher::new();
    sorted.hash(&mut hasher);
    let (folder, _lock) = locked_cache(&format!("{:016x}", hasher.finish()));
    let done = folder.join(".installed");
    if !done.exists() {
        fs::write(folder.join("package.json"), r#"{"private": true}"#)
            .expect("the cache folder is writable");
        let flags = [
            "--ignore-scripts",
            "--legacy-peer-deps",
            "--no-audit",
            "--no-fund",
            "--no-package-lock",
            "--save-exact",
        ];
        let output = command()
            .arg("install")
            .args(flags)
            .args(&sorted)
            .current_dir(&folder)
            .output()
            .expect("npm starts");
        assert!(
            output.status.success(),
            "npm could not install {sorted:?}:\n{}",
            String::from_utf8_lossy(&output.stderr)
        );
        fs::write(done, sorted.join("\n")).expect("the cache folder is writable");
    }
    dunce::canonicalize(folder).expect("the cache folder exists")
}

/// A folder in the user's cache folder, and a lock on it.
pub(crate) fn locked_cache(name: &str) -> (PathBuf, File) {
    let home = env::var_os("XDG_CACHE_HOME")
        .map(PathBuf::from)
        .or_else(|| Some(env::home_dir()?.join(".cache")));
    let folder = home.unwrap_or_else(env::temp_dir).join("stylescope-tests").join(name);
    fs::create_dir_all(&folder).expect("the cache folder can be made");
    let lock = File::create(folder.join(".lock")).expect("the cache folder is writable");
    lock.lock().expect("the cache folder can be locked");
    (folder, lock)
}

/// Gives `project` a `node_modules` of its own with `packages`, for a tool that follows no link out of it.
pub fn copy_into(packages: &[&str], project: &Path) {
    copy_tree(&install(packages).join("node_modules"), &project.join("node_modules"))
        .expect("the packages can be copied");
}

fn copy_tree(from: &Path, to: &Path) -> std::io::Result<()> {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        let (from, to) = (entry.path(), to.join(entry.file_name()));
        if entry.file_type()?.is_dir() {
            copy_tree(&from, &to)?;
        } else if to.symlink_metadata().is_err() {
            // A hard link to a symbolic link is one too, as the commands in `.bin` must be.
            fs::hard_link(&from, &to).or_else(|_| copy_file(&from, &to))?;
        }
    }
    Ok(())
}

fn copy_file(from: &Path, to: &Path) -> std::io::Result<()> {
    #[cfg(unix)]
    if let Ok(target) = fs::read_link(from) {
        return std::os::unix::fs::symlink(target, to);
    }
    fs::copy(from, to).map(drop)
}

/// A `PATH` whose first `node` is release 24 or later. Where the present one has none, micromamba installs it once.
pub fn path_with_newer_node() -> Option<OsString> {
    let path = env::var_os("PATH")?;
    let check = ["--eval", "process.exit(parseInt(process.versions.node) >= 24 ? 0 : 1)"];
    if Command::new("node").args(check).status().is_ok_and(|status| status.success()) {
        return Some(path);
    }
    let (folder, _lock) = locked_cache("node");
    let prefix = folder.join("24");
    if !prefix.join("bin/node").exists() {
        let create =
            ["create", "--quiet", "--yes", "--channel", "conda-forge", "nodejs=24", "--prefix"];
        Command::new("micromamba")
            .args(create)
            .arg(&prefix)
            .status()
            .ok()?
            .success()
            .then_some(())?;
    }
    env::join_paths([prefix.join("bin")].into_iter().chain(env::split_paths(&path))).ok()
}

/// The name in `name@version`.
pub(crate) fn name_of(package: &str) -> &str {
    package
        .rsplit_once('@')
        .map(|(name, _)| name)
        .filter(|name| !name.is_empty())
        .unwrap_or(package)
}
