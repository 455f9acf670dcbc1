//! Reading a stylesheet under the limits.

use std::path::Path;

use serde::{Deserialize, Serialize};
use stylescope_project::{Code, Diagnostic, Text, View, limits, paths};

pub(super) const EXTENSIONS: [&str; 3] = ["scss", "sass", "css"];

/// The language that a stylesheet is written in.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Syntax {
    /// Sass with braces.
    Scss,
    /// Sass with indentation, as in `.sass` files.
    Indented,
    /// Plain CSS.
    Css,
}

impl Syntax {
    /// The syntax that a file's extension declares: SCSS, unless it is `.sass` or `.css`.
    pub fn of(path: impl AsRef<Path>) -> Self {
        match path.as_ref() {
            path if paths::has_extension(path, &["sass"]) => Self::Indented,
            path if paths::has_extension(path, &["css"]) => Self::Css,
            _ => Self::Scss,
        }
    }

    /// Refuses text that nests too deeply to be parsed. The diagnostic has the line but no file.
    pub(crate) fn check_depth(self, text: &str) -> Result<(), Diagnostic> {
        let syntax = match self {
            Self::Scss => limits::Syntax::Scss,
            Self::Indented => limits::Syntax::Indented,
            Self::Css => limits::Syntax::Css,
        };
        limits::check_depth(text, syntax)
    }
}

/// The text of a stylesheet that is safe to parse, with a diagnostic if dart-sass would refuse its encoding.
pub(crate) fn read_stylesheet(
    view: &View,
    path: &Path,
) -> Result<(Text, Option<Diagnostic>), Diagnostic> {
    let text = view.read(path)?;
    Syntax::of(path).check_depth(&text).map_err(|deep| deep.in_file(view.display(path)))?;
    let encoding = (!text.is_utf8()).then(|| {
        let message = "This file is not valid UTF-8. It was read, but dart-sass refuses it: save it as UTF-8.";
        Diagnostic::of(Code::InvalidEncoding, message).in_file(view.display(path))
    });
    Ok((text, encoding))
}
