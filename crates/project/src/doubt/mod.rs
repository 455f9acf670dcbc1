//! Doubts, and the gate through which every confidence and verdict passes.
//!
//! A [`Doubt`] is a diagnostic about something unread, half understood or guessed, with the
//! [`Reach`] of what that could change. An answer gathers the diagnostics of all that it used in
//! [`Doubts`], keeps those that reach what was asked, and takes its [`Verdict`] from there.

mod reach;

use std::sync::Arc;

pub use self::reach::{Reach, Target, UnreadRule, matches_pattern};
use crate::{Code, Diagnostic};

/// Something unread, half understood or guessed.
#[derive(Debug, Clone, Copy)]
pub struct Doubt<'a> {
    /// What it is, and the step that removes it.
    pub diagnostic: &'a Diagnostic,
    /// What it could change.
    pub reach: &'a Reach,
}

impl<'a> Doubt<'a> {
    /// The doubt that a diagnostic is, if it is one.
    pub fn of(diagnostic: &'a Diagnostic) -> Option<Self> {
        Some(Self { diagnostic, reach: diagnostic.reach()? })
    }

    /// Why a value that it reaches may be wrong, in one sentence.
    pub fn sentence(self) -> String {
        let Diagnostic { code, file, line, .. } = self.diagnostic;
        let place = match (self.diagnostic.subjects().first(), file, line) {
            (Some(subject), ..) => format!(" (`{subject}`)"),
            (None, Some(file), Some(line)) => format!(" ({file}:{line})"),
            (None, Some(file), None) => format!(" ({file})"),
            (None, None, _) => String::new(),
        };
        let meaning = Code::named(code).unwrap_or(Code::CompileFailed).meaning();
        format!("{}{place}, which could change this.", meaning.trim_end_matches('.'))
    }

    /// Whether `accepted` names its file, or each of the packages and URLs that it is about.
    fn is_accepted(self, accepted: &[String]) -> bool {
        let is_covered = |path: &str| is_covered(path, accepted);
        let subjects = self.diagnostic.subjects();
        self.diagnostic.file.as_deref().is_some_and(is_covered)
            || (!subjects.is_empty() && subjects.iter().all(|subject| is_covered(subject)))
    }
}

fn is_covered(path: &str, accepted: &[String]) -> bool {
    let in_package = path.rsplit_once("node_modules/").map(|(_, inside)| inside);
    [path]
        .into_iter()
        .chain(in_package)
        .any(|path| accepted.iter().any(|name| is_at_or_under(path, name)))
}

/// Whether a name under `[doubts] accept` is `path`, or a folder or a package that holds it.
pub fn is_at_or_under(path: &str, name: &str) -> bool {
    path.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// The diagnostics of one answer: its doubts, and its notes and warnings, which always stay.
#[derive(Debug, Clone, Default)]
pub struct Doubts {
    /// The files, folders, packages and URLs whose doubts the user takes on.
    accepted: Arc<[String]>,
    diagnostics: Vec<Diagnostic>,
}

impl Doubts {
    /// No diagnostics yet. Doubts about the `accepted` files and packages will be passed over.
    pub fn accepting(accepted: Arc<[String]>) -> Self {
        Self { accepted, diagnostics: Vec::new() }
    }

    /// These and some more, less accepted doubts and those that reach nothing.
    #[must_use]
    pub fn with(mut self, more: impl IntoIterator<Item = Diagnostic>) -> Self {
        let accepted = &self.accepted;
        let counts = |diagnostic: &Diagnostic| !is_passed_over(diagnostic, accepted);
        self.diagnostics.extend(more.into_iter().filter(counts));

        self
    }

    /// Whether the user takes on the doubts of a file, a folder or a package.
    pub fn accepts(&self, path: &str) -> bool {
        is_covered(path, &self.accepted)
    }

    /// Whether [`with`](Self::with) would keep a diagnostic.
    pub fn would_keep(&self, diagnostic: &Diagnostic) -> bool {
        !is_passed_over(diagnostic, &self.accepted)
    }

    /// These, less the doubts that do not reach the question.
    #[must_use]
    pub fn reaching(mut self, mut reaches: impl FnMut(Doubt<'_>) -> bool) -> Self {
        self.diagnostics.retain(|diagnostic| Doubt::of(diagnostic).is_none_or(&mut reaches));
        self
    }

    /// The doubts, in the order in which they were added.
    pub fn iter(&self) -> impl Iterator<Item = Doubt<'_>> {
        self.diagnostics.iter().filter_map(Doubt::of)
    }

    /// Why a value that these doubts reach may be wrong, in one sentence.
    pub fn sentence(&self) -> Option<String> {
        self.iter().next().map(Doubt::sentence)
    }

    /// Whether nothing is in doubt.
    pub fn is_empty(&self) -> bool {
        self.iter().next().is_none()
    }

    /// The verdict of a check in which nothing that was read `has_failed`, or something has.
    pub fn verdict(&self, has_failed: bool) -> Verdict {
        Verdict { has_failed, is_in_doubt: !self.is_empty() }
    }

    /// What a summary adds, after a space, if anything is in doubt.
    pub fn caveat(&self) -> &'static str {
        if self.is_empty() { "" } else { " The answer is partial: see `diagnostics`." }
    }

    /// All that the answer should mention.
    pub fn into_diagnostics(mut self) -> Vec<Diagnostic> {
        Diagnostic::dedup(&mut self.diagnostics);
        self.diagnostics
    }
}

fn is_passed_over(diagnostic: &Diagnostic, accepted: &[String]) -> bool {
    Doubt::of(diagnostic)
        .is_some_and(|doubt| *doubt.reach == Reach::Nothing || doubt.is_accepted(accepted))
}

/// The outcome of a check. Only [`Doubts::verdict`] makes one.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Verdict {
    has_failed: bool,
    is_in_doubt: bool,
}

impl Verdict {
    /// Whether nothing failed, and nothing unread could have.
    pub fn is_ok(self) -> bool {
        !self.has_failed && !self.is_in_doubt
    }

    /// Whether nothing is known to be wrong, but something unread could be.
    pub fn is_incomplete(self) -> bool {
        !self.has_failed && self.is_in_doubt
    }
}
