//! The limits on size, depth, time and memory.

use std::time::Duration;

use crate::lines::Lines;
use crate::{Code, Diagnostic};

/// [`MAX_BYTES`] as messages give it.
pub const MAX_MEGABYTES: usize = 32;
/// The largest file, argument or expanded value.
pub const MAX_BYTES: usize = MAX_MEGABYTES << 20;
/// The deepest nesting of blocks, brackets, selectors, JSON or HTML.
pub const MAX_DEPTH: usize = 128;
/// The memory that a child process may use.
pub const MAX_CHILD_BYTES: usize = 2 << 30;
/// The time that a Sass compile or a run of the project's JavaScript gets by default.
pub const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);

/// Which comments, strings and blocks a text has.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Syntax {
    /// A stylesheet, a selector or a value.
    Css,
    /// Sass with braces.
    Scss,
    /// Sass with indentation.
    Indented,
    /// JSON, with comments.
    Json,
}

/// Refuses text that nests past [`MAX_DEPTH`], with a `too_deep` diagnostic that has the line but no file.
///
/// Parsers recurse, so this runs before each of them.
pub fn check_depth(text: &str, syntax: Syntax) -> Result<(), Diagnostic> {
    let by_indentation = || if syntax == Syntax::Indented { too_indented(text) } else { None };
    match too_bracketed(text.as_bytes(), syntax).or_else(by_indentation) {
        Some(offset) => Err(too_deep().at_line(Lines::new(text).line_of(offset))),
        None => Ok(()),
    }
}

/// The diagnostic for nesting past [`MAX_DEPTH`].
pub fn too_deep() -> Diagnostic {
    let message = format!(
        "Nesting goes deeper than {MAX_DEPTH} levels, so this was not read. Look for a missing closing bracket."
    );
    Diagnostic::of(Code::TooDeep, message)
}

fn too_bracketed(bytes: &[u8], syntax: Syntax) -> Option<usize> {
    let is_sass = matches!(syntax, Syntax::Scss | Syntax::Indented);
    let find = |from: usize, is_end: &dyn Fn(&[u8]) -> bool| {
        (from..bytes.len()).find(|&at| is_end(&bytes[at..])).unwrap_or(bytes.len())
    };
    // What closes each open level. A string is a level, since interpolation nests inside one.
    let mut closers: Vec<u8> = Vec::new();
    let mut strings = 0;
    let mut at = 0;
    while let Some(&byte) = bytes.get(at) {
        let rest = &bytes[at..];
        let in_string = matches!(closers.last(), Some(b'"' | b'\''));
        match byte {
            b'\\' => at += if rest.starts_with(b"\\\r\n") { 2 } else { 1 },
            _ if closers.last() == Some(&byte)
                || (in_string && matches!(byte, b'\n' | b'\r' | b'\x0c')) =>
            {
                closers.pop();
                strings -= usize::from(in_string);
            }
            b'#' if is_sass && rest.starts_with(b"#{") => {
                closers.push(b'}');
                at += 1;
            }
            _ if in_string => {}
            b'"' | b'\'' => {
                closers.push(byte);
                strings += 1;
            }
            b'/' if rest.starts_with(b"/*") && syntax != Syntax::Indented => {
                at = find(at + 2, &|rest| rest.starts_with(b"*/")) + 1;
            }
            b'/' if rest.starts_with(b"//") && syntax != Syntax::Css => {
                at = find(at, &|rest| matches!(rest[0], b'\n' | b'\r'));
            }
            b'(' if at >= 3 && bytes[at - 3..at].eq_ignore_ascii_case(b"url") => {
                // A bare URL may hold `//` and `/*`.
                closers.push(b')');
                at = find(at + 1, &|rest| b"()\"'#\\".contains(&rest[0])) - 1;
            }
            b'(' => closers.push(b')'),
            b'[' => closers.push(b']'),
            b'{' => closers.push(b'}'),
            _ => {}
        }
        if closers.len() - strings > MAX_DEPTH {
            return Some(at);
        }
        at += 1;
    }
    None
}

fn too_indented(text: &str) -> Option<usize> {
    let mut levels: Vec<usize> = Vec::new();
    let mut offset = 0;
    for line in text.split_inclusive(['\n', '\r']) {
        let content = line.trim_start();
        if !content.is_empty() {
            let width = line.len() - content.len();
            levels.truncate(levels.partition_point(|&level| level < width));
            if levels.len() > MAX_DEPTH {
                return Some(offset);
            }
            levels.push(width);
        }
        offset += line.len();
    }
    None
}
