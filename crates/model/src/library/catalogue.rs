//! Every public member of every library, under the name by which it is called.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use stylescope_project::cache::Cache;
use stylescope_project::doubt::{Doubts, Reach};
use stylescope_project::package::Package;
use stylescope_project::{Code, Diagnostic, paths};
use stylescope_scss_index::{
    Declaration, Index, Kind, Member, Module, Resolver, Sheet, canonical_name,
};

use super::discovery::libraries;
use super::entry::{CatalogueEntry, UrlOrigin};
use super::graphs::CompileStart;
use super::package::Library;
use crate::sass::{ROOT_SNIPPET, sass_resolver};
use crate::{Context, Error, PROJECT_ORIGIN, doubts};

/// The problems in a dependency that an answer spells out.
const MOST_PROBLEMS: usize = 3;

/// The public members of some libraries, or of one module.
#[derive(Debug, Default)]
pub struct Catalogue {
    /// The project's first.
    pub(crate) entries: Vec<CatalogueEntry>,
    /// The project's first.
    pub diagnostics: Vec<Diagnostic>,
    /// How many of them are the project's.
    own_problems: usize,
}

impl Catalogue {
    /// The mixins, the functions or the variables.
    pub fn of_kind(&self, kind: Kind) -> impl Iterator<Item = &CatalogueEntry> {
        self.entries.iter().filter(move |entry| entry.member.kind() == kind)
    }

    /// The entry with the same name and declaration as one of another catalogue.
    pub(super) fn twin_of(&self, entry: &CatalogueEntry) -> Option<&CatalogueEntry> {
        let mut namesakes =
            self.entries.iter().filter(|it| it.member.name() == entry.member.name());
        namesakes.find(|it| it.key() == entry.key())
    }

    /// The problems that bear on one entry: the project's, and those of the entry's module.
    pub fn diagnostics_for(&self, entry: &CatalogueEntry) -> Vec<Diagnostic> {
        let of_module = entry.module.diagnostics().into_iter().take(MOST_PROBLEMS);
        let doubts = Doubts::default()
            .with(self.diagnostics[..self.own_problems].iter().cloned().chain(of_module));
        doubts.reaching(|doubt| *doubt.reach != Reach::Names).into_diagnostics()
    }

    /// The mixins and functions that mention a `$variable` or a `--custom-property`.
    pub(crate) fn mentioning<'a>(
        &'a self,
        name: &'a str,
    ) -> impl Iterator<Item = &'a CatalogueEntry> {
        self.entries.iter().filter(move |CatalogueEntry { member, .. }| {
            let refers =
                || member.references().iter().any(|other| other.declaration().name() == name);
            member.kind() != Kind::Variable && (member.declaration().mentions(name) || refers())
        })
    }
}

/// The members of the project and of its Sass dependencies.
pub fn catalogue(context: &Context) -> Result<Arc<Catalogue>, Error> {
    static WHOLE: Cache<(), Result<Arc<Catalogue>, Error>> = Cache::new(1);
    let whole = context.cached(&WHOLE, &(), |context| {
        let libraries = libraries(context)?;
        let diagnostics = libraries.diagnostics.clone();
        let mut whole = Catalogue { diagnostics, ..Catalogue::default() };
        for library in &libraries.all {
            context.view.control().set_activity(format!("indexing {}", library.name));
            let (entries, problems) = entries_of(context, library)?;
            whole.entries.extend(entries);
            whole.diagnostics.extend(problems);
            whole.diagnostics = doubts(context).with(whole.diagnostics).into_diagnostics();
            if library.is_project() {
                whole.own_problems = whole.diagnostics.len();
            }
        }
        Ok(Arc::new(whole))
    });
    (*whole).clone()
}

/// Exactly what `@use` of `module` exposes; without one, the whole catalogue.
pub fn catalogue_of(context: &Context, module: Option<&str>) -> Result<Arc<Catalogue>, Error> {
    static MODULES: Cache<String, Result<Arc<Catalogue>, Error>> = Cache::new(64);
    let Some(url) = module else { return catalogue(context) };
    let exposed =
        context.cached(&MODULES, &url.to_owned(), |context| module_catalogue(context, url));
    (*exposed).clone()
}

fn module_catalogue(context: &Context, url: &str) -> Result<Arc<Catalogue>, Error> {
    let view = &context.view;
    let at_root = sass_resolver(context, Path::new(ROOT_SNIPPET))?;
    let mut module = Index::new(view, &at_root).module(url)?;
    let origin = if url.starts_with("sass:") {
        "sass".to_owned()
    } else {
        view.read(module.path())?;
        let own = sass_resolver(context, CompileStart::module(module.path()).settings_file())?;
        if (&own.aliases, &own.load_paths) != (&at_root.aliases, &at_root.load_paths) {
            module = Index::new(view, &own).module_at(module.path());
        }
        let package = Package::holding(view, module.path());
        let package = package.filter(|package| {
            let way = package.folder.strip_prefix(view.root());
            let is_named = !url.starts_with('.') && url.contains(&package.name);
            !view.root().starts_with(&package.folder)
                && (way.map_or(true, paths::is_installed) || is_named)
        });
        package.map_or_else(|| PROJECT_ORIGIN.to_owned(), |package| package.name)
    };
    let source = UrlOrigin::Url(url.into());
    let entries = exposed(&module).map(|member| CatalogueEntry {
        origin: origin.clone(),
        member,
        is_api: true,
        module: module.clone(),
        host: None,
        source: source.clone(),
    });
    let (entries, diagnostics) = (entries.collect(), module.diagnostics());
    Ok(Arc::new(Catalogue { entries, own_problems: diagnostics.len(), diagnostics }))
}

/// The module of each of the project's own Sass files.
pub(super) fn own_modules(context: &Context) -> Result<Arc<Vec<Module>>, Error> {
    static OWN: Cache<(), Result<Arc<Vec<Module>>, Error>> = Cache::new(1);
    let own = context.cached(&OWN, &(), |context| {
        let (view, libraries) = (&context.view, libraries(context)?);
        let mut by_resolver: IndexMap<Resolver, Vec<PathBuf>> = IndexMap::new();
        let files = libraries.all.first().map(|project| project.files(view));
        for file in files.into_iter().flatten().filter(|file| libraries.is_own(view, file)) {
            by_resolver.entry(sass_resolver(context, &file)?).or_default().push(file);
        }
        let groups = by_resolver.iter();
        let modules = groups.flat_map(|(by, files)| Index::new(view, by).modules_at(files));
        Ok(Arc::new(modules.collect()))
    });
    (*own).clone()
}

/// The modules that a dependency offers, its API entry among them.
fn public_modules(context: &Context, library: &Library) -> Result<Arc<Vec<Module>>, Error> {
    static PUBLIC: Cache<(Resolver, Vec<PathBuf>), Vec<Module>> = Cache::new(128);
    let api = library.api.iter().map(|api| api.path.clone());
    let files = api.chain(library.public_files(&context.view)).collect();
    let key = (sass_resolver(context, Path::new(ROOT_SNIPPET))?, files);
    Ok(PUBLIC.get(&context.view, &key, |view| {
        // Loading takes one file after another, but they can be parsed side by side.
        key.1.par_iter().for_each(|file| drop(Sheet::read(view, file)));
        Index::new(view, &key.0).modules_at(&key.1)
    }))
}

/// The modules of a library that a stylesheet can load.
pub(super) fn modules_of(context: &Context, library: &Library) -> Result<Arc<Vec<Module>>, Error> {
    if library.is_project() { own_modules(context) } else { public_modules(context, library) }
}

fn entries_of(
    context: &Context,
    library: &Library,
) -> Result<(Vec<CatalogueEntry>, Vec<Diagnostic>), Error> {
    let is_project = library.is_project();
    let modules = modules_of(context, library)?;
    let mut listing = LibraryEntries::new(library, &modules);
    let api = library.api.as_ref().and_then(|api| modules.iter().find(|it| it.path() == api.path));
    if let Some(api) = api {
        exposed(api).for_each(|member| listing.add(api, member, true));
    }
    for module in modules.iter() {
        let declared = Kind::ALL.into_iter().flat_map(|kind| module.own_members(kind));
        let declared =
            declared.filter(|it| it.path() == module.path() && !it.declaration().is_private());
        declared.for_each(|member| listing.add(module, member, false));
    }
    let mut problems = Module::diagnostics_of(&modules);
    if !is_project {
        // What it forwards from other packages, or from files that it does not export.
        for module in modules.iter() {
            exposed(module).for_each(|member| listing.add(module, member, false));
        }
        if problems.len() > MOST_PROBLEMS {
            let more = problems.split_off(MOST_PROBLEMS).len();
            let message = format!(
                "The Sass of `{}` has {more} more problems. Pass `module` to see those of one module.",
                library.name
            );
            problems.push(Diagnostic::of(Code::MoreProblems, message));
        }
    }
    Ok((listing.entries, problems))
}

fn exposed(module: &Module) -> impl Iterator<Item = Member> {
    Kind::ALL.into_iter().flat_map(|kind| module.members(kind))
}

/// The entries of one library, each declaration once.
struct LibraryEntries<'a> {
    library: Arc<Library>,
    hosts: FxHashMap<&'a Path, &'a Module>,
    entries: Vec<CatalogueEntry>,
    /// The declarations that are listed, by address: each file is parsed once.
    listed: FxHashSet<*const Declaration>,
    api_names: FxHashSet<(Kind, String)>,
}

impl<'a> LibraryEntries<'a> {
    fn new(library: &Library, modules: &'a [Module]) -> Self {
        let mut importers: Vec<_> = modules.iter().map(|module| (module.files(), module)).collect();
        importers.sort_by_key(|(files, _)| files.len());
        let imports = importers
            .into_iter()
            .flat_map(|(files, module)| files.into_iter().skip(1).map(move |file| (file, module)));
        Self {
            library: Arc::new(library.clone()),
            hosts: imports.collect(),
            entries: Vec::new(),
            listed: FxHashSet::default(),
            api_names: FxHashSet::default(),
        }
    }

    fn add(&mut self, module: &Module, member: Member, is_api: bool) {
        let is_new = self.listed.insert(std::ptr::from_ref(member.declaration()));
        if !is_new && !is_api {
            return;
        }
        let name = (member.kind(), canonical_name(member.name()).into_owned());
        if is_api {
            self.api_names.insert(name);
        } else if !self.library.is_project() && self.api_names.contains(&name) {
            // Packages ship copies of their sources, and the API's is the one to call.
            return;
        }
        self.entries.push(CatalogueEntry {
            origin: self.library.origin.clone(),
            host: self.hosts.get(module.path()).filter(|_| !is_api).map(|host| (*host).clone()),
            member,
            is_api,
            module: module.clone(),
            source: UrlOrigin::Library(self.library.clone()),
        });
    }
}
