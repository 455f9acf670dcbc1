//! What the parts of the colour parser share.

use std::cell::RefCell;

use cssparser::{ParseError, Parser};

pub(super) type Parsed<'i, T> = Result<T, ParseError<'i, ()>>;

/// The first thing met whose value only a page knows. Parsing goes on, as the rest may be invalid.
#[derive(Debug, Default)]
pub(super) struct FirstUnknown(RefCell<Option<String>>);

impl FirstUnknown {
    pub(super) fn take(&self) -> Option<String> {
        self.0.take()
    }

    pub(super) fn note(&self, what: &str) {
        self.0.borrow_mut().get_or_insert_with(|| what.to_owned());
    }
}

pub(super) fn invalid<'i>(input: &Parser<'i, '_>) -> ParseError<'i, ()> {
    input.new_custom_error(())
}

/// Takes the next token if it is `keyword`.
pub(super) fn eat_keyword(input: &mut Parser<'_, '_>, keyword: &str) -> bool {
    input.try_parse(|input| input.expect_ident_matching(keyword)).is_ok()
}
