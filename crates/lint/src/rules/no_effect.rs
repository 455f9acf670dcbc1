//! `no_effect`.

use stylescope_project::Code;

use super::Rule;
use crate::checked::Checked;
use crate::finding::Finding;
use crate::tally::Tally;

pub(super) const RULE: Rule = Rule {
    code: Code::NoEffect,
    finds: "A declaration or a utility does nothing on any element that it matches, in any state or viewport.",
    silent_for: "inherited properties, values that only reset, and `z-index` on a library's element, which its script may pass on",
    fails: &[
        ("body.html", r#"<p><span class="note">Hello</span></p>"#),
        ("style.css", ".note { width: 120px }"),
    ],
    passes: &[
        ("body.html", r#"<p><span class="note">Hello</span></p>"#),
        ("style.css", "p { display: flex }\n.note { width: 120px }"),
    ],
    check,
};

fn check(checked: &Checked<'_>) -> Vec<Finding> {
    let finding = |tally: &Tally| {
        let cause = tally.idle.as_ref().filter(|_| tally.loses.is_none() && !tally.is_reset)?;
        Some(Finding::new(
            RULE.code,
            &tally.source,
            tally.subject(),
            format!("`{}` has no effect: {}.", tally.text, cause.trim_end_matches('.')),
        ))
    };
    checked.never_shown().filter_map(finding).collect()
}
