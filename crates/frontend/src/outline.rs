//! The selectors and statements of a stylesheet's source, in any of its languages, without compiling it.

use std::ops::Range;

use stylescope_project::limits::MAX_DEPTH;

use crate::sheet::Language;

/// How many selectors one nested rule may stand for: lists multiply at each level.
pub(crate) const MOST_SELECTORS: usize = 64;

/// A selector, a declaration or an at-rule, without its block.
#[derive(Debug)]
pub(crate) struct Clause {
    pub(crate) range: Range<usize>,
    pub(crate) has_block: bool,
    /// The place of the clause whose block holds it.
    pub(crate) parent: Option<usize>,
}

#[derive(Debug)]
pub(crate) struct Outline {
    /// The source with its comments blanked, so that offsets stay.
    pub(crate) text: String,
    pub(crate) clauses: Vec<Clause>,
}

impl Outline {
    pub(crate) fn new(source: &str, language: Language) -> Self {
        let mut outline = Self { text: blank_comments(source, language), clauses: Vec::new() };
        outline.clauses = match language {
            Language::Sass => by_indentation(&outline.text),
            Language::Stylus if !has_braces(source) => by_indentation(&outline.text),
            _ => by_braces(&outline.text),
        };
        outline
    }

    pub(crate) fn text_of(&self, clause: &Clause) -> &str {
        &self.text[clause.range.clone()]
    }

    pub(crate) fn is_rule(&self, clause: &Clause) -> bool {
        clause.has_block && !self.text_of(clause).starts_with(['@', '=', '+'])
    }

    /// The selectors that `&` stands for in a clause, as far as their last compounds.
    pub(crate) fn parents_of(&self, clause: &Clause) -> Vec<String> {
        let above = std::iter::successors(clause.parent, |&at| self.clauses[at].parent);
        let rules: Vec<_> = above
            .map(|at| &self.clauses[at])
            .filter(|it| self.is_rule(it))
            .take(MAX_DEPTH)
            .collect();
        rules.into_iter().rev().fold(Vec::new(), |parents, rule| {
            let members = self.text_of(rule).split(',');
            let lasts = members.filter_map(|member| member.split_whitespace().next_back());
            let joined = lasts.flat_map(|last| match last.strip_prefix('&') {
                Some(suffix) => parents.iter().map(|parent| format!("{parent}{suffix}")).collect(),
                None => vec![last.to_owned()],
            });
            joined.take(MOST_SELECTORS).collect()
        })
    }
}

/// Whether a sheet in Stylus, which allows both, has its blocks in braces and not by indentation.
pub(crate) fn has_braces(source: &str) -> bool {
    source.lines().any(|line| line.trim_end().ends_with(" {"))
}

/// The length of the string or bare `url()` that `text` starts with.
fn quoted_length(text: &[u8]) -> Option<usize> {
    let end = match text {
        [quote @ (b'"' | b'\''), ..] => *quote,
        [b'u', b'r', b'l', b'(', first, ..] if !matches!(first, b'"' | b'\'') => b')',
        _ => return None,
    };
    let is_end = |&at: &usize| text[at] == b'\n' || (text[at] == end && text[at - 1] != b'\\');
    Some((1..text.len()).find(is_end).unwrap_or(text.len()) + 1)
}

fn blank_comments(source: &str, language: Language) -> String {
    let mut text = String::with_capacity(source.len());
    let (mut copied, mut at) = (0, 0);
    while let Some(rest) = source.as_bytes().get(at..).filter(|rest| !rest.is_empty()) {
        let length = match rest {
            [b'/', b'*', ..] => source[at + 2..].find("*/").map_or(rest.len(), |end| end + 4),
            [b'/', b'/', ..] if language != Language::Css => {
                source[at..].find('\n').unwrap_or(rest.len())
            }
            _ => {
                at += quoted_length(rest).unwrap_or(1);
                continue;
            }
        };
        text += &source[copied..at];
        text.extend(rest[..length].iter().map(|&byte| if byte == b'\n' { '\n' } else { ' ' }));
        at += length;
        copied = at;
    }
    text + &source[copied..]
}

fn trimmed(text: &str, range: Range<usize>) -> Range<usize> {
    let part = &text[range.clone()];
    let start = range.end - part.trim_start().len();
    start..start + part.trim().len()
}

fn by_braces(text: &str) -> Vec<Clause> {
    let bytes = text.as_bytes();
    let (mut clauses, mut open) = (Vec::new(), Vec::new());
    let (mut start, mut at, mut interpolations) = (0, 0, 0_usize);
    while start <= bytes.len() {
        at = at.min(bytes.len());
        match bytes.get(at) {
            Some(b'\\') => at += 1,
            Some(b'{') if at > 0 && matches!(bytes[at - 1], b'#' | b'@') => interpolations += 1,
            Some(b'}') if interpolations > 0 => interpolations -= 1,
            end @ (Some(b'{' | b'}' | b';') | None) => {
                let (range, has_block) = (trimmed(text, start..at), end == Some(&b'{'));
                if has_block || !range.is_empty() {
                    clauses.push(Clause { range, has_block, parent: open.last().copied() });
                }
                if has_block {
                    open.push(clauses.len() - 1);
                } else if end == Some(&b'}') {
                    open.pop();
                }
                start = at + 1;
            }
            Some(_) => at += quoted_length(&bytes[at..]).map_or(0, |length| length - 1),
        }
        at += 1;
    }
    clauses
}

fn by_indentation(text: &str) -> Vec<Clause> {
    let mut clauses: Vec<Clause> = Vec::new();
    let mut open: Vec<(usize, usize)> = Vec::new();
    let mut start = 0;
    for line in text.split_inclusive('\n') {
        let range = trimmed(text, start..start + line.len());
        let indent = range.start - start;
        start += line.len();
        if range.is_empty() {
            continue;
        }
        if let Some(list) = clauses.last_mut().filter(|it| text[it.range.clone()].ends_with(',')) {
            list.range.end = range.end;
            continue;
        }
        open.truncate(open.partition_point(|&(outer, _)| outer < indent));
        let parent = open.last().map(|&(_, at)| at);
        if let Some(parent) = parent {
            clauses[parent].has_block = true;
        }
        open.push((indent, clauses.len()));
        clauses.push(Clause { range, has_block: false, parent });
    }
    clauses
}
