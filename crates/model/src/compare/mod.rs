//! The difference between two evaluations of the project.

mod changes;
mod comparison;
mod diff;
mod edit;
mod history;
mod unfollowed;

pub use self::changes::{
    Changes, ContrastChange, ContrastFigures, Restyled, StyleChange, ThemeChange,
};
pub use self::diff::{Compared, diff_theme, diff_theme_against, diff_theme_since};
pub use self::edit::Edit;
pub use self::history::{EarlierTexts, may_bear_on_styles, path_in_repository, text_at_head};
