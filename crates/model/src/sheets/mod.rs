//! The sheets as the build makes them.
//!
//! A sheet is first CSS `text`, which Sass, Less or Stylus may have to compile. The build's other
//! `tools` may then change it, and the result is `parsed`. Those are `linked` with their imports, in `stretches`,
//! which `load` puts into a cascade.

mod candidates;
mod custom_media;
mod imports;
mod linked;
mod load;
mod made;
mod parsed;
mod selection;
mod stretches;
mod styles;
mod text;
mod tool_input;
mod tools;
mod utilities;

pub(crate) use self::made::Scene;
pub(crate) use self::parsed::STACK_BYTES;
pub use self::selection::{Selection, load_styles, required_styles, styles_of};
pub(crate) use self::selection::{chosen_styles, styles_in_scene, styles_with_classes};
pub use self::styles::Styles;
pub(crate) use self::text::{with_runner, with_runner_for};
pub use self::utilities::Utilities;
