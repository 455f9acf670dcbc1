//! Next merges sheets into chunks so that pages make few requests, which can change their order.

use std::cmp::Reverse;
use std::path::Path;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::application::graph::SheetId;

pub(super) const MOST_CHUNK_BYTES: usize = 100 << 10;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum NextBundler {
    Turbopack,
    Webpack,
}

/// What decides whether a sheet joins a chunk.
pub(super) struct SheetFacts<'a> {
    pub(super) path: &'a Path,
    pub(super) bytes: usize,
    /// A global sheet is never sent to a page that does not import it. A CSS Module may be.
    pub(super) is_global: bool,
    /// Whether it goes behind others that would save as many requests. webpack sorts those by their loaders before their paths.
    pub(super) yields: bool,
}

/// The lists that have a sheet, each with its position there.
type Positions = FxHashMap<usize, usize>;

struct Merger<'a> {
    bundler: NextBundler,
    /// The sheets of each layout, page and lazy import.
    lists: &'a [Vec<SheetId>],
    facts: &'a FxHashMap<SheetId, SheetFacts<'a>>,
    positions: IndexMap<SheetId, Positions>,
    /// How many chunks each list still needs.
    requests: Vec<usize>,
    placed: FxHashSet<SheetId>,
}

/// A chunk that is being filled.
#[derive(Default)]
struct Draft {
    sheets: Vec<SheetId>,
    lists: FxHashSet<usize>,
    bytes: usize,
    is_global: bool,
    /// What follows one of its sheets in some list.
    next: IndexSet<SheetId>,
}

/// The chunks that the sheets of `lists` are merged into.
pub(super) fn merge(
    bundler: NextBundler,
    lists: &[Vec<SheetId>],
    facts: &FxHashMap<SheetId, SheetFacts<'_>>,
) -> Vec<Vec<SheetId>> {
    let mut positions: IndexMap<SheetId, Positions> = IndexMap::new();
    for (list, sheets) in lists.iter().enumerate() {
        for (position, sheet) in sheets.iter().enumerate() {
            positions.entry(*sheet).or_default().insert(list, position);
        }
    }
    let tie = |sheet: &SheetId| {
        (bundler == NextBundler::Turbopack).then(|| facts[sheet].path.as_os_str())
    };
    positions
        .sort_by_cached_key(|sheet, positions| (positions.values().sum::<usize>(), tie(sheet)));
    let earliest_first: Vec<SheetId> = positions.keys().copied().collect();
    let requests = lists.iter().map(Vec::len).collect();
    let mut merger =
        Merger { bundler, lists, facts, positions, requests, placed: FxHashSet::default() };
    earliest_first.into_iter().filter_map(|sheet| merger.chunk_from(sheet)).collect()
}

impl Merger<'_> {
    fn chunk_from(&mut self, first: SheetId) -> Option<Vec<SheetId>> {
        let (mut draft, mut chosen) =
            (Draft::default(), Some(first).filter(|it| !self.placed.contains(it)));
        while let Some(sheet) = chosen {
            self.add(&mut draft, sheet);
            let most_requests = |sheet: &SheetId| {
                self.positions[sheet]
                    .keys()
                    .filter(|list| draft.lists.contains(list))
                    .map(|list| self.requests[*list])
                    .max()
            };
            let fitting = draft.next.iter().copied().filter(|sheet| self.fits(&draft, *sheet));
            chosen = fitting.min_by_key(|sheet| {
                let SheetFacts { path, yields, .. } = &self.facts[sheet];
                (Reverse(most_requests(sheet)), *yields, path.as_os_str())
            });
        }
        Some(draft.sheets).filter(|sheets| !sheets.is_empty())
    }

    fn add(&mut self, draft: &mut Draft, sheet: SheetId) {
        self.placed.insert(sheet);
        draft.sheets.push(sheet);
        draft.next.swap_remove(&sheet);
        draft.bytes += self.facts[&sheet].bytes;
        draft.is_global |= self.facts[&sheet].is_global;
        // Turbopack looks past the sheets that have a chunk, and webpack does not.
        let sight = if self.bundler == NextBundler::Turbopack { usize::MAX } else { 1 };
        for (&list, &position) in &self.positions[&sheet] {
            self.requests[list] -= usize::from(!draft.lists.insert(list));
            let mut following = self.lists[list][position + 1..].iter().take(sight);
            draft.next.extend(following.find(|it| !self.placed.contains(it)));
        }
    }

    fn fits(&self, draft: &Draft, sheet: SheetId) -> bool {
        let (facts, positions) = (&self.facts[&sheet], &self.positions[&sheet]);
        let spreads_chunk =
            draft.is_global && positions.keys().any(|list| !draft.lists.contains(list));
        let spreads_sheet =
            facts.is_global && draft.lists.iter().any(|list| !positions.contains_key(list));
        draft.bytes + facts.bytes <= MOST_CHUNK_BYTES
            && !spreads_chunk
            && !spreads_sheet
            && !draft.sheets.iter().any(|other| self.depends(*other, positions))
    }

    /// Whether `sheet` is taken to build on the one that has these `positions`, since it always follows it.
    fn depends(&self, sheet: SheetId, positions: &Positions) -> bool {
        let own = &self.positions[&sheet];
        let is_compared = || {
            let shortest = positions.keys().min_by_key(|list| (self.lists[**list].len(), **list));
            self.bundler == NextBundler::Webpack
                || shortest.is_some_and(|list| own.contains_key(list))
        };
        own.iter().all(|(list, later)| positions.get(list).is_some_and(|earlier| earlier < later))
            && is_compared()
    }
}
