//! Elements in their templates, and the queries that ask the cascade about them.

mod applications;
mod asked;
mod at;
mod component;
mod document;
mod edit;
mod in_file;
mod merge;
mod nodes;
mod placed;
mod question;

pub use self::applications::{WholeApplication, whole_applications};
pub use self::asked::{place_element, place_where_rendered};
pub use self::at::is_at;
pub use self::document::Document;
pub use self::edit::preview_edit;
pub use self::nodes::Nodes;
pub use self::placed::PlacedElement;
pub use self::question::ElementQuestion;
