//! The difference between two evaluations of the project.

mod changes;
mod comparison;
mod diff;
mod history;
mod unfollowed;

pub use self::changes::{Changes, ContrastChange, ContrastFigures, ThemeChange};
pub use self::diff::{Compared, diff_theme, diff_theme_against, diff_theme_since};
pub use self::history::EarlierTexts;
