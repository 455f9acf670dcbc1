//! The sheets of an application, their order and their scopes.
//!
//! An [`Entry`] says where an application starts, a [`Site`] is all that it loads, and an
//! [`Application`] is the part of that which a question is about. Only [`toolchain`] runs anything.
//!
//! This crate is internal to stylescope and may change in any release.

mod application;
mod code;
mod components;
mod css_module;
mod entry;
mod markup;
mod outline;
mod render;
mod resolve;
mod scoping;
mod script;
mod server;
mod settings;
mod sheet;
mod source;
mod style_libraries;
pub mod tailwind;
mod thrown;
mod token_config;
pub mod toolchain;
mod unread;
mod usages;

pub use application::{Application, Site, Visits};
pub use components::Surroundings;
pub use entry::{Build, Entries, Entry};
pub use render::{Focus, MadeSheet, Rendering, SheetClasses, TagAt, ThemeObject, ThemeValue};
pub use resolve::{Resolver, is_font_sheet};
pub use scoping::Scopes;
pub use settings::{BuildSettings, SassBuild, SassTool};
pub use sheet::{Embedded, Language, PlacedSheet, Sheet, is_stylesheet};
pub use source::{Source, VariableWrite};
pub use thrown::explain_thrown;
pub use token_config::TokenConfig;
pub use unread::{imported_parts, reach_of_sheet};
pub use usages::{Name, PackageScript, Usage, Usages};
