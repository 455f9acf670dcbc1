//! Values, as Chromium reads them: validity, shorthands, and `var()`.
//!
//! A value is the text of a declaration after its colon, without `!important`.
//!
//! ```
//! use stylescope_cascade::property::Property;
//! use stylescope_cascade::value::{self, Variable};
//!
//! let [margin, left] = ["margin", "margin-left"].map(|name| Property::from_name(name).unwrap());
//! assert!(!value::is_valid(margin, "1px 2"));
//!
//! let lookup = |name: &str| (name == "--gap").then(|| Variable::Declared("2rem".into()));
//! let text = value::substitute("0 var(--gap)", lookup).value.unwrap();
//! assert_eq!(value::longhand_value(margin, &text, left).unwrap(), "2rem");
//! ```

pub(crate) mod component;
pub(crate) mod grammar;
mod keyword;
pub(crate) mod matcher;
pub mod math;
mod shorthand;
mod substitution;
mod syntax;
mod template;
pub(crate) mod unit;
mod validity;

pub use keyword::WideKeyword;
pub use shorthand::{expand, longhand_value};
pub use substitution::{Failure, Substituted, Substitution, Variable, Variables, substitute};
pub use syntax::Syntax;
pub use template::{has_substitution, references};
pub use unit::in_canonical_unit;
pub use validity::{is_valid, is_valid_custom};
