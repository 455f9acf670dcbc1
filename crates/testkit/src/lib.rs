//! What the tests and chores of this workspace share. Everything here panics when it cannot do its job.
//!
//! A test that needs Node or npm lives in a module named `needs_node`, one that needs a newer Node than 20 in
//! `needs_newer_node`, one that needs Python in `needs_python`, and one that needs Chromium in `needs_chromium`.
//! That is how `cargo xtask ci` names the tests that a machine cannot run.

#![expect(clippy::disallowed_methods, reason = "tests set up projects on disk")]
#![expect(clippy::missing_panics_doc, reason = "a panic is how a test fails")]

pub mod chromium;
mod client;
pub mod contests;
pub mod npm;
pub mod python;
mod scratch;
mod site;

use std::path::{Path, PathBuf};

pub use client::Client;
pub use scratch::Scratch;
pub use site::Site;

/// The folder of the workspace.
pub fn workspace() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("the crate is in the workspace")
}

/// A folder or file under `fixtures/`.
pub fn fixture(name: &str) -> PathBuf {
    workspace().join("fixtures").join(name)
}
