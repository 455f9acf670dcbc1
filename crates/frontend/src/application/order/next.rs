//! The sheets that each layout and page of Next asks for, and the chunks in which it gets them.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxHashMap, FxHashSet};
use stylescope_project::View;
use stylescope_project::package::Package;

use super::merging::{MOST_CHUNK_BYTES, NextBundler, SheetFacts, merge};
use crate::application::graph::{Edge, Lane, ModuleGraph, ModuleId, ROOT, SheetId};
use crate::application::walk::Walk;
use crate::entry::Entry;
use crate::sheet::Language;

/// The sheets of each layout, page and lazy import.
type Lists = IndexMap<ModuleId, Vec<SheetId>>;

#[derive(Debug)]
pub(super) struct NextChunks {
    lists: Lists,
    /// The lazy imports of client components, whose links React puts after the page's.
    late: FxHashSet<ModuleId>,
    /// The chunks for each guess at the sizes of the sheets, and at the order of their loaders.
    mergings: Vec<Merging>,
}

#[derive(Debug)]
struct Merging {
    chunks: Vec<Vec<SheetId>>,
    homes: FxHashMap<SheetId, usize>,
}

impl NextChunks {
    /// Nothing for the pages router under webpack, which merges no sheets.
    pub(super) fn of(view: &View, graph: &ModuleGraph, entry: &Entry) -> Option<Self> {
        let bundler = bundler_of(view, entry);
        let routes = [ROOT]
            .into_iter()
            .chain(graph.lazy_imports(ROOT))
            .chain(graph.built_with.iter().copied());
        let mut lists = Lists::new();
        if bundler == NextBundler::Webpack {
            entry.is_app_router().then_some(())?;
            let pages = graph.pages.iter().map(|page| page.roots.clone());
            pages
                .chain(routes.clone().map(|route| vec![ROOT, route]))
                .for_each(|roots| add_webpack_lists(graph, &roots, &mut lists));
        }
        let in_client = Walk::new(graph).through(
            &(0..graph.modules.len()).filter(|it| is_client(graph, *it)).collect::<Vec<_>>(),
        );
        let late: FxHashSet<ModuleId> =
            in_client.modules.iter().flat_map(|it| graph.lazy_imports(*it)).collect();
        let lazy = (1..graph.modules.len()).flat_map(|module| graph.lazy_imports(module));
        for root in
            routes.chain(lazy.filter(|it| bundler == NextBundler::Turbopack || late.contains(it)))
        {
            lists.entry(root).or_insert_with(|| Walk::new(graph).through(&[root]).sheet_ids());
        }
        for sheets in lists.values_mut() {
            sheets.retain(|sheet| graph.sheets[*sheet].lane == Lane::Bundle);
        }
        let all: Vec<Vec<SheetId>> = lists.values().cloned().collect();
        let merging = |may_grow: bool, globals_yield: bool| {
            let facts = all.iter().flatten().map(|&sheet| {
                let facts = facts_of(view, graph, sheet, may_grow);
                let yields = bundler == NextBundler::Webpack && facts.is_global == globals_yield;
                (sheet, SheetFacts { yields, ..facts })
            });
            let chunks = merge(bundler, &all, &facts.collect());
            let homes = chunks
                .iter()
                .enumerate()
                .flat_map(|(at, sheets)| sheets.iter().map(move |sheet| (*sheet, at)));
            Merging { homes: homes.collect(), chunks }
        };
        let mut mergings = vec![merging(false, true), merging(true, true)];
        // The loaders' names follow the release and the configuration.
        if bundler == NextBundler::Webpack {
            mergings.extend([merging(false, false), merging(true, false)]);
        }
        Some(Self { lists, late, mergings })
    }

    /// The possible orders of the sheets of `roots`, with those that come along in their chunks.
    pub(super) fn orders(&self, roots: &[ModuleId]) -> Vec<Vec<SheetId>> {
        let mut orders = Vec::new();
        for Merging { chunks, homes } in &self.mergings {
            let chunks_of = |is_wanted: &dyn Fn(&ModuleId) -> bool| -> IndexSet<usize> {
                let sheets = roots
                    .iter()
                    .filter(|it| is_wanted(it))
                    .filter_map(|root| self.lists.get(root))
                    .flatten();
                sheets.map(|sheet| homes[sheet]).collect()
            };
            let (all, late) = (chunks_of(&|_| true), chunks_of(&|root| self.late.contains(root)));
            orders.push(all.iter().flat_map(|chunk| &chunks[*chunk]).copied().collect());
            orders.push(
                all.difference(&late)
                    .chain(&late)
                    .flat_map(|chunk| &chunks[*chunk])
                    .copied()
                    .collect(),
            );
        }
        orders
    }
}

/// Turbopack builds from Next 16, unless the `build` script says otherwise.
fn bundler_of(view: &View, entry: &Entry) -> NextBundler {
    let package = Package::at(view, &entry.folder);
    let scripts = package.iter().flat_map(|package| package.manifest.scripts());
    let command = scripts
        .filter_map(|(_, line)| line.split_once("next build"))
        .map(|(_, rest)| rest)
        .next()
        .unwrap_or_default();
    let is_recent =
        Package::major_version(view, "next", &entry.folder).is_none_or(|major| major >= 16);
    if command.contains("--turbo") || (is_recent && !command.contains("--webpack")) {
        NextBundler::Turbopack
    } else {
        NextBundler::Webpack
    }
}

fn is_client(graph: &ModuleGraph, module: ModuleId) -> bool {
    graph.modules[module].source.as_ref().is_some_and(|source| source.is_client)
}

/// Under webpack a segment has the sheets of its client components, by their paths, and then those of
/// its server components that no layout above it has.
fn add_webpack_lists(graph: &ModuleGraph, segments: &[ModuleId], lists: &mut Lists) {
    let mut above: FxHashSet<SheetId> = FxHashSet::default();
    for &segment in segments {
        let (mut clients, mut sheets, mut seen) = (Vec::new(), Vec::new(), FxHashSet::default());
        let mut waiting = vec![Edge::Eager(segment)];
        while let Some(edge) = waiting.pop() {
            match edge {
                Edge::Sheet(sheet) => sheets.extend(above.insert(sheet).then_some(sheet)),
                Edge::Eager(module) | Edge::Lazy(module, _) if seen.insert(module) => {
                    if is_client(graph, module) {
                        clients.push(module);
                        continue;
                    }
                    // A server component's lazy imports come first, and the framework's are other segments.
                    let edges = graph.modules[module].edges.iter().rev().copied();
                    let (lazy, eager): (Vec<_>, Vec<_>) =
                        edges.partition(|edge| matches!(edge, Edge::Lazy(..)));
                    waiting.extend(
                        eager.into_iter().chain(lazy.into_iter().filter(|_| module != ROOT)),
                    );
                }
                _ => {}
            }
        }
        clients.sort_by_key(|module| graph.path(*module).to_string_lossy().to_lowercase());
        let all: IndexSet<SheetId> =
            Walk::new(graph).through(&clients).sheet_ids().into_iter().chain(sheets).collect();
        lists.entry(segment).or_insert_with(|| Vec::from_iter(all));
    }
}

/// A global sheet that is compiled, or that has imports, `may_grow` too large for any chunk but its own.
fn facts_of<'a>(
    view: &View,
    graph: &'a ModuleGraph,
    sheet: SheetId,
    may_grow: bool,
) -> SheetFacts<'a> {
    let sheet = &graph.sheets[sheet].sheet;
    let text = view.read(&sheet.path).map(|text| text.shared()).unwrap_or_default();
    let is_global = sheet.scope.is_none();
    let is_generated =
        sheet.language != Language::Css || text.contains("@import") || text.contains("@tailwind");
    let bytes = if may_grow && is_global && is_generated { MOST_CHUNK_BYTES } else { text.len() };
    SheetFacts { path: &sheet.path, bytes, is_global, yields: false }
}
