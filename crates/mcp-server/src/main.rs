//! The `stylescope` binary: an MCP server and a command line over one table of tools.

mod cli;
mod commands;
mod compat;
mod mcp;
mod render;
mod session;
mod table;
mod tools;

use std::process::ExitCode;
use std::thread;

/// The stack of each thread that answers. Parsers recurse, as deep as the limit on nesting lets them.
const STACK_BYTES: usize = 16 << 20;

/// Rendering and matching make many small values, and the system's allocator takes a third of their time.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    if std::env::args_os().nth(1).is_some_and(|command| command == session::SASS_WORKER) {
        let served = stylescope_analysis::run_sass_worker();
        return served.map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS);
    }
    let program = thread::Builder::new().stack_size(STACK_BYTES).spawn(cli::run);
    program.ok().and_then(|program| program.join().ok()).unwrap_or(ExitCode::FAILURE)
}
