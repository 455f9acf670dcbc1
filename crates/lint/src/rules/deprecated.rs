//! `deprecated`.

use rustc_hash::FxHashMap;
use stylescope_cascade::value::references;
use stylescope_model::library::deprecated_uses;
use stylescope_model::themes::Family;
use stylescope_project::{Code, FileKind, Location};

use super::Rule;
use crate::checked::Checked;
use crate::finding::Finding;

pub(super) const RULE: Rule = Rule {
    code: Code::Deprecated,
    finds: "A Sass member with SassDoc's `@deprecated`, or a token with `$deprecated`, is used.",
    silent_for: "uses in the member's own file, and in tokens that are deprecated too",
    fails: &[
        (
            "style.scss",
            r#"@use "kit";
.note { margin: kit.$unit }"#,
        ),
        ("_kit.scss", "/// @deprecated Use `$step`.\n$unit: 4px;\n$step: 4px;"),
        ("body.html", r#"<p class="note">Hello</p>"#),
    ],
    passes: &[
        (
            "style.scss",
            r#"@use "kit";
.note { margin: kit.$step }"#,
        ),
        ("_kit.scss", "/// @deprecated Use `$step`.\n$unit: 4px;\n$step: 4px;"),
        ("body.html", r#"<p class="note">Hello</p>"#),
    ],
    check,
};

fn check(checked: &Checked<'_>) -> Vec<Finding> {
    let has_same_sass = checked.is_confined()
        && checked.changed.into_iter().flatten().all(|it| !FileKind::of(it).is_sass());
    let members = if has_same_sass {
        Vec::new()
    } else {
        deprecated_uses(checked.context).unwrap_or_default()
    };
    members
        .iter()
        .map(|it| finding(&it.source, &it.name, &it.reason))
        .chain(of_tokens(checked))
        .collect()
}

fn finding(source: &Location, name: &str, reason: &str) -> Finding {
    Finding::new(RULE.code, source, name, format!("`{name}` is deprecated. {reason}").trim_end())
}

fn of_tokens(checked: &Checked<'_>) -> Vec<Finding> {
    let Ok(model) = checked.tokens() else { return Vec::new() };
    let values = model.values_or_default(None);
    let tokens = || values.in_families(&[Family::Json]);
    let names = tokens().filter_map(|token| Some((token, token.deprecated.as_deref()?)));
    let reasons: FxHashMap<&str, &str> = names
        .flat_map(|(token, reason)| {
            [&token.name]
                .into_iter()
                .chain(&token.var_name)
                .map(move |name| (name.as_str(), reason))
        })
        .collect();
    if reasons.is_empty() {
        return Vec::new();
    }
    let aliases = tokens()
        .filter(|it| it.deprecated.is_none() && checked.is_own_file(&it.source.file))
        .map(|it| (&it.source, it.references.clone()));
    let reads = checked.own_declarations().map(|(.., it)| (it.source(), references(it.value())));
    let found = |(source, names): (&Location, Vec<String>)| {
        names
            .iter()
            .filter_map(|name| Some(finding(source, name, reasons.get(name.as_str())?)))
            .collect::<Vec<_>>()
    };
    aliases.chain(reads).flat_map(found).collect()
}
