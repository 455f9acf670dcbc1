//! Starting Node confined.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use super::{environment, kernel, permissions, readable};
use crate::View;
use crate::process::child::Running;
use crate::process::error::RunError;
use crate::process::program::NodeProgram;

/// A Node process that is about to start confined.
pub(in crate::process) struct Confined {
    command: Command,
    readable: Vec<PathBuf>,
    /// Without a temporary folder a script may write nowhere, which few notice.
    scratch: Option<TempDir>,
}

impl Confined {
    pub(in crate::process) fn new(
        view: &View,
        folder: &Path,
        node: &NodeProgram,
    ) -> Result<Self, RunError> {
        let binary = node.binary(view)?;
        let temporary = dunce::canonicalize(env::temp_dir());
        let scratch = temporary.and_then(|it| TempDir::with_prefix_in("stylescope-", it)).ok();
        let writable = scratch.as_ref().map(TempDir::path);
        let mut readable = readable::places(view, folder);

        let mut command = Command::new(&binary);
        environment::filter(&mut command, view, writable);
        command.env("PWD", folder);
        readable.extend(binary.ancestors().nth(2).map(|prefix| prefix.join("lib")));
        if !kernel::support().has_landlock {
            command.args(permissions::flags(&node.describe(view)?.flags, &readable, writable));
        }
        readable.push(binary);
        Ok(Self { command, readable, scratch })
    }

    /// Starts it, once `prepare` has added its arguments.
    pub(in crate::process) fn start(
        mut self,
        prepare: impl FnOnce(&mut Command),
    ) -> Result<Running, RunError> {
        prepare(&mut self.command);
        let writable = self.scratch.as_ref().map(TempDir::path);
        let spawn = |command: &mut Command| kernel::spawn(command, &self.readable, writable);
        let mut running = Running::start(&mut self.command, spawn)?;
        running.scratch = self.scratch;
        Ok(running)
    }
}
