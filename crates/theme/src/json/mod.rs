//! Tokens in JSON: DTCG and its resolvers, Tokens Studio, and Style Dictionary.
//!
//! Each format comes down to [`Layers`] of documents. For one choice of themes those are merged,
//! their references are followed, and each value is rendered as CSS.

mod builder;
mod document;
mod files;
mod layers;
mod merge;
mod modes;
mod primitive;
mod reference;
mod render;
mod resolve;
mod resolver;
mod script;
mod studio;
mod tree;
mod yaml;

pub(crate) use self::files::Plan;
pub use self::files::{TokenFiles, is_token_file};
pub(crate) use self::layers::Layers;
pub(crate) use self::script::Scripts;
pub use self::script::line_of_key;
pub(crate) use self::tree::Json;
