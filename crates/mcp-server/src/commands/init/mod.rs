//! `stylescope init`: adding the server to a coding agent's configuration. No other command writes to a project.

mod client;
mod drafts;
mod edit;
mod hook;
mod launch;

use std::env;
use std::process::ExitCode;

use clap::{Args, ValueEnum};
use serde::Serialize;
use stylescope_analysis::{Control, Diagnostic, Error};
use stylescope_project::{Code, View};

use self::client::Client;
use self::drafts::Drafts;
use self::launch::Launch;
use crate::cli::{self, Console, complain, print};
use crate::render::{self, BOLD, DIM, GOOD, paint};
use crate::session::Session;
use crate::tools;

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
    /// Connect the server alone, without the hook that checks each edit
    #[arg(long)]
    no_hook: bool,
    /// Flags for `stylescope serve`, such as `-- --compat refract`
    #[arg(last = true, value_name = "FLAG")]
    serve_flags: Vec<String>,
}

#[derive(Debug, Serialize)]
struct Connected {
    summary: String,
    files: Vec<Outcome>,
    /// The files to which the hook was added.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    hooks: Vec<&'static str>,
}

#[derive(Debug, Serialize)]
struct Outcome {
    client: Client,
    file: &'static str,
    written: bool,
    /// What is left for the user to do.
    next: &'static str,
}

/// The files as they would be, and for each client whether its entry is new.
struct Plan {
    drafts: Drafts,
    clients: Vec<(Client, bool)>,
    hooks: Vec<&'static str>,
}

impl Init {
    pub(super) fn run(&self, session: &Session) -> ExitCode {
        if !self.print {
            return Console::new(session)
                .answer(|snapshot| self.write(snapshot.view()), |done, _| layout(done));
        }
        match session.ask(Control::default(), |snapshot| self.preview(snapshot.view())) {
            Ok(text) => print(&text, ExitCode::SUCCESS),
            Err(error) => complain(render::failure(&error), ExitCode::FAILURE),
        }
    }

    /// Every file is planned before any is written, so that a broken one stops them all.
    fn plan(&self, view: &View) -> Result<Plan, Error> {
        self.check_serve_flags()?;
        let is_chosen = |client: &&Client| {
            self.clients.contains(client) || (self.clients.is_empty() && client.is_used_in(view))
        };
        let program = env::current_exe().map_err(|error| {
            Error::of(Code::Unreadable, format!("stylescope cannot find its own binary: {error}."))
        })?;
        let mut plan = Plan { drafts: Drafts::default(), clients: Vec::new(), hooks: Vec::new() };
        for &client in Client::value_variants().iter().filter(is_chosen) {
            let text = plan.drafts.text(view.root(), client.file())?;
            let launch = Launch::of_server(client, view, &program, &self.serve_flags);
            let edited = edit::with_server(
                client,
                text,
                &launch,
                self.force && !shares_entry(client, &plan.clients, view),
            )?;
            plan.clients.push((client, edited != *text));
            *text = edited;
            if let Some(file) = client.hooks_file().filter(|_| !self.no_hook && !self.print) {
                let text = plan.drafts.text(view.root(), file)?;
                let edited = hook::with_hook(
                    client,
                    file,
                    text,
                    &Launch::of_hook(view, &program, &self.serve_flags),
                    self.force,
                )?;
                plan.hooks.extend((edited != *text).then_some(file));
                *text = edited;
            }
        }
        if plan.clients.is_empty() {
            return Err(Error::invalid_argument(
                "No agent has settings in this project. Name one: `stylescope init claude`, `cursor`, `vscode` or `codex`.",
            ));
        }
        Ok(plan)
    }

    /// Refuses flags with which the server would not start.
    fn check_serve_flags(&self) -> Result<(), Error> {
        let flags = self.serve_flags.iter().map(String::as_str);
        let words = ["stylescope", "serve"].into_iter().chain(flags);
        cli::grammar(&tools::all()).try_get_matches_from(words).map(drop).map_err(|misuse| {
            let flags = self.serve_flags.join(" ");
            let cause = misuse.kind().as_str().unwrap_or("it would only print help");
            Error::invalid_argument(format!(
                "`stylescope serve {flags}` would not start, so nothing was written: {cause}. `stylescope serve --help` lists its flags."
            ))
        })
    }

    fn preview(&self, view: &View) -> Result<String, Error> {
        let Plan { mut drafts, clients, .. } = self.plan(view)?;
        let shown = |(client, _): &(Client, bool)| {
            let text = drafts.text(view.root(), client.file())?;
            Ok(if clients.len() == 1 {
                text.clone()
            } else {
                format!("==> {} <==\n{text}", client.file())
            })
        };
        Ok(clients.iter().map(shown).collect::<Result<Vec<_>, Error>>()?.join("\n"))
    }

    fn write(&self, view: &View) -> Result<Connected, Error> {
        let Plan { drafts, clients, hooks } = self.plan(view)?;
        drafts.save()?;
        let outcome = |(client, written): (Client, bool)| {
            let kept = "It has a stylescope entry already; `--force` replaces its command.";
            let next = if written { client.next_step() } else { kept };
            Outcome { client, file: client.file(), written, next }
        };
        let files: Vec<Outcome> = clients.into_iter().map(outcome).collect();
        let written: Vec<&str> = files
            .iter()
            .filter(|it| it.written)
            .map(|it| it.file)
            .chain(hooks.iter().copied())
            .collect();
        let summary = match written.as_slice() {
            [] => "Nothing was changed.".to_owned(),
            names => format!("stylescope is now in {}.", names.join(", ")),
        };
        Ok(Connected { summary, files, hooks })
    }
}

/// Whether `client` reads the very entry of an `earlier` one, through a link. That entry names no
/// editor's variable, so it suits both.
fn shares_entry(client: Client, earlier: &[(Client, bool)], view: &View) -> bool {
    let entry = |client: Client| (view.real_path(client.file()), client.servers_key());
    earlier.iter().any(|&(other, _)| entry(other) == entry(client))
}

/// The clients' files in the project that start stylescope, and a diagnostic for each entry that no longer can.
pub(super) fn connected(view: &View) -> (Vec<&'static str>, Vec<Diagnostic>) {
    let (mut files, mut broken) = (Vec::new(), Vec::new());
    for &client in Client::value_variants() {
        let file = client.file();
        let entries = view.read(file).map(|it| edit::entries(client, &it)).unwrap_or_default();
        files.extend((!entries.is_empty()).then_some(file));
        broken.extend(entries.iter().filter_map(|launch| launch.missing_part(view)).map(|part| {
            let message = format!(
                "{file} starts stylescope with `{part}`, which is not there. Install it again, or run `stylescope init --force`."
            );
            Diagnostic::of(Code::CommandNotFound, message).in_file(file)
        }));
    }
    (files, broken)
}

fn layout(done: &Connected) -> String {
    let lines = done.files.iter().map(|Outcome { file, written, next, .. }| {
        let verb = if *written { paint(GOOD, "wrote") } else { paint(DIM, "kept ") };
        format!("{verb} {}\n      {next}", paint(BOLD, file))
    });
    let hooks = done.hooks.iter().map(|file| {
        format!(
            "{} {}\n      Each edit is now checked. `--no-hook` leaves this out.",
            paint(GOOD, "wrote"),
            paint(BOLD, file)
        )
    });
    lines.chain(hooks).collect::<Vec<_>>().join("\n")
}
