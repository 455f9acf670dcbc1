//! The sheets of an application, in the order of its production build.

mod glob;
mod graph;
mod links;
mod order;
mod packages;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use stylescope_cascade::Scoping;
use stylescope_project::doubt::Reach;
use stylescope_project::{Code, Diagnostic, Location, View};

use self::graph::Graph;
use crate::entry::Entry;
use crate::settings::BuildSettings;
use crate::sheet::Sheet;
use crate::source::VariableWrite;

/// The sheets that an entry loads, or that some files hold.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Application {
    /// Where it starts, unless it is a list of files.
    pub entry: Option<Entry>,
    /// In cascade order.
    pub sheets: Vec<Sheet>,
    /// The project's scripts, pages and components that are reached.
    pub sources: Vec<PathBuf>,
    /// The custom properties that those set at run time.
    pub variable_writes: Vec<VariableWrite>,
    /// The custom properties that those read outside their sheets, and where.
    pub(crate) variable_reads: Vec<(String, Location)>,
    /// The installed packages whose scripts the sources import.
    pub(crate) packages: FxHashSet<String>,
    /// Those of the sources in which an element has a `style` attribute.
    pub(crate) with_inline_styles: Vec<PathBuf>,
    /// What could not be followed, and what is not modelled.
    pub diagnostics: Vec<Diagnostic>,
    /// What an answer's summary should say about how these sheets were chosen.
    pub note: Option<String>,
    /// The scopes of the elements that each file writes: its component's, and its CSS Modules.
    pub(crate) scopes: FxHashMap<PathBuf, Vec<Scoping>>,
    /// The script of each Angular template.
    pub(crate) template_scripts: FxHashMap<PathBuf, PathBuf>,
    /// The owner of the scope that each Angular component has, by its selector.
    pub(crate) hosts: FxHashMap<String, String>,
    /// The files that load each file, in an application that has routes.
    importers: FxHashMap<PathBuf, Vec<PathBuf>>,
}

impl Application {
    /// What `entry` loads. The `extra` files and their imports come last, as if loaded lazily.
    pub fn load(
        view: &View,
        entry: Entry,
        extra: &[PathBuf],
        settings: Arc<BuildSettings>,
    ) -> Self {
        view.control()
            .set_activity(format!("following the imports of {}", view.display(&entry.path)));
        let mut graph = Graph::new(view, Some(&entry), settings);
        let root = graph.add_entry(&entry, extra);
        graph.complete();
        let sheets = order::of_build(&graph, root);
        let application = graph.into_application(sheets);
        Self { entry: Some(entry), ..application }
    }

    /// The sheets that `files` are or hold, in that order unless it `is_guessed`. Of a script's
    /// imports, only those of sheets are followed.
    pub fn of_files(
        view: &View,
        files: &[PathBuf],
        is_guessed: bool,
        settings: Arc<BuildSettings>,
    ) -> Self {
        let mut graph = Graph::new(view, None, settings);
        if is_guessed {
            graph.found.diagnostics.extend(packages::declared_libraries(view));
        }
        let roots: Vec<_> = files.iter().map(|file| graph.add_file(file)).collect();
        graph.complete();
        let sheets = order::of_files(&graph, &roots, is_guessed);
        graph.into_application(sheets)
    }

    /// Whether `file` is one of its sheets, scripts or templates.
    pub fn reaches(&self, file: &Path) -> bool {
        self.sources.iter().any(|source| source == file)
            || self.sheets.iter().any(|it| it.path == file)
    }

    /// Whether it imports a script of an installed package.
    pub fn runs_package(&self, name: &str) -> bool {
        self.packages.contains(name)
    }

    /// `file`, and the files that load it at any depth.
    pub fn loading<'a>(&'a self, file: &'a Path) -> FxHashSet<&'a Path> {
        let (mut found, mut waiting) = (FxHashSet::from_iter([file]), vec![file]);
        while let Some(next) = waiting.pop() {
            let importers = self.importers.get(next).into_iter().flatten().map(PathBuf::as_path);
            waiting.extend(importers.filter(|importer| found.insert(importer)));
        }
        found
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
