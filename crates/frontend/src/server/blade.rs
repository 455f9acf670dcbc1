//! The directives of Blade.

use super::{
    Directive, Opening, delimited, first_word, leading_string, links_assets, strings, template_name,
};
use crate::markup::tokens::closing_bracket;

/// The directives that print nothing.
const SILENT: [&str; 9] =
    ["aware", "break", "continue", "endverbatim", "inject", "php", "props", "unset", "use"];
/// Those that print text, or attributes.
const TEXTUAL: [&str; 11] = [
    "checked", "choice", "class", "disabled", "js", "json", "lang", "readonly", "required",
    "selected", "style",
];

pub(super) fn directive_at(text: &str, at: usize) -> Option<(usize, Directive<'_>)> {
    let (before, rest) = text.split_at(at);
    if before.ends_with('@') {
        return None;
    }
    let delimiters = delimited(rest, ["{{--", "--}}"], |_| Directive::Nothing)
        .or_else(|| delimited(rest, ["{{", "}}"], printed))
        .or_else(|| delimited(rest, ["{!!", "!!}"], |_| Directive::Markup))
        .or_else(|| delimited(rest, ["<?", "?>"], |_| Directive::Markup))
        .or_else(|| {
            Some((
                "@verbatim".len(),
                Directive::Verbatim(rest.strip_prefix("@verbatim")?.find("@endverbatim")?),
            ))
        });
    if delimiters.is_some() || before.ends_with(char::is_alphanumeric) {
        return delimiters;
    }
    let word = first_word(rest.strip_prefix('@')?).0;
    let after = &rest[1 + word.len()..];
    let Some(inside) = after.trim_start_matches([' ', '\t']).strip_prefix('(') else {
        return if word == "php" {
            delimited(rest, ["@php", "@endphp"], |_| Directive::Nothing)
        } else {
            Some((1 + word.len(), named(word, "", after)?))
        };
    };
    let end = closing_bracket(inside)?;
    let length = rest.len() - inside.len() + end + 1;
    let directive = match word {
        _ if TEXTUAL.contains(&word) => Directive::Text(&rest[1..length]),
        _ => named(word, inside[..end].trim(), after)?,
    };
    Some((length, directive))
}

fn printed(code: &str) -> Directive<'_> {
    match code.strip_prefix('$').map(first_word) {
        Some(("slot", _)) => Directive::Show("", ""),
        // A component's other slots are variables.
        Some((name, "")) if name != "attributes" => Directive::Show(name, code),
        _ => Directive::Text(code),
    }
}

/// Nothing, for a word that is no directive. `later` is the rest of the template.
fn named<'t>(word: &'t str, arguments: &'t str, later: &str) -> Option<Directive<'t>> {
    let (name, second) = leading_string(arguments)
        .map_or(("", ""), |(name, rest)| (name, rest.trim_start_matches(',').trim()));
    let include = |name: Option<&'t str>, is_once| {
        name.map_or(Directive::Markup, |name| Directive::Include(name, is_once))
    };
    let comes = |end: &str| later.find(end).unwrap_or(usize::MAX);
    Some(Directive::Open(match word {
        "extends" => return Some(Directive::Extends(template_name(arguments))),
        "include" => return Some(include(template_name(arguments), true)),
        "each" | "includeIf" | "includeFirst" => {
            return Some(include(strings(arguments).next().map(|(name, _)| name), false));
        }
        "includeWhen" | "includeUnless" => {
            return Some(include(
                arguments.split_once(',').and_then(|(_, rest)| template_name(rest)),
                false,
            ));
        }
        "yield" | "stack" => return Some(Directive::Show(name, second)),
        "parent" => return Some(Directive::Super),
        "section" | "slot" if !second.is_empty() => return Some(Directive::Fill(name, second)),
        "section" if comes("@show") < comes("@endsection").min(comes("@stop")) => {
            Opening::Block(name)
        }
        "section" | "slot" => Opening::Fill(name),
        "push" | "prepend" | "pushOnce" => Opening::Push(name),
        "component" => template_name(arguments).map_or(Opening::Wrapper, Opening::Include),
        "show" | "stop" | "overwrite" | "append" if arguments.is_empty() => {
            return Some(Directive::End);
        }
        _ if word.starts_with("end") && word != "endverbatim" => return Some(Directive::End),
        "empty" | "default" if arguments.is_empty() => return Some(Directive::Else("")),
        _ if word.starts_with("else") || word == "case" => return Some(Directive::Else(arguments)),
        "for" | "foreach" | "forelse" | "while" => Opening::Loop,
        "if" => Opening::If(arguments),
        "hasSection" | "sectionMissing" => Opening::If(word),
        _ if !word.is_empty() && later.contains(&format!("@end{word}")) => Opening::If(word),
        _ if SILENT.contains(&word) => return Some(Directive::Nothing),
        // Livewire's own styles only hide what is loading.
        _ if links_assets(word) && !word.starts_with("livewire") => {
            return Some(Directive::Assets(arguments));
        }
        "csrf" | "inertia" | "livewire" | "method" => return Some(Directive::Markup),
        _ => return None,
    }))
}
