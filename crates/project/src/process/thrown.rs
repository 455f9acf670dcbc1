//! An exception from the project's own JavaScript.

use std::path::{MAIN_SEPARATOR, PathBuf};

use serde::Deserialize;

use super::refusal::{Refusal, has_source_lines};
use crate::package::split_specifier;
use crate::{Code, Diagnostic, View};

/// An error that a script caught, as `host.describe` gives it.
#[derive(Debug, Clone, Deserialize)]
pub struct Thrown {
    message: String,
    stack: String,
    /// What the confinement refused, if that is the cause.
    refusal: Option<Refusal>,
    /// What else it had refused by then.
    earlier: Vec<Refusal>,
}

impl Thrown {
    /// The package that Node could not find, if that is the error.
    pub fn missing_package(&self) -> Option<&str> {
        let rest = ["Cannot find package '", "Cannot find module '"]
            .into_iter()
            .find_map(|start| self.message.strip_prefix(start))?;
        let (specifier, _) = rest.split_once('\'')?;
        let is_path = specifier.starts_with(['.', '/']) || specifier.contains(':');
        (!is_path).then(|| split_specifier(specifier).0)
    }

    /// Whether a script did not parse. Node does not say which, if it is an ES module.
    pub fn is_syntax_error(&self) -> bool {
        self.stack.starts_with("SyntaxError")
    }

    /// The diagnostic `{outcome}: {message}.`, in the first of the loaded `files` that the stack names.
    pub fn diagnostic(&self, view: &View, outcome: &str, files: &[PathBuf]) -> Diagnostic {
        if let Some(refusal) = &self.refusal {
            return refusal.diagnostic(view, outcome);
        }
        let root = format!("{}{MAIN_SEPARATOR}", view.root().display());
        let message = self.message.split("\nRequire stack:").next().unwrap_or_default();
        let message = message.replace(&format!("file://{root}"), "").replace(&root, "");
        let message = message.trim().trim_end_matches('.');
        let message =
            format!("{outcome}: {message}{}", if message.ends_with('?') { "" } else { "." });
        let mut diagnostic =
            Diagnostic::of(Code::CompileFailed, message + &Refusal::hint(view, &self.earlier));
        let frames = files.iter().filter_map(|path| {
            let name = format!("{}:", path.display());
            Some((self.stack.find(&name)? + name.len(), path))
        });
        if let Some((at, path)) = frames.min() {
            // The stack counts the lines of TypeScript and JSON after they are compiled.
            let is_source_line =
                has_source_lines(path) || self.message.starts_with(&*path.to_string_lossy());
            let digits = self.stack[at..].split(|c: char| !c.is_ascii_digit()).next();
            diagnostic.file = Some(view.display(path));
            diagnostic.line = digits.and_then(|line| line.parse().ok()).filter(|_| is_source_line);
        }
        diagnostic
    }
}
