//! Blocks: classes with their modifiers and parts.
//!
//! A class joins a block by its name (`.card__title`, `.card--flat`, `.card-title`), by being put on
//! one of the block's elements (`.card.is-flat`), or by being styled only inside one (`.card .title`).

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxHashMap, FxHashSet};
use stylescope_cascade::{Declaration, Rule};

use super::classes::{ClassFacts, ClassPath, Classes};
use crate::words::words;

/// A class with its modifiers and parts. No name has its dot.
#[derive(Debug)]
pub(super) struct Block<'r> {
    /// What the names of its own classes start with. It may have no rule itself.
    pub(super) stem: &'r str,
    /// The rule that defines it.
    pub(super) rule: &'r Rule,
    /// Whether the stem is a class that has rules of its own.
    pub(super) has_base: bool,
    /// The stem first, if it is a class.
    pub(super) classes: IndexSet<&'r str>,
    /// The modifiers that are not named after it, each with the classes that it is put beside.
    pub(super) hosts: IndexMap<&'r str, IndexSet<&'r str>>,
    pub(super) variables: IndexSet<&'r str>,
}

/// Some rules' classes, sorted into blocks.
#[derive(Debug, Default)]
pub(super) struct Blocks<'r> {
    pub(super) all: Vec<Block<'r>>,
    /// The classes that stand alone and are in no block, such as utilities, each with its rule.
    pub(super) loose: Vec<(&'r str, &'r Rule)>,
}

impl<'r> Blocks<'r> {
    pub(super) fn of(rules: impl IntoIterator<Item = &'r Rule>) -> Self {
        let classes = Classes::of(rules);
        let mut all: Vec<Block<'r>> = families(&classes)
            .into_iter()
            .filter_map(|(stem, members)| Block::of_family(stem, members, &classes))
            .collect();
        let members = all
            .iter()
            .enumerate()
            .flat_map(|(at, block)| block.classes.iter().map(move |class| (*class, at)));
        let mut grouping = Grouping {
            owners: members.collect(),
            is_single: all.iter().map(|block| block.classes.len() == 1).collect(),
            classes: &classes,
            blocks: &mut all,
        };
        for path in &classes.paths {
            grouping.add(path);
        }
        let owners = grouping.owners;
        let loose = classes
            .facts
            .iter()
            .filter(|(class, facts)| facts.stands_alone && !owners.contains_key(*class));
        let loose = loose.map(|(class, facts)| (*class, facts.rule)).collect();
        if let Some(marker) = classes.marker {
            for block in &mut all {
                block.classes.shift_insert(block.classes.len().min(1), marker);
            }
        }
        Self { all, loose }
    }
}

impl<'r> Block<'r> {
    /// The block of some classes that are named alike, unless they are utilities.
    fn of_family(stem: &'r str, mut members: Vec<&'r str>, classes: &Classes<'r>) -> Option<Self> {
        members.sort_by_key(|class| *class != stem);
        let facts: Vec<&ClassFacts<'r>> = members.iter().map(|it| &classes.facts[it]).collect();
        let base = classes.facts.get(stem).filter(|base| base.stands_alone);
        let aspects: IndexSet<&str> = facts.iter().flat_map(|it| it.aspects()).collect();
        let is_bem = members.iter().any(|class| is_bem_suffix(&class[stem.len()..]));
        let has_substance = |base: &ClassFacts<'_>| {
            let has_variants = members.len() > 1 && words(stem).count() == 1;
            aspects.len() > 1 || has_variants || base.is_modified || base.has_own_variable(stem)
        };
        let is_block = !aspects.is_empty() && (is_bem || base.is_some_and(has_substance));
        let rule = facts.iter().find(|it| it.stands_alone).filter(|_| is_block)?.rule;
        Some(Self {
            stem,
            rule,
            has_base: base.is_some(),
            classes: members.into_iter().collect(),
            hosts: IndexMap::new(),
            variables: IndexSet::new(),
        })
    }
}

/// The classes that are named after each stem.
fn families<'r>(classes: &Classes<'r>) -> IndexMap<&'r str, Vec<&'r str>> {
    let names = || classes.facts.keys().copied();
    // In `.kit--button--quiet`, the first `--` ends a prefix.
    let prefixes: FxHashSet<&str> = names()
        .filter_map(|class| class.split_once("--"))
        .filter(|(first, rest)| words(first).count() == 1 && bem_stem(rest).is_some())
        .map(|(first, _)| first)
        .filter(|first| !classes.facts.contains_key(first))
        .collect();
    let stem_of = |class: &'r str| {
        let prefix = class.split_once("--").filter(|(first, _)| prefixes.contains(first));
        let start = prefix.map_or(0, |(first, _)| first.len() + 2);
        bem_stem(&class[start..]).map(|stem| &class[..start + stem.len()])
    };
    let bem_stems: FxHashSet<&str> =
        names().filter_map(stem_of).filter(|it| is_plain(it)).collect();
    let can_lead = |stem: &&str| {
        let is_base = |facts: &ClassFacts<'_>| facts.stands_alone && !facts.is_utility(stem);
        is_plain(stem) && !is_numbered(stem) && classes.facts.get(stem).is_some_and(is_base)
    };
    let mut families: IndexMap<&str, Vec<&str>> = IndexMap::new();
    for class in names() {
        let whole = stem_of(class).unwrap_or(class);
        let starts = || whole.match_indices(['-', '_']).map(|(at, _)| &whole[..at]).chain([whole]);
        // Where a library marks parts and modifiers, `.button-group` is no part of `.button`.
        let stem = match starts().rfind(|start| bem_stems.contains(start)) {
            Some(stem) => Some(stem),
            None => starts().find(can_lead),
        };
        if let Some(stem) = stem {
            families.entry(stem).or_default().push(class);
        }
    }
    families
}

/// What comes before the `__` of a part or the `--` of a modifier.
fn bem_stem(class: &str) -> Option<&str> {
    let end = ["__", "--"].into_iter().filter_map(|mark| class.find(mark)).min()?;
    (end > 0).then(|| &class[..end])
}

fn is_bem_suffix(suffix: &str) -> bool {
    suffix.starts_with("__") || suffix.starts_with("--")
}

/// Whether a name needs no escape, as the variants of utilities do: `md:flex`.
fn is_plain(class: &str) -> bool {
    class.chars().all(|letter| letter.is_alphanumeric() || matches!(letter, '-' | '_'))
}

/// Whether a name is a step of a scale: `col-4`, `gap-2px`.
fn is_numbered(class: &str) -> bool {
    class.rsplit_once('-').is_some_and(|(_, last)| last.starts_with(|it: char| it.is_ascii_digit()))
}

/// Adds to blocks what only the selectors show to be theirs.
struct Grouping<'a, 'r> {
    classes: &'a Classes<'r>,
    blocks: &'a mut [Block<'r>],
    /// The block that each class is named after.
    owners: FxHashMap<&'r str, usize>,
    /// Whether each block has one class only, which may then modify other blocks too.
    is_single: Vec<bool>,
}

impl<'r> Grouping<'_, 'r> {
    fn add(&mut self, ClassPath { elements, rule }: &ClassPath<'r>) {
        let (mut outermost, mut innermost) = (None, None);
        for classes in elements {
            let owned = classes.iter().filter_map(|class| Some((*class, *self.owners.get(class)?)));
            let owned: Vec<(&str, usize)> = owned.collect();
            for &(host, at) in &owned {
                self.add_modifiers(at, host, classes);
            }
            match owned.iter().min_by_key(|(_, at)| self.is_single[*at]) {
                Some(&(_, at)) => (outermost, innermost) = (outermost.or(Some(at)), Some(at)),
                None => innermost.into_iter().for_each(|at| self.add_parts(at, classes)),
            }
        }
        // What one block sets on another inside it is neither's own.
        if let Some(at) = innermost.filter(|_| innermost == outermost) {
            let variables = rule.declarations().iter().filter(|it| it.is_custom());
            self.blocks[at].variables.extend(variables.map(Declaration::name));
        }
    }

    fn add_modifiers(&mut self, at: usize, host: &'r str, classes: &[&'r str]) {
        for class in classes {
            let is_free = |owner: &usize| *owner != at && self.is_single[*owner];
            if self.owners.get(class).is_none_or(is_free) {
                let block = &mut self.blocks[at];
                block.classes.insert(class);
                block.hosts.entry(class).or_default().insert(host);
            }
        }
    }

    fn add_parts(&mut self, at: usize, classes: &[&'r str]) {
        if let [class] = classes
            && !self.classes.facts[class].stands_alone
        {
            self.blocks[at].classes.insert(class);
        }
    }
}
