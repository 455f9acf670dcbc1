//! What is known of one project's application, and how well it is known.
//!
//! Each module is free functions over a [`Context`], which holds the files and the options. What
//! they give carries its doubts, as diagnostics with a reach.
//!
//! This crate is internal to stylescope and may change in any release.

mod application;
pub mod compare;
pub mod config;
pub mod contents;
mod context;
pub mod contrast;
mod doubts;
pub mod elements;
mod error;
mod front_matter;
pub mod library;
mod named_files;
pub mod names;
mod options;
mod origin;
pub mod plural;
pub mod refract;
pub mod sass;
mod settings;
pub mod sheets;
pub mod sizes;

pub mod themes;
pub mod words;

pub use context::Context;
pub use doubts::doubts;
pub use error::Error;
pub use options::Options;
pub use origin::PROJECT_ORIGIN;
