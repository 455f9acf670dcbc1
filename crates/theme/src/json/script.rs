//! What a script exports, as a tree with the lines of its keys.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use stylescope_project::Diagnostic;
use stylescope_project::lines::Lines;

use super::tree::{Json, Member};

/// What each script exports, as JSON, or why it could not be run.
pub(crate) type Scripts = BTreeMap<PathBuf, Result<Arc<str>, Diagnostic>>;

/// Gives each key of `exported` the line where the script's `text` has it. A computed key has its parent's.
pub(super) fn placed(exported: &Json, text: &str) -> Json {
    fn place(json: &Json, text: &str, lines: &Lines, parent: usize) -> Json {
        let Json::Object(members) = json else { return json.clone() };
        let mut previous = parent;
        let member = |Member { key, value, .. }: &Member| {
            // A script lists keys that are numbers first, wherever they are written.
            let at = offset_of(key, text, previous)
                .or_else(|| offset_of(key, text, parent))
                .unwrap_or(parent);
            previous = at;
            Member {
                key: key.clone(),
                line: lines.line_of(at),
                value: place(value, text, lines, at),
            }
        };
        Json::Object(members.iter().map(member).collect())
    }
    place(exported, text, &Lines::new(text), 0)
}

/// The line of the last of some nested `keys` that a script's `text` has, if it has any.
pub fn line_of_key(text: &str, keys: &[&str]) -> Option<u32> {
    let found = keys
        .iter()
        .fold(None, |at: Option<usize>, key| offset_of(key, text, at.unwrap_or(0)).or(at));
    Some(Lines::new(text).line_of(found?))
}

/// Where `key` is next written as the key of an object, or as a name that is given a value.
fn offset_of(key: &str, text: &str, from: usize) -> Option<usize> {
    let is_key = |at: &usize| {
        let after = text[at + key.len()..].trim_start_matches(['"', '\'']).trim_start();
        after.starts_with([':', '='])
            && !text[..*at].ends_with(|it: char| it.is_alphanumeric() || "_$-.".contains(it))
    };
    text[from..].match_indices(key).map(|(at, _)| from + at).find(is_key)
}
