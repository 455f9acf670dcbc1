//! Design tokens from any source: their values, their contrast and the effect of an edit.
//!
//! A [`TokenSet`] is one source with its themes: JSON (DTCG and its resolvers, Tokens Studio, Style
//! Dictionary) or the custom properties of some stylesheets. It gives [`Tokens`] whose values are
//! fully resolved CSS text. To see what an edit would do, evaluate it and [`diff`] the two results.
//!
//! ```
//! use stylescope_theme::contrast::{Contrast, Level};
//! use stylescope_theme::{TokenSet, diff};
//!
//! let set = TokenSet::from_json(r##"{
//!     "blue": { "$type": "color", "$value": "#1d4ed8" },
//!     "link": { "$value": "{blue}" }
//! }"##);
//! assert!(set.validate().is_empty());
//!
//! let edited = set.with_values([("blue", &"#93c5fd".into())])?;
//! let (before, after) = (set.tokens(), edited.tokens());
//! let moved: Vec<_> = diff(before.iter(), after.iter()).into_iter().map(|it| it.path).collect();
//! assert_eq!(moved, ["blue", "link"]);
//!
//! let link = after.value("link").unwrap_or_default().parse()?;
//! assert_eq!(Contrast::of(link, "white".parse()?).level, Level::Fail);
//!
//! let sheet = TokenSet::from_css(":root { --ink: #111; --text: var(--ink) } .dark { --ink: #eee }");
//! assert_eq!(sheet.tokens_in("dark")?.value("--text"), Some("#eee"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod combinations;
mod contract;
pub mod contrast;
mod css;
mod diff;
mod export;
mod graph;
mod json;
mod notation;
mod problem;
mod read_log;
mod sass;
mod set;
mod theme;
mod token;

pub use contract::Contract;
pub use diff::{ChangeKind, ClassChange, TokenChange, diff};
#[doc(hidden)]
pub use json::{TokenFiles, is_token_file};
pub use notation::{holds_color, same_value};
pub use problem::Problem;
#[doc(hidden)]
pub use sass::sass_tokens;
pub use set::TokenSet;
#[doc(inline)]
pub use stylescope_cascade::color;
pub use stylescope_project::Diagnostic;
pub use stylescope_project::Location;
pub use theme::Theme;
pub use token::{Definition, Token, Tokens};

/// What the other stylescope crates need. It may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::css::{RuleComparison, Sheets, StyledRule, custom_value, kind_of, scheme_of};
    pub use crate::export::{Format, custom_property_of, export};
    pub use crate::json::line_of_key;
    pub use crate::sass::{is_map, is_map_entry};
}
