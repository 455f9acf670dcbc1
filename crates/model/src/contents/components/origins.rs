//! The blocks of each library, named, from the application's CSS and from what the library ships.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;
use stylescope_cascade::Rule;

use super::blocks::{Block, Blocks};
use super::names::Prefixes;
use super::sources::{Sources, global_rules};
use crate::PROJECT_ORIGIN;

/// A block of one library.
#[derive(Debug)]
pub(super) struct NamedBlock<'r> {
    pub(super) name: &'r str,
    pub(super) block: Block<'r>,
    pub(super) is_loaded: bool,
}

/// The classes of one library.
#[derive(Debug, Default)]
pub(super) struct LibraryBlocks<'r> {
    /// Those with one class come last.
    pub(super) blocks: Vec<NamedBlock<'r>>,
    /// The classes that are in no block, each with its rule.
    pub(super) loose: IndexMap<&'r str, &'r Rule>,
}

/// The blocks by origin. `project_name` is the name of the project's own package.
pub(super) fn blocks_by_origin<'r>(
    sources: &'r Sources,
    project_name: &str,
) -> IndexMap<&'r str, LibraryBlocks<'r>> {
    let mut loaded = loaded_blocks(sources);
    let origins = loaded.keys().copied().chain(sources.unloaded.keys().map(String::as_str));
    let origins: IndexSet<&str> = origins.collect();
    let merged = origins.into_iter().map(|origin| {
        let unloaded = sources.unloaded.get(origin).map(|styles| {
            let mut rules = global_rules(styles);
            // The project's other entries compile its dependencies too.
            rules.retain(|rule| {
                origin != PROJECT_ORIGIN || sources.origin_of(&rule.source().file) == origin
            });
            Blocks::of(rules)
        });
        let package = if origin == PROJECT_ORIGIN { project_name } else { origin };
        let loaded = loaded.shift_remove(origin).unwrap_or_default();
        (origin, merge(loaded, unloaded.unwrap_or_default(), package))
    });
    merged.collect()
}

/// The blocks of the application's CSS. What the project adds to a dependency's block joins that block.
fn loaded_blocks(sources: &Sources) -> IndexMap<&str, Blocks<'_>> {
    let mut rules = global_rules(&sources.page);
    rules.sort_by_cached_key(|rule| sources.origin_of(&rule.source().file) == PROJECT_ORIGIN);
    let Blocks { all, loose } = Blocks::of(rules);
    let mut by_origin: IndexMap<&str, Blocks<'_>> = IndexMap::new();
    for block in all {
        by_origin.entry(sources.origin_of(&block.rule.source().file)).or_default().all.push(block);
    }
    for (class, rule) in loose {
        by_origin
            .entry(sources.origin_of(&rule.source().file))
            .or_default()
            .loose
            .push((class, rule));
    }
    by_origin
}

fn merge<'r>(loaded: Blocks<'r>, unloaded: Blocks<'r>, package: &str) -> LibraryBlocks<'r> {
    let mut prefixes = Prefixes::default();
    for blocks in [&loaded, &unloaded] {
        prefixes.learn(&blocks.all.iter().map(|block| block.stem).collect::<Vec<_>>(), package);
    }
    let named = |is_loaded| {
        let prefixes = &prefixes;
        move |block: Block<'r>| NamedBlock { name: prefixes.strip(block.stem), block, is_loaded }
    };
    let mut blocks: Vec<_> = loaded.all.into_iter().map(named(true)).collect();
    // By name, since the application may compile the library with another prefix.
    let places: FxHashMap<&str, usize> =
        blocks.iter().enumerate().map(|(at, it)| (it.name, at)).collect();
    for other in unloaded.all.into_iter().map(named(false)) {
        match places.get(other.name).map(|&at| &mut blocks[at]) {
            // Another block's sheet touches one of its parts, which does not load it.
            Some(found) if other.block.has_base && !found.block.has_base => *found = other,
            Some(_) => {}
            None => blocks.push(other),
        }
    }
    blocks.sort_by_key(|it| (!it.is_loaded, it.block.classes.len() == 1));
    let mut loose: IndexMap<_, _> = loaded.loose.into_iter().collect();
    for (class, rule) in unloaded.loose {
        loose.entry(class).or_insert(rule);
    }
    LibraryBlocks { blocks, loose }
}
