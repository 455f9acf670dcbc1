//! Where a config's files write a token. A running config keeps no lines, so the keys of its object
//! literals are read from the text.

use std::path::PathBuf;

use rustc_hash::FxHashMap;
use stylescope_project::limits::MAX_DEPTH;
use stylescope_project::lines::Lines;
use stylescope_project::{Text, View};

/// Keys that group what is under them, and are no part of a token's name.
const GROUPS: [&str; 2] = ["raw", "variants"];

/// What the files of a config write, and where.
#[derive(Debug, Default)]
pub(super) struct Keys {
    /// By the dotted path of keys.
    places: FxHashMap<String, Vec<(String, u32)>>,
    texts: Vec<(String, Text)>,
}

impl Keys {
    pub(super) fn read(view: &View, files: &[PathBuf]) -> Self {
        let mut keys = Self::default();
        for path in files {
            let Ok(text) = view.read(path) else { continue };
            let (file, lines) = (view.display(path), Lines::new(&text));
            for (name, offset) in key_paths(&text) {
                keys.places.entry(name).or_default().push((file.clone(), lines.line_of(offset)));
            }
            keys.texts.push((file, text));
        }
        keys
    }

    /// The place of a token, else of the nearest entry that generates it.
    pub(super) fn place_of(&self, token: &str) -> Option<(String, u32)> {
        let (subsystem, _) = token.split_once('.')?;
        let ends = token.match_indices('.').map(|(at, _)| at).skip(1).chain([token.len()]);
        ends.collect::<Vec<_>>().into_iter().rev().find_map(|end| {
            let whole = self.places.get(&token[..end]).and_then(|places| places.first());
            // A module may hold one subsystem, under no key of its own.
            let alone = || {
                let places = self.places.get(&token[subsystem.len() + 1..end])?;
                let only = places.first().filter(|_| places.len() == 1);
                places.iter().find(|(file, _)| file.contains(subsystem)).or(only)
            };
            whole.or_else(alone).cloned()
        })
    }

    /// The place of a string that an error quotes, else of the first token that it names.
    pub(super) fn place_in_message(&self, message: &str) -> Option<(String, u32)> {
        let is_part = |c: char| c.is_alphanumeric() || "._-".contains(c);
        let mut words = message.split(|c| !is_part(c));
        let quoted = message.split('"').nth(1).and_then(|string| self.only_place_of(string));
        quoted.or_else(|| words.find_map(|word| self.place_of(word.trim_end_matches('.'))))
    }

    fn only_place_of(&self, string: &str) -> Option<(String, u32)> {
        let literals = ['"', '\''].map(|quote| format!("{quote}{string}{quote}"));
        let mut places = self.texts.iter().flat_map(|(file, text)| {
            let matches = literals.iter().flat_map(|literal| text.match_indices(literal.as_str()));
            matches.map(|(at, _)| (file.clone(), Lines::new(text).line_of(at)))
        });
        places.next().filter(|_| places.next().is_none())
    }
}

/// Each key of the object literals in a script, after the keys around it, with its offset.
fn key_paths(text: &str) -> Vec<(String, usize)> {
    let mut found = Vec::new();
    let mut open: Vec<Option<&str>> = Vec::new();
    let (mut word, mut key) = (None, None);
    let mut at = 0;
    while let Some(first) = text[at..].chars().next().filter(|_| open.len() <= MAX_DEPTH) {
        let rest = &text[at..];
        let is_word = |c: char| c.is_alphanumeric() || c == '_' || c == '$';
        let through = |end: &str, from: usize| {
            rest[from..].find(end).map_or(rest.len(), |n| from + n + end.len())
        };
        let mut length = first.len_utf8();
        match first {
            '/' if rest.starts_with("//") => length = through("\n", 2),
            '/' if rest.starts_with("/*") => length = through("*/", 2),
            '"' | '\'' | '`' => {
                length = through(&rest[..1], 1);
                word = Some((rest[..length].trim_matches(first), at));
            }
            _ if is_word(first) => {
                length = rest.find(|c| !is_word(c)).unwrap_or(rest.len());
                word = Some((&rest[..length], at));
            }
            ':' => {
                if let Some((name, offset)) = word.take().filter(|_| !open.is_empty()) {
                    let names =
                        open.iter().flatten().copied().filter(|name| !GROUPS.contains(name));
                    found.push((names.chain([name]).collect::<Vec<_>>().join("."), offset));
                    key = Some(name);
                }
            }
            '{' => open.push(key.take()),
            '}' => (_, key) = (open.pop(), None),
            ',' | ';' | '=' => (word, key) = (None, None),
            _ => {}
        }
        at += length;
    }
    found
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::key_paths;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn keys_in_junk_lie_within_it(text in "[a-cé{}:,'\"`/*\\\\ \n]{0,60}") {
            prop_assert!(key_paths(&text).iter().all(|(_, offset)| text.is_char_boundary(*offset)));
        }
    }
}
