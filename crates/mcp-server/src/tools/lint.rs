//! The tool that checks an edit.

use stylescope_analysis::{CheckStyles, Error, Snapshot, StyleCheck};

use crate::render::findings;
use crate::table::{Tool, answer_within, size};

pub(super) fn tools() -> Vec<Tool> {
    vec![
        Tool::new(
            "check_styles",
            "After an edit (`against: \"HEAD\"`) or before it (`files`): the faults that it brings, and the elements that it restyles. With neither, every fault of the project.",
            answer_within(page).layout(|check, _| findings::terminal(check)),
        )
        .narrowed_by("Pass `paths` or `codes`."),
    ]
}

/// As much of both lists as fits.
fn page(snapshot: &Snapshot, args: &CheckStyles, max_bytes: usize) -> Result<StyleCheck, Error> {
    let mut check = snapshot.check_styles(args)?;
    let restyled = check.restyled.as_deref().unwrap_or_default();
    let mut bytes = size(&(&check.summary, &check.diagnostics)) + 200;
    let is_beyond = |at: &usize| {
        bytes += size(&(check.findings.get(*at), restyled.get(*at)));
        max_bytes > 0 && bytes > max_bytes
    };
    if let Some(length) = (0..check.findings.len().max(restyled.len())).find(is_beyond) {
        check.end_page(args.offset.unwrap_or(0), length.max(1));
    }
    Ok(check)
}
