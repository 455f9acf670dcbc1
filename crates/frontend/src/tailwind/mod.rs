//! What the sources say to Tailwind: which sheets it compiles, and which classes reach a merge.

mod directives;
mod merges;

pub use self::directives::{Role, with_theme_value};
pub use self::merges::{Merges, Verdict};

pub(crate) const PACKAGE: &str = "tailwindcss";
