//! A loaded Sass module: what it exposes, and what its files refer to.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::FxHashSet;
use stylescope_project::Diagnostic;

use crate::graph::{Binding, Graph, ModuleData, ModuleId, ScopeId, builtin};
use crate::sheet::{Reach, Role, Statement, Target};
use crate::{Kind, Member, Report, Sheet, Slice, Syntax, check};

/// A stylesheet together with the files that it imports. Clones are cheap.
#[derive(Clone)]
pub struct Module {
    graph: Arc<Graph>,
    id: ModuleId,
}

/// A place where a file names a member: a call, a variable, or a name in `show`, `hide` or `with`.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Mention {
    /// The file.
    pub path: PathBuf,
    /// The line, counted from 1.
    pub line: u32,
    /// The kind of member.
    pub kind: Kind,
    /// The name as written, without a namespace.
    pub name: String,
    /// What it stands for, unless the module has no such member.
    pub member: Option<Member>,
    /// Whether it could be a local variable instead, or follows a test such as `mixin-exists()`.
    pub is_doubtful: bool,
}

impl Module {
    pub(crate) fn new(graph: Arc<Graph>, id: ModuleId) -> Self {
        Self { graph, id }
    }

    fn data(&self) -> &ModuleData {
        &self.graph[self.id]
    }

    fn handle(&self, binding: &Binding) -> Member {
        Member::new(&self.graph, binding)
    }

    /// Its file; for one of Sass's own, its URL.
    pub fn path(&self) -> &Path {
        &self.data().path
    }

    /// The members of one kind that `@use` of it exposes: the forwarded ones, then its own.
    pub fn members(&self, kind: Kind) -> impl Iterator<Item = Member> {
        self.data().exposed.of(kind).map(|binding| self.handle(binding))
    }

    /// The member that it exposes under a name. A variable's starts with `$`.
    pub fn member(&self, kind: Kind, name: &str) -> Option<Member> {
        self.data().exposed.get(kind, name).map(|binding| self.handle(binding))
    }

    /// The members of one kind that it or its imports declare, private ones too.
    #[doc(hidden)]
    pub fn own_members(&self, kind: Kind) -> impl Iterator<Item = Member> {
        self.data().own.of(kind).map(|binding| self.handle(binding))
    }

    /// What is missing or broken in it and in all that it loads.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        Self::diagnostics_of(std::slice::from_ref(self))
    }

    /// The [`diagnostics`](Self::diagnostics) of several modules, each once.
    #[doc(hidden)]
    pub fn diagnostics_of(modules: &[Self]) -> Vec<Diagnostic> {
        let mut diagnostics = Vec::new();
        for group in modules.chunk_by(|a, b| Arc::ptr_eq(&a.graph, &b.graph)) {
            let roots: Vec<ModuleId> = group.iter().map(|module| module.id).collect();
            diagnostics.extend(group[0].graph.problems(&roots));
        }
        Diagnostic::dedup(&mut diagnostics);
        diagnostics
    }

    /// Its own file and those that it imports, in the order in which they start.
    pub fn files(&self) -> Vec<&Path> {
        let files = self.data().sheets.iter().map(|(sheet, _)| sheet.path());
        files.collect::<IndexSet<_>>().into_iter().collect()
    }

    /// Those of its [`files`](Self::files) that write CSS rules.
    #[doc(hidden)]
    pub fn files_with_rules(&self) -> impl Iterator<Item = &Path> {
        self.data()
            .sheets
            .iter()
            .filter(|(sheet, _)| sheet.has_rules)
            .map(|(sheet, _)| sheet.path())
    }

    /// Whether loading it may write CSS: by a rule, or by a mixin that one of its files includes.
    #[doc(hidden)]
    pub fn may_write_css(&self) -> bool {
        let graph = &*self.graph;
        let mut waiting = Vec::new();
        for (sheet, scope) in graph.sheets_under(self.id) {
            if Syntax::of(sheet.path()) == Syntax::Css {
                return true;
            }
            let run = sheet.parts.iter().filter(|part| !matches!(part.role, Role::Callable(_)));
            waiting.extend(run.map(|part| (&**sheet, part, *scope)));
        }
        let mut seen = FxHashSet::default();
        while let Some((sheet, part, scope)) = waiting.pop() {
            if part.has_css {
                return true;
            }
            if sheet.text_of(part).starts_with('%') {
                continue;
            }
            let includes = sheet.references_in(part).filter(|it| it.kind == Kind::Mixin);
            let mixins = includes.filter_map(|it| graph.resolve(scope, it));
            for site in mixins.filter(|it| seen.insert(it.slot)).map(|it| &graph[it.slot].first) {
                if builtin::is_module(site.sheet.path()) {
                    return true;
                }
                let body = site.sheet.part_with(&site.declaration);
                waiting.extend(body.map(|part| (&*site.sheet, part, site.scope)));
            }
        }
        false
    }

    /// What a compile of it needs in order to give its variables their values, if that can be told.
    #[doc(hidden)]
    pub fn slice_for_variables(&self) -> Option<Slice> {
        Slice::of(&self.graph, self.id)
    }

    /// Each `with (...)` in its compile that could set a variable: the rule's file and line, and
    /// the name that the variable has there. The outermost comes first.
    #[doc(hidden)]
    pub fn rules_configuring(&self, variable: &Member) -> Vec<(&Path, u32, &str)> {
        let mut rules = Vec::new();
        for (sheet, scope) in self.graph.sheets_under(self.id) {
            let loads = sheet.statements.iter().filter_map(Statement::load);
            for load in loads.filter(|load| !load.configuration.is_empty()) {
                let Some(loaded) = self.graph.loaded_by(*scope, load) else { continue };
                let binding =
                    loaded.configurable.of(Kind::Variable).find(|it| it.slot == variable.slot);
                rules.extend(binding.map(|binding| (sheet.path(), load.line, &*binding.name)));
            }
        }
        rules
    }

    /// Itself, then every module that it loads at any depth, less Sass's own.
    #[doc(hidden)]
    pub fn with_dependencies(&self) -> Vec<Module> {
        let modules = self.graph.reachable(&[self.id]).into_iter();
        let modules = modules.map(|id| Self::new(self.graph.clone(), id));
        modules.filter(|module| !builtin::is_module(module.path())).collect()
    }

    /// The [`files`](Self::files) that must be imported, in this order, before one of its members
    /// works alone: the member's own, and those that declare what it and they refer to.
    #[doc(hidden)]
    pub fn imports_for(&self, member: &Member) -> Vec<&Path> {
        let graph = &*self.graph;
        let mut needed = FxHashSet::default();
        let (mut seen, mut waiting) = (FxHashSet::from_iter([member.slot]), vec![member.slot]);
        while let Some(slot) = waiting.pop() {
            let sites = graph[slot].assignments().enumerate();
            let sites = sites.filter(|(at, site)| *at == 0 || !site.is_conditional());
            for (_, site) in sites.filter(|(_, site)| graph[site.scope].module == self.id) {
                let on_load = needed.insert(site.sheet.path()).then(|| site.sheet.run_on_load());
                let references = on_load.into_iter().flatten().chain(&site.declaration.references);
                let bindings = references.filter_map(|it| graph.resolve(site.scope, it));
                waiting.extend(bindings.map(|it| it.slot).filter(|slot| seen.insert(*slot)));
            }
        }
        self.files().into_iter().filter(|file| needed.contains(file)).collect()
    }

    /// Holds the calls in a file that it imports against the index. It is `None` for any other file.
    #[doc(hidden)]
    pub fn check_imported(&self, path: &Path) -> Option<Report> {
        let (sheet, scope) = self.data().sheets.iter().skip(1).find(|(it, _)| it.path() == path)?;
        Some(check::run_imported(&self.graph, sheet, *scope))
    }

    /// Every place where its [`files`](Self::files) name a member, in those that `is_wanted`.
    #[doc(hidden)]
    pub fn mentions(&self, mut is_wanted: impl FnMut(&Path) -> bool) -> Vec<Mention> {
        let mut seen = FxHashSet::default();
        let mut mentions = Vec::new();
        for (sheet, scope) in &self.data().sheets {
            if seen.insert(sheet.path()) && is_wanted(sheet.path()) {
                self.collect_mentions(sheet, *scope, &mut mentions);
            }
        }
        mentions
    }

    fn collect_mentions(&self, sheet: &Sheet, scope: ScopeId, mentions: &mut Vec<Mention>) {
        let mention = |kind, name: &str, line, binding: Option<&Binding>| Mention {
            path: sheet.path().to_path_buf(),
            line,
            kind,
            name: name.to_owned(),
            member: binding.map(|binding| self.handle(binding)),
            is_doubtful: false,
        };
        mentions.extend(sheet.references().map(|it| Mention {
            is_doubtful: it.reach == Reach::Guarded,
            ..mention(it.kind, &it.name.text, it.name.line, self.graph.resolve(scope, it))
        }));
        for statement in &sheet.statements {
            if let Statement::Declare(it) = statement
                && let Target::Module { namespace, .. } = &it.target
            {
                let binding = self.graph.lookup(scope, Some(namespace), it.kind(), it.name());
                mentions.push(mention(it.kind(), it.name(), it.line(), binding));
            }
            let Some(load) = statement.load() else { continue };
            let Some(loaded) = self.graph.loaded_by(scope, load) else { continue };
            mentions.extend(load.configuration.iter().map(|it| {
                let binding = loaded.configurable.get(it.kind(), it.name());
                mention(it.kind(), it.name(), it.line(), binding)
            }));
            let Statement::Forward(rule) = statement else { continue };
            for (kind, binding) in loaded.exposed.iter().filter(|_| !rule.listed.is_empty()) {
                let listed = rule.listing(&crate::name::prefixed(&rule.prefix, &binding.name));
                mentions.extend(listed.map(|it| mention(kind, &it.text, it.line, Some(binding))));
            }
        }
    }
}

impl fmt::Debug for Module {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Module").field("path", &self.path()).finish_non_exhaustive()
    }
}
