//! The commands that are more than one tool call. The short forms of tools come from the table.

mod call;
mod check;
mod contrast;
mod diff;
mod doctor;
mod hook;
mod init;
mod lint;
mod reference;
mod search;
mod serve;
mod validate;
mod verify_package;

use std::process::ExitCode;

use clap::Subcommand;

use crate::cli::{self, print};
use crate::session::{Flags, Session};
use crate::tools;

/// A command named here takes the place of a short form with the same name.
#[derive(Debug, Subcommand)]
pub(crate) enum Command {
    /// Speak MCP on standard input and output
    Serve(serve::Serve),
    /// Run any tool, with its arguments as JSON
    Call(call::Call),
    /// Check Sass files, and show each error in its source
    Check(check::Check),
    /// Find faults in the styles, or with --against, what a change broke and restyled
    Lint(lint::Lint),
    /// Check the edit that an agent's client reports on standard input
    Hook,
    /// Search mixins, functions, variables, tokens and the rest at once
    Search(search::Search),
    /// List every error in the theme, or in what an edit would make of it
    Validate(validate::Edit),
    /// Show what an edit, or a branch, does to tokens, classes and contrast
    Diff(diff::Diff),
    /// Check text on its background: a pair, an element, or every pairing in the project
    Contrast(contrast::Contrast),
    /// Add the server to the configuration of Claude Code, Cursor, VS Code or Codex
    Init(init::Init),
    /// Say what is found in the project and on this machine, and what to do about anything missing
    Doctor,
    /// Check that a style library's npm tarball answers as its checkout does
    VerifyPackage(verify_package::VerifyPackage),
    /// Print the reference of every tool, as Markdown
    Tools,
    /// Print the completions for a shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

impl Command {
    pub(crate) fn run(self, flags: Flags) -> ExitCode {
        match self {
            Self::Serve(serve) => serve.run(Session::new(flags.staying())),
            Self::Call(call) => call.run(&Session::new(flags)),
            Self::Check(check) => check.run(&Session::new(flags)),
            Self::Search(search) => search.run(&Session::new(flags)),
            Self::Validate(edit) => validate::run(edit, &Session::new(flags)),
            Self::Diff(diff) => diff.run(&Session::new(flags)),
            Self::Contrast(contrast) => contrast.run(&Session::new(flags)),
            Self::Init(init) => init.run(&Session::new(flags)),
            Self::Lint(lint) => lint.run(&Session::new(flags)),
            Self::Hook => hook::run(flags),
            Self::Doctor => doctor::run(&Session::new(flags)),
            Self::VerifyPackage(verify) => verify.run(&Session::new(flags)),
            Self::Tools => print(&reference::page(&Session::new(flags).table), ExitCode::SUCCESS),
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(
                    shell,
                    &mut cli::grammar(&tools::all()),
                    "stylescope",
                    &mut script,
                );
                print(&String::from_utf8_lossy(&script), ExitCode::SUCCESS)
            }
        }
    }
}
