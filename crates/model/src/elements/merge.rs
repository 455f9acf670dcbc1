//! The utilities that `tailwind-merge` removes before a browser sees them.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;
use stylescope_cascade::internal::QueryBuilder;
use stylescope_cascade::{Cascade, Element, Entry, Outcome, Query, Resolution};
use stylescope_frontend::tailwind::{Merges, Verdict};
use stylescope_frontend::toolchain::{Clashes, Merger};
use stylescope_project::Diagnostic;
use stylescope_project::cache::Cache;
use stylescope_project::doubt::{Reach, Target};
use stylescope_project::package::Package;

use crate::Context;
use crate::settings::resolver_for;
use crate::sheets::{Styles, Utilities, with_runner};

type ClashTable = Result<Clashes, Diagnostic>;

/// What a merge does to the utilities of one element.
#[derive(Debug, Default)]
pub(super) struct MergedClasses {
    /// The classes that it is known to remove.
    pub(super) removed: Vec<String>,
    /// Each class that it may remove, and one that would remove it.
    removals: IndexMap<String, String>,
    /// Why it could not be asked.
    pub(super) doubt: Option<Diagnostic>,
}

/// The classes that the `subject` loses in `file`, and those that it may lose.
pub(super) fn merge_classes(
    context: &Context,
    styles: &Styles,
    subject: &Element,
    file: Option<&Path>,
) -> MergedClasses {
    let mut merged = MergedClasses::default();
    let mut classes: Vec<String> = subject.classes.iter().map(|class| class.name.clone()).collect();
    let folder = file.and_then(Path::parent).unwrap_or(context.view.root());
    let holder = (classes.len() > 1 && styles.utilities.sheet().is_some())
        .then(|| Package::holding(&context.view, folder))
        .flatten();
    let Some(holder) =
        holder.filter(|it| Package::find(&context.view, "tailwind-merge", &it.folder).is_some())
    else {
        return merged;
    };
    let lists = file.map_or_else(Merges::default, |file| {
        Merges::in_file(&context.view, &resolver_for(context, file), file, &classes)
    });
    let own_merge =
        if lists.is_empty() { styles.application.merger() } else { lists.merger().cloned() };
    let table = clash_table(context, holder.folder, own_merge, &styles.utilities);
    let table = match table.as_deref() {
        None => return merged,
        Some(Ok(table)) => table,
        Some(Err(failure)) => {
            let doubt = failure.clone().reaching(Reach::properties(Target::Subject, ["*"]));
            return MergedClasses { doubt: Some(doubt), ..merged };
        }
    };
    classes.retain(|class| table.knows(class));
    for class in &classes {
        let rivals = || classes.iter().filter(|rival| table.removes(rival, class));
        let rival_with = |verdict| rivals().find(|rival| lists.verdict(class, rival) == verdict);
        if rival_with(Verdict::Removed).is_some() {
            merged.removed.push(class.clone());
        } else if let Some(rival) = rival_with(Verdict::Unknown) {
            merged.removals.insert(class.clone(), rival.clone());
        }
    }
    merged
}

/// What a merge does to each pair of the classes that the templates have.
pub(super) fn clash_table(
    context: &Context,
    folder: PathBuf,
    merger: Option<Merger>,
    utilities: &Utilities,
) -> Option<Arc<ClashTable>> {
    type Key = (PathBuf, Option<Merger>, (Vec<u64>, BTreeSet<String>));
    static CLASHES: Cache<Key, ClashTable> = Cache::new(16);
    let (sheet, key) = (utilities.sheet()?, (folder, merger, utilities.fingerprint()));
    Some(CLASHES.get_alone(&context.view, &key, |view| {
        with_runner(&context.through(view), sheet, |runner| {
            runner.clashes(&key.0, key.1.as_ref(), &utilities.candidates())
        })
    }))
}

impl MergedClasses {
    /// Adds to `answer` what would win after each removal.
    pub(super) fn add_alternatives(
        &self,
        answer: &mut Resolution,
        cascade: &Cascade,
        query: &Query,
    ) {
        let mut outcomes: IndexMap<&str, &mut Outcome> = IndexMap::new();
        for (name, outcome) in &mut answer.properties {
            if outcome.longhands.is_empty() {
                outcomes.insert(name, outcome);
            } else {
                outcomes.extend(
                    outcome.longhands.iter_mut().map(|(name, outcome)| (name.as_str(), outcome)),
                );
            }
        }
        let properties: Vec<&str> = outcomes.keys().copied().collect();
        let (mut is_in_doubt, mut notes) = (false, Vec::new());
        for (class, rival) in &self.removals {
            let merged = QueryBuilder::new(query.clone()).merging_away([class.clone()]).build();
            let Ok(other) = cascade.resolve(&merged, &properties) else { continue };
            let when = format!("tailwind-merge gets `{rival}` after `{class}`");
            for (name, other) in &other.properties {
                let Some(outcome) = outcomes.get_mut(name.as_str()) else { continue };
                if outcome.winner.is_some() && other.winner.is_none() && other.longhands.is_empty()
                {
                    notes.push(format!(" If {when}, no rule sets `{name}`."));
                }
                for winner in [other]
                    .into_iter()
                    .chain(other.longhands.values())
                    .filter_map(|it| it.winner.as_ref())
                {
                    let is_same = |entry: &Entry| {
                        (&entry.selector, &entry.value) == (&winner.selector, &winner.value)
                    };
                    if !outcome.winner.iter().chain(&outcome.conditional).any(is_same) {
                        let mut entry = winner.clone();
                        entry.when = Some(when.clone());
                        outcome.conditional.push(entry);
                        is_in_doubt = true;
                    }
                }
            }
        }
        answer.agent_note.extend(notes.into_iter().take(3));
        if is_in_doubt {
            answer.agent_note.push_str(
                " If these classes pass through tailwind-merge, the later of two that clash wins instead: see `conditional`. \
                 As `file`, pass the component that writes them.",
            );
        }
    }
}
