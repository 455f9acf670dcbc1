//! The sheets that the project's own Tailwind compiles.

mod input;
mod output;
mod runs;
mod theme_value;
mod utilities;

pub(crate) use self::input::{TailwindInput, TailwindRequest, tailwind_candidates, tailwind_input};
pub(crate) use self::output::{TailwindOutput, tailwind_outputs};
pub(crate) use self::theme_value::with_theme_value;
pub(crate) use self::utilities::Utilities;
