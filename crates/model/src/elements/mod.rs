//! Elements in their templates, and the queries that ask the cascade about them.

mod applications;
mod at;
mod component;
mod document;
mod edit;
mod in_file;
mod merge;
mod placed;
mod question;

pub use self::applications::{WholeApplication, whole_applications};
pub use self::at::is_at;
pub use self::document::Document;
pub use self::edit::preview_edit;
pub use self::in_file::place_where_rendered;
pub use self::placed::{PlacedElement, place_element};
pub use self::question::ElementQuestion;
