//! Finding the Node that runs the project's JavaScript.

#![expect(clippy::disallowed_methods, reason = "Node is no part of a project")]

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::OnceLock;

use serde::Deserialize;

use super::error::RunError;
use crate::{View, home};

const DESCRIBE: &str = "JSON.stringify({ binary: process.execPath, version: process.version, flags: [...process.allowedNodeEnvironmentFlags] })";

/// The `node` on `PATH`. It may be a version manager's shim.
#[derive(Debug, Clone, Hash)]
pub struct NodeProgram {
    pub(super) command: PathBuf,
    pub(super) real_path: PathBuf,
}

/// What Node says of itself.
#[derive(Debug, Clone, Deserialize)]
pub(super) struct Description {
    pub(super) binary: PathBuf,
    version: String,
    pub(super) flags: Vec<String>,
}

impl NodeProgram {
    /// The first on `PATH`. Unless the project is trusted, one inside it is passed over.
    pub fn find(view: &View) -> Result<Self, RunError> {
        let is_the_projects = |path: &Path| {
            // A root as wide as the home folder holds the user's own programs too.
            !view.policy().is_trusted
                && path.starts_with(view.top())
                && !home::is_too_wide(view.top())
        };
        let mut found = which::which_all("node").into_iter().flatten().filter_map(|command| {
            let real_path = dunce::canonicalize(&command).ok()?;
            (!is_the_projects(&real_path)).then_some(Self { command, real_path })
        });
        found.next().ok_or(RunError::NoNode)
    }

    /// Such as `v22.1.0`.
    pub fn version(&self, view: &View) -> Result<String, RunError> {
        Ok(self.describe(view)?.version)
    }

    /// The binary itself. A shim could not reach that from inside the confinement.
    pub(super) fn binary(&self, view: &View) -> Result<PathBuf, RunError> {
        let mut start = [0; 2];
        let is_binary = self.real_path.ends_with("bin/node")
            && File::open(&self.real_path).and_then(|mut it| it.read_exact(&mut start)).is_ok()
            && start != *b"#!";
        if is_binary { Ok(self.real_path.clone()) } else { Ok(self.describe(view)?.binary) }
    }

    /// Asks from outside the project, whose files could tell a shim to start a program of theirs.
    pub(super) fn describe(&self, view: &View) -> Result<Description, RunError> {
        let known = view.tables().shared::<OnceLock<Description>>();
        if let Some(description) = known.get() {
            return Ok(description.clone());
        }
        let not_started = |reason: String| RunError::NotStarted {
            program: self.command.display().to_string(),
            reason,
        };
        let output = Command::new(&self.command)
            .args(["--print", DESCRIBE])
            .current_dir(self.real_path.ancestors().last().unwrap_or(&self.real_path))
            .env_remove("NODE_OPTIONS")
            .stdin(Stdio::null())
            .output()
            .map_err(|error| not_started(error.to_string()))?;
        let description = serde_json::from_slice(&output.stdout).map_err(|_| {
            let errors = String::from_utf8_lossy(&output.stderr);
            not_started(format!(
                "{} Give your version manager a default Node, or pass `--trust`",
                errors.trim()
            ))
        })?;
        Ok(known.get_or_init(|| description).clone())
    }
}
