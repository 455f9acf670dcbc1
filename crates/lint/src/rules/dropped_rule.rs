//! `dropped_rule`.

use stylescope_cascade::Sheet;
use stylescope_project::Code;

use super::Rule;
use crate::checked::Checked;
use crate::finding::Finding;

pub(super) const RULE: Rule = Rule {
    code: Code::DroppedRule,
    finds: "A browser drops a rule, as its selector or its at-rule is invalid.",
    silent_for: "another engine's pseudo-element, pseudo-class or at-rule",
    fails: &[
        ("body.html", r#"<p class="note">Hello</p>"#),
        ("style.css", ".note, .note:hoverr { color: navy }"),
    ],
    passes: &[
        ("body.html", r#"<p class="note">Hello</p>"#),
        ("style.css", ".note::-moz-range-thumb { border: 0 }"),
    ],
    check,
};

fn check(checked: &Checked<'_>) -> Vec<Finding> {
    let faults = checked.checked_sheets().into_iter().flat_map(Sheet::faults);
    let dropped = faults.filter(|it| {
        it.code == Code::SyntaxError && it.cause().is_none_or(|cause| cause == Code::DroppedRule)
    });
    dropped
        .filter_map(|it| Finding::of_diagnostic(RULE.code, it))
        .filter(|it| checked.is_own_file(&it.file) && !checked.is_doubted(&it.file))
        .collect()
}
