//! The time that a run gets.

use std::time::{Duration, Instant};

/// The moment at which a run, or several in a row, must have ended.
#[derive(Debug, Clone, Copy)]
pub struct Deadline {
    start: Instant,
    pub(super) allowed: Duration,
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
