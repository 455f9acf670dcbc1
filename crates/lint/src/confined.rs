//! Telling an edit that changes nothing which other sheets use. Only its own sheets can then have new faults of their own.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use stylescope_cascade::value::references;
use stylescope_cascade::{Declaration, Rule, Sheet};
use stylescope_project::FileKind;

use crate::checked::Checked;
use crate::site::{Site, themes_of};
use crate::value_parts::required_variables;

/// What a Sass file has if it may define a member or a token.
const OF_MEMBERS: [&str; 5] = ["$", "@mixin", "@function", "@forward", "///"];

/// The sheets that differ, before and after, if the edit is confined to them.
pub(crate) fn confined_sheets(checked: [&Checked<'_>; 2]) -> Option<[Vec<Arc<Sheet>>; 2]> {
    let is_alike = checked[0].sites.len() == checked[1].sites.len()
        && checked[1].changed?.iter().all(|file| only_has_rules(checked, file));
    let mut differing = [Vec::new(), Vec::new()];
    for (before, after) in is_alike.then(|| checked[0].sites.iter().zip(&checked[1].sites))? {
        has_same_frame(before, after).then_some(())?;
        let pairs = || before.cascade().sheets().zip(after.cascade().sheets());
        let others = || pairs().filter(|(old, new)| Arc::ptr_eq(old, new)).map(|(it, _)| it);
        for (old, new) in pairs().filter(|(old, new)| !Arc::ptr_eq(old, new)) {
            // A variable that gets its first reader, or loses its last, may be a fault where it is set.
            let is_needed_elsewhere = |(name, _): &(String, bool)| {
                others().flat_map(|it| declarations(it)).any(|it| {
                    it.value().contains(name.as_str())
                        && required_variables(it.value()).contains(&name.as_str())
                })
            };
            (offers(old)? == offers(new)?
                && reads(old).symmetric_difference(&reads(new)).all(is_needed_elsewhere))
            .then_some(())?;
            differing[0].push(old.clone());
            differing[1].push(new.clone());
        }
    }
    let is_among_them = |file: &std::path::PathBuf| {
        let name = checked[1].context.view.display(file);
        differing[1].iter().any(|sheet| sheet.name() == name)
    };
    checked[1].changed?.iter().all(is_among_them).then_some(differing)
}

fn only_has_rules(checked: [&Checked<'_>; 2], file: &Path) -> bool {
    let has_members = |checked: &Checked<'_>| {
        let text = checked.context.view.read(file);
        let is_member = |line: &str| OF_MEMBERS.iter().any(|it| line.trim_start().starts_with(it));
        text.map_or(true, |text| text.split(['\n', ';', '{', '}']).any(is_member))
    };
    match FileKind::of(file) {
        FileKind::Css => true,
        FileKind::Scss => !checked.into_iter().any(has_members),
        _ => false,
    }
}

/// Whether an application has the same elements, themes and doubts, and as many sheets.
fn has_same_frame(before: &Site, after: &Site) -> bool {
    let documents = before.document.as_ref().zip(after.document.as_ref());
    documents.is_some_and(|(old, new)| Arc::ptr_eq(&old.nodes, &new.nodes))
        && before.cascade().sheets().count() == after.cascade().sheets().count()
        && before.styles().diagnostics == after.styles().diagnostics
        && before.cascade().themes().len() == after.cascade().themes().len()
        && themes_of(before.cascade()) == themes_of(after.cascade())
}

fn declarations(sheet: &Sheet) -> impl Iterator<Item = &Declaration> {
    sheet.rules().iter().flat_map(Rule::declarations)
}

/// The variables and the animations that a sheet gives the others. Nothing, if it does more to them than that.
fn offers(sheet: &Sheet) -> Option<Vec<String>> {
    let is_plain = sheet.imports().is_empty()
        && sheet.registered().next().is_none()
        && sheet.diagnostics().is_empty()
        && sheet.faults().is_empty();
    let variables = sheet.rules().iter().flat_map(|rule| {
        rule.declarations().iter().filter(|it| it.is_custom()).map(move |it| {
            let selectors: Vec<String> = rule.selectors().iter().map(ToString::to_string).collect();
            format!(
                "{:?}",
                (rule.conditions(), selectors, it.name(), it.value(), it.is_important())
            )
        })
    });
    is_plain.then(|| variables.chain(sheet.keyframes().iter().map(|it| it.name.clone())).collect())
}

/// The variables that a sheet reads, each with whether that is with no fallback.
fn reads(sheet: &Sheet) -> BTreeSet<(String, bool)> {
    let of_value = |value: &str| {
        let required = required_variables(value);
        let told = |name: String| (name.clone(), required.contains(&name.as_str()));
        references(value).into_iter().map(told).collect::<Vec<_>>()
    };
    declarations(sheet)
        .map(Declaration::value)
        .filter(|it| it.contains("var("))
        .flat_map(of_value)
        .collect()
}
