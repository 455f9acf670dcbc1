//! What is compiled, and how.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use stylescope_project::limits::DEFAULT_TIMEOUT;

use crate::{Resolver, Slice, Syntax};

/// The stylesheet that a compile starts from.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Input {
    pub(super) path: PathBuf,
    pub(super) text: Option<Arc<str>>,
    pub(super) syntax: Syntax,
    pub(super) first_line: u32,
    pub(super) companions: Vec<(String, Arc<str>)>,
    /// The texts that stand for some of the files that it loads.
    pub(super) substitutes: Arc<BTreeMap<PathBuf, Arc<str>>>,
}

impl Input {
    /// A file of the view.
    pub fn file(path: impl Into<PathBuf>) -> Self {
        let path = path.into();
        Self {
            syntax: Syntax::of(&path),
            path,
            text: None,
            first_line: 1,
            companions: Vec::new(),
            substitutes: Arc::default(),
        }
    }

    /// A text, as if it were at `path`, which need not exist.
    pub fn text(path: impl Into<PathBuf>, text: impl Into<Arc<str>>) -> Self {
        Self { text: Some(text.into()), ..Self::file(path) }
    }

    /// Sets the syntax, where the path's extension does not tell it.
    #[must_use]
    pub fn with_syntax(self, syntax: Syntax) -> Self {
        Self { syntax, ..self }
    }

    /// Numbers the lines from `line`, for a text that is part of a larger file.
    #[must_use]
    #[doc(hidden)]
    pub fn starting_at(self, line: u32) -> Self {
        Self { first_line: line.max(1), ..self }
    }

    /// Adds a stylesheet beside the input, which only this compile sees, and only by that exact `name`.
    #[must_use]
    #[doc(hidden)]
    pub fn with_companion(mut self, name: impl Into<String>, text: impl Into<Arc<str>>) -> Self {
        self.companions.push((name.into(), text.into()));
        self
    }

    /// Loads only what a slice has left of each file, whose lines then mean nothing.
    #[must_use]
    #[doc(hidden)]
    pub fn with_slice(self, slice: &Slice) -> Self {
        Self { substitutes: slice.texts.clone(), ..self }
    }

    /// Where the stylesheet is, or would be.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The language that it is read in.
    pub fn syntax(&self) -> Syntax {
        self.syntax
    }
}

/// A Sass compiler. Each is behind the Cargo feature of its name.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Engine {
    /// The embedded default.
    Sasso,
    /// The project's own `sass-embedded` or `sass`, run in Node.
    DartSass,
    /// The embedded last resort, which follows an older Sass.
    Grass,
}

impl fmt::Display for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Sasso => "sasso",
            Self::DartSass => "dart-sass",
            Self::Grass => "grass",
        })
    }
}

/// How to compile. Start from `CompileOptions::default()` and set fields.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct CompileOptions {
    /// Finds what the stylesheets load.
    pub resolver: Resolver,
    /// Sass that is put before the input, as a bundler's `additionalData` is. It moves no line.
    pub prelude: Option<String>,
    /// The only engine to use.
    pub engine: Option<Engine>,
    /// The question is whether the project's dart-sass would compile it. So that goes first, and
    /// grass never stands in.
    pub is_check: bool,
    /// Whether the project's dart-sass may be run. It is the project's JavaScript, and runs confined.
    pub allow_node: bool,
    /// The program and arguments of a process that calls `run_worker`, for the embedded engines.
    ///
    /// Without one they run in this process, where nothing stops them: an endless loop hangs it, and
    /// endless recursion aborts it. Leave it out only for trusted input.
    pub worker: Option<(PathBuf, Vec<OsString>)>,
    /// The time that all the engines get together.
    pub timeout: Duration,
}

impl Default for CompileOptions {
    fn default() -> Self {
        Self {
            resolver: Resolver::default(),
            prelude: None,
            engine: None,
            is_check: false,
            allow_node: false,
            worker: None,
            timeout: DEFAULT_TIMEOUT,
        }
    }
}
