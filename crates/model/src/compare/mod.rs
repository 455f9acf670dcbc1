//! The difference between two evaluations of the project.

mod changes;
mod comparison;
mod diff;

pub use self::changes::{Changes, ContrastChange, ContrastFigures, ThemeChange};
pub use self::diff::{ThemeDiff, diff_theme, diff_theme_since};
