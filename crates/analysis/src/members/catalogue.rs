//! Every public member of every library, under the name by which it is called.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};
use stylescope_project::cache::Cache;
use stylescope_project::package::Package;
use stylescope_project::{Code, Diagnostic, paths};
use stylescope_scss_index::{Declaration, Index, Kind, Member, Module, Resolver, canonical_name};

use super::context::Start;
use super::{AT_ROOT, Library};
use crate::{Error, Layout, PROJECT_ORIGIN, Snapshot};

/// The problems in a dependency that an answer spells out.
const MOST_PROBLEMS: usize = 3;

#[derive(Debug, Default)]
pub(crate) struct Catalogue {
    /// The project's first.
    pub(crate) entries: Vec<Entry>,
    /// The project's first.
    pub(crate) diagnostics: Vec<Diagnostic>,
    /// How many of them are the project's.
    own_problems: usize,
}

#[derive(Debug, Clone)]
pub(crate) struct Entry {
    pub(crate) origin: String,
    pub(crate) member: Member,
    /// Whether its library's API entry exposes it.
    pub(crate) is_api: bool,
    /// The module that exposes it.
    pub(super) module: Module,
    /// The largest module that imports its file, where it is no API member and there is one.
    pub(super) host: Option<Module>,
    pub(super) source: Source,
}

/// Where an entry's URL comes from.
#[derive(Debug, Clone)]
pub(super) enum Source {
    Library(Arc<Library>),
    /// The `module` argument.
    Url(Arc<str>),
}

/// What tells one declaration from all others, in any module graph.
pub(super) type Place = (PathBuf, u32, Kind, String);

pub(super) fn place(path: &Path, declaration: &Declaration) -> Place {
    (path.to_path_buf(), declaration.line(), declaration.kind(), declaration.name().to_owned())
}

impl Entry {
    pub(super) fn place(&self) -> Place {
        place(self.member.path(), self.member.declaration())
    }

    /// The stem of the file that declares it.
    pub(crate) fn category(&self) -> &str {
        let name = paths::file_name(self.member.path()).trim_start_matches('_');
        name.rsplit_once('.').map_or(name, |(stem, _)| stem)
    }

    /// The component whose file declares it.
    pub(crate) fn component(&self, layout: &Layout) -> Option<&str> {
        let path = self.member.path();
        let is_component =
            path.parent()?.ends_with(&layout.components) && paths::file_name(path).starts_with('_');
        Some(self.category()).filter(|name| is_component && *name != "index")
    }
}

impl Catalogue {
    pub(crate) fn of_kind(&self, kind: Kind) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(move |entry| entry.member.kind() == kind)
    }

    /// The entry with the same name and declaration as one of another catalogue.
    pub(super) fn twin_of(&self, entry: &Entry) -> Option<&Entry> {
        let mut namesakes =
            self.entries.iter().filter(|it| it.member.name() == entry.member.name());
        namesakes.find(|it| it.place() == entry.place())
    }

    /// The problems that bear on one entry: the project's, and those of the entry's module.
    pub(super) fn diagnostics_for(&self, entry: &Entry) -> Vec<Diagnostic> {
        let mut diagnostics = self.diagnostics[..self.own_problems].to_vec();
        diagnostics.extend(entry.module.diagnostics().into_iter().take(MOST_PROBLEMS));
        Diagnostic::dedup(&mut diagnostics);
        diagnostics
    }

    /// The mixins and functions that mention a `$variable` or a `--custom-property`.
    pub(crate) fn mentioning<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Entry> {
        self.entries.iter().filter(move |Entry { member, .. }| {
            let refers =
                || member.references().iter().any(|other| other.declaration().name() == name);
            member.kind() != Kind::Variable && (member.declaration().mentions(name) || refers())
        })
    }
}

impl Snapshot {
    /// The members of the project and of its Sass dependencies.
    pub(crate) fn catalogue(&self) -> Result<Arc<Catalogue>, Error> {
        static WHOLE: Cache<(), Result<Arc<Catalogue>, Error>> = Cache::new(1);
        let whole = self.cached(&WHOLE, &(), |snapshot| {
            let libraries = snapshot.libraries()?;
            let diagnostics = libraries.diagnostics.clone();
            let mut whole = Catalogue { diagnostics, ..Catalogue::default() };
            for library in &libraries.all {
                snapshot.view.control().set_activity(format!("indexing {}", library.name));
                let (entries, problems) = snapshot.entries_of(library)?;
                whole.entries.extend(entries);
                whole.diagnostics.extend(problems);
                Diagnostic::dedup(&mut whole.diagnostics);
                if library.is_project() {
                    whole.own_problems = whole.diagnostics.len();
                }
            }
            Ok(Arc::new(whole))
        });
        (*whole).clone()
    }

    /// Exactly what `@use` of `module` exposes; without one, the whole catalogue.
    pub(crate) fn catalogue_of(&self, module: Option<&str>) -> Result<Arc<Catalogue>, Error> {
        static MODULES: Cache<String, Result<Arc<Catalogue>, Error>> = Cache::new(64);
        let Some(url) = module else { return self.catalogue() };
        let exposed = self.cached(&MODULES, &url.to_owned(), |snapshot| snapshot.expose(url));
        (*exposed).clone()
    }

    fn expose(&self, url: &str) -> Result<Arc<Catalogue>, Error> {
        let view = &self.view;
        let at_root = self.sass_resolver(Path::new(AT_ROOT))?;
        let mut module = Index::new(view, &at_root).module(url)?;
        let origin = if url.starts_with("sass:") {
            "sass".to_owned()
        } else {
            view.read(module.path())?;
            let own = self.sass_resolver(Start::module(module.path()).settings_file())?;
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
        let source = Source::Url(url.into());
        let entries = exposed(&module).map(|member| Entry {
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
    pub(super) fn own_modules(&self) -> Result<Arc<Vec<Module>>, Error> {
        static OWN: Cache<(), Result<Arc<Vec<Module>>, Error>> = Cache::new(1);
        let own = self.cached(&OWN, &(), |snapshot| {
            let (view, libraries) = (&snapshot.view, snapshot.libraries()?);
            let mut by_resolver: IndexMap<Resolver, Vec<PathBuf>> = IndexMap::new();
            let files = libraries.all.first().map(|project| project.files(view));
            for file in files.into_iter().flatten().filter(|file| libraries.is_own(view, file)) {
                by_resolver.entry(snapshot.sass_resolver(&file)?).or_default().push(file);
            }
            let groups = by_resolver.iter();
            let modules = groups.flat_map(|(by, files)| Index::new(view, by).modules_at(files));
            Ok(Arc::new(modules.collect()))
        });
        (*own).clone()
    }

    /// The modules that a dependency offers, its API entry among them.
    fn public_modules(&self, library: &Library) -> Result<Arc<Vec<Module>>, Error> {
        static PUBLIC: Cache<(Resolver, Vec<PathBuf>), Vec<Module>> = Cache::new(128);
        let api = library.api.iter().map(|api| api.path.clone());
        let files = api.chain(library.public_files(&self.view)).collect();
        let key = (self.sass_resolver(Path::new(AT_ROOT))?, files);
        Ok(PUBLIC.get(&self.view, &key, |view| Index::new(view, &key.0).modules_at(&key.1)))
    }

    fn entries_of(&self, library: &Library) -> Result<(Vec<Entry>, Vec<Diagnostic>), Error> {
        let is_project = library.is_project();
        let modules = if is_project { self.own_modules()? } else { self.public_modules(library)? };
        let mut listing = Shelf::new(library, &modules);
        let api =
            library.api.as_ref().and_then(|api| modules.iter().find(|it| it.path() == api.path));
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
}

fn exposed(module: &Module) -> impl Iterator<Item = Member> {
    Kind::ALL.into_iter().flat_map(|kind| module.members(kind))
}

/// The entries of one library, each declaration once.
struct Shelf<'a> {
    library: Arc<Library>,
    hosts: FxHashMap<&'a Path, &'a Module>,
    entries: Vec<Entry>,
    /// The declarations that are listed, by address: each file is parsed once.
    listed: FxHashSet<*const Declaration>,
    api_names: FxHashSet<(Kind, String)>,
}

impl<'a> Shelf<'a> {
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
        self.entries.push(Entry {
            origin: self.library.origin.clone(),
            host: self.hosts.get(module.path()).filter(|_| !is_api).map(|host| (*host).clone()),
            member,
            is_api,
            module: module.clone(),
            source: Source::Library(self.library.clone()),
        });
    }
}
