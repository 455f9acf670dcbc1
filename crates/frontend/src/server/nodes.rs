//! One tree of a template's elements and directives.

use std::ops::Range;

use stylescope_project::limits::MAX_DEPTH;

use super::{Directive, Opening, Span};
use crate::markup::tokens::{Tag, Token, Tokens};
use crate::markup::{Dialect, ends_implicitly, is_void};

/// Stands for each byte of a directive that prints something, while the markup is read.
pub(crate) const FILLER: char = '\u{1}';

/// The elements that may stay open without holding what follows.
const LEFT_OPEN: [&str; 10] = ["body", "dd", "dt", "head", "html", "li", "option", "p", "td", "tr"];

pub(crate) enum Node<'t> {
    Text(Range<usize>),
    /// A directive that opens no block, and where it starts.
    Directive(Directive<'t>, usize),
    Block(Block<'t>),
    Element(Box<Element<'t>>),
    /// What precedes this place may leave elements open, which then hold what follows.
    Unclosed(usize),
}

pub(crate) struct Block<'t> {
    pub(crate) opening: Opening<'t>,
    pub(crate) start: usize,
    /// Each with its test, which may be empty.
    pub(crate) branches: Vec<(&'t str, Vec<Node<'t>>)>,
}

#[derive(Default)]
pub(crate) struct Element<'t> {
    pub(crate) name: String,
    pub(crate) extent: Range<usize>,
    pub(crate) attributes: Vec<Attribute<'t>>,
    /// The content of an element that holds no markup.
    pub(crate) raw: Option<Range<usize>>,
    pub(crate) children: Vec<Node<'t>>,
}

pub(crate) struct Attribute<'t> {
    /// Empty, where a directive stands in its place. That is then its value.
    pub(crate) name: String,
    pub(crate) value: Vec<Node<'t>>,
    pub(crate) range: Range<usize>,
    /// The test of the innermost block in the tag that holds it.
    pub(crate) guard: Option<&'t str>,
}

#[derive(Default)]
pub(crate) struct Parsed<'t> {
    pub(crate) nodes: Vec<Node<'t>>,
    /// What is wrong with the template, and where.
    pub(crate) faults: Vec<(&'static str, usize)>,
}

impl<'t> Element<'t> {
    pub(crate) fn get(&self, name: &str) -> Option<&Attribute<'t>> {
        self.attributes.iter().find(|it| it.name == name)
    }
}

/// The tree of a text that has some directives.
pub(crate) fn parse<'t>(text: &'t str, spans: &[Span<'t>]) -> Parsed<'t> {
    let (mut masked, mut done) = (String::with_capacity(text.len()), 0);
    for (range, directive) in spans {
        let is_silent = matches!(
            directive,
            Directive::Nothing | Directive::Open(_) | Directive::Else(_) | Directive::End
        );
        masked.push_str(&text[done..range.start]);
        masked.extend(std::iter::repeat_n(if is_silent { ' ' } else { FILLER }, range.len()));
        done = range.end;
    }
    masked.push_str(&text[done..]);

    let mut builder = Builder::new(&masked, spans);
    let (mut tokens, mut done) = (Tokens::new(&masked, 0, Dialect::Html), 0);
    while let Some((start, token)) = tokens.next().filter(|_| builder.open.len() <= MAX_DEPTH) {
        let has_end_tag = matches!(token, Token::Close(_))
            || matches!(&token, Token::Open(tag) if tag.raw.is_some() && !tag.closes_itself);
        let end = tokens.offset()
            + masked[tokens.offset()..].find('>').filter(|_| has_end_tag).map_or(0, |at| at + 1);
        if matches!(token, Token::Open(_) | Token::Close(_)) {
            builder.text(std::mem::replace(&mut done, end)..start);
        }
        match token {
            Token::Open(tag) => builder.open_tag(&tag, start..end),
            Token::Close(name) => builder.close_tag(name, end),
            Token::Unfinished(_) => {
                builder.parsed.faults.push(("a tag or a comment never ends", start));
            }
            _ => {}
        }
    }
    builder.text(done.min(masked.len())..masked.len());
    builder.finish(masked.len())
}

enum Open<'t> {
    Element(Box<Element<'t>>),
    /// A block, and the end tags in its last branch that are for elements around it.
    Block(Block<'t>, Vec<String>),
    /// An element that an earlier block may have left open.
    Doubtful(String),
}

struct Builder<'m, 't> {
    masked: &'m str,
    spans: &'m [Span<'t>],
    open: Vec<Open<'t>>,
    parsed: Parsed<'t>,
}

impl<'m, 't> Builder<'m, 't> {
    fn new(masked: &'m str, spans: &'m [Span<'t>]) -> Self {
        Self { masked, spans, open: Vec::new(), parsed: Parsed::default() }
    }

    fn finish(mut self, end: usize) -> Parsed<'t> {
        let unended = self.open.iter().filter_map(|it| {
            if let Open::Block(block, _) = it {
                Some(("this block never ends", block.start))
            } else {
                None
            }
        });
        self.parsed.faults.extend(unended);
        if !self.close_from(0, end).is_empty() {
            self.add(Node::Unclosed(end.saturating_sub(1)));
        }
        self.parsed
    }

    fn spans_in(&self, range: &Range<usize>) -> &'m [Span<'t>] {
        let [start, end] = [range.start, range.end]
            .map(|at| self.spans.partition_point(|(span, _)| span.start < at));
        &self.spans[start..end.max(start)]
    }

    fn add(&mut self, node: Node<'t>) {
        let holder = self.open.iter_mut().rev().find_map(|open| match open {
            Open::Element(element) => Some(&mut element.children),
            Open::Block(block, _) => block.branches.last_mut().map(|(_, children)| children),
            Open::Doubtful(_) => None,
        });
        holder.unwrap_or(&mut self.parsed.nodes).push(node);
    }

    fn text(&mut self, range: Range<usize>) {
        let mut at = range.start;
        for (span, directive) in self.spans_in(&range) {
            self.words(at..span.start);
            self.directive(directive, span.start);
            at = span.end;
        }
        self.words(at..range.end);
    }

    fn words(&mut self, range: Range<usize>) {
        if self.masked.get(range.clone()).is_some_and(|text| {
            !text.is_empty()
                && !text.trim_start().starts_with("<!")
                && !text.trim_end().ends_with("-->")
        }) {
            self.add(Node::Text(range));
        }
    }

    fn directive(&mut self, directive: &Directive<'t>, start: usize) {
        let block = self.open.iter().rposition(|it| matches!(it, Open::Block(..)));
        match (directive, block) {
            (Directive::Nothing, _) => {}
            (Directive::Unfinished, _) => self.parsed.faults.push(("this tag never ends", start)),
            (Directive::Open(_), _) if self.open.len() > MAX_DEPTH => {
                self.parsed.faults.push(("its blocks nest too deeply", start));
            }
            (&Directive::Open(opening), _) => {
                let test = if let Opening::If(test) = opening { test } else { "" };
                self.open.push(Open::Block(
                    Block { opening, start, branches: vec![(test, Vec::new())] },
                    Vec::new(),
                ));
            }
            (Directive::Else(_) | Directive::End, None) => {
                self.parsed.faults.push(("no block is open here", start));
            }
            (Directive::Else(test), Some(at)) => {
                self.close_from(at + 1, start);
                if let Some(Open::Block(block, closed)) = self.open.last_mut() {
                    block.branches.push((test, Vec::new()));
                    closed.clear();
                }
            }
            (Directive::End, Some(at)) => self.end_block(at, start),
            _ => self.add(Node::Directive(directive.clone(), start)),
        }
    }

    fn end_block(&mut self, at: usize, start: usize) {
        let mut left_open = self.close_from(at + 1, start);
        let Some(Open::Block(block, mut closed)) = self.open.pop() else { return };
        self.add(Node::Block(block));
        // One that closes a row and opens the next leaves the tree as it was.
        left_open.retain(|name| {
            closed.iter().position(|it| it == name).map(|at| closed.remove(at)).is_none()
        });
        for name in closed {
            self.open.pop_if(|it| matches!(it, Open::Doubtful(own) if *own == name));
        }
        if !left_open.is_empty() {
            self.add(Node::Unclosed(start));
            self.open.extend(left_open.into_iter().rev().map(Open::Doubtful));
        }
    }

    /// Ends all that is open from a depth on, and names the elements that should have had an end tag.
    fn close_from(&mut self, depth: usize, end: usize) -> Vec<String> {
        let mut names = Vec::new();
        while self.open.len() > depth {
            match self.open.pop() {
                Some(Open::Element(mut element)) => {
                    names.extend(
                        (!LEFT_OPEN.contains(&element.name.as_str())).then(|| element.name.clone()),
                    );
                    element.extent.end = end;
                    self.add(Node::Element(element));
                }
                Some(Open::Block(block, _)) => self.add(Node::Block(block)),
                Some(Open::Doubtful(name)) => names.push(name),
                None => {}
            }
        }
        names
    }

    fn close_tag(&mut self, name: &str, end: usize) {
        let name = name.to_ascii_lowercase();
        let is_it = |own: &str| own == name || (name == "x-slot" && own.starts_with("x-slot:"));
        let found = self.open.iter().rposition(|open| match open {
            Open::Element(element) => is_it(&element.name),
            Open::Doubtful(own) => is_it(own),
            Open::Block(..) => true,
        });
        match found.map(|at| (at, &mut self.open[at])) {
            Some((_, Open::Block(_, closed))) => closed.push(name),
            Some((at, _)) => _ = self.close_from(at, end),
            None => {}
        }
    }

    fn is_in(&self, test: impl Fn(&str) -> bool) -> bool {
        matches!(self.open.last(), Some(Open::Element(element)) if test(&element.name))
    }

    fn open_tag(&mut self, tag: &Tag<'_>, extent: Range<usize>) {
        while self.is_in(|open| ends_implicitly(open, tag.name)) {
            self.close_from(self.open.len() - 1, extent.start);
        }
        let is_in_table = self.open.iter().rev().find_map(|it| {
            if let Open::Element(it) = it { Some(it.name == "table") } else { None }
        });
        if tag.is("tr") && is_in_table == Some(true) {
            let body = Element {
                name: "tbody".to_owned(),
                extent: extent.start.saturating_sub(1)..extent.end,
                ..Element::default()
            };
            self.open.push(Open::Element(Box::new(body)));
        }
        let attributes = self.attributes(tag, extent.start);
        let element = Box::new(Element {
            name: tag.name.to_ascii_lowercase(),
            extent,
            attributes,
            raw: tag.raw.clone(),
            children: Vec::new(),
        });
        if tag.closes_itself || tag.raw.is_some() || is_void(tag.name) {
            self.add(Node::Element(element));
        } else {
            self.open.push(Open::Element(element));
        }
    }

    fn attributes(&self, tag: &Tag<'_>, mut at: usize) -> Vec<Attribute<'t>> {
        let mut guards = Vec::new();
        let read = |written: &crate::markup::tokens::Attribute<'_>| {
            let start = written.name.as_ptr().addr() - self.masked.as_ptr().addr();
            for (_, directive) in self.spans_in(&(at..start)) {
                match directive {
                    Directive::Open(Opening::If(test)) => guards.push(*test),
                    Directive::Open(_) => guards.push(""),
                    Directive::Else(test) => {
                        guards.last_mut().into_iter().for_each(|last| *last = test);
                    }
                    Directive::End => _ = guards.pop(),
                    _ => {}
                }
            }
            at = written.range().end;
            let is_directive = written.name.contains(FILLER);
            let range =
                if is_directive { start..start + written.name.len() } else { written.range() };
            let mut inner = Builder::new(self.masked, self.spans);
            inner.text(range.clone());
            let name = if is_directive { String::new() } else { written.name.to_ascii_lowercase() };
            Attribute {
                name,
                value: inner.finish(range.end).nodes,
                range,
                guard: guards.last().copied(),
            }
        };
        tag.attributes.iter().filter(|it| !it.name.is_empty()).map(read).collect()
    }
}
