//! Where the project's own JavaScript failed.

use std::path::PathBuf;

use stylescope_project::process::Thrown;
use stylescope_project::{Code, Diagnostic, View};

use crate::Source;

/// [`Thrown::diagnostic`], with the place of a syntax error that Node does not give.
pub fn explain_thrown(
    view: &View,
    thrown: &Thrown,
    outcome: &str,
    scripts: &[PathBuf],
) -> Diagnostic {
    let mut diagnostic = thrown.diagnostic(view, outcome, scripts);
    if diagnostic.file.is_none() && thrown.is_syntax_error() {
        let sources = scripts.iter().filter(|path| Source::can_read(path));
        let mut problems = sources.flat_map(|path| Source::read(view, path).diagnostics.clone());
        if let Some(cause) = problems.find(|problem| problem.code == Code::SyntaxError) {
            (diagnostic.file, diagnostic.line) = (cause.file, cause.line);
        }
    }
    diagnostic
}
