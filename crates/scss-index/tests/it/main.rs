//! The tests of the crate, a module for each topic.

#![allow(clippy::unwrap_used, reason = "a panic is how a test fails")]

mod calls;
mod cases;
mod engines;
mod generated;
mod modules;
mod oracle;
mod resolve;
#[cfg(feature = "sasso")]
mod slices;
