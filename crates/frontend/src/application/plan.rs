//! What rendering a site needs to know of its modules.

use indexmap::IndexSet;
use std::path::Path;

use super::graph::{ModuleGraph, ModuleId, ROOT, Role};
use super::site::Site;
use super::walk::Walk;

/// The scripts, pages and components of a site, by the parts that they play.
pub(crate) struct Plan<'g> {
    pub(crate) graph: &'g ModuleGraph,
    /// All of them.
    pub(crate) sources: Vec<&'g Path>,
    /// Those that the page or the framework starts.
    pub(crate) starts: Vec<&'g Path>,
    /// Those that run at the start, in that order.
    pub(crate) eager: Vec<&'g Path>,
    /// Those, and then all others in the order in which they may run, where scripts make CSS.
    pub(crate) evaluated: IndexSet<&'g Path>,
    /// Each that is loaded on demand, after its importer. The framework has no path.
    pub(crate) lazy: Vec<(&'g Path, &'g Path)>,
    /// Each route's layouts, outermost first, and then its page.
    pub(crate) pages: Vec<Vec<&'g Path>>,
}

impl Site {
    pub(crate) fn plan(&self) -> Plan<'_> {
        let graph = &*self.graph;
        let is_source = |module: &ModuleId| *module != ROOT && graph.role(*module) == Role::Source;
        let paths = |modules: Vec<ModuleId>| -> Vec<&Path> {
            modules.into_iter().filter(is_source).map(|it| graph.path(it)).collect()
        };
        let everything: Vec<ModuleId> =
            (ROOT..graph.modules.len()).filter(|_| graph.makes_styles).collect();
        let page = graph.entry.as_ref().and_then(|entry| graph.module_at(entry.page.as_ref()?));
        let lazy = |from: ModuleId| {
            graph
                .lazy_imports(from)
                .filter(is_source)
                .map(move |it| (graph.path(from), graph.path(it)))
        };
        Plan {
            graph,
            sources: paths((0..graph.modules.len()).collect()),
            starts: paths(
                [ROOT].into_iter().chain(page).flat_map(|it| graph.imports(it)).collect(),
            ),
            eager: paths(Walk::new(graph).through(&[ROOT]).modules),
            evaluated: paths(Walk::new(graph).through(&everything).modules).into_iter().collect(),
            lazy: (0..graph.modules.len()).flat_map(lazy).collect(),
            pages: graph.pages.iter().map(|page| paths(page.roots.clone())).collect(),
        }
    }
}
