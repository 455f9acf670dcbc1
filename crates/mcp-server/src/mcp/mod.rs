//! `stylescope serve`: the table over MCP.

mod http;
mod listing;
mod server;
mod transport;

use std::io;
use std::sync::Arc;
use std::time::Duration;

use rmcp::ServiceExt;
use tokio::runtime::Builder;
use tokio::time::timeout;

pub(crate) use self::http::DEFAULT_ADDRESS;
use self::server::Server;
use crate::STACK_BYTES;
use crate::session::Session;

/// After the input ends: how long running calls may take to finish, and then to stop their children.
const GRACE: Duration = Duration::from_millis(500);

fn runtime() -> Builder {
    let mut builder = Builder::new_current_thread();
    builder.enable_time().thread_stack_size(STACK_BYTES).max_blocking_threads(64);
    builder
}

/// Serves over HTTP until the process ends. `announce` is given the URL once it is open.
pub(crate) fn serve_http(
    session: Session,
    address: &str,
    announce: impl FnOnce(&str),
) -> io::Result<()> {
    runtime().enable_io().build()?.block_on(http::serve(session, address, announce))
}

/// Serves until standard input closes.
pub(crate) fn serve(session: Session) -> io::Result<()> {
    let runtime = runtime().build()?;
    let (transport, input_ended, output) = transport::stdio()?;
    runtime.block_on(async {
        let serving = tokio::spawn(async {
            // This fails only if the client leaves before it has said anything.
            if let Ok(running) = (Server { session: Arc::new(session), listing: Arc::default() })
                .serve(transport)
                .await
            {
                _ = running.waiting().await;
            }
        });
        _ = input_ended.await;
        _ = timeout(GRACE, serving).await;
    });
    // Dropping a call's future cancels its work, which kills its children.
    runtime.shutdown_timeout(GRACE);
    output.flush(GRACE);
    Ok(())
}
