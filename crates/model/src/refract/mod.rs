//! refract projects: the config is run with the project's own refract and adapters.

mod built;
mod config;
mod places;
mod raw;
mod recipes;
mod run;

pub use self::built::RawToken;
pub(crate) use self::built::{Refract, RefractRecipe, RefractToken};
pub use self::config::refract_config;
pub(crate) use self::config::{is_raw_theme, refract_build, refract_with};
pub use self::raw::{
    RawRefract, RawTrial, RawVerdict, raw_refract, reload_refract, try_raw_refract,
};
pub use self::recipes::{RecipeClass, RecipeCss, RecipeId, get_class, render_recipe};
