//! Lengths in pixels, and the project's own ways to write them.

mod functions;
mod pixels;
mod probe;
mod spacing;
mod tokens;

pub use self::pixels::{RootFont, root_font, rounded, same};
pub use self::spacing::{Spacing, Step, Written};
pub use self::tokens::ScaleNames;
