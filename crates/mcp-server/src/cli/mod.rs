//! The command line: which command was asked for.

mod console;
mod dashed_names;
mod shorts;

use std::process::ExitCode;

use clap::{ArgMatches, Args, FromArgMatches, Subcommand};

pub(crate) use self::console::{Console, complain, print};
use crate::commands::Command;
use crate::session::{Flags, Session};
use crate::table::Tool;
use crate::tools;

/// The status for an unknown tool, flag or command, or arguments that are no JSON.
pub(crate) const MISUSE: u8 = 2;

const EXAMPLES: &str = "Examples:
  stylescope resolve '.btn.primary' src/app.scss    which declarations win, and why
  stylescope mixin button-variant                   what a mixin takes
  stylescope call get_token '{\"name\": \"--brand\"}'   any tool, with JSON arguments
  stylescope init                                   connect a coding agent";

/// The whole grammar: the commands that are written out, and the short forms of `tools`.
pub(crate) fn grammar(tools: &[Tool]) -> clap::Command {
    let base = Command::augment_subcommands(Flags::augment_args(clap::Command::new("stylescope")));
    let shorts: Vec<_> = tools
        .iter()
        .filter_map(shorts::command)
        .filter(|short| base.find_subcommand(short.get_name()).is_none())
        .collect();
    base.subcommands(shorts)
        .version(env!("CARGO_PKG_VERSION"))
        .about("The truth about a project's styles, for coding agents and their people")
        .long_about(None)
        .after_help(EXAMPLES)
        .subcommand_required(true)
        .arg_required_else_help(true)
}

/// Runs the command that the process was started with.
pub(crate) fn run() -> ExitCode {
    let tools = tools::all();
    let grammar = grammar(&tools);
    let words = dashed_names::set_apart(&grammar, std::env::args_os().collect());
    dispatch(&tools, &grammar.get_matches_from(words)).unwrap_or_else(|misuse| misuse.exit())
}

fn dispatch(tools: &[Tool], matches: &ArgMatches) -> Result<ExitCode, clap::Error> {
    let flags = Flags::from_arg_matches(matches)?;
    let short = matches.subcommand().filter(|(name, _)| !Command::has_subcommand(name)).and_then(
        |(name, given)| {
            Some((
                tools
                    .iter()
                    .find(|tool| tool.short.as_ref().is_some_and(|short| short.name == name))?,
                given,
            ))
        },
    );
    Ok(match short {
        Some((tool, given)) => {
            Console::new(&Session::new(flags)).call(tool, shorts::arguments(tool, given))
        }
        None => Command::from_arg_matches(matches)?.run(flags),
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_grammar_is_consistent() {
        super::grammar(&crate::tools::all()).debug_assert();
    }
}
