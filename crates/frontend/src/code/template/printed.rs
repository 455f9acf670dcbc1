//! The text that an expression in a server's language prints, where its strings show that.

use crate::code::tree::Expr;
use crate::server::{leading_string, strings};

/// The most bytes of an expression that name it.
const LONGEST_LABEL: usize = 48;

fn unknown(code: &str) -> Expr {
    Expr::Unknown(if code.len() <= LONGEST_LABEL { code.trim() } else { "" }.into())
}

pub(super) fn printed(code: &str, line: u32) -> Expr {
    let text = |text: &str| Expr::Text(text.into(), line);
    let any_of = |texts: Vec<&str>| {
        texts.into_iter().map(text).reduce(|rest, next| unknown(code).choose(next, rest))
    };
    let known = match leading_string(code) {
        Some((only, "")) => Some(text(only)),
        Some((yes, rest)) if rest.starts_with("if ") || rest.starts_with("unless ") => {
            let (question, no) = rest.split_once(" else ").unwrap_or((rest, "''"));
            Some(unknown(question.trim_start_matches("if ")).choose(text(yes), printed(no, line)))
        }
        _ if matches!(code.trim(), "nil" | "null" | "none" | "None") => Some(text("")),
        _ if code.starts_with("cycle") && code.ends_with(['"', '\'', ')']) => {
            any_of(strings(code).map(|(it, _)| it).collect())
        }
        _ if let Some((_, choices)) = code.split_once("|yesno:") => {
            leading_string(choices).and_then(|(choices, _)| any_of(choices.split(',').collect()))
        }
        _ => code.split_once(" ? ").and_then(|(test, rest)| {
            let (yes, no) = leading_string(rest)?;
            let no =
                if no.is_empty() { text("") } else { printed(no.strip_prefix(':')?.trim(), line) };
            Some(unknown(test).choose(text(yes), no))
        }),
    };
    known.unwrap_or_else(|| Expr::Join(vec![unknown(code)]))
}

/// The classes of Blade's `@class([...])`, and of its `$attributes->class([...])` and `->merge([...])`.
pub(super) fn classes_in(code: &str, line: u32) -> Expr {
    if let Some((_, merged)) = code.split_once("merge(") {
        let value = strings(merged)
            .find(|(key, _)| *key == "class")
            .and_then(|(_, rest)| rest.strip_prefix("=>"));
        return value.map_or(Expr::Null, |value| match leading_string(value) {
            Some((classes, rest)) if rest.starts_with([',', ']']) => {
                Expr::Text(classes.into(), line)
            }
            _ => unknown(value),
        });
    }
    let list = code
        .split_once('[')
        .and_then(|(_, rest)| rest.rsplit_once(']'))
        .map(|(list, _)| list)
        .unwrap_or_default();
    let class = |item: &str| match leading_string(item) {
        Some((classes, "")) => Some(Expr::Text(classes.into(), line)),
        Some((classes, rest)) if let Some(test) = rest.strip_prefix("=>") => {
            Some(unknown(test).choose(Expr::Text(classes.into(), line), Expr::Null))
        }
        _ => (!item.trim().is_empty()).then(|| unknown(item)),
    };
    Expr::list(list.split(',').filter_map(class))
}
