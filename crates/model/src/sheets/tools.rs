//! What PostCSS, Tailwind and UnoCSS make of the sheets.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;

use stylescope_frontend::toolchain::{Candidates, Input, Output, Utility};
use stylescope_frontend::{Application, Language, Sheet as Wanted};
use stylescope_project::cache::Cache;
use stylescope_project::{Diagnostic, FileKind, Location};

use super::candidates::{Request, candidates_for};
use super::custom_media::CustomMedia;
use super::parsed::ParsedSheet;
use super::text::{Origins, SheetText, sheet_text, with_runner};
use super::tool_input::{ToolInput, explained, inputs_of_build};
use crate::Context;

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

/// What the tools make of the `inputs` of an application.
pub(super) fn built_sheets(
    context: &Context,
    application: &Application,
    inputs: &[Arc<ToolInput>],
    request: &Request,
) -> FxHashMap<Wanted, Built> {
    let (generating, others): (Vec<_>, Vec<_>) =
        inputs.iter().cloned().partition(|it| it.input.has_utilities);
    let generated = generating
        .iter()
        .map(|input| (input.wanted.clone(), generated_sheet(context, application, input, request)));
    let mut built: FxHashMap<Wanted, Built> = generated.collect();
    // No class changes the others, and one run serves every page of their build.
    let of_build = if others.is_empty() { others } else { inputs_of_build(context, application) };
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
