//! Keeping the parser from the inputs that it does not survive, or wrongly refuses.
//!
//! It recurses on each unary operator, and on some brackets it backtracks, which doubles its work at
//! each level. The index reads expressions from the text, so the parser can do without deep ones.

use std::ops::Range;

use stylescope_project::limits::MAX_DEPTH;

use crate::name::is_name_byte;

const MOST_BRACKETS: usize = 12;
/// How many blocks around one another may start like a declaration, as `a:hover {` does.
const MOST_AMBIGUOUS_BLOCKS: usize = 8;

/// Why a text is not given to the parser, with the offset of the cause.
pub(super) enum Refusal {
    /// A chain of unary operators is too long.
    TooDeep(usize),
    /// Many brackets are never closed.
    Unclosed(usize),
}

/// The text with a letter in place of all that is nested too deeply, and the same offsets.
pub(super) fn shallow(text: &str) -> Result<String, Refusal> {
    let mut deep = deep_spans(text)?;
    deep.sort_by_key(|span| span.start);
    deep.dedup_by(|inner, outer| inner.start < outer.end);
    let mut shallow = super::comments::blank(text, &deep);
    for span in deep {
        shallow.replace_range(span.start..=span.start, "a");
    }
    Ok(shallow)
}

/// The text with a plain selector in place of the interpolated one at `offset`, and the same offsets.
///
/// Sass parses such a selector only once it is evaluated, so no grammar can refuse it beforehand.
pub(super) fn mask_selector(text: &str, offset: usize) -> Option<String> {
    let (mut start, mut open) = (0, 0_usize);
    let mut bytes = text.bytes().enumerate().peekable();
    let end = loop {
        let (at, byte) = bytes.next()?;
        match (byte, bytes.peek().map(|(_, next)| *next)) {
            (b'#', Some(b'{')) => (open, _) = (open + 1, bytes.next()),
            (b'}', _) if open > 0 => open -= 1,
            (b'/', Some(b'/')) if text[start..at].trim().is_empty() => {
                (start, _) = bytes.find(|(_, byte)| *byte == b'\n')?;
            }
            (b'{', _) if at >= offset => break at,
            (b'{' | b'}' | b';', _) if at >= offset => return None,
            (b'{' | b'}' | b';', _) => (start, open) = (at + 1, 0),
            _ => {}
        }
    };
    let head = text[start..end].trim_start();
    let selector = head.strip_prefix("@at-root").map_or(head, str::trim_start);
    // A `: ` or a comment may be the sign of a declaration that lacks its `;`.
    let is_other = selector.starts_with(['@', '$'])
        || [": ", "//", "/*"].iter().any(|sign| selector.contains(sign));
    if is_other || !selector.contains("#{") {
        return None;
    }
    let start = end - selector.len();
    let mut masked = super::comments::blank(text, std::slice::from_ref(&(start..end)));
    masked.replace_range(start..=start, "a");
    Some(masked)
}

/// Whether what comes before a `{` could be a declaration as well as a selector.
fn is_ambiguous(head: &str) -> bool {
    head.split_once(':')
        .is_some_and(|(name, _)| !name.is_empty() && name.trim_end().bytes().all(is_name_byte))
}

fn deep_spans(text: &str) -> Result<Vec<Range<usize>>, Refusal> {
    let bytes = text.as_bytes();
    let until = |from: usize, is_end: &dyn Fn(&[u8]) -> bool| {
        (from..bytes.len()).find(|&at| is_end(&bytes[at..])).unwrap_or(bytes.len())
    };
    let (mut deep, mut open) = (Vec::new(), Vec::new());
    let (mut at, mut operators, mut statement) = (0, 0, 0);
    // Whether each open block is ambiguous, and the brackets that earlier statements left open.
    let (mut blocks, mut left_open) = (Vec::new(), Vec::new());
    while let Some(rest @ [byte, ..]) = bytes.get(at..) {
        let start = at;
        at = match rest {
            [b'/', b'/', ..] => until(at, &|rest| matches!(rest[0], b'\n' | b'\r')),
            [b'/', b'*', ..] => until(at + 2, &|rest| rest.starts_with(b"*/")) + 2,
            [b'\\', ..] => at + 2,
            [b'"' | b'\'', ..] => until(at + 1, &|rest| rest[0] == *byte || rest[0] == b'\n') + 1,
            [b'u', b'r', b'l', b'(', next, ..] if is_name_byte(*next) || *next == b'/' => {
                until(at, &|rest| rest[0] == b')') + 1
            }
            _ if is_name_byte(*byte) => until(at, &|rest| !is_name_byte(rest[0])),
            _ => at + 1,
        };
        match bytes.get(start..at).unwrap_or(rest) {
            b"-" | b"+" | b"not" if operators == MAX_DEPTH => return Err(Refusal::TooDeep(start)),
            b"-" | b"+" | b"not" => operators += 1,
            [b' ' | b'\t' | b'\n' | b'\r'] | [b'/', _, ..] => {}
            b"(" => open.push(at),
            b")" => {
                operators = 0;
                let inside = open.pop().map(|inside| inside..start);
                left_open.pop_if(|_| inside.is_none());
                deep.extend(inside.filter(|it| open.len() == MOST_BRACKETS && !it.is_empty()));
            }
            b"{" => {
                let head = text[statement..start].trim_start();
                blocks.push(!head.ends_with('#') && is_ambiguous(head));
                let is_deep = blocks.iter().filter(|it| **it).count() > MOST_AMBIGUOUS_BLOCKS;
                deep.extend(
                    (is_deep && blocks.ends_with(&[true])).then_some(start - head.len()..start),
                );
                (operators, statement) = (0, at);
            }
            b"}" => (operators, statement, _) = (0, at, blocks.pop()),
            b";" => {
                // Should a bracket have been miscounted, the next statement starts afresh.
                if matches!(rest.get(1), Some(b'\n' | b'\r')) {
                    left_open.append(&mut open);
                }
                (operators, statement) = (0, at);
            }
            _ => operators = 0,
        }
        if left_open.len() > MOST_BRACKETS {
            break;
        }
    }
    left_open.append(&mut open);
    if left_open.len() > MOST_BRACKETS { Err(Refusal::Unclosed(left_open[0])) } else { Ok(deep) }
}
