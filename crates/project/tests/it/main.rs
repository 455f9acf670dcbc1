//! Tests of the file view and what stands on it.

#![allow(clippy::unwrap_used, reason = "a panic is how a test fails")]

mod cache;
mod discovery;
mod disk;
mod needs_node;
mod packages;
mod text;
#[cfg(target_os = "linux")]
mod watched;

use stylescope_project::{Disk, Project};
use stylescope_testkit::Scratch;

fn open(scratch: &Scratch) -> Project {
    Project::new(Disk::open(scratch.root()).unwrap())
}
