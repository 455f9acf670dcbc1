//! The tags and blocks of a template, in order.

use std::ops::Range;

use super::Dialect;

const LONGEST_SERVER_TAG: usize = 512;
const RAW_TEXT: [&str; 5] = ["script", "style", "textarea", "title", "noscript"];
const ANGULAR_BLOCKS: [&str; 11] = [
    "case",
    "default",
    "defer",
    "else",
    "empty",
    "error",
    "for",
    "if",
    "loading",
    "placeholder",
    "switch",
];

#[derive(Debug)]
pub(crate) struct Attribute<'a> {
    pub(crate) name: &'a str,
    /// Without its quotes, but with any braces.
    pub(crate) value: &'a str,
    /// Where the value starts.
    pub(crate) offset: usize,
}

impl Attribute<'_> {
    pub(crate) fn range(&self) -> Range<usize> {
        self.offset..self.offset + self.value.len()
    }
}

#[derive(Debug)]
pub(crate) struct Tag<'a> {
    pub(crate) name: &'a str,
    pub(crate) attributes: Vec<Attribute<'a>>,
    pub(crate) closes_itself: bool,
    /// The content of an element that holds no markup. Its end tag is consumed with it.
    pub(crate) raw: Option<Range<usize>>,
}

impl<'a> Tag<'a> {
    pub(crate) fn get(&self, name: &str) -> Option<&'a str> {
        let found = self.attributes.iter().find(|it| it.name.eq_ignore_ascii_case(name));
        found.map(|attribute| attribute.value)
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.get(name).is_some()
    }

    pub(crate) fn is(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name)
    }
}

#[derive(Debug)]
pub(crate) enum Token<'a> {
    Open(Tag<'a>),
    Close(&'a str),
    /// What is between Svelte's braces.
    Mustache(&'a str),
    /// The `{` of an Astro expression or of an Angular block.
    OpenBrace,
    CloseBrace,
    /// The text ends inside the named thing.
    Unfinished(&'static str),
}

pub(crate) struct Tokens<'a> {
    text: &'a str,
    at: usize,
    dialect: Dialect,
}

impl<'a> Iterator for Tokens<'a> {
    /// A token and where it starts.
    type Item = (usize, Token<'a>);

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let start = self.at + self.rest().find(['<', '{', '}', '@'])?;
            self.at = start + 1;
            if let Some(token) = self.token_after(self.text.as_bytes()[start]) {
                return Some((start, token));
            }
        }
    }
}

impl<'a> Tokens<'a> {
    pub(crate) fn new(text: &'a str, at: usize, dialect: Dialect) -> Self {
        Self { text, at, dialect }
    }

    /// Where the last token ends.
    pub(crate) fn offset(&self) -> usize {
        self.at
    }

    fn rest(&self) -> &'a str {
        self.text.get(self.at..).unwrap_or_default()
    }

    fn take_while(&mut self, keep: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let taken = &rest[..rest.find(|next| !keep(next)).unwrap_or(rest.len())];
        self.at += taken.len();
        taken
    }

    /// Moves past `end`, or to the end of the text if it never comes.
    fn skip_past(&mut self, end: &str) -> Option<()> {
        let found = self.rest().find(end);
        self.at = found.map_or(self.text.len(), |at| self.at + at + end.len());
        found.map(|_| ())
    }

    /// Moves past the bracket that closes the one just read, and gives what is between them.
    fn bracketed(&mut self) -> Option<&'a str> {
        let rest = self.rest();
        let end = closing_bracket(rest);
        self.at = end.map_or(self.text.len(), |end| self.at + end + 1);
        Some(&rest[..end?])
    }

    fn token_after(&mut self, mark: u8) -> Option<Token<'a>> {
        let rest = self.rest();
        match (mark, self.dialect) {
            (b'<', _) if rest.starts_with("!--") => {
                self.skip_past("-->").is_none().then_some(Token::Unfinished("a comment"))
            }
            (b'<', _) if rest.starts_with('/') => {
                let name = self.take_while(|next| next != '>' && !next.is_whitespace());
                Some(Token::Close(&name[1..]))
            }
            (b'<', _) if rest.starts_with(|next: char| next.is_ascii_alphabetic()) => {
                Some(self.tag().map_or(Token::Unfinished("a tag"), Token::Open))
            }
            (b'{', Dialect::Svelte) => {
                Some(self.bracketed().map_or(Token::Unfinished("an expression"), Token::Mustache))
            }
            (b'{', Dialect::Astro) if rest.starts_with("/*") => self.bracketed().and(None),
            (b'{', Dialect::Astro) => Some(Token::OpenBrace),
            (b'{', _) if rest.starts_with('{') => {
                self.at += rest
                    .bytes()
                    .take(2048)
                    .position(|next| next == b'}')
                    .map_or(0, |at| if rest[at..].starts_with("}}") { at + 2 } else { 0 });
                None
            }
            (b'}', Dialect::Astro | Dialect::Html) => Some(Token::CloseBrace),
            (b'@', Dialect::Html) => self.angular_block(),
            _ => None,
        }
    }

    fn angular_block(&mut self) -> Option<Token<'a>> {
        let words = self.take_while(|next| next.is_ascii_lowercase() || next == ' ');
        ANGULAR_BLOCKS.contains(&words.split(' ').next()?).then_some(())?;
        if self.rest().starts_with('(') {
            self.at += 1;
            self.bracketed()?;
        }
        self.take_while(char::is_whitespace);
        self.rest().starts_with('{').then_some(Token::OpenBrace)
    }

    fn tag(&mut self) -> Option<Tag<'a>> {
        let name = self.take_while(|next| !next.is_whitespace() && !matches!(next, '/' | '>'));
        let mut tag = Tag { name, attributes: Vec::new(), closes_itself: false, raw: None };
        loop {
            tag.closes_itself =
                self.take_while(|next| next.is_whitespace() || next == '/').ends_with('/');
            if self.rest().chars().next()? == '>' {
                break;
            }
            tag.attributes.push(self.attribute()?);
        }
        self.at += 1;
        let is_foreign_template = self.dialect == Dialect::Vue
            && name == "template"
            && tag.get("lang").is_some_and(|language| language != "html");
        let is_raw = match self.dialect {
            Dialect::Html => RAW_TEXT.iter().any(|raw| tag.is(raw)),
            _ => RAW_TEXT.contains(&name) || is_foreign_template,
        };
        if is_raw {
            tag.raw = Some(if tag.closes_itself { self.at..self.at } else { self.raw_text(name)? });
        }
        Some(tag)
    }

    fn raw_text(&mut self, name: &str) -> Option<Range<usize>> {
        let start = self.at;
        loop {
            self.skip_past("</")?;
            if self.rest().get(..name.len()).is_some_and(|it| it.eq_ignore_ascii_case(name)) {
                return Some(start..self.at - 2);
            }
        }
    }

    /// Moves past the rest of a `{% ... %}` or `{{ ... }}`, whose quotes do not end an attribute.
    fn skip_server_tag(&mut self) {
        let rest = self.rest();
        let end = match rest.bytes().next() {
            Some(b'%') => "%}",
            Some(b'{') => "}}",
            _ => return,
        };
        let inside = &rest[..rest.floor_char_boundary(LONGEST_SERVER_TAG)];
        let inside = inside.split(['<', '>', '\n']).next().unwrap_or(inside);
        self.at += inside.find(end).map_or(0, |at| at + end.len());
    }

    fn attribute(&mut self) -> Option<Attribute<'a>> {
        let mut name = "";
        if !(self.dialect.has_braces() && self.rest().starts_with('{')) {
            name =
                self.take_while(|next| !next.is_whitespace() && !matches!(next, '=' | '/' | '>'));
            let end = self.at;
            self.take_while(char::is_whitespace);
            if !self.rest().starts_with('=') {
                return Some(Attribute { name, value: "", offset: end });
            }
            self.at += 1;
            self.take_while(char::is_whitespace);
        }
        let quote = self.rest().chars().next().filter(|next| matches!(next, '"' | '\''));
        self.at += usize::from(quote.is_some());
        let offset = self.at;
        let reads_braces =
            self.dialect == Dialect::Svelte || (self.dialect == Dialect::Astro && quote.is_none());
        loop {
            let next = self.rest().chars().next()?;
            let ends_bare = next.is_whitespace()
                || next == '>'
                || (self.dialect != Dialect::Html && self.rest().starts_with("/>"));
            if quote.map_or(ends_bare, |quote| next == quote) {
                break;
            }
            self.at += next.len_utf8();
            if next == '{' && reads_braces {
                self.bracketed()?;
            } else if next == '{' && self.dialect == Dialect::Html {
                self.skip_server_tag();
            }
        }
        let value = &self.text[offset..self.at];
        self.at += usize::from(quote.is_some());
        Some(Attribute { name, value, offset })
    }
}

/// Where the bracket that was opened just before `script` closes.
pub(crate) fn closing_bracket(script: &str) -> Option<usize> {
    let bytes = script.as_bytes();
    let (mut depth, mut at) = (0_usize, 0);
    while let Some(&byte) = bytes.get(at) {
        let rest = &script.as_bytes()[at + 1..];
        let line = || rest.iter().take_while(|&&next| next != b'\n');
        match byte {
            b'\\' => at += 1,
            b'{' | b'(' => depth += 1,
            b'}' | b')' if depth == 0 => return Some(at),
            b'}' | b')' => depth -= 1,
            b'/' if rest.starts_with(b"*") => at += script[at..].find("*/")? + 1,
            b'/' if rest.starts_with(b"/ ") => at += line().count(),
            // A quote that its line does not close is in a pattern or in text.
            b'"' | b'\'' => {
                let is_end =
                    |(end, next): &(usize, &u8)| **next == byte && bytes[at + end] != b'\\';
                at += line().enumerate().find(is_end).map_or(0, |(end, _)| end + 1);
            }
            _ => {}
        }
        at += 1;
    }
    None
}
