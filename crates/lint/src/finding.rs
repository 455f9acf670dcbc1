//! One fault, at the line to edit.

use std::fmt;

use serde::Serialize;
use stylescope_project::{Code, Diagnostic, Location, suggest};

/// How much a finding matters. The gravest is the least.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// Something is broken.
    Error,
    /// Something is probably a mistake.
    Warning,
    /// Something could be tidied.
    Note,
}

/// A fault that is proved.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// Its kind.
    pub code: String,
    /// How much it matters.
    pub severity: Severity,
    /// What is wrong, and what to do.
    pub message: String,
    /// The file to edit.
    pub file: String,
    /// The line to edit.
    pub line: u32,
    /// The other lines that have a part in it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub related: Vec<Related>,
    /// What may have been meant.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub suggestions: Vec<String>,
    /// What it is about, in words that stay the same when lines move.
    #[serde(skip)]
    pub(crate) subject: String,
}

/// Another line that has a part in a finding.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Related {
    /// Its file.
    pub file: String,
    /// The line.
    pub line: u32,
    /// What its part is.
    pub message: String,
}

impl Severity {
    pub(crate) fn of(code: &str) -> Self {
        match Code::named(code).map(Code::severity) {
            Some(stylescope_project::Severity::Warning) => Self::Warning,
            Some(stylescope_project::Severity::Note) => Self::Note,
            _ => Self::Error,
        }
    }
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Note => "note",
        })
    }
}

impl Finding {
    pub(crate) fn new(
        code: impl Into<String>,
        source: &Location,
        subject: impl Into<String>,
        message: impl Into<String>,
    ) -> Self {
        let (code, file) = (code.into(), source.file.to_string());
        Self {
            severity: Severity::of(&code),
            code,
            message: message.into(),
            file,
            line: source.line,
            related: Vec::new(),
            suggestions: Vec::new(),
            subject: subject.into(),
        }
    }

    /// The finding that a diagnostic with a line is, under some `code`.
    pub(crate) fn of_diagnostic(code: impl Into<String>, diagnostic: &Diagnostic) -> Option<Self> {
        let source = Location::new(diagnostic.file.as_deref()?, diagnostic.line?);
        let subject: String =
            diagnostic.message.chars().filter(|it| !it.is_ascii_digit()).collect();
        Some(Self {
            suggestions: diagnostic.suggestions.clone(),
            ..Self::new(code, &source, subject, &diagnostic.message)
        })
    }

    pub(crate) fn suggesting(mut self, names: Vec<String>) -> Self {
        self.message += &suggest::did_you_mean(&names);
        Self { suggestions: names, ..self }
    }

    pub(crate) fn related_to(mut self, source: &Location, message: impl Into<String>) -> Self {
        self.related.push(Related {
            file: source.file.to_string(),
            line: source.line,
            message: message.into(),
        });
        self
    }
}

impl From<Finding> for Diagnostic {
    #[expect(clippy::disallowed_methods, reason = "the code is passed on")]
    fn from(finding: Finding) -> Self {
        Self::new(finding.code, finding.message)
            .suggesting(finding.suggestions)
            .in_file(finding.file)
            .at_line(finding.line)
            .without_doubt()
    }
}
