//! The tokens that only running a script gives: what a module exports, and the theme of Tailwind 3 or UnoCSS.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::Value;
use stylescope_project::{Diagnostic, paths};

use super::runner::{Runner, Task};
use crate::tailwind;

const NO_TOKENS: &str = "Its tokens are unknown";

/// The theme that a generator of utilities has under its config.
#[derive(Debug, Deserialize)]
pub struct ToolTheme {
    /// Each value, with the keys that lead to it and whether the tool has it without the config.
    pub values: Vec<(Vec<String>, String, bool)>,
    /// The tool's own file.
    pub defaults: PathBuf,
}

impl Runner<'_> {
    /// What each of some modules exports: its default, else all of its names. The diagnostics are doubts on that.
    pub fn exports(&self, files: &[PathBuf]) -> Vec<Result<(Value, Vec<Diagnostic>), Diagnostic>> {
        self.view.control().set_activity("running the scripts that hold tokens");
        let outcomes = self.run_each(&Task::Exports { files }, &vec![NO_TOKENS; files.len()]);
        outcomes
            .into_iter()
            .zip(files)
            .map(|(outcome, file)| outcome.map_err(|it| self.in_script(it, file)))
            .collect()
    }

    /// The theme of a config of Tailwind 3 or UnoCSS. There is none where the project has no such tool.
    pub fn theme(&self, config: &Path) -> Option<Result<(ToolTheme, Vec<Diagnostic>), Diagnostic>> {
        let outcome = if paths::file_name(config).starts_with("tailwind") {
            let folder = self.tool(tailwind::PACKAGE, NO_TOKENS);
            // Tailwind 4 keeps its theme in CSS.
            if folder
                .as_ref()
                .is_ok_and(|folder| !self.view.is_file(folder.join("resolveConfig.js")))
            {
                return None;
            }
            folder.and_then(|folder| {
                self.run(&Task::Tailwind3Theme { folder: &folder, config }, NO_TOKENS)
            })
        } else {
            match self.uno_tools() {
                Some(tools) => self.run(&Task::UnoTheme { tools }, NO_TOKENS),
                None => Err(self.tool("unocss", NO_TOKENS).err()?),
            }
        };
        Some(outcome.map_err(|failure| self.in_script(failure, config)))
    }

    fn in_script(&self, mut failure: Diagnostic, script: &Path) -> Diagnostic {
        failure.file.get_or_insert_with(|| self.view.display(script));
        failure
    }
}
