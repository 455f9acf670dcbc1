//! `unknown_class`.

use std::collections::BTreeSet;
use stylescope_project::{Code, Location, suggest};

use super::Rule;
use super::packages::Libraries;
use crate::checked::Checked;
use crate::finding::Finding;
use crate::mentions::lines_having;
use crate::site::Site;

pub(super) const RULE: Rule = Rule {
    code: Code::UnknownClass,
    finds: "A CSS Module lacks a member, or a class has no rule and is one slip of the fingers from one that has.",
    silent_for: "a class that a script, a test or another sheet names; and names that differ in a digit, an ending or a short word",
    fails: &[
        ("body.html", r#"<p class="notcie">Hello</p>"#),
        ("style.css", ".notice { padding: 4px }"),
    ],
    passes: &[
        ("body.html", r#"<div class="notices"><p class="notice">Hello</p></div>"#),
        ("style.css", ".notice { padding: 4px }"),
    ],
    check,
};

fn check(checked: &Checked<'_>) -> Vec<Finding> {
    checked
        .sites
        .iter()
        .filter(|_| !checked.is_confined())
        .flat_map(|site| [missing_members(checked, site), slips(checked, site)].concat())
        .collect()
}

fn missing_members(checked: &Checked<'_>, site: &Site) -> Vec<Finding> {
    let missing = site
        .notes()
        .flat_map(|notes| &notes.missing_members)
        .filter(|(_, source)| checked.is_own_file(&source.file));
    let finding = |(class, source): &(stylescope_cascade::Class, Location)| {
        let module = class.module.as_ref().filter(|module| !checked.is_doubted(module))?;
        let sheets: Vec<_> = site
            .cascade()
            .sheets()
            .filter(|sheet| sheet.scoping().is_some_and(|it| it.owner == *module))
            .collect();
        // Keyframes, `:export` and `@value` make members too, and Sass drops a rule that is empty.
        let is_named = checked.lines_of(&module.as_str().into()).iter().any(|line| {
            lines_having(line, &class.name).any(|(_, before, _)| !before.ends_with('.'))
        });
        let message =
            format!("`{module}` has no class `{}`, so the element gets none.", class.name);
        let members = sheets.iter().flat_map(|sheet| sheet.local_classes());
        (!sheets.is_empty() && !is_named).then(|| {
            Finding::new(RULE.code, source, &class.name, message)
                .suggesting(suggest::nearest(&class.name, members))
        })
    };
    missing.filter_map(finding).collect()
}

fn slips(checked: &Checked<'_>, site: &Site) -> Vec<Finding> {
    if checked.has_unread_css() {
        return Vec::new();
    }
    let (known, libraries, mut findings) =
        (site.global_classes(), Libraries::of(checked), Vec::new());
    for (name, lines) in site.own_classes().iter().filter(|(name, _)| !known.contains(*name)) {
        let Some(meant) = known.iter().find(|other| is_slip(name, other)) else { continue };
        let is_elsewhere = |file: &std::path::Path| {
            let shown = checked.context.view.display(file);
            checked.context.view.read(file).is_ok_and(|text| {
                lines_having(&text, name)
                    .any(|(line, ..)| !lines.contains(&Location::new(&*shown, line)))
            })
        };
        let is_utility = || {
            !site.whole.utilities_among(checked.context, &BTreeSet::from([name.clone()])).is_empty()
        };
        if !checked.mentions().having(name).any(is_elsewhere)
            && !libraries.may_use(name)
            && !is_utility()
        {
            let message = format!("No rule has the class `{name}`.");
            findings.extend(lines.iter().map(|line| {
                Finding::new(RULE.code, line, name, &message).suggesting(vec![meant.clone()])
            }));
        }
    }
    findings
}

/// Whether two names differ as a slip of the fingers makes them, and not as two words do.
fn is_slip(written: &str, known: &str) -> bool {
    if written.len().abs_diff(known.len()) > 1
        || written.matches(['-', '_', ':']).ne(known.matches(['-', '_', ':']))
    {
        return false;
    }
    let mut differing = written
        .split(['-', '_', ':'])
        .zip(known.split(['-', '_', ':']))
        .filter(|(one, other)| one != other);
    let (Some((one, other)), None) = (differing.next(), differing.next()) else { return false };
    let is_word = |word: &str| word.len() >= 4 && word.bytes().all(|it| it.is_ascii_alphabetic());
    let (shorter, longer) = if one.len() < other.len() { (one, other) } else { (other, one) };
    let is_other_word = if one.len() == other.len() {
        one.len() < 7 && strsim::levenshtein(one, other) == 1
    } else {
        shorter.len() < 5 || longer.starts_with(shorter) || longer.ends_with(shorter)
    };
    is_word(one) && is_word(other) && suggest::is_one_slip(one, other) && !is_other_word
}
