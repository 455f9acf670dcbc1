//! `unused_class`.

use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};
use stylescope_cascade::Class;
use stylescope_cascade::survey::classes_in;
use stylescope_project::{Code, FileKind, paths};

use super::Rule;
use super::packages::{Libraries, is_published};
use crate::checked::Checked;
use crate::finding::Finding;
use crate::mentions::lines_having;
use crate::site::Site;

pub(super) const RULE: Rule = Rule {
    code: Code::UnusedClass,
    finds: "Nothing can give an element a class that a rule needs.",
    silent_for: "names that are built from parts, classes that a library, a transition or a server writes, and a published package's API",
    fails: &[
        ("body.html", r#"<p class="note">Hello</p>"#),
        ("style.css", ".note { padding: 4px }\n.banner { padding: 8px }"),
    ],
    passes: &[
        ("body.html", r#"<p class="note">Hello</p>"#),
        ("style.css", ".note { padding: 4px }\n.banner { padding: 8px }"),
        ("app.js", r#"document.body.classList.add("banner");"#),
    ],
    check,
};

/// The endings that transition components add to a name.
const PHASES: [&str; 5] = ["-enter", "-leave", "-exit", "-appear", "-move"];

fn check(checked: &Checked<'_>) -> Vec<Finding> {
    if checked.is_confined()
        || checked.has_unread_packages()
        || checked
            .sites
            .iter()
            .any(|site| site.document.is_none() || !site.whole.writes_all_markup())
    {
        return Vec::new();
    }
    let written = checked.sites.iter().flat_map(Site::notes).flat_map(|notes| &notes.classes);
    let (mut seen, libraries, mut findings): (FxHashSet<Class>, _, _) =
        (written.map(|it| it.class.clone()).collect(), Libraries::of(checked), Vec::new());
    let mut published = FxHashMap::default();
    for (sheet, rule) in checked.own_rules() {
        let is_theme = |selector: &&stylescope_cascade::Selector| {
            checked.sites.iter().any(|site| !site.cascade().themes_of(selector).is_empty())
        };
        let classes = rule
            .selectors()
            .iter()
            .filter(|it| !is_theme(it))
            .flat_map(classes_in)
            .filter(|class| seen.insert(class.clone()));
        for class in classes.filter(|class| {
            !may_be_given(checked, class)
                && (class.module.is_some() || !libraries.may_use(&class.name))
        }) {
            let known = published.entry(sheet.name());
            if !*known.or_insert_with(|| is_published(&checked.context.view, sheet.name())) {
                findings.push(Finding::new(
                    RULE.code,
                    rule.source(),
                    &class.name,
                    format!("Nothing gives an element the class `{}`.", class.name),
                ));
            }
        }
    }
    findings
}

fn may_be_given(checked: &Checked<'_>, class: &Class) -> bool {
    let (mentions, name) = (checked.mentions(), &class.name);
    let mut words = name.split('-');
    let camel: String = words
        .next()
        .into_iter()
        .map(str::to_owned)
        .chain(words.map(|word| {
            word.chars().take(1).flat_map(char::to_uppercase).chain(word.chars().skip(1)).collect()
        }))
        .collect();
    let gives = |file: &Path, word: &str| {
        let (Ok(text), kind) = (checked.context.view.read(file), FileKind::of(file)) else {
            return true;
        };
        let is_in_reach = kind.is_stylesheet()
            || class.module.as_ref().is_none_or(|module| {
                checked.context.view.display(file) == *module
                    || text.contains(paths::file_name(module.as_ref()))
            });
        let is_use = |(_, before, _): (u32, &str, &str)| match kind {
            _ if kind.is_stylesheet() => {
                ["composes", "@extend", "@apply"].iter().any(|it| before.contains(it))
            }
            FileKind::Html => {
                before.matches(['"', '\'', '`']).count() % 2 == 1
                    && !before.trim_start().starts_with("<!--")
            }
            _ => !(kind.is_markup() && before.trim_start() == "."),
        };
        is_in_reach && lines_having(&text, word).any(is_use)
    };
    PHASES.iter().any(|phase| name.contains(phase))
        || !name.chars().all(crate::mentions::is_name_letter)
        || mentions.may_build(name)
        || mentions.having(name).any(|file| gives(file, name))
        || (class.module.is_some() && mentions.having(&camel).any(|file| gives(file, &camel)))
}
