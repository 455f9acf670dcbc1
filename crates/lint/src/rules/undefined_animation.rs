//! `undefined_animation`.

use std::cell::LazyCell;

use stylescope_cascade::property::Property;
use stylescope_cascade::survey::classes_in;
use stylescope_cascade::value::{self, WideKeyword};
use stylescope_cascade::{Declaration, ScopeKind, Sheet};
use stylescope_project::{Code, suggest};

use super::Rule;
use super::packages::{Libraries, is_published};
use crate::checked::Checked;
use crate::finding::Finding;

pub(super) const RULE: Rule = Rule {
    code: Code::UndefinedAnimation,
    finds: "No `@keyframes` has an animation's name, so nothing moves. A CSS Module sees only its own.",
    silent_for: "keyframes that a script may add",
    fails: &[
        ("body.html", r#"<p class="note">Hello</p>"#),
        ("style.css", ".note { animation: fade-in 1s }"),
    ],
    passes: &[
        ("body.html", r#"<p class="note">Hello</p>"#),
        (
            "style.css",
            "@keyframes fade-in { from { opacity: 0 } }\n.note { animation: fade-in 1s }",
        ),
    ],
    check,
};

fn check(checked: &Checked<'_>) -> Vec<Finding> {
    if checked.has_unread_css() {
        return Vec::new();
    }
    let (sheets, libraries, mut findings) =
        (LazyCell::new(|| checked.sheets()), Libraries::of(checked), Vec::new());
    for (sheet, rule, declaration) in checked
        .own_declarations()
        .filter(|(.., it)| matches!(it.name(), "animation" | "animation-name"))
    {
        let is_local = is_module(sheet)
            && rule.selectors().iter().flat_map(classes_in).any(|it| it.module.is_some())
            && !checked.line(declaration.source()).contains("global");
        let visible = sheets
            .iter()
            .filter(|other| std::ptr::eq(**other, sheet) || !(is_local || is_module(other)));
        let known: Vec<&str> =
            visible.flat_map(|it| it.keyframes()).map(|it| it.name.as_str()).collect();
        for name in names_in(declaration).into_iter().filter(|name| !known.contains(&name.as_str()))
        {
            let defines_it = |file: &std::path::Path| {
                checked
                    .context
                    .view
                    .read(file)
                    .is_ok_and(|text| text.contains(&format!("keyframes {name}")))
            };
            let is_elsewhere = || {
                checked.mentions().outside_sheets(&name).any(defines_it)
                    || libraries.may_define_keyframes(&name)
                    || is_published(&checked.context.view, &declaration.source().file)
            };
            if is_local || !is_elsewhere() {
                let place = if is_local { " in this CSS Module" } else { "" };
                let finding = Finding::new(
                    RULE.code,
                    declaration.source(),
                    &name,
                    format!("No `@keyframes`{place} is called `{name}`, so nothing is animated."),
                );
                findings.push(finding.suggesting(suggest::nearest(&name, &known)));
            }
        }
    }
    findings
}

fn is_module(sheet: &Sheet) -> bool {
    sheet.scoping().is_some_and(|it| it.kind == ScopeKind::Module)
}

fn names_in(declaration: &Declaration) -> Vec<String> {
    let list = || {
        let (written, longhand) =
            (Property::from_name(declaration.name())?, Property::from_name("animation-name")?);
        let value = Some(declaration.value())
            .filter(|it| declaration.is_valid() && !value::has_substitution(it))?;
        if written == longhand {
            Some(value.to_owned())
        } else {
            value::longhand_value(written, value, longhand)
        }
    };
    let is_name = |name: &&str| {
        !name.is_empty()
            && *name != "none"
            && !name.starts_with("-global-")
            && WideKeyword::parse(name).is_none()
    };
    list()
        .iter()
        .flat_map(|list| list.split(','))
        .map(|name| name.trim().trim_matches(['"', '\'']))
        .filter(is_name)
        .map(str::to_owned)
        .collect()
}
