//! Which paths may be read.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use crate::home::is_too_wide;
use crate::{AllowedPlaces, ReadErrorKind, lock, paths};

/// The real paths under which reading is allowed. It grows by each package that is reached through
/// a `node_modules` folder that an allowed place resolves from.
#[derive(Debug)]
pub(super) struct Boundary {
    root: PathBuf,
    /// The places that it started with, and those that the user has added.
    named: Vec<PathBuf>,
    allowed: Mutex<BTreeSet<PathBuf>>,
    /// The folders whose `node_modules` have led out of the named places.
    installers: Mutex<BTreeSet<PathBuf>>,
    /// The caches from which Yarn's archives have been read.
    archive_caches: Mutex<BTreeSet<PathBuf>>,
}

impl Boundary {
    pub(super) fn new(root: &Path, top: &Path) -> Self {
        Self {
            root: root.to_path_buf(),
            named: vec![top.to_path_buf()],
            allowed: Mutex::new(BTreeSet::from([top.to_path_buf()])),
            installers: Mutex::default(),
            archive_caches: Mutex::default(),
        }
    }

    pub(super) fn allow(&mut self, real: PathBuf) {
        self.named.push(real.clone());
        lock(&self.allowed).insert(real);
    }

    pub(super) fn places(&self) -> AllowedPlaces {
        let installers = lock(&self.installers).iter().cloned().collect();
        let caches = lock(&self.archive_caches).clone();
        AllowedPlaces { named: self.named.iter().cloned().chain(caches).collect(), installers }
    }

    /// Whether an archive is in an allowed place, or in Yarn's own cache of packages.
    pub(super) fn admit_archive(&self, archive: &Path) -> bool {
        let Ok(real) = dunce::canonicalize(archive) else { return false };
        let cache = real.parent().filter(|folder| folder.ends_with("berry/cache"));
        lock(&self.archive_caches).extend(cache.map(Path::to_path_buf));
        cache.is_some() || self.holds(&real)
    }

    /// The real path of `path`, if it may be read.
    pub(super) fn check(&self, path: &Path) -> Result<PathBuf, ReadErrorKind> {
        let real = dunce::canonicalize(path).map_err(|error| super::cause(&error))?;
        if !self.holds(&real) {
            self.admit_packages_on(path);
        }
        if !self.holds(&real) {
            // A tool may name a linked package by its real path before anything has followed the link.
            self.admit_installed_packages();
        }
        if self.holds(&real) { Ok(real) } else { Err(ReadErrorKind::Outside) }
    }

    /// Whether something at `path` could be read, as far as its spelling tells.
    pub(super) fn is_near(&self, path: &Path) -> bool {
        self.holds(path) || paths::is_installed(path)
    }

    fn holds(&self, real: &Path) -> bool {
        let allowed = lock(&self.allowed);
        real.ancestors().any(|folder| allowed.contains(folder))
    }

    /// Admits each package that `path` leads through, outermost first.
    fn admit_packages_on(&self, path: &Path) {
        let packages: Vec<_> = path
            .ancestors()
            .filter_map(|folder| Some((folder, paths::installer_of(folder)?)))
            .collect();
        for (package, installer) in packages.into_iter().rev() {
            let (Ok(real), Ok(installer)) =
                (dunce::canonicalize(package), dunce::canonicalize(installer))
            else {
                return;
            };
            let is_resolved = self.holds(&installer)
                || lock(&self.allowed).iter().any(|place| place.starts_with(&installer));
            // A clone can hold a link to any folder, such as the one with the user's keys.
            let is_package = || paths::is_installed(&real) || real.join("package.json").is_file();
            if is_resolved
                && !self.holds(&real)
                && real.is_dir()
                && is_package()
                && !is_too_wide(&real)
            {
                lock(&self.installers).insert(installer);
                lock(&self.allowed).insert(real);
            }
        }
    }

    fn admit_installed_packages(&self) {
        let children = |folder: PathBuf| {
            fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
        };
        for installed in
            self.root.ancestors().flat_map(|folder| children(folder.join("node_modules")))
        {
            let packages = if paths::file_name(&installed).starts_with('@') {
                children(installed).collect()
            } else {
                vec![installed]
            };
            for link in packages.iter().filter(|package| package.is_symlink()) {
                self.admit_packages_on(link);
            }
        }
    }
}

/// Of some folders that each hold the one before, the first repository, else the first package workspace.
pub(super) fn top_of<'a>(holders: impl Iterator<Item = &'a Path> + Clone) -> Option<PathBuf> {
    let mut holders = holders.take_while(|folder| !is_too_wide(folder));
    let repository = holders.clone().find(|folder| folder.join(".git").exists());
    repository.or_else(|| holders.find(|folder| is_workspace(folder))).map(Path::to_path_buf)
}

fn is_workspace(folder: &Path) -> bool {
    let declares_workspaces = |bytes: Vec<u8>| {
        let manifest = crate::json::parse::<crate::package::Manifest>(
            &crate::Text::decode(&bytes),
            "package.json",
        );
        manifest.is_ok_and(|manifest| manifest.has_workspaces())
    };
    // Reading a pipe of that name would never end.
    let manifest = folder.join("package.json");
    folder.join("pnpm-workspace.yaml").is_file()
        || (manifest.is_file() && fs::read(manifest).is_ok_and(declares_workspaces))
}
