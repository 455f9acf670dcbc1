//! Which sheets PostCSS, Tailwind or UnoCSS has a part in.

use std::path::PathBuf;
use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::FxHashSet;
use stylescope_frontend::tailwind::Role;
use stylescope_frontend::toolchain::{Input, Toolchain};
use stylescope_frontend::{Application, Language, Sheet as Wanted};
use stylescope_project::Diagnostic;
use stylescope_project::cache::Cache;

use super::parsed::work_ahead;
use super::stretches::{Chosen, ChosenStretch, StretchCache};
use super::text::{sheet_text, with_runner, within_own_rules};
use crate::Context;
use crate::settings::resolver_for;

/// A sheet for the build's tools.
#[derive(Debug)]
pub(super) struct ToolInput {
    pub(super) wanted: Wanted,
    pub(super) input: Input,
    /// The sheets that Tailwind inlines into it.
    pub(super) inlined: IndexSet<PathBuf>,
    has_uno: bool,
}

impl ToolInput {
    /// Makes the value that is being cached depend on all that this was made from, which its key does not hold.
    pub(super) fn depend(&self, context: &Context) {
        tool_input(context, &self.wanted, self.has_uno);
    }
}

fn tool_input(context: &Context, wanted: &Wanted, has_uno: bool) -> Option<Arc<ToolInput>> {
    static INPUTS: Cache<(Wanted, bool), Option<Arc<ToolInput>>> = Cache::new(16_384);
    let input = context.cached(&INPUTS, &(wanted.clone(), has_uno), |context| {
        let text = Some(sheet_text(context, wanted)).filter(|text| !text.sources.is_empty())?;
        let role = Role::of(&context.view, &wanted.path, &text.css, &|| {
            resolver_for(context, &wanted.path)
        });
        if role.is_none()
            && !has_uno
            && !Toolchain::for_folder(&context.view, &wanted.built_in).has_plugins()
        {
            return None;
        }
        let input = with_runner(context, wanted, |runner| {
            runner.input(wanted, &text.css, role.as_ref(), has_uno)
        })?;
        Some(Arc::new(ToolInput {
            wanted: wanted.clone(),
            input,
            has_uno,
            inlined: role.map(|it| it.imports).unwrap_or_default(),
        }))
    });
    (*input).clone()
}

/// Those of `sheets` that a tool has a part in.
fn inputs_among<'a>(
    context: &Context,
    application: &Application,
    sheets: impl Iterator<Item = &'a Wanted>,
) -> Vec<Arc<ToolInput>> {
    let has_uno = application.sheets_of_build().any(|sheet| sheet.language == Language::Uno);
    let sheets = Vec::from_iter(sheets.collect::<IndexSet<_>>());
    work_ahead(context, &sheets, &|wanted| drop(tool_input(context, wanted, has_uno)));
    sheets.into_iter().filter_map(|wanted| tool_input(context, wanted, has_uno)).collect()
}

/// Among sheets that were found by looking, one may be a part of another.
fn without_inlined(
    application: &Application,
    mut inputs: Vec<Arc<ToolInput>>,
) -> Vec<Arc<ToolInput>> {
    if application.entry.is_none() && application.sheets.iter().any(|placed| placed.guess.is_some())
    {
        let inlined: FxHashSet<PathBuf> =
            inputs.iter().flat_map(|input| &input.inlined).cloned().collect();
        inputs.retain(|input| !inlined.contains(&input.wanted.path));
    }
    inputs
}

fn inputs_of_stretch(
    context: &Context,
    chosen: &Chosen<'_>,
    stretch: ChosenStretch<'_>,
) -> Arc<Vec<Arc<ToolInput>>> {
    static INPUTS: StretchCache<(), Vec<Arc<ToolInput>>> = Cache::new(1024);
    stretch.cached(context, &INPUTS, (), |context| {
        inputs_among(context, &chosen.application, stretch.sheets.iter().map(|it| &it.sheet))
    })
}

/// The chosen sheets that a tool has a part in.
pub(super) fn tool_inputs(context: &Context, chosen: &Chosen<'_>) -> Vec<Arc<ToolInput>> {
    let all: Vec<_> = chosen.stretches().map(|it| inputs_of_stretch(context, chosen, it)).collect();
    let mut seen = FxHashSet::default();
    let distinct = all.iter().flat_map(|it| it.iter()).filter(|it| seen.insert(&it.wanted));
    without_inlined(&chosen.application, distinct.cloned().collect())
}

/// The same among the sheets of every page of an application's build.
pub(super) fn inputs_of_build(context: &Context, application: &Application) -> Vec<Arc<ToolInput>> {
    without_inlined(application, inputs_among(context, application, application.sheets_of_build()))
}

/// A tool's failure at the line that was written, and with no more reach than the tool has.
pub(super) fn explained(context: &Context, input: &ToolInput, failure: Diagnostic) -> Diagnostic {
    let failure = sheet_text(context, &input.wanted).traced(context, &input.wanted, failure);
    if input.input.is_for_plugins_alone() {
        within_own_rules(context, &input.wanted, vec![failure]).remove(0)
    } else {
        failure
    }
}
