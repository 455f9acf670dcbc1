//! Lowering the templates of Vue, Svelte, Astro and Angular, and plain HTML.
//!
//! Each comes to the tags that JSX has. A component's children are functions in its `$slots`.

mod attributes;
mod blocks;
mod elements;
mod holes;
mod pieces;

pub(super) use self::attributes::host_props;
pub(super) use self::pieces::{Piece, parse, parse_file};
