//! npm packages: finding them as Node does, in npm, pnpm, Plug'n'Play and workspace layouts.

mod declared;
mod exports;
mod manager;
mod manifest;
pub(crate) mod plug_n_play;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use self::manager::Manager;
pub use self::manifest::Manifest;
use crate::cache::Cache;
use crate::{Code, Diagnostic, View, json, paths};

/// A folder with a `package.json`, or one installed in `node_modules`.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Package {
    /// The name that it was found by, else the one that it gives itself, else its folder's.
    pub name: String,
    /// Where it is. For a workspace package this is its source, not the link to it.
    pub folder: PathBuf,
    /// Its `package.json`; empty if that is missing or broken.
    pub manifest: Arc<Manifest>,
    /// Why its `package.json` could not be read.
    pub problem: Option<Diagnostic>,
}

/// What a package declares, split by whether it is there.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Dependencies {
    /// In the order of the manifest.
    pub installed: Vec<Package>,
    /// The names of the others, less the optional ones.
    pub missing: Vec<String>,
}

/// Splits `@scope/name/some/file` into the package's name and the subpath, `./some/file` or `.`.
pub fn split_specifier(specifier: &str) -> (&str, String) {
    let slashes_in_name = usize::from(specifier.starts_with('@'));
    match specifier.match_indices('/').nth(slashes_in_name) {
        Some((at, _)) if at + 1 < specifier.len() => {
            (&specifier[..at], format!(".{}", &specifier[at..]))
        }
        Some((at, _)) => (&specifier[..at], ".".to_owned()),
        None => (specifier, ".".to_owned()),
    }
}

impl Package {
    /// The package whose `package.json` is in `folder`.
    pub fn at(view: &View, folder: &Path) -> Option<Self> {
        view.is_file(folder.join("package.json")).then(|| Self::read(view, view.absolute(folder)))
    }

    /// The nearest package that holds `path`, no higher than the top of the project if `path` is in it.
    pub fn holding(view: &View, path: &Path) -> Option<Self> {
        let path = view.absolute(path);
        let is_inside = path.starts_with(view.top());
        let mut folders =
            path.ancestors().take_while(|folder| !is_inside || folder.starts_with(view.top()));
        folders.find_map(|folder| Self::at(view, folder))
    }

    /// The project's own packages in the folders below the root, by path.
    #[cfg(feature = "disk")]
    pub fn below_root(view: &View) -> Arc<Vec<Self>> {
        static BELOW: Cache<(), Vec<Package>> = Cache::new(1);
        BELOW.get(view, &(), |view| {
            let found = crate::discovery::files_under(view, view.root());
            let manifests = found.files.iter().filter(|file| file.ends_with("package.json"));
            let folders = manifests.filter_map(|file| file.parent());
            folders.filter(|it| *it != view.root()).filter_map(|it| Self::at(view, it)).collect()
        })
    }

    /// None: discovery is a part of the `disk` feature.
    #[cfg(not(feature = "disk"))]
    pub fn below_root(_: &View) -> Arc<Vec<Self>> {
        Arc::default()
    }

    /// The package that a file in the folder `from` gets for `name`.
    pub fn find(view: &View, name: &str, from: &Path) -> Option<Self> {
        static FOUND: Cache<(String, PathBuf), Option<Package>> = Cache::new(16_384);
        if name.is_empty()
            || name.split(['/', '\\']).any(|part| part.is_empty() || part.starts_with('.'))
        {
            return None;
        }
        let from = view.absolute(from);
        let found = FOUND.get(view, &(name.to_owned(), from.clone()), |view| {
            let search = |start: &Path| {
                start
                    .ancestors()
                    .map(|folder| folder.join("node_modules").join(name))
                    .find(|folder| view.is_folder(folder))
            };
            // Node searches from the real path, which is how pnpm gives a package its own dependencies.
            let by_name = search(&from)
                .or_else(|| plug_n_play::locate(view, name, &from).filter(|it| view.is_folder(it)));
            let by_node = search(&view.real_path(&from)).or_else(|| by_name.clone());
            let by_node = by_node.or_else(|| Self::in_workspace(view, name, &from))?;
            let real = view.real_path(&by_node);
            let is_source =
                real.strip_prefix(view.top()).is_ok_and(|way| !paths::is_installed(way));
            let folder = if is_source {
                real
            } else {
                by_name.filter(|folder| view.real_path(folder) == real).unwrap_or(by_node)
            };
            Some(Self { name: name.to_owned(), ..Self::read(view, folder) })
        });
        (*found).clone()
    }

    /// The folder of a package that `from` asks for as `workspace:`. That needs no install to be known.
    fn in_workspace(view: &View, name: &str, from: &Path) -> Option<PathBuf> {
        let is_asked = |(declared, range, _): &(&str, &str, bool)| {
            *declared == name && range.starts_with("workspace:")
        };
        Self::holding(view, from)
            .filter(|holder| holder.manifest.dependencies().iter().any(is_asked))?;
        Self::below_root(view)
            .iter()
            .find(|package| package.name == name)
            .map(|package| package.folder.clone())
    }

    /// The major version of `name` that the folder `from` has installed, or else declares.
    pub fn major_version(view: &View, name: &str, from: &Path) -> Option<u32> {
        let major =
            |text: &str| text.split(|it: char| !it.is_ascii_digit()).find_map(|it| it.parse().ok());
        let Some(installed) = Self::find(view, name, from) else {
            let holder = Self::holding(view, from)?;
            return major(holder.manifest.dependencies().iter().find(|it| it.0 == name)?.1);
        };
        major(installed.manifest.text("version")?)
    }

    fn read(view: &View, folder: PathBuf) -> Self {
        static MANIFESTS: Cache<PathBuf, Result<Arc<Manifest>, Diagnostic>> = Cache::new(8192);
        let path = folder.join("package.json");
        let manifest = MANIFESTS.get(view, &path, |view| {
            if view.is_file(&path) {
                json::parse(&view.read(&path)?, &view.display(&path))
            } else {
                Ok(Arc::default())
            }
        });
        let (manifest, problem) = match &*manifest {
            Ok(manifest) => (manifest.clone(), None),
            Err(problem) => (Arc::default(), Some(problem.clone())),
        };
        let name = manifest.text("name").unwrap_or(paths::file_name(&folder)).to_owned();
        Self { name, folder, manifest, problem }
    }

    /// What a package manager installs for it. For a package that is itself installed, that leaves
    /// out the development dependencies, and all that a manifest further inside it declares.
    fn needed(&self) -> Vec<(&str, &str, bool)> {
        if !paths::is_installed(&self.folder) {
            self.manifest.dependencies()
        } else if paths::installer_of(&self.folder).is_some() {
            self.manifest.runtime_dependencies()
        } else {
            Vec::new()
        }
    }

    /// The packages that this one declares and needs.
    pub fn dependencies(&self, view: &View) -> Dependencies {
        let mut dependencies = Dependencies::default();
        for (name, _, is_optional) in self.needed() {
            match Self::find(view, name, &self.folder) {
                Some(package) => dependencies.installed.push(package),
                None if is_optional => {}
                None => dependencies.missing.push(name.to_owned()),
            }
        }
        dependencies
    }

    /// Whether this package declares `name` as a dependency of any kind.
    pub fn declares(&self, name: &str) -> bool {
        self.manifest.dependencies().iter().any(|(declared, ..)| *declared == name)
    }

    /// The path that `exports` gives for `subpath` (`.` or `./theme`) under `conditions`. It may not exist.
    pub fn export(&self, subpath: &str, conditions: &[&str]) -> Option<PathBuf> {
        self.inside(&exports::resolve(self.manifest.map("exports")?, subpath, conditions)?)
    }

    /// Each subpath of `exports` with its target under `conditions`, both as written: they may hold a `*`.
    pub fn exports(&self, conditions: &[&str]) -> Vec<(&str, &str)> {
        let entries = self.manifest.map("exports").map(exports::entries).unwrap_or_default();
        entries
            .into_iter()
            .filter_map(|(subpath, target)| {
                Some((subpath, exports::choose(target, conditions).target()?))
            })
            .collect()
    }

    /// The specifiers under which `exports` offers a `file` of the package: `name` or `name/theme`.
    pub fn specifiers_of(&self, file: &Path, conditions: &[&str]) -> Vec<String> {
        let way = format!("./{}", paths::relative(file, &self.folder));
        let specifiers = self.exports(conditions).into_iter().filter_map(|(subpath, target)| {
            let subpath = match target.split_once('*') {
                Some((start, end)) => {
                    subpath.replace('*', way.strip_prefix(start)?.strip_suffix(end)?)
                }
                None => (self.inside(target)? == file).then(|| subpath.to_owned())?,
            };
            Some(format!("{}{}", self.name, subpath.trim_start_matches('.')))
        });
        specifiers.collect()
    }

    /// What `imports` gives for `#name`: a path that starts with `./`, or another package's specifier.
    pub fn import(&self, specifier: &str, conditions: &[&str]) -> Option<String> {
        exports::resolve(self.manifest.map("imports")?, specifier, conditions)
    }

    /// The path in a field such as `sass`, `style` or `main`. It may not exist.
    pub fn entry(&self, field: &str) -> Option<PathBuf> {
        self.inside(self.manifest.text(field)?)
    }

    fn inside(&self, target: &str) -> Option<PathBuf> {
        Some(paths::normalize(&self.folder.join(target.trim_start_matches('/'))))
            .filter(|path| path.starts_with(&self.folder))
    }

    /// The `not_installed` diagnostic for some packages that this one declares, with the command that mends it.
    pub fn not_installed(&self, view: &View, names: &[String]) -> Diagnostic {
        const SHOWN: usize = 8;
        let (manager, folder) = match self.manager(view) {
            Some((manager, folder)) => (manager.name, folder),
            None => ("npm".to_owned(), self.folder.as_path()),
        };
        let place = if folder == view.root() {
            "the project's root".to_owned()
        } else {
            format!("`{}`", view.display(folder))
        };
        let listed = names[..names.len().min(SHOWN)].join("`, `");
        let subject = match names.len() {
            1 => format!("`{listed}` is"),
            ..=SHOWN => format!("`{listed}` are"),
            count => format!("`{listed}` and {} more are", count - SHOWN),
        };
        let state = match plug_n_play::manifest_for(view, &self.folder) {
            Some(_) => "not where Yarn's Plug'n'Play says",
            None => "not installed",
        };
        let message = format!(
            "{subject} declared but {state}, so this answer is partial. Run `{manager} install` in {place}."
        );
        Diagnostic::of(Code::NotInstalled, message)
            .about(names)
            .in_file(view.display(self.folder.join("package.json")))
    }
}
