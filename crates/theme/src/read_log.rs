//! What reading the files of a source left behind.

use std::path::PathBuf;

use stylescope_project::Diagnostic;

use crate::Problem;

/// How the files of a source were read.
#[derive(Debug, Clone, Default)]
pub(crate) struct ReadLog {
    pub(crate) files: Vec<PathBuf>,
    pub(crate) errors: Vec<Problem>,
    /// What is worth saying but is no error.
    pub(crate) notes: Vec<Diagnostic>,
    pub(crate) is_stale: bool,
}
