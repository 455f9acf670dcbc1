//! The templates that a server fills in: Django's, Jinja's, Twig's and Nunjucks's, ERB and Blade.
//!
//! Each syntax comes to the same [`Directive`]s, which [`nodes`] puts in one tree with the markup.
//! No template is executed, and no expression in one is evaluated.

mod blade;
mod erb;
mod jinja;
pub(crate) mod nodes;
pub(crate) mod outline;
mod templates;

use std::ops::Range;
use std::path::Path;

use stylescope_project::{FileKind, paths};

pub(crate) use self::templates::Templates;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Syntax {
    Jinja,
    Erb,
    Blade,
}

/// What a template's own language says at one place.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Directive<'t> {
    /// It prints nothing.
    Nothing,
    /// It prints the text that some code gives.
    Text(&'t str),
    /// It prints any markup.
    Markup,
    Open(Opening<'t>),
    /// The next branch, with its test if it has one.
    Else(&'t str),
    End,
    /// The parent's name, unless that is computed.
    Extends(Option<&'t str>),
    /// Another template, and whether that is shown exactly once.
    Include(&'t str, bool),
    /// It shows the block of a name, or else what some code gives.
    Show(&'t str, &'t str),
    /// It gives the block of a name the text of some code.
    Fill(&'t str, &'t str),
    /// It shows what the parent has in this block.
    Super,
    /// It links the sheets or scripts that some code names.
    Assets(&'t str),
    /// The expression at this place in a script's own template.
    Script(usize),
    /// It prints nothing, and no directive is in this many bytes after it.
    Verbatim(usize),
    /// It never ends.
    Unfinished,
}

/// What becomes of the markup up to the matching [`Directive::End`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Opening<'t> {
    If(&'t str),
    Loop,
    /// It is the block of a name, and is shown here.
    Block(&'t str),
    /// It is the block of a name.
    Fill(&'t str),
    /// It is added to the block of a name.
    Push(&'t str),
    /// It is given to another template.
    Include(&'t str),
    Plain,
    /// A helper puts it inside elements of its own.
    Wrapper,
    /// It is shown somewhere else, as a macro is.
    Apart,
}

pub(crate) type Span<'t> = (Range<usize>, Directive<'t>);

impl Syntax {
    /// The syntax that a file's name shows.
    pub(crate) fn named(path: &Path) -> Option<Self> {
        match paths::file_name(path)
            .rsplit('.')
            .next()
            .filter(|_| FileKind::of(path) == FileKind::Html)?
        {
            "erb" => Some(Self::Erb),
            "php" => Some(Self::Blade),
            extension => {
                (!extension.to_ascii_lowercase().starts_with("htm")).then_some(Self::Jinja)
            }
        }
    }

    pub(crate) fn of(path: &Path, text: &str) -> Option<Self> {
        Self::named(path)
            .or((FileKind::of(path) == FileKind::Html && text.contains("{%"))
                .then_some(Self::Jinja))
    }

    pub(crate) fn spans(self, text: &str) -> Vec<Span<'_>> {
        let next = match self {
            Self::Jinja => jinja::directive_at,
            Self::Erb => erb::directive_at,
            Self::Blade => blade::directive_at,
        };
        let (mut spans, mut at) = (Vec::new(), 0);
        while let Some(start) = text[at..].find(['{', '<', '@']).map(|found| at + found) {
            let found = next(text, start);
            at = start + found.as_ref().map_or(1, |(length, _)| *length);
            match found {
                Some((_, Directive::Verbatim(skipped))) => {
                    spans.push((start..at, Directive::Nothing));
                    at += skipped;
                }
                _ => spans.extend(found.map(|(_, directive)| (start..at, directive))),
            }
        }
        spans
    }
}

/// The directive from `open` to `close` at the start of a text, with its length.
fn delimited<'t>(
    text: &'t str,
    [open, close]: [&str; 2],
    read: impl FnOnce(&'t str) -> Directive<'t>,
) -> Option<(usize, Directive<'t>)> {
    Some(match text.strip_prefix(open)?.split_once(close) {
        Some((code, _)) => {
            (open.len() + code.len() + close.len(), read(code.trim_matches(['-', '~', '+']).trim()))
        }
        None => (open.len(), Directive::Unfinished),
    })
}

/// The word that some code starts with, and the rest.
fn first_word(code: &str) -> (&str, &str) {
    let (word, rest) = code
        .split_at(code.find(|it: char| !it.is_alphanumeric() && it != '_').unwrap_or(code.len()));
    (word, rest.trim())
}

/// The string that some code starts with, and what follows it.
pub(crate) fn leading_string(code: &str) -> Option<(&str, &str)> {
    let code = code.trim_start_matches(['(', ' ', '\n', '\r', '\t']);
    let quote = code.chars().next().filter(|it| matches!(it, '"' | '\''))?;
    code[1..]
        .split_once(quote)
        .filter(|(text, _)| !text.contains("#{") && !text.contains('$'))
        .map(|(text, rest)| (text, rest.trim_start()))
}

/// The name of a template that some code gives whole.
fn template_name(code: &str) -> Option<&str> {
    leading_string(code)
        .filter(|(_, rest)| {
            !rest.starts_with(['+', '~', '.', '|', '%']) && !rest.starts_with("if ")
        })
        .map(|(name, _)| name)
}

/// Each string in some code, with what follows it.
pub(crate) fn strings(mut code: &str) -> impl Iterator<Item = (&str, &str)> {
    std::iter::from_fn(move || {
        let start = code.find(['"', '\''])?;
        let (text, rest) = code[start + 1..].split_once(&code[start..=start])?;
        code = rest;
        Some((text, rest.trim_start()))
    })
}

/// Whether what some code prints is likely to link sheets.
fn links_assets(word: &str) -> bool {
    let word = word.to_ascii_lowercase();
    ["_css", "stylesheet", "styles", "vite", "bundle", "link_tags", "javascript_include"]
        .iter()
        .any(|sign| word.contains(sign))
        && !word.contains("refresh")
        && !word.contains("client")
}
