//! `class_not_generated`.

use stylescope_project::Code;

use super::Rule;
use crate::checked::Checked;
use crate::finding::Finding;

pub(super) const RULE: Rule = Rule {
    code: Code::ClassNotGenerated,
    finds: "An element gets a utility for which the build makes no rule, as it is put together from parts or is in a file that is not scanned.",
    silent_for: "a safelisted utility, and a name whose parts are not known",
    fails: &[
        ("style.css", r#"@import "tailwindcss";"#),
        (
            "App.jsx",
            r#"const tone = "red";
export default () => <p className={`bg-${tone}-200`}>Hello</p>;"#,
        ),
    ],
    passes: &[
        ("style.css", r#"@import "tailwindcss";"#),
        (
            "App.jsx",
            r#"const fill = { red: "bg-red-200" };
export default () => <p className={fill.red}>Hello</p>;"#,
        ),
    ],
    check,
};

fn check(checked: &Checked<'_>) -> Vec<Finding> {
    let mut findings = Vec::new();
    for site in checked.sites.iter().filter(|site| {
        site.styles().utilities.are_generated()
            && !checked.has_unread_css()
            && !checked.is_confined()
    }) {
        let (known, offered, written) =
            (site.global_classes(), site.whole.offered(), site.own_classes());
        let unseen = written
            .keys()
            .filter(|name| !known.contains(*name) && !offered.contains(name.as_str()));
        for name in site.whole.utilities_among(checked.context, &unseen.cloned().collect()) {
            let finding = |line| {
                let remedy = if checked.line(line).contains(&name) {
                    "the build does not scan this file. Add it to the sources"
                } else {
                    "it is put together from parts. Write each whole name out, or safelist it"
                };
                Finding::new(
                    RULE.code,
                    line,
                    &name,
                    format!("The build makes no rule for `{name}`: {remedy}."),
                )
            };
            findings.extend(written[&name].iter().map(finding));
        }
    }
    findings
}
