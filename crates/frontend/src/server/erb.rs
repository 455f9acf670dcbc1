//! The tags of ERB, and the helpers of Rails that put views together.

use super::{Directive, Opening, delimited, first_word, links_assets, template_name};

/// Code with one of these is likely to print markup.
const MARKUP: [&str; 10] =
    ["_tag", "_to ", "_to(", "body", "content", "f.", "form", "html", "raw", "tag."];

pub(super) fn directive_at(text: &str, at: usize) -> Option<(usize, Directive<'_>)> {
    let rest = &text[at..];
    match rest.strip_prefix("<%")?.as_bytes().first()? {
        b'%' => None,
        b'#' => delimited(rest, ["<%", "%>"], |_| Directive::Nothing),
        b'=' => delimited(rest, ["<%=", "%>"], |code| printed(code.trim_start_matches('=').trim())),
        _ => delimited(rest, ["<%", "%>"], statement),
    }
}

fn opens_block(code: &str) -> bool {
    let before = code
        .strip_suffix('|')
        .and_then(|it| it.rsplit_once('|'))
        .map_or(code, |(before, _)| before.trim_end());
    before.ends_with(" do") || before.ends_with(")do") || before.ends_with('{')
}

/// The symbol or the string that some arguments start with.
fn block_name(arguments: &str) -> &str {
    first_word(arguments.trim_start_matches(['(', ':', '"', '\'', ' '])).0
}

fn statement(code: &str) -> Directive<'_> {
    let (word, rest) = first_word(code);
    let is_whole = code.split([' ', '\n', ';']).next_back() == Some("end");
    Directive::Open(match word {
        "end" => return Directive::End,
        "" if code.starts_with('}') => return Directive::End,
        "else" => return Directive::Else(""),
        "elsif" | "when" | "rescue" => {
            return Directive::Else(if word == "elsif" { rest } else { code });
        }
        _ if is_whole => return Directive::Nothing,
        "if" => Opening::If(rest),
        "unless" | "case" | "begin" => Opening::If(code),
        "for" | "until" | "while" => Opening::Loop,
        "content_for" | "provide" if opens_block(code) => Opening::Push(block_name(rest)),
        "content_for" | "provide" => {
            return Directive::Fill(
                block_name(rest),
                rest.split_once(',').unwrap_or_default().1.trim().trim_end_matches(')'),
            );
        }
        "cache" if opens_block(code) => Opening::Plain,
        _ if opens_block(code) && code.contains("capture") => Opening::Apart,
        _ if opens_block(code) => Opening::Loop,
        _ => return Directive::Nothing,
    })
}

fn printed(code: &str) -> Directive<'_> {
    let (word, rest) = first_word(code);
    let arguments = rest.trim_start_matches('(');
    let partial = template_name(
        ["partial:", "layout:", "template:"]
            .iter()
            .find_map(|key| arguments.strip_prefix(key))
            .unwrap_or(arguments),
    );
    match word {
        "render" if opens_block(code) => {
            Directive::Open(partial.map_or(Opening::Wrapper, Opening::Include))
        }
        "content_for" if opens_block(code) => statement(code),
        _ if opens_block(code) => Directive::Open(Opening::Wrapper),
        "yield" | "content_for" => Directive::Show(block_name(rest), ""),
        "render" => match partial {
            Some(name) => Directive::Include(
                name,
                !["collection:", " if ", " unless "].iter().any(|sign| rest.contains(sign)),
            ),
            // A record, or a list of them, has the partial of its name.
            None if first_word(arguments.trim_start_matches('@'))
                .1
                .trim_end_matches(')')
                .is_empty() =>
            {
                Directive::Include(arguments.trim_end_matches(')'), false)
            }
            None => Directive::Markup,
        },
        _ if links_assets(word) => Directive::Assets(code),
        _ if !word.is_empty()
            && MARKUP.iter().any(|sign| code.contains(sign))
            && !code.contains(" ? ") =>
        {
            Directive::Markup
        }
        _ => Directive::Text(code),
    }
}
