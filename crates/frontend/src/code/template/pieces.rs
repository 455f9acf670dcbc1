//! A template as a tree of its elements, blocks and texts.

use std::ops::Range;

use stylescope_project::limits::MAX_DEPTH;

use crate::markup::tokens::{Tag, Token, Tokens};
use crate::markup::{Dialect, ends_implicitly, is_void};
use crate::script::Excerpt;

pub(in crate::code) enum Piece<'t> {
    Element(Box<Element<'t>>),
    Text(Excerpt<'t>),
    /// What is between Svelte's braces, where that opens no block.
    Hole(Excerpt<'t>),
    /// A block of Svelte's or Angular's, or an expression of Astro's, as its parts: `if`, then `else`.
    Block(Vec<Part<'t>>),
}

pub(in crate::code) struct Element<'t> {
    pub(in crate::code) tag: Tag<'t>,
    /// The template that the tag's offsets are in.
    pub(super) template: Excerpt<'t>,
    pub(super) extent: Range<usize>,
    pub(super) children: Vec<Piece<'t>>,
}

pub(in crate::code) struct Part<'t> {
    /// Its opening words. For Astro, all of the expression.
    pub(super) head: Excerpt<'t>,
    pub(super) children: Vec<Piece<'t>>,
}

enum Open<'t> {
    Element(Box<Element<'t>>),
    /// Its parts so far, and where it starts.
    Block(Vec<Part<'t>>, usize),
}

/// A file's front matter, if it is Astro's and has one, and its markup.
pub(in crate::code) fn parse_file(
    file: Excerpt<'_>,
    dialect: Dialect,
) -> (Option<Excerpt<'_>>, Vec<Piece<'_>>) {
    let Some(rest) =
        file.text.trim_start().strip_prefix("---").filter(|_| dialect == Dialect::Astro)
    else {
        return (None, parse(file, dialect));
    };
    let start = file.text.len() - rest.len();
    let end = start + rest.find("\n---").unwrap_or(rest.len());
    (
        Some(file.slice(start..end)),
        parse(file.slice((end + "\n---".len()).min(file.text.len())..file.text.len()), dialect),
    )
}

pub(in crate::code) fn parse(template: Excerpt<'_>, dialect: Dialect) -> Vec<Piece<'_>> {
    let mut builder = Builder { template, dialect, open: Vec::new(), top: Vec::new() };
    let (mut tokens, mut done) = (Tokens::new(template.text, 0, dialect), 0);
    while let Some((offset, token)) = tokens.next().filter(|_| builder.open.len() <= MAX_DEPTH) {
        builder.text(done..offset);
        done = tokens.offset();
        if matches!(token, Token::Close(_))
            || matches!(&token, Token::Open(tag) if tag.raw.is_some() && !tag.closes_itself)
        {
            done += template.text[done..].find('>').map_or(0, |at| at + 1);
        }
        builder.take(offset..done, token);
    }
    builder.text(done..template.text.len());
    builder.close_from(0, template.text.len());
    builder.top
}

struct Builder<'t> {
    template: Excerpt<'t>,
    dialect: Dialect,
    open: Vec<Open<'t>>,
    top: Vec<Piece<'t>>,
}

impl<'t> Builder<'t> {
    fn add(&mut self, piece: Piece<'t>) {
        match self.open.last_mut() {
            Some(Open::Element(element)) => element.children.push(piece),
            Some(Open::Block(parts, _)) => parts
                .last_mut()
                .into_iter()
                .zip([piece])
                .for_each(|(part, piece)| part.children.push(piece)),
            None => self.top.push(piece),
        }
    }

    fn text(&mut self, range: Range<usize>) {
        let text = self.template.slice(range);
        let words =
            text.text.split("<!").enumerate().map(|(at, it)| {
                if at == 0 { it } else { it.rsplit_once('>').unwrap_or_default().1 }
            });
        if words.into_iter().any(|it| !it.trim().is_empty()) {
            self.add(Piece::Text(text));
        }
    }

    fn close_from(&mut self, depth: usize, end: usize) {
        while self.open.len() > depth {
            let piece = match self.open.pop() {
                Some(Open::Element(mut element)) => {
                    element.extent.end = end;
                    Piece::Element(element)
                }
                Some(Open::Block(mut parts, start)) => {
                    if self.dialect == Dialect::Astro {
                        parts[0].head = self.template.slice(start + 1..end.saturating_sub(1));
                    }
                    Piece::Block(parts)
                }
                None => return,
            };
            self.add(piece);
        }
    }

    fn block(&self) -> Option<usize> {
        self.open.iter().rposition(|it| matches!(it, Open::Block(..)))
    }

    fn is_in(&self, test: impl Fn(&str) -> bool) -> bool {
        matches!(self.open.last(), Some(Open::Element(element)) if test(element.tag.name))
    }

    fn take(&mut self, extent: Range<usize>, token: Token<'t>) {
        let part = |head| Part { head, children: Vec::new() };
        match token {
            Token::Open(tag) => self.open_tag(tag, extent),
            Token::Close(name) => {
                let is_it = |open: &Open<'_>| matches!(open, Open::Element(it) if it.tag.name.eq_ignore_ascii_case(name));
                self.open
                    .iter()
                    .rposition(is_it)
                    .into_iter()
                    .for_each(|at| self.close_from(at, extent.end));
            }
            Token::Mustache(text) => {
                let inside = self.template.slice(extent.start + 1..extent.start + 1 + text.len());
                match (text.trim_start().chars().next(), self.block()) {
                    (Some('#'), _) => self.open.push(Open::Block(vec![part(inside)], extent.start)),
                    (Some(':'), Some(at)) => {
                        self.close_from(at + 1, extent.start);
                        if let Some(Open::Block(parts, _)) = self.open.last_mut() {
                            parts.push(part(inside));
                        }
                    }
                    (Some('/'), Some(at)) if !text.contains('*') => self.close_from(at, extent.end),
                    _ => self.add(Piece::Hole(inside)),
                }
            }
            Token::OpenBrace => self
                .open
                .push(Open::Block(vec![part(self.template.slice(extent.clone()))], extent.start)),
            Token::CloseBrace if matches!(self.open.last(), Some(Open::Block(..))) => {
                self.close_from(self.open.len() - 1, extent.end);
            }
            Token::CloseBrace | Token::Unfinished(_) => {}
        }
    }

    fn open_tag(&mut self, tag: Tag<'t>, extent: Range<usize>) {
        let is_component =
            self.dialect != Dialect::Html && tag.name.starts_with(char::is_uppercase);
        // Vue builds the tree as it is written.
        while !is_component
            && self.dialect != Dialect::Vue
            && self.is_in(|open| ends_implicitly(open, tag.name))
        {
            self.close_from(self.open.len() - 1, extent.start);
        }
        let element = |tag, extent| {
            Box::new(Element { tag, template: self.template, extent, children: Vec::new() })
        };
        if self.dialect == Dialect::Html
            && tag.is("tr")
            && self.is_in(|open| open.eq_ignore_ascii_case("table"))
        {
            let body =
                Tag { name: "tbody", attributes: Vec::new(), closes_itself: false, raw: None };
            self.open
                .push(Open::Element(element(body, extent.start.saturating_sub(1)..extent.end)));
        }
        if tag.closes_itself || tag.raw.is_some() || (!is_component && is_void(tag.name)) {
            self.add(Piece::Element(element(tag, extent)));
        } else {
            self.open.push(Open::Element(element(tag, extent)));
        }
    }
}
