//! Elements in their templates, and the queries that ask the cascade about them.

mod component;
mod merge;
mod placed;
mod question;

pub use self::placed::place_element;
pub use self::question::ElementQuestion;
