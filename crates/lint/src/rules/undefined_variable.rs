//! `undefined_variable`.

use rustc_hash::{FxHashMap, FxHashSet};
use stylescope_cascade::{Declaration, Sheet};
use stylescope_project::{Code, FileKind, suggest};

use super::Rule;
use super::packages::{Libraries, is_published};
use crate::checked::Checked;
use crate::finding::Finding;
use crate::mentions::lines_having;
use crate::value_parts::required_variables;

pub(super) const RULE: Rule = Rule {
    code: Code::UndefinedVariable,
    finds: "Nothing sets a `var()` that has no fallback, so the declaration is unset.",
    silent_for: "what a script or a library sets, and what a published package leaves to its users",
    fails: &[
        ("body.html", r#"<p class="note">Hello</p>"#),
        ("style.css", ":root { --text-muted: #555 }\n.note { color: var(--text-mute) }"),
    ],
    passes: &[
        ("body.html", r#"<p class="note">Hello</p>"#),
        ("style.css", ".note { margin: var(--note-margin, 4px) }"),
    ],
    check,
};

fn check(checked: &Checked<'_>) -> Vec<Finding> {
    if checked.sites.is_empty() || checked.has_unread_css() || checked.has_unread_packages() {
        return Vec::new();
    }
    let loaded = checked.sites.iter().flat_map(|site| site.cascade().sheets()).map(AsRef::as_ref);
    let setters: Vec<&Sheet> =
        loaded.chain(checked.snippet).filter(|it| it.digest().sets_variables).collect();
    let declared = setters
        .iter()
        .flat_map(|sheet| sheet.rules())
        .flat_map(stylescope_cascade::Rule::declarations)
        .filter(|it| it.is_custom())
        .map(Declaration::name);
    let set: FxHashSet<&str> =
        declared.chain(setters.iter().copied().flat_map(Sheet::registered)).collect();
    let (libraries, mut verdicts, mut findings) =
        (Libraries::of(checked), FxHashMap::default(), Vec::new());
    let all = checked.sites.iter().flat_map(|site| checked.written_declarations(site));
    for written in all.filter(|it| it.declaration.value().contains("var(")) {
        // A generator's own variables are its business.
        let is_written = |name: &&str| {
            !name.starts_with("--tw-")
                && !name.starts_with("--un-")
                && (!written.is_utility || written.text.contains(name))
        };
        for name in required_variables(written.declaration.value())
            .into_iter()
            .filter(|name| !set.contains(name))
            .filter(is_written)
        {
            let is_unset = *verdicts
                .entry(name)
                .or_insert_with(|| !may_be_set(checked, name) && !libraries.may_use(name));
            if is_unset
                && !is_published(&checked.context.view, &written.source.file)
                && !(written.declaration.is_custom()
                    && is_optional(&checked.sheets(), written.declaration.name()))
            {
                let finding = Finding::new(
                    RULE.code,
                    &written.source,
                    name,
                    format!("Nothing sets `{name}`, so `{}` has no value.", written.text),
                );
                findings.push(finding.suggesting(suggest::nearest(name, &set)));
            }
        }
    }
    findings
}

/// Whether no sheet needs a variable, so that it does no harm where it is unset.
fn is_optional(sheets: &[&Sheet], name: &str) -> bool {
    let mut declarations = sheets
        .iter()
        .flat_map(|sheet| sheet.rules())
        .flat_map(stylescope_cascade::Rule::declarations);
    !declarations
        .any(|it| it.value().contains(name) && required_variables(it.value()).contains(&name))
}

/// Whether the project names a variable anywhere but where it is read.
fn may_be_set(checked: &Checked<'_>, name: &str) -> bool {
    let sets_it = |file: &std::path::Path| {
        let is_setting = |(_, before, after): (u32, &str, &str)| {
            if FileKind::of(file).is_stylesheet() {
                after.trim_start().starts_with(':')
            } else {
                !before.trim_end().ends_with(['(', ':'])
                    || !after.trim_start().starts_with([')', ','])
            }
        };
        checked.context.view.read(file).is_ok_and(|text| lines_having(&text, name).any(is_setting))
    };
    checked
        .sites
        .iter()
        .any(|site| !site.styles().application.variable_diagnostics([name]).is_empty())
        || checked.mentions().having(name).any(sets_it)
        || checked.mentions().may_build(name)
}
