//! The project's Sass, compiled as its build compiles it.

use std::io;
use std::sync::Arc;

use stylescope_project::Diagnostic;
use stylescope_project::cache::Cache;
use stylescope_scss_index::{CompileError, Compiled, Engine, Input, compile};

use super::setup::{build_resolver, build_settings_of, compile_options};
use crate::Context;

/// The CSS of some Sass, or why there is none.
pub type Compilation = Result<Compiled, CompileError>;

type Compilations = Cache<(Input, Prelude), Compilation>;

/// Whether the project's `additionalData` comes before a stylesheet.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Prelude {
    /// It does.
    With,
    /// It does not.
    Without,
}

/// Why a stylesheet is compiled.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    /// For what it comes to.
    Output,
    /// To learn whether the project's build takes it.
    Check,
    /// As `Check`, by an embedded engine alone.
    QuickCheck,
}

/// Serves Sass compiles over standard input and output.
///
/// The program that [`Options::sass_worker`](crate::Options::sass_worker) names calls this and then exits.
pub fn run_sass_worker() -> io::Result<()> {
    stylescope_scss_index::run_worker()
}

/// Compiles as the project's build does, with its `additionalData`.
pub fn compile_sass(context: &Context, input: &Input) -> Arc<Compilation> {
    // Each `<style>` of an application is one of these, and its cascade needs them all.
    static BUILT: Compilations = Cache::new(8192);
    compile_cached(context, &BUILT, input, Prelude::With, Purpose::Output)
}

/// Compiles without the project's `additionalData`.
pub(crate) fn compile_sass_bare(context: &Context, input: &Input) -> Arc<Compilation> {
    static BARE: Compilations = Cache::new(256);
    compile_cached(context, &BARE, input, Prelude::Without, Purpose::Output)
}

/// As [`compile_sass`], but CSS means that the project's dart-sass would compile it.
pub fn check_sass(context: &Context, input: &Input, prelude: Prelude) -> Arc<Compilation> {
    static CHECKED: Compilations = Cache::new(16);
    compile_cached(context, &CHECKED, input, prelude, Purpose::Check)
}

/// As [`check_sass`], by an embedded engine alone, whose errors may be its own.
pub fn check_sass_quickly(context: &Context, input: &Input, prelude: Prelude) -> Arc<Compilation> {
    static QUICK: Compilations = Cache::new(16);
    compile_cached(context, &QUICK, input, prelude, Purpose::QuickCheck)
}

fn compile_cached(
    context: &Context,
    cache: &'static Compilations,
    input: &Input,
    prelude: Prelude,
    purpose: Purpose,
) -> Arc<Compilation> {
    cache.get_alone(&context.view, &(input.clone(), prelude), |view| {
        let context = context.through(view);
        let mut options = compile_options(&context, input).map_err(Diagnostic::from)?;
        options.prelude.take_if(|_| prelude == Prelude::Without);
        options.is_check = purpose == Purpose::Check;
        if purpose != Purpose::Output {
            options.resolver = build_resolver(&context, input.path()).map_err(Diagnostic::from)?;
        }
        if purpose == Purpose::QuickCheck {
            options.engine = Some(Engine::Sasso);
        }
        compile(view, input, &options).map_err(|mut error| {
            // A setting that could not be read may be the cause.
            let settings = build_settings_of(&context, input.path());
            error.diagnostics.extend_from_slice(&settings.diagnostics);
            error
        })
    })
}
