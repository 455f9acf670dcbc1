//! Lowering the templates of Vue, Svelte, Astro, Angular, Lit and servers, and plain HTML.
//!
//! Each comes to the tags that JSX has. A component's children are functions in its `$slots`.

mod attributes;
mod blocks;
mod directives;
mod elements;
mod holes;
mod pieces;
mod printed;

pub(super) use self::attributes::host_props;
pub(super) use self::pieces::{Piece, parse, parse_file};
