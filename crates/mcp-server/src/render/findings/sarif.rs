//! SARIF 2.1.0, which code scanning reads.

use indexmap::IndexSet;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};
use stylescope_analysis::{Code, StyleCheck, StyleFinding};

const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'_').remove(b'.').remove(b'~');

/// `prefix` leads from the repository's top to the project's root.
pub(crate) fn log(check: &StyleCheck, prefix: &str) -> Value {
    let place = |file: &str, line: u32| json!({"artifactLocation": {"uri": utf8_percent_encode(&format!("{prefix}{file}"), ESCAPED).to_string()}, "region": {"startLine": line}});
    let result = |finding: &StyleFinding| {
        let related = finding.related.iter().enumerate().map(|(id, it)| json!({"id": id, "physicalLocation": place(&it.file, it.line), "message": {"text": it.message}}));
        json!({
            "ruleId": finding.code,
            "level": finding.severity,
            "message": {"text": finding.message},
            "locations": [{"physicalLocation": place(&finding.file, finding.line)}],
            "relatedLocations": related.collect::<Value>(),
        })
    };
    let codes: IndexSet<&str> = check.findings.iter().map(|it| it.code.as_str()).collect();
    let rules = codes.into_iter().map(|id| json!({"id": id, "shortDescription": {"text": Code::named(id).map_or(id, |code| code.meaning())}}));
    let doubts = check.diagnostics.iter().map(|it| json!({"level": "warning", "descriptor": {"id": it.code}, "message": {"text": it.message}}));
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {"name": "stylescope", "version": env!("CARGO_PKG_VERSION"), "rules": rules.collect::<Value>()}},
            "invocations": [{"executionSuccessful": true, "toolExecutionNotifications": doubts.collect::<Value>()}],
            "results": check.findings.iter().map(result).collect::<Value>(),
        }],
    })
}
