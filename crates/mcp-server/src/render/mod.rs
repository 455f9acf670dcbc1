//! Layouts for a terminal. They are text with colours, which are stripped where they are not wanted.

pub(crate) mod contrast;
pub(crate) mod escapes;
pub(crate) mod findings;
pub(crate) mod live;
pub(crate) mod members;
mod outline;
pub(crate) mod styles;
pub(crate) mod tokens;

use std::fmt::Display;

use anstyle::{AnsiColor, Style};
use serde::Deserialize;
use serde_json::Value;
use stylescope_analysis::{Diagnostic, Error};

pub(crate) const BOLD: Style = Style::new().bold();
pub(crate) const DIM: Style = Style::new().dimmed();
pub(crate) const NAME: Style = AnsiColor::Cyan.on_default();
pub(crate) const GOOD: Style = AnsiColor::Green.on_default();
pub(crate) const WARNING: Style = AnsiColor::Yellow.on_default().bold();
pub(crate) const BAD: Style = AnsiColor::Red.on_default().bold();

/// `text` in a style.
pub(crate) fn paint(style: Style, text: impl Display) -> String {
    let [start, end] = [format!("{style}"), format!("{style:#}")].map(|code| escapes::own(&code));
    format!("{start}{text}{end}")
}

/// The layout of an answer that has none of its own.
pub(crate) fn any(answer: &Value) -> String {
    outline::outline(answer) + &diagnostics(answer)
}

/// The diagnostics of an answer, to follow its layout.
pub(crate) fn diagnostics(answer: &Value) -> String {
    warnings(&Vec::deserialize(&answer["diagnostics"]).unwrap_or_default())
}

/// Each diagnostic after an empty line, with its place.
pub(crate) fn warnings(diagnostics: &[Diagnostic]) -> String {
    let lines = diagnostics.iter().flat_map(|Diagnostic { code, message, file, line, .. }| {
        let line = line.map(|line| format!(":{line}")).unwrap_or_default();
        let place = file.as_ref().map(|file| paint(DIM, format_args!("  --> {file}{line}\n")));
        [
            format!(
                "\n{}: {}\n",
                paint(WARNING, format_args!("warning[{code}]")),
                paint(Style::new(), message)
            ),
            place.unwrap_or_default(),
        ]
    });
    lines.collect()
}

pub(crate) fn failure(error: &Error) -> String {
    let heading = paint(BAD, format_args!("error[{}]", error.code));
    format!("{heading}: {}\n{}", paint(Style::new(), &error.message), warnings(&error.diagnostics))
}
