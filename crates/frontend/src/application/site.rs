//! A whole application, and the part of it that a question is about.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxHashMap, FxHashSet};
use stylescope_cascade::PageRoots;
use stylescope_project::doubt::Reach;
use stylescope_project::package::Package;
use stylescope_project::{Code, Diagnostic, Location, View};

use super::graph::{ModuleGraph, ModuleId, ROOT, Role};
use super::order::Ordering;
use super::packages;
use super::placing::{Loaded, place, place_files};
use super::reader::Reader;
use super::roots::page_roots;
use super::visits::Visits;
use crate::entry::{Build, Entry};
use crate::settings::BuildSettings;
use crate::settings::config_script::ConfigScript;
use crate::sheet::{PlacedSheet, Sheet};
use crate::source::VariableWrite;
use crate::toolchain::Merger;

/// All the pages and modules of one build.
#[derive(Debug)]
pub struct Site {
    pub(super) graph: Arc<ModuleGraph>,
    ordering: Ordering,
    /// Whether one sheet has the styles of every chunk, as under Vite's `cssCodeSplit: false`.
    has_one_sheet: bool,
    /// The files whose templates give an element each class.
    writers: OnceLock<FxHashMap<String, Vec<ModuleId>>>,
    every_page: OnceLock<Visits>,
}

/// The sheets that some pages load, or that some files hold.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Application {
    /// Where it starts, unless it is a list of files. Where it is one route, that is the `path`.
    pub entry: Option<Entry>,
    /// In cascade order.
    pub sheets: Vec<PlacedSheet>,
    /// The project's scripts, pages and components that are reached.
    pub sources: Vec<PathBuf>,
    /// The custom properties that those set at run time.
    pub variable_writes: Vec<VariableWrite>,
    /// The custom properties that those read outside their sheets, and where.
    variable_reads: Vec<(String, Location)>,
    /// The installed packages whose scripts the sources import.
    packages: FxHashSet<String>,
    /// Those of the sources in which an element has a `style` attribute.
    pub(crate) with_inline_styles: Vec<PathBuf>,
    /// What could not be followed, and what is not modelled.
    pub diagnostics: Vec<Diagnostic>,
    /// What an answer's summary should say about how these sheets were chosen.
    pub note: Option<String>,
    /// For each library whose generated classes are read, the doubt of an element that only a selector names.
    pub generators: Vec<Diagnostic>,
    /// What its entry or its root layout gives `<html>` and `<body>`.
    pub page: PageRoots,
    pub(crate) graph: Arc<ModuleGraph>,
}

impl Site {
    /// What `entry` loads. The `extra` files are read too, though nothing may import them.
    pub fn load(
        view: &View,
        entry: &Entry,
        extra: &[PathBuf],
        settings: Arc<BuildSettings>,
    ) -> Self {
        view.control()
            .set_activity(format!("following the imports of {}", view.display(&entry.path)));
        let mut diagnostics = [&entry.diagnostics[..], &settings.diagnostics].concat();
        diagnostics.extend(packages::unmodelled_plugins(view, &entry.folder));
        diagnostics.extend(Package::holding(view, &entry.folder).and_then(|it| it.problem));
        let mut reader = Reader::new(view, Some(entry), settings);
        reader.module.diagnostics = diagnostics;
        reader.add_entry(entry);
        for file in extra {
            reader.add_file(file);
        }
        let graph = reader.complete();
        let is_unsplit = |config: &Arc<ConfigScript>| {
            config.find(&["cssCodeSplit"]).is_some_and(|it| it.text == "false")
        };
        Self {
            ordering: Ordering::of(view, &graph),
            has_one_sheet: ConfigScript::all_in(view, &entry.folder).iter().any(is_unsplit),
            graph: Arc::new(graph),
            writers: OnceLock::new(),
            every_page: OnceLock::new(),
        }
    }

    /// Whether `file` is one of its modules, or the sheet of one.
    pub fn has(&self, file: &Path) -> bool {
        self.graph.module_at(file).is_some()
            || self.graph.sheets.iter().any(|it| it.sheet.path == file)
    }

    /// Whether one of its own pages can show `file`.
    pub fn shows(&self, file: &Path) -> bool {
        self.has(file)
            && self.graph.visits_showing(None, &[file.to_path_buf()]).unreached.is_empty()
    }

    /// Whether it has no sheet, and nothing in it is in doubt.
    pub fn is_bare(&self) -> bool {
        let mut modules = self.graph.modules.values();
        self.graph.sheets.is_empty()
            && !self.makes_styles()
            && modules.all(|it| {
                it.diagnostics.is_empty() && it.shared_doubts.is_empty() && it.missing.is_empty()
            })
    }

    /// Whether its scripts make sheets, which its rendering has.
    pub fn makes_styles(&self) -> bool {
        self.graph.makes_styles
    }

    /// All that `route` can load, or with none, every page.
    pub fn every_visit(&self, route: Option<&Path>) -> Visits {
        self.graph.every_visit(route)
    }

    /// All that its build has, as if one page loaded it.
    pub fn every_page(&self) -> Visits {
        self.every_page.get_or_init(|| self.graph.every_page()).clone()
    }

    /// The visits that show an element of one of `components`. With none, the element is taken to be
    /// in a file that writes all of its `classes`.
    pub fn visits_to(
        &self,
        route: Option<&Path>,
        components: &[PathBuf],
        classes: &[String],
    ) -> Visits {
        let writers = if components.is_empty() && self.graph.has_choices() {
            self.writers_of(classes)
        } else {
            Vec::new()
        };
        let mut visits = self
            .graph
            .visits_showing(route, if writers.is_empty() { components } else { &writers });
        if !writers.is_empty() {
            visits.unreached.clear();
        }
        if self.has_one_sheet {
            Visits { unreached: visits.unreached, ..self.graph.every_visit(None) }
        } else {
            visits
        }
    }

    fn writers_of(&self, classes: &[String]) -> Vec<PathBuf> {
        let writers = self.writers.get_or_init(|| {
            let mut writers: FxHashMap<String, Vec<ModuleId>> = FxHashMap::default();
            for (at, module) in self.graph.modules.values().enumerate() {
                let nodes = module.source.iter().flat_map(|source| &source.template.nodes);
                for class in nodes.flat_map(|node| &node.classes.names) {
                    let modules = writers.entry(class.name.clone()).or_default();
                    modules.extend((modules.last() != Some(&at)).then_some(at));
                }
            }
            writers
        });
        let of_class = |class: &String| writers.get(class).map_or(&[][..], Vec::as_slice);
        let modules = classes.first().map_or(&[][..], of_class).iter();
        let modules =
            modules.filter(|module| classes.iter().all(|class| of_class(class).contains(module)));
        modules.map(|module| self.graph.path(*module).to_path_buf()).collect()
    }

    /// What some visits load.
    pub fn application(&self, view: &View, visits: &Visits) -> Application {
        let graph = &self.graph;
        let loaded = Loaded::on(view, graph, visits);
        let mut application = Application::of_modules(view, graph.clone(), &loaded.modules);
        application.sheets = place(graph, &self.ordering, visits, &loaded);
        let Some(mut entry) = graph.entry.clone() else { return application };
        application.page = page_roots(graph, &loaded.modules);
        let pages: IndexSet<usize> = visits.all.iter().filter_map(|visit| visit.page).collect();
        if let Some(&page) =
            pages.first().filter(|_| pages.len() == 1).and_then(|it| graph.pages[*it].roots.last())
        {
            entry.path = graph.path(page).to_path_buf();
        }
        let start = view.display(&entry.path);
        application.diagnostics.extend(visits.unreached.iter().map(|module| {
            let file = view.display(graph.path(*module));
            let message = format!(
                "`{start}` is not seen to load `{file}`, so the place of its sheets is a guess."
            );
            Diagnostic::of(Code::NotLoaded, message).in_file(file)
        }));
        application.note = match (entry.build, pages.len()) {
            (Build::Server, 2..) if !visits.has_conditions => Some("The sheets of several pages count as loaded; pass a template as `entry` for its own.".to_owned()),
(Build::Page | Build::Astro | Build::Server, ..=1) if entry.path != view.absolute("index.html") => {
                Some(format!("The sheets are those of the page `{start}`."))
            }
            (_, 1) if graph.pages.len() > 1 => Some(format!(
                "The sheets are those of the route `{start}`; one that was visited before may leave its own."
            )),
            (_, 2..) if !visits.has_conditions => Some(
                "The sheets of several routes count as loaded; pass a page as `entry` for its own."
                    .to_owned(),
            ),
            _ => None,
        };
        Application { entry: Some(entry), ..application }
    }
}

impl Application {
    /// The sheets that `files` are or hold, in that order unless it `is_guessed`. Of a script's
    /// imports, only those of sheets are followed.
    pub fn of_files(
        view: &View,
        files: &[PathBuf],
        is_guessed: bool,
        settings: Arc<BuildSettings>,
    ) -> Self {
        let mut reader = Reader::new(view, None, settings);
        if is_guessed {
            reader.module.diagnostics = packages::declared_libraries(view);
        }
        let roots: Vec<_> = files.iter().map(|file| reader.add_file(file)).collect();
        let graph = Arc::new(reader.complete());
        let modules: Vec<ModuleId> = (ROOT..graph.modules.len()).collect();
        Self {
            sheets: place_files(&graph, &roots, is_guessed),
            ..Self::of_modules(view, graph, &modules)
        }
    }

    /// What some modules say, but for their sheets.
    fn of_modules(view: &View, graph: Arc<ModuleGraph>, modules: &[ModuleId]) -> Self {
        let (mut application, mut modules) = (Self::default(), modules.to_vec());
        let mut missing: IndexMap<(&Path, &Reach), (&Package, IndexSet<String>)> = IndexMap::new();
        let mut subjects = FxHashSet::default();
        modules.sort_unstable();
        for (path, module) in modules.into_iter().map(|it| (graph.path(it), &graph.modules[it])) {
            let shared =
                module.shared_doubts.iter().filter(|(subject, _)| subjects.insert(subject));
            application
                .diagnostics
                .extend(shared.map(|(_, doubt)| doubt).chain(&module.diagnostics).cloned());
            application.packages.extend(module.packages.iter().cloned());
            for doubt in &module.generators {
                let is_new =
                    application.generators.iter().all(|it| it.subjects() != doubt.subjects());
                application.generators.extend(is_new.then(|| doubt.clone()));
            }
            for (holder, name, reach) in &module.missing {
                missing
                    .entry((&holder.folder, reach))
                    .or_insert_with(|| (holder, IndexSet::new()))
                    .1
                    .insert(name.clone());
            }
            let Some(source) = &module.source else { continue };
            application.sources.push(path.to_path_buf());
            application.variable_writes.extend(source.variable_writes.iter().cloned());
            let reads = source.variable_reads.iter();
            application.variable_reads.extend(
                reads.map(|(name, line)| (name.clone(), Location::new(view.display(path), *line))),
            );
            if source.template.nodes.iter().any(|node| !node.inline.is_empty()) {
                application.with_inline_styles.push(path.to_path_buf());
            }
        }
        let missing = missing.into_iter().map(|((_, reach), (holder, names))| {
            holder.not_installed(view, &Vec::from_iter(names)).reaching(reach.clone())
        });
        application.diagnostics.splice(..0, missing);
        Diagnostic::dedup(&mut application.diagnostics);
        Self { graph, ..application }
    }

    /// The sheets of its whole build, on this page or not.
    pub fn sheets_of_build(&self) -> impl Iterator<Item = &Sheet> {
        self.graph.sheets.iter().map(|it| &it.sheet)
    }

    /// The scripts, pages and components of its whole build, the project's own or not.
    pub fn modules_of_build(&self) -> impl Iterator<Item = &Path> {
        let modules =
            (ROOT + 1..self.graph.modules.len()).filter(|it| self.graph.role(*it) == Role::Source);
        modules.map(|module| self.graph.path(module))
    }

    /// The first merge of classes that one of its modules makes by rules of its own. It is taken to be called `cn`.
    pub fn merger(&self) -> Option<Merger> {
        let mut modules = self.graph.modules.iter();
        modules.find_map(|((path, _), module)| Merger::in_file(path, module.source.as_ref()?, "cn"))
    }

    /// Whether it imports a script of an installed package.
    pub fn runs_package(&self, name: &str) -> bool {
        self.packages.contains(name)
    }

    /// A doubt for each place where a script or a template reads a custom property.
    pub fn variable_readers(&self) -> impl Iterator<Item = Diagnostic> {
        self.variable_reads.iter().map(|(name, place)| {
let message = format!("`{name}` is read here, outside the sheets, so an edit to it also changes this. `find_usages` lists every such line.");
Diagnostic::of(Code::ReadOutsideSheets, message).reaching(Reach::Readers(name.clone())).at(place)
})
    }

    /// The warnings for an answer that depends on the custom properties `names`.
    pub fn variable_diagnostics<'a>(
        &self,
        names: impl IntoIterator<Item = &'a str>,
    ) -> Vec<Diagnostic> {
        let warnings =
            |name| self.variable_writes.iter().filter_map(move |it| it.warning_for(name));
        let mut all = names.into_iter().flat_map(warnings).collect();
        Diagnostic::dedup(&mut all);
        all
    }
}
