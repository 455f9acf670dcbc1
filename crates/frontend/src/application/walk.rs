//! The order in which modules are evaluated: depth first, each after its imports.

use super::graph::{Edge, ModuleGraph, ModuleId, SheetId};

/// A walk along static imports, which comes to no module twice.
#[derive(Clone)]
pub(super) struct Walk<'a> {
    graph: &'a ModuleGraph,
    is_seen: Vec<bool>,
}

/// What a walk came to, in order.
#[derive(Default)]
pub(super) struct Walked {
    pub(super) modules: Vec<ModuleId>,
    /// Each with the module that holds it.
    pub(super) sheets: Vec<(SheetId, ModuleId)>,
}

impl Walked {
    pub(super) fn sheet_ids(&self) -> Vec<SheetId> {
        self.sheets.iter().map(|(sheet, _)| *sheet).collect()
    }
}

impl<'a> Walk<'a> {
    pub(super) fn new(graph: &'a ModuleGraph) -> Self {
        Self { graph, is_seen: vec![false; graph.modules.len()] }
    }

    /// Lets the walk come to a module again.
    pub(super) fn forget(&mut self, module: ModuleId) {
        self.is_seen[module] = false;
    }

    /// Forgets the modules that another walk has not seen.
    pub(super) fn keep_shared(&mut self, other: &Self) {
        self.is_seen.iter_mut().zip(&other.is_seen).for_each(|(own, other)| *own &= other);
    }

    /// Goes on through each of `roots`.
    pub(super) fn through(&mut self, roots: &[ModuleId]) -> Walked {
        let mut walked = Walked::default();
        for &root in roots {
            let mut open = Vec::from_iter(self.enter(root));
            while let Some((module, edges)) = open.last_mut() {
                match edges.next() {
                    Some(Edge::Sheet(sheet)) => walked.sheets.push((*sheet, *module)),
                    Some(Edge::Eager(import)) => open.extend(self.enter(*import)),
                    Some(Edge::Lazy(..) | Edge::Other) => {}
                    None => walked.modules.extend(open.pop().map(|(module, _)| module)),
                }
            }
        }
        walked
    }

    fn enter(&mut self, module: ModuleId) -> Option<(ModuleId, std::slice::Iter<'a, Edge>)> {
        let is_new = !std::mem::replace(&mut self.is_seen[module], true);
        is_new.then(|| (module, self.graph.modules[module].edges.iter()))
    }
}
