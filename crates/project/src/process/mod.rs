//! Child processes under the limits on time and memory.
//!
//! Parent and child exchange lines of JSON. The parent sends the input. The child may ask questions,
//! such as for the text of a stylesheet, so that the view's overlay, boundary and record hold for it
//! too. Then it sends its result. A child ends by itself when its parent is gone.

mod idle;
mod node;
mod parent;
mod thrown;
mod worker;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

pub use self::node::Node;
pub use self::parent::{run, run_reusing};
pub use self::thrown::Thrown;
pub use self::worker::Parent;
use crate::{Code, Diagnostic};

/// Starts each line that a child means for its parent. The project's own code may print other lines.
const MARK: u8 = 0x1e;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Message<Q, O> {
    Ask(Q),
    /// The child is about to read this file or folder by itself.
    Read(PathBuf),
    Done(O),
    Failed(String),
}

/// The question type of a child that asks none.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub enum NoQuestion {}

/// The moment at which a run, or several in a row, must have ended.
#[derive(Debug, Clone, Copy)]
pub struct Deadline {
    start: Instant,
    allowed: Duration,
}

impl Deadline {
    /// The moment that is `allowed` from now.
    pub fn after(allowed: Duration) -> Self {
        Self { start: Instant::now(), allowed }
    }

    /// The time that is left.
    pub fn remaining(&self) -> Duration {
        self.allowed.saturating_sub(self.start.elapsed())
    }
}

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
    /// The child died: past the memory limit, out of stack, or for another reason.
    #[error("it ended early: {0}")]
    Crashed(String),
}

impl RunError {
    /// The stable code of the cause.
    pub fn code(&self) -> Code {
        match self {
            Self::Forbidden => Code::NoExec,
            Self::NoNode => Code::NodeNotFound,
            Self::Timeout(_) => Code::Timeout,
            Self::Cancelled => Code::Cancelled,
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
