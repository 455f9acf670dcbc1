//! Which CSS declaration applies to an element, and why, as a browser decides it.
//!
//! Parse each [`Sheet`], put them in order in a [`Cascade`], and ask about the element that a
//! [`Query`] describes.
//!
//! ```
//! use stylescope_cascade::{Cascade, Query, Reason};
//!
//! let cascade = Cascade::from_css(
//!     ":root { --brand: teal }
//!      .button { color: gray }
//!      .button.main { color: var(--brand) }
//!      .toolbar .button.main { color: white }",
//! );
//! let answer = cascade.resolve(&Query::new(".button.main")?, &["color"])?;
//! let color = &answer.properties["color"];
//!
//! let winner = color.winner.as_ref().expect("a rule matches");
//! assert_eq!((winner.final_value(), winner.source.line), ("teal", 3));
//! assert_eq!(color.overridden[0].reason, Some(Reason::LowerSpecificity));
//! assert_eq!(color.conditional[0].when.as_deref(), Some("inside .toolbar"));
//! # Ok::<(), stylescope_cascade::Diagnostic>(())
//! ```
//!
//! Two promises hold. A winner is the declaration that Chromium applies to the query's minimal
//! element. And whatever ancestors, siblings, state and viewport that element gets, the declaration
//! that Chromium applies is the winner or is listed as conditional.
//!
//! [`Cascade::trace`] follows one property through the sheets, [`Cascade::impact`] previews an edit,
//! [`Cascade::manifest`] gives an overview, and [`Cascade::style`] gives bare values.

mod answer;
mod cascade;
pub mod color;
pub mod condition;
mod element;
#[doc(hidden)]
pub mod internal;
mod matching;
#[doc(hidden)]
pub mod property;
mod query;
mod question;
mod selector;
mod sheet;
mod style;
mod theme;
#[doc(hidden)]
pub mod value;

pub use answer::{Confidence, ElementAt, Entry, Outcome, Reason, Resolution};
pub use cascade::{Cascade, Link};
#[doc(hidden)]
pub use cascade::{PageRoots, Places};
#[doc(hidden)]
pub use element::{Class, Element, document};
pub use query::Query;
#[doc(hidden)]
pub use query::Relative;
#[doc(hidden)]
pub use question::survey;
pub use question::{
    BlastRadius, Breakpoint, Change, CompetingGroup, Contested, ContestedProperty,
    ContestedSelector, Count, Impact, ImpactKind, Important, Manifest, Preview, RiskLevel,
    SheetSummary, SpecificSelector, Trace, VariableSummary, Variables,
};
#[doc(hidden)]
pub use selector::Marking;
pub use selector::{ScopeKind, Scoping, Selector, Specificity};
pub use sheet::{Declaration, Import, Keyframes, ParseOptions, Rule, Sheet};
pub use style::{Computed, Style};
pub use stylescope_project::{Control, Diagnostic, Location as Source};
pub use theme::Theme;
pub use value::Failure;
