//! `stylescope diff`: what an edit, or a branch, does to the theme.

use std::process::ExitCode;

use clap::Args;

use super::validate::Edit;
use crate::cli::Console;
use crate::render;
use crate::session::Session;

#[derive(Debug, Args)]
pub(crate) struct Diff {
    /// Compare the files as they are with those where this branch left that ref
    #[arg(long, value_name = "GIT_REF", conflicts_with = "Edit", required_unless_present = "Edit")]
    against: Option<String>,

    #[command(flatten)]
    edit: Edit,
}

impl Diff {
    pub(crate) fn run(self, session: &Session) -> ExitCode {
        Console::new(session).answer(
            |snapshot| match &self.against {
                Some(reference) => snapshot.diff_theme_against(reference),
                None => snapshot.diff_theme(&self.edit.candidate(snapshot)?),
            },
            |answer, snapshot| {
                render::tokens::diff(answer, snapshot) + &render::warnings(&answer.diagnostics)
            },
        )
    }
}
