//! Which libraries there are: the project's own Sass, and each package that it gets Sass from.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use stylescope_project::cache::Cache;
use stylescope_project::doubt::Reach;
use stylescope_project::package::Package;
use stylescope_project::{FileKind, View, discovery, paths};
use stylescope_scss_index::Resolver;

use super::package::{Libraries, Library};
use super::spellings::load_spellings;
use super::urls::sass_at;
use super::use_rules::use_rule_of_api;
use crate::{Context, Error, PROJECT_ORIGIN};

/// Where a package that declares no Sass entry keeps its Sass.
const SASS_FOLDERS: [&str; 5] = ["scss", "sass", "dist/scss", "src/scss", "src/sass"];

/// The project and its Sass dependencies. No dependency's Sass is parsed for this.
pub fn libraries(context: &Context) -> Result<Arc<Libraries>, Error> {
    static LIBRARIES: Cache<(), Result<Arc<Libraries>, Error>> = Cache::new(1);
    (*context.cached(&LIBRARIES, &(), |context| find_libraries(context).map(Arc::new))).clone()
}

fn find_libraries(context: &Context) -> Result<Libraries, Error> {
    let view = &context.view;
    let found = discovery::files_under(view, view.root());
    let mut diagnostics = found.diagnostics.clone();
    let nested = Package::below_root(view).to_vec();

    let mut packages: Vec<Package> = Vec::new();
    for declarer in Package::holding(view, view.root()).into_iter().chain(nested) {
        let dependencies = declarer.dependencies(view);
        diagnostics.extend(declarer.problem.clone());
        if !dependencies.missing.is_empty() {
            diagnostics
                .push(declarer.not_installed(view, &dependencies.missing).reaching(Reach::Names));
        }
        diagnostics.extend(dependencies.installed.iter().filter_map(|it| it.problem.clone()));
        packages.extend(dependencies.installed.into_iter().filter(|it| has_sass(view, it)));
    }
    let load_spellings = load_spellings(context)?;
    let loaded = load_spellings.loaded().filter(|file| FileKind::of(file).is_sass());
    let foreign =
        loaded.filter(|file| file.strip_prefix(view.root()).map_or(true, paths::is_installed));
    packages.extend(foreign.filter_map(|file| Package::holding(view, file)));

    let mut all = vec![read_library(context, Package::at(view, view.root()), true)?];
    for mut package in packages {
        // Each package of a workspace has its own link to the same library.
        package.folder = Resolver::identity(view, package.folder.join("package.json"));
        package.folder.pop();
        let is_new = !all.iter().any(|library| library.folder == package.folder);
        if is_new && !view.root().starts_with(&package.folder) {
            all.push(read_library(context, Some(package), false)?);
        }
    }
    Ok(Libraries { all, diagnostics })
}

fn read_library(
    context: &Context,
    package: Option<Package>,
    is_project: bool,
) -> Result<Library, Error> {
    let folder = package.as_ref().map_or(context.view.root(), |it| &it.folder).to_path_buf();
    let name = package.as_ref().map_or(paths::file_name(&folder), |it| &it.name).to_owned();
    let origin = if is_project { PROJECT_ORIGIN.to_owned() } else { name.clone() };
    let mut library = Library { name, origin, folder, package, api: None };
    if let Some(path) = api_entry(&context.view, &library) {
        library.api = Some(use_rule_of_api(context, &library, &path)?);
    }
    Ok(library)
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
