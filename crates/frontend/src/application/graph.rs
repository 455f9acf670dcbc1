//! The modules of an application, and what each of them loads.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};
use stylescope_cascade::{ScopeKind, Scoping};
use stylescope_project::doubt::Reach;
use stylescope_project::package::Package;
use stylescope_project::{Diagnostic, FileKind, View, paths};

use super::{Application, packages};
use crate::css_module::CssModule;
use crate::entry::Entry;
use crate::resolve::{Resolver, has_scheme};
use crate::settings::BuildSettings;
use crate::sheet;
use crate::sheet::{Embedded, Language, Sheet};
use crate::source::Source;
use crate::unread::reach_of_sheet;

pub(super) type ModuleId = usize;

/// How a file is loaded.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Role {
    Source,
    GlobalSheet,
    CssModule,
}

/// The part of the page that a sheet is put in. They come in this order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Lane {
    Head,
    Bundle,
    Body,
    /// Added to the head when the Angular component with this place in its file is first rendered.
    Rendered(usize),
}

#[derive(Debug)]
pub(super) enum Edge {
    Eager(ModuleId),
    Lazy(ModuleId),
    Sheet(Sheet, Lane),
}

pub(super) struct Graph<'a> {
    pub(super) view: &'a View,
    /// `None` for a list of files, whose imports are not followed.
    pub(super) entry: Option<&'a Entry>,
    pub(super) resolver: Resolver<'a>,
    modules: IndexSet<(PathBuf, Role), FxBuildHasher>,
    /// What each module loads, in order. Those that are not yet read have no list.
    pub(super) edges: Vec<Vec<Edge>>,
    pub(super) found: Application,
    /// The packages that are not installed, by the folder of the package that declares them and by what they could change.
    pub(super) missing: IndexMap<(PathBuf, Reach), (Package, IndexSet<String>)>,
    /// The run-time style libraries that have been reported.
    pub(super) reported: IndexSet<String>,
    /// Whether each installed module that is imported may load styles.
    pub(super) followed: FxHashMap<PathBuf, bool>,
}

impl<'a> Graph<'a> {
    pub(super) fn new(
        view: &'a View,
        entry: Option<&'a Entry>,
        settings: Arc<BuildSettings>,
    ) -> Self {
        let mut found = Application::default();
        if let Some(entry) = entry {
            found.diagnostics = [&entry.diagnostics[..], &settings.diagnostics].concat();
            found.diagnostics.extend(packages::unmodelled_plugins(view, &entry.folder));
            found
                .diagnostics
                .extend(Package::holding(view, &entry.folder).and_then(|it| it.problem));
        }
        let (modules, edges, missing, reported, followed) = Default::default();
        Self {
            view,
            entry,
            resolver: Resolver::new(view, settings),
            modules,
            edges,
            found,
            missing,
            reported,
            followed,
        }
    }

    pub(super) fn add(&mut self, path: &Path, role: Role) -> ModuleId {
        self.modules.insert_full((path.to_path_buf(), role)).0
    }

    pub(super) fn add_file(&mut self, path: &Path) -> ModuleId {
        let role = match path {
            _ if Source::can_read(path) => Role::Source,
            _ if sheet::is_module(path) => Role::CssModule,
            _ => Role::GlobalSheet,
        };
        self.add(path, role)
    }

    /// Adds a module that stands for the framework, and loads all that `entry` names.
    pub(super) fn add_entry(&mut self, entry: &Entry, extra: &[PathBuf]) -> ModuleId {
        let root = self.add(Path::new(""), Role::Source);
        let mut edges: Vec<_> =
            entry.page.iter().map(|page| Edge::Eager(self.add_file(page))).collect();
        for (way, file, line) in &entry.styles {
            match self.resolver.sheet(way, file) {
                Ok(sheet) => edges.push(Edge::Eager(self.add(&sheet, Role::GlobalSheet))),
                Err(_) if has_scheme(way) => self.report_remote(way, file, *line),
                Err(problem) => self.report(problem, file, *line),
            }
        }
        edges.extend(entry.modules.iter().map(|module| Edge::Eager(self.add_file(module))));
        edges
            .extend(entry.routes.iter().chain(extra).map(|route| Edge::Lazy(self.add_file(route))));
        self.edges.push(edges);
        root
    }

    /// Reads every module that has been added, and those that they add.
    pub(super) fn complete(&mut self) {
        while self.edges.len() < self.modules.len() && !self.view.control().is_cancelled() {
            let (view, unread) = (self.view, &self.modules.as_slice()[self.edges.len()..]);
            let unread: Vec<_> = unread.iter().cloned().collect();
            let read = |(path, role): &(PathBuf, Role)| match role {
                Role::Source => Read::Source(Source::read(view, path)),
                Role::CssModule => Read::CssModule(CssModule::read(view, path, None)),
                Role::GlobalSheet => Read::Nothing,
            };
            let contents: Vec<_> = unread.par_iter().with_min_len(16).map(read).collect();
            for ((path, _), content) in unread.iter().zip(contents) {
                let edges = match content {
                    Read::Source(source) => self.link(path, &source),
                    Read::CssModule(module) => {
                        let sheet = self.file_sheet(path);
                        sheet.map(|sheet| self.module_edges(sheet, &module)).unwrap_or_default()
                    }
                    Read::Nothing => self.plain_edges(path),
                };
                self.edges.push(edges);
            }
        }
        self.edges.resize_with(self.modules.len(), Vec::new);
    }

    pub(super) fn file_sheet(&mut self, path: &Path) -> Option<Sheet> {
        match Language::of(path) {
            Ok(language) => return Some(Sheet::new(path, language)),
            Err(problem) => {
                let reach = reach_of_sheet(self.view, path, None, FileKind::of(path));
                self.found
                    .diagnostics
                    .push(problem.reaching(reach).in_file(self.view.display(path)));
            }
        }
        None
    }

    /// A sheet that is named alone is still scoped, if the Angular component beside it declares it.
    fn plain_edges(&mut self, path: &Path) -> Vec<Edge> {
        let Some(sheet) = self.file_sheet(path) else { return Vec::new() };
        let scope = self.entry.is_none().then(|| self.declared_scope(path)).flatten();
        if let Some(scope) = &scope {
            self.add_scope(path, scope);
        }
        vec![Edge::Sheet(Sheet { scope, ..sheet }, Lane::Bundle)]
    }

    /// The modules that a CSS Module depends on, and then its own sheet.
    pub(super) fn module_edges(&mut self, mut sheet: Sheet, module: &CssModule) -> Vec<Edge> {
        self.found.diagnostics.extend(module.diagnostics.iter().cloned());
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
        sheet.scope = Some(scope);
        let first =
            module.dependencies.iter().map(|file| Edge::Eager(self.add(file, Role::CssModule)));
        first.chain([Edge::Sheet(sheet, Lane::Bundle)]).collect()
    }

    pub(super) fn module_scope(&self, path: &Path) -> Scoping {
        Scoping { kind: ScopeKind::Module, owner: self.view.display(path) }
    }

    pub(super) fn add_scope(&mut self, file: &Path, scope: &Scoping) {
        let scopes = self.found.scopes.entry(file.to_path_buf()).or_default();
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
        self.found.diagnostics.push(problem);
    }

    pub(super) fn into_application(self, sheets: Vec<Sheet>) -> Application {
        let mut application = Application { sheets, ..self.found };
        let has_pages = self.entry.is_some_and(|entry| entry.route_pages().next().is_some());
        for ((importer, _), edges) in self.modules.iter().zip(&self.edges).filter(|_| has_pages) {
            for edge in edges {
                if let Edge::Eager(id) | Edge::Lazy(id) = edge {
                    let importers = application.importers.entry(self.modules[*id].0.clone());
                    importers.or_default().push(importer.clone());
                }
            }
        }
        let missing = self.missing.into_iter().map(|((_, reach), (holder, names))| {
            holder.not_installed(self.view, &Vec::from_iter(names)).reaching(reach)
        });
        application.diagnostics.splice(..0, missing);
        Diagnostic::dedup(&mut application.diagnostics);
        application
    }
}

enum Read {
    Source(Arc<Source>),
    CssModule(Arc<CssModule>),
    Nothing,
}
