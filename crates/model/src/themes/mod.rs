//! Tokens and themes from every source, and what an edit would do to them.
//!
//! A [`TokenModel`] is one evaluation of the project or of a candidate. Its sources come in four
//! families, each loaded when a question first needs it and cached apart from the others.

mod blind_spots;
mod candidate;
mod category;
mod contract;
mod detail;
mod discovery;
mod export;
mod failures;
mod files;
mod item;
mod model;
mod objects;
mod refract;
mod sass;
mod sources;
mod stylesheets;
mod tailwind_value;
mod theme;
mod token;
mod tool_themes;
mod validate;
mod values;
mod variables;

pub use self::candidate::Candidate;
pub use self::category::category_names;
pub use self::detail::get_token;
pub use self::export::{Exported, ThemeFormat};
pub(crate) use self::failures::is_failure;
pub use self::item::{TokenItem, no_tokens};
pub use self::model::{TokenModel, token_model, token_model_for};
pub(crate) use self::objects::theme_reads;
pub use self::sources::Family;
pub(crate) use self::stylesheets::page_styles;
pub use self::theme::ThemeItem;
pub use self::token::{GetToken, Referrer, TokenDefinition, TokenDetail};
pub use self::validate::{TargetVerdict, Validated, reload, validate_theme};
pub use self::values::{ThemeValues, abridge};
