//! Which libraries there are: the project's own Sass, and each package that it gets Sass from.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use stylescope_project::cache::Cache;
use stylescope_project::package::Package;
use stylescope_project::{Diagnostic, FileKind, View, discovery, paths};
use stylescope_scss_index::{LoadRule, Resolver};

use super::AT_ROOT;
use super::load::Load;
use crate::{Error, PROJECT_ORIGIN, Snapshot};

/// Where a package that declares no Sass entry keeps its Sass.
const SASS_FOLDERS: [&str; 5] = ["scss", "sass", "dist/scss", "src/scss", "src/sass"];
/// What marks a package's file, or a folder above it, as no part of what it offers.
const TEST_NAMES: [&str; 6] = ["test", "tests", "__tests__", "spec", "specs", "import"];

#[derive(Debug)]
pub(crate) struct Libraries {
    /// The project first.
    pub(crate) all: Vec<Library>,
    pub(crate) diagnostics: Vec<Diagnostic>,
}

#[derive(Debug, Clone)]
pub(crate) struct Library {
    /// The package's name. For the project, its own if it has one.
    pub(crate) name: String,
    /// `project`, or the package's name.
    pub(crate) origin: String,
    pub(crate) folder: PathBuf,
    pub(crate) package: Option<Package>,
    /// The module that its users are meant to load.
    pub(crate) api: Option<Load>,
}

impl Libraries {
    /// Whether a file is the project's, and none of a dependency's.
    pub(crate) fn is_own(&self, view: &View, path: &Path) -> bool {
        let is_inside = path.strip_prefix(view.top()).is_ok_and(|way| !paths::is_installed(way));
        is_inside && !self.all.iter().skip(1).any(|library| path.starts_with(&library.folder))
    }
}

impl Library {
    pub(crate) fn is_project(&self) -> bool {
        self.origin == PROJECT_ORIGIN
    }

    /// Its Sass files.
    pub(crate) fn files(&self, view: &View) -> Vec<PathBuf> {
        sass_under(view, &self.folder)
    }

    /// The Sass files that a dependency lets others load.
    pub(super) fn public_files(&self, view: &View) -> Vec<PathBuf> {
        let mut files = match self.package.as_ref().filter(|it| it.manifest.has_exports()) {
            Some(package) => exported_files(view, package),
            None => Vec::new(),
        };
        // Sass's load paths know nothing of `exports`, so some packages leave their Sass out of it.
        if files.is_empty() {
            files = self.files(view);
        }
        files.retain(|file| {
            let way = paths::relative(file, &self.folder);
            !way.split(['/', '.']).any(|part| TEST_NAMES.contains(&part))
        });
        files.sort_by_key(|file| file.components().count());
        files
    }
}

impl Snapshot {
    /// The project and its Sass dependencies. No dependency's Sass is parsed for this.
    pub(crate) fn libraries(&self) -> Result<Arc<Libraries>, Error> {
        static LIBRARIES: Cache<(), Result<Arc<Libraries>, Error>> = Cache::new(1);
        (*self.cached(&LIBRARIES, &(), |snapshot| snapshot.find_libraries().map(Arc::new))).clone()
    }

    fn find_libraries(&self) -> Result<Libraries, Error> {
        let view = &self.view;
        let found = discovery::files_under(view, view.root());
        let mut diagnostics = found.diagnostics.clone();
        let nested = Package::below_root(view).to_vec();

        let mut packages: Vec<Package> = Vec::new();
        for declarer in Package::holding(view, view.root()).into_iter().chain(nested) {
            let dependencies = declarer.dependencies(view);
            diagnostics.extend(declarer.problem.clone());
            if !dependencies.missing.is_empty() {
                diagnostics.push(declarer.not_installed(view, &dependencies.missing));
            }
            diagnostics.extend(dependencies.installed.iter().filter_map(|it| it.problem.clone()));
            packages.extend(dependencies.installed.into_iter().filter(|it| has_sass(view, it)));
        }
        let habits = self.habits()?;
        let loaded = habits.loaded().filter(|file| FileKind::of(file).is_sass());
        let foreign =
            loaded.filter(|file| file.strip_prefix(view.root()).map_or(true, paths::is_installed));
        packages.extend(foreign.filter_map(|file| Package::holding(view, file)));

        let mut all = vec![self.library(Package::at(view, view.root()), true)?];
        for mut package in packages {
            // Each package of a workspace has its own link to the same library.
            package.folder = Resolver::identity(view, package.folder.join("package.json"));
            package.folder.pop();
            let is_new = !all.iter().any(|library| library.folder == package.folder);
            if is_new && !view.root().starts_with(&package.folder) {
                all.push(self.library(Some(package), false)?);
            }
        }
        Ok(Libraries { all, diagnostics })
    }

    fn library(&self, package: Option<Package>, is_project: bool) -> Result<Library, Error> {
        let folder = package.as_ref().map_or(self.view.root(), |it| &it.folder).to_path_buf();
        let name = package.as_ref().map_or(paths::file_name(&folder), |it| &it.name).to_owned();
        let origin = if is_project { PROJECT_ORIGIN.to_owned() } else { name.clone() };
        let mut library = Library { name, origin, folder, package, api: None };
        if let Some(path) = api_entry(&self.view, &library) {
            library.api = Some(self.load_of_api(&library, &path)?);
        }
        Ok(library)
    }
}

fn api_entry(view: &View, library: &Library) -> Option<PathBuf> {
    let (package, folder) = (library.package.as_ref(), &library.folder);
    let export = |subpath| package?.export(subpath, &["sass"]);
    let field = |name| package?.entry(name);
    let mut places = vec![export("./api"), Some(folder.join("api")), export("."), field("sass")];
    if !library.is_project() {
        let own_name = library.name.rsplit('/').next().unwrap_or_default();
        places.extend([Some(folder.join("index")), field("style"), field("main")]);
        let first_word = own_name.split(['-', '.']).next().unwrap_or(own_name);
        let inside =
            |sass| [own_name, "index", first_word].map(|it| Some(folder.join(sass).join(it)));
        places.extend(SASS_FOLDERS.into_iter().chain(["dist"]).flat_map(inside));
        places.extend(
            package.into_iter().flat_map(side_effect_folders).map(|it| Some(it.join("index"))),
        );
    }
    places.into_iter().flatten().find_map(|place| sass_at(view, &place))
}

/// The Sass file that a path names, with or without its `_`, its extension or its `index`.
pub(super) fn sass_at(view: &View, place: &Path) -> Option<PathBuf> {
    let url = format!("./{}", super::load::escape(paths::file_name(place)));
    let from = place.with_file_name(AT_ROOT);
    let found = Resolver::default().resolve(view, &url, &from, LoadRule::Use).ok()?;
    FileKind::of(&found).is_sass().then_some(found)
}

fn has_sass(view: &View, package: &Package) -> bool {
    let is_sass = |target: &str| FileKind::of(target).is_sass();
    let holds_sass =
        |folder: &Path| view.list(folder).unwrap_or_default().iter().any(|it| is_sass(&it.name));
    package.manifest.text("sass").is_some()
        || ["style", "main"].iter().filter_map(|field| package.manifest.text(field)).any(is_sass)
        || package.exports(&["sass"]).iter().any(|(_, target)| is_sass(target))
        || side_effect_folders(package).any(|folder| view.is_folder(folder))
        || holds_sass(&package.folder)
        || holds_sass(&package.folder.join("dist"))
        || SASS_FOLDERS.iter().any(|folder| view.is_folder(package.folder.join(folder)))
}

/// The folders in which a package's `sideEffects` say that it has Sass: `src` for `src/**/*.scss`.
fn side_effect_folders(package: &Package) -> impl Iterator<Item = PathBuf> {
    let patterns = package.manifest.texts("sideEffects").unwrap_or_default().into_iter();
    let of_sass = patterns.filter(|pattern| FileKind::of(pattern).is_sass());
    let ways = of_sass
        .filter_map(|pattern| pattern.trim_start_matches("./").split('*').next()?.rsplit_once('/'));
    ways.map(|(way, _)| package.folder.join(way))
}

fn sass_under(view: &View, folder: &Path) -> Vec<PathBuf> {
    discovery::files_under(view, folder).of_kind(FileKind::is_sass).cloned().collect()
}

fn exported_files(view: &View, package: &Package) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for (_, target) in package.exports(&["sass", "style"]) {
        let (start, end) = target.split_once('*').unwrap_or((target, ""));
        let is_sass = FileKind::of(target).is_sass();
        if start.len() == target.len() && !target.ends_with('/') {
            files.extend(is_sass.then(|| paths::normalize(&package.folder.join(target))));
        } else if is_sass || end.is_empty() {
            let folder = package.folder.join(start.rsplit_once('/').map_or(".", |(way, _)| way));
            let fits = |file: &PathBuf| {
                let way = format!("./{}", paths::relative(file, &package.folder));
                way.starts_with(start) && way.ends_with(end)
            };
            files.extend(sass_under(view, &folder).into_iter().filter(fits));
        }
    }
    files.retain(|file| view.is_file(file));
    files
}
