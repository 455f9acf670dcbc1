//! What Tailwind makes of a sheet, and where each line of that was written.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::FxHashMap;
use stylescope_frontend::tailwind::Generated;
use stylescope_project::{Code, Diagnostic, Location};

use super::input::{TailwindInput, TailwindRequest, at_line, tailwind_candidates};
use super::runs::run_tailwind;
use super::utilities::Utilities;
use crate::Context;

/// A sheet that Tailwind has compiled.
#[derive(Debug)]
pub(crate) struct TailwindOutput {
    pub(crate) css: String,
    origins: Vec<Option<Location>>,
    pub(crate) inlined: Vec<PathBuf>,
    pub(crate) diagnostics: Vec<Diagnostic>,
}

impl TailwindOutput {
    pub(crate) fn origin(&self, line: u32) -> Option<Location> {
        at_line(&self.origins, line)
    }
}

/// What Tailwind makes of each of `inputs`.
pub(crate) fn tailwind_outputs(
    context: &Context,
    inputs: &[Arc<TailwindInput>],
    request: &TailwindRequest,
) -> (Vec<Result<TailwindOutput, Diagnostic>>, Utilities) {
    let candidates = tailwind_candidates(context, inputs).unwrap_or_default();
    let mut utilities = Utilities::default();
    let output = |(input, generated): (&Arc<TailwindInput>, Result<Arc<Generated>, Diagnostic>)| {
        let generated = generated.map_err(|failure| at_source(context, input, failure))?;
        let css = generated
            .css_for(|class| candidates.words.contains(class) || request.extra.contains(class));
        let mut diagnostics = Vec::from_iter(unmapped(context, input, &generated));
        diagnostics.extend_from_slice(&generated.doubts);
        let origins = line_origins(context, input, &generated);
        if input.role.has_utilities {
            diagnostics.extend_from_slice(&candidates.diagnostics);
            utilities.directives.extend(directives(context, &generated, &origins));
            utilities.generated.push(generated);
        }
        Ok(TailwindOutput {
            css,
            origins,
            inlined: input.imports().cloned().collect(),
            diagnostics,
        })
    };
    let outputs = inputs
        .iter()
        .zip(run_tailwind(context, inputs, &candidates, request))
        .map(output)
        .collect();
    (outputs, utilities)
}

fn line_origins(
    context: &Context,
    input: &TailwindInput,
    generated: &Generated,
) -> Vec<Option<Location>> {
    let mut names: FxHashMap<&Path, Arc<str>> = FxHashMap::default();
    let mut origins: Vec<Option<Location>> = Vec::new();
    for (origin, text) in generated.origins.iter().zip(generated.css.split('\n')) {
        // Tailwind maps none of the fallbacks that it adds after a declaration.
        let is_added = origin.is_none() && generated.is_mapped && text.starts_with(' ');
        let above = origins.last().cloned().flatten().filter(|_| is_added);
        origins.push(match origin {
            Some((path, line)) if *path != input.path => {
                let name = names.entry(path).or_insert_with(|| context.view.display(path).into());
                Some(Location::new(name.clone(), *line))
            }
            Some((_, line)) => at_line(&input.origins, *line),
            None => above.or_else(|| at_line(&input.origins, 1)),
        });
    }
    origins
}

/// The lines that utilities come from and that hold no rule to edit.
fn directives(
    context: &Context,
    generated: &Generated,
    origins: &[Option<Location>],
) -> Vec<Location> {
    let sources: IndexSet<&Location> =
        generated.starts().filter_map(|at| origins.get(at)?.as_ref()).collect();
    let is_directive = |source: &&Location| {
        context.view.read(&*source.file).is_ok_and(|text| {
            let line = text.lines().nth(source.line.saturating_sub(1) as usize);
            line.is_some_and(|line| line.contains("@tailwind") || line.contains("@import"))
        })
    };
    sources.into_iter().filter(is_directive).cloned().collect()
}

/// Moves a failure from a line of the given CSS to the line that was written.
fn at_source(context: &Context, input: &TailwindInput, failure: Diagnostic) -> Diagnostic {
    let line = failure.line.filter(|_| failure.file == Some(context.view.display(&input.path)));
    match line.and_then(|line| at_line(&input.origins, line)) {
        Some(source) => failure.at(&source),
        None => failure,
    }
}

fn unmapped(context: &Context, input: &TailwindInput, generated: &Generated) -> Option<Diagnostic> {
    let message = "This Tailwind has no source maps, so a declaration whose line is not known is given the sheet's first. Upgrade `tailwindcss`.";
    (!generated.is_mapped).then(|| {
        Diagnostic::of(Code::NoSourceMap, message).in_file(context.view.display(&input.path))
    })
}
