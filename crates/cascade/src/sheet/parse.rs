//! Walking rules and declarations, and recovering from errors as a browser does.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use cssparser::{ParseError, Parser, ParserInput, Token};
use stylescope_project::doubt::Doubt;
use stylescope_project::limits::Syntax;
use stylescope_project::lines::Lines;
use stylescope_project::{Code, Diagnostic, Location, limits};

use super::declaration::skip_block;
use super::{Declaration, Group, ParseOptions, Rule, Sheet};
use crate::selector::{Grammar, List, Relation, ScopeKind, Simple};

/// How many problems of one sheet are reported one by one.
const MOST_DIAGNOSTICS: usize = 8;

/// What surrounds a list of rules.
#[derive(Clone, Default)]
pub(super) struct Context {
    /// The selectors that declarations here belong to, and where they start.
    pub(super) owner: Option<(List, Location)>,
    /// The selectors that `&` stands for, before any scoping.
    pub(super) parents: Option<List>,
    pub(super) is_in_scope: bool,
    pub(super) is_nested: bool,
    /// Whether any block around it is a style rule's.
    pub(super) is_in_style_rule: bool,
    pub(super) group: Option<Arc<Group>>,
    pub(super) layer: Option<usize>,
}

pub(super) struct Reader<'a> {
    pub(super) sheet: Sheet,
    pub(super) accepts_imports: bool,
    pub(super) has_namespaces: bool,
    text: &'a str,
    lines: Lines,
    options: &'a ParseOptions<'a>,
    local_classes: BTreeSet<String>,
    unreported: usize,
    /// Where the last rule at the top level starts.
    last_rule: usize,
}

pub(super) fn sheet(name: &str, text: &str, options: &ParseOptions<'_>) -> Sheet {
    // A decoder would have taken the byte order mark away. Three spaces keep every offset as it is.
    let unmarked = text.strip_prefix('\u{feff}').map(|rest| format!("   {rest}"));
    let text = unmarked.as_deref().unwrap_or(text);
    let mut reader = Reader::new(name, text, options);
    if reader.is_shallow() {
        reader.contents(&mut Parser::new(&mut ParserInput::new(text)), &Context::default());
        reader.report_unclosed();
    }
    let Reader { mut sheet, local_classes, unreported, .. } = reader;
    sheet.local_classes = local_classes.into_iter().collect();
    if unreported > 0 {
        let message = format!(
            "{unreported} more parts of `{name}` were left out. Mend those above to see them."
        );
        sheet
            .diagnostics
            .push(Diagnostic::of(Code::SyntaxError, message).without_doubt().in_file(name));
    }
    sheet
}

impl Declaration {
    /// The declarations of a `style` attribute.
    pub(crate) fn parse_inline(text: &str, source: &Location) -> Result<Vec<Self>, Diagnostic> {
        limits::check_depth(text, Syntax::Css)?;
        Ok(Self::parse_list(&mut Parser::new(&mut ParserInput::new(text)), text, |_| {
            source.clone()
        }))
    }

    /// The declarations of a block that holds no rules.
    pub(super) fn parse_list(
        input: &mut Parser<'_, '_>,
        text: &str,
        source_at: impl Fn(usize) -> Location,
    ) -> Vec<Self> {
        let mut declarations = Vec::new();
        while !input.is_exhausted() {
            input.skip_whitespace();
            match input.try_parse(|input| Self::parse(input, text, &source_at)) {
                Ok(declaration) => declarations.push(declaration),
                Err(()) => _ = prelude(input, true),
            }
        }
        declarations
    }
}

/// Reads up to a block, the end, or a semicolon if that counts. Says whether a block was opened.
pub(super) fn prelude<'i>(input: &mut Parser<'i, '_>, ends_at_semicolon: bool) -> (&'i str, bool) {
    let start = input.position();
    let mut end = start;
    while let Ok(token) = input.next() {
        match token {
            Token::CurlyBracketBlock => return (input.slice(start..end), true),
            Token::Semicolon if ends_at_semicolon => break,
            Token::Function(_) | Token::ParenthesisBlock | Token::SquareBracketBlock => {
                skip_block(input);
            }
            _ => {}
        }
        end = input.position();
    }
    (input.slice(start..end), false)
}

/// The opener of the innermost block or comment that reaches the `end` of a text that ends with `;`.
fn unclosed(input: &mut Parser<'_, '_>, end: usize) -> Option<Range<usize>> {
    loop {
        let start = input.position().byte_index();
        let token = input.next_including_whitespace_and_comments().ok()?.clone();
        let (opener, inner) = match token {
            Token::Comment(_) => (start..start + "/*".len(), None),
            Token::BadUrl(_) => (start..start + "url(".len(), None),
            Token::Function(_)
            | Token::ParenthesisBlock
            | Token::SquareBracketBlock
            | Token::CurlyBracketBlock => {
                let opener = start..input.position().byte_index();
                let inner = input
                    .parse_nested_block(|input| Ok::<_, ParseError<'_, ()>>(unclosed(input, end)));
                (opener, inner.ok().flatten())
            }
            _ => continue,
        };
        if input.position().byte_index() == end {
            return inner.or(Some(opener));
        }
    }
}

impl<'a> Reader<'a> {
    fn new(name: &str, text: &'a str, options: &'a ParseOptions<'a>) -> Self {
        Self {
            sheet: Sheet {
                name: name.into(),
                scoping: options.scoping.clone(),
                ..Sheet::default()
            },
            accepts_imports: true,
            has_namespaces: false,
            text,
            lines: Lines::new(text),
            options,
            local_classes: BTreeSet::new(),
            unreported: 0,
            last_rule: 0,
        }
    }

    fn is_shallow(&mut self) -> bool {
        let Err(too_deep) = limits::check_depth(self.text, Syntax::Css) else { return true };
        let source = self.source_of(too_deep.line.unwrap_or(1));
        self.report(&source, too_deep);
        false
    }

    /// Reports the innermost block or comment that only the end of the text closes.
    fn report_unclosed(&mut self) {
        let text = format!("{}\n;", &self.text[self.last_rule..]);
        let mut input = ParserInput::new(&text);
        let Some(opener) = unclosed(&mut Parser::new(&mut input), text.len()) else { return };
        let message = format!(
            "`{}` is never closed, so a browser takes the rest of the file to be inside it.",
            excerpt(text.get(opener.clone()).unwrap_or_default())
        );
        let source = self.source_at(self.last_rule + opener.start);
        self.report(
            &source,
            Diagnostic::of(Code::SyntaxError, message).caused_by(Code::SyntaxError),
        );
    }

    fn source_of(&self, line: u32) -> Location {
        let mapped = self.options.origin.and_then(|origin| origin(line));
        mapped.unwrap_or_else(|| Location::new(self.sheet.name.clone(), line))
    }

    fn source_at(&self, offset: usize) -> Location {
        self.source_of(self.lines.line_of(offset))
    }

    pub(super) fn report(&mut self, source: &Location, diagnostic: Diagnostic) {
        // A browser drops what does not parse too, so the answers stay exact.
        let diagnostic = if diagnostic.code == Code::SyntaxError {
            diagnostic.without_doubt()
        } else {
            diagnostic
        };
        if Doubt::of(&diagnostic).is_none() {
            self.sheet.faults.push(diagnostic.clone().at(source));
        }
        if self.sheet.diagnostics.len() < MOST_DIAGNOSTICS || Doubt::of(&diagnostic).is_some() {
            self.sheet.diagnostics.push(diagnostic.at(source));
        } else {
            self.unreported += 1;
        }
    }

    pub(super) fn is_module(&self) -> bool {
        self.options.scoping.as_ref().is_some_and(|scoping| scoping.kind == ScopeKind::Module)
    }

    pub(super) fn grammar<'c>(&'c self, context: &'c Context) -> Grammar<'c> {
        let relation = match &context.parents {
            Some(parents) => Relation::Nested(parents),
            None if context.is_in_scope => Relation::Scoped,
            None => Relation::Absolute,
        };
        Grammar {
            relation,
            scoping: self.options.scoping.as_ref(),
            has_namespaces: self.has_namespaces,
            ..Grammar::default()
        }
    }

    /// Reads the block that was just opened.
    pub(super) fn block(&mut self, input: &mut Parser<'_, '_>, context: &Context) {
        _ = input.parse_nested_block(|input| {
            self.contents(input, &Context { is_nested: true, ..context.clone() });
            Ok::<_, ParseError<'_, ()>>(())
        });
    }

    /// The declarations in the block that was just opened.
    pub(super) fn descriptors(&self, input: &mut Parser<'_, '_>) -> Vec<Declaration> {
        let list = |input: &mut Parser<'_, '_>| {
            Declaration::parse_list(input, self.text, |offset| self.source_at(offset))
        };
        input
            .parse_nested_block(|input| Ok::<_, ParseError<'_, ()>>(list(input)))
            .unwrap_or_default()
    }

    fn contents(&mut self, input: &mut Parser<'_, '_>, context: &Context) {
        let mut run = Vec::new();
        loop {
            input.skip_whitespace();
            let start = input.state();
            let offset = start.position().byte_index();
            let token = input.next();
            if token.is_ok() && !context.is_nested {
                self.last_rule = offset;
            }
            match token {
                Err(_) => break,
                Ok(Token::Semicolon) if context.owner.is_some() => {}
                Ok(Token::CDO | Token::CDC) if !context.is_nested => {}
                Ok(Token::AtKeyword(name)) => {
                    let name = name.to_ascii_lowercase();
                    self.flush(&mut run, context);
                    self.at_rule(input, &name, &self.source_at(offset), context);
                }
                Ok(_) => {
                    input.reset(&start);
                    let declaration = |input: &mut Parser<'_, '_>| {
                        Declaration::parse(input, self.text, |offset| self.source_at(offset))
                    };
                    match context.owner.as_ref().and_then(|_| input.try_parse(declaration).ok()) {
                        Some(declaration)
                            if self.is_module() && declaration.name() == "composes" => {}
                        Some(declaration) => run.push(declaration),
                        None => self.style_rule(input, &self.source_at(offset), context, &mut run),
                    }
                }
            }
        }
        self.flush(&mut run, context);
    }

    /// Makes a rule of the declarations that have been read since the last one.
    fn flush(&mut self, run: &mut Vec<Declaration>, context: &Context) {
        if let Some((selectors, source)) = context.owner.clone().filter(|_| !run.is_empty()) {
            let mut declarations = std::mem::take(run);
            declarations.shrink_to_fit();
            self.sheet.rules.push(Rule {
                selectors,
                declarations,
                group: context.group.clone(),
                layer: context.layer,
                source,
            });
        }
    }

    fn style_rule(
        &mut self,
        input: &mut Parser<'_, '_>,
        source: &Location,
        context: &Context,
        run: &mut Vec<Declaration>,
    ) {
        let (text, has_block) = prelude(input, context.owner.is_some());
        if !has_block {
            // `*zoom: 1` is meant for Internet Explorer, and `--color-*: initial` for Tailwind.
            if !text.starts_with('*') && !text.starts_with("--") {
                let message = format!(
                    "`{}` is neither a declaration nor a rule, so a browser skips it.",
                    excerpt(text)
                );
                let cause = if context.owner.is_some() {
                    Code::DroppedDeclaration
                } else {
                    Code::DroppedRule
                };
                self.report(source, Diagnostic::of(Code::SyntaxError, message).caused_by(cause));
            }
            return;
        }
        if self.is_module() && (text == ":export" || text.starts_with(":import(")) {
            return;
        }
        let Some(parents) = self.selectors(text, source, context) else { return };
        self.flush(run, context);
        self.accepts_imports = false;
        let [selectors, parents] = match &self.options.scoping {
            Some(scoping) => {
                scoping.confine(&parents, self.options.marking, context.parents.as_ref())
            }
            None => [parents.clone(), parents],
        };
        self.block(
            input,
            &Context {
                owner: Some((selectors, source.clone())),
                parents: Some(parents),
                is_in_style_rule: true,
                ..context.clone()
            },
        );
    }

    /// Parses a selector list, and reports one that no browser would accept.
    pub(super) fn selectors(
        &mut self,
        text: &str,
        source: &Location,
        context: &Context,
    ) -> Option<List> {
        match self.grammar(context).parse(text) {
            Ok(list) => {
                if self.is_module() {
                    self.note_local_classes(&list);
                }
                return Some(list);
            }
            Err(invalid) if invalid.is_foreign => {}
            Err(invalid) => {
                let message =
                    format!("A browser drops the rule `{}`: {}.", excerpt(text), invalid.reason);
                self.report(
                    source,
                    Diagnostic::of(Code::SyntaxError, message).suggesting(invalid.suggestions),
                );
            }
        }
        None
    }

    fn note_local_classes(&mut self, list: &List) {
        for selector in list.iter() {
            selector.walk(&mut |simple| {
                if let Simple::Class(name, Some(_)) = simple {
                    self.local_classes.insert(name.to_string());
                }
            });
        }
    }
}

/// The start of a text, on one line.
pub fn excerpt(text: &str) -> String {
    const LONGEST: usize = 80;
    let words: Vec<&str> = text.split_whitespace().take(LONGEST).collect();
    let line = words.join(" ");
    match line.char_indices().nth(LONGEST) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => line,
    }
}
