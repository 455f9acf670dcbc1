//! What a Sass library offers and whether a call to it compiles, as dart-sass sees it.
//!
//! An [`Index`] follows `@use`, `@forward` and `@import` to the members of a [`Module`], and checks
//! the calls in a stylesheet against them. Neither needs a compile.
//!
//! ```
//! use stylescope_project::{MemoryFiles, View};
//! use stylescope_scss_index::{Index, Kind, Resolver};
//!
//! let view = View::from(MemoryFiles::from([
//!     ("kit/_index.scss", r#"@forward "icon" as icon-*;"#),
//!     ("kit/_icon.scss", "@mixin box($size: 1em) { width: $size; }"),
//! ]));
//! let resolver = Resolver::default();
//! let index = Index::new(&view, &resolver);
//!
//! let mixin = index.module("kit")?.member(Kind::Mixin, "icon-box").unwrap();
//! assert_eq!(mixin.signature(), "@mixin icon-box($size: 1em)");
//!
//! let report = index.check("app.scss", r#"@use "kit"; a { @include kit.icon-box($sise: 2em); }"#);
//! assert_eq!(report.problems[0].diagnostic.suggestions, ["$size"]);
//! # Ok::<(), stylescope_project::Diagnostic>(())
//! ```

mod check;
#[cfg(feature = "compile")]
mod compile;
mod graph;
mod index;
mod member;
mod module;
mod name;
mod resolve;
mod sheet;
mod slice;

pub use check::{Certainty, PlainCall, Problem, Report};
#[cfg(any(feature = "sasso", feature = "grass"))]
pub use compile::run_worker;
#[cfg(feature = "compile")]
pub use compile::{
    Cause, CompileError, CompileOptions, Compiled, CompilerInfo, Engine, Input, LineMap, Message,
    MessageKind, Place, compile,
};
pub use graph::ForwardedParam;
pub use index::Index;
pub use member::{Definition, Member};
#[doc(hidden)]
pub use module::Mention;
pub use module::Module;
pub use name::{Kind, canonical_name, same_name};
pub use resolve::{LoadRule, Resolver, Syntax};
#[doc(hidden)]
pub use resolve::{PackageNames, UrlRules};
pub use sheet::{Declaration, Doc, Param, Sheet};
#[doc(hidden)]
pub use slice::Slice;
