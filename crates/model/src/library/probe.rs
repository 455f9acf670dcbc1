//! The values of all the variables of one compile, as a Sass engine gives them.
//!
//! The probe loads the stylesheet and then each module that has variables. Sass runs a module only
//! once, so those are the instances that the stylesheet configured. Where it can, it compiles a
//! [`Slice`], which writes no CSS.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use stylescope_project::cache::Cache;
use stylescope_project::{Code, Diagnostic, paths};
use stylescope_scss_index::{Input, Kind, Member, Slice, Syntax, canonical_name};

use super::graphs::{CompileStart, ModuleGraph, module_graph, prelude_of};
use super::urls::escape_url;
use crate::sass::compile_sass_bare;
use crate::{Context, Error};

/// Starts each message of the probe.
const MARK: &str = "stylescope-value ";

#[derive(Debug, Default)]
pub(super) struct ProbedValues {
    /// As `meta.inspect` writes them, by module and canonical name.
    values: FxHashMap<(PathBuf, String), String>,
    pub(super) diagnostics: Vec<Diagnostic>,
    /// Whether the Sass has an error, which may be one that only its slice has.
    has_failed: bool,
}

impl ProbedValues {
    fn failure(diagnostics: Vec<Diagnostic>) -> Self {
        Self { diagnostics, has_failed: true, ..Self::default() }
    }

    pub(super) fn of(&self, variable: &Member) -> Option<&String> {
        let name = canonical_name(variable.declaration().name()).into_owned();
        self.values.get(&(variable.owner().to_path_buf(), name))
    }
}

/// The values in a compile of `graph`, among which that of `variable` is right.
pub(super) fn values_in(
    context: &Context,
    graph: &ModuleGraph,
    variable: &Member,
) -> Arc<ProbedValues> {
    static SLICED: Cache<CompileStart, ProbedValues> = Cache::new(1024);
    static WHOLE: Cache<CompileStart, ProbedValues> = Cache::new(1024);
    let probe = |cache, slice| {
        context.cached(cache, &graph.start, |context| {
            run_probe(context, &graph.start, slice)
                .unwrap_or_else(|error| ProbedValues::failure(vec![error.into()]))
        })
    };
    let slice = graph.slice().filter(|slice| slice.settles(variable));
    // Only the whole compile can say what an error is, and where.
    let sliced = slice.map(|slice| probe(&SLICED, Some(slice))).filter(|values| !values.has_failed);
    sliced.unwrap_or_else(|| probe(&WHOLE, None))
}

fn run_probe(
    context: &Context,
    start: &CompileStart,
    slice: Option<&Slice>,
) -> Result<ProbedValues, Error> {
    let graph = module_graph(context, start.clone())?;
    let modules = graph.module.with_dependencies();
    let owners = modules
        .iter()
        .enumerate()
        .filter(|(at, module)| *at == 0 || module.own_members(Kind::Variable).next().is_some());
    let owners: Vec<&Path> = owners.map(|(_, module)| module.path()).collect();
    let input = probe_input(context, start, &owners, slice)?;
    let compilation = compile_sass_bare(context, &input);
    let compiled = match &*compilation {
        Ok(compiled) => compiled,
        Err(error) => {
            let mut diagnostics = error.to_diagnostics();
            let file = context.view.display(&start.path);
            if let Some(first) = diagnostics.first_mut() {
                first.message = format!(
                    "`{file}` does not compile, so its values are unknown: {}",
                    first.message
                );
                if first.file.as_ref().is_some_and(|file| !context.view.is_file(file)) {
                    (first.file, first.line) = (Some(file), None);
                }
            }
            // The whole compile would only run into the same limit.
            let has_failed =
                !Code::is_among(&error.diagnostic.code, &[Code::Timeout, Code::Cancelled]);
            return Ok(ProbedValues { has_failed, ..ProbedValues::failure(diagnostics) });
        }
    };
    let values = compiled.messages.iter().filter_map(|message| {
        let (at, rest) = message.text.strip_prefix(MARK)?.split_once(' ')?;
        let (name, value) = rest.split_once(' ')?;
        let owner = owners.get(at.parse::<usize>().ok()?)?.to_path_buf();
        Some(((owner, format!("${}", canonical_name(name))), value.to_owned()))
    });
    Ok(ProbedValues {
        values: values.collect(),
        diagnostics: compiled.diagnostics.clone(),
        has_failed: false,
    })
}

/// A stylesheet that reports the variables of `owners`, of which the first is the start.
fn probe_input(
    context: &Context,
    start: &CompileStart,
    owners: &[&Path],
    slice: Option<&Slice>,
) -> Result<Input, Error> {
    let mut path = context.view.absolute(start.settings_file());
    if path == start.path {
        path.set_file_name("stylescope-probe.scss");
    }
    let folder = path.parent().unwrap_or(&path);
    let url = |file: &&Path| format!("./{}", escape_url(&paths::relative(file, folder)));
    let mut urls: Vec<String> = owners.iter().map(url).collect();
    let mut companion = None;
    let prelude = prelude_of(context, start);
    if let Some(first) = urls.first_mut().filter(|_| prelude.is_some() || start.block.is_some()) {
        let is_indented = Syntax::of(&start.path) == Syntax::Indented;
        *first = format!("stylescope-entry.{}", if is_indented { "sass" } else { "scss" });
        let source = match (slice.and_then(|slice| slice.text_of(&start.path)), &start.block) {
            (Some(sliced), _) => sliced.into(),
            (None, Some(block)) => block.clone(),
            (None, None) => context.view.read(&start.path)?.shared(),
        };
        companion = Some((first.clone(), format!("{}\n{source}", prelude.unwrap_or_default())));
    }
    let (mut loads, mut reports) = ("@use \"sass:meta\";\n".to_owned(), String::new());
    for (at, url) in urls.iter().enumerate() {
        _ = writeln!(loads, "@use \"{url}\" as m{at};");
        _ = writeln!(
            reports,
            "@each $name, $value in meta.module-variables(\"m{at}\") {{ @debug \"{MARK}{at} \" + $name + \" \" + meta.inspect($value); }}"
        );
    }
    let input = slice.into_iter().fold(Input::text(&path, loads + &reports), Input::with_slice);
    Ok(companion.into_iter().fold(input, |input, (name, text)| input.with_companion(name, text)))
}
