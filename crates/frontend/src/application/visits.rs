//! The ways in which a browser comes to show a component: on which page, and after which lazy imports.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::graph::{Edge, ModuleGraph, ModuleId, ROOT};
use super::walk::Walk;
use crate::entry::Build;

/// With more ways than this to one lazy module, its sheets are only said to be conditional.
const MOST_WAYS: usize = 512;

/// One fresh load of a page, up to some lazy imports.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Visit {
    /// Its place among the graph's pages, where the application has routes.
    pub(super) page: Option<usize>,
    /// The modules that are asked for, in order.
    pub(super) roots: Vec<ModuleId>,
}

/// The part of an application that a question is about.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Visits {
    pub(super) all: BTreeSet<Visit>,
    /// The components that none of them loads, and whose sheets count all the same.
    pub(super) unreached: Vec<ModuleId>,
    /// Whether a sheet that some visit lacks is conditional. Otherwise it counts as loaded.
    pub(super) has_conditions: bool,
}

impl Visit {
    fn followed_by(&self, lazy: ModuleId) -> Self {
        Self { page: self.page, roots: [&self.roots[..], &[lazy]].concat() }
    }
}

impl ModuleGraph {
    /// A visit to `route`, or to each page.
    fn pages_of(&self, route: Option<&Path>) -> Vec<Visit> {
        let route = route.and_then(|route| self.module_at(route));
        let pages = self
            .pages
            .iter()
            .enumerate()
            .map(|(at, page)| Visit { page: Some(at), roots: page.roots.clone() });
        let shows_route = |visit: &Visit| {
            route.is_none_or(|it| visit.roots.contains(&it) || self.companions(visit).contains(&it))
        };
        let mut visits: Vec<Visit> = pages.filter(shows_route).collect();
        // A page may be the layout of others too.
        if let Some(own) = visits.iter().find(|visit| visit.roots.last().copied() == route) {
            return vec![own.clone()];
        }
        if visits.is_empty() {
            visits.push(Visit { page: None, roots: vec![ROOT] });
        }
        let with_route = |visit: Visit| {
            route
                .filter(|it| !visit.roots.contains(it))
                .map_or(visit.clone(), |it| visit.followed_by(it))
        };
        visits.into_iter().map(with_route).collect()
    }

    /// What stands for the whole application where nothing is named. Astro's pages share no document.
    fn default_pages(&self, route: Option<&Path>) -> Vec<Visit> {
        let home = self.entry.as_ref().filter(|entry| entry.build == Build::Astro);
        self.pages_of(route.or(home.map(|entry| entry.path.as_path())))
    }

    fn companions(&self, visit: &Visit) -> &[ModuleId] {
        visit.page.map_or(&[], |page| &self.pages[page].companions)
    }

    /// The lazy imports that a module may make on a visit. The framework loads no other page there.
    pub(super) fn lazy_imports_on(&self, visit: &Visit, module: ModuleId) -> Vec<ModuleId> {
        if module == ROOT && visit.page.is_some() {
            self.companions(visit).to_vec()
        } else {
            self.lazy_imports(module).collect()
        }
    }

    /// Every page, and each lazy import after the first way to it.
    pub(super) fn every_visit(&self, route: Option<&Path>) -> Visits {
        self.with_lazy_imports(self.default_pages(route))
    }

    /// The same, even where the pages share no document.
    pub(super) fn every_page(&self) -> Visits {
        self.with_lazy_imports(self.pages_of(None))
    }

    fn with_lazy_imports(&self, mut all: Vec<Visit>) -> Visits {
        let (mut walk, mut reached) = (Walk::new(self), FxHashSet::default());
        let mut at = 0;
        while let Some(visit) = all.get(at).cloned() {
            let mut modules = walk.through(&visit.roots).modules;
            modules.extend((at > 0 && visit.page.is_some()).then_some(ROOT));
            let lazy = modules.into_iter().flat_map(|module| self.lazy_imports_on(&visit, module));
            all.extend(
                lazy.filter(|it| !visit.roots.contains(it) && reached.insert(*it))
                    .map(|it| visit.followed_by(it)),
            );
            at += 1;
        }
        Visits { all: all.into_iter().collect(), unreached: Vec::new(), has_conditions: false }
    }

    /// The visits that show one of `components`. With none, those to each page.
    pub(super) fn visits_showing(&self, route: Option<&Path>, components: &[PathBuf]) -> Visits {
        let pages = self.pages_of(route);
        let mut search = Search { graph: self, pages: &pages, known: FxHashMap::default() };
        let modules: IndexSet<ModuleId> =
            components.iter().filter_map(|it| self.module_at(it)).collect();
        let (mut all, mut unreached) = (BTreeSet::new(), Vec::new());
        for module in modules {
            let ways = search.ways_to(module);
            if ways.is_empty() {
                unreached.push(module);
            }
            all.extend(ways);
        }
        if all.is_empty() {
            all.extend(self.default_pages(route));
        }
        Visits { all, unreached, has_conditions: self.has_choices() }
    }
}

struct Search<'a> {
    graph: &'a ModuleGraph,
    pages: &'a [Visit],
    known: FxHashMap<ModuleId, BTreeSet<Visit>>,
}

impl Search<'_> {
    /// The shortest visits that load a module.
    fn ways_to(&mut self, module: ModuleId) -> BTreeSet<Visit> {
        if let Some(known) = self.known.get(&module) {
            return known.clone();
        }
        // A way that passes through the module itself is not the shortest.
        self.known.insert(module, BTreeSet::new());
        let loading = self.loading(module);
        let loads = |visit: &Visit| visit.roots.iter().any(|root| loading.contains(root));
        let mut ways: BTreeSet<Visit> =
            self.pages.iter().filter(|page| loads(page)).cloned().collect();
        let is_on_every_page = ways.len() == self.pages.len();
        for &lazy in loading.iter().filter(|_| !is_on_every_page) {
            for &(importer, _) in
                self.graph.importers(lazy).iter().filter(|(_, edge)| matches!(edge, Edge::Lazy(..)))
            {
                let before = self.ways_to(importer).into_iter().filter(|visit| !loads(visit));
                let before = before
                    .filter(|visit| self.graph.lazy_imports_on(visit, importer).contains(&lazy));
                ways.extend(before.map(|visit| visit.followed_by(lazy)));
            }
        }
        if ways.len() > MOST_WAYS.max(self.pages.len()) {
            ways = self.pages.iter().cloned().collect();
        }
        self.known.insert(module, ways.clone());
        ways
    }

    /// A module, and those that import it at any depth with no `import()`.
    fn loading(&self, module: ModuleId) -> IndexSet<ModuleId> {
        let mut found = IndexSet::from([module]);
        let mut at = 0;
        while let Some(&next) = found.get_index(at) {
            let importers = self.graph.importers(next).iter();
            found.extend(
                importers.filter(|(_, edge)| matches!(edge, Edge::Eager(_))).map(|(it, _)| *it),
            );
            at += 1;
        }
        found
    }
}
