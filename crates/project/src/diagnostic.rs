//! What an answer says about the sources that it could not use in full.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::doubt::Reach;
use crate::{Code, Location, Severity};

/// A problem that leaves an answer partial, with the place that causes it.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Diagnostic {
    /// A stable name for the kind of problem, in `snake_case`.
    pub code: String,
    /// The cause and the next step.
    pub message: String,
    /// The file, relative to the root.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// The line, counted from 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
    /// The nearest real names, best first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub suggestions: Vec<String>,
    /// Nothing, where its code says all that there is to say.
    #[serde(skip)]
    details: Option<Arc<Details>>,
}

/// What stylescope knows of a diagnostic, and answers leave out.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Details {
    reach: Option<Reach>,
    is_no_doubt: bool,
    subjects: Vec<String>,
    cause: Option<&'static str>,
}

impl Diagnostic {
    /// A diagnostic with no place.
    #[expect(clippy::disallowed_methods, reason = "the code is a registered one")]
    pub fn of(code: Code, message: impl Into<String>) -> Self {
        Self::new(code, message)
    }

    /// A diagnostic with no place, under a code that may be another tool's.
    pub fn new(code: impl Into<String>, message: impl Into<String>) -> Self {
        Self {
            code: code.into(),
            message: message.into(),
            file: None,
            line: None,
            suggestions: Vec::new(),
            details: None,
        }
    }

    /// Names the file.
    #[must_use]
    pub fn in_file(mut self, file: impl Into<String>) -> Self {
        self.file = Some(file.into());
        self
    }

    /// Names the line.
    #[must_use]
    pub fn at_line(mut self, line: u32) -> Self {
        self.line = Some(line);
        self
    }

    /// Names the file and the line.
    #[must_use]
    pub fn at(self, location: &Location) -> Self {
        self.in_file(&*location.file).at_line(location.line)
    }

    /// Narrows what this doubt could change.
    #[must_use]
    #[doc(hidden)]
    pub fn reaching(mut self, reach: Reach) -> Self {
        self.details_mut().reach = Some(reach);
        self
    }

    /// Gives a doubt whose reach is not yet known this one.
    #[must_use]
    #[doc(hidden)]
    pub fn at_most(self, reach: impl FnOnce() -> Reach) -> Self {
        if self.reach() == Some(&Reach::Everything) { self.reaching(reach()) } else { self }
    }

    /// Makes it a mere warning, where the answer is exact in spite of it.
    #[must_use]
    #[doc(hidden)]
    pub fn without_doubt(mut self) -> Self {
        self.details_mut().is_no_doubt = true;
        self
    }

    /// Names the packages, URLs or settings that it is about.
    #[must_use]
    #[doc(hidden)]
    pub fn about(mut self, subjects: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.details_mut().subjects = subjects.into_iter().map(Into::into).collect();
        self
    }

    /// The packages, URLs or settings that it is about.
    #[doc(hidden)]
    pub fn subjects(&self) -> &[String] {
        self.details.as_ref().map_or(&[], |details| &details.subjects)
    }

    /// Names what went wrong inside a compile that failed.
    #[must_use]
    #[doc(hidden)]
    pub fn caused_by(mut self, cause: Code) -> Self {
        self.details_mut().cause = Some(cause.as_str());
        self
    }

    /// What went wrong inside a compile that failed, where that is known.
    #[doc(hidden)]
    pub fn cause(&self) -> Option<Code> {
        Code::named(self.details.as_ref()?.cause?)
    }

    /// What it could change, if it is a doubt. Another tool's failure could change anything.
    pub(crate) fn reach(&self) -> Option<&Reach> {
        match self.details.as_deref() {
            Some(Details { is_no_doubt: true, .. }) => None,
            Some(Details { reach: Some(reach), .. }) => Some(reach),
            _ => Code::named(&self.code)
                .is_none_or(|code| code.severity() == Severity::Doubt)
                .then_some(&Reach::Everything),
        }
    }

    fn details_mut(&mut self) -> &mut Details {
        Arc::make_mut(self.details.get_or_insert_default())
    }

    /// Adds the names that may have been meant.
    #[must_use]
    pub fn suggesting(mut self, names: Vec<String>) -> Self {
        self.suggestions = names;
        self
    }

    /// Removes repeats from a list, keeping its order.
    pub fn dedup(diagnostics: &mut Vec<Self>) {
        let mut seen = rustc_hash::FxHashSet::default();
        diagnostics.retain(|diagnostic| seen.insert(diagnostic.clone()));
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.file, self.line) {
            (Some(file), Some(line)) => write!(f, "{file}:{line}: {}", self.message),
            (Some(file), None) if !self.message.contains(file) => {
                write!(f, "{file}: {}", self.message)
            }
            _ => f.write_str(&self.message),
        }
    }
}

impl std::error::Error for Diagnostic {}
