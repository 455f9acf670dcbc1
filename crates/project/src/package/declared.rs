//! Which packages may be run: those that the project has asked for.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::Package;
use crate::cache::Cache;
use crate::{Code, Diagnostic, View};

impl Package {
    /// As [`find`](Self::find), for a tool that is to be run. Unless the project is trusted, that is
    /// only one that it declares, by itself or through a package that it declares.
    pub fn find_to_run(view: &View, name: &str, from: &Path) -> Option<Self> {
        static DECLARED: Cache<(String, PathBuf), bool> = Cache::new(1024);
        let package = Self::find(view, name, from)?;
        let key = (name.to_owned(), view.absolute(from));
        let may_run = view.policy().is_trusted
            || *DECLARED.get(view, &key, |view| is_declared(view, name, &key.1));
        may_run.then_some(package)
    }

    /// The diagnostic `{outcome}: ...` for a tool that [`find`](Self::find) gives and
    /// [`find_to_run`](Self::find_to_run) does not.
    pub fn not_declared(name: &str, outcome: &str) -> Diagnostic {
        let message = format!(
            "{outcome}: `{name}` is in `node_modules`, but no package.json of the project asks for it, so it was not run. Add it to `devDependencies`, or pass `--trust`."
        );
        Diagnostic::of(Code::NotDeclared, message).about([name])
    }
}

fn is_declared(view: &View, name: &str, from: &Path) -> bool {
    let folders = from.ancestors().chain(view.root().ancestors());
    let holders: Vec<Package> = folders
        .filter(|folder| folder.starts_with(view.top()))
        .filter_map(|folder| Package::at(view, folder))
        .collect();
    if holders.iter().any(|package| package.declares(name)) {
        return true;
    }
    // A workspace hoists what any of its packages declares, and a plugin brings its tool along.
    let mut pending: VecDeque<Package> = holders.into();
    pending.extend(Package::below_root(view).iter().cloned());
    let mut seen = FxHashSet::default();
    while let Some(package) = pending.pop_front() {
        if package.needed().iter().any(|(needed, ..)| *needed == name) {
            return true;
        }
        let installed = package.dependencies(view).installed.into_iter();
        pending.extend(installed.filter(|it| seen.insert(view.real_path(&it.folder))));
    }
    false
}
