//! Why a browser gave no answer.

use std::time::Duration;

use stylescope_project::{Code, Diagnostic};

/// Why a browser gave no answer. Each message says what to do.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Error {
    #[error("{0}. Install Chromium or Chrome, or set CHROMIUM to its program.")]
    NoBrowser(String),
    #[error(
        "Chromium did not start: {0}. Check that it runs by itself, or set CHROMIUM to another."
    )]
    NotStarted(String),
    #[error(
        "No browser answers on 127.0.0.1:{port}: {cause}. Start one with `--remote-debugging-port={port}` and a \
         `--user-data-dir`, or pass the page's `url` in place of `port`."
    )]
    NoDebugger { port: u16, cause: String },
    #[error("`{url}` cannot be opened: {cause}.")]
    BadUrl { url: String, cause: String },
    #[error(
        "`{url}` is not on this machine. Start stylescope with `--allow-host {host}` to open it."
    )]
    HostNotAllowed { url: String, host: String },
    #[error("`{url}` did not load: {cause}. Check that its server is running, and the address.")]
    NotLoaded { url: String, cause: String },
    #[error(
        "The browser was still {step} after {} ms. Look for a request that never ends, an endless script or an open \
         dialog, or raise STYLESCOPE_TIMEOUT_MS.",
        .allowed.as_millis()
    )]
    Timeout { step: String, allowed: Duration },
    #[error("The call was cancelled.")]
    Cancelled,
    #[error("The browser refused `{method}`: {cause}. If the page was reloading, ask again.")]
    Refused { method: String, cause: String },
    #[error("The browser stopped answering: {0}. Ask again.")]
    Disconnected(String),
    #[error("{0}")]
    Other(#[from] Diagnostic),
}

impl From<Error> for Diagnostic {
    fn from(error: Error) -> Self {
        let code = match &error {
            Error::NoBrowser(_) => Code::BrowserNotFound,
            Error::NotStarted(_) | Error::Refused { .. } | Error::Disconnected(_) => {
                Code::BrowserFailed
            }
            Error::NoDebugger { .. } => Code::ConnectionFailed,
            Error::BadUrl { .. } => Code::InvalidArgument,
            Error::HostNotAllowed { .. } => Code::HostNotAllowed,
            Error::NotLoaded { .. } => Code::PageNotLoaded,
            Error::Timeout { .. } => Code::Timeout,
            Error::Cancelled => Code::Cancelled,
            Error::Other(diagnostic) => return diagnostic.clone(),
        };
        Self::of(code, error.to_string())
    }
}
