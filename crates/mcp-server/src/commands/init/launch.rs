//! The command line that starts stylescope in a project.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use stylescope_project::View;

use super::client::Client;

/// The npm launcher, from a folder that has installed it.
const LAUNCHER: &str = "node_modules/stylescope/bin.mjs";
/// Finds the launcher from any folder of the project, as `npx` would. But `npx` refuses to run where
/// `devEngines` names another package manager, and on Windows only a shell can start it.
const IMPORT_LAUNCHER: &str = "import('stylescope/bin.mjs')";
/// The editors fill this in, and promise no working directory.
const WORKSPACE_FOLDER: &str = "${workspaceFolder}";

/// A command line.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(super) struct Launch {
    pub(super) command: String,
    pub(super) args: Vec<String>,
}

impl Launch {
    /// The hook's command, for a shell.
    pub(super) fn of_hook(view: &View, program: &Path, flags: &[String]) -> String {
        let Self { command, mut args } = Self::of_server(Client::Claude, view, program, &[]);
        args.pop();
        let words = [&command]
            .into_iter()
            .chain(&args)
            .map(String::as_str)
            .chain(["hook"])
            .chain(flags.iter().map(String::as_str));
        shlex::Quoter::new().allow_nul(true).join(words).unwrap_or_default()
    }

    /// The most portable way to start the server that works now: the project's own copy, else a
    /// command on `PATH`, else `program`, the running binary. None of them downloads anything.
    pub(super) fn of_server(client: Client, view: &View, program: &Path, flags: &[String]) -> Self {
        let is_editor = matches!(client, Client::Cursor | Client::Vscode);
        let is_on_path = || {
            which::which("stylescope")
                .is_ok_and(|found| view.real_path(found) == view.real_path(program))
        };
        let start: Vec<String> = match launcher(view) {
            Some(path) if is_editor => {
                vec!["node".into(), format!("{WORKSPACE_FOLDER}/{}", view.display(path))]
            }
            // The last word stands where the name of a script would.
            Some(_) => ["node", "--eval", IMPORT_LAUNCHER, "stylescope"].map(Into::into).into(),
            None if is_on_path() => vec!["stylescope".into()],
            None => vec![program.display().to_string()],
        };
        let has_root = flags.iter().any(|flag| flag.split('=').next() == Some("--root"));
        let root = (is_editor && !has_root).then_some(["--root", WORKSPACE_FOLDER]);
        let serve = ["serve"].into_iter().chain(root.into_iter().flatten()).map(str::to_owned);
        let mut words = start.into_iter().chain(serve).chain(flags.iter().cloned());
        Self { command: words.next().unwrap_or_default(), args: words.collect() }
    }

    /// Whether any of its words has `text` in it.
    pub(super) fn mentions(&self, text: &str) -> bool {
        self.command.contains(text) || self.args.iter().any(|word| word.contains(text))
    }

    /// The program, script or package that it needs and that is not there.
    pub(super) fn missing_part(&self, view: &View) -> Option<String> {
        // Any other variable is for the client to fill in.
        let filled = |word: &str| {
            let root = view.root().to_string_lossy();
            Some(word.replace(WORKSPACE_FOLDER, &root))
                .filter(|it| !it.is_empty() && !it.contains("${"))
        };
        let command = filled(&self.command)?;
        if which::which_in(&command, std::env::var_os("PATH"), view.root()).is_err() {
            return Some(self.command.clone());
        }
        if self.args.iter().any(|word| word == IMPORT_LAUNCHER || word == "--no-install") {
            return launcher(view).is_none().then(|| LAUNCHER.to_owned());
        }
        let script = self.args.first().filter(|it| command == "node" && !it.starts_with('-'))?;
        (!view.is_file(filled(script)?)).then(|| script.clone())
    }
}

/// The launcher that Node finds from the root. A workspace may have hoisted it.
fn launcher(view: &View) -> Option<PathBuf> {
    let folders = view.root().ancestors().take_while(|folder| folder.starts_with(view.top()));
    folders.map(|folder| folder.join(LAUNCHER)).find(|path| view.is_file(path))
}
