//! `stylescope serve`.

use std::process::ExitCode;

use clap::Args;

use crate::cli::complain;
use crate::mcp;
use crate::session::Session;

#[derive(Debug, Args)]
pub(crate) struct Serve {
    /// Speak Streamable HTTP at /mcp instead. An address beyond loopback needs STYLESCOPE_TOKEN
    #[arg(long, value_name = "HOST:PORT", num_args = 0..=1, default_missing_value = mcp::DEFAULT_ADDRESS)]
    #[expect(clippy::doc_markdown, reason = "this is help text")]
    http: Option<String>,
}

impl Serve {
    pub(super) fn run(self, session: Session) -> ExitCode {
        let announce =
            |url: &str| _ = complain(format_args!("Serving MCP at {url}"), ExitCode::SUCCESS);
        let served = match self.http {
            Some(address) => mcp::serve_http(session, &address, announce),
            None => mcp::serve(session),
        };
        served.map_or_else(
            |error| {
                complain(format_args!("error: the server cannot start: {error}"), ExitCode::FAILURE)
            },
            |()| ExitCode::SUCCESS,
        )
    }
}
