//! Sass variables as tokens. A map gives a token for each of its entries too.

use cssparser::{Delimiter, ParseError, Parser, ParserInput};
use stylescope_project::limits::{Syntax, check_depth};

use crate::Token;
use crate::css::kind_of;

/// The tokens of one variable: itself, then `$map.key` and `$map.key.inner` for each entry of a map.
///
/// `variable.value` is the text that `meta.inspect()` gives.
///
/// ```
/// use stylescope_theme::{Location, Token, sass_tokens};
///
/// let value = Some(r#"("sm": 2px, full: 999px)"#.to_owned());
/// let tokens = sass_tokens(Token::new("$radii", value, Location::new("_scale.scss", 3)));
/// assert_eq!((&*tokens[1].name, tokens[1].value.as_deref()), ("$radii.sm", Some("2px")));
/// ```
pub fn sass_tokens(variable: Token) -> Vec<Token> {
    let mut tokens = Vec::new();
    match variable.value.as_deref().map(|value| check_depth(value, Syntax::Css)) {
        Some(Ok(())) => add(variable, &mut tokens),
        _ => tokens.push(variable),
    }
    tokens
}

/// Whether a token is a whole Sass map, whose entries are tokens too.
pub fn is_map(token: &Token) -> bool {
    token.kind.as_deref() == Some("map") && token.name.contains('$')
}

/// Whether a token is an entry of a Sass map.
pub fn is_map_entry(token: &Token) -> bool {
    token.name.split_once('$').is_some_and(|(_, rest)| rest.contains('.'))
}

fn add(mut token: Token, tokens: &mut Vec<Token>) {
    token.value.take_if(|value| value == "null");
    let value = token.value.clone().unwrap_or_default();
    let entries = entries(&value);
    token.kind = if entries.is_some() { Some("map") } else { kind_of(&value) }.map(str::to_owned);
    let (name, source) = (token.name.clone(), token.source.clone());
    let deprecated = token.deprecated.clone();
    tokens.push(token);
    for (key, value) in entries.unwrap_or_default() {
        let key = key.trim().trim_matches(['"', '\'']);
        let value = Some(as_css(value.trim()).to_owned());
        let entry = Token::new(format!("{name}.{key}"), value, source.clone());
        add(Token { deprecated: deprecated.clone(), ..entry }, tokens);
    }
}

/// A map's value without the parentheses that a list with commas has there.
fn as_css(value: &str) -> &str {
    let mut input = ParserInput::new(value);
    let mut parser = Parser::new(&mut input);
    let is_list = parser.expect_parenthesis_block().is_ok()
        && parser.is_exhausted()
        && entries(value).is_none();
    let inside = value.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
    inside.filter(|inside| is_list && !inside.is_empty()).unwrap_or(value)
}

/// The keys and values of `(a: 1, b: (c: 2))`.
fn entries(text: &str) -> Option<Vec<(&str, &str)>> {
    fn rest<'i>(parser: &mut Parser<'i, '_>) -> &'i str {
        let start = parser.position();
        while parser.next().is_ok() {}
        parser.slice_from(start)
    }
    fn entry<'i>(parser: &mut Parser<'i, '_>) -> Result<(&'i str, &'i str), ParseError<'i, ()>> {
        let start = parser.position();
        while *parser.next()? != cssparser::Token::Colon {}
        let key = parser.slice_from(start).trim_end_matches(':');
        Ok((key, parser.parse_until_before(Delimiter::Comma, |parser| Ok(rest(parser)))?))
    }
    let mut input = ParserInput::new(text);
    let map = Parser::new(&mut input).parse_entirely(|parser| {
        parser.expect_parenthesis_block()?;
        parser.parse_nested_block(|parser| parser.parse_comma_separated(entry))
    });
    map.ok()
}
