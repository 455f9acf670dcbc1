//! Why a child gave no result.

use std::time::Duration;

use super::refusal::Refusal;
use crate::{Code, Diagnostic, View};

/// Why a child gave no result.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RunError {
    /// `--no-exec` forbids the run.
    #[error("`--no-exec` forbids running the project's JavaScript")]
    Forbidden,
    /// Node is not installed.
    #[error("`node` is not on PATH. Install Node.js 20 or later")]
    NoNode,
    /// The program could not be started.
    #[error("`{program}` could not be started: {reason}")]
    NotStarted {
        /// The program's name.
        program: String,
        /// What the system said.
        reason: String,
    },
    /// The deadline passed.
    #[error("it was stopped after {} ms. Look for an endless loop, or raise STYLESCOPE_TIMEOUT_MS", .0.as_millis())]
    Timeout(Duration),
    /// The call was cancelled.
    #[error("the call was cancelled")]
    Cancelled,
    /// The child reported an error of its own, such as an exception.
    #[error("{0}")]
    Failed(String),
    /// The script failed for something that the confinement refused.
    #[error("{0}")]
    Stopped(Refusal),
    /// The child died: past the memory limit, out of stack, or for another reason.
    #[error("it ended early: {0}")]
    Crashed(String),
}

impl RunError {
    /// This error, naming the one of the `earlier` refusals that may have caused it.
    pub(super) fn after(mut self, view: &View, earlier: &[Refusal]) -> Self {
        let hint = Refusal::hint(view, earlier);
        if let Self::Failed(reason) | Self::Crashed(reason) = &mut self
            && !hint.is_empty()
        {
            *reason = format!("{}.{hint}", reason.trim_end_matches('.'));
        }
        self
    }

    /// The stable code of the cause.
    pub fn code(&self) -> Code {
        match self {
            Self::Forbidden => Code::NoExec,
            Self::NoNode => Code::NodeNotFound,
            Self::Timeout(_) => Code::Timeout,
            Self::Cancelled => Code::Cancelled,
            Self::Stopped(_) => Code::Confined,
            Self::NotStarted { .. } | Self::Failed(_) | Self::Crashed(_) => Code::CompileFailed,
        }
    }

    /// The diagnostic `{outcome}: {cause}.`, as in "`app.scss` was not compiled: it was stopped after...".
    pub fn diagnostic(&self, outcome: &str) -> Diagnostic {
        Diagnostic::of(
            self.code(),
            format!("{outcome}: {}.", self.to_string().trim_end_matches('.')),
        )
    }
}
