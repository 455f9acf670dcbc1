//! Explaining a name that stands for nothing.

use std::ops::Range;
use std::path::Path;

use stylescope_project::Code;

use super::{Checker, Fault};
use crate::graph::{ModuleId, builtin};
use crate::name::is_private;
use crate::sheet::Load;
use crate::{Declaration, Kind};

impl Checker<'_> {
    /// The fault of an unknown name, unless a file that could not be read may declare it.
    pub(super) fn unknown(
        &self,
        namespace: Option<&str>,
        kind: Kind,
        name: &str,
        span: &Range<usize>,
    ) -> Option<Fault> {
        let scope = &self.graph[self.scope];
        let (module, message) = match namespace {
            None => (scope.module, format!("There is no {kind} `{name}` here.")),
            Some(namespace) => match scope.namespaces.get(namespace) {
                Some(module) => ((*module)?, format!("`{namespace}` has no {kind} `{name}`.")),
                None => return Some(self.unknown_namespace(namespace, kind, name, span)),
            },
        };
        if self.graph[module].is_partial {
            return None;
        }
        let hint = self.other_kind(namespace, kind, name);
        let hint = hint.or_else(|| self.elsewhere(kind, name));
        let is_in_reach = hint.is_some();
        let hint = hint.or_else(|| self.hidden(module, kind, name)).unwrap_or_default();
        let code = match kind {
            Kind::Mixin => Code::UnknownMixin,
            Kind::Function => Code::UnknownFunction,
            Kind::Variable => Code::UnknownVariable,
        };
        let fault =
            Fault::new(code, message + &hint, span).offering(name, self.names(namespace, kind));
        Some(if is_in_reach { fault } else { fault.naming(kind, name) })
    }

    fn unknown_namespace(&self, wrong: &str, kind: Kind, name: &str, span: &Range<usize>) -> Fault {
        let namespaces = &self.graph[self.scope].namespaces;
        let url = format!("sass:{wrong}");
        let is_builtin = builtin::is_module(Path::new(&url));
        let cure = is_builtin.then(|| format!(" Add `@use \"{url}\";` at the top."));
        let cure = cure.or_else(|| self.elsewhere(kind, name));
        let hint = if let Some(cure) = &cure {
            cure.clone()
        } else if namespaces.is_empty() {
            " A `@use` rule at the top of this file must introduce it.".to_owned()
        } else {
            let names: Vec<&str> = namespaces.keys().map(String::as_str).collect();
            format!(" This file has `{}`.", names.join("`, `"))
        };
        let message = format!("There is no module with the namespace `{wrong}`.{hint}");
        let start = span.start.saturating_sub(wrong.len() + 1);
        let fault = Fault::new(Code::UnknownNamespace, message, &(start..span.end))
            .offering(wrong, namespaces.keys());
        if cure.is_some() { fault } else { fault.naming(kind, name) }
    }

    fn other_kind(&self, namespace: Option<&str>, kind: Kind, name: &str) -> Option<String> {
        let (other, advice) = match kind {
            Kind::Mixin => (Kind::Function, "call it in a value"),
            Kind::Function => (Kind::Mixin, "use it with `@include`"),
            Kind::Variable => return None,
        };
        self.graph.lookup(self.scope, namespace, other, name)?;
        Some(format!(" `{name}` is a {other}: {advice}."))
    }

    /// How to write a name that the file has under another namespace, or under none.
    fn elsewhere(&self, kind: Kind, name: &str) -> Option<String> {
        let has = |namespace| self.graph.lookup(self.scope, namespace, kind, name).is_some();
        if has(None) {
            return Some(format!(" Write `{name}` without a namespace."));
        }
        let namespace = self.graph[self.scope].namespaces.keys().find(|it| has(Some(it)))?;
        Some(format!(" Write `{namespace}.{name}`."))
    }

    /// Why a member that some loaded module declares is out of reach.
    fn hidden(&self, module: ModuleId, kind: Kind, name: &str) -> Option<String> {
        let mut modules = self.graph.reachable(&[module]).into_iter();
        modules.find(|id| self.graph[*id].own.get(kind, name).is_some())?;
        Some(if is_private(name) {
            " A name that starts with `-` or `_` is private to its module.".to_owned()
        } else {
            " A module further in declares it, but it is not forwarded under that name.".to_owned()
        })
    }

    /// The fault of a variable in `with (...)` that the module does not let be set.
    pub(super) fn unconfigurable(&self, load: &Load, variable: &Declaration) -> Option<Fault> {
        let module = self.graph.loaded_by(self.scope, load).filter(|module| !module.is_partial)?;
        let (url, name) = (&load.url, variable.name());
        if module.configurable.get(Kind::Variable, name).is_some() {
            return None;
        }
        let message = if module.exposed.get(Kind::Variable, name).is_some() {
            format!("`{url}` declares `{name}` without `!default`, so it cannot be configured.")
        } else {
            format!("`{url}` has no variable `{name}` to configure.")
        };
        let names = module.configurable.of(Kind::Variable).map(|binding| &*binding.name);
        let span = variable.span.start..variable.span.start + name.len();
        Some(Fault::new(Code::NotConfigurable, message, &span).offering(name, names))
    }
}
