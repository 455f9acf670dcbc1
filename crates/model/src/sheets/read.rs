//! Reading, compiling and parsing one sheet.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::thread;

use rustc_hash::FxHashMap;
use stylescope_cascade::{ParseOptions, Sheet};
use stylescope_frontend::{Language, Sheet as Wanted, reach_of_sheet};
use stylescope_project::cache::Cache;
use stylescope_project::{Diagnostic, FileKind, Location};
use stylescope_scss_index::{Input, Syntax};

use crate::Context;
use crate::front_matter::after_front_matter;
use crate::sass::compile_sass;
use crate::tailwind::{TailwindInput, tailwind_input};

const MOST_THREADS: usize = 4;

const STACK_BYTES: usize = 16 << 20;

/// One file, or one block of a file.
#[derive(Debug)]
pub(super) struct ParsedSheet {
    pub(super) sheet: Arc<Sheet>,
    /// The files that it was made from. None, if it could not be loaded.
    pub(super) sources: Vec<PathBuf>,
    pub(super) diagnostics: Vec<Diagnostic>,
    /// Its CSS, if Tailwind is yet to compile it.
    pub(super) tailwind: Option<Arc<TailwindInput>>,
}

pub(super) fn parsed_sheet(context: &Context, wanted: &Wanted) -> Arc<ParsedSheet> {
    static PARSED: Cache<Wanted, ParsedSheet> = Cache::new(16_384);
    let mut key = wanted.clone();
    (key.media, key.guess) = (None, None);
    context.cached(&PARSED, &key, |context| read_sheet(context, wanted))
}

/// Parses many sheets side by side. A compile waits for a process, so it is no job for a pool.
pub(super) fn parse_ahead(context: &Context, sheets: &[Wanted]) {
    let threads = thread::available_parallelism().map_or(1, |cores| cores.get().min(MOST_THREADS));
    if sheets.len() < 4 * MOST_THREADS || threads == 1 {
        return;
    }
    let waiting = Mutex::new(sheets.iter());
    let next = || waiting.lock().ok()?.next().filter(|_| !context.view.control().is_cancelled());
    thread::scope(|scope| {
        for _ in 0..threads {
            // What a thread that cannot start would have parsed is parsed later.
            _ = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, || {
                std::iter::from_fn(next).for_each(|wanted| drop(parsed_sheet(context, wanted)));
            });
        }
    });
}

fn read_sheet(context: &Context, wanted: &Wanted) -> ParsedSheet {
    let name = context.view.display(&wanted.path);
    let parsed = match wanted.language {
        Language::Css => read_css(context, wanted, &name),
        Language::Scss => read_sass(context, wanted, &name, Syntax::Scss),
        Language::Sass => read_sass(context, wanted, &name, Syntax::Indented),
    };
    parsed.unwrap_or_else(|diagnostics| ParsedSheet {
        sheet: Arc::new(Sheet::parse(&name, "")),
        sources: Vec::new(),
        diagnostics: within_own_rules(context, wanted, diagnostics),
        tailwind: None,
    })
}

/// Narrows the reasons why a sheet was not loaded to the rules that its text shows.
fn within_own_rules(
    context: &Context,
    wanted: &Wanted,
    failures: Vec<Diagnostic>,
) -> Vec<Diagnostic> {
    let kind = match wanted.language {
        Language::Css => FileKind::Css,
        Language::Scss => FileKind::Scss,
        Language::Sass => FileKind::IndentedSass,
    };
    let text = wanted.embedded.as_ref().map(|block| &*block.text);
    let reach = reach_of_sheet(&context.view, &wanted.path, text, kind);
    failures.into_iter().map(|failure| failure.at_most(|| reach.clone())).collect()
}

fn read_css(
    context: &Context,
    wanted: &Wanted,
    name: &str,
) -> Result<ParsedSheet, Vec<Diagnostic>> {
    let (text, first_line) = if let Some(block) = &wanted.embedded {
        (block.text.clone(), block.line)
    } else {
        let text = context.view.read(&wanted.path).map_err(|error| vec![error.into()])?;
        after_front_matter(&text).map_or((text.shared(), 1), |(it, line)| (it.into(), line))
    };
    let file: Arc<str> = name.into();
    let origin = |line| Some(Location::new(file.clone(), line + first_line - 1));
    Ok(ParsedSheet {
        sheet: parse_css(wanted, name, &text, &origin),
        sources: vec![wanted.path.clone()],
        diagnostics: Vec::new(),
        tailwind: tailwind_input(context, &wanted.path, &text, &origin),
    })
}

fn read_sass(
    context: &Context,
    wanted: &Wanted,
    name: &str,
    syntax: Syntax,
) -> Result<ParsedSheet, Vec<Diagnostic>> {
    let input = match &wanted.embedded {
        Some(block) => {
            Input::text(&wanted.path, &*block.text).with_syntax(syntax).starting_at(block.line)
        }
        None => {
            match context.view.read(&wanted.path).as_deref().ok().and_then(after_front_matter) {
                Some((text, line)) => Input::text(&wanted.path, text).starting_at(line),
                None => Input::file(&wanted.path),
            }
        }
    };
    let compilation = compile_sass(context, &input);
    let compiled =
        (*compilation).as_ref().map_err(stylescope_scss_index::CompileError::to_diagnostics)?;
    let names: FxHashMap<&Path, Arc<str>> = compiled
        .loaded
        .iter()
        .map(|file| (file.as_path(), context.view.display(file).into()))
        .collect();
    let origin = |line: u32| {
        // An engine leaves a few lines out of its map, and the compiled line would mean nothing.
        let mut near = (line..line.saturating_add(4)).chain((1..line).rev().take(64));
        let place = near.find_map(|line| compiled.lines.origin(line))?;
        Some(Location::new(
            names
                .get(place.file.as_path())
                .cloned()
                .unwrap_or_else(|| context.view.display(&place.file).into()),
            place.line,
        ))
    };
    let sources = [&wanted.path].into_iter().chain(&compiled.loaded).cloned().collect();
    Ok(ParsedSheet {
        sheet: parse_css(wanted, name, &compiled.css, &origin),
        sources,
        diagnostics: compiled.diagnostics.clone(),
        tailwind: tailwind_input(context, &wanted.path, &compiled.css, &origin),
    })
}

pub(super) fn parse_css(
    wanted: &Wanted,
    name: &str,
    css: &str,
    origin: &dyn Fn(u32) -> Option<Location>,
) -> Arc<Sheet> {
    let mut options = ParseOptions::default();
    (options.scoping, options.origin) = (wanted.scope.clone(), Some(origin));
    Arc::new(Sheet::parse_with(name, css, &options))
}
