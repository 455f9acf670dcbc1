//! The tags of Django, Jinja, Twig and Nunjucks.

use super::{Directive, Opening, delimited, first_word, links_assets, template_name};

/// The tags that print nothing.
const SILENT: [&str; 10] = [
    "do",
    "from",
    "get_current_language",
    "get_current_language_bidi",
    "import",
    "load",
    "plural",
    "regroup",
    "set",
    "use",
];
/// The tags that print only text.
const TEXTUAL: [&str; 11] = [
    "cycle",
    "firstof",
    "get_static_prefix",
    "host_url",
    "lorem",
    "now",
    "static",
    "trans",
    "translate",
    "url",
    "widthratio",
];
/// The tags that leave their content as it is.
const PLAIN: [&str; 14] = [
    "apply",
    "autoescape",
    "blocktrans",
    "blocktranslate",
    "cache",
    "compress",
    "filter",
    "language",
    "localize",
    "localtime",
    "spaceless",
    "timezone",
    "trans",
    "with",
];
/// An expression with one of these is likely to print markup.
const MARKUP: [&str; 8] = ["(", "body", "content", "field", "form", "html", "raw", "safe"];

pub(super) fn directive_at(text: &str, at: usize) -> Option<(usize, Directive<'_>)> {
    let rest = &text[at..];
    match rest.as_bytes().get(..2)? {
        b"{#" => delimited(rest, ["{#", "#}"], |_| Directive::Nothing)
            .filter(|(_, it)| *it != Directive::Unfinished),
        b"{{" => delimited(rest, ["{{", "}}"], printed),
        b"{%" => {
            let (length, directive) = delimited(rest, ["{%", "%}"], |code| tag(code, rest))?;
            let word = first_word(rest[2..].trim_start_matches(['-', ' '])).0;
            if !matches!(word, "comment" | "raw" | "verbatim") {
                return Some((length, directive));
            }
            let end = rest[length..]
                .find(&format!("end{word}"))
                .and_then(|at| rest[length..length + at].rfind("{%"));
            Some(match end {
                None => (length, Directive::Unfinished),
                Some(end) if word == "comment" => (length + end, Directive::Nothing),
                Some(end) => (length, Directive::Verbatim(end)),
            })
        }
        _ => None,
    }
}

fn printed(code: &str) -> Directive<'_> {
    let (word, rest) = first_word(code);
    match word {
        _ if code.starts_with("block.super")
            || code.starts_with("super()")
            || code.starts_with("parent()") =>
        {
            Directive::Super
        }
        "include" => {
            template_name(rest).map_or(Directive::Markup, |name| Directive::Include(name, true))
        }
        _ if rest.starts_with('(') && links_assets(word) => Directive::Assets(code),
        "_" | "asset" | "gettext" | "path" | "url_for" | "" => Directive::Text(code),
        _ if MARKUP.iter().any(|sign| code.contains(sign)) => Directive::Markup,
        _ => Directive::Text(code),
    }
}

/// `later` is the template from this tag on.
fn tag<'t>(code: &'t str, later: &str) -> Directive<'t> {
    let (word, rest) = first_word(code);
    let has_end = || {
        later
            .match_indices(&format!("end{word}"))
            .any(|(at, end)| !later[at + end.len()..].starts_with(char::is_alphanumeric))
    };
    let name = rest.split_whitespace().next().unwrap_or_default();
    Directive::Open(match word {
        "extends" => return Directive::Extends(template_name(rest)),
        "include" => {
            return template_name(rest).map_or(Directive::Markup, |name| {
                Directive::Include(name, !rest.contains("ignore missing"))
            });
        }
        "else" | "empty" => return Directive::Else(""),
        "elif" | "elseif" | "elsif" => return Directive::Else(rest),
        "endcomment" | "endraw" | "endverbatim" => return Directive::Nothing,
        _ if word.starts_with("end") => return Directive::End,
        "if" | "ifchanged" | "ifequal" | "ifnotequal" | "unless" => {
            Opening::If(if word == "if" { rest } else { code })
        }
        "for" => Opening::Loop,
        // Twig gives a short block its text in the tag.
        "block" if rest[name.len()..].trim_start().starts_with(['"', '\'']) => {
            return Directive::Fill(name, rest[name.len()..].trim());
        }
        "block" => Opening::Block(name),
        "set" if !rest.contains('=') && has_end() => Opening::Apart,
        "macro" => Opening::Apart,
        _ if SILENT.contains(&word) => return Directive::Nothing,
        _ if PLAIN.contains(&word)
            && !(word == "trans" && rest.starts_with(['"', '\'']))
            && has_end() =>
        {
            Opening::Plain
        }
        _ if has_end() => Opening::Wrapper,
        _ if rest.contains(" as ") || rest.starts_with("as ") => return Directive::Nothing,
        _ if links_assets(word) => return Directive::Assets(code),
        _ if TEXTUAL.contains(&word) => return Directive::Text(code),
        _ => return Directive::Markup,
    })
}
