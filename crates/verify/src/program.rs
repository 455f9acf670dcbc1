//! Running a package manager.

use std::path::Path;
use std::process::{Command, Stdio};

use stylescope_analysis::Error;
use stylescope_project::Code;

const KEPT_ERROR_LINES: usize = 12;

/// `npm`, `pnpm` or `yarn`, to be started in `folder`.
pub(crate) fn command(name: &str, folder: &Path) -> Result<Command, Error> {
    let program = which::which(name).map_err(|_| {
        let next = match name {
            "npm" => "Install Node.js 20 or later, which comes with it.",
            _ => "The project is released with it, so `--scripts` needs it.",
        };
        Error::of(Code::NpmNotFound, format!("`{name}` is not on PATH. {next}"))
    })?;
    let mut command = Command::new(program);
    // A script of `npm publish --dry-run` inherits that setting, which would leave nothing to look at.
    command.env("npm_config_dry_run", "false").env("npm_config_update_notifier", "false");
    command.env("npm_config_loglevel", "error").current_dir(folder).stdin(Stdio::null());
    Ok(command)
}

/// Runs a command that errors call `name`. A failure has the end of its output.
pub(crate) fn run(command: &mut Command, name: &str) -> Result<(), Error> {
    let failure = |cause: &str| Error::of(Code::NpmFailed, format!("`{name}` failed: {cause}"));
    let output = command.output().map_err(|error| failure(&error.to_string()))?;
    if output.status.success() {
        return Ok(());
    }
    // pnpm and Yarn print their errors on standard output.
    let printed = [output.stdout, output.stderr].concat();
    let printed = String::from_utf8_lossy(&printed);
    // npm's log goes with the scratch folder.
    let lines: Vec<&str> =
        printed.lines().filter(|line| !line.contains("A complete log")).collect();
    Err(failure(&lines[lines.len().saturating_sub(KEPT_ERROR_LINES)..].join("\n")))
}
