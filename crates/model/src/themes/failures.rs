//! The diagnostics that fail a validation.

use stylescope_project::{Code, Diagnostic};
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
    let code = match Code::named(&diagnostic.code) {
        Some(Code::ModuleNotFound) => Code::UnknownReference.as_str(),
        Some(Code::CompileFailed) => diagnostic.cause().unwrap_or(Code::InvalidValue).as_str(),
        _ => &diagnostic.code,
    };
    let mut problem = Problem::from(diagnostic.clone());
    code.clone_into(&mut problem.code);
    problem
}
