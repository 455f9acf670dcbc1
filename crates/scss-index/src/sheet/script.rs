//! Finding the variables and calls in SassScript.
//!
//! The parser keeps SassScript in many shapes, and as bare tokens where it has no grammar for it,
//! so references are read from the text of each span, whose comments are already blank.

use std::ops::Range;

use stylescope_project::limits::MAX_DEPTH;

use super::{Arguments, Name, Reach, Reference, Source};
use crate::Kind;
use crate::name::is_name_byte;

/// The functions whose contents Sass passes through as text, with or without a vendor's prefix.
const TEXT_FUNCTIONS: [&str; 3] = ["element", "expression", "type"];

pub(super) struct Scanner<'a> {
    source: &'a Source,
    /// The code up to the end of the span.
    code: &'a str,
    at: usize,
    depth: usize,
    found: Vec<Reference>,
}

impl<'a> Scanner<'a> {
    fn new(source: &'a Source, span: Range<usize>) -> Self {
        let code = source.code.get(..span.end).unwrap_or_default();
        Self { source, code, at: span.start, depth: 0, found: Vec::new() }
    }

    /// The references in an expression.
    pub(super) fn script(source: &'a Source, span: Range<usize>, reach: Reach) -> Vec<Reference> {
        let mut scanner = Self::new(source, span);
        scanner.expression(b"", reach);
        scanner.found
    }

    /// The references in the `#{...}` of a selector, a name or a custom property's value.
    pub(super) fn text(source: &'a Source, span: Range<usize>, reach: Reach) -> Vec<Reference> {
        let mut scanner = Self::new(source, span);
        scanner.text_until(None, reach);
        scanner.found
    }

    /// The arguments in a bracketed list, and the references in them.
    pub(super) fn call(
        source: &'a Source,
        span: Range<usize>,
        reach: Reach,
    ) -> (Arguments, Vec<Reference>) {
        let mut scanner = Self::new(source, span);
        scanner.skip_space();
        let arguments =
            if scanner.eat("(") { scanner.arguments(reach) } else { Arguments::default() };
        (arguments, scanner.found)
    }

    fn rest(&self) -> &'a [u8] {
        self.code.as_bytes().get(self.at..).unwrap_or_default()
    }

    fn since(&self, start: usize) -> &'a str {
        self.code.get(start..self.at).unwrap_or_default()
    }

    fn eat(&mut self, text: &str) -> bool {
        let is_there = self.rest().starts_with(text.as_bytes());
        self.at += if is_there { text.len() } else { 0 };
        is_there
    }

    fn skip_space(&mut self) {
        self.at += self.rest().iter().take_while(|byte| byte.is_ascii_whitespace()).count();
    }

    fn word(&mut self) -> &'a str {
        let start = self.at;
        loop {
            match self.rest() {
                [b'\\', _, ..] => self.at += 2,
                [byte, ..] if is_name_byte(*byte) => self.at += 1,
                _ => return self.since(start),
            }
        }
    }

    /// Reads up to one of `ends`, which is left unread.
    fn expression(&mut self, ends: &[u8], mut reach: Reach) {
        // The depth check passed, but it may have taken for text what is read here as brackets.
        if self.depth > 2 * MAX_DEPTH {
            self.at = self.code.len();
            return;
        }
        self.depth += 1;
        while let Some(&byte) = self.rest().first().filter(|byte| !ends.contains(byte)) {
            let start = self.at;
            match self.rest() {
                [b'$', ..] => self.variable(None, reach),
                [b'#', b'{', ..] => {
                    self.interpolation(reach);
                    self.word();
                }
                [b'#' | b'!' | b'0'..=b'9', ..] | [b'-', b'0'..=b'9', ..] => {
                    self.at += 1;
                    self.word();
                }
                [b'"' | b'\'', ..] => {
                    self.at += 1;
                    self.text_until(Some(byte), reach);
                }
                [b'(' | b'[', ..] => {
                    self.at += 1;
                    self.expression(b")]", reach);
                    self.at += 1;
                }
                [b'-', next, ..] if !is_name_byte(*next) => self.at += 1,
                _ => match self.word() {
                    "" => self.at += 1,
                    "and" | "or" => reach = reach.max(self.after_test(Reach::Maybe)),
                    "not" => {}
                    _ => self.after_word(start, reach),
                },
            }
        }
        self.depth -= 1;
    }

    /// `reach`, or `Guarded` if a function such as `variable-exists()` was just asked.
    fn after_test(&self, reach: Reach) -> Reach {
        let mut recent = self.found.iter().rev().take(8);
        if recent.any(|call| call.name.text.ends_with("exists")) { Reach::Guarded } else { reach }
    }

    fn after_word(&mut self, start: usize, reach: Reach) {
        let word = self.since(start);
        match self.rest() {
            [b'(', ..] => self.function(None, start, reach),
            [b'.', b'$', ..] => {
                self.at += 1;
                self.variable(Some(word), reach);
            }
            [b'.', next, ..] if is_name_byte(*next) && !next.is_ascii_digit() => {
                self.at += 1;
                let start = self.at;
                self.word();
                if self.rest().starts_with(b"(") {
                    self.function(Some(word), start, reach);
                }
            }
            [b':', ..] if word.to_ascii_lowercase().ends_with("progid") => {
                self.text_until(Some(b')'), reach);
            }
            _ => {}
        }
    }

    fn variable(&mut self, namespace: Option<&str>, reach: Reach) {
        let start = self.at;
        self.at += 1;
        if !self.word().is_empty() {
            self.record(Kind::Variable, namespace, start..self.at, Arguments::default(), reach);
        }
    }

    fn function(&mut self, namespace: Option<&str>, start: usize, reach: Reach) {
        let (name, span) = (self.since(start), start..self.at);
        self.at += 1;
        if namespace.is_none() && self.holds_text(name) {
            return self.text_until(Some(b')'), reach);
        }
        // `if()` evaluates only the branch that it takes.
        let is_lazy = namespace.is_none() && name == "if";
        let arguments = self.arguments(if is_lazy { reach.max(Reach::Maybe) } else { reach });
        self.record(Kind::Function, namespace, span, arguments, reach);
    }

    fn holds_text(&self, function: &str) -> bool {
        let unprefixed = function.strip_prefix('-').and_then(|name| name.split_once('-'));
        let name = unprefixed.map_or(function, |(_, name)| name).to_ascii_lowercase();
        if name == "url" {
            let first = self.rest().iter().find(|byte| b"$\"'()#".contains(byte));
            return matches!(first, Some(b')' | b'#'));
        }
        TEXT_FUNCTIONS.contains(&name.as_str()) || (name == "calc" && unprefixed.is_some())
    }

    /// Reads from after a `(` through its `)`.
    fn arguments(&mut self, mut reach: Reach) -> Arguments {
        let mut arguments = Arguments::default();
        loop {
            self.skip_space();
            let keyword = self.keyword();
            let start = self.at;
            self.expression(b",)", reach);
            let value = self.since(start).trim_end();
            match (keyword, value.strip_suffix("...")) {
                (Some(name), _) => arguments.named.push(name),
                (None, Some(spread)) => arguments.spreads.push(spread.trim_end().to_owned()),
                (None, None) => arguments.positional += usize::from(!value.is_empty()),
            }
            if !self.eat(",") {
                self.at += 1;
                return arguments;
            }
            if reach == Reach::Maybe {
                reach = self.after_test(reach);
            }
        }
    }

    fn keyword(&mut self) -> Option<Name> {
        let start = self.at;
        if self.eat("$") && !self.word().is_empty() {
            let name = self.source.name(self.since(start), start..self.at);
            self.skip_space();
            if self.eat(":") {
                return Some(name);
            }
        }
        self.at = start;
        None
    }

    /// Reads through `end`, or to the end of the span.
    fn text_until(&mut self, end: Option<u8>, reach: Reach) {
        let mut open = 0;
        loop {
            match self.rest() {
                [] => return,
                [b'\\', ..] => self.at += 2,
                [b'#', b'{', ..] => self.interpolation(reach),
                [byte, ..] => {
                    self.at += 1;
                    if Some(*byte) == end && open == 0 {
                        return;
                    }
                    if end == Some(b')') {
                        open += i32::from(*byte == b'(') - i32::from(*byte == b')');
                    }
                }
            }
        }
    }

    fn interpolation(&mut self, reach: Reach) {
        self.at += 2;
        self.expression(b"}", reach);
        self.at += 1;
    }

    fn record(
        &mut self,
        kind: Kind,
        namespace: Option<&str>,
        span: Range<usize>,
        arguments: Arguments,
        reach: Reach,
    ) {
        let text = self.code.get(span.clone()).unwrap_or_default();
        self.found.push(Reference {
            kind,
            namespace: namespace.map(str::to_owned),
            line: self.source.lines.line_of(span.start),
            // Escapes are not decoded, so such a name proves nothing by being unknown.
            reach: if text.contains('\\') { Reach::Guarded } else { reach },
            name: self.source.name(text, span),
            arguments,
            has_content: false,
            is_for_message: false,
        });
    }
}

/// An expression on one line: white space outside strings is collapsed.
pub(super) fn one_line(code: &str) -> String {
    let mut line = String::with_capacity(code.len());
    let (mut quote, mut is_escaped, mut has_gap) = (None, false, false);
    for c in code.trim().chars() {
        if quote.is_none() && !is_escaped && c.is_ascii_whitespace() {
            has_gap = true;
            continue;
        }
        if std::mem::take(&mut has_gap) && !line.ends_with('(') && !matches!(c, ')' | ',') {
            line.push(' ');
        }
        line.push(c);
        match c {
            _ if is_escaped => is_escaped = false,
            '\\' => is_escaped = true,
            '"' | '\'' if quote.is_none() => quote = Some(c),
            _ if quote == Some(c) => quote = None,
            _ => {}
        }
    }
    line
}
