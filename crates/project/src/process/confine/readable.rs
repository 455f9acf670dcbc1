//! The read boundary as a list of folders, which a script needs before it starts.

#![expect(clippy::disallowed_methods, reason = "this is about the real disk, which Node sees")]

use std::collections::{BTreeSet, VecDeque};
use std::fs;
use std::path::{Path, PathBuf};

use crate::{View, home, paths};

/// The real paths under which a script in `folder` may read: the places that were named, and the
/// packages that Node resolves from them. None is inside another.
pub(super) fn places(view: &View, folder: &Path) -> Vec<PathBuf> {
    let allowed = view.allowed_places();
    let mut search =
        Search { readable: allowed.named.iter().cloned().collect(), ..Search::default() };
    search.pending.extend([view.root(), folder].map(Path::to_path_buf));
    search.pending.extend(allowed.named.into_iter().chain(allowed.installers));
    while let Some(place) = search.pending.pop_front() {
        let above: Vec<_> = place.ancestors().map(|it| it.join("node_modules")).collect();
        // Outermost first, so that pnpm's links into its own store need no search of their own.
        above.into_iter().rev().for_each(|modules| search.add_packages_in(modules));
    }
    let is_outermost =
        |path: &&PathBuf| !path.ancestors().skip(1).any(|it| search.readable.contains(it));
    search.readable.iter().filter(is_outermost).cloned().collect()
}

#[derive(Default)]
struct Search {
    readable: BTreeSet<PathBuf>,
    /// The folders from which packages are still to be resolved.
    pending: VecDeque<PathBuf>,
    /// The `node_modules` folders that have been looked at.
    searched: BTreeSet<PathBuf>,
}

impl Search {
    fn add_packages_in(&mut self, modules: PathBuf) {
        let is_new = self.searched.insert(modules.clone());
        let Some(Ok(real)) = is_new.then(|| dunce::canonicalize(modules)) else { return };
        // A link of that name could lead anywhere.
        let is_whole = paths::file_name(&real) == "node_modules";
        if is_whole {
            self.readable.insert(real.clone());
        }
        let entries = |folder: &Path| fs::read_dir(folder).into_iter().flatten().flatten();
        for entry in entries(&real) {
            let is_scope = entry.file_name().as_encoded_bytes().starts_with(b"@");
            let packages = if is_scope { entries(&entry.path()).collect() } else { vec![entry] };
            for package in packages {
                if !is_whole || package.file_type().is_ok_and(|it| it.is_symlink()) {
                    self.add_package(&package.path());
                }
            }
        }
    }

    /// A clone can hold a link to any folder, so the folder must be a package.
    fn add_package(&mut self, link: &Path) {
        let Ok(real) = dunce::canonicalize(link) else { return };
        let is_installed_here = real
            .ancestors()
            .any(|it| paths::file_name(it) == "node_modules" && self.readable.contains(it));
        let is_package = || real.join("package.json").is_file() && !home::is_too_wide(&real);
        if !is_installed_here && is_package() && self.readable.insert(real.clone()) {
            self.pending.push_back(real);
        }
    }
}
