//! One Sass file, reduced to what the index needs: what it loads, declares and refers to.

mod comments;
mod declaration;
mod guard;
mod indented;
mod lower;
mod part;
mod rules;
mod script;
mod statement;

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use oxc_css_parser::{Allocator, ParserBuilder, ast};
use stylescope_project::cache::Cache;
use stylescope_project::lines::Lines;
use stylescope_project::{Code, Diagnostic, View, limits};

use self::comments::Comments;
pub use self::comments::Doc;
pub(crate) use self::declaration::Target;
pub use self::declaration::{Declaration, Param};
use self::guard::Refusal;
use self::lower::{Lowered, Lowering};
pub(crate) use self::part::{Part, Role};
pub(crate) use self::statement::{
    Arguments, Forward, Load, Name, Reach, Reference, Statement, Use,
};
use crate::Syntax;
use crate::resolve::read_stylesheet;

/// Each selector that is masked costs another parse of its file.
const MOST_MASKS: usize = 16;

/// A parsed Sass file. One that does not parse is empty, and has a [`problem`](Self::problem).
///
/// ```
/// use stylescope_scss_index::Sheet;
///
/// let sheet = Sheet::parse("_stack.scss", "/// Piles children.\n@mixin stack($gap: 1rem) {}");
/// let stack = sheet.declarations().next().unwrap();
/// assert_eq!((stack.name(), stack.doc().summary()), ("stack", "Piles children."));
/// ```
#[derive(Debug)]
pub struct Sheet {
    path: PathBuf,
    description: String,
    keyframes: Vec<(String, u32)>,
    problem: Option<Diagnostic>,
    pub(crate) text: Arc<str>,
    pub(crate) statements: Vec<Statement>,
    pub(crate) parts: Vec<Part>,
    /// Whether `statements` is empty because the text could not be read or parsed.
    pub(crate) is_broken: bool,
    /// Whether it has a style rule at its top level, so that loading it writes CSS.
    pub(crate) has_rules: bool,
}

/// A file's text, shared by its declarations.
#[derive(Debug)]
struct Source {
    text: Arc<str>,
    /// The text with its comments blanked, so that offsets agree.
    code: String,
    lines: Lines,
}

impl Source {
    fn name(&self, text: impl Into<String>, span: Range<usize>) -> Name {
        Name { text: text.into(), line: self.lines.line_of(span.start), span }
    }
}

impl Sheet {
    /// The file at `path`. It is parsed again only when its text changes.
    pub fn read(view: &View, path: &Path) -> Arc<Self> {
        static SHEETS: Cache<PathBuf, Sheet> = Cache::new(32_768);
        let path = view.absolute(path);
        SHEETS.get(view, &path, |view| match read_stylesheet(view, &path) {
            Ok((text, encoding)) => {
                let sheet = Self::lower(&path, &view.display(&path), &text.shared());
                Self { problem: sheet.problem.or(encoding), ..sheet }
            }
            Err(problem) => Self::broken(&path, problem),
        })
    }

    /// Parses `text` in the syntax that the extension of `path` declares.
    pub fn parse(path: impl AsRef<Path>, text: &str) -> Self {
        let path = path.as_ref();
        Self::parse_as(path, &path.to_string_lossy(), text)
    }

    /// As [`parse`](Self::parse), with the name that diagnostics give the file.
    pub(crate) fn parse_as(path: &Path, file: &str, text: &str) -> Self {
        match Syntax::of(path).check_depth(text) {
            Ok(()) => Self::lower(path, file, &text.into()),
            Err(deep) => Self::broken(path, deep.in_file(file)),
        }
    }

    fn empty(path: &Path) -> Self {
        Self {
            path: path.to_path_buf(),
            description: String::new(),
            keyframes: Vec::new(),
            problem: None,
            text: Arc::default(),
            statements: Vec::new(),
            parts: Vec::new(),
            is_broken: false,
            has_rules: false,
        }
    }

    fn broken(path: &Path, problem: Diagnostic) -> Self {
        Self { problem: Some(problem), is_broken: true, ..Self::empty(path) }
    }

    fn lower(path: &Path, file: &str, text: &Arc<str>) -> Self {
        let syntax = match Syntax::of(path) {
            Syntax::Scss => oxc_css_parser::Syntax::Scss,
            Syntax::Indented => oxc_css_parser::Syntax::Sass,
            Syntax::Css => return Self::empty(path),
        };
        let is_indented = syntax == oxc_css_parser::Syntax::Sass;
        let mut spans = if is_indented { indented::comment_lines(text) } else { Vec::new() };
        let lines = Lines::new(text);
        let broken = |problem: Diagnostic, offset| {
            Self::broken(path, problem.in_file(file).at_line(lines.line_of(offset)))
        };
        let input = match guard::shallow(&comments::blank(text, &spans)) {
            Ok(input) => input,
            Err(Refusal::TooDeep(offset)) => return broken(limits::too_deep(), offset),
            Err(Refusal::Unclosed(offset)) => {
                let message = "This bracket is never closed, so the file does not parse and its members are missing.";
                return broken(Diagnostic::of(Code::SyntaxError, message), offset);
            }
        };
        let allocator = Allocator::default();
        let (mut input, mut masked) = (allocator.alloc_str(&input), 0);
        let (parser, tree) = loop {
            let mut parser =
                ParserBuilder::new(&allocator, input).syntax(syntax).comments().build();
            let tree = parser.parse::<ast::Stylesheet>();
            let refused = tree.as_ref().err().filter(|_| !is_indented && masked < MOST_MASKS);
            match refused.and_then(|error| guard::mask_selector(input, error.span.start as usize)) {
                Some(simpler) => (input, masked) = (allocator.alloc_str(&simpler), masked + 1),
                None => break (parser, tree),
            }
        };
        let tree = match tree {
            Ok(tree) => tree,
            Err(error) => {
                let offset = (error.span.start as usize).min(text.trim_end().len());
                let message = format!(
                    "This file does not parse, so its members are missing: {}.",
                    error.kind
                );
                return broken(Diagnostic::of(Code::SyntaxError, message), offset);
            }
        };
        spans.extend(parser.comments().iter().map(|comment| range(comment.span)));
        let is_open = |last: &&Range<usize>| {
            let inside = text.get((*last).clone()).and_then(|comment| comment.strip_prefix("/*"));
            !is_indented && inside.is_some_and(|inside| !inside.ends_with("*/"))
        };
        if let Some(open) = spans.last().filter(is_open) {
            let message = "This comment is never closed, so the file does not parse and its members are missing.";
            return broken(Diagnostic::of(Code::SyntaxError, message), open.start);
        }
        let comments = Comments::new(text, spans);
        let source = Arc::new(Source { text: text.clone(), code: comments.blanked(), lines });
        let Lowered { statements, parts, keyframes } = Lowering::new(&source, &comments).run(&tree);
        let has_rules = tree.statements.iter().any(|statement| {
            matches!(statement, ast::Statement::QualifiedRule(_))
                && !part::is_placeholder(statement, text)
        });
        Self {
            description: comments.opening(),
            keyframes,
            text: text.clone(),
            statements,
            parts,
            has_rules,
            ..Self::empty(path)
        }
    }

    /// Where the file is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Its opening comment, without markers and rules.
    pub fn description(&self) -> &str {
        &self.description
    }

    /// Why it could not be read or parsed, or why dart-sass would refuse its encoding.
    pub fn problem(&self) -> Option<&Diagnostic> {
        self.problem.as_ref()
    }

    /// The name, as written, and the line of each `@keyframes` rule.
    pub fn keyframes(&self) -> &[(String, u32)] {
        &self.keyframes
    }

    /// The mixins, functions and variables at its top level, private ones too, in order.
    pub fn declarations(&self) -> impl Iterator<Item = &Declaration> {
        self.statements.iter().filter_map(|statement| match statement {
            Statement::Declare(declaration) if declaration.target == Target::TopLevel => {
                Some(&**declaration)
            }
            _ => None,
        })
    }

    /// The URLs of its `@use`, `@forward` and Sass `@import` rules, as written.
    pub fn urls(&self) -> impl Iterator<Item = &str> {
        self.statements.iter().filter_map(|statement| Some(statement.load()?.url.as_str()))
    }

    /// The URL and the namespace of each `@use` rule. The namespace of `as *` is `*`.
    #[doc(hidden)]
    pub fn uses(&self) -> impl Iterator<Item = (&str, &str)> {
        self.statements.iter().filter_map(|statement| match statement {
            Statement::Use(rule) => {
                Some((rule.load.url.as_str(), rule.namespace.as_deref().unwrap_or("*")))
            }
            _ => None,
        })
    }

    /// Every reference in the file, those in mixins and functions too.
    pub(crate) fn references(&self) -> impl Iterator<Item = &Reference> {
        self.statements.iter().flat_map(Statement::references)
    }

    /// The references that loading the file may evaluate.
    pub(crate) fn run_on_load(&self) -> impl Iterator<Item = &Reference> {
        let statements = self.statements.iter().filter(|statement| !statement.is_deferred());
        statements.flat_map(Statement::references)
    }
}

fn range(span: oxc_css_parser::Span) -> Range<usize> {
    span.start as usize..span.end as usize
}
