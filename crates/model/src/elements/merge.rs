//! The utilities that `tailwind-merge` removes before a browser sees them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;
use stylescope_cascade::{Cascade, Entry, Outcome, Query, Resolution};
use stylescope_frontend::tailwind::{Clashes, Merges, Verdict};
use stylescope_project::Diagnostic;
use stylescope_project::cache::{Cache, LastGood};
use stylescope_project::package::Package;

use crate::Context;
use crate::settings::resolver_for;
use crate::tailwind::Utilities;

type ClashTable = Result<Clashes, Diagnostic>;

/// What an answer must add about an element's utilities, beyond the removals that are known.
#[derive(Debug, Default)]
pub(crate) struct PossibleMerges {
    /// Each class that may be removed, and one that would remove it.
    removals: IndexMap<String, String>,
    diagnostic: Option<Diagnostic>,
}

/// Tells `query` the classes that its element loses in `file`.
pub(super) fn merge_classes(
    context: &Context,
    utilities: &Utilities,
    query: &mut Query,
    file: Option<&str>,
) -> PossibleMerges {
    let mut merges_in_doubt = PossibleMerges::default();
    let mut classes: Vec<String> =
        query.subject().classes.into_iter().map(|class| class.name).collect();
    classes.retain(|class| utilities.names().any(|name| name == class));
    if classes.len() < 2 {
        return merges_in_doubt;
    }
    let file = file.map(|file| context.view.absolute(file));
    let folder = file.as_deref().and_then(Path::parent).unwrap_or(context.view.root());
    let Some(table) = clash_table(context, folder, utilities) else { return merges_in_doubt };
    let table = match &*table {
        Ok(table) => table,
        Err(diagnostic) => {
            return PossibleMerges { diagnostic: Some(diagnostic.clone()), ..merges_in_doubt };
        }
    };
    let merges = file.map_or_else(Merges::default, |file| {
        Merges::in_file(&context.view, &resolver_for(context, &file), &file, &classes)
    });
    for class in &classes {
        let rivals = || classes.iter().filter(|rival| table.removes(rival, class));
        let rival_with = |verdict| rivals().find(|rival| merges.verdict(class, rival) == verdict);
        if rival_with(Verdict::Removed).is_some() {
            query.merged_away.push(class.clone());
        } else if let Some(rival) = rival_with(Verdict::Unknown) {
            merges_in_doubt.removals.insert(class.clone(), rival.clone());
        }
    }
    merges_in_doubt
}

/// Nothing where the project has no `tailwind-merge`.
fn clash_table(context: &Context, folder: &Path, utilities: &Utilities) -> Option<Arc<ClashTable>> {
    static CLASHES: Cache<(PathBuf, Arc<Vec<String>>), ClashTable> = Cache::new(4);
    static ASKED: LastGood<(), Vec<String>> = LastGood::new(1);
    let holder = Package::holding(&context.view, folder)?.folder;
    Package::find(&context.view, "tailwind-merge", &holder)?;
    let mut names: Vec<&str> = utilities.names().collect();
    names.sort_unstable();
    names.dedup();
    let covers = |asked: &Arc<Vec<String>>| {
        names.iter().all(|name| asked.binary_search_by(|it| it.as_str().cmp(name)).is_ok())
    };
    let asked = ASKED.recall(&context.view, &()).filter(covers);
    let asked =
        asked.unwrap_or_else(|| Arc::new(names.iter().map(|&name| name.to_owned()).collect()));
    ASKED.keep(&context.view, (), asked.clone());
    Some(CLASHES.get_alone(&context.view, &(holder.clone(), asked.clone()), |view| {
        Clashes::ask(view, (context.node(), context.deadline()), &holder, &asked)
    }))
}

impl PossibleMerges {
    /// Adds to `answer` what would win after each removal.
    pub(crate) fn qualify(&self, answer: &mut Resolution, cascade: &Cascade, query: &Query) {
        answer.diagnostics.extend(self.diagnostic.clone());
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
            let mut merged = query.clone();
            merged.merged_away.push(class.clone());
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
