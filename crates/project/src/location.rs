//! Where something is written.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::paths;

/// A line of a file. Answers name the file relative to the root; a compiler gives its whole path.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Location<File = Arc<str>> {
    /// The file.
    pub file: File,
    /// The line, counted from 1.
    pub line: u32,
}

impl<File> Location<File> {
    /// A line, counted from 1, of a file.
    pub fn new(file: impl Into<File>, line: u32) -> Self {
        Self { file: file.into(), line }
    }
}

impl Location {
    /// Whether it is in an installed package, where an edit would not last.
    pub fn is_installed(&self) -> bool {
        paths::is_installed(Path::new(&*self.file))
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}
