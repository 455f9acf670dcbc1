//! The checks, on projects in memory. A project is one string, in which `//- path` starts each file.

#![expect(clippy::unwrap_used, reason = "a test fails by panicking")]

mod changes;
mod confined;
mod findings;
mod project;
mod restyled;
