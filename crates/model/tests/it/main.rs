//! The model, on projects in memory. A project is one string, in which `//- path` starts each file.

#![expect(clippy::unwrap_used, reason = "a test fails by panicking")]

mod doubts;
mod many_sheets;
mod names;
mod project;
mod verdicts;
