//! Getting sasso past one member that two `@use ... as *` rules both bring.
//!
//! dart-sass sees one member, and sasso refuses it as ambiguous. So sasso is given the file with a
//! namespace before each use of such a member. No line moves.

use std::path::Path;
use std::sync::Arc;

use stylescope_project::View;

use crate::graph::{Graph, Loader, ModuleId, ScopeId};
use crate::sheet::{Reach, Reference, Statement, Use};
use crate::{Resolver, Sheet, Syntax};

pub(super) struct Qualifier<'a> {
    view: &'a View,
    loader: Loader<'a>,
}

impl<'a> Qualifier<'a> {
    pub(super) fn new(view: &'a View, resolver: &'a Resolver) -> Self {
        Self { view, loader: Loader::new(view, resolver) }
    }

    /// The text for sasso, if the file uses such a member.
    pub(super) fn rewrite(&mut self, path: &Path, text: &str) -> Option<Arc<str>> {
        if Syntax::of(path) != Syntax::Scss || text.matches("as *").count() < 2 {
            return None;
        }
        let sheet = Arc::new(Sheet::parse_as(path, &self.view.display(path), text));
        let module = self.loader.run(sheet.clone(), None);
        let graph = &self.loader.graph;
        let scope = graph[module].sheets.first()?.1;
        let shared = |it: &Reference| Some((it.name.span.start, sharing_module(graph, scope, it)?));
        let uses: Vec<(usize, ModuleId)> = sheet.references().filter_map(shared).collect();

        let mut insertions = Vec::new();
        for (number, part) in sheet.parts.iter().enumerate() {
            let [Statement::Use(Use { load, namespace: None })] = sheet.steps_of(part) else {
                continue;
            };
            let loaded = graph.id_loaded_by(scope, load);
            let own = uses.iter().filter(|(_, module)| Some(*module) == loaded);
            let known = insertions.len();
            insertions.extend(own.map(|(start, _)| (*start, format!("stylescope-{number}."))));
            if insertions.len() > known {
                let url = text.get(load.span.clone())?;
                insertions.push((part.span.end, format!("@use {url} as stylescope-{number};")));
            }
        }
        insertions.sort();
        insertions.dedup_by_key(|(at, _)| *at);
        let mut rewritten = text.to_owned();
        insertions.iter().rev().for_each(|(at, insertion)| rewritten.insert_str(*at, insertion));
        (!insertions.is_empty()).then(|| rewritten.into())
    }
}

/// The first of several global modules that all expose the member that `reference` names.
fn sharing_module(graph: &Graph, scope: ScopeId, reference: &Reference) -> Option<ModuleId> {
    if reference.namespace.is_some() || reference.reach == Reach::Guarded {
        return None;
    }
    let slot = graph.resolve(scope, reference)?.slot;
    let exposed = |id: &ModuleId| {
        Some((*id, graph[*id].exposed.get(reference.kind, &reference.name.text)?.slot))
    };
    let offers: Vec<_> = graph[scope].stars.iter().filter_map(exposed).collect();
    (offers.len() > 1 && offers.iter().all(|(_, offered)| *offered == slot)).then(|| offers[0].0)
}
