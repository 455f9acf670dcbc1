//! Which utilities the project's own `tailwind-merge` takes for rivals.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use stylescope_project::package::Package;
use stylescope_project::{Diagnostic, View};

use super::runner::{Runner, Task};
use crate::Source;
use crate::script::calls::first_argument;

const PACKAGE: &str = "tailwind-merge";
const UNKNOWN: &str = "Which Tailwind classes `tailwind-merge` removes is unknown";

/// What a merge does to each pair of some classes.
#[derive(Debug, Deserialize)]
pub struct Clashes {
    /// For each class, the first of those that it both removes and is removed by.
    leaders: FxHashMap<String, String>,
    /// A leader, and another that it removes.
    removals: FxHashSet<(String, String)>,
}

/// A merge with rules of the project's own: a function, and the module that makes it.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Merger {
    pub(crate) file: PathBuf,
    pub(crate) name: String,
}

/// How the script gets a [`Merger`].
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum MergerCall<'a> {
    /// What `extendTailwindMerge` is given, where that is all literals.
    Extension(Value),
    Export(&'a Path, &'a str),
}

impl Merger {
    /// The function `name` of `file`, if that imports a way to make a merge.
    pub(crate) fn in_file(file: &Path, source: &Source, name: &str) -> Option<Self> {
        let makes_merge = source
            .bindings
            .values()
            .any(|it| it.specifier == PACKAGE && it.name.ends_with("TailwindMerge"));
        makes_merge.then(|| Self { file: file.into(), name: name.to_owned() })
    }

    fn call(&self, view: &View) -> MergerCall<'_> {
        let extension =
            first_argument(view, &self.file, "extendTailwindMerge").and_then(|it| it.to_json());
        extension.map_or(MergerCall::Export(&self.file, &self.name), MergerCall::Extension)
    }
}

impl Runner<'_> {
    /// Asks the `merger`, or else the `twMerge` that a module in `folder` would import.
    pub fn clashes(
        &self,
        folder: &Path,
        merger: Option<&Merger>,
        classes: &BTreeSet<&str>,
    ) -> Result<Clashes, Diagnostic> {
        Package::find_to_run(self.view, PACKAGE, folder)
            .ok_or_else(|| Package::not_declared(PACKAGE, UNKNOWN))?;
        self.view.control().set_activity("running tailwind-merge");
        let merger = merger.map(|merger| merger.call(self.view));
        self.run(&Task::Merge { folder, merger, classes }, UNKNOWN).map(|(clashes, _)| clashes)
    }
}

impl Clashes {
    /// Whether a merge takes `class` for a utility, as it does a misspelt colour.
    pub fn knows(&self, class: &str) -> bool {
        self.leaders.contains_key(class)
    }

    /// Whether a merge removes `earlier` when `later` follows it.
    pub fn removes(&self, later: &str, earlier: &str) -> bool {
        let (Some(winner), Some(loser)) = (self.leaders.get(later), self.leaders.get(earlier))
        else {
            return false;
        };
        later != earlier
            && (winner == loser || self.removals.contains(&(winner.clone(), loser.clone())))
    }
}
