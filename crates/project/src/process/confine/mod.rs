//! Confining the project's JavaScript: what it may read, write, open and see of the environment.
//!
//! Linux enforces all of that. Elsewhere Node's own permissions stand in, which stop accidents and not malice.

mod kernel;
mod permissions;
mod readable;

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use super::child::Running;
use super::error::RunError;
use super::program::NodeProgram;
use crate::View;

/// The variables that every script gets. They hold no secret, and builds or Node itself depend on them.
const HARMLESS: [&str; 12] = [
    "BROWSERSLIST",
    "BROWSERSLIST_ENV",
    "CI",
    "ComSpec",
    "LANG",
    "LC_ALL",
    "NODE_ENV",
    "PATH",
    "PATHEXT",
    "SystemRoot",
    "TZ",
    "windir",
];
/// The variables that lead a script to its scratch folder.
const SCRATCH: [&str; 5] = ["HOME", "USERPROFILE", "TMPDIR", "TMP", "TEMP"];

/// The names of the variables that a confined script gets as they are.
pub(super) fn given_variables(view: &View) -> impl Iterator<Item = &str> {
    HARMLESS.into_iter().chain(view.policy().allowed_variables.iter().map(String::as_str))
}

/// What this system enforces on a confined script, beside the filtered environment.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
#[expect(clippy::struct_excessive_bools, reason = "a system may have any of them")]
pub struct Enforcement {
    /// Whether Landlock holds its reads and writes. Else only Node's permissions do.
    pub has_landlock: bool,
    /// Whether Landlock also keeps it from signalling other processes, as it does from Linux 6.12.
    pub has_signal_scope: bool,
    /// Whether a seccomp filter refuses it every socket.
    pub has_seccomp: bool,
    /// Whether Node's permissions stand in, and have a say over connections, as they do from Node 25.
    pub has_network_permission: bool,
}

impl Enforcement {
    /// Finds out by trying.
    pub fn probe(view: &View, node: &NodeProgram) -> Self {
        let support = kernel::support();
        Self {
            has_landlock: support.has_landlock,
            has_signal_scope: support.has_signal_scope,
            has_seccomp: support.has_seccomp,
            has_network_permission: !support.has_landlock
                && node.describe(view).is_ok_and(|it| permissions::cover_network(&it.flags)),
        }
    }
}

/// A Node process that is about to start confined.
pub(super) struct Confined {
    command: Command,
    readable: Vec<PathBuf>,
    /// Without a temporary folder a script may write nowhere, which few notice.
    scratch: Option<TempDir>,
}

impl Confined {
    pub(super) fn new(view: &View, folder: &Path, node: &NodeProgram) -> Result<Self, RunError> {
        let binary = node.binary(view)?;
        let temporary = dunce::canonicalize(env::temp_dir());
        let scratch = temporary.and_then(|it| TempDir::with_prefix_in("stylescope-", it)).ok();
        let writable = scratch.as_ref().map(TempDir::path);
        let mut readable = readable::places(view, folder);

        let mut command = Command::new(&binary);
        command.env_clear().env("PWD", folder);
        command.envs(writable.into_iter().flat_map(|folder| SCRATCH.map(|name| (name, folder))));
        command.envs(given_variables(view).filter_map(|name| Some((name, env::var_os(name)?))));
        if !kernel::support().has_landlock {
            command.args(permissions::flags(&node.describe(view)?.flags, &readable, writable));
        }
        readable.extend(binary.ancestors().nth(2).map(|prefix| prefix.join("lib")));
        readable.push(binary);
        Ok(Self { command, readable, scratch })
    }

    /// Starts it, once `prepare` has added its arguments.
    pub(super) fn start(mut self, prepare: impl FnOnce(&mut Command)) -> Result<Running, RunError> {
        prepare(&mut self.command);
        let writable = self.scratch.as_ref().map(TempDir::path);
        let spawn = |command: &mut Command| kernel::spawn(command, &self.readable, writable);
        let mut running = Running::start(&mut self.command, spawn)?;
        running.scratch = self.scratch;
        Ok(running)
    }
}
