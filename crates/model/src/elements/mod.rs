//! Elements in their templates, and the queries that ask the cascade about them.

mod component;
mod edit;
mod merge;
mod placed;
mod question;

pub use self::edit::preview_edit;
pub use self::placed::{PlacedElement, place_element};
pub use self::question::ElementQuestion;
