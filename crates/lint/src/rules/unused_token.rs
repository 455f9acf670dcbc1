//! `unused_token`.

use rustc_hash::FxHashSet;
use stylescope_cascade::value::references;
use stylescope_model::themes::Family;
use stylescope_project::Code;

use super::Rule;
use super::packages::{Libraries, is_published};
use crate::checked::Checked;
use crate::finding::Finding;
use crate::mentions::lines_having;

pub(super) const RULE: Rule = Rule {
    code: Code::UnusedToken,
    finds: "Nothing reads a custom property of the root, of a theme or of Tailwind's `@theme`.",
    silent_for: "names that are built from parts, what a library reads, a published package's API, and tokens in JSON or Sass, whose readers may be elsewhere",
    fails: &[
        ("body.html", r#"<p class="note">Hello</p>"#),
        ("style.css", ":root { --gap: 4px; --ink: #222 }\n.note { color: var(--ink) }"),
    ],
    passes: &[
        ("body.html", r#"<p class="note">Hello</p>"#),
        ("style.css", ":root { --ink: #222 }\n.note { color: var(--ink) }"),
    ],
    check,
};

fn check(checked: &Checked<'_>) -> Vec<Finding> {
    let is_known = !checked.has_unread_css()
        && !checked.has_unread_packages()
        && checked.sites.iter().all(|site| site.document.is_some());
    let Some(Ok(model)) = (is_known && !checked.is_confined()).then(|| checked.tokens()) else {
        return Vec::new();
    };
    let (values, libraries, sheets) =
        (model.values_or_default(None), Libraries::of(checked), checked.sheets());
    let texts = sheets
        .iter()
        .flat_map(|sheet| sheet.rules())
        .flat_map(stylescope_cascade::Rule::declarations)
        .map(stylescope_cascade::Declaration::value);
    let read: FxHashSet<String> =
        texts.filter(|it| it.contains("var(")).flat_map(references).collect();
    let own = values
        .in_families(&[Family::Css])
        .filter(|token| token.name.starts_with("--") && checked.is_own(&token.source));
    let unread = own.filter(|token| {
        !read.contains(&token.name)
            && !may_be_read(checked, &token.name)
            && !is_published(&checked.context.view, &token.source.file)
            && !libraries.may_use(&token.name)
    });
    unread
        .map(|token| {
            Finding::new(
                RULE.code,
                &token.source,
                &token.name,
                format!("Nothing reads `{}`.", token.name),
            )
        })
        .collect()
}

fn may_be_read(checked: &Checked<'_>, name: &str) -> bool {
    let reads = |file: &std::path::Path| {
        checked.context.view.read(file).is_ok_and(|text| {
            lines_having(&text, name).any(|(.., after)| !after.trim_start().starts_with(':'))
        })
    };
    // A generator may put a token's value in the place of its name.
    let is_utility = |site: &crate::site::Site| {
        let key = name[2..].split_once('-').map_or("", |(_, key)| key);
        site.styles().utilities.are_generated()
            && (key.contains("--")
                || site.whole.offered().iter().any(|word| {
                    !word.starts_with("--") && word.contains(key) && word.len() > key.len()
                }))
    };
    checked.mentions().having(name).any(reads)
        || checked.mentions().may_build(name)
        || checked.sites.iter().any(is_utility)
}
