//! The words, functions and units in a value.

use cssparser::{ParseError, Parser, ParserInput, Token};
use stylescope_project::limits::MAX_DEPTH;

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Word,
    Hash,
    Function,
    Unit,
}

#[derive(Debug)]
pub(crate) struct Part<'v> {
    pub(crate) kind: Kind,
    /// The word, the function's name in lower case, or the unit.
    pub(crate) name: String,
    /// All of it as written, with any arguments.
    pub(crate) text: &'v str,
    /// Whether it is inside a `var()`.
    pub(crate) is_in_variable: bool,
}

/// The parts of a value, each function before its arguments.
pub(crate) fn parts_of(value: &str) -> Vec<Part<'_>> {
    let mut parts = Vec::new();
    add_parts(&mut Parser::new(&mut ParserInput::new(value)), false, 0, &mut parts);
    parts
}

fn add_parts<'v>(
    input: &mut Parser<'v, '_>,
    is_in_variable: bool,
    depth: usize,
    parts: &mut Vec<Part<'v>>,
) {
    loop {
        input.skip_whitespace();
        let (start, at) = (input.position(), parts.len());
        let (kind, name) = match input.next() {
            Err(_) => return,
            Ok(Token::Ident(word)) => (Kind::Word, word.to_string()),
            Ok(Token::Hash(digits) | Token::IDHash(digits)) => (Kind::Hash, digits.to_string()),
            Ok(Token::Dimension { unit, .. }) => (Kind::Unit, unit.to_ascii_lowercase()),
            Ok(Token::Function(name)) => (Kind::Function, name.to_ascii_lowercase()),
            Ok(Token::ParenthesisBlock) => (Kind::Function, String::new()),
            Ok(_) => continue,
        };
        if kind == Kind::Function && depth < MAX_DEPTH {
            _ = input.parse_nested_block(|inner| {
                add_parts(inner, is_in_variable || name == "var", depth + 1, parts);
                Ok::<_, ParseError<'_, ()>>(())
            });
        }
        parts.insert(at, Part { kind, name, text: input.slice_from(start), is_in_variable });
    }
}

/// The variables that a value reads with no fallback. Those in a fallback are left out, as it may never be needed.
pub(crate) fn required_variables(value: &str) -> Vec<&str> {
    let calls = parts_of(value).into_iter().filter(|part| {
        part.kind == Kind::Function
            && part.name == "var"
            && !part.is_in_variable
            && !part.text.contains(',')
    });
    calls.filter_map(|call| Some(call.text.split_once('(')?.1.strip_suffix(')')?.trim())).collect()
}
