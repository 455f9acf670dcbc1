//! From the possible orders of some visits to one list of sheets, each with its condition and its doubts.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;
use stylescope_cascade::Places;
use stylescope_project::View;

use super::graph::{Edge, Lane, ModuleGraph, ModuleId, ROOT, SheetId};
use super::order::Ordering;
use super::visits::Visits;
use super::walk::Walk;
use crate::sheet::PlacedSheet;

/// The modules of some visits, and why the sheets that not all of them have may be there.
pub(super) struct Loaded {
    /// With those that a lazy import may add.
    pub(super) modules: Vec<ModuleId>,
    sheets: Vec<SheetId>,
    conditions: FxHashMap<SheetId, String>,
}

impl Loaded {
    pub(super) fn on(view: &View, graph: &ModuleGraph, visits: &Visits) -> Self {
        // By sheet: the root that first brings it on each visit that has it.
        let mut bringers: IndexMap<SheetId, Vec<ModuleId>> = IndexMap::new();
        let (mut modules, mut lazy) = (IndexSet::new(), IndexSet::new());
        for visit in &visits.all {
            let mut walk = Walk::new(graph);
            for &root in visit.roots.iter().chain(&visits.unreached) {
                let walked = walk.through(&[root]);
                for (sheet, _) in walked.sheets {
                    bringers.entry(sheet).or_default().push(root);
                }
                lazy.extend(
                    walked.modules.iter().flat_map(|module| graph.lazy_imports_on(visit, *module)),
                );
                modules.extend(walked.modules);
            }
        }
        bringers.values_mut().filter(|roots| roots.len() == visits.all.len()).for_each(Vec::clear);
        let mut everywhere = Walk::new(graph);
        everywhere.through(&[ROOT]);
        let mut at = 0;
        while let Some(&root) = lazy.get_index(at) {
            let walked = everywhere.through(&[root]);
            for (sheet, _) in walked.sheets {
                let is_certain = bringers.get(&sheet).is_some_and(Vec::is_empty);
                bringers.entry(sheet).or_default().extend((!is_certain).then_some(root));
            }
            for &module in &walked.modules {
                lazy.extend(graph.lazy_imports(module));
                everywhere.forget(module);
            }
            modules.extend(walked.modules);
            at += 1;
        }
        let conditional = bringers.iter().filter(|_| visits.has_conditions);
        let conditions =
            conditional.filter_map(|(sheet, roots)| Some((*sheet, condition(view, graph, roots)?)));
        Self {
            modules: Vec::from_iter(modules),
            conditions: conditions.collect(),
            sheets: bringers.into_keys().collect(),
        }
    }
}

/// That one of `roots` has been loaded, in words.
fn condition(view: &View, graph: &ModuleGraph, roots: &[ModuleId]) -> Option<String> {
    let roots: IndexSet<ModuleId> = roots.iter().copied().collect();
    let first = *roots.first()?;
    let file = view.display(graph.path(first));
    let import = graph.importers(first).iter().find_map(|(importer, edge)| match edge {
        Edge::Lazy(_, Some(line)) => {
            Some(format!("{}:{line}", view.display(graph.path(*importer))))
        }
        _ => None,
    });
    let others = if roots.len() > 1 {
        format!(", or one of {} other modules,", roots.len() - 1)
    } else {
        String::new()
    };
    let others = if roots.len() == 2 {
        format!(" or `{}`", view.display(graph.path(roots[1])))
    } else {
        others
    };
    Some(match import {
        Some(place) => format!("the import() of `{file}` ({place}){others} has loaded"),
        None => format!("`{file}`{others} has loaded"),
    })
}

/// The sheets of some visits in their likeliest order: then those of other lazy imports, those in the
/// body, and those that Angular's components add.
pub(super) fn place(
    graph: &ModuleGraph,
    ordering: &Ordering,
    visits: &Visits,
    loaded: &Loaded,
) -> Vec<PlacedSheet> {
    let by_visit: Vec<_> = visits
        .all
        .iter()
        .map(|visit| ordering.orders(graph, &visit.roots, &visits.unreached))
        .collect();
    let mut sheets = merged(graph, by_visit.iter().filter_map(|orders| orders.first()));
    let orders: IndexSet<&Vec<SheetId>> = by_visit.iter().flatten().collect();
    let places = places_of(&Vec::from_iter(orders));
    let known: IndexSet<SheetId> = sheets.iter().copied().collect();
    sheets.extend(loaded.sheets.iter().filter(|sheet| !known.contains(*sheet)));
    sheets.sort_by_key(|sheet| match graph.sheets[*sheet].lane {
        Lane::Rendered(..) => 2,
        Lane::Body => 1,
        _ => 0,
    });
    let is_same_run =
        |one: &SheetId, next: &SheetId| match (graph.sheets[*one].lane, graph.sheets[*next].lane) {
            (lane @ Lane::Rendered(..), other) | (other, lane @ Lane::Rendered(..)) => {
                lane == other
            }
            _ => match (places.get(one), places.get(next)) {
                (Some(one), Some(next)) => one
                    .iter()
                    .map(|&(order, position)| (order, position + 1))
                    .eq(next.iter().copied()),
                (one, next) => one == next,
            },
        };
    let (mut all, mut runs) = (Vec::new(), 0..);
    let early = graph.makes_styles.then(|| Walk::new(graph).through(&[ROOT]).sheet_ids());
    for run in sheets.chunk_by(is_same_run) {
        let own = places.get(&run[0]);
        let guess = (own.is_some() || matches!(graph.sheets[run[0]].lane, Lane::Rendered(..)))
            .then(|| runs.next())
            .flatten();
        let own: Places = own.map(|places| places.as_slice().into()).unwrap_or_default();
        all.extend(run.iter().map(|sheet| PlacedSheet {
            sheet: graph.sheets[*sheet].sheet.clone(),
            media: graph.sheets[*sheet].media.clone(),
            condition: loaded.conditions.get(sheet).cloned(),
            guess,
            places: own.clone(),
            is_late: early.as_ref().is_some_and(|early| !early.contains(sheet)),
        }));
    }
    all
}

/// One order with the sheets of all. A sheet that is new goes before the next one that is not.
fn merged<'a>(graph: &ModuleGraph, orders: impl Iterator<Item = &'a Vec<SheetId>>) -> Vec<SheetId> {
    let (mut merged, mut is_placed) = (Vec::new(), vec![false; graph.sheets.len()]);
    for order in orders {
        let mut new = Vec::new();
        for &sheet in order {
            if !std::mem::replace(&mut is_placed[sheet], true) {
                new.push(sheet);
            } else if let Some(at) =
                (!new.is_empty()).then(|| merged.iter().position(|it| *it == sheet)).flatten()
            {
                merged.splice(at..at, new.drain(..));
            }
        }
        merged.append(&mut new);
    }
    merged
}

/// Where each sheet is in each order, but for those with which every order starts or ends.
fn places_of(orders: &[&Vec<SheetId>]) -> FxHashMap<SheetId, Vec<(u32, u32)>> {
    let mut places: FxHashMap<SheetId, Vec<(u32, u32)>> = FxHashMap::default();
    let Some(first) = orders.first() else { return places };
    let start = orders
        .iter()
        .map(|order| order.iter().zip(*first).take_while(|(a, b)| a == b).count())
        .min()
        .unwrap_or(0);
    let shared_end = |order: &&Vec<SheetId>| {
        order[start..]
            .iter()
            .rev()
            .zip(first[start..].iter().rev())
            .take_while(|(a, b)| a == b)
            .count()
    };
    let end = orders.iter().map(shared_end).min().unwrap_or(0);
    for (order, number) in orders.iter().zip(0..) {
        for (sheet, position) in order[start..order.len() - end].iter().zip(0..) {
            places.entry(*sheet).or_default().push((number, position));
        }
    }
    places
}

/// The sheets that some files are or hold, in that order unless it `is_guessed`.
pub(super) fn place_files(
    graph: &ModuleGraph,
    files: &[ModuleId],
    is_guessed: bool,
) -> Vec<PlacedSheet> {
    let (mut walk, mut placed) = (Walk::new(graph), Vec::new());
    for (&file, number) in files.iter().zip(0..) {
        // A file that is listed twice is linked twice.
        if !is_guessed {
            walk.forget(file);
        }
        placed.extend(walk.through(&[file]).sheets.into_iter().map(|(sheet, _)| PlacedSheet {
            sheet: graph.sheets[sheet].sheet.clone(),
            media: graph.sheets[sheet].media.clone(),
            condition: None,
            guess: is_guessed.then_some(number),
            places: Places::default(),
            is_late: false,
        }));
    }
    placed
}
