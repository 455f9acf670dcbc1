//! What holds across all the questions.

#![expect(clippy::unwrap_used, reason = "a test fails by panicking")]

mod independence;
