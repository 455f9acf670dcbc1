//! The one way in which a project's JavaScript is run.

use std::collections::BTreeMap;
use std::env;
use std::path::Path;
use std::process::Command;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::child::Running;
use super::confine::{self, Confined};
use super::deadline::Deadline;
use super::error::RunError;
use super::job::{Job, Ran, Reuse, encode};
use super::program::NodeProgram;
use super::store::version_of;
use crate::limits::MAX_CHILD_BYTES;
use crate::package::plug_n_play;
use crate::{View, fingerprint};

/// Runs embedded scripts in Node, where they can load the project's own packages.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Node {
    /// Scripts run, confined unless the project is trusted.
    Allowed,
    /// Every run fails with [`RunError::Forbidden`].
    Forbidden,
}

/// The question type of a child that asks none.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub enum NoQuestion {}

/// A script, and where it runs.
struct Script<'a> {
    view: &'a View,
    folder: &'a Path,
    source: &'a str,
}

impl Node {
    /// Runs `script` in a new process whose working directory is `folder`.
    ///
    /// The script is an ES module that can import only `node:` modules by itself. Its default export
    /// is called with `input` and a `Host` (see `host.d.ts`), and what that returns is the result.
    /// The view records each file that it loads, reads or fails to find.
    pub fn run<Q: DeserializeOwned, A: Serialize, O: DeserializeOwned>(
        self,
        view: &View,
        folder: &Path,
        deadline: Deadline,
        script: &str,
        input: &impl Serialize,
        answer: impl FnMut(Q) -> A,
    ) -> Result<Ran<O>, RunError> {
        self.perform(
            &Script { view, folder, source: script },
            deadline,
            Reuse::Never,
            input,
            answer,
        )
    }

    /// As [`run`](Self::run), for a script that keeps nothing from one input to the next.
    /// Jobs that come together take turns in one process.
    pub fn run_reusing<Q: DeserializeOwned, A: Serialize, O: DeserializeOwned>(
        self,
        view: &View,
        folder: &Path,
        deadline: Deadline,
        script: &str,
        input: &impl Serialize,
        answer: impl FnMut(Q) -> A,
    ) -> Result<Ran<O>, RunError> {
        self.perform(
            &Script { view, folder, source: script },
            deadline,
            Reuse::InTurns,
            input,
            answer,
        )
    }

    fn perform<Q: DeserializeOwned, A: Serialize, O: DeserializeOwned>(
        self,
        script: &Script<'_>,
        deadline: Deadline,
        reuse: Reuse,
        input: &impl Serialize,
        answer: impl FnMut(Q) -> A,
    ) -> Result<Ran<O>, RunError> {
        if self == Self::Forbidden {
            return Err(RunError::Forbidden);
        }
        let node = NodeProgram::find(script.view);
        let program = fingerprint(&(
            node.as_ref().ok().map(|node| script.fingerprint(node)),
            reuse == Reuse::Never,
        ));
        let start = &mut || script.start(node.as_ref().map_err(Clone::clone)?);
        Job { view: script.view, deadline, program, reuse, start }.run(input, answer)
    }
}

impl Script<'_> {
    /// The fingerprint of the script, of Node, and of what the script is permitted.
    fn fingerprint(&self, node: &NodeProgram) -> u64 {
        let is_trusted = self.view.policy().is_trusted;
        let mut variables: BTreeMap<_, _> = if is_trusted {
            env::vars_os().collect()
        } else {
            confine::given_variables(self.view)
                .filter_map(|name| Some((name.into(), env::var_os(name)?)))
                .collect()
        };
        // These differ from one shell to the next, and change no build.
        variables.retain(|name, _| !["PATH", "OLDPWD", "SHLVL", "_"].iter().any(|it| name == it));
        let permissions =
            (is_trusted, &self.view.policy().allowed_variables, self.view.allowed_places().named);
        let node = (&node.real_path, version_of(&node.real_path));
        fingerprint(&(self.source, self.folder, node, permissions, variables))
    }

    fn start(&self, node: &NodeProgram) -> Result<Running, RunError> {
        let heap = format!("--max-old-space-size={}", MAX_CHILD_BYTES >> 20);
        let prepare = |command: &mut Command| {
            if let Some(manifest) = plug_n_play::manifest_for(self.view, self.folder) {
                command.arg("--require").arg(&manifest);
                let loader = manifest.with_file_name(".pnp.loader.mjs");
                if self.view.is_file(&loader) {
                    command.arg("--experimental-loader").arg(loader);
                }
            }
            command.args([&heap, "--no-warnings", "--eval", include_str!("runner.cjs")]);
            command.current_dir(self.folder).env("NO_COLOR", "1");
        };
        let (running, confinement) = if self.view.policy().is_trusted {
            let mut command = Command::new(&node.command);
            prepare(&mut command);
            (Running::start(&mut command, Command::spawn)?, None)
        } else {
            let running = Confined::new(self.view, self.folder, node)?.start(prepare)?;
            let variables: Vec<_> =
                confine::given_variables(self.view).chain(["PWD", "NO_COLOR"]).collect();
            let scratch = running.scratch.as_ref().map(|it| it.path().to_string_lossy());
            let confinement = json!({"variables": variables, "scratch": scratch});
            (running, Some(confinement))
        };
        // The `Setup` of runner.cjs.
        running.send(encode(&json!({
            "script": self.source,
            "modules": {
                "footprint": include_str!("footprint.mjs"),
                "imports": include_str!("imports.mjs"),
                "refusals": include_str!("refusals.mjs"),
            },
            "maxBytes": MAX_CHILD_BYTES,
            "confinement": confinement,
        }))?);
        Ok(running)
    }
}
