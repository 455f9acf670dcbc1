//! Loading an application's sheets into one cascade.

use std::cmp::Reverse;
use std::path::PathBuf;
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxHashMap, FxHashSet};
use stylescope_cascade::{Cascade, Link};
use stylescope_frontend::{Application, PlacedSheet, Rendering, Sheet as Wanted};
use stylescope_project::Diagnostic;
use stylescope_project::doubt::Doubt;

use super::candidates::{Request, Unseen, candidates_for};
use super::custom_media::CustomMedia;
use super::imports::{Linker, LoadedSheet};
use super::made::among;
use super::parsed::{parsed_sheet, work_ahead};
use super::styles::Styles;
use super::tool_input::tool_inputs;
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
    application: Arc<Application>,
    tools: Tools<'_>,
    rendering: Option<&Rendering>,
) -> Styles {
    let (made, made_doubts) =
        rendering.map(|it| (&it.sheets[..], &it.sheet_doubts[..])).unwrap_or_default();
    let (built, extra, mut diagnostics) = match tools {
        Tools::Skip => Default::default(),
        Tools::Run { unseen, has_whole_theme } => {
            let request = Request { extra: unseen.new.clone(), has_whole_theme };
            (
                built_sheets(context, &application, &request),
                request.extra,
                on_classes(context, &application, unseen),
            )
        }
    };
    let plain: Vec<&Wanted> = application
        .sheets
        .iter()
        .map(|it| &it.sheet)
        .filter(|it| !built.contains_key(it))
        .collect();
    work_ahead(context, &plain, &|wanted| {
        parsed_sheet(context, wanted, &CustomMedia::default());
    });
    let mut linker = Linker::new(context);
    let placed = application.sheets.iter().take_while(|_| !context.view.control().is_cancelled());
    let mut loads: Vec<_> = placed
        .map(|placed| {
            (
                placed,
                linker.link(placed, built.get(&placed.sheet).and_then(|it| it.as_deref().ok())),
            )
        })
        .collect();
    if application.entry.is_none() {
        drop_imported(&mut loads);
    }
    let all = || loads.iter().map(|(_, (_, load))| load);
    let on_page: IndexMap<&Wanted, &Built> =
        loads.iter().filter_map(|(placed, _)| built.get_key_value(&placed.sheet)).collect();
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
        files: all()
            .flat_map(|load| &load.files)
            .map(String::as_str)
            .chain(made.iter().map(|it| it.link.sheet.name()))
            .collect::<IndexSet<_>>()
            .into_iter()
            .map(str::to_owned)
            .collect(),
        sources: all()
            .flat_map(|load| &load.sources)
            .collect::<IndexSet<_>>()
            .into_iter()
            .cloned()
            .collect(),
        utilities: Utilities::new(
            generated.filter(|(_, built)| built.candidates.is_some()).collect(),
            extra,
        ),
        cascade: Cascade::new(among(
            made,
            loads.into_iter().map(|(placed, (link, _))| (link, placed.is_late)),
        ))
        .on_page(application.page.clone()),
        doubts: doubts(context).with(diagnostics.iter().cloned().chain(writes)),
        diagnostics,
        application,
    }
}

/// The templates that the generators could not read, and the utilities that they miss.
fn on_classes(context: &Context, application: &Application, unseen: &Unseen) -> Vec<Diagnostic> {
    let request = Request {
        extra: unseen.missed.iter().map(|(class, _)| class.clone()).collect(),
        has_whole_theme: false,
    };
    let mut diagnostics = Vec::new();
    for input in tool_inputs(context, application).iter().filter(|it| it.input.has_utilities) {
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

/// Among sheets that were found by looking, one that another loads has its place there, and not a second one.
fn drop_imported(loads: &mut Vec<(&PlacedSheet, (Link, LoadedSheet))>) {
    let mut widest_first: Vec<usize> = (0..loads.len()).collect();
    widest_first.sort_by_key(|&index| Reverse(loads[index].1.1.sources.len()));
    let mut loaded: FxHashSet<&PathBuf> = FxHashSet::default();
    let mut is_kept = vec![true; loads.len()];
    for index in widest_first {
        let (PlacedSheet { sheet, guess, .. }, (_, load)) = &loads[index];
        is_kept[index] = guess.is_none() || !loaded.contains(&sheet.path);
        if is_kept[index] && sheet.scope.is_none() {
            loaded.extend(load.sources.iter().filter(|source| **source != sheet.path));
        }
    }
    let mut is_kept = is_kept.into_iter();
    loads.retain(|_| is_kept.next().unwrap_or(true));
}
