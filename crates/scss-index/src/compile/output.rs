//! What a compile gives.

use std::fmt;
use std::path::PathBuf;

use indexmap::IndexSet;
use serde::{Serialize, Serializer};
use stylescope_project::{Diagnostic, Location};

use super::{Cause, Engine};

/// A stylesheet that compiled.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Compiled {
    /// The CSS in the expanded style, in which each declaration starts a line. It has no `@charset`.
    pub css: String,
    /// Where each line of the CSS comes from.
    pub lines: LineMap,
    /// The engine that wrote it.
    pub compiler: CompilerInfo,
    /// What `@warn` and `@debug` said, in order. Deprecations are left out.
    pub messages: Vec<Message>,
    /// The input, then each file that it loaded.
    pub loaded: Vec<PathBuf>,
    /// The reasons for which the project's own build might give something else.
    pub diagnostics: Vec<Diagnostic>,
    /// Whether grass compiled what sasso had refused, so that dart-sass may refuse it too.
    pub is_last_resort: bool,
}

/// A stylesheet that did not compile.
#[derive(Debug, Clone, thiserror::Error)]
#[error("{diagnostic}")]
#[non_exhaustive]
pub struct CompileError {
    /// The error, at its innermost place. Sass's own errors have the code `compile_failed`.
    pub diagnostic: Box<Diagnostic>,
    /// What kind of error an engine has reported.
    pub cause: Cause,
    /// The way to the error, innermost first. grass gives only the innermost place.
    pub stack: Vec<Place>,
    /// The engine whose verdict this is, if one ran.
    pub compiler: Option<CompilerInfo>,
    /// What `@warn` and `@debug` had said by then.
    pub messages: Vec<Message>,
    /// The reasons for which the project's own build might give something else.
    pub diagnostics: Vec<Diagnostic>,
}

impl CompileError {
    /// The error, then the other diagnostics.
    pub fn to_diagnostics(&self) -> Vec<Diagnostic> {
        std::iter::once(&*self.diagnostic).chain(&self.diagnostics).cloned().collect()
    }
}

impl From<Diagnostic> for CompileError {
    fn from(diagnostic: Diagnostic) -> Self {
        Self {
            diagnostic: Box::new(diagnostic),
            cause: Cause::Other,
            stack: Vec::new(),
            compiler: None,
            messages: Vec::new(),
            diagnostics: Vec::new(),
        }
    }
}

/// An engine and its version. It is shown and serialized as `sasso 0.21.0`.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct CompilerInfo {
    /// Which one it is.
    pub engine: Engine,
    /// Its version.
    pub version: Box<str>,
}

impl fmt::Display for CompilerInfo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.engine, self.version)
    }
}

impl Serialize for CompilerInfo {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// A line of a stylesheet, which is named by its absolute path.
pub type Place = Location<PathBuf>;

/// From the lines of compiled CSS to the lines of Sass that wrote them.
#[derive(Debug, Clone, Default)]
pub struct LineMap {
    places: IndexSet<Place>,
    lines: Vec<Option<usize>>,
}

impl LineMap {
    pub(super) fn new(origins: impl Iterator<Item = Option<Place>>) -> Self {
        let mut places = IndexSet::new();
        let lines = origins.map(|origin| Some(places.insert_full(origin?).0)).collect();
        Self { places, lines }
    }

    /// The source of the declaration, selector or at-rule that starts on a line, counted from 1.
    /// grass places only declarations.
    pub fn origin(&self, line: u32) -> Option<&Place> {
        self.places.get_index((*self.lines.get((line as usize).checked_sub(1)?)?)?)
    }
}

/// What a `@warn` or a `@debug` said.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Message {
    /// Which of the two it was.
    pub kind: MessageKind,
    /// The value, with a string unquoted.
    pub text: String,
    /// The rule's place, then for a `@warn` the calls that led to it.
    pub stack: Vec<Place>,
}

/// The rule that gave a [`Message`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum MessageKind {
    /// `@warn`.
    Warn,
    /// `@debug`.
    Debug,
}
