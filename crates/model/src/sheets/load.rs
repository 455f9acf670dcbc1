//! Loading an application's sheets into one cascade.

use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};
use stylescope_cascade::Cascade;
use stylescope_frontend::{Application, Rendering, Sheet as Wanted};
use stylescope_project::Diagnostic;
use stylescope_project::doubt::Doubt;

use super::candidates::{Request, Unseen, candidates_for};
use super::linked::linked_sheets;
use super::made::among;
use super::stretches::Chosen;
use super::styles::Styles;
use super::tool_input::{ToolInput, tool_inputs};
use super::tools::{Built, built_sheets, generated_sheet};
use super::utilities::Utilities;
use crate::{Context, doubts};

/// Whether the sheets go through PostCSS, Tailwind and UnoCSS.
#[derive(Clone, Copy)]
pub(super) enum Tools<'a> {
    Skip,
    Run { unseen: &'a Unseen, has_whole_theme: bool },
}

pub(super) fn load_sheets(
    context: &Context,
    chosen: &Chosen<'_>,
    tools: Tools<'_>,
    rendering: Option<&Rendering>,
) -> Styles {
    let application = chosen.application.clone();
    let (made, made_doubts) =
        rendering.map(|it| (&it.sheets[..], &it.sheet_doubts[..])).unwrap_or_default();
    let (built, extra, mut diagnostics) = match tools {
        Tools::Skip => Default::default(),
        Tools::Run { unseen, has_whole_theme } => {
            let request = Request { extra: unseen.new.clone(), has_whole_theme };
            let inputs = tool_inputs(context, chosen);
            (
                built_sheets(context, &application, &inputs, &request),
                request.extra,
                on_classes(context, &application, &inputs, unseen),
            )
        }
    };
    let linked = linked_sheets(context, chosen, &built, made);
    let all = || linked.iter().flat_map(|it| &it.loads);
    let on_page: IndexMap<&Wanted, &Built> =
        linked.iter().flat_map(|it| &it.built).map(|(wanted, built)| (wanted, built)).collect();
    let made_names: Vec<Arc<str>> = made.iter().map(|it| it.link.sheet.name().into()).collect();
    let mut seen =
        FxHashSet::with_capacity_and_hasher(application.sheets.len(), rustc_hash::FxBuildHasher);
    let files = all().flat_map(|load| &load.files).chain(&made_names);
    let files = files.filter(|name| seen.insert(*name)).cloned().collect();
    diagnostics.splice(
        ..0,
        application.diagnostics.iter().cloned().chain(failures(on_page.values().copied())),
    );
    diagnostics.extend(all().flat_map(|load| &load.diagnostics).cloned());
    Diagnostic::dedup(&mut diagnostics);
    let writes = application
        .variable_writes
        .iter()
        .map(|write| write.diagnostic.clone())
        .chain(made_doubts.iter().cloned());
    let generated = on_page
        .iter()
        .filter_map(|(wanted, built)| Some(((*wanted).clone(), built.as_ref().ok()?.clone())));
    Styles {
        entry: application
            .entry
            .as_ref()
            .map(|entry| format!("{} ({})", context.view.display(&entry.path), entry.build)),
        files,
        utilities: Utilities::new(
            generated.filter(|(_, built)| built.candidates.is_some()).collect(),
            extra,
        ),
        cascade: Cascade::of_stretches(among(made, linked.iter().map(|it| it.stretch.clone())))
            .on_page(application.page.clone()),
        doubts: doubts(context).with(diagnostics.iter().cloned().chain(writes)),
        diagnostics,
        application,
        made: made.to_vec(),
        linked,
    }
}

/// The templates that the generators could not read, and the utilities that they miss.
fn on_classes(
    context: &Context,
    application: &Application,
    inputs: &[Arc<ToolInput>],
    unseen: &Unseen,
) -> Vec<Diagnostic> {
    let request = Request {
        extra: unseen.missed.iter().map(|(class, _)| class.clone()).collect(),
        has_whole_theme: false,
    };
    let mut diagnostics = Vec::new();
    for input in inputs.iter().filter(|it| it.input.has_utilities) {
        diagnostics.extend(
            candidates_for(context, application, input)
                .iter()
                .flat_map(|it| it.diagnostics.clone()),
        );
        let Some(Ok(built)) = (!request.extra.is_empty())
            .then(|| generated_sheet(context, application, input, &request))
        else {
            continue;
        };
        let is_utility =
            |class: &String| built.utilities.iter().any(|utility| utility.name == *class);
        // A safelist gives a class its rule all the same.
        let listed = generated_sheet(context, application, input, &Request::default());
        let is_listed = |class: &String| {
            listed.iter().flat_map(|it| &it.utilities).any(|utility| utility.name == *class)
        };
        diagnostics.extend(
            unseen
                .missed
                .iter()
                .filter(|(class, _)| is_utility(class) && !is_listed(class))
                .map(|(_, why)| why.clone()),
        );
    }
    diagnostics
}

/// The failures of the tools. One that many sheets share is one doubt, which reaches them all.
fn failures<'a>(built: impl Iterator<Item = &'a Built>) -> Vec<Diagnostic> {
    let mut failures: Vec<Diagnostic> = Vec::new();
    let mut places = FxHashMap::default();
    for failure in built.filter_map(|built| built.as_ref().err()) {
        let at = *places
            .entry((&failure.message, &failure.file, failure.line))
            .or_insert(failures.len());
        match (failures.get(at).and_then(Doubt::of), Doubt::of(failure)) {
            (Some(known), Some(new)) => {
                failures[at] =
                    failure.clone().reaching(known.reach.clone().union(new.reach.clone()));
            }
            _ if at == failures.len() => failures.push(failure.clone()),
            _ => {}
        }
    }
    failures
}
