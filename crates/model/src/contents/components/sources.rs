//! The CSS of each library: what the application loads of it, and what else it ships.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxHashSet;
use stylescope_cascade::Rule;
use stylescope_project::package::{Package, split_specifier};
use stylescope_project::{FileKind, View, discovery, paths};

use crate::contents::files::named_css;
use crate::library::{Library, libraries};
use crate::sass::sass_entries;
use crate::sheets::{Selection, Styles, load_styles, styles_of};
use crate::words::words;
use crate::{Context, Error, PROJECT_ORIGIN};

/// Where a package that names no stylesheet keeps its built one.
const BUILT_FOLDERS: [&str; 8] =
    ["", "dist", "css", "dist/css", "build", "build/css", "lib/css", "styles"];

/// What that sheet is called, where it is not named after its package.
const BUILT_NAMES: [&str; 5] = ["styles", "style", "index", "main", "all"];

/// The fewest rules of a dependency's sheet that make it a library of components.
const FEWEST_RULES: usize = 300;

/// The sheets in which blocks are sought.
pub(super) struct Sources {
    /// What the application loads.
    pub(super) page: Arc<Styles>,
    /// By origin, what a library has beyond that.
    pub(super) unloaded: IndexMap<String, Arc<Styles>>,
    /// Each dependency's name, and its folder as answers give it, with a final `/`.
    folders: Vec<(String, String)>,
}

impl Sources {
    pub(super) fn find(context: &Context) -> Result<Self, Error> {
        let (view, libraries) = (&context.view, libraries(context)?);
        let page = load_styles(context, &Selection::default())?;
        let packages = dependencies(view, &libraries.all);
        let folder = |it: &Package| (it.name.clone(), format!("{}/", view.display(&it.folder)));
        let folders = packages.iter().map(folder).collect();
        let mut sources = Self { page: page.clone(), unloaded: IndexMap::new(), folders };

        let loaded: FxHashSet<&PathBuf> = page.sources().collect();
        let mut add = |origin: &str, mut files: Vec<PathBuf>| {
            files.retain(|file| !loaded.contains(file));
            if !files.is_empty() {
                sources.unloaded.insert(origin.to_owned(), styles_of(context, &files));
            }
        };
        if page.entry.is_some() {
            let found = discovery::files_under(view, view.root());
            let plain = found.of_kind(|kind| kind == FileKind::Css).cloned();
            let entries = sass_entries(context, view.root());
            let own = entries.iter().cloned().chain(plain).filter(|it| libraries.is_own(view, it));
            add(PROJECT_ORIGIN, own.collect());
        }
        for package in &packages {
            let library = libraries.all.iter().find(|library| library.origin == package.name);
            let api = library.and_then(|library| library.api.as_ref()).map(|api| &*api.path);
            let sass = || sass_entry(view, package).or(api.map(Path::to_path_buf));
            add(&package.name, built_sheet(view, package, api).or_else(sass).into_iter().collect());
        }
        Ok(sources)
    }

    /// `project`, or the name of the package that holds a file.
    pub(super) fn origin_of<'a>(&'a self, file: &'a str) -> &'a str {
        if let Some((name, _)) = self.folders.iter().find(|(_, folder)| file.starts_with(folder)) {
            return name;
        }
        file.rsplit_once("node_modules/").map_or(PROJECT_ORIGIN, |(_, it)| split_specifier(it).0)
    }
}

/// The rules whose classes any template can use: not a CSS Module's or a scoped block's, nor Tailwind's utilities.
pub(super) fn global_rules(styles: &Styles) -> Vec<&Rule> {
    let utilities = styles.utilities.by_selector();
    let is_written = |rule: &&Rule| {
        utilities.is_empty()
            || !rule.selectors().iter().all(|it| utilities.contains_key(&it.to_string()))
    };
    let sheets = styles.cascade.sheets().filter(|sheet| sheet.scoping().is_none());
    sheets.flat_map(|sheet| sheet.rules()).filter(is_written).collect()
}

/// The Sass libraries, and then the other packages that the project declares.
fn dependencies(view: &View, libraries: &[Library]) -> Vec<Package> {
    let below = Package::below_root(view);
    let declarers = Package::holding(view, view.root()).into_iter().chain(below.iter().cloned());
    let declared = declarers.flat_map(|package| package.dependencies(view).installed);
    let mut packages = IndexMap::new();
    for package in libraries.iter().filter_map(|it| it.package.clone()).chain(declared) {
        if !view.root().starts_with(&package.folder) {
            packages.entry(package.name.clone()).or_insert(package);
        }
    }
    packages.into_values().collect()
}

fn sass_entry(view: &View, package: &Package) -> Option<PathBuf> {
    let entries = [package.export(".", &["sass"]), package.entry("sass"), package.entry("main")];
    entries.into_iter().flatten().find(|file| FileKind::of(file).is_sass() && view.is_file(file))
}

/// A package's whole CSS: the sheet that it names, else one in a usual place or beside its Sass entry.
fn built_sheet(view: &View, package: &Package, api: Option<&Path>) -> Option<PathBuf> {
    let sheet = named_css(view, package).or_else(|| {
        let own_name = package.name.rsplit('/').next().unwrap_or_default();
        let names = [own_name.trim_end_matches(".css")].into_iter().chain(words(&package.name));
        let names: Vec<&str> = names.chain(BUILT_NAMES).collect();
        let folders = BUILT_FOLDERS.iter().map(|folder| package.folder.join(folder));
        let folders = folders.chain(api.and_then(Path::parent).map(Path::to_path_buf));
        let files = folders.flat_map(|folder| {
            let entries = view.list(&folder).unwrap_or_default();
            entries.iter().map(|entry| folder.join(&entry.name)).collect::<Vec<_>>()
        });
        let ranked = files.filter_map(|file| {
            let stem = paths::file_name(&file).strip_suffix(".css")?.trim_end_matches(".min");
            Some((names.iter().position(|name| *name == stem)?, file))
        });
        ranked.filter(|(_, file)| view.is_file(file)).min_by_key(|(rank, _)| *rank).map(|it| it.1)
    })?;
    let readable = paths::file_name(&sheet).strip_suffix(".min.css");
    let readable = readable.map(|stem| sheet.with_file_name(format!("{stem}.css")));
    Some(readable.filter(|twin| view.is_file(twin)).unwrap_or(sheet))
}

/// Whether the project has Sass, or a library of components in CSS. Nothing is compiled for this.
pub fn has_library(context: &Context) -> bool {
    let view = &context.view;
    if discovery::files_under(view, view.root()).of_kind(FileKind::is_sass).next().is_some() {
        return true;
    }
    // A widget's own sheet is short, and Tailwind's have no components.
    let is_library =
        |text: &str| text.matches('{').count() >= FEWEST_RULES && !text.contains("@theme");
    let has_components = |package: &Package| {
        named_css(view, package)
            .is_some_and(|sheet| view.read(sheet).is_ok_and(|text| is_library(&text)))
    };
    libraries(context)
        .is_ok_and(|it| it.all.len() > 1 || dependencies(view, &it.all).iter().any(has_components))
        || Package::at(view, view.root()).is_some_and(|own| named_css(view, &own).is_some())
}
