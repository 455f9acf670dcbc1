//! The functions in a custom property that `var()` substitution leaves: `light-dark()` and Tailwind's `--theme()`.

use cssparser::{Delimiter, ParseError, Parser, ParserInput, Token};
use stylescope_project::limits::{Syntax, check_depth};

use crate::color::Scheme;

pub(super) type Lookup<'a> = dyn Fn(&str) -> Option<String> + 'a;

pub(super) fn has_light_dark(text: &str) -> bool {
    const CALL: &[u8] = b"light-dark(";
    text.as_bytes().windows(CALL.len()).any(|window| window.eq_ignore_ascii_case(CALL))
}

/// `text` with one side of each `light-dark()`, and the variable that each `--theme()` names.
pub(super) fn choose_sides(text: String, scheme: Scheme, lookup: &Lookup<'_>) -> String {
    let has_calls = has_light_dark(&text) || text.contains("--theme(");
    if !has_calls || check_depth(&text, Syntax::Css).is_err() {
        return text;
    }
    rewrite(&mut Parser::new(&mut ParserInput::new(&text)), scheme, lookup)
}

fn rewrite(parser: &mut Parser<'_, '_>, scheme: Scheme, lookup: &Lookup<'_>) -> String {
    let mut text = String::new();
    loop {
        let start = parser.position();
        let Ok(token) = parser.next_including_whitespace_and_comments().cloned() else {
            return text;
        };
        let written = parser.slice_from(start);
        let Token::Function(name) = token else {
            if let Token::ParenthesisBlock | Token::SquareBracketBlock | Token::CurlyBracketBlock =
                token
            {
                _ = parser.parse_nested_block(|_| Ok::<_, ParseError<'_, ()>>(()));
            }
            text.push_str(parser.slice_from(start));
            continue;
        };
        let arguments = arguments(parser, scheme, lookup);
        let chosen = match (name.to_ascii_lowercase().as_str(), arguments.as_slice()) {
            ("light-dark", [light, dark]) => {
                Some(if scheme == Scheme::Dark { dark } else { light }.clone())
            }
            ("--theme", [name, fallback @ ..]) => {
                lookup(name.trim()).or_else(|| (!fallback.is_empty()).then(|| fallback.join(",")))
            }
            _ => None,
        };
        match chosen {
            Some(chosen) => text.push_str(chosen.trim()),
            None => text.extend([written, &arguments.join(","), ")"]),
        }
    }
}

fn arguments(parser: &mut Parser<'_, '_>, scheme: Scheme, lookup: &Lookup<'_>) -> Vec<String> {
    let mut arguments = Vec::new();
    _ = parser.parse_nested_block(|parser| {
        loop {
            let argument = |parser: &mut Parser<'_, '_>| Ok(rewrite(parser, scheme, lookup));
            arguments.push(parser.parse_until_before::<_, _, ()>(Delimiter::Comma, argument)?);
            if parser.next().is_err() {
                return Ok(());
            }
        }
    });
    arguments
}
