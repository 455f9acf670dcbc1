//! A declaration, as it was written.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use cssparser::{ParseError, Parser, Token};
use stylescope_project::Location;

use crate::property::Property;
use crate::value;

/// A property and its value.
#[derive(Debug, Clone)]
pub struct Declaration {
    pub(crate) name: Arc<str>,
    /// Nothing for a custom property, and for one that Chromium does not know.
    pub(crate) property: Option<Property>,
    value: Box<str>,
    is_important: bool,
    source: Location,
    span: Range<usize>,
    is_valid: OnceLock<bool>,
}

impl Declaration {
    pub(crate) fn new(name: &str, value: &str, is_important: bool, source: Location) -> Self {
        let is_custom = name.starts_with("--");
        Self {
            name: if is_custom { name.into() } else { name.to_ascii_lowercase().into() },
            property: if is_custom { None } else { Property::from_name(name) },
            value: value.into(),
            is_important,
            source,
            span: 0..0,
            is_valid: OnceLock::new(),
        }
    }

    /// Reads one declaration and its semicolon. It fails on what is rather a nested rule.
    pub(super) fn parse(
        input: &mut Parser<'_, '_>,
        text: &str,
        source_at: impl FnOnce(usize) -> Location,
    ) -> Result<Self, ()> {
        let start = input.position().byte_index();
        let name = input.expect_ident_cloned().map_err(drop)?;
        input.expect_colon().map_err(drop)?;
        input.skip_whitespace();
        let mut span = input.position().byte_index()..input.position().byte_index();
        // Where the value ends if the `!` or `!important` that was just read is its last part.
        let (mut before_bang, mut before_important) = (None, None);
        while let Ok(token) = input.next() {
            let bang = before_bang.take();
            match token {
                Token::Semicolon => break,
                Token::CurlyBracketBlock if !name.starts_with("--") => return Err(()),
                Token::Ident(word) if bang.is_some() && word.eq_ignore_ascii_case("important") => {
                    before_important = bang;
                }
                Token::Delim('!') => (before_bang, before_important) = (Some(span.end), None),
                Token::Function(_)
                | Token::ParenthesisBlock
                | Token::SquareBracketBlock
                | Token::CurlyBracketBlock => {
                    before_important = None;
                    skip_block(input);
                }
                _ => before_important = None,
            }
            span.end = input.position().byte_index();
        }
        span.end = before_important.unwrap_or(span.end);
        let declaration =
            Self::new(&name, &text[span.clone()], before_important.is_some(), source_at(start));
        Ok(Self { span, ..declaration })
    }

    /// The property: in lower case, unless it is a custom one.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The value as written, without `!important`.
    pub fn value(&self) -> &str {
        &self.value
    }

    /// Whether it is `!important`.
    pub fn is_important(&self) -> bool {
        self.is_important
    }

    /// Whether it sets a custom property.
    pub fn is_custom(&self) -> bool {
        self.name.starts_with("--")
    }

    /// The line of its property's name.
    pub fn source(&self) -> &Location {
        &self.source
    }

    /// The bytes of its value in the text that was parsed.
    pub fn span(&self) -> Range<usize> {
        self.span.clone()
    }

    /// Whether Chromium keeps it.
    pub fn is_valid(&self) -> bool {
        *self.is_valid.get_or_init(|| match self.property {
            Some(property) => value::is_valid(property, &self.value),
            None => self.is_custom() && value::is_valid_custom(&self.value),
        })
    }

    pub(crate) fn with_value(&self, value: &str) -> Self {
        Self { value: value.into(), is_valid: OnceLock::new(), ..self.clone() }
    }
}

/// Moves past the block that was just opened.
pub(super) fn skip_block(input: &mut Parser<'_, '_>) {
    _ = input.parse_nested_block(|_| Ok::<_, ParseError<'_, ()>>(()));
}
