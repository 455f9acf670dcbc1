//! The diagnostics that fail a validation.

use stylescope_project::Diagnostic;
use stylescope_theme::Problem;

/// The codes of the diagnostics that say a Sass file does not parse or compile.
const FAILURES: [&str; 7] = [
    "syntax_error",
    "compile_failed",
    "module_not_found",
    "timeout",
    "too_deep",
    "too_large",
    "unreadable",
];

pub(crate) fn is_failure(diagnostic: &Diagnostic) -> bool {
    FAILURES.contains(&&*diagnostic.code)
}

/// A failed compile, under the code that validation gives its cause.
pub(super) fn as_problem(diagnostic: &Diagnostic) -> Problem {
    let message = diagnostic.message.to_lowercase();
    let code = match diagnostic.code.as_str() {
        "module_not_found" => "unknown_reference",
        "compile_failed" if message.contains("undefined") && !message.contains("operation") => {
            "unknown_reference"
        }
        "compile_failed"
            if message.contains("loop") || message.contains("already being loaded") =>
        {
            "circular_reference"
        }
        "compile_failed" if message.contains("expected") || message.contains("unmatched") => {
            "syntax_error"
        }
        "compile_failed" => "invalid_value",
        other => other,
    };
    let mut problem = Problem::from(diagnostic.clone());
    code.clone_into(&mut problem.code);
    problem
}
