//! The sheets that PostCSS, Tailwind or UnoCSS has a part in.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxHashMap, FxHashSet};
use stylescope_frontend::tailwind::Role;
use stylescope_frontend::toolchain::{Candidates, Input, Output, Toolchain, Utility};
use stylescope_frontend::{Application, Language, Sheet as Wanted};
use stylescope_project::cache::Cache;
use stylescope_project::{Diagnostic, FileKind, Location};

use super::candidates::{Request, candidates_for};
use super::custom_media::CustomMedia;
use super::parsed::{ParsedSheet, work_ahead};
use super::text::{Origins, SheetText, sheet_text, with_runner, within_own_rules};
use crate::Context;
use crate::settings::resolver_for;

/// A sheet for the build's tools.
#[derive(Debug)]
pub(super) struct ToolInput {
    pub(super) wanted: Wanted,
    pub(super) input: Input,
    /// The sheets that Tailwind inlines into it.
    inlined: IndexSet<PathBuf>,
    has_uno: bool,
}

impl ToolInput {
    /// Makes the value that is being cached depend on all that this was made from, which its key does not hold.
    pub(super) fn depend(&self, context: &Context) {
        tool_input(context, &self.wanted, self.has_uno);
    }
}

/// What the tools made of a sheet.
#[derive(Debug)]
pub(super) struct BuiltSheet {
    text: Arc<SheetText>,
    /// Tailwind 4 has Lightning CSS finish its output.
    media: CustomMedia,
    /// The files whose rules it has in place of their imports.
    pub(super) inlined: Vec<PathBuf>,
    pub(super) utilities: Vec<Utility>,
    /// The lines that utilities come from and that hold no rule to edit.
    pub(super) directives: Vec<Location>,
    /// What its generator was offered.
    pub(super) candidates: Option<Arc<Candidates>>,
    parsed: OnceLock<ParsedSheet>,
}

pub(super) type Built = Result<Arc<BuiltSheet>, Diagnostic>;

impl BuiltSheet {
    pub(super) fn parsed(&self, name: &str, wanted: &Wanted) -> &ParsedSheet {
        self.parsed.get_or_init(|| ParsedSheet::new(name, wanted, self.text.clone(), &self.media))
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

/// Those of `sheets` that a tool has a part in. Among sheets that were found by looking, one may be a part of another.
fn inputs_among<'a>(
    context: &Context,
    application: &Application,
    sheets: impl Iterator<Item = &'a Wanted>,
) -> Vec<Arc<ToolInput>> {
    let has_uno = application.sheets_of_build().any(|sheet| sheet.language == Language::Uno);
    let sheets = Vec::from_iter(sheets.collect::<IndexSet<_>>());
    work_ahead(context, &sheets, &|wanted| drop(tool_input(context, wanted, has_uno)));
    let mut inputs: Vec<_> =
        sheets.into_iter().filter_map(|wanted| tool_input(context, wanted, has_uno)).collect();
    if application.entry.is_none() && application.sheets.iter().any(|placed| placed.guess.is_some())
    {
        let inlined: FxHashSet<PathBuf> =
            inputs.iter().flat_map(|input| &input.inlined).cloned().collect();
        inputs.retain(|input| !inlined.contains(&input.wanted.path));
    }
    inputs
}

/// The sheets of an application that a tool has a part in.
pub(super) fn tool_inputs(context: &Context, application: &Application) -> Vec<Arc<ToolInput>> {
    inputs_among(context, application, application.sheets.iter().map(|placed| &placed.sheet))
}

/// What the tools make of each sheet of an application that they have a part in.
pub(super) fn built_sheets(
    context: &Context,
    application: &Application,
    request: &Request,
) -> FxHashMap<Wanted, Built> {
    let (generating, others): (Vec<_>, Vec<_>) =
        tool_inputs(context, application).into_iter().partition(|it| it.input.has_utilities);
    let generated = generating
        .iter()
        .map(|input| (input.wanted.clone(), generated_sheet(context, application, input, request)));
    let mut built: FxHashMap<Wanted, Built> = generated.collect();
    // No class changes the others, and one run serves every page of their build.
    let of_build = if others.is_empty() {
        others
    } else {
        inputs_among(context, application, application.sheets_of_build())
    };
    let mut batches: IndexMap<Arc<Path>, Vec<Arc<ToolInput>>> = IndexMap::new();
    for input in of_build.into_iter().filter(|it| !it.input.has_utilities) {
        batches.entry(input.wanted.built_in.clone()).or_default().push(input);
    }
    for batch in batches.values() {
        built.extend(
            batch
                .iter()
                .map(|it| it.wanted.clone())
                .zip(run_tools(context, batch, None, &Request::default()).iter().cloned()),
        );
    }
    built
}

/// A sheet with the utilities of its templates, and those that a `request` adds.
pub(super) fn generated_sheet(
    context: &Context,
    application: &Application,
    input: &Arc<ToolInput>,
    request: &Request,
) -> Built {
    let candidates = candidates_for(context, application, input)?;
    let request = Request {
        has_whole_theme: request.has_whole_theme && input.wanted.language != Language::Uno,
        ..request.clone()
    };
    run_tools(context, std::slice::from_ref(input), Some(&candidates), &request)[0].clone()
}

/// One outcome for each of `inputs`, which have one build.
fn run_tools(
    context: &Context,
    inputs: &[Arc<ToolInput>],
    candidates: Option<&Arc<Candidates>>,
    request: &Request,
) -> Arc<Vec<Built>> {
    static RUNS: Cache<(Vec<Wanted>, Option<u64>, Request), Vec<Built>> = Cache::new(32);
    let key = (
        inputs.iter().map(|it| it.wanted.clone()).collect(),
        candidates.map(|it| it.fingerprint),
        request.clone(),
    );
    RUNS.get_alone(&context.view, &key, |view| {
        let context = &context.through(view);
        for input in inputs {
            input.depend(context);
        }

        let words = candidates.iter().flat_map(|it| &it.words).chain(&request.extra);
        let classes: BTreeSet<&str> = words.map(String::as_str).collect();
        let given: Vec<&Input> = inputs.iter().map(|it| &it.input).collect();
        let outputs = with_runner(context, &inputs[0].wanted, |runner| {
            runner.transform(&given, &classes, request.has_whole_theme)
        });
        let built = |(input, output): (&Arc<ToolInput>, Result<Output, Diagnostic>)| match output {
            Ok(output) => Ok(Arc::new(BuiltSheet {
                candidates: candidates.cloned(),
                ..built_sheet(context, input, output)
            })),
            Err(failure) => Err(explained(context, input, failure)),
        };
        inputs.iter().zip(outputs).map(built).collect()
    })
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

fn built_sheet(context: &Context, input: &ToolInput, mut output: Output) -> BuiltSheet {
    let wanted = &input.wanted;
    let given = sheet_text(context, wanted);
    let imported = |path: &Path| sheet_text(context, &wanted.importing(path.into()));
    let origins_in = |path: &Path| match FileKind::of(path) {
        kind if kind.is_compiled() => imported(path).origins.clone(),
        _ => Origins::From(Location::new(context.view.display(path), 1)),
    };
    let inlined: IndexSet<PathBuf> = input.inlined.iter().chain(&output.loaded).cloned().collect();
    output.loaded = inlined.iter().flat_map(|path| imported(path).sources.clone()).collect();
    let text = given.changed_to(context, wanted, &output, &origins_in);
    let starts: IndexSet<(&Path, u32)> = output.utility_origins().collect();
    let starts = starts.into_iter().filter_map(|(path, line)| {
        if path == wanted.path { given.origins.of(line) } else { origins_in(path).of(line) }
    });
    let is_directive = |source: &Location| {
        let text = context.view.read(&*source.file).ok();
        let line =
            text.as_ref().and_then(|text| text.lines().nth(source.line.saturating_sub(1) as usize));
        wanted.language == Language::Uno
            || line.is_some_and(|line| line.contains("@tailwind") || line.contains("@import"))
    };
    BuiltSheet {
        media: CustomMedia::defined_in(input.input.ends_in_lightning().then_some(&*text.css)),
        directives: starts.filter(is_directive).collect(),
        text: Arc::new(text),
        inlined: Vec::from_iter(inlined),
        utilities: output.utilities,
        candidates: None,
        parsed: OnceLock::new(),
    }
}
