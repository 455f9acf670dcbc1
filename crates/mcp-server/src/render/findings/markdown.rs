//! A comment for a pull request.

use std::fmt::Write;

use stylescope_analysis::StyleCheck;

use super::{MOST_RESTYLED, describe, place_of};

pub(crate) fn comment(check: &StyleCheck) -> String {
    let mut page = format!("## Styles\n\n{}\n", text(&check.summary));
    if !check.findings.is_empty() {
        page += "\n| Severity | Where | Finding |\n| --- | --- | --- |\n";
    }
    for it in &check.findings {
        _ = writeln!(
            page,
            "| {} | {} | {} ({}) |",
            it.severity,
            code(&format!("{}:{}", it.file, it.line)),
            prose(&it.message),
            code(&it.code)
        );
    }
    let elements = check.restyled.as_deref().unwrap_or_default();
    if !elements.is_empty() {
        page += "\n### Restyled\n\n| Element | Where | Changes |\n| --- | --- | --- |\n";
    }
    for it in elements.iter().take(MOST_RESTYLED) {
        let changes: Vec<String> =
            it.changes.iter().map(|change| code(&describe(change))).collect();
        _ = writeln!(
            page,
            "| {} | {} | {} |",
            code(&it.element),
            code(&place_of(it)),
            changes.join("<br>")
        );
    }
    if elements.len() > MOST_RESTYLED {
        _ = writeln!(
            page,
            "\n{} more are restyled. `--format html` shows them.",
            elements.len() - MOST_RESTYLED
        );
    }
    if !check.diagnostics.is_empty() {
        page += "\n### Not checked\n\n";
    }
    for it in &check.diagnostics {
        _ = writeln!(page, "- {}", prose(&it.message));
    }
    page
}

/// A message, whose backticks mark code.
fn prose(message: &str) -> String {
    message
        .split('`')
        .enumerate()
        .map(|(at, part)| if at % 2 == 1 { code(part) } else { text(part) })
        .collect()
}

/// In `<code>`, GitHub makes no mention of an `@name` and no link of a `#1`.
fn code(plain: &str) -> String {
    format!("<code>{}</code>", text(plain))
}

fn text(plain: &str) -> String {
    let mut escaped = String::new();
    for letter in plain.chars() {
        if "\\`*_[]<>|&~#!@$".contains(letter) {
            escaped.push('\\');
        }
        escaped.push(if letter.is_control() { ' ' } else { letter });
    }
    escaped
}
