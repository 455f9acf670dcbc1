//! Keeping a file's escape codes from a terminal.
//!
//! A layout writes its own colours with a stand-in for the escape character, which no file can know.
//! Just before text is printed, its control characters are shown and only the stand-in becomes one.

use std::fmt::Write;
use std::hash::{BuildHasher, RandomState};
use std::sync::LazyLock;

static STAND_IN: LazyLock<String> =
    LazyLock::new(|| format!("\u{fdd0}{:016x}", RandomState::new().hash_one(())));

/// Marks the escape codes in `text` as stylescope's own.
pub(super) fn own(text: &str) -> String {
    text.replace('\x1b', &STAND_IN)
}

/// `text` with `�` for each control character, but for tabs and line ends.
pub(crate) fn shown(text: &str) -> String {
    let is_hidden = |letter: char| letter.is_control() && !matches!(letter, '\n' | '\t');
    let lines: Vec<_> = text.split("\r\n").map(|it| it.replace(is_hidden, "\u{fffd}")).collect();
    lines.join("\r\n")
}

/// `text` as it may be printed: with no escape codes but its [`own`].
pub(crate) fn printable(text: &str) -> String {
    shown(text).replace(&*STAND_IN, "\x1b")
}

/// The same JSON, with an escape for the control characters that JSON allows as they are.
pub(crate) fn in_json(json: &str) -> String {
    let mut escaped = String::with_capacity(json.len());
    for letter in json.chars() {
        if ('\x7f'..='\u{9f}').contains(&letter) {
            _ = write!(escaped, "\\u{:04x}", u32::from(letter));
        } else {
            escaped.push(letter);
        }
    }
    escaped
}
