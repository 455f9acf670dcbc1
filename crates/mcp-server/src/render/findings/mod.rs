//! The answer of `check_styles`, for a terminal, for CI and for a reviewer.

pub(crate) mod github;
pub(crate) mod html;
pub(crate) mod markdown;
pub(crate) mod sarif;

use std::fmt::Write;

use anstyle::Style;
use stylescope_analysis::{Restyled, Severity, StyleChange, StyleCheck};

use super::{BAD, BOLD, DIM, GOOD, NAME, WARNING, paint};

/// How many restyled elements a terminal or a pull request lists.
const MOST_RESTYLED: usize = 30;

pub(crate) fn terminal(check: &StyleCheck) -> String {
    let mut text = String::new();
    for finding in &check.findings {
        let style = match finding.severity {
            Severity::Error => BAD,
            Severity::Warning => WARNING,
            Severity::Note => NAME,
        };
        let heading = paint(style, format_args!("{}[{}]", finding.severity, finding.code));
        _ = writeln!(
            text,
            "{heading}: {}\n{}\n",
            paint(Style::new(), &finding.message),
            paint(DIM, format_args!("  --> {}:{}", finding.file, finding.line))
        );
    }
    text += &restyled(check.restyled.as_deref().unwrap_or_default());
    if let Some(next) = check.next_offset {
        _ = writeln!(text, "{}", paint(DIM, format_args!("`--offset {next}` gives the rest.")));
    }
    text + &paint(if check.ok { GOOD } else { BAD }, &check.summary) + "\n"
}

pub(super) fn restyled(elements: &[Restyled]) -> String {
    let mut text = String::new();
    for element in elements.iter().take(MOST_RESTYLED) {
        _ = writeln!(text, "  {} {}", paint(NAME, &element.element), paint(DIM, place_of(element)));
        for change in &element.changes {
            _ = writeln!(text, "    {}", paint(Style::new(), describe(change)));
        }
    }
    if elements.len() > MOST_RESTYLED {
        _ = writeln!(
            text,
            "  {}",
            paint(
                DIM,
                format_args!("and {} more, which `--json` lists", elements.len() - MOST_RESTYLED)
            )
        );
    }
    if text.is_empty() { text } else { format!("{}\n{text}\n", paint(BOLD, "Restyled")) }
}

fn place_of(element: &Restyled) -> String {
    format!("{}:{}:{}", element.file, element.line, element.column)
}

pub(crate) fn describe(StyleChange { property, before, after, when, .. }: &StyleChange) -> String {
    format!(
        "{property}: {before} → {after}{}",
        when.as_ref().map(|when| format!(" ({when})")).unwrap_or_default()
    )
}
