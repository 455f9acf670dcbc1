//! Building the graph, by taking each file's load rules and declarations in order.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use stylescope_project::limits::MAX_DEPTH;
use stylescope_project::{Code, Diagnostic, View, suggest};

use super::{
    Binding, Graph, ModuleData, ModuleId, Names, Scope, ScopeId, Site, Slot, SlotId, builtin,
};
use crate::name::is_private;
use crate::sheet::{Forward, Load, Statement, Target};
use crate::{Declaration, Kind, LoadRule, Resolver, Sheet};

/// Files that import one another twice over run exponentially often. No real module comes near.
const MOST_IMPORTS: usize = 20_000;

pub(crate) struct Loader<'a> {
    view: &'a View,
    resolver: &'a Resolver,
    pub(crate) graph: Graph,
    by_path: FxHashMap<PathBuf, ModuleId>,
    /// What a URL in a folder names.
    resolved: FxHashMap<(PathBuf, String, LoadRule), Result<PathBuf, Diagnostic>>,
    /// The files that are being run, outermost first.
    running: Vec<PathBuf>,
    /// How many sites there are so far.
    sites: usize,
}

/// Where a statement runs.
#[derive(Clone)]
pub(crate) struct Position {
    pub(crate) sheet: Arc<Sheet>,
    pub(crate) scope: ScopeId,
    /// Whether the file was imported inside a block.
    is_nested: bool,
}

impl<'a> Loader<'a> {
    pub(crate) fn new(view: &'a View, resolver: &'a Resolver) -> Self {
        Self {
            view,
            resolver,
            graph: Graph::default(),
            by_path: FxHashMap::default(),
            resolved: FxHashMap::default(),
            running: Vec::new(),
            sites: 0,
        }
    }

    /// The module of a file, which is loaded if it is not yet.
    pub(crate) fn module(&mut self, path: &Path) -> ModuleId {
        if let Some(id) = self.by_path.get(path) {
            return *id;
        }
        let sheet = builtin::sheet(path).unwrap_or_else(|| Sheet::read(self.view, path));
        let id = self.run(sheet, None);
        self.by_path.insert(path.to_path_buf(), id);
        id
    }

    pub(crate) fn run(&mut self, sheet: Arc<Sheet>, prelude: Option<Arc<Sheet>>) -> ModuleId {
        let position = self.begin(sheet, prelude);
        self.steps(&position);
        self.end(&position)
    }

    /// Starts a module. Give each of its statements to [`step`](Self::step), then [`end`](Self::end) it.
    pub(crate) fn begin(&mut self, sheet: Arc<Sheet>, prelude: Option<Arc<Sheet>>) -> Position {
        let module = ModuleId(self.graph.modules.len());
        self.graph.modules.push(ModuleData { path: sheet.path().into(), ..ModuleData::default() });
        let position = Position { sheet, scope: self.new_scope(module), is_nested: false };
        self.enter(&position);
        if let Some(sheet) = prelude {
            self.run_within(&Position { sheet, ..position.clone() });
        }
        position
    }

    pub(crate) fn end(&mut self, position: &Position) -> ModuleId {
        self.running.pop();
        let id = self.graph[position.scope].module;
        let mut exposed = std::mem::take(&mut self.graph[position.scope].forwarded);
        let public = self.graph[id].own.iter().filter(|(_, binding)| !is_private(&binding.name));
        exposed.extend(public.map(|(kind, binding)| (kind, binding.clone())));
        self.graph[id].exposed = exposed;
        id
    }

    /// Runs one statement. The error is that of a load rule, and is also kept in the module.
    pub(crate) fn step(&mut self, at: &Position, statement: &Statement) -> Result<(), Diagnostic> {
        let (load, outcome) = match statement {
            Statement::Refer(_) => return Ok(()),
            Statement::Declare(declaration) => {
                self.declare(at, declaration);
                return Ok(());
            }
            Statement::Use(rule) => {
                let loaded = self.load(at, &rule.load);
                let (scope, id) = (&mut self.graph[at.scope], loaded.as_ref().ok().copied());
                match &rule.namespace {
                    Some(namespace) => _ = scope.namespaces.insert(namespace.clone(), id),
                    None => scope.stars.extend(id),
                }
                (&rule.load, loaded.map(drop))
            }
            Statement::Forward(rule) => (&rule.load, self.forward(at, rule)),
            Statement::Import { load, is_nested } => (load, self.import(at, load, *is_nested)),
        };
        outcome.map_err(|problem| {
            let problem = problem.in_file(self.view.display(at.sheet.path())).at_line(load.line);
            let module = self.module_at(at);
            module.is_partial = true;
            module.problems.push(problem.clone());
            problem
        })
    }

    /// The file that a URL names, or the URL itself for a built-in module.
    pub(crate) fn locate(
        &mut self,
        url: &str,
        from: &Path,
        rule: LoadRule,
    ) -> Result<PathBuf, Diagnostic> {
        if builtin::is_module(Path::new(url)) {
            return Ok(url.into());
        }
        if url.starts_with("sass:") {
            let near = suggest::nearest(url, builtin::MODULES.map(|(url, _)| url));
            let message = format!("Sass has no module `{url}`.{}", suggest::did_you_mean(&near));
            return Err(Diagnostic::of(Code::ModuleNotFound, message).suggesting(near));
        }
        let key = (from.parent().unwrap_or(from).to_path_buf(), url.to_owned(), rule);
        let resolve = || self.resolver.resolve(self.view, url, from, rule);
        self.resolved.entry(key).or_insert_with(resolve).clone()
    }

    fn module_at(&mut self, at: &Position) -> &mut ModuleData {
        let id = self.graph[at.scope].module;
        &mut self.graph[id]
    }

    fn new_scope(&mut self, module: ModuleId) -> ScopeId {
        let (namespaces, forwarded) = (IndexMap::new(), Names::default());
        self.graph.scopes.push(Scope { module, namespaces, stars: Vec::new(), forwarded });
        ScopeId(self.graph.scopes.len() - 1)
    }

    fn enter(&mut self, at: &Position) {
        self.running.push(at.sheet.path().into());
        let module = self.module_at(at);
        module.sheets.push((at.sheet.clone(), at.scope));
        module.problems.extend(at.sheet.problem().cloned());
        module.is_partial |= at.sheet.is_broken;
    }

    /// Runs a file as a part of the module that is running.
    fn run_within(&mut self, at: &Position) {
        self.enter(at);
        self.steps(at);
        self.running.pop();
    }

    fn steps(&mut self, at: &Position) {
        for statement in &at.sheet.statements {
            // The module keeps the problem.
            _ = self.step(at, statement);
        }
    }

    /// The file of a load rule, if it can be run from here.
    fn target(&mut self, at: &Position, url: &str, rule: LoadRule) -> Result<PathBuf, Diagnostic> {
        let path = self.locate(url, at.sheet.path(), rule)?;
        if let Some(start) = self.running.iter().position(|running| *running == path) {
            let files = self.running[start..].iter().chain([&path]);
            let files: Vec<String> = files.map(|file| self.view.display(file)).collect();
            let message = format!(
                "These files load one another, which Sass refuses: {}. Remove one of the rules.",
                files.join(" -> ")
            );
            return Err(Diagnostic::of(Code::ModuleLoop, message));
        }
        if self.running.len() > MAX_DEPTH {
            let message =
                format!("Loads nest deeper than {MAX_DEPTH} files, so `{url}` was not read.");
            return Err(Diagnostic::of(Code::TooDeep, message));
        }
        Ok(path)
    }

    fn load(&mut self, at: &Position, load: &Load) -> Result<ModuleId, Diagnostic> {
        let path = self.target(at, &load.url, LoadRule::Use)?;
        let sites: Vec<Site> = load.configuration.iter().map(|it| self.site(at, it)).collect();
        let id = self.module(&path);
        for site in sites {
            let variable = self.graph[id].configurable.get(Kind::Variable, site.declaration.name());
            if let Some(slot) = variable.map(|binding| binding.slot) {
                self.graph[slot].configured.push(site);
            }
        }
        let is_partial = self.graph[id].is_partial;
        let module = self.module_at(at);
        module.loads.insert(load.identity(), id);
        module.is_partial |= is_partial;
        Ok(id)
    }

    fn forward(&mut self, at: &Position, rule: &Forward) -> Result<(), Diagnostic> {
        let id = self.load(at, &rule.load)?;
        let configurable = self.graph[id].configurable.through(rule);
        self.module_at(at).configurable.merge(&configurable);
        let exposed = self.graph[id].exposed.through(rule);
        let clash = self.graph[at.scope].forwarded.merge(&exposed);
        clash.map_or(Ok(()), |(kind, Binding { name, .. })| {
            let message = format!(
                "Two forwarded modules both define a {kind} `{name}`. Hide one, or give it a prefix."
            );
            Err(Diagnostic::of(Code::ConflictingMembers, message))
        })
    }

    fn import(&mut self, at: &Position, load: &Load, is_nested: bool) -> Result<(), Diagnostic> {
        if self.module_at(at).sheets.len() > MOST_IMPORTS {
            let message = format!(
                "This module runs more than {MOST_IMPORTS} imports. The rest were not read."
            );
            return Err(Diagnostic::of(Code::TooLarge, message));
        }
        let sheet = Sheet::read(self.view, &self.target(at, &load.url, LoadRule::Import)?);
        let module = self.graph[at.scope].module;
        let has_scope = (sheet.statements.iter())
            .any(|statement| matches!(statement, Statement::Use(_) | Statement::Forward(_)));
        let scope = if has_scope { self.new_scope(module) } else { at.scope };
        let inner = Position { sheet, scope, is_nested: is_nested || at.is_nested };
        self.run_within(&inner);
        if has_scope && !inner.is_nested {
            self.adopt_forwards(scope, at.scope);
        }
        Ok(())
    }

    /// Gives an importer what the imported file forwards. That replaces its members of the same
    /// names, and its variables configure the forwarded ones.
    fn adopt_forwards(&mut self, inner: ScopeId, importer: ScopeId) {
        let forwarded = std::mem::take(&mut self.graph[inner].forwarded);
        let module = self.graph[importer].module;
        for binding in forwarded.of(Kind::Variable) {
            if let Some(earlier) = self.graph[module].own.get(Kind::Variable, &binding.name) {
                let site = self.graph[earlier.slot].deciding().clone();
                self.graph[binding.slot].configured.push(site);
            }
        }
        let bindings = || forwarded.iter().map(|(kind, binding)| (kind, binding.clone()));
        self.graph[module].own.remove_all(&forwarded);
        self.graph[module].imported.extend(bindings());
        self.graph[importer].forwarded.extend(bindings());
    }

    fn declare(&mut self, at: &Position, declaration: &Arc<Declaration>) {
        let (kind, name, target) = (declaration.kind(), declaration.name(), &declaration.target);
        let namespace = match target {
            Target::Module { namespace, .. } => Some(namespace.as_str()),
            _ if at.is_nested && !declaration.is_global() => return,
            _ => None,
        };
        let site = self.site(at, declaration);
        let existing = self.graph.lookup(at.scope, namespace, kind, name).cloned();
        let binding = match existing.filter(|_| kind == Kind::Variable) {
            Some(binding) => {
                self.graph[binding.slot].later.push(site);
                binding
            }
            None if matches!(target, Target::TopLevel | Target::Global) => {
                let binding = Binding { name: name.into(), slot: SlotId(self.graph.slots.len()) };
                self.graph.slots.push(Slot {
                    module: self.graph[at.scope].module,
                    first: site,
                    later: Vec::new(),
                    configured: Vec::new(),
                });
                self.module_at(at).own.insert(kind, binding.clone());
                binding
            }
            None => return,
        };
        if declaration.is_configurable() && *target == Target::TopLevel {
            self.module_at(at).configurable.insert(kind, binding);
        }
    }

    fn site(&mut self, at: &Position, declaration: &Arc<Declaration>) -> Site {
        self.sites += 1;
        let (sheet, declaration) = (at.sheet.clone(), declaration.clone());
        Site { scope: at.scope, sheet, declaration, order: self.sites }
    }
}
