//! A name in the source of a stylesheet.

use stylescope_cascade::Confidence::{Certain, Likely, Possible};
use stylescope_project::lines::Lines;

use super::text::{prefixes, utilities, whole_words};
use super::{Findings, Name};
use crate::outline::{Clause, Outline};
use crate::sheet::Language;
use crate::source::variables::is_name_letter;

/// Searches a sheet that starts on `first_line` of its file.
pub(super) fn search(
    name: Name<'_>,
    source: &str,
    language: Language,
    first_line: u32,
    findings: &mut Findings,
) {
    let (outline, lines) = (Outline::new(source, language), Lines::new(source));
    for clause in &outline.clauses {
        let text = outline.text_of(clause);
        let mut add = |at: usize, is_definition, confidence| {
            let line = first_line + lines.line_of(clause.range.start + at) - 1;
            findings.add(line, is_definition, confidence);
        };
        match name {
            Name::Class(class) if outline.is_rule(clause) || text.starts_with("@at-root") => {
                for (at, end) in class_in_selector(&outline, clause, class) {
                    add(at, is_in_subject(&text[end..]), Certain);
                }
                let built = prefixes(text, class).filter(|&at| text[..at].ends_with('.'));
                built.for_each(|at| add(at, true, Possible));
            }
            Name::Class(class) => {
                let takes_bare =
                    ["composes", "@apply", "@utility"].iter().any(|it| text.starts_with(it));
                let takes_selector = ["@extend", "@include", "@scope", "@custom-", "."]
                    .iter()
                    .any(|it| text.starts_with(it));
                for at in whole_words(text, class) {
                    let before = &text[..at];
                    if (takes_bare && !before.contains(['"', '\'']))
                        || (takes_selector && before.ends_with('.'))
                    {
                        add(
                            at,
                            text.starts_with("@utility"),
                            if text.starts_with("@include") { Possible } else { Certain },
                        );
                    }
                }
            }
            Name::Property(property) => {
                let start = text
                    .strip_prefix("@property")
                    .map_or(0, |rest| text.len() - rest.trim_start().len());
                whole_words(text, property).for_each(|at| add(at, at == start, Certain));
                prefixes(text, property).for_each(|at| add(at, at == start, Possible));
            }
            Name::Member(member) if matches!(language, Language::Scss | Language::Sass) => {
                let is_defined = |at: usize| match text[..at].trim_end() {
                    "" => {
                        member.starts_with('$')
                            && text[member.len()..].trim_start().starts_with(':')
                    }
                    keyword => matches!(keyword, "@mixin" | "@function" | "="),
                };
                let is_meant = |&at: &usize| {
                    member.starts_with('$')
                        || text[at + member.len()..].starts_with('(')
                        || (text.starts_with(['@', '+', '='])
                            && text[..at].split_whitespace().count() <= 2
                            && !text[..at].contains(['$', '(', '"', '\'']))
                };
                let same = text.replace('_', "-");
                let member = member.replace('_', "-");
                whole_words(&same, &member)
                    .filter(is_meant)
                    .for_each(|at| add(at, is_defined(at), Likely));
            }
            Name::Token(path) if path.contains('.') => {
                whole_words(text, path).for_each(|at| add(at, false, Likely));
            }
            Name::UtilityEnd(end) if text.starts_with("@apply") => {
                utilities(text, end).for_each(|at| add(at, false, Possible));
            }
            Name::Member(_) | Name::Token(_) | Name::UtilityEnd(_) | Name::Utilities(_) => {}
        }
    }
}

/// The start and end of each `.class` in a selector, and of each `&-suffix` that makes it.
fn class_in_selector(outline: &Outline, clause: &Clause, class: &str) -> Vec<(usize, usize)> {
    let text = outline.text_of(clause);
    let mut written = String::from(".");
    // Writing to a string cannot fail.
    _ = cssparser::serialize_identifier(class, &mut written);
    let whole = whole_words(text, &written).map(|at| (at, at + written.len()));
    let nested = text.match_indices('&').filter_map(|(at, _)| {
        let rest = &text[at + 1..];
        let suffix = &rest[..rest.find(|it| !is_name_letter(it)).unwrap_or(rest.len())];
        let start = written.strip_suffix(suffix).filter(|_| !suffix.is_empty())?;
        let is_made = outline.parents_of(clause).iter().any(|parent| parent.ends_with(start));
        is_made.then_some((at, at + 1 + suffix.len()))
    });
    whole.filter(|(_, end)| !text[*end..].starts_with('\\')).chain(nested).collect()
}

/// Whether what follows a class in its selector leaves it in the compound that is styled.
fn is_in_subject(rest: &str) -> bool {
    let member = rest.split(',').next().unwrap_or(rest).trim_end();
    !member.contains([' ', '\n', '>', '+', '~'])
}
