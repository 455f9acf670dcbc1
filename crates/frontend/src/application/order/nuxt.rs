//! Nuxt links a page's chunks when a link leads to it. When it renders the page on the server, it also
//! inlines the sheets of each component as that is rendered: a parent's before its children's.

use indexmap::IndexSet;
use stylescope_project::FileKind;

use super::chunks::Chunks;
use crate::application::graph::{Edge, ModuleGraph, ModuleId, ROOT, Role, SheetId};

/// Rendering recurses, so it stops here. The other sheets keep the order of their links.
const MOST_COMPONENTS: usize = 2000;

/// The order of a page from the server, and of one that a link leads to.
pub(super) fn orders(
    graph: &ModuleGraph,
    chunks: &Chunks,
    roots: &[ModuleId],
) -> [Vec<SheetId>; 2] {
    let linked = chunks.linked(roots);
    let mut server = Server {
        graph,
        chunks,
        routes: &roots[1..],
        rendered: IndexSet::new(),
        inlined: IndexSet::new(),
    };
    for app in graph.imports(ROOT).filter(|it| FileKind::of(graph.path(*it)) == FileKind::Vue) {
        server.render(app, true);
    }
    while !server.routes.is_empty() {
        server.render_next_route();
    }
    let mut on_server = linked.clone();
    on_server.retain(|sheet| !server.inlined.contains(sheet));
    on_server.extend(server.inlined);
    [on_server, linked]
}

struct Server<'a> {
    graph: &'a ModuleGraph,
    chunks: &'a Chunks,
    /// The layout, the pages and the lazy components that are still to come.
    routes: &'a [ModuleId],
    rendered: IndexSet<ModuleId>,
    inlined: IndexSet<SheetId>,
}

impl Server<'_> {
    fn render_next_route(&mut self) {
        if let Some((&route, rest)) = self.routes.split_first() {
            self.routes = rest;
            self.inlined.extend(self.chunks.sheets_with(route));
            self.render(route, true);
        }
    }

    /// A slot holds the next route only in a component that `is_route`.
    fn render(&mut self, component: ModuleId, is_route: bool) {
        if self.rendered.len() > MOST_COMPONENTS || !self.rendered.insert(component) {
            return;
        }
        let graph = self.graph;
        let sheets_of = |module: ModuleId| {
            graph.modules[module]
                .edges
                .iter()
                .filter_map(|edge| if let Edge::Sheet(it) = edge { Some(*it) } else { None })
        };
        // The blocks of the entry's own components stay with its link.
        self.inlined
            .extend(sheets_of(component).filter(|it| !self.chunks.sheets_with(ROOT).contains(it)));
        self.inlined.extend(
            graph
                .imports(component)
                .filter(|it| graph.role(*it) != Role::Source)
                .flat_map(sheets_of),
        );
        for child in &graph.modules[component].rendered {
            match child {
                Some(child) => self.render(*child, false),
                None if is_route => self.render_next_route(),
                None => {}
            }
        }
    }
}
