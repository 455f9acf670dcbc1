//! The project's Sass, compiled as its build compiles it.

mod entries;
mod homes;
mod setup;

use std::io;
use std::sync::Arc;

use stylescope_project::Diagnostic;
use stylescope_project::cache::Cache;
use stylescope_scss_index::{CompileError, CompileOptions, Compiled, Engine, Input, compile};

use crate::Snapshot;

pub(crate) type Compilation = Result<Compiled, CompileError>;
type Compilations = Cache<(Input, Prelude), Compilation>;

/// Whether the project's `additionalData` comes before a stylesheet.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Prelude {
    With,
    Without,
}

/// Serves Sass compiles over standard input and output.
///
/// The program that [`Options::sass_worker`](crate::Options::sass_worker) names calls this and then exits.
pub fn run_sass_worker() -> io::Result<()> {
    stylescope_scss_index::run_worker()
}

impl Snapshot {
    /// Compiles as the project's build does, with its `additionalData`.
    pub(crate) fn compile_sass(&self, input: &Input) -> Arc<Compilation> {
        // Each `<style>` of an application is one of these, and its cascade needs them all.
        static BUILT: Compilations = Cache::new(8192);
        self.compile_cached(&BUILT, input, Prelude::With, |_| {})
    }

    /// Compiles without the project's `additionalData`.
    pub(crate) fn compile_sass_bare(&self, input: &Input) -> Arc<Compilation> {
        static BARE: Compilations = Cache::new(256);
        self.compile_cached(&BARE, input, Prelude::Without, |_| {})
    }

    /// As [`compile_sass`](Self::compile_sass), but CSS means that the project's dart-sass would compile it.
    pub(crate) fn check_sass(&self, input: &Input, prelude: Prelude) -> Arc<Compilation> {
        static CHECKED: Compilations = Cache::new(16);
        self.compile_cached(&CHECKED, input, prelude, |options| options.is_check = true)
    }

    /// As [`check_sass`](Self::check_sass), by an embedded engine alone, whose errors may be its own.
    pub(crate) fn check_sass_quickly(&self, input: &Input, prelude: Prelude) -> Arc<Compilation> {
        static QUICK: Compilations = Cache::new(16);
        self.compile_cached(&QUICK, input, prelude, |options| options.engine = Some(Engine::Sasso))
    }

    fn compile_cached(
        &self,
        cache: &'static Compilations,
        input: &Input,
        prelude: Prelude,
        adjust: fn(&mut CompileOptions),
    ) -> Arc<Compilation> {
        cache.get_alone(&self.view, &(input.clone(), prelude), |view| {
            let snapshot = self.through(view);
            let mut options = snapshot.compile_options(input).map_err(Diagnostic::from)?;
            options.prelude.take_if(|_| prelude == Prelude::Without);
            adjust(&mut options);
            compile(view, input, &options).map_err(|mut error| {
                // A setting that could not be read may be the cause.
                let settings = snapshot.build_settings_of(input.path());
                error.diagnostics.extend_from_slice(&settings.diagnostics);
                error
            })
        })
    }
}
