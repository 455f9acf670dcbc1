//! Parsing JavaScript and TypeScript. Scripts are read, never run.

pub(crate) mod calls;
mod depth;
pub(crate) mod literal;
pub(crate) mod mode;

use std::path::Path;

use oxc_allocator::Allocator;
use oxc_ast::ast::{BinaryOperator, Expression, Program};
use oxc_parser::{ParseOptions, Parser};
use oxc_span::{LabeledSpan, SourceType, Span};
use stylescope_project::lines::Lines;
use stylescope_project::{Code, Diagnostic, paths};

/// The extensions of scripts, in the order that a bundler tries them.
pub(crate) const EXTENSIONS: [&str; 8] = ["mjs", "js", "mts", "ts", "jsx", "tsx", "cjs", "cts"];

/// Which syntax a script has beyond JavaScript's.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Flavor {
    Jsx,
    Ts,
    Tsx,
}

impl Flavor {
    pub(crate) fn of(path: &Path) -> Self {
        if paths::has_extension(path, &["ts", "mts", "cts"]) {
            Self::Ts
        } else if paths::has_extension(path, &["tsx"]) {
            Self::Tsx
        } else {
            Self::Jsx
        }
    }

    fn source_type(self) -> SourceType {
        match self {
            Self::Jsx => SourceType::jsx(),
            Self::Ts => SourceType::ts(),
            Self::Tsx => SourceType::tsx(),
        }
        .with_unambiguous(true)
    }
}

/// A piece of a file, which knows the file's line for each of its bytes.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Excerpt<'a> {
    pub(crate) text: &'a str,
    start: usize,
    lines: &'a Lines,
}

impl<'a> Excerpt<'a> {
    pub(crate) fn whole(text: &'a str, lines: &'a Lines) -> Self {
        Self { text, start: 0, lines }
    }

    pub(crate) fn slice(self, range: std::ops::Range<usize>) -> Self {
        Self { start: self.start + range.start, text: self.text.get(range).unwrap_or(""), ..self }
    }

    /// Another text in the same place.
    pub(crate) fn with_text<'b>(self, text: &'b str) -> Excerpt<'b>
    where
        'a: 'b,
    {
        Excerpt { text, ..self }
    }

    /// Where this is in the file.
    pub(crate) fn extent(&self) -> std::ops::Range<usize> {
        self.start..self.start + self.text.len()
    }

    /// Where a node of this excerpt is in the file.
    pub(crate) fn range(&self, span: Span) -> std::ops::Range<usize> {
        self.start + span.start as usize..self.start + span.end as usize
    }

    pub(crate) fn line_at(&self, offset: usize) -> u32 {
        self.lines.line_of(self.start + offset)
    }

    pub(crate) fn line(&self, span: Span) -> u32 {
        self.line_at(span.start as usize)
    }

    /// Parses this as a script for `read`. A fault has its line but no file.
    pub(crate) fn parse<T: Send>(
        &self,
        flavor: Flavor,
        read: impl for<'p> FnOnce(&'p Program<'p>) -> T + Send,
    ) -> Result<T, Diagnostic> {
        let parsed = depth::with_room_for(self.text, || {
            let allocator = Allocator::default();
            let options =
                ParseOptions { allow_return_outside_function: true, ..ParseOptions::default() };
            let parse = |flavor: Flavor| {
                Parser::new(&allocator, self.text, flavor.source_type())
                    .with_options(options)
                    .parse()
            };
            let parsed = parse(flavor);
            if !parsed.panicked {
                return Ok(read(allocator.alloc(parsed.program)));
            }
            // Flow's annotations, which react-scripts accepts, are mostly TypeScript's.
            let retried = (flavor == Flavor::Jsx).then(|| parse(Flavor::Tsx));
            if let Some(typed) = retried.filter(|typed| !typed.panicked) {
                return Ok(read(allocator.alloc(typed.program)));
            }
            let error = parsed.diagnostics.last();
            let offset =
                error.and_then(|error| error.labels.first()).map_or(0, LabeledSpan::offset);
            let cause = error.map_or("it is malformed", |error| &error.message);
            let message = format!(
                "The script cannot be parsed ({cause}), so its elements and some of its styles may be missing."
            );
            Err(Diagnostic::of(Code::SyntaxError, message).at_line(self.line_at(offset as usize)))
        });
        parsed.map_err(|deep| deep.at_line(self.line_at(0)))?
    }

    /// Parses this as one expression for `read`, if it is one.
    pub(crate) fn parse_expression<T: Send>(
        &self,
        read: impl for<'p> FnOnce(&'p Expression<'p>) -> T + Send,
    ) -> Option<T> {
        let parsed = depth::with_room_for(self.text, || {
            let allocator = Allocator::default();
            let parser = Parser::new(&allocator, self.text, SourceType::tsx());
            Some(read(allocator.alloc(parser.parse_expression().ok()?)))
        });
        parsed.ok()?
    }
}

/// The last name in a callee or a tag: `resolve` for `path.resolve`.
pub(crate) fn last_name<'a>(expression: &'a Expression<'a>) -> Option<&'a str> {
    match expression.get_inner_expression() {
        Expression::Identifier(identifier) => Some(identifier.name.as_str()),
        other => other.as_member_expression()?.static_property_name(),
    }
}

/// The text of a string, or of a template with nothing interpolated.
pub(crate) fn plain_text<'a>(expression: &'a Expression<'a>) -> Option<&'a str> {
    match expression.get_inner_expression() {
        Expression::StringLiteral(text) => Some(text.value.as_str()),
        Expression::TemplateLiteral(template) => template.single_quasi().map(|text| text.as_str()),
        _ => None,
    }
}

/// A part of a string that is put together at run time.
#[derive(Clone, Copy)]
pub(crate) enum Piece<'a> {
    Text(&'a str, Span),
    Hole(&'a Expression<'a>),
}

/// The parts of a string, a template or a sum. Any other expression is one hole.
pub(crate) fn pieces<'a>(expression: &'a Expression<'a>) -> Vec<Piece<'a>> {
    match expression.get_inner_expression() {
        Expression::StringLiteral(text) => vec![Piece::Text(text.value.as_str(), text.span)],
        Expression::TemplateLiteral(template) => {
            let parts = template.quasis.iter().enumerate().flat_map(|(at, quasi)| {
                let text = Piece::Text(quasi.value.raw.as_str(), quasi.span);
                std::iter::once(text).chain(template.expressions.get(at).map(Piece::Hole))
            });
            parts.filter(|piece| !matches!(piece, Piece::Text("", _))).collect()
        }
        Expression::BinaryExpression(sum) if sum.operator == BinaryOperator::Addition => {
            let mut all = pieces(&sum.left);
            all.extend(pieces(&sum.right));
            all
        }
        other => vec![Piece::Hole(other)],
    }
}

/// The text of a string, with a `*` for each part that is computed.
pub(crate) fn starred<'a>(expression: &'a Expression<'a>) -> String {
    let text = |piece| if let Piece::Text(text, _) = piece { text } else { "*" };
    pieces(expression).into_iter().map(text).collect()
}
