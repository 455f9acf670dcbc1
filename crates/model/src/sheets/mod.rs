//! The sheets as the build makes them.

mod imports;
mod load;
mod read;
mod selection;
mod styles;

pub use self::selection::{Selection, load_styles, required_styles, styles_of};
pub use self::styles::Styles;
