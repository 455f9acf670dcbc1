//! Reading the modules of an application into its graph.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use stylescope_cascade::{Marking, ScopeKind, Scoping};
use stylescope_project::package::Package;
use stylescope_project::{Diagnostic, FileKind, View, paths};

use super::graph::{Edge, Lane, Module, ModuleGraph, ModuleId, Page, ROOT, Role, SheetUse};
use crate::css_module::CssModule;
use crate::entry::{Build, Entry};
use crate::resolve::{Resolver, folder_of, has_scheme};
use crate::settings::BuildSettings;
use crate::settings::config_script::ConfigScript;
use crate::sheet::{self, Embedded, Language, Sheet};
use crate::source::Source;
use crate::unread::reach_of_sheet;

pub(super) struct Reader<'a> {
    pub(super) view: &'a View,
    pub(super) entry: Option<&'a Entry>,
    pub(super) resolver: Resolver<'a>,
    pub(super) graph: ModuleGraph,
    /// The module that is being read, and its place.
    pub(super) module: Module,
    pub(super) at: ModuleId,
    /// Whether each installed module that is imported may load styles.
    pub(super) followed: FxHashMap<PathBuf, bool>,
    pub(super) astro_marking: Marking,
    uno: Option<ModuleId>,
}

enum Content {
    Source(Arc<Source>),
    CssModule(Arc<CssModule>),
    Sheet,
    Uno(u32),
    ServerPage,
}

impl<'a> Reader<'a> {
    /// A reader at `ROOT`.
    pub(super) fn new(
        view: &'a View,
        entry: Option<&'a Entry>,
        settings: Arc<BuildSettings>,
    ) -> Self {
        let mut graph = ModuleGraph::default();
        (graph.entry, graph.settings) = (entry.cloned(), settings.clone());
        graph.modules.insert((PathBuf::new(), Role::Source), Module::default());
        let astro = entry.filter(|entry| entry.build == Build::Astro);
        Self {
            view,
            entry,
            resolver: Resolver::new(view, settings),
            graph,
            module: Module::default(),
            at: ROOT,
            followed: FxHashMap::default(),
            astro_marking: astro
                .map(|entry| astro_marking(view, &entry.folder))
                .unwrap_or_default(),
            uno: None,
        }
    }

    pub(super) fn add(&mut self, path: &Path, role: Role) -> ModuleId {
        let slot = self.graph.modules.entry((path.to_path_buf(), role));
        let module = slot.index();
        slot.or_default();
        module
    }

    pub(super) fn add_file(&mut self, path: &Path) -> ModuleId {
        let role = match path {
            _ if Source::can_read(path) || FileKind::of(path) == FileKind::Markdown => Role::Source,
            _ if sheet::is_module(path) => Role::CssModule,
            _ => Role::GlobalSheet,
        };
        self.add(path, role)
    }

    fn add_route(&mut self, path: &Path) -> ModuleId {
        if self.is_served(path) { self.add(path, Role::ServerPage) } else { self.add_file(path) }
    }

    /// Whether a file is a template that the application's server fills in.
    pub(super) fn is_served(&self, path: &Path) -> bool {
        self.entry.is_some_and(|it| it.build == Build::Server)
            && FileKind::of(path) == FileKind::Html
    }

    /// The one module that is UnoCSS's sheet, wherever it is imported.
    pub(super) fn add_uno(&mut self, importer: &Path, line: u32) -> ModuleId {
        let module = self.uno.unwrap_or_else(|| self.add(importer, Role::Uno(line)));
        *self.uno.insert(module)
    }

    /// Gives `ROOT` all that `entry` names.
    pub(super) fn add_entry(&mut self, entry: &Entry) {
        let mut edges: Vec<_> =
            entry.page.iter().map(|page| Edge::Eager(self.add_file(page))).collect();
        for (way, file, line) in &entry.styles {
            match self.resolver.sheet(way, file) {
                Ok(sheet) if entry.is_public(&sheet) && entry.build == Build::Nuxt => {
                    let linked =
                        self.file_sheet(&sheet).map(|sheet| Sheet { is_bundled: false, ..sheet });
                    edges.extend(linked.map(|sheet| self.place(sheet, None, Lane::Unknown)));
                }
                Ok(sheet) => edges.push(Edge::Eager(self.add(&sheet, Role::GlobalSheet))),
                Err(_) if has_scheme(way) => self.report_remote(way, file, *line),
                Err(problem) => self.report(problem, file, *line),
            }
        }
        if let Some((file, line)) = &entry.uno_module {
            edges.push(self.place(self.uno_sheet(file, *line), None, Lane::Unknown));
        }
        edges.extend(entry.modules.iter().map(|module| Edge::Eager(self.add_file(module))));
        edges.extend(entry.routes.iter().map(|route| Edge::Lazy(self.add_route(route), None)));
        self.module.edges = edges;
        for page in entry.route_pages() {
            let routes = entry.routes_of(self.view, page);
            let own = routes.layouts.iter().chain([page]).map(|it| self.add_route(it));
            let roots = [ROOT].into_iter().chain(own).collect();
            let companions = routes.companions.iter().map(|it| self.add_file(it)).collect();
            self.graph.pages.push(Page { roots, companions });
        }
        for file in &entry.built_with {
            let module = if entry.page.as_ref() == Some(file) { ROOT } else { self.add_file(file) };
            self.graph.built_with.push(module);
        }
    }

    /// Reads every module that has been added, and those that they add.
    pub(super) fn complete(mut self) -> ModuleGraph {
        self.finish_module();
        while self.at < self.graph.modules.len() && !self.view.control().is_cancelled() {
            let view = self.view;
            let unread: Vec<_> = self.graph.modules[self.at..].keys().cloned().collect();
            let read = |(path, role): &(PathBuf, Role)| match role {
                Role::Source => Content::Source(Source::read(view, path)),
                Role::CssModule => Content::CssModule(CssModule::read(view, path, None)),
                Role::GlobalSheet => Content::Sheet,
                Role::Uno(line) => Content::Uno(*line),
                Role::ServerPage => Content::ServerPage,
            };
            let contents: Vec<_> = unread.par_iter().with_min_len(16).map(read).collect();
            for ((path, _), content) in unread.iter().zip(contents) {
                self.module.edges = match content {
                    Content::Source(source) => self.link(path, &source),
                    Content::CssModule(module) => {
                        let sheet = self.file_sheet(path);
                        sheet.map(|sheet| self.module_edges(sheet, &module)).unwrap_or_default()
                    }
                    Content::ServerPage => self.server_page(path),
                    Content::Sheet => Vec::from_iter(self.plain_edge(path)),
                    Content::Uno(line) => {
                        vec![self.place(self.uno_sheet(path, line), None, Lane::Bundle)]
                    }
                };
                self.finish_module();
            }
        }
        self.graph
    }

    fn finish_module(&mut self) {
        self.graph.modules[self.at] = std::mem::take(&mut self.module);
        self.at += 1;
    }

    pub(super) fn place(&mut self, sheet: Sheet, media: Option<String>, lane: Lane) -> Edge {
        self.graph.sheets.push(SheetUse { sheet, media, lane });
        Edge::Sheet(self.graph.sheets.len() - 1)
    }

    /// A sheet that this application's build loads. With no entry, that is the build of its own package.
    pub(super) fn new_sheet(&self, path: &Path, language: Language) -> Sheet {
        let package = |path: &Path| self.resolver.holder(path).map(|package| package.folder);
        let folder = match self.entry {
            Some(entry) if !matches!(entry.build, Build::Page | Build::Bundler) => {
                Some(entry.folder.clone())
            }
            Some(entry) => package(&entry.folder),
            None => package(folder_of(path)).filter(|_| !self.is_installed(path)),
        };
        Sheet::new(path, language, folder.as_deref().unwrap_or(self.view.root()).into())
    }

    fn uno_sheet(&self, importer: &Path, line: u32) -> Sheet {
        Sheet {
            embedded: Some(Embedded { text: "".into(), line }),
            ..self.new_sheet(importer, Language::Uno)
        }
    }

    pub(super) fn file_sheet(&mut self, path: &Path) -> Option<Sheet> {
        match Language::of(path) {
            Ok(language) => return Some(self.new_sheet(path, language)),
            Err(problem) => {
                let reach = reach_of_sheet(self.view, path, None, FileKind::of(path));
                self.module
                    .diagnostics
                    .push(problem.reaching(reach).in_file(self.view.display(path)));
            }
        }
        None
    }

    /// A sheet that is named alone is still scoped, if the Angular component beside it declares it.
    fn plain_edge(&mut self, path: &Path) -> Option<Edge> {
        let sheet = self.file_sheet(path)?;
        let scope = self.entry.is_none().then(|| self.declared_scope(path)).flatten();
        if let Some(scope) = &scope {
            self.add_scope(path, scope);
        }
        Some(self.place(Sheet { scope, ..sheet }, None, Lane::Bundle))
    }

    /// The modules that a CSS Module depends on, and then its own sheet.
    pub(super) fn module_edges(&mut self, sheet: Sheet, module: &CssModule) -> Vec<Edge> {
        let mut edges = Vec::new();
        if self.entry.is_some_and(|entry| entry.build.uses_vite()) {
            self.copy_dependencies(
                module,
                &mut FxHashSet::from_iter([sheet.path.clone()]),
                &mut edges,
            );
        } else {
            edges.extend(
                module.dependencies.iter().map(|file| Edge::Eager(self.add(file, Role::CssModule))),
            );
        }
        edges.push(self.module_edge(sheet, module));
        edges
    }

    /// Vite puts a copy of each dependency before every module that has it.
    fn copy_dependencies(
        &mut self,
        module: &CssModule,
        copied: &mut FxHashSet<PathBuf>,
        edges: &mut Vec<Edge>,
    ) {
        for file in &module.dependencies {
            if copied.len() < stylescope_project::limits::MAX_DEPTH && copied.insert(file.clone()) {
                let dependency = CssModule::read(self.view, file, None);
                self.copy_dependencies(&dependency, copied, edges);
                let sheet = self.file_sheet(file);
                edges.extend(sheet.map(|sheet| self.module_edge(sheet, &dependency)));
            }
        }
    }

    fn module_edge(&mut self, mut sheet: Sheet, module: &CssModule) -> Edge {
        self.module.diagnostics.extend(module.diagnostics.iter().cloned());
        if module.has_values() {
            let whole =
                || Some(Embedded { text: self.view.read(&sheet.path).ok()?.shared(), line: 1 });
            sheet.embedded = sheet.embedded.clone().or_else(whole).map(|source| Embedded {
                text: module.substitute(self.view, &source.text).map_or(source.text, Arc::from),
                line: source.line,
            });
        }
        let scope = self.module_scope(&sheet.path);
        self.add_scope(&sheet.path, &scope);
        self.place(Sheet { scope: Some(scope), ..sheet }, None, Lane::Bundle)
    }

    pub(super) fn module_scope(&self, path: &Path) -> Scoping {
        Scoping { kind: ScopeKind::Module, owner: self.view.display(path) }
    }

    pub(super) fn add_scope(&mut self, file: &Path, scope: &Scoping) {
        let scopes = self.graph.scopes.entry(file.to_path_buf()).or_default();
        if !scopes.contains(scope) {
            scopes.push(scope.clone());
        }
    }

    pub(super) fn is_installed(&self, path: &Path) -> bool {
        paths::is_installed(path.strip_prefix(self.view.top()).unwrap_or(path))
    }

    pub(super) fn report(&mut self, problem: Diagnostic, file: &Path, line: u32) {
        let has_place = problem.file.is_some();
        let problem = if has_place {
            problem
        } else {
            problem.in_file(self.view.display(file)).at_line(line)
        };
        self.module.diagnostics.push(problem);
    }
}

fn astro_marking(view: &View, folder: &Path) -> Marking {
    let is_where = |config: &Arc<ConfigScript>| {
        config.get(&["scopedStyleStrategy"]).is_some_and(|it| it.value.text() == Some("where"))
    };
    Marking {
        is_weightless: ConfigScript::all_in(view, folder).iter().any(is_where),
        marks_nested_context: Package::major_version(view, "astro", folder)
            .is_none_or(|major| major >= 7),
    }
}
