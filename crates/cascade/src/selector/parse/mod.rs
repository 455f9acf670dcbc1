//! Parsing selector lists as Chromium does.

mod pseudo_class;
mod pseudo_element;
mod scoping;

use std::sync::{Arc, OnceLock};

use cssparser::{ParseError, Parser, ParserInput, Token};

use self::pseudo_element::PseudoElementKind;
use super::scoping::{ScopeExtent, ScopeKind, Scoping};
use super::{
    Attribute, Combinator, Compound, List, PseudoElement, Selector, Simple, Specificity, text,
};

/// Why a selector does not parse.
#[derive(Debug, Clone)]
pub(crate) struct Invalid {
    pub(crate) reason: String,
    /// The byte at which parsing stopped.
    pub(crate) offset: usize,
    /// Whether some other browser would accept it.
    pub(crate) is_foreign: bool,
    pub(crate) suggestions: Vec<String>,
}

/// What a selector starts from.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) enum Relation<'a> {
    #[default]
    Absolute,
    /// The rule that it is nested in.
    Nested(&'a List),
    /// The root of the `@scope` that it is in.
    Scoped,
}

/// The setting in which selectors are read.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Grammar<'a> {
    pub(crate) relation: Relation<'a>,
    pub(crate) scoping: Option<&'a Scoping>,
    /// Whether an `@namespace` rule has declared prefixes.
    pub(crate) has_namespaces: bool,
    /// Whether it is the grammar of `@supports selector()`, which forgives nothing:
    /// <https://drafts.csswg.org/css-conditional-4/#support-definition-ext>.
    pub(crate) is_strict: bool,
    pub(crate) place: Place,
}

/// Where in a selector a list is.
#[derive(Debug, Clone, Copy, Default)]
#[expect(clippy::struct_excessive_bools, reason = "each is a restriction of its own")]
pub(crate) struct Place {
    pub(super) is_argument: bool,
    refuses_has: bool,
    refuses_pseudo_elements: bool,
    /// The pseudo-element before the pseudo-class whose argument the list is.
    follows: Option<PseudoElementKind>,
    /// Whether the list is the argument of `:has()` itself.
    pub(super) is_anchored: bool,
    extent: ScopeExtent,
}

/// A selector that is being read.
#[derive(Default)]
struct Draft {
    compounds: Vec<Compound>,
    current: Compound,
    /// Whether `current` has anything, if only `*`.
    is_started: bool,
    /// Whether a combinator other than a space awaits its compound.
    is_pending: bool,
    pseudo_element: Option<Box<PseudoElement>>,
    /// The kind of the last pseudo-element.
    last_kind: Option<PseudoElementKind>,
    /// What no simple selector accounts for.
    extra: Specificity,
    extent: ScopeExtent,
}

impl Invalid {
    fn at(input: &Parser<'_, '_>, reason: impl Into<String>) -> Self {
        Self {
            reason: reason.into(),
            offset: input.position().byte_index(),
            is_foreign: false,
            suggestions: Vec::new(),
        }
    }
}

/// Runs `parse` on the block that was just opened.
fn in_block<'i, T>(
    input: &mut Parser<'i, '_>,
    parse: impl FnOnce(&mut Parser<'i, '_>) -> Result<T, Invalid>,
) -> Result<T, Invalid> {
    let parsed = input.parse_nested_block(|input| {
        parse(input).map_err(|invalid| input.new_custom_error(invalid))
    });
    parsed.map_err(|error| cause(input, error))
}

fn cause(input: &Parser<'_, '_>, error: ParseError<'_, Invalid>) -> Invalid {
    match error.kind {
        cssparser::ParseErrorKind::Custom(invalid) => invalid,
        cssparser::ParseErrorKind::Basic(_) => {
            Invalid::at(input, "the argument has more in it than is allowed")
        }
    }
}

impl Grammar<'_> {
    /// Parses a list, which one invalid member spoils. Its depth must have been checked.
    pub(crate) fn parse(mut self, text: &str) -> Result<List, Invalid> {
        if let Relation::Nested(parents) = self.relation
            && parents.iter().all(|parent| parent.extent == ScopeExtent::Onward)
        {
            self.place.extent = ScopeExtent::Onward;
            // A `:global { ... }` block stands for no element.
            if !text.contains('&') && parents.iter().all(|parent| parent.text() == ":global") {
                self.relation = Relation::Absolute;
            }
        }
        self.list(&mut Parser::new(&mut ParserInput::new(text)))
    }

    fn list(self, input: &mut Parser<'_, '_>) -> Result<List, Invalid> {
        let members = input.parse_comma_separated(|input| {
            self.selector(input).map_err(|invalid| input.new_custom_error(invalid))
        });
        members.map(List::from).map_err(|error| cause(input, error))
    }

    fn forgiving_list(self, input: &mut Parser<'_, '_>) -> Result<List, Invalid> {
        if self.is_strict {
            return self.list(input);
        }
        let members = input.parse_comma_separated_ignoring_errors(|input| {
            self.selector(input).map_err(|_| input.new_custom_error::<(), ()>(()))
        });
        Ok(members.into())
    }

    /// Parses one compound selector, or a list of them if `allows_many`.
    fn compounds(mut self, input: &mut Parser<'_, '_>, allows_many: bool) -> Result<List, Invalid> {
        self.place.refuses_has = true;
        let list = self.list(input)?;
        if list.len() > 1 && !allows_many {
            return Err(Invalid::at(input, "the argument cannot be a list"));
        }
        if !list.iter().all(Selector::is_one_compound) {
            return Err(Invalid::at(input, "the argument cannot have a combinator"));
        }
        Ok(list)
    }

    fn selector(self, input: &mut Parser<'_, '_>) -> Result<Selector, Invalid> {
        input.skip_whitespace();
        let start = input.position();
        let mut draft = Draft { extent: self.place.extent, ..Draft::default() };
        self.read(input, &mut draft)?;
        if !draft.is_started && (draft.is_pending || draft.compounds.is_empty()) {
            if draft.is_pending || draft.extent != ScopeExtent::Onward || input.position() == start
            {
                return Err(Invalid::at(input, "a selector is missing"));
            }
            draft.is_started = true;
        }
        draft.close();
        let simples = draft.compounds.iter().flat_map(|compound| &compound.simples);
        let specificity =
            simples.map(Specificity::of_simple).fold(draft.extra, |sum, each| sum + each);
        let selector = Selector {
            text: text::on_one_line(input.slice_from(start)).into(),
            compounds: draft.compounds,
            pseudo_element: draft.pseudo_element,
            specificity,
            extent: draft.extent,
            fingerprint: OnceLock::new(),
        };
        self.relate(selector).ok_or_else(|| Invalid {
            offset: start.byte_index(),
            ..Invalid::at(input, "it starts with a combinator")
        })
    }

    /// Adds the rest of the input to the draft.
    fn read(self, input: &mut Parser<'_, '_>, draft: &mut Draft) -> Result<(), Invalid> {
        loop {
            let start = input.position();
            let Ok(token) = input.next_including_whitespace().cloned() else { return Ok(()) };
            let unexpected = |input: &Parser<'_, '_>| Invalid {
                offset: start.byte_index(),
                ..Invalid::at(input, format!("`{}` is not expected there", input.slice_from(start)))
            };
            match token {
                Token::WhiteSpace(_) if draft.pseudo_element.is_some() && !input.is_exhausted() => {
                    return Err(Invalid::at(input, "nothing may follow a pseudo-element"));
                }
                Token::WhiteSpace(_) => draft.close(),
                Token::Colon => self.pseudo(input, draft)?,
                _ if draft.pseudo_element.is_some() || self.place.follows.is_some() => {
                    return Err(unexpected(input));
                }
                Token::Delim('>' | '/') if self.deep_combinator(input, &token, draft) => {}
                Token::Delim(sign @ ('>' | '+' | '~')) if !draft.is_pending || draft.is_started => {
                    draft.close();
                    draft.is_pending = true;
                    draft.current.combinator = match sign {
                        '>' => Combinator::Child,
                        '+' => Combinator::NextSibling,
                        _ => Combinator::LaterSibling,
                    };
                }
                Token::Ident(_) | Token::Delim('*' | '|') if !draft.is_started => {
                    self.type_selector(input, token, draft).ok_or_else(|| unexpected(input))?;
                }
                Token::IDHash(name) => draft.push(Simple::Id(name.as_ref().into())),
                Token::Delim('.') => match input.next_including_whitespace() {
                    Ok(Token::Ident(name)) => {
                        draft.push(Simple::Class(name.as_ref().into(), self.module(draft)));
                    }
                    _ => return Err(unexpected(input)),
                },
                Token::SquareBracketBlock => {
                    let attribute = in_block(input, |input| {
                        Attribute::parse(input).ok_or_else(|| {
                            Invalid::at(input, "the attribute selector is malformed")
                        })
                    })?;
                    draft.push(Simple::Attribute(Box::new(attribute)));
                }
                Token::Delim('&') => draft.push(match self.relation {
                    Relation::Nested(parents) => Simple::Is(parents.clone()),
                    Relation::Absolute | Relation::Scoped => Simple::ImplicitScope,
                }),
                _ => return Err(unexpected(input)),
            }
        }
    }

    /// Reads a tag or `*`. A namespace prefix is checked, and then has no effect.
    fn type_selector<'i>(
        self,
        input: &mut Parser<'i, '_>,
        first: Token<'i>,
        draft: &mut Draft,
    ) -> Option<()> {
        let mut name = first;
        let bar = |input: &mut Parser<'i, '_>| {
            input
                .next_including_whitespace()
                .ok()
                .filter(|token| **token == Token::Delim('|'))
                .map(drop)
                .ok_or(())
        };
        if name == Token::Delim('|') || input.try_parse(bar).is_ok() {
            if matches!(name, Token::Ident(_)) && !self.has_namespaces {
                return None;
            }
            name = input.next_including_whitespace().ok()?.clone();
        }
        match name {
            Token::Ident(tag) => draft.push(Simple::Tag(tag.to_ascii_lowercase().into())),
            Token::Delim('*') => draft.start(),
            _ => return None,
        }
        Some(())
    }

    /// The CSS Module that a class at this point is local to.
    fn module(self, draft: &Draft) -> Option<Arc<str>> {
        let scoping = self.scoping.filter(|scoping| scoping.kind == ScopeKind::Module)?;
        (draft.extent == ScopeExtent::Scoped).then(|| scoping.owner.as_str().into())
    }
}

impl Draft {
    /// A compound is as far-reaching as its least far-reaching part.
    fn start(&mut self) {
        self.current.extent =
            if self.is_started { self.current.extent.min(self.extent) } else { self.extent };
        self.is_started = true;
    }

    fn push(&mut self, simple: Simple) {
        self.start();
        self.current.simples.push(simple);
    }

    /// Ends the current compound, if there is one.
    fn close(&mut self) {
        if self.is_started {
            self.current.simples.shrink_to_fit();
            self.compounds.push(std::mem::take(&mut self.current));
            (self.is_started, self.is_pending) = (false, false);
        }
    }
}
