//! Which utilities the project's own `tailwind-merge` takes for rivals.

use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;
use stylescope_project::package::Package;
use stylescope_project::process::{Deadline, NoQuestion, Node};
use stylescope_project::{Diagnostic, View};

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

impl Clashes {
    /// Asks the copy that a module in `folder` would import.
    pub fn ask(
        view: &View,
        (node, deadline): (Node, Deadline),
        folder: &Path,
        classes: &[String],
    ) -> Result<Self, Diagnostic> {
        Package::find_to_run(view, PACKAGE, folder)
            .ok_or_else(|| Package::not_declared(PACKAGE, UNKNOWN))?;
        view.control().set_activity("running tailwind-merge");
        let input = serde_json::json!({"folder": folder.to_string_lossy(), "classes": classes});
        node.run(
            view,
            folder,
            deadline,
            include_str!("merge.mjs"),
            &input,
            |question: NoQuestion| question,
        )
        .map(|ran| ran.output)
        .map_err(|error| error.diagnostic(UNKNOWN))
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
