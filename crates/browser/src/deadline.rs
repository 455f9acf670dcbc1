//! How long a question may wait.

use std::time::{Duration, Instant};

use stylescope_project::Control;

use crate::error::Error;

/// How long anything blocks before it looks for a cancellation.
pub(crate) const TICK: Duration = Duration::from_millis(25);

/// One deadline for all the steps of a question.
#[derive(Debug, Clone)]
pub(crate) struct Deadline {
    start: Instant,
    allowed: Duration,
    control: Control,
}

impl Deadline {
    pub(crate) fn new(allowed: Duration, control: &Control) -> Self {
        Self { start: Instant::now(), allowed, control: control.clone() }
    }

    /// Names the step that is starting, for progress and for the message of a timeout.
    pub(crate) fn begin(&self, step: impl Into<String>) {
        self.control.set_activity(step);
    }

    pub(crate) fn remaining(&self) -> Duration {
        self.allowed.saturating_sub(self.start.elapsed())
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        if self.control.is_cancelled() {
            return Err(Error::Cancelled);
        }
        if self.remaining().is_zero() {
            let step = self.control.activity().unwrap_or_default();
            return Err(Error::Timeout { step, allowed: self.allowed });
        }
        Ok(())
    }
}
