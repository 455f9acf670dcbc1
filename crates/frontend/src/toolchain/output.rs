//! The CSS that a tool has made, and where its lines were written.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use stylescope_project::Diagnostic;

/// The number of a file, and a line of it.
type NumberedOrigin = (usize, u32);

/// What the tools made of one sheet.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Output {
    /// The sheet, with its imports in place.
    pub css: String,
    /// The files that were compiled or inlined into it.
    pub loaded: Vec<PathBuf>,
    /// The rules that are there because of a class, in order.
    pub utilities: Vec<Utility>,
    /// Whether a tool gave no source map, so that many origins are missing.
    pub is_unmapped: bool,
    /// What was kept from the configs and the plugins, without which this may not be the build's CSS.
    #[serde(skip)]
    pub doubts: Vec<Diagnostic>,
    files: Vec<PathBuf>,
    origins: Vec<Option<NumberedOrigin>>,
}

/// A generated rule.
#[derive(Debug, Deserialize)]
#[non_exhaustive]
pub struct Utility {
    /// The class, as a template writes it.
    pub name: String,
    /// The rule.
    pub css: String,
    origin: Option<NumberedOrigin>,
}

impl Output {
    pub(super) fn doubting((output, doubts): (Self, Vec<Diagnostic>)) -> Self {
        Self { doubts, ..output }
    }

    /// Each line, with the file and the line that it comes from. That is a line of the text which the
    /// tool was given for the file.
    pub fn lines(&self) -> impl Iterator<Item = (&str, Option<(&Path, u32)>)> {
        let origins =
            self.origins.iter().map(|origin| self.named(*origin)).chain(std::iter::repeat(None));
        self.css.split('\n').zip(origins)
    }

    /// Where each utility is said to come from.
    pub fn utility_origins(&self) -> impl Iterator<Item = (&Path, u32)> {
        self.utilities.iter().filter_map(|utility| self.named(utility.origin))
    }

    fn named(&self, origin: Option<NumberedOrigin>) -> Option<(&Path, u32)> {
        let (file, line) = origin?;
        Some((self.files.get(file)?, line))
    }
}
