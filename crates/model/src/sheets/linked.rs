//! A stretch of sheets, each with its imports.

use std::cmp::Reverse;
use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use stylescope_cascade::internal::Stretch;
use stylescope_frontend::{MadeSheet, PlacedSheet, Sheet as Wanted};
use stylescope_project::cache::Cache;

use super::custom_media::CustomMedia;
use super::imports::{Linker, LoadedSheet, ScopedFile};
use super::made::{has_no_place, late_guess};
use super::parsed::{parsed_sheet, work_ahead};
use super::stretches::{Chosen, StretchCache};
use super::tools::Built;
use crate::Context;

#[derive(Debug)]
pub(super) struct Linked {
    pub(super) stretch: Arc<Stretch>,
    /// What each of its links brings.
    pub(super) loads: Vec<LoadedSheet>,
    /// Those of its sheets that a tool has a part in.
    pub(super) built: Vec<(Wanted, Built)>,
    /// What the page is then sure to have imported.
    on_page: Vec<ScopedFile>,
}

/// The chosen sheets: as the tools have `built` them, or else as they are written. They stand among some `made` ones.
pub(super) fn linked_sheets(
    context: &Context,
    chosen: &Chosen<'_>,
    built: &FxHashMap<Wanted, Built>,
    made: &[MadeSheet],
) -> Vec<Arc<Linked>> {
    static LINKED: StretchCache<(Vec<ScopedFile>, bool), Linked> = Cache::new(256);
    let (mut all, are_all_late) = (Vec::<Arc<Linked>>::new(), made.iter().any(has_no_place));
    for stretch in chosen.stretches() {
        let on_page = all.last().map(|it| it.on_page.clone()).unwrap_or_default();
        let link = |context: &Context| {
            Linked::new(Linker::new(context, &on_page), stretch.sheets, built, are_all_late)
        };
        // What a tool makes of a sheet may depend on any file.
        let is_built =
            !built.is_empty() && stretch.sheets.iter().any(|it| built.contains_key(&it.sheet));
        all.push(if is_built {
            Arc::new(link(context))
        } else {
            stretch.cached(context, &LINKED, (on_page.clone(), are_all_late), link)
        });
    }
    if chosen.application.entry.is_none() {
        drop_imported(&mut all, &chosen.application.sheets);
    }
    all
}

impl Linked {
    fn new(
        mut linker: Linker<'_>,
        sheets: &[PlacedSheet],
        built: &FxHashMap<Wanted, Built>,
        are_all_late: bool,
    ) -> Self {
        let (context, wanted) = (linker.context, sheets.iter().map(|it| &it.sheet));
        let plain: Vec<&Wanted> = wanted.clone().filter(|it| !built.contains_key(it)).collect();
        work_ahead(context, &plain, &|it| drop(parsed_sheet(context, it, &CustomMedia::default())));
        let link = |placed: &PlacedSheet| {
            let built = built.get(&placed.sheet).and_then(|it| it.as_deref().ok());
            let (mut link, load) = linker.link(placed, built);
            link.guess = link.guess.or(late_guess(placed.is_late || are_all_late));
            (link, load)
        };
        let (links, loads): (Vec<_>, Vec<_>) =
            sheets.iter().take_while(|_| !context.view.control().is_cancelled()).map(link).unzip();
        Self {
            stretch: Stretch::new(links),
            loads,
            built: wanted.filter_map(|it| Some((it.clone(), built.get(it)?.clone()))).collect(),
            on_page: linker.on_page.into_iter().collect(),
        }
    }

    /// Those of its `sheets` that are kept.
    fn keeping(&self, sheets: &[PlacedSheet], is_kept: &[bool]) -> Self {
        let kept = || (0..self.loads.len()).filter(|at| is_kept[*at]);
        let built = self.built.iter().filter(|(it, _)| kept().any(|at| sheets[at].sheet == *it));
        Self {
            stretch: Stretch::new(kept().map(|at| self.stretch.links()[at].clone())),
            loads: kept().map(|at| self.loads[at].clone()).collect(),
            built: built.cloned().collect(),
            on_page: Vec::new(),
        }
    }
}

/// Among `sheets` that were found by looking, one that another loads has its place there, and not a second one.
fn drop_imported(all: &mut [Arc<Linked>], sheets: &[PlacedSheet]) {
    let loads: Vec<&LoadedSheet> = all.iter().flat_map(|it| &it.loads).collect();
    let mut widest_first: Vec<usize> = (0..loads.len()).collect();
    widest_first.sort_by_key(|&at| Reverse(loads[at].sources.len()));
    let mut loaded: FxHashSet<&PathBuf> = FxHashSet::default();
    let mut is_kept = vec![true; loads.len()];
    for at in widest_first {
        let PlacedSheet { sheet, guess, .. } = &sheets[at];
        is_kept[at] = guess.is_none() || !loaded.contains(&sheet.path);
        if is_kept[at] && sheet.scope.is_none() {
            loaded.extend(loads[at].sources.iter().filter(|source| **source != sheet.path));
        }
    }
    let mut start = 0;
    for linked in all {
        let own = start..start + linked.loads.len();
        start = own.end;
        if is_kept[own.clone()].contains(&false) {
            *linked = Arc::new(linked.keeping(&sheets[own.clone()], &is_kept[own]));
        }
    }
}
