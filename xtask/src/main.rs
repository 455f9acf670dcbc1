//! The chores of this workspace: `cargo xtask --help`.

#![expect(clippy::print_stderr, clippy::print_stdout, reason = "chores report to the terminal")]
#![expect(clippy::disallowed_methods, reason = "chores work on the checkout")]

mod bench;
mod ci;
mod codegen;
mod contests;
mod dist;
mod docs;
#[cfg(test)]
mod modules;
mod shell;
mod verify_package;

use std::process::ExitCode;

use clap::Parser;

/// A chore fails with a message for whoever ran it.
type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// The chores of this workspace.
#[derive(Debug, Parser)]
#[command(bin_name = "cargo xtask")]
enum Chore {
    /// Run every check and test
    Ci,
    /// Lint and type-check the JavaScript
    Lint,
    /// Write the table of CSS properties from the specifications and Chromium
    Codegen,
    /// Write docs/tools.md from the tool table, and docs/codes.md from the registry
    Docs,
    /// Measure time and memory, beside the peers and at ten times the size
    Bench(bench::Bench),
    /// Hold the order of sheets against real builds of generated applications
    Contests(contests::Contests),
    /// Try the fixtures, the npm packages and the crates as they would be published
    VerifyPackage(verify_package::VerifyPackage),
    /// Build the npm packages and server.json into target/dist
    Dist(dist::Dist),
}

fn main() -> ExitCode {
    let outcome = match Chore::parse() {
        Chore::Ci => ci::run(),
        Chore::Lint => ci::lint_javascript(),
        Chore::Codegen => codegen::run(),
        Chore::Docs => docs::run(),
        Chore::Bench(bench) => bench.run(),
        Chore::Contests(contests) => contests.run(),
        Chore::VerifyPackage(verify) => verify.run(),
        Chore::Dist(dist) => dist.run(),
    };
    if let Err(error) = outcome {
        eprintln!("error: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
