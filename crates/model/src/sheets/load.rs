//! Loading an application's sheets into one cascade.

use std::cmp::Reverse;
use std::path::PathBuf;
use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};
use stylescope_cascade::{Cascade, Link};
use stylescope_frontend::{Application, Sheet as Wanted};
use stylescope_project::Diagnostic;

use super::imports::{LoadedSheet, link_with_imports};
use super::read::{ParsedSheet, parse_ahead, parse_css, parsed_sheet};
use super::styles::Styles;
use crate::tailwind::{
    TailwindInput, TailwindOutput, TailwindRequest, Utilities, tailwind_outputs,
};
use crate::{Context, doubts};

/// Each sheet that Tailwind was asked for, with the files that it inlined.
type GeneratedSheets = FxHashMap<Wanted, Result<(ParsedSheet, Vec<PathBuf>), Diagnostic>>;

/// Without a `request`, Tailwind's sheets are read as they are written.
pub(super) fn load_sheets(
    context: &Context,
    application: Arc<Application>,
    request: Option<&TailwindRequest>,
) -> Styles {
    parse_ahead(context, &application.sheets);
    let (generated, utilities) =
        request.map(|request| generated_sheets(context, &application, request)).unwrap_or_default();
    let mut loads: Vec<(&Wanted, Link, LoadedSheet)> = Vec::new();
    for wanted in application.sheets.iter().take_while(|_| !context.view.control().is_cancelled()) {
        let mut load = LoadedSheet::default();
        let mut link = match generated.get(wanted) {
            Some(Ok((parsed, inlined))) => {
                load.files = inlined.iter().map(|path| context.view.display(path)).collect();
                load.sources.clone_from(inlined);
                link_with_imports(context, wanted, parsed, &mut load)
            }
            failure => {
                load.diagnostics.extend(failure.and_then(|it| it.as_ref().err()).cloned());
                link_with_imports(context, wanted, &parsed_sheet(context, wanted), &mut load)
            }
        };
        (link.media, link.guess) = (wanted.media.clone(), wanted.guess);
        loads.push((wanted, link, load));
    }
    if application.entry.is_none() {
        drop_imported(&mut loads);
    }
    let all = || loads.iter().map(|(_, _, load)| load);
    let mut diagnostics: Vec<Diagnostic> = application
        .diagnostics
        .iter()
        .chain(all().flat_map(|load| &load.diagnostics))
        .cloned()
        .collect();
    Diagnostic::dedup(&mut diagnostics);
    let writes = application.variable_writes.iter().map(|write| write.diagnostic.clone());
    let doubts = doubts(context).with(diagnostics.iter().cloned().chain(writes));
    Styles {
        entry: application
            .entry
            .as_ref()
            .map(|entry| format!("{} ({})", context.view.display(&entry.path), entry.build)),
        files: all()
            .flat_map(|load| &load.files)
            .collect::<IndexSet<_>>()
            .into_iter()
            .cloned()
            .collect(),
        sources: all()
            .flat_map(|load| &load.sources)
            .collect::<IndexSet<_>>()
            .into_iter()
            .cloned()
            .collect(),
        cascade: Cascade::new(loads.into_iter().map(|(_, link, _)| link)),
        diagnostics,
        doubts,
        utilities,
        application,
    }
}

/// The sheets that Tailwind compiles. One that was found by looking may be part of another.
pub(super) fn tailwind_inputs<'a>(
    context: &Context,
    application: &'a Application,
) -> (Vec<&'a Wanted>, Vec<Arc<TailwindInput>>) {
    let input = |wanted| Some((wanted, parsed_sheet(context, wanted).tailwind.clone()?));
    let mut inputs: Vec<_> = application.sheets.iter().filter_map(input).collect();
    let inlined: FxHashSet<PathBuf> =
        inputs.iter().flat_map(|(_, input)| input.imports()).cloned().collect();
    inputs.retain(|(wanted, _)| wanted.guess.is_none() || !inlined.contains(&wanted.path));
    inputs.into_iter().unzip()
}

fn generated_sheets(
    context: &Context,
    application: &Application,
    request: &TailwindRequest,
) -> (GeneratedSheets, Utilities) {
    let (wanted, inputs) = tailwind_inputs(context, application);
    let (outputs, utilities) = tailwind_outputs(context, &inputs, request);
    let parsed = |wanted: &Wanted, output: TailwindOutput| {
        let plain = parsed_sheet(context, wanted);
        let parsed = ParsedSheet {
            sheet: parse_css(wanted, plain.sheet.name(), &output.css, &|line| output.origin(line)),
            sources: plain.sources.clone(),
            diagnostics: [&*plain.diagnostics, &output.diagnostics].concat(),
            tailwind: None,
        };
        (parsed, output.inlined)
    };
    let sheets = wanted.into_iter().zip(outputs);
    (
        sheets
            .map(|(wanted, output)| (wanted.clone(), output.map(|it| parsed(wanted, it))))
            .collect(),
        utilities,
    )
}

/// Among sheets that were found by looking, one that another loads has its place there, and not a second one.
fn drop_imported(loads: &mut Vec<(&Wanted, Link, LoadedSheet)>) {
    let mut widest_first: Vec<usize> = (0..loads.len()).collect();
    widest_first.sort_by_key(|&index| Reverse(loads[index].2.sources.len()));
    let mut loaded: FxHashSet<&PathBuf> = FxHashSet::default();
    let mut is_kept = vec![true; loads.len()];
    for index in widest_first {
        let (wanted, _, load) = &loads[index];
        is_kept[index] = wanted.guess.is_none() || !loaded.contains(&wanted.path);
        if is_kept[index] && wanted.scope.is_none() {
            loaded.extend(load.sources.iter().filter(|source| **source != wanted.path));
        }
    }
    let mut is_kept = is_kept.into_iter();
    loads.retain(|_| is_kept.next().unwrap_or(true));
}
