//! The sheets of an application, in the order of its production build.
//!
//! A [`Site`] is all that a build has. An [`Application`] is the part of it that some [`Visits`] load.

mod assets;
mod glob;
mod graph;
mod links;
mod order;
mod packages;
mod placing;
mod plan;
mod reader;
mod roots;
mod server_pages;
mod site;
mod visits;
mod walk;

pub(crate) use self::plan::Plan;
pub use self::site::{Application, Site};
pub use self::visits::Visits;
