//! Some sheets, loaded.

use std::path::PathBuf;
use std::sync::Arc;

use stylescope_cascade::Cascade;
use stylescope_frontend::Application;
use stylescope_project::Diagnostic;

use crate::Error;
use crate::tailwind::Utilities;

/// Some sheets, loaded.
#[derive(Debug)]
pub struct Styles {
    /// A sheet that could not be loaded is an empty one here.
    pub cascade: Cascade,
    /// What loads the sheets.
    pub application: Arc<Application>,
    /// The application's entry and what builds it: `index.html (Vite)`.
    pub entry: Option<String>,
    /// The sheets that were loaded, in order.
    pub files: Vec<String>,
    /// Those files, and those that they were compiled from.
    pub sources: Vec<PathBuf>,
    /// What could not be loaded. The cascade has its own, on what could not be parsed.
    pub diagnostics: Vec<Diagnostic>,
    /// What Tailwind generated into them.
    pub utilities: Utilities,
}

impl Styles {
    /// Adds what the sheets lack to an answer that depends on some variables.
    pub fn qualify(
        &self,
        summary: &mut String,
        diagnostics: &mut Vec<Diagnostic>,
        variables: &[String],
    ) {
        diagnostics.splice(..0, self.diagnostics.iter().cloned());
        diagnostics
            .extend(self.application.variable_diagnostics(variables.iter().map(String::as_str)));
        Diagnostic::dedup(diagnostics);
        summary.extend(self.application.note.iter().flat_map(|note| [" ", note]));
        // A browser drops what does not parse, too.
        let is_dropped = |it: &Diagnostic| matches!(&*it.code, "syntax_error" | "late_import");
        if !self.diagnostics.is_empty() || !diagnostics.iter().all(is_dropped) {
            summary.push_str(" The answer is partial: see `diagnostics`.");
        }
    }

    /// A name may be unknown because its sheet is missing.
    pub fn failure(&self, cause: Diagnostic) -> Error {
        Error::from(cause).with_diagnostics(self.diagnostics.iter().cloned())
    }
}
