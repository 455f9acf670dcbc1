//! The tests of the cascade crate.

#![allow(clippy::unwrap_used, reason = "a panic is how a test fails")]

mod corners;
mod generated;
mod laws;
mod needs_chromium;
mod questions;
mod resolve;
mod scoping;
mod sheets;
mod values;
