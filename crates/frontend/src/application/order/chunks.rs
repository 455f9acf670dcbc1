//! The chunks of Rollup and Rolldown, and the order in which Vite links their sheets.
//!
//! Modules share a chunk if the same entries and lazy imports are the first to need them.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::application::graph::{ModuleGraph, ModuleId, Role, SheetId};
use crate::application::walk::Walk;

type ChunkId = usize;

#[derive(Debug)]
pub(super) struct Chunks {
    /// In the order of their first modules.
    all: Vec<Chunk>,
    /// By module. One that no entry reaches has none.
    homes: Vec<Option<ChunkId>>,
}

#[derive(Debug, Default)]
struct Chunk {
    modules: Vec<ModuleId>,
    sheets: Vec<SheetId>,
    /// In the order in which its modules come to them.
    imports: Vec<ChunkId>,
    /// Whether it has only global sheets. Vite drops such a chunk, and links its sheet after its importer's.
    has_no_script: bool,
}

/// The entries and the lazy imports, and for each module those of them that have to load it.
fn needs(graph: &ModuleGraph, entries: &[ModuleId]) -> (IndexSet<ModuleId>, Vec<Vec<ModuleId>>) {
    let mut roots: IndexSet<ModuleId> = entries.iter().copied().collect();
    let entries = roots.len();
    let mut needed_by = vec![Vec::new(); graph.modules.len()];
    // For each lazy import, what has been loaded before it on every way there.
    let mut before: FxHashMap<ModuleId, Walk<'_>> = FxHashMap::default();
    let mut at = 0;
    while let Some(&root) = roots.get_index(at) {
        let loaded = before.remove(&root).filter(|_| at >= entries);
        let mut walk = loaded.unwrap_or_else(|| Walk::new(graph));
        for module in walk.through(&[root]).modules {
            needed_by[module].push(root);
            for lazy in graph.lazy_imports(module) {
                roots.insert(lazy);
                before
                    .entry(lazy)
                    .and_modify(|it| it.keep_shared(&walk))
                    .or_insert_with(|| walk.clone());
            }
        }
        at += 1;
    }
    (roots, needed_by)
}

impl Chunks {
    pub(super) fn of(graph: &ModuleGraph, entries: &[ModuleId]) -> Self {
        let (roots, needed_by) = needs(graph, entries);
        let evaluated = Walk::new(graph).through(&Vec::from_iter(roots));
        let mut by_need: IndexMap<&[ModuleId], Chunk, FxBuildHasher> = IndexMap::default();
        let mut homes = vec![None; graph.modules.len()];
        for &module in &evaluated.modules {
            let slot = by_need.entry(&needed_by[module]);
            homes[module] = Some(slot.index());
            slot.or_default().modules.push(module);
        }
        let mut all: Vec<Chunk> = by_need.into_values().collect();
        for (sheet, home) in
            evaluated.sheets.iter().filter_map(|&(sheet, module)| Some((sheet, homes[module]?)))
        {
            all[home].sheets.push(sheet);
        }
        for (id, chunk) in all.iter_mut().enumerate() {
            let home = |module: ModuleId| homes[module].filter(|home| *home != id);
            let direct: IndexSet<ChunkId> =
                chunk.modules.iter().flat_map(|it| graph.imports(*it)).filter_map(home).collect();
            let outermost_first: Vec<ModuleId> = chunk.modules.iter().rev().copied().collect();
            let met =
                Walk::new(graph).through(&outermost_first).modules.into_iter().filter_map(home);
            chunk.imports =
                Vec::from_iter(met.filter(|it| direct.contains(it)).collect::<IndexSet<_>>());
            chunk.has_no_script = chunk
                .modules
                .iter()
                .all(|it| matches!(graph.role(*it), Role::GlobalSheet | Role::Uno(_)));
        }
        Self { all, homes }
    }

    /// The sheets of each chunk.
    pub(super) fn sheets(&self) -> impl Iterator<Item = &[SheetId]> {
        self.all.iter().map(|chunk| &chunk.sheets[..])
    }

    /// The sheets of the chunk that holds a module.
    pub(super) fn sheets_with(&self, module: ModuleId) -> &[SheetId] {
        self.homes[module].map_or(&[], |home| &self.all[home].sheets)
    }

    /// The order in which a page links the sheets of `roots`: each chunk after those that it imports.
    pub(super) fn linked(&self, roots: &[ModuleId]) -> Vec<SheetId> {
        let order = self.chunk_order(roots, |chunk| {
            chunk.imports.iter().partition(|it| !self.all[**it].has_no_script)
        });
        order.into_iter().flat_map(|chunk| &self.all[chunk].sheets).copied().collect()
    }

    /// [`linked`](Self::linked), and the order with each choice that differs between releases made the other way.
    pub(super) fn orders(&self, roots: &[ModuleId], imported: &[SheetId]) -> [Vec<SheetId>; 2] {
        let by_evaluation = |chunk: &Chunk| {
            let mut imports = chunk.imports.clone();
            imports.sort_unstable();
            (imports, Vec::new())
        };
        let position: FxHashMap<SheetId, usize> = imported.iter().copied().zip(0..).collect();
        let as_imported = |chunk: ChunkId| {
            let mut sheets = self.all[chunk].sheets.clone();
            sheets.sort_by_key(|sheet| position.get(sheet));
            sheets
        };
        let other = self.chunk_order(roots, by_evaluation).into_iter().flat_map(as_imported);
        [self.linked(roots), other.collect()]
    }

    /// The chunks that `roots` load. `around` gives the imports that come before a chunk, and those that come after.
    fn chunk_order(
        &self,
        roots: &[ModuleId],
        around: impl Fn(&Chunk) -> (Vec<ChunkId>, Vec<ChunkId>),
    ) -> Vec<ChunkId> {
        enum Step {
            Enter(ChunkId),
            Link(ChunkId),
        }
        let homes = roots.iter().rev().filter_map(|root| self.homes[*root]);
        let mut steps: Vec<Step> = homes.map(Step::Enter).collect();
        let (mut order, mut is_seen) = (Vec::new(), vec![false; self.all.len()]);
        while let Some(step) = steps.pop() {
            match step {
                Step::Link(chunk) => order.push(chunk),
                Step::Enter(chunk) if !std::mem::replace(&mut is_seen[chunk], true) => {
                    let (before, after) = around(&self.all[chunk]);
                    steps.extend(after.into_iter().rev().map(Step::Enter));
                    steps.push(Step::Link(chunk));
                    steps.extend(before.into_iter().rev().map(Step::Enter));
                }
                Step::Enter(_) => {}
            }
        }
        order
    }
}
