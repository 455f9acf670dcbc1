//! The names of blocks: their classes, less the prefix that their library gives them all.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::words::words;

/// The fewest different words that must follow a prefix. Fewer, and it may be a block's own name.
const FEWEST_FOLLOWERS: usize = 3;

/// The prefixes of one library's blocks, each with its final separator.
#[derive(Debug, Default)]
pub(super) struct Prefixes<'r>(FxHashSet<&'r str>);

impl<'r> Prefixes<'r> {
    /// Adds the starts that a third of some `stems` share, and those that are in the name of their `package`.
    pub(super) fn learn(&mut self, stems: &[&'r str], package: &str) {
        let mut followers: FxHashMap<&str, Vec<&str>> = FxHashMap::default();
        for stem in stems {
            for (prefix, rest) in splits(stem) {
                followers.entry(prefix).or_default().extend(words(rest).next());
            }
        }
        let brands: Vec<&str> = words(package).collect();
        for (prefix, followers) in followers {
            let bare = prefix.trim_end_matches(['-', '_']);
            let is_shared = followers.len() * 3 >= stems.len()
                && followers.iter().collect::<FxHashSet<_>>().len() >= FEWEST_FOLLOWERS;
            let is_marked = prefix.ends_with("--") || brands.contains(&bare);
            if (is_shared || is_marked) && !stems.contains(&bare) {
                self.0.insert(prefix);
            }
        }
    }

    /// A stem without its longest prefix.
    pub(super) fn strip<'s>(&self, stem: &'s str) -> &'s str {
        splits(stem).filter(|(prefix, _)| self.0.contains(prefix)).last().map_or(stem, |it| it.1)
    }
}

/// A name, split after each run of separators.
fn splits(name: &str) -> impl Iterator<Item = (&str, &str)> {
    let halves = name.match_indices(['-', '_']).map(|(at, _)| name.split_at(at + 1));
    halves.filter(|(_, rest)| rest.starts_with(char::is_alphanumeric))
}
