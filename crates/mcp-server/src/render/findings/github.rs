//! GitHub's workflow commands, which annotate a pull request.

use stylescope_analysis::{Severity, StyleCheck};

/// `prefix` leads from the repository's top to the project's root.
pub(crate) fn annotations(check: &StyleCheck, prefix: &str) -> String {
    let findings = check.findings.iter().map(|it| {
        let level = if it.severity == Severity::Note {
            "notice".to_owned()
        } else {
            it.severity.to_string()
        };
        format!(
            "::{level} file={},line={},title={}::{}",
            property(&format!("{prefix}{}", it.file)),
            it.line,
            property(&it.code),
            data(&it.message)
        )
    });
    let doubts = check.diagnostics.iter().filter(|_| check.incomplete).map(|it| {
        let file = it
            .file
            .as_ref()
            .map(|file| format!("file={},", property(&format!("{prefix}{file}"))))
            .unwrap_or_default();
        format!(
            "::warning {file}line={},title={}::{}",
            it.line.unwrap_or(1),
            property(&it.code),
            data(&it.message)
        )
    });
    // The runner reads its older `##[command]` anywhere in a line.
    findings
        .chain(doubts)
        .chain([data(&check.summary).replace("##[", "## [")])
        .collect::<Vec<_>>()
        .join("\n")
}

fn data(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
