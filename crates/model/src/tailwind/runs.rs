//! Keeping Tailwind's runs, so that a question that is asked again starts no process.

use std::collections::BTreeSet;
use std::sync::Arc;

use stylescope_frontend::tailwind;
use stylescope_frontend::tailwind::{Build, Candidates, Generated, Sheet};
use stylescope_project::Diagnostic;
use stylescope_project::cache::Cache;

use super::input::{TailwindInput, TailwindRequest};
use crate::Context;
use crate::settings::resolver_for;

type Builds = Vec<Result<Build, Diagnostic>>;

/// The CSS for each of `inputs`.
pub(super) fn run_tailwind(
    context: &Context,
    inputs: &[Arc<TailwindInput>],
    candidates: &Candidates,
    request: &TailwindRequest,
) -> Vec<Result<Arc<Generated>, Diagnostic>> {
    let sheets = |has_utilities| -> Vec<Sheet> {
        let sheet = |input: &Arc<TailwindInput>| Sheet {
            path: input.path.clone(),
            css: input.css.clone(),
            has_utilities,
            has_whole_theme: request.has_whole_theme && has_utilities,
        };
        inputs.iter().filter(|input| input.role.has_utilities == has_utilities).map(sheet).collect()
    };
    // Sheets that only `@apply` run apart, since no new class changes them.
    let with_utilities = builds(context, sheets(true), candidates, request.extra.clone());
    let others = builds(context, sheets(false), &Candidates::default(), BTreeSet::new());
    let (mut with_utilities, mut others) = (with_utilities.iter(), others.iter());
    let builds = inputs.iter().filter_map(|input| {
        if input.role.has_utilities { with_utilities.next() } else { others.next() }
    });
    let generated = |build: &Build| {
        build
            .extended
            .as_ref()
            .filter(|_| !request.extra.is_empty())
            .unwrap_or(&build.plain)
            .clone()
    };
    builds.map(|build| build.as_ref().map(generated).map_err(Clone::clone)).collect()
}

fn builds(
    context: &Context,
    sheets: Vec<Sheet>,
    candidates: &Candidates,
    extra: BTreeSet<String>,
) -> Arc<Builds> {
    static BUILDS: Cache<(Vec<Sheet>, u64, BTreeSet<String>), Builds> = Cache::new(32);
    let Some(first) = sheets.first().map(|sheet| sheet.path.clone()) else {
        return Arc::default();
    };
    let key = (sheets, candidates.fingerprint, extra);
    BUILDS.get_alone(&context.view, &key, |view| {
        let (sheets, _, extra) = &key;
        let context = context.through(view);
        tailwind::generate(
            view,
            (context.node(), context.deadline()),
            sheets,
            &candidates.words,
            extra,
            &resolver_for(&context, &first),
        )
    })
}
