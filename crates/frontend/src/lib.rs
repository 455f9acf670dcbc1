//! The sheets of an application, their order and their scopes.
//!
//! An [`Entry`] says where an application starts, and an [`Application`] is what it loads. Scripts
//! and their configuration are parsed, never run.
//!
//! This crate is internal to stylescope and may change in any release.

mod application;
mod components;
mod css_module;
mod entry;
mod markup;
mod outline;
mod resolve;
mod scoping;
mod script;
mod settings;
mod sheet;
mod source;
mod style_libraries;
pub mod tailwind;
mod thrown;
mod unread;
mod usages;

pub use application::Application;
pub use components::Surroundings;
pub use entry::{Build, Entries, Entry};
pub use resolve::{Resolver, is_font_sheet};
pub use scoping::Scopes;
pub use settings::{BuildSettings, SassBuild, SassTool};
pub use sheet::{Embedded, Language, Sheet, is_stylesheet};
pub use source::{Source, VariableWrite};
pub use thrown::explain_thrown;
pub use unread::reach_of_sheet;
pub use usages::{Name, PackageScript, Usage, Usages};
