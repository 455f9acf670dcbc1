//! The orders in which a build may put the sheets of one visit.
//!
//! A bundler cannot be run cheaply, so its chunks are imitated. Each imitation gives its best order
//! first, and then the others that real builds show, in some release or on some way to the page. Two
//! sheets are in a known order only where all of those agree. `cargo xtask contests` checks this.

mod astro;
mod chunks;
mod merging;
mod next;
mod nuxt;

use indexmap::IndexSet;
use stylescope_project::package::Package;
use stylescope_project::{View, paths};

use self::astro::AstroOrder;
use self::chunks::Chunks;
use self::next::NextChunks;
use super::graph::{Lane, ModuleGraph, ModuleId, ROOT, SheetId};
use super::walk::Walk;
use crate::entry::{Build, Entry};
use crate::settings::config_script::ConfigScript;

type Order = Vec<SheetId>;

/// How one build orders sheets.
#[derive(Debug, Default)]
pub(super) struct Ordering {
    bundler: Bundler,
    custom: CustomChunks,
}

#[derive(Debug, Default)]
enum Bundler {
    /// The order of the imports.
    #[default]
    Plain,
    Vite(Chunks),
    /// It may or may not split off what lazy modules share.
    Webpack(Chunks),
    Nuxt(Chunks),
    Astro(AstroOrder),
    Next(NextChunks),
}

/// What the configuration moves into chunks of its own.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
enum CustomChunks {
    #[default]
    Nothing,
    Packages,
    Anything,
}

impl Ordering {
    pub(super) fn of(view: &View, graph: &ModuleGraph) -> Self {
        let Some(entry) = &graph.entry else { return Self::default() };
        let chunks = |entries: &[ModuleId]| Chunks::of(graph, entries);
        let routes = || [ROOT].into_iter().chain(layouts_first(graph)).collect::<Vec<_>>();
        let bundler = match entry.build {
            Build::Page | Build::Angular | Build::Server => Bundler::Plain,
            Build::Vite => Bundler::Vite(chunks(&[&graph.built_with[..], &[ROOT]].concat())),
            Build::SvelteKit => Bundler::Vite(chunks(&routes())),
            Build::Nuxt => Bundler::Nuxt(chunks(&[ROOT])),
            Build::Astro => Bundler::Astro(AstroOrder::of(graph, &chunks(&routes()))),
            Build::Next => NextChunks::of(view, graph, entry)
                .map_or_else(|| Bundler::Webpack(chunks(&[ROOT])), Bundler::Next),
            Build::Bundler | Build::ReactScripts | Build::Umi => Bundler::Webpack(chunks(&[ROOT])),
        };
        Self { bundler, custom: CustomChunks::of(view, entry) }
    }

    /// The possible orders of all but Angular's component styles, the likeliest first.
    pub(super) fn orders(
        &self,
        graph: &ModuleGraph,
        roots: &[ModuleId],
        unreached: &[ModuleId],
    ) -> Vec<Order> {
        let mut walk = Walk::new(graph);
        let (loaded, more) = (walk.through(roots).sheet_ids(), walk.through(unreached).sheet_ids());
        let lane = |lane| -> Order {
            loaded.iter().copied().filter(|it| graph.sheets[*it].lane == lane).collect()
        };
        let (head, body) = (lane(Lane::Head), lane(Lane::Body));
        let mut unknown = lane(Lane::Unknown);
        unknown.extend(
            more.iter().filter(|it| !matches!(graph.sheets[**it].lane, Lane::Rendered(..))),
        );
        let bundles = self.bundles(graph, roots, &lane(Lane::Bundle));
        let mut orders: IndexSet<Order> =
            bundles.iter().map(|bundle| [&head[..], bundle, &unknown, &body].concat()).collect();
        if let Some(bundle) = bundles.first() {
            orders.insert([&unknown[..], &head, bundle, &body].concat());
            orders.insert([&head[..], bundle, &body, &unknown].concat());
        }
        Vec::from_iter(orders)
    }

    /// The possible orders of the `imported` sheets.
    fn bundles(&self, graph: &ModuleGraph, roots: &[ModuleId], imported: &[SheetId]) -> Vec<Order> {
        let plain = imported.to_vec();
        let orders = match &self.bundler {
            Bundler::Plain => vec![plain],
            Bundler::Vite(chunks) => chunks.orders(roots, imported).into(),
            Bundler::Webpack(chunks) => vec![plain, chunks.linked(roots)],
            Bundler::Nuxt(chunks) => nuxt::orders(graph, chunks, roots).into(),
            Bundler::Astro(order) => [order.orders(roots).into(), vec![plain]].concat(),
            Bundler::Next(chunks) => [chunks.orders(roots), vec![plain]].concat(),
        };
        // A chunk may hold other pages' sheets, and a component that nothing imports is in no chunk.
        let wanted: IndexSet<SheetId> = imported.iter().copied().collect();
        let complete = |order: Order| -> Order {
            let kept = order.into_iter().filter(|sheet| wanted.contains(sheet));
            Vec::from_iter(kept.chain(wanted.iter().copied()).collect::<IndexSet<_>>())
        };
        let mut orders: Vec<Order> = orders.into_iter().map(complete).collect();
        orders.extend(self.custom.reorder(graph, &orders[0]));
        orders
    }
}

/// The routes in the order in which SvelteKit gives them to the bundler.
fn layouts_first(graph: &ModuleGraph) -> Vec<ModuleId> {
    let pages: IndexSet<ModuleId> =
        graph.pages.iter().filter_map(|page| page.roots.last().copied()).collect();
    let mut routes: Vec<ModuleId> = graph.lazy_imports(ROOT).collect();
    routes.sort_by_key(|route| (pages.contains(route), graph.path(*route).parent()));
    routes
}

impl CustomChunks {
    fn of(view: &View, entry: &Entry) -> Self {
        let configs = ConfigScript::all_in(view, &entry.folder);
        let keys = ["manualChunks", "advancedChunks", "codeSplitting", "splitChunks"];
        let names_own_files =
            |text: &str| text.contains("src/") || text.contains("/src") || text.contains("./");
        match configs.iter().find_map(|config| config.find(&keys)) {
            Some(setting) if names_own_files(&setting.text) => Self::Anything,
            Some(_) => Self::Packages,
            // Vue CLI has a chunk for packages unless told otherwise.
            None if Package::at(view, &entry.folder)
                .is_some_and(|it| it.declares("@vue/cli-service")) =>
            {
                Self::Packages
            }
            None => Self::Nothing,
        }
    }

    /// What else may become of an order. A chunk comes before the one that imports it.
    fn reorder(self, graph: &ModuleGraph, order: &[SheetId]) -> Option<Order> {
        let package = |sheet: &SheetId| paths::package_of(&graph.sheets[*sheet].sheet.path);
        match self {
            Self::Nothing => None,
            Self::Packages => {
                let (installed, own): (Order, Order) =
                    order.iter().partition(|it| package(it).is_some());
                let packages = installed.chunk_by(|one, other| package(one) == package(other));
                Some(packages.rev().flatten().copied().chain(own).collect())
            }
            Self::Anything => {
                let file = |sheet: &SheetId| &graph.sheets[*sheet].sheet.path;
                Some(
                    order
                        .chunk_by(|one, other| file(one) == file(other))
                        .rev()
                        .flatten()
                        .copied()
                        .collect(),
                )
            }
        }
    }
}
