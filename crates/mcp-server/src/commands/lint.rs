//! `stylescope lint`.

use std::cell::Cell;
use std::process::ExitCode;

use clap::{Args, ValueEnum};
use stylescope_analysis::internal::path_in_repository;
use stylescope_analysis::{CheckStyles, Control, Snapshot, StyleCheck};

use crate::cli::{Console, complain, print};
use crate::render::{self, escapes, findings};
use crate::session::Session;

#[derive(Debug, Args)]
pub(crate) struct Lint {
    /// Keep the findings in these files and folders
    #[arg(value_name = "PATH")]
    paths: Vec<String>,
    /// Report only what has changed since the branch left this git ref, and what that restyles
    #[arg(long, value_name = "GIT_REF")]
    against: Option<String>,
    /// Keep these codes, separated by commas
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    codes: Vec<String>,
    /// The application's page or script, where the project has several
    #[arg(long, value_name = "FILE")]
    entry: Option<String>,
    /// The least severity that makes the exit status 1
    #[arg(long, value_name = "SEVERITY", default_value = "error")]
    fail_on: FailOn,
    /// Print for CI or for a reviewer
    #[arg(long, conflicts_with = "json")]
    format: Option<Format>,
    /// The most findings, and restyled elements, to list
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    /// How many of each to skip
    #[arg(long, value_name = "N")]
    offset: Option<usize>,
}

#[derive(Debug, Clone, Copy, ValueEnum)]
enum FailOn {
    Error,
    Warning,
    Note,
}

#[derive(Debug, Clone, Copy, ValueEnum)]
enum Format {
    Github,
    Sarif,
    Markdown,
    Html,
}

impl Lint {
    pub(super) fn run(self, session: &Session) -> ExitCode {
        let mut args = CheckStyles::default();
        (args.paths, args.against, args.codes) = (Some(self.paths), self.against, Some(self.codes));
        (args.entry, args.limit, args.offset) = (self.entry, self.limit, self.offset);
        let has_failed = Cell::new(false);
        let check = |snapshot: &Snapshot| {
            snapshot.check_styles(&args).inspect(|check| has_failed.set(self.fail_on.fails(check)))
        };
        let status = match self.format {
            None => Console::new(session).answer(check, |check, _| {
                findings::terminal(check) + &render::warnings(&check.diagnostics)
            }),
            Some(format) => match session
                .ask(Control::default(), |snapshot| Ok(format.text(&check(snapshot)?, snapshot)))
            {
                Ok(text) => print(&text, ExitCode::SUCCESS),
                Err(error) => complain(render::failure(&error), ExitCode::FAILURE),
            },
        };
        if has_failed.get() { ExitCode::FAILURE } else { status }
    }
}

impl FailOn {
    fn fails(self, StyleCheck { ok, counts, .. }: &StyleCheck) -> bool {
        !ok || match self {
            Self::Error => false,
            Self::Warning => counts.warning > 0,
            Self::Note => counts.warning + counts.note > 0,
        }
    }
}

impl Format {
    fn text(self, check: &StyleCheck, snapshot: &Snapshot) -> String {
        let prefix = || path_in_repository(snapshot.view().root());
        match self {
            Self::Github => findings::github::annotations(check, &prefix()),
            Self::Sarif => escapes::in_json(&findings::sarif::log(check, &prefix()).to_string()),
            Self::Markdown => findings::markdown::comment(check),
            Self::Html => findings::html::page(check, snapshot),
        }
    }
}
