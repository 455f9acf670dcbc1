//! The files of a project, as every stylescope crate reads them.
//!
//! A [`Project`] is a source of [`Files`] and the values cached from them. Each question takes one
//! [`View`] of it: a snapshot that can be overlaid with unsaved text, and that records what is read
//! so that a cached value is known to be out of date.
//!
//! ```
//! use stylescope_project::{MemoryFiles, Project};
//!
//! let view = Project::new(MemoryFiles::from([("site.css", "a { color: navy }")])).view();
//! let path = view.absolute("site.css");
//! let edited = view.with_overlay([(path.clone(), "a { color: teal }")]);
//!
//! assert!(edited.read(&path)?.contains("teal"));
//! assert!(view.read(&path)?.contains("navy"));
//! # Ok::<(), stylescope_project::ReadError>(())
//! ```
//!
//! What is documented here is stable. The hidden modules serve the other stylescope crates, and may
//! change in any release.
//!
//! | Feature | Adds |
//! | --- | --- |
//! | `disk` | `Disk`, its read boundary, and discovery under git's ignore rules |
//! | `process` | child processes under limits: workers and Node |

mod answers;
#[doc(hidden)]
pub mod cache;
mod code;
mod control;
mod diagnostic;
#[cfg(feature = "disk")]
#[doc(hidden)]
pub mod discovery;
#[cfg(feature = "disk")]
mod disk;
#[doc(hidden)]
pub mod doubt;
mod file_kind;
mod files;
#[cfg(any(feature = "disk", feature = "process"))]
mod home;
#[doc(hidden)]
pub mod json;
#[doc(hidden)]
pub mod limits;
#[doc(hidden)]
pub mod lines;
mod location;
mod marks;
mod memory;
mod overlay;
#[doc(hidden)]
pub mod package;
#[doc(hidden)]
pub mod paths;
mod policy;
#[cfg(feature = "process")]
#[doc(hidden)]
pub mod process;
mod project;
mod recent;
mod record;
mod snapshot;
#[doc(hidden)]
pub mod suggest;
mod view;

pub use code::{Code, Severity};
pub use control::Control;
pub use diagnostic::Diagnostic;
#[cfg(feature = "disk")]
pub use disk::Disk;
#[doc(hidden)]
pub use file_kind::FileKind;
#[doc(hidden)]
pub use files::Changes;
pub use files::{Entry, Files, Kind, ReadError, ReadErrorKind, Text};
pub use location::Location;
pub use memory::MemoryFiles;
#[doc(hidden)]
pub use policy::{AllowedPlaces, Policy};
pub use project::Project;
pub use view::View;

/// Locks a mutex whose data stays whole when a holder panics.
fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}

/// A hash that is the same in every process of one build.
fn fingerprint(value: &impl std::hash::Hash) -> u64 {
    use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}
