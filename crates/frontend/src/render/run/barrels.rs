//! Which of a file's `export *` may bring a name, so that a barrel is not searched for each.

use rustc_hash::FxHashMap;

use super::Machine;
use crate::code::tree::Name;
use crate::render::models;
use crate::render::value::FileId;
use crate::sheet::is_module;

/// The places of a file's `export *`.
#[derive(Default)]
pub(super) struct Barrel {
    by_name: FxHashMap<Name, Vec<usize>>,
    /// Those that may bring any name.
    open: Vec<usize>,
}

impl Machine<'_> {
    /// The specifiers of the `export *` in a file that may bring a `name`, in order.
    pub(super) fn forwards_of(&mut self, file: FileId, name: &Name) -> Vec<Name> {
        let module = self.files[file].module.clone();
        // A package's files are read only as far as the name is sought.
        if !self.files.is_own(file) {
            return module.forwards.clone();
        }
        if !self.files.barrels.contains_key(&file) {
            let barrel = self.barrel(file, &module.forwards);
            self.files.barrels.insert(file, barrel);
        }
        let Barrel { by_name, open } = &self.files.barrels[&file];
        let mut places: Vec<usize> =
            by_name.get(name).into_iter().flatten().chain(open).copied().collect();
        places.sort_unstable();
        places.into_iter().map(|at| module.forwards[at].clone()).collect()
    }

    fn barrel(&mut self, file: FileId, forwards: &[Name]) -> Barrel {
        let mut barrel = Barrel::default();
        for (at, specifier) in forwards.iter().enumerate() {
            let next = models::of_package(specifier)
                .is_none()
                .then(|| self.files.near(file, specifier))
                .flatten();
            let module = next
                .filter(|next| !is_module(self.files.path(*next)))
                .map(|next| &self.files[next].module);
            match module.filter(|it| it.forwards.is_empty() && it.template.is_none()) {
                Some(module) => module
                    .exports
                    .keys()
                    .for_each(|name| barrel.by_name.entry(name.clone()).or_default().push(at)),
                None => barrel.open.push(at),
            }
        }
        barrel
    }
}
