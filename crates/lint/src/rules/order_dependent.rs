//! `order_dependent`.

use stylescope_cascade::condition::Environment;
use stylescope_cascade::survey::{Fate, fates};
use stylescope_project::{Code, FileKind};

use super::Rule;
use crate::checked::Checked;
use crate::finding::Finding;
use crate::tally::text_of;

pub(super) const RULE: Rule = Rule {
    code: Code::OrderDependent,
    finds: "Two declarations tie, and the order in which their chunks arrive decides an element's value.",
    silent_for: "a fixed order, equal values, a clear winner, and styles in scripts, which come in no chunk",
    fails: &[
        (
            "App.jsx",
            r#"import { lazy } from "react";
const One = lazy(() => import("./One"));
const Two = lazy(() => import("./Two"));
export default () => <main><One /><Two /></main>;"#,
        ),
        (
            "One.jsx",
            r#"import "./one.css";
export default () => <p className="note">One</p>;"#,
        ),
        (
            "Two.jsx",
            r#"import "./two.css";
export default () => <p className="note">Two</p>;"#,
        ),
        ("one.css", ".note { color: maroon }"),
        ("two.css", ".note { color: navy }"),
    ],
    passes: &[
        (
            "App.jsx",
            r#"import { lazy } from "react";
const One = lazy(() => import("./One"));
const Two = lazy(() => import("./Two"));
export default () => <main><One /><Two /></main>;"#,
        ),
        (
            "One.jsx",
            r#"import "./one.css";
export default () => <p className="note">One</p>;"#,
        ),
        (
            "Two.jsx",
            r#"import "./two.css";
export default () => <p className="note">Two</p>;"#,
        ),
        ("one.css", ".note { color: maroon }"),
        ("two.css", "main .note { color: navy }"),
    ],
    check,
};

fn check(checked: &Checked<'_>) -> Vec<Finding> {
    let mut findings = Vec::new();
    for site in checked.sites.iter().filter(|site| site.cascade().sheets().count() > 1) {
        let Some(document) = &site.document else { continue };
        let groups = if site.whole.keeps_sheets() {
            vec![(site.styles().clone(), site.sample())]
        } else {
            site.by_styles(checked.context, &site.sample())
        };
        for (styles, nodes) in groups.into_iter().filter(|(_, nodes)| !nodes.is_empty()) {
            let query = document.query(checked.context, &styles, &nodes, Environment::default());
            _ = fates(
                &styles.cascade,
                &query,
                &|it| {
                    checked.is_own(it.source())
                        && FileKind::of(&*it.source().file) != FileKind::Script
                },
                &mut |applied| {
                    let Fate::Tied(other) = &applied.fate else { return };
                    let text = text_of(applied.declaration);
                    let message = format!(
                        "`{text}` ties with `{}` ({}), so whichever chunk arrives last wins. Make one selector more specific.",
                        other.text, other.source
                    );
                    findings.push(
                        Finding::new(RULE.code, applied.declaration.source(), text, message)
                            .related_to(&other.source, format!("`{}` ties with it.", other.text)),
                    );
                },
            );
        }
    }
    findings
}
