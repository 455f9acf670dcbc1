//! From a specifier or a URL to a file, as a bundler finds it.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use stylescope_project::doubt::Reach;
use stylescope_project::package::{Package, split_specifier};
use stylescope_project::{Code, Diagnostic, Entry, FileKind, Kind, View, paths, suggest};

use crate::script;
use crate::settings::BuildSettings;

const SCRIPT_CONDITIONS: [&str; 5] = ["svelte", "browser", "module", "import", "production"];
const SCRIPT_FIELDS: [&str; 4] = ["svelte", "module", "browser", "main"];
const SHEET_CONDITIONS: [&str; 4] = ["style", "sass", "import", "production"];
const SHEET_FIELDS: [&str; 3] = ["style", "sass", "main"];

/// Why an import leads to no file.
#[derive(Debug)]
pub(crate) enum Miss {
    /// The package is declared by this one, but is not there.
    NotInstalled(Box<Package>, String),
    /// With the paths that were tried.
    NotFound(Vec<PathBuf>),
}

/// Resolves imports under one build's settings. It lists each folder once, and probes no file.
pub struct Resolver<'v> {
    view: &'v View,
    settings: Arc<BuildSettings>,
    listings: RefCell<FxHashMap<PathBuf, Arc<[Entry]>>>,
    holders: RefCell<FxHashMap<PathBuf, Option<Package>>>,
    packages: RefCell<FxHashMap<(String, PathBuf), Option<Package>>>,
}

impl<'v> Resolver<'v> {
    /// A resolver with the aliases and load paths of `settings`.
    pub fn new(view: &'v View, settings: Arc<BuildSettings>) -> Self {
        let (listings, holders, packages) = Default::default();
        Self { view, settings, listings, holders, packages }
    }

    pub(crate) fn for_file(view: &'v View, file: &Path) -> Self {
        Self::new(view, BuildSettings::for_folder(view, folder_of(file)))
    }

    /// The file that a script in the file `from` gets for `specifier`.
    pub fn import(&self, specifier: &str, from: &Path) -> Option<PathBuf> {
        self.module(specifier, from).ok()
    }

    /// The file that a CSS `@import` in the file `from` loads. A failure has no place.
    pub fn sheet(&self, url: &str, from: &Path) -> Result<PathBuf, Diagnostic> {
        self.sheet_in_language(url, from, &["css"])
    }

    /// As [`sheet`](Self::sheet), for a language whose imports may leave out one of `extensions`.
    pub(crate) fn sheet_in_language(
        &self,
        url: &str,
        from: &Path,
        extensions: &[&str],
    ) -> Result<PathBuf, Diagnostic> {
        let folder = folder_of(from);
        let way = self.holder(folder).and_then(|package| {
            let target = package.import(url, &SHEET_CONDITIONS)?;
            let own = target
                .starts_with('.')
                .then(|| paths::relative(&package.folder.join(&target), folder));
            Some(own.unwrap_or(target))
        });
        // A `#` starts a fragment, unless it starts an alias.
        let way = way.unwrap_or_else(|| {
            url.strip_prefix('#').map_or_else(|| path_of_url(url), |_| url.to_owned())
        });
        let mut tried = match way.strip_prefix('/') {
            Some(way) => {
                let homes = self.holder(folder).map(|package| package.folder).into_iter();
                let served =
                    |home: PathBuf| ["", "public", "static"].map(|it| home.join(it).join(way));
                homes.chain([self.view.root().to_path_buf()]).flat_map(served).collect()
            }
            None => vec![folder.join(&way)],
        };
        let bare = way.strip_prefix('~').filter(|rest| !rest.starts_with('/')).unwrap_or(&way);
        let is_bare = !way.starts_with(['.', '/']);
        if is_bare {
            tried.extend([&*way, bare].iter().flat_map(|way| self.settings.expand(way)));
            tried.extend(self.settings.load_paths.iter().map(|base| base.join(bare)));
        }
        let found = match tried.iter().find_map(|path| self.file(path, extensions)) {
            Some(file) => Ok(file),
            None if is_bare => self.in_package(bare, folder, Some(extensions), tried),
            None => Err(Miss::NotFound(tried)),
        };
        found.map_err(|miss| self.explain(url, &miss))
    }

    pub(crate) fn module(&self, specifier: &str, from: &Path) -> Result<PathBuf, Miss> {
        let folder = folder_of(from);
        let first = |tried: &[PathBuf]| tried.iter().find_map(|path| self.script(path));
        if specifier.starts_with('.') {
            let tried = vec![folder.join(specifier)];
            return first(&tried).ok_or(Miss::NotFound(tried));
        }
        let mut tried = self.places(specifier, folder, &self.settings);
        if let Some(file) = first(&tried) {
            return Ok(file);
        }
        let own = self
            .holder(folder)
            .and_then(|it| Some((it.import(specifier, &SCRIPT_CONDITIONS)?, it)));
        let miss = match own {
            Some((way, package)) if way.starts_with('.') => {
                tried = vec![package.folder.join(way)];
                return first(&tried).ok_or(Miss::NotFound(tried));
            }
            Some((other, _)) => self.in_package(&other, folder, None, tried),
            None => self.in_package(specifier.trim_start_matches('~'), folder, None, tried),
        };
        miss.or_else(|miss| {
            // A workspace package may have aliases of its own.
            let home = self.holder(folder).map(|package| package.folder);
            let own = home.map(|home| BuildSettings::for_folder(self.view, &home));
            own.and_then(|own| first(&self.places(specifier, folder, &own))).ok_or(miss)
        })
    }

    /// Where a specifier that is not relative may be, short of packages.
    pub(crate) fn places(
        &self,
        specifier: &str,
        folder: &Path,
        settings: &BuildSettings,
    ) -> Vec<PathBuf> {
        if let Some(way) = specifier.strip_prefix('/') {
            let home = self.holder(folder).map_or_else(|| self.view.root().into(), |it| it.folder);
            return vec![home.join(way)];
        }
        let mut places = settings.expand(specifier);
        places.extend(settings.load_paths.iter().map(|base| base.join(specifier)));
        places
    }

    pub(crate) fn settings(&self) -> &BuildSettings {
        &self.settings
    }

    /// With `sheet_extensions` the import is a stylesheet's, and without them a script's.
    fn in_package(
        &self,
        specifier: &str,
        folder: &Path,
        sheet_extensions: Option<&[&str]>,
        tried: Vec<PathBuf>,
    ) -> Result<PathBuf, Miss> {
        let (name, subpath) = split_specifier(specifier);
        let holder = self.holder(folder);
        let start = holder.as_ref().map_or(folder, |holder| &holder.folder);
        let mut packages = self.packages.borrow_mut();
        let found = packages.entry((name.to_owned(), start.to_path_buf())).or_insert_with(|| {
            Package::find(self.view, name, start)
                .or_else(|| holder.clone().filter(|it| it.name == name))
        });
        let Some(package) = found else {
            let holders =
                std::iter::successors(holder.clone(), |it| self.holder(it.folder.parent()?));
            let declaring = holders.into_iter().find(|holder| holder.declares(name));
            return Err(declaring
                .map_or(Miss::NotFound(tried), |it| Miss::NotInstalled(it.into(), name.into())));
        };
        let (conditions, fields): (&[&str], &[&str]) = if sheet_extensions.is_some() {
            (&SHEET_CONDITIONS, &SHEET_FIELDS)
        } else {
            (&SCRIPT_CONDITIONS, &SCRIPT_FIELDS)
        };
        let mut tried: Vec<_> =
            [conditions, &SHEET_CONDITIONS, &["source", "development", "require"]]
                .iter()
                .filter_map(|conditions| package.export(&subpath, conditions))
                .collect();
        if subpath == "." {
            let languages = sheet_extensions.into_iter().flatten().filter(|it| **it != "css");
            tried.extend(languages.filter_map(|field| package.entry(field)));
            tried.extend(fields.iter().filter_map(|field| package.entry(field)));
        }
        // The sources of a workspace package stand in for a build that has not been run.
        tried.extend(["", "src"].map(|base| package.folder.join(base).join(&subpath)));
        let load = |path: &PathBuf| {
            sheet_extensions.map_or_else(|| self.script(path), |it| self.file(path, it))
        };
        tried.iter().find_map(load).ok_or(Miss::NotFound(tried))
    }

    /// The nearest package that holds `folder`.
    pub(crate) fn holder(&self, folder: &Path) -> Option<Package> {
        if let Some(known) = self.holders.borrow().get(folder) {
            return known.clone();
        }
        let holder = match self.kind(folder, "package.json") {
            Some(_) => Package::at(self.view, folder),
            None => {
                folder.parent().filter(|_| folder != self.view.top()).and_then(|it| self.holder(it))
            }
        };
        self.holders.borrow_mut().insert(folder.to_path_buf(), holder.clone());
        holder
    }

    fn listing(&self, folder: &Path) -> Arc<[Entry]> {
        if let Some(entries) = self.listings.borrow().get(folder) {
            return entries.clone();
        }
        let entries = self.view.list(folder).unwrap_or_default();
        self.listings.borrow_mut().insert(folder.to_path_buf(), entries.clone());
        entries
    }

    fn kind(&self, folder: &Path, name: &str) -> Option<Kind> {
        let entries = self.listing(folder);
        Some(entries[entries.binary_search_by(|entry| entry.name.as_str().cmp(name)).ok()?].kind)
    }

    /// The file at `path`, as it is or with one of `extensions`, or the index of the folder there.
    pub(crate) fn file(&self, path: &Path, extensions: &[&str]) -> Option<PathBuf> {
        let path = paths::normalize(path);
        let (folder, name) = (path.parent()?, paths::file_name(&path));
        let extended = |folder: &Path, stem: &str| {
            let mut names = extensions.iter().map(|extension| format!("{stem}.{extension}"));
            Some(folder.join(names.find(|name| self.kind(folder, name) == Some(Kind::File))?))
        };
        match self.kind(folder, name) {
            Some(Kind::File) => Some(path),
            Some(Kind::Folder) => extended(folder, name).or_else(|| extended(&path, "index")),
            // What may not be listed may still be read, or else refused with its own message.
            None if self.listing(folder).is_empty() && self.view.is_file(&path) => Some(path),
            None => extended(folder, name),
        }
    }

    fn script(&self, path: &Path) -> Option<PathBuf> {
        let typed = || {
            // TypeScript imports `a.ts` as `a.js`.
            let is_compiled = FileKind::of(path) == FileKind::Script;
            self.file(&path.with_extension(""), &script::EXTENSIONS).filter(|_| is_compiled)
        };
        let other = || self.file(path, &["vue", "svelte", "json", "d.ts"]);
        // A folder may name its entry in a `package.json` of its own.
        let named = || {
            let package =
                self.kind(path, "package.json").and_then(|_| Package::at(self.view, path))?;
            let mut ways = SCRIPT_FIELDS.iter().filter_map(|field| package.manifest.text(field));
            ways.find_map(|way| self.file(&path.join(way), &script::EXTENSIONS))
        };
        self.file(path, &script::EXTENSIONS).or_else(typed).or_else(other).or_else(named)
    }

    /// The diagnostic for a miss, with no place.
    pub(crate) fn explain(&self, specifier: &str, miss: &Miss) -> Diagnostic {
        let tried = match miss {
            Miss::NotInstalled(holder, name) => {
                let missing = holder.not_installed(self.view, std::slice::from_ref(name));
                return if is_font_sheet(name) {
                    missing.reaching(Reach::Nothing)
                } else {
                    missing
                };
            }
            Miss::NotFound(tried) => tried.first().map(|path| paths::normalize(path)),
        };
        let near = tried.as_ref().map_or_else(Vec::new, |path| {
            let entries = self.listing(folder_of(path));
            suggest::nearest(paths::file_name(path), entries.iter().map(|entry| &entry.name))
        });
        let cause = match &tried {
            Some(path) => format!("there is no `{}`", self.view.display(path)),
            None => {
                "it is no package or known alias (`[aliases]` in `stylescope.toml` adds one)".into()
            }
        };
        let message = format!(
            "`{specifier}` cannot be resolved: {cause}. Any styles that it loads are missing.{}",
            suggest::did_you_mean(&near)
        );
        Diagnostic::of(Code::UnresolvedImport, message).about([specifier]).suggesting(near)
    }
}

pub(crate) fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(file)
}

/// Whether a URL names another host or is no path, as `data:` and `virtual:` are not.
pub(crate) fn has_scheme(url: &str) -> bool {
    let scheme = url.split_once(':').map(|(scheme, _)| scheme);
    url.starts_with("//")
        || scheme.is_some_and(|it| it.chars().all(|c| c.is_ascii_alphanumeric() || c == '-'))
}

/// A URL without its query and fragment, and with its escapes decoded.
pub(crate) fn path_of_url(url: &str) -> String {
    let way = url.trim().split(['?', '#']).next().unwrap_or_default();
    percent_encoding::percent_decode_str(way).decode_utf8_lossy().into_owned()
}

/// Whether a URL or a package is known to give a sheet that holds only `@font-face` rules.
pub fn is_font_sheet(url: &str) -> bool {
    const HOSTS: [&str; 5] = [
        "fonts.googleapis.com/css",
        "fonts.bunny.net/",
        "use.typekit.net/",
        "api.fontshare.com/",
        "fonts.cdnfonts.com/",
    ];
    const PACKAGES: [&str; 3] = ["@fontsource/", "@fontsource-variable/", "typeface-"];
    HOSTS.iter().any(|host| url.contains(host))
        || PACKAGES.iter().any(|start| url.trim_start_matches('~').starts_with(start))
}
