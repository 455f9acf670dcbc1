//! `stylescope init`: adding the server to a coding agent's configuration. No other command writes to a project.

#![expect(
    clippy::disallowed_methods,
    reason = "a file that is rewritten must be read as it is, undecoded"
)]

mod client;
mod edit;

use std::path::Path;
use std::process::ExitCode;
use std::{env, fs, io};

use clap::{Args, ValueEnum};
use serde::Serialize;
use stylescope_analysis::{Control, Error};
use stylescope_project::{Code, View};

use self::client::Client;
use crate::cli::{Console, complain, print};
use crate::render::{self, BOLD, DIM, GOOD, paint};
use crate::session::Session;

#[derive(Debug, Args)]
pub(crate) struct Init {
    /// The agents to connect [default: those that have settings in the project]
    #[arg(value_name = "CLIENT")]
    clients: Vec<Client>,
    /// Print each file as it would be, and write nothing
    #[arg(long)]
    print: bool,
    /// Replace the command and arguments of a stylescope entry that is there already
    #[arg(long)]
    force: bool,
    /// Flags for `stylescope serve`, such as `-- --compat refract`
    #[arg(last = true, value_name = "FLAG")]
    serve_flags: Vec<String>,
}

#[derive(Debug, Serialize)]
struct Connected {
    summary: String,
    files: Vec<Outcome>,
}

#[derive(Debug, Serialize)]
struct Outcome {
    client: Client,
    file: &'static str,
    written: bool,
    /// What is left for the user to do.
    next: &'static str,
}

/// One client's file, and its text once the server is in it.
struct Plan {
    client: Client,
    text: String,
    is_changed: bool,
}

impl Init {
    pub(super) fn run(&self, session: &Session) -> ExitCode {
        if !self.print {
            return Console::new(session)
                .answer(|snapshot| self.write(snapshot.view()), |done, _| layout(done));
        }
        match session.ask(Control::default(), |snapshot| self.plans(snapshot.view())).as_deref() {
            Ok([only]) => print(&only.text, ExitCode::SUCCESS),
            Ok(plans) => {
                let titled = plans
                    .iter()
                    .map(|plan| format!("==> {} <==\n{}", plan.client.file(), plan.text));
                print(&titled.collect::<Vec<_>>().join("\n"), ExitCode::SUCCESS)
            }
            Err(error) => complain(render::failure(error), ExitCode::FAILURE),
        }
    }

    /// Every file is planned before any is written, so that a broken one stops them all.
    fn plans(&self, view: &View) -> Result<Vec<Plan>, Error> {
        let is_chosen = |client: &&Client| {
            self.clients.contains(client) || (self.clients.is_empty() && client.is_used_in(view))
        };
        let program =
            env::current_exe().map_err(|error| failure("stylescope's own path", &error))?;
        let plan = |&client: &Client| {
            let old = match fs::read_to_string(view.absolute(client.file())) {
                Err(error) if error.kind() == io::ErrorKind::NotFound => String::new(),
                read => read.map_err(|error| failure(client.file(), &error))?,
            };
            let launch = client.launch(view, &program, &self.serve_flags);
            let text = edit::with_server(client, &old, &launch, self.force)?;
            Ok(Plan { client, is_changed: text != old, text })
        };
        let plans: Result<Vec<Plan>, Error> =
            Client::value_variants().iter().filter(is_chosen).map(plan).collect();
        match plans {
            Ok(plans) if plans.is_empty() => Err(Error::invalid_argument(
                "No agent has settings in this project. Name one: `stylescope init claude`, `cursor`, `vscode` or `codex`.",
            )),
            plans => plans,
        }
    }

    fn write(&self, view: &View) -> Result<Connected, Error> {
        let mut files = Vec::new();
        for Plan { client, text, is_changed } in self.plans(view)? {
            let file = client.file();
            if is_changed {
                save(&view.absolute(file), &text).map_err(|error| failure(file, &error))?;
            }
            let kept = "It has a stylescope entry already; `--force` replaces its command.";
            let next = if is_changed { client.next_step() } else { kept };
            files.push(Outcome { client, file, written: is_changed, next });
        }
        let written: Vec<&str> = files.iter().filter(|it| it.written).map(|it| it.file).collect();
        let summary = match written.as_slice() {
            [] => "Nothing was changed.".to_owned(),
            names => format!("stylescope is now in {}.", names.join(", ")),
        };
        Ok(Connected { summary, files })
    }
}

/// The clients whose configuration in the project names stylescope.
pub(super) fn connected(view: &View) -> Vec<&'static str> {
    let files = Client::value_variants().iter().map(|client| client.file());
    files.filter(|file| view.read(file).is_ok_and(|text| text.contains(edit::SERVER))).collect()
}

/// Writes in place, which keeps the file's mode, owner and links.
fn save(path: &Path, text: &str) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    fs::write(path, text)
}

fn failure(what: &str, error: &io::Error) -> Error {
    Error::of(Code::Unreadable, format!("{what} cannot be used: {error}."))
}

fn layout(done: &Connected) -> String {
    let lines = done.files.iter().map(|Outcome { file, written, next, .. }| {
        let verb = if *written { paint(GOOD, "wrote") } else { paint(DIM, "kept ") };
        format!("{verb} {}\n      {next}", paint(BOLD, file))
    });
    lines.collect::<Vec<_>>().join("\n")
}
