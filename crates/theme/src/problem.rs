//! What is wrong with a token or its file.

use std::fmt;

use serde::Serialize;
use stylescope_project::limits::MAX_MEGABYTES;
use stylescope_project::{Code, Diagnostic, Location, suggest};

/// An error in a theme.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize)]
#[non_exhaustive]
pub struct Problem {
    /// A stable name for its kind, such as `unknown_reference` or `circular_reference`.
    pub code: String,
    /// The cause and the next step.
    pub message: String,
    /// The token that has it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub token: Option<String>,
    /// The theme that has it, where the default values do not.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub theme: Option<String>,
    /// The file, relative to the root.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// The line, counted from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
    /// The nearest real names, best first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub suggestions: Vec<String>,
}

impl Problem {
    /// A problem with no token and no place.
    pub(crate) fn of(code: Code, message: impl Into<String>) -> Self {
        Diagnostic::of(code, message).into()
    }

    /// A problem with no token and no place, under a code that may be another tool's.
    #[expect(clippy::disallowed_methods, reason = "the code is passed on")]
    pub fn new(code: impl Into<String>, message: impl Into<String>) -> Self {
        Diagnostic::new(code, message).into()
    }

    /// Names the token, and where it is defined.
    #[must_use]
    #[doc(hidden)]
    pub fn of_token(mut self, name: impl Into<String>, source: &Location) -> Self {
        self.token = Some(name.into());
        self.at(source)
    }

    /// Names the place.
    #[must_use]
    pub fn at(mut self, source: &Location) -> Self {
        self.file = Some(source.file.to_string());
        self.line = Some(source.line);
        self
    }
}

pub(crate) fn cycle(name: &str, members: &[impl AsRef<str>]) -> Diagnostic {
    const SHOWN: usize = 12;
    let shown: Vec<&str> = members.iter().take(SHOWN).map(AsRef::as_ref).collect();
    let rest = match members.len() - shown.len() {
        0 => String::new(),
        count => format!(" and {count} more"),
    };
    let message = format!(
        "`{name}` depends on itself, in a cycle of `{}`{rest}. Give one of them a value of its own.",
        shown.join("`, `")
    );
    Diagnostic::of(Code::CircularReference, message)
}

pub(crate) fn invalid(name: &str, why: &str) -> Diagnostic {
    Diagnostic::of(
        Code::InvalidValue,
        format!(
            "The value of `{name}` is invalid: {why}{}",
            if why.ends_with('?') { "" } else { "." }
        ),
    )
}

pub(crate) fn too_large(name: &str) -> Diagnostic {
    let message = format!(
        "The references in `{name}` expand past the limit of {MAX_MEGABYTES} MB, so it has no value."
    );
    Diagnostic::of(Code::TooLarge, message)
}

/// Makes `unknown_reference` problems. Each suggestion reads every name, so only the first few get one.
#[derive(Default)]
pub(crate) struct Suggester {
    made: usize,
}

impl Suggester {
    const MOST: usize = 20;

    pub(crate) fn unknown<S: AsRef<str>>(
        &mut self,
        name: &str,
        missing: &str,
        known: impl IntoIterator<Item = S>,
    ) -> Diagnostic {
        self.made += 1;
        let others = known.into_iter().filter(|other| other.as_ref() != name);
        let suggestions =
            if self.made <= Self::MOST { suggest::nearest(missing, others) } else { Vec::new() };
        let next = suggest::did_you_mean(&suggestions);
        let message = format!("`{name}` refers to `{missing}`, which is no token.{next}");
        Diagnostic::of(Code::UnknownReference, message).suggesting(suggestions)
    }
}

impl From<Diagnostic> for Problem {
    fn from(Diagnostic { code, message, file, line, suggestions, .. }: Diagnostic) -> Self {
        Self { code, message, token: None, theme: None, file, line, suggestions }
    }
}

impl From<Problem> for Diagnostic {
    #[expect(clippy::disallowed_methods, reason = "the code is passed on")]
    fn from(problem: Problem) -> Self {
        let mut diagnostic =
            Self::new(problem.code, problem.message).suggesting(problem.suggestions);
        diagnostic.file = problem.file;
        diagnostic.line = problem.line;
        diagnostic
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Diagnostic::from(self.clone()).fmt(f)
    }
}

impl std::error::Error for Problem {}
