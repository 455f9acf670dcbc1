//! `hard_coded_color`.

use stylescope_cascade::color::{Color, Scheme};
use stylescope_model::themes::Family;
use stylescope_project::{Code, FileKind};

use super::Rule;
use crate::checked::Checked;
use crate::finding::Finding;
use crate::value_parts::{Kind, parts_of};

pub(super) const RULE: Rule = Rule {
    code: Code::HardCodedColor,
    finds: "A colour is written out, though a token has that value. `suggestions` has the token.",
    silent_for: "the definitions of tokens and of other variables",
    fails: &[
        ("body.html", r#"<p class="note">Hello</p>"#),
        ("style.css", ":root { --brand: #0b5c8a }\n.note { color: rgb(11 92 138) }"),
    ],
    passes: &[
        ("body.html", r#"<p class="note">Hello</p>"#),
        ("style.css", ":root { --brand: #0b5c8a }\n.note { color: #0b5c8b }"),
    ],
    check,
};

const MOST_SUGGESTIONS: usize = 3;

fn check(checked: &Checked<'_>) -> Vec<Finding> {
    let Ok(model) = checked.tokens() else { return Vec::new() };
    let values = model.values_or_default(None);
    let own = values
        .in_families(&[Family::Css, Family::Sass])
        .filter(|token| checked.is_own(&token.source));
    let tokens: Vec<(&str, Color)> = own
        .filter_map(|token| {
            Some((token.name.as_str(), Color::parse(token.value.as_deref()?, Scheme::Light).ok()?))
        })
        .collect();
    let mut findings = Vec::new();
    for written in checked
        .sites
        .iter()
        .flat_map(|site| checked.written_declarations(site))
        .filter(|it| !it.declaration.is_custom())
    {
        let colors = literals(written.declaration.value());
        if colors.is_empty() {
            continue;
        }
        // Sass may have made the literal of a variable.
        let line = checked.line(&written.source);
        let text = if written.is_utility {
            written.text.split_once('[').map(|(_, value)| value.replace(['_', ']'], " "))
        } else {
            line.split_once(written.declaration.name()).map(|(_, rest)| rest.to_owned())
        };
        let text = text.unwrap_or_default();
        for (literal, color) in literals(&text)
            .into_iter()
            .filter(|(_, color)| colors.iter().any(|(_, other)| other.same_as(*color)))
        {
            let is_usable = |name: &str| {
                !name.starts_with('$') || FileKind::of(&*written.source.file).is_sass()
            };
            let names: Vec<String> = tokens
                .iter()
                .filter(|(name, other)| other.same_as(color) && is_usable(name))
                .map(|(name, _)| (*name).to_owned())
                .take(MOST_SUGGESTIONS)
                .collect();
            if let Some(name) = names.first() {
                let finding = Finding::new(
                    RULE.code,
                    &written.source,
                    literal,
                    format!("`{literal}` is the value of `{name}`, and will not follow it."),
                );
                findings.push(Finding { suggestions: names, ..finding });
            }
        }
    }
    findings
}

fn literals(value: &str) -> Vec<(&str, Color)> {
    let parts = parts_of(value)
        .into_iter()
        .filter(|part| matches!(part.kind, Kind::Hash | Kind::Function) && !part.is_in_variable);
    parts
        .filter_map(|part| {
            Some((
                part.text,
                Color::parse(part.text, Scheme::Light).ok().filter(|it| it.alpha() > 0.0)?,
            ))
        })
        .collect()
}
