//! Astro sorts a page's chunks by the sum of the positions of the imports that lead to each, and then
//! the deepest first.

use std::cmp::Reverse;
use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;
use stylescope_project::FileKind;

use super::chunks::Chunks;
use crate::application::graph::{Edge, ModuleGraph, ModuleId, Role, SheetId};

/// How far a sheet is from a module.
#[derive(Debug, Clone, Copy)]
struct Distance {
    positions: usize,
    depth: usize,
}

#[derive(Debug)]
pub(super) struct AstroOrder {
    /// The sheets of each chunk, and the least distance of one of them from each page.
    chunks: Vec<(Vec<SheetId>, FxHashMap<ModuleId, Distance>)>,
}

/// By module: each importer, and the position of the import there.
type Importers = Vec<Vec<(ModuleId, usize)>>;

impl AstroOrder {
    pub(super) fn of(graph: &ModuleGraph, chunks: &Chunks) -> Self {
        let mut importers: Importers = vec![Vec::new(); graph.modules.len()];
        let mut starts: FxHashMap<SheetId, (ModuleId, Distance)> = FxHashMap::default();
        let mut modules: Vec<ModuleId> = (0..graph.modules.len()).collect();
        modules.sort_by_key(|module| graph.path(*module).as_os_str());
        for module in modules {
            // A compiled component first imports its runtime.
            let first = usize::from(FileKind::of(graph.path(module)) != FileKind::Script);
            let is_block = graph.role(module) == Role::Source;
            let edges =
                graph.modules[module].edges.iter().filter(|edge| !matches!(edge, Edge::Lazy(..)));
            for (edge, position) in edges.zip(first..) {
                match *edge {
                    Edge::Eager(import) => importers[import].push((module, position)),
                    Edge::Sheet(sheet) if is_block => {
                        _ = starts
                            .insert(sheet, (module, Distance { positions: position, depth: 1 }));
                    }
                    Edge::Sheet(sheet) => {
                        _ = starts.insert(sheet, (module, Distance { positions: 0, depth: 0 }));
                    }
                    Edge::Lazy(..) | Edge::Other => {}
                }
            }
        }
        let chunk = |sheets: &[SheetId]| {
            let mut least: FxHashMap<ModuleId, Distance> = FxHashMap::default();
            for (module, distance) in sheets
                .iter()
                .filter_map(|it| starts.get(it))
                .flat_map(|it| distances(&importers, *it))
            {
                let known = least.entry(module).or_insert(distance);
                (known.positions, known.depth) =
                    (known.positions.min(distance.positions), known.depth.min(distance.depth));
            }
            (sheets.to_vec(), least)
        };
        Self { chunks: chunks.sheets().filter(|sheets| !sheets.is_empty()).map(chunk).collect() }
    }

    /// The order on the page among `roots`, with ties settled each way.
    pub(super) fn orders(&self, roots: &[ModuleId]) -> [Vec<SheetId>; 2] {
        let on_page = self
            .chunks
            .iter()
            .filter_map(|(sheets, distances)| Some((sheets, *distances.get(roots.get(1)?)?)));
        [on_page.clone().collect::<Vec<_>>(), on_page.rev().collect()].map(|mut chunks| {
            chunks.sort_by_key(|(_, distance)| (distance.positions, Reverse(distance.depth)));
            chunks.into_iter().flat_map(|(sheets, _)| sheets).copied().collect()
        })
    }
}

/// The distance to each module above `start`, by the first way that a walk up, depth first, finds.
fn distances(importers: &Importers, start: (ModuleId, Distance)) -> FxHashMap<ModuleId, Distance> {
    let (mut found, mut waiting) = (FxHashMap::default(), vec![start]);
    while let Some((module, distance)) = waiting.pop() {
        if let Entry::Vacant(slot) = found.entry(module) {
            slot.insert(distance);
            let further = |position| Distance {
                positions: distance.positions + position,
                depth: distance.depth + 1,
            };
            waiting.extend(
                importers[module]
                    .iter()
                    .rev()
                    .map(|&(importer, position)| (importer, further(position))),
            );
        }
    }
    found
}
