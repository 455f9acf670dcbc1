//! What a verification finds.

use serde::Serialize;
use stylescope_project::Code;
use stylescope_project::doubt::Verdict;

/// The verdict on one package.
#[derive(Debug, Clone, Default, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Report {
    /// The verdict in a sentence.
    pub summary: String,
    /// Whether all was checked, and there are no problems.
    pub ok: bool,
    /// Whether no problem was found but something could not be checked. A note says what.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub incomplete: bool,
    /// The package's name and version.
    pub package: String,
    /// What is lost or broken once the package is installed.
    pub problems: Vec<Finding>,
    /// What differs or could not be checked, and is no problem.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<Finding>,
    /// How many items each question gives.
    pub families: Vec<Count>,
    /// How many files `package.json` and the README name.
    pub entries: usize,
    /// How many of those are stylesheets that load in the installed copy.
    pub entries_loaded: usize,
}

/// One problem or note.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Finding {
    /// A stable name for its kind, in `snake_case`.
    pub code: &'static str,
    /// What differs, and why.
    pub message: String,
    /// The files that cause it, relative to the package.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<String>,
    /// What to do.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fix: Option<String>,
    /// The line to add to `files` in `package.json`, where that is the fix.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub add_to_files: Option<String>,
}

impl Finding {
    pub(crate) fn new(code: Code, message: impl Into<String>) -> Self {
        Self {
            code: code.as_str(),
            message: message.into(),
            files: Vec::new(),
            fix: None,
            add_to_files: None,
        }
    }

    pub(crate) fn in_file(self, file: impl Into<String>) -> Self {
        Self { files: vec![file.into()], ..self }
    }

    pub(crate) fn fixed_by(self, fix: impl Into<String>) -> Self {
        Self { fix: Some(fix.into()), ..self }
    }
}

/// The size of one family of items.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Count {
    /// The tool that lists them.
    pub tool: &'static str,
    /// In the checkout, less what is left out on purpose. A tarball alone has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub checkout: Option<usize>,
    /// In the installed copy.
    pub installed: usize,
}

impl Report {
    pub(crate) fn conclude(mut self, verdict: Verdict, has_checkout: bool) -> Self {
        (self.ok, self.incomplete) = (verdict.is_ok(), verdict.is_incomplete());
        let package = &self.package;
        self.summary = match self.problems.len() {
            0 if self.incomplete => format!("{package} could not be checked in full."),
            0 if has_checkout => {
                format!("{package} answers the same installed as in its checkout.")
            }
            0 => format!("{package} passes the checks that need no checkout."),
            1 => format!("{package} has a problem once it is installed."),
            count => format!("{package} has {count} problems once it is installed."),
        };
        self
    }
}

/// `a`, `a and b`, or `a, b, c and 2 more`.
pub(crate) fn some_of<S: AsRef<str>>(names: &[S]) -> String {
    const SHOWN: usize = 3;
    let shown: Vec<&str> = names.iter().take(SHOWN).map(AsRef::as_ref).collect();
    match shown.as_slice() {
        _ if names.len() > SHOWN => {
            format!("{} and {} more", shown.join(", "), names.len() - SHOWN)
        }
        [others @ .., last] if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => shown.concat(),
    }
}
