//! A mixin, a function or a variable, under the name that a module gives it.

use std::collections::VecDeque;
use std::fmt;
use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::graph::{Binding, Graph, Site, SlotId, builtin};
use crate::sheet::Reach;
use crate::{Declaration, ForwardedParam, Kind};

/// A member of a [`Module`](crate::Module). Clones are cheap.
#[derive(Clone)]
pub struct Member {
    graph: Arc<Graph>,
    name: Arc<str>,
    pub(crate) slot: SlotId,
}

impl Member {
    pub(crate) fn new(graph: &Arc<Graph>, binding: &Binding) -> Self {
        Self { graph: graph.clone(), name: binding.name.clone(), slot: binding.slot }
    }

    /// The name that the module exposes, with any `@forward` prefixes. A variable's starts with `$`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether it is a mixin, a function or a variable.
    pub fn kind(&self) -> Kind {
        self.graph[self.slot].first.declaration.kind()
    }

    /// The file of its [`declaration`](Self::declaration); for one of Sass's own, the module's URL.
    pub fn path(&self) -> &Path {
        self.site().sheet.path()
    }

    /// Its declaration. For a variable that its module assigns several times, that is the opening
    /// `!default`, else the assignment that stands.
    pub fn declaration(&self) -> &Declaration {
        &self.site().declaration
    }

    /// The file of the module that owns it, which is not its own file if that is imported.
    pub fn owner(&self) -> &Path {
        &self.graph[self.graph[self.slot].module].path
    }

    /// Its head on one line: `@mixin btn($variant, $bg: null)`, or `$gap: 4px !default`.
    pub fn signature(&self) -> String {
        let (declaration, name) = (self.declaration(), self.name());
        if let Some(expression) = declaration.expression() {
            let flag = if declaration.is_configurable() { " !default" } else { "" };
            return format!("{name}: {expression}{flag}");
        }
        let params: Vec<String> = declaration.params().iter().map(ToString::to_string).collect();
        match self.kind() {
            Kind::Mixin if params.is_empty() => format!("@mixin {name}"),
            kind => format!("@{kind} {name}({})", params.join(", ")),
        }
    }

    /// The named arguments that its `$args...` accepts because it passes them on, through any
    /// number of calls.
    pub fn forwarded_params(&self) -> Vec<ForwardedParam> {
        self.graph.forwarding(self.slot).params
    }

    /// The members that its declaration refers to, each once.
    pub fn references(&self) -> Vec<Member> {
        self.definition(self.site()).references()
    }

    /// Whether its module has every member that it needs, at any depth. A file that is written to
    /// be imported after others may lack some.
    #[doc(hidden)]
    pub fn is_self_contained(&self, is_css_function: impl Fn(&str) -> bool) -> bool {
        let (mut seen, mut waiting) = (FxHashSet::from_iter([self.slot]), vec![self.slot]);
        while let Some(slot) = waiting.pop() {
            let site = self.graph.describing(slot);
            for reference in &site.declaration.references {
                let name = reference.name.text.as_str();
                let is_given = || {
                    name == "if"
                        || is_css_function(name)
                        || builtin::GLOBAL_FUNCTIONS.split_whitespace().any(|it| it == name)
                };
                let is_optional = || {
                    reference.reach == Reach::Guarded
                        || (reference.kind == Kind::Function && is_given())
                };
                match self.graph.resolve(site.scope, reference) {
                    Some(binding) if seen.insert(binding.slot) => waiting.push(binding.slot),
                    None if !is_optional() => return false,
                    _ => {}
                }
            }
        }
        true
    }

    /// All that declares, configures or assigns it, each once.
    pub fn definitions(&self) -> Vec<Definition> {
        let mut seen = FxHashSet::default();
        let sites = self.graph[self.slot].sites();
        let sites = sites.filter(|site| seen.insert(Arc::as_ptr(&site.declaration)));
        sites.map(|site| self.definition(site)).collect()
    }

    /// The definition that gives a variable its last value, unless a
    /// [conditional](Definition::is_conditional) one runs.
    pub fn decided_by(&self) -> Definition {
        self.definition(self.graph[self.slot].deciding())
    }

    /// The definitions that a variable's last value is made from, nearest first. Each is the one
    /// that stands when it is read, and so never an assignment that comes later.
    #[doc(hidden)]
    pub fn lineage(&self) -> Vec<Definition> {
        let (mut lineage, mut seen) = (Vec::new(), FxHashSet::default());
        let mut waiting = VecDeque::from([(self.slot, usize::MAX)]);
        while let Some((slot, read_at)) = waiting.pop_front() {
            let site = self.graph[slot].deciding_before(read_at);
            if !seen.insert(Arc::as_ptr(&site.declaration)) {
                continue;
            }
            // A function reads variables when it is called.
            let order =
                if site.declaration.kind() == Kind::Variable { site.order } else { read_at };
            let references = site.declaration.references.iter();
            let bindings = references.filter_map(|it| self.graph.resolve(site.scope, it));
            waiting.extend(bindings.map(|binding| (binding.slot, order)));
            lineage.push(self.definition(site));
        }
        lineage
    }

    /// The definition that gives a variable its value just before another is evaluated, if any does.
    #[doc(hidden)]
    pub fn decided_before(&self, later: &Definition) -> Option<Definition> {
        let site = self.graph[self.slot].deciding_before(later.site.order);
        (site.order < later.site.order).then(|| self.definition(site))
    }

    fn site(&self) -> &Site {
        self.graph.describing(self.slot)
    }

    fn definition(&self, site: &Site) -> Definition {
        Definition { graph: self.graph.clone(), site: site.clone() }
    }
}

impl fmt::Debug for Member {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Member")
            .field("name", &self.name)
            .field("path", &self.path())
            .finish_non_exhaustive()
    }
}

/// One place that declares a member, assigns to it, or configures it in `with (...)`.
#[derive(Clone)]
pub struct Definition {
    graph: Arc<Graph>,
    site: Site,
}

impl Definition {
    /// The file.
    pub fn path(&self) -> &Path {
        self.site.sheet.path()
    }

    /// What is written there.
    pub fn declaration(&self) -> &Declaration {
        &self.site.declaration
    }

    /// Whether it is in a block that may not run, such as an `@if` or a mixin.
    pub fn is_conditional(&self) -> bool {
        self.site.is_conditional()
    }

    /// The members that it refers to, each once.
    pub fn references(&self) -> Vec<Member> {
        let mut seen = FxHashSet::default();
        (self.site.declaration.references.iter())
            .filter_map(|reference| self.graph.resolve(self.site.scope, reference))
            .filter(|binding| seen.insert(binding.slot))
            .map(|binding| Member::new(&self.graph, binding))
            .collect()
    }
}

impl fmt::Debug for Definition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Definition")
            .field("path", &self.path())
            .field("line", &self.declaration().line())
            .finish_non_exhaustive()
    }
}
