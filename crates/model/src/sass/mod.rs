//! The project's Sass, compiled as its build compiles it.

mod compile;
mod entries;
mod setup;
mod snippet;
mod url_rules;

pub(crate) use self::compile::compile_sass_bare;
pub use self::compile::{
    Compilation, Prelude, check_sass, check_sass_quickly, compile_sass, run_sass_worker,
};
pub use self::entries::sass_entries;
pub use self::setup::{build_resolver, sass_prelude, sass_resolver};
pub use self::snippet::ROOT_SNIPPET;
