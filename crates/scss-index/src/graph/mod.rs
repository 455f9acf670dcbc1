//! The module graph: which member each name stands for, in each file, as dart-sass binds them.
//!
//! See <https://github.com/sass/sass/blob/main/spec/modules.md>. Modules, scopes and members live in
//! one [`Graph`] and refer to one another by index.

pub(crate) mod builtin;
mod forwarding;
mod loader;
mod names;

use std::path::PathBuf;
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxHashSet;
use stylescope_project::Diagnostic;

pub use self::forwarding::ForwardedParam;
pub(crate) use self::forwarding::Forwarding;
pub(crate) use self::loader::{Loader, Position};
pub(crate) use self::names::{Binding, Names};
use crate::sheet::{Load, Reference, Target};
use crate::{Declaration, Kind, Sheet};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct ModuleId(usize);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct ScopeId(usize);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct SlotId(usize);

#[derive(Debug, Default)]
pub(crate) struct Graph {
    modules: Vec<ModuleData>,
    scopes: Vec<Scope>,
    slots: Vec<Slot>,
}

#[derive(Debug, Default)]
pub(crate) struct ModuleData {
    pub(crate) path: PathBuf,
    /// Its own file, then those that it imports, in the order in which they start.
    pub(crate) sheets: Vec<(Arc<Sheet>, ScopeId)>,
    /// What those files declare, private members too.
    pub(crate) own: Names,
    /// What the files that it imports forward.
    imported: Names,
    /// What `@use` of it gives.
    pub(crate) exposed: Names,
    /// The variables that `with (...)` can set.
    pub(crate) configurable: Names,
    /// The modules that its rules load, by the identity of each rule.
    loads: IndexMap<usize, ModuleId>,
    problems: Vec<Diagnostic>,
    /// Whether a file that it needs is missing or broken, so that an unknown name proves nothing.
    pub(crate) is_partial: bool,
}

/// What one file's `@use` and `@forward` rules bring in. An imported file without any shares its
/// importer's.
#[derive(Debug)]
pub(crate) struct Scope {
    pub(crate) module: ModuleId,
    /// `None` stands for a module that could not be loaded.
    pub(crate) namespaces: IndexMap<String, Option<ModuleId>>,
    /// The modules used `as *`.
    pub(crate) stars: Vec<ModuleId>,
    forwarded: Names,
}

/// One member, whatever names it goes by.
#[derive(Debug)]
pub(crate) struct Slot {
    pub(crate) module: ModuleId,
    pub(crate) first: Site,
    /// The further assignments to a variable, in order.
    later: Vec<Site>,
    /// The `with (...)` arguments that reach it, innermost first.
    configured: Vec<Site>,
}

/// A declaration, and the scope in which its references are looked up.
#[derive(Debug, Clone)]
pub(crate) struct Site {
    pub(crate) scope: ScopeId,
    pub(crate) sheet: Arc<Sheet>,
    pub(crate) declaration: Arc<Declaration>,
    /// When Sass evaluates it: sites with a lower number come earlier.
    pub(crate) order: usize,
}

macro_rules! index_by {
    ($id:ty, $field:ident, $item:ty) => {
        impl std::ops::Index<$id> for Graph {
            type Output = $item;

            fn index(&self, id: $id) -> &$item {
                &self.$field[id.0]
            }
        }

        impl std::ops::IndexMut<$id> for Graph {
            fn index_mut(&mut self, id: $id) -> &mut $item {
                &mut self.$field[id.0]
            }
        }
    };
}

index_by!(ModuleId, modules, ModuleData);
index_by!(ScopeId, scopes, Scope);
index_by!(SlotId, slots, Slot);

impl Graph {
    pub(crate) fn resolve(&self, scope: ScopeId, reference: &Reference) -> Option<&Binding> {
        self.lookup(scope, reference.namespace.as_deref(), reference.kind, &reference.name.text)
    }

    pub(crate) fn lookup(
        &self,
        scope: ScopeId,
        namespace: Option<&str>,
        kind: Kind,
        name: &str,
    ) -> Option<&Binding> {
        self.visible(scope, namespace).find_map(|names| names.get(kind, name))
    }

    /// The names that a file can use after a namespace or without one, in the order of look-up.
    pub(crate) fn visible(
        &self,
        scope: ScopeId,
        namespace: Option<&str>,
    ) -> impl Iterator<Item = &Names> {
        let scope = &self[scope];
        let module = &self[scope.module];
        let (local, used) = match namespace {
            None => (Some([&module.own, &module.imported]), &scope.stars[..]),
            Some(name) => (None, scope.namespaces.get(name).map_or(&[][..], Option::as_slice)),
        };
        local.into_iter().flatten().chain(used.iter().map(|id| &self[*id].exposed))
    }

    /// The module that a `@use` or `@forward` rule loaded.
    pub(crate) fn loaded_by(&self, scope: ScopeId, rule: &Load) -> Option<&ModuleData> {
        Some(&self[self.id_loaded_by(scope, rule)?])
    }

    pub(crate) fn id_loaded_by(&self, scope: ScopeId, rule: &Load) -> Option<ModuleId> {
        self[self[scope].module].loads.get(&rule.identity()).copied()
    }

    /// The files that a compile of `root` runs, each with the scope of its names.
    pub(crate) fn sheets_under(
        &self,
        root: ModuleId,
    ) -> impl Iterator<Item = &(Arc<Sheet>, ScopeId)> {
        let modules = self.reachable(&[root]).into_iter().map(|id| &self[id]);
        modules.filter(|module| !builtin::is_module(&module.path)).flat_map(|module| &module.sheets)
    }

    /// Some modules and all that they load, each once, and each before what it loads.
    pub(crate) fn reachable(&self, roots: &[ModuleId]) -> Vec<ModuleId> {
        let mut seen = FxHashSet::default();
        let (mut found, mut waiting) =
            (Vec::new(), roots.iter().rev().copied().collect::<Vec<_>>());
        while let Some(id) = waiting.pop() {
            if seen.insert(id) {
                found.push(id);
                waiting.extend(self[id].loads.values().rev());
            }
        }
        found
    }

    pub(crate) fn problems(&self, roots: &[ModuleId]) -> Vec<Diagnostic> {
        let modules = self.reachable(roots).into_iter();
        let mut problems = modules.flat_map(|id| self[id].problems.clone()).collect();
        Diagnostic::dedup(&mut problems);
        problems
    }

    /// The declaration that describes a member: in its own module, the `!default` that opens a
    /// variable, else the assignment that stands.
    pub(crate) fn describing(&self, id: SlotId) -> &Site {
        let slot = &self[id];
        let mut own = slot.assignments().filter(|site| {
            site.declaration.target == Target::TopLevel && self[site.scope].module == slot.module
        });
        match own.next() {
            Some(first) if first.declaration.is_configurable() => first,
            Some(first) => {
                own.filter(|site| !site.declaration.is_configurable()).last().unwrap_or(first)
            }
            None => &slot.first,
        }
    }
}

impl Slot {
    pub(crate) fn assignments(&self) -> impl Iterator<Item = &Site> {
        std::iter::once(&self.first).chain(&self.later)
    }

    pub(crate) fn sites(&self) -> impl Iterator<Item = &Site> {
        self.configured.iter().rev().chain(self.assignments())
    }

    /// The site whose value the variable ends with, unless a conditional assignment runs.
    pub(crate) fn deciding(&self) -> &Site {
        self.deciding_before(usize::MAX)
    }

    /// The site whose value the variable has when the site numbered `order` is evaluated.
    pub(crate) fn deciding_before(&self, order: usize) -> &Site {
        let is_set = |site: &&Site| site.declaration.expression() != Some("null");
        let mut configuration = self.configured.iter().rfind(is_set);
        let mut current = None;
        for site in self.assignments().filter(|site| site.order < order && !site.is_conditional()) {
            current = if site.declaration.is_configurable() {
                configuration.take().or(current.filter(is_set)).or(Some(site))
            } else {
                Some(site)
            };
        }
        current.unwrap_or(&self.first)
    }
}

impl Site {
    pub(crate) fn is_conditional(&self) -> bool {
        match self.declaration.target {
            Target::TopLevel | Target::Configuration => false,
            Target::Global | Target::Existing => true,
            Target::Module { is_conditional, .. } => is_conditional,
        }
    }
}
