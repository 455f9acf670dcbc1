//! `never_wins`.

use stylescope_project::Code;

use super::Rule;
use crate::checked::Checked;
use crate::finding::Finding;
use crate::tally::Tally;

pub(super) const RULE: Rule = Rule {
    code: Code::NeverWins,
    finds: "A declaration or a utility loses on every element that it matches, in every state. `related` has the winner.",
    silent_for: "fallbacks, rules of bare tags, a base that a merge, a variant or a use of its component replaces, two sides of one condition, and a class that may be on an element that is not seen",
    fails: &[
        ("body.html", r#"<p id="lead" class="note">Hello</p>"#),
        ("style.css", "#lead { color: navy }\n.note { color: maroon }"),
    ],
    passes: &[
        ("body.html", r#"<p id="lead" class="note">Hello</p>"#),
        ("style.css", "#lead:hover { color: navy }\n.note { color: maroon }"),
    ],
    check,
};

fn check(checked: &Checked<'_>) -> Vec<Finding> {
    let finding = |tally: &Tally| {
        let winner = tally.loses.as_ref()?;
        let message = format!(
            "`{}` never shows: it loses to `{}` ({}).",
            tally.text, winner.text, winner.source
        );
        Some(
            Finding::new(RULE.code, &tally.source, tally.subject(), message)
                .related_to(&winner.source, format!("`{}` wins.", winner.text)),
        )
    };
    checked.never_shown().filter_map(finding).collect()
}
