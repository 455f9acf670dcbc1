//! A question that has no answer.

use serde::Serialize;
use stylescope_project::{Code, Diagnostic, ReadError, suggest};

/// Why a question could not be answered.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, thiserror::Error)]
#[error("{message}")]
#[non_exhaustive]
pub struct Error {
    /// A stable name for the kind of failure, in `snake_case`.
    pub code: String,
    /// The cause and the next step.
    pub message: String,
    /// The nearest real names, best first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub suggestions: Vec<String>,
    /// The sources that could not be used, which may be the cause.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub diagnostics: Vec<Diagnostic>,
}

impl Error {
    /// A failure with no suggestions.
    #[expect(clippy::disallowed_methods, reason = "the code is a registered one")]
    pub fn of(code: Code, message: impl Into<String>) -> Self {
        Self::new(code, message)
    }

    /// A failure with no suggestions, under a code that may be another tool's.
    pub fn new(code: impl Into<String>, message: impl Into<String>) -> Self {
        Self {
            code: code.into(),
            message: message.into(),
            suggestions: Vec::new(),
            diagnostics: Vec::new(),
        }
    }

    /// The `not_found` failure for a `kind` of thing, such as a mixin, with the nearest of the real `names`.
    #[doc(hidden)]
    pub fn not_found<S: AsRef<str>>(
        kind: &str,
        name: &str,
        names: impl IntoIterator<Item = S>,
    ) -> Self {
        let suggestions = suggest::nearest(name, names);
        let next = if suggestions.is_empty() {
            format!(" List the {kind}s to see what there is.")
        } else {
            suggest::did_you_mean(&suggestions)
        };
        Self {
            suggestions,
            ..Self::of(Code::NotFound, format!("There is no {kind} `{name}`.{next}"))
        }
    }

    /// The `invalid_argument` failure. The message names the argument.
    #[doc(hidden)]
    pub fn invalid_argument(message: impl Into<String>) -> Self {
        Self::of(Code::InvalidArgument, message)
    }

    /// Adds the names that may have been meant.
    #[must_use]
    #[doc(hidden)]
    pub fn suggesting(mut self, names: Vec<String>) -> Self {
        self.suggestions = names;
        self
    }

    /// Adds the problems of the sources that were searched. A name may be missing because of one of them.
    #[must_use]
    #[doc(hidden)]
    pub fn with_diagnostics(mut self, diagnostics: impl IntoIterator<Item = Diagnostic>) -> Self {
        self.diagnostics.extend(diagnostics);
        Diagnostic::dedup(&mut self.diagnostics);
        self
    }
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Self {
        let message = diagnostic.to_string();
        let Diagnostic { code, suggestions, .. } = diagnostic;
        Self { code, message, suggestions, diagnostics: Vec::new() }
    }
}

impl From<Error> for Diagnostic {
    #[expect(clippy::disallowed_methods, reason = "the code is passed on")]
    fn from(error: Error) -> Self {
        Self::new(error.code, error.message).suggesting(error.suggestions)
    }
}

impl From<ReadError> for Error {
    fn from(error: ReadError) -> Self {
        Diagnostic::from(error).into()
    }
}
