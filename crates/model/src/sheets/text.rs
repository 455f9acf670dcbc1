//! One sheet as CSS, with where each of its lines was written.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use stylescope_frontend::toolchain::{Output, Runner, Toolchain};
use stylescope_frontend::{Language, Sheet as Wanted, reach_of_sheet};
use stylescope_project::cache::Cache;
use stylescope_project::package::Package;
use stylescope_project::{Code, Diagnostic, Location};
use stylescope_scss_index::{CompileError, Input, Syntax};

use crate::Context;
use crate::front_matter::after_front_matter;
use crate::sass::compile_sass;
use crate::settings::resolver_for;

/// One file, or one block of a file, as CSS.
#[derive(Debug, Clone)]
pub(super) struct SheetText {
    pub(super) css: Arc<str>,
    pub(super) origins: Origins,
    /// The files that it was made from. None, if it could not be loaded.
    pub(super) sources: Vec<PathBuf>,
    pub(super) diagnostics: Vec<Diagnostic>,
}

/// Where the lines of a text were written.
#[derive(Debug, Clone)]
pub(super) enum Origins {
    /// One after another, from here.
    From(Location),
    Each(Arc<[Option<Location>]>),
}

impl Origins {
    pub(super) fn of(&self, line: u32) -> Option<Location> {
        match self {
            Self::From(start) => {
                Some(Location::new(start.file.clone(), start.line + line.checked_sub(1)?))
            }
            Self::Each(origins) => origins.get((line as usize).checked_sub(1)?)?.clone(),
        }
    }
}

pub(super) fn sheet_text(context: &Context, wanted: &Wanted) -> Arc<SheetText> {
    static TEXTS: Cache<Wanted, SheetText> = Cache::new(16_384);
    context.cached(&TEXTS, wanted, |context| {
        let text = match wanted.language {
            Language::Css | Language::Uno => as_written(context, wanted),
            Language::Scss => compiled_sass(context, wanted, Syntax::Scss),
            Language::Sass => compiled_sass(context, wanted, Syntax::Indented),
            Language::Less | Language::Stylus => preprocessed(context, wanted),
        };
        text.unwrap_or_else(|failures| SheetText {
            css: "".into(),
            origins: Origins::Each(Arc::default()),
            sources: Vec::new(),
            diagnostics: within_own_rules(context, wanted, failures),
        })
    })
}

/// Does some `work` with the tools of a sheet's build.
pub(crate) fn with_runner<T>(
    context: &Context,
    wanted: &Wanted,
    work: impl FnOnce(&Runner<'_>) -> T,
) -> T {
    let css_of = |path: &Path| {
        let text = sheet_text(context, &wanted.importing(path.into()));
        text.diagnostics
            .first()
            .filter(|_| text.sources.is_empty())
            .cloned()
            .map_or_else(|| Ok(text.css.clone()), Err)
    };
    work(&Runner {
        view: &context.view,
        node: context.node(),
        deadline: context.deadline(),
        toolchain: &Toolchain::for_folder(&context.view, &wanted.built_in),
        resolver: resolver_for(context, &wanted.path),
        css_of: &css_of,
    })
}

/// Does some `work` with the tools of the package that holds a `script`.
pub(crate) fn with_runner_for<T>(
    context: &Context,
    script: &Path,
    work: impl FnOnce(&Runner<'_>) -> T,
) -> T {
    let view = &context.view;
    let folder = script.parent().unwrap_or(view.root());
    let holder = Package::holding(view, folder).map(|package| package.folder);
    work(&Runner {
        view,
        node: context.node(),
        deadline: context.deadline(),
        toolchain: &Toolchain::for_folder(view, holder.as_deref().unwrap_or(view.root())),
        resolver: resolver_for(context, script),
        css_of: &|path| Ok(view.read(path)?.shared()),
    })
}

/// Narrows the reasons why a sheet was not loaded to the rules that its text shows.
pub(super) fn within_own_rules(
    context: &Context,
    wanted: &Wanted,
    failures: Vec<Diagnostic>,
) -> Vec<Diagnostic> {
    let text = wanted.embedded.as_ref().map(|block| &*block.text);
    let reach = || reach_of_sheet(&context.view, &wanted.path, text, wanted.language.kind());
    failures.into_iter().map(|failure| failure.at_most(reach)).collect()
}

fn as_written(context: &Context, wanted: &Wanted) -> Result<SheetText, Vec<Diagnostic>> {
    let (css, first_line) = if let Some(block) = &wanted.embedded {
        (block.text.clone(), block.line)
    } else {
        let text = context.view.read(&wanted.path).map_err(|error| vec![error.into()])?;
        after_front_matter(&text).map_or((text.shared(), 1), |(it, line)| (it.into(), line))
    };
    let origins = Origins::From(Location::new(context.view.display(&wanted.path), first_line));
    Ok(SheetText { css, origins, sources: vec![wanted.path.clone()], diagnostics: Vec::new() })
}

fn compiled_sass(
    context: &Context,
    wanted: &Wanted,
    syntax: Syntax,
) -> Result<SheetText, Vec<Diagnostic>> {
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
    let compiled = (*compilation).as_ref().map_err(CompileError::to_diagnostics)?;
    let mut names: FxHashMap<&Path, Arc<str>> = FxHashMap::default();
    let origin = |(line, _): (u32, &str)| {
        // An engine leaves a few lines out of its map, and the compiled line would mean nothing.
        let mut near = (line..line.saturating_add(4)).chain((1..line).rev().take(64));
        let place = near.find_map(|line| compiled.lines.origin(line))?;
        let name =
            names.entry(&place.file).or_insert_with(|| context.view.display(&place.file).into());
        Some(Location::new(name.clone(), place.line))
    };
    Ok(SheetText {
        css: compiled.css.as_str().into(),
        origins: Origins::Each((1..).zip(compiled.css.split('\n')).map(origin).collect()),
        sources: [&wanted.path].into_iter().chain(&compiled.loaded).cloned().collect(),
        diagnostics: compiled.diagnostics.clone(),
    })
}

fn preprocessed(context: &Context, wanted: &Wanted) -> Result<SheetText, Vec<Diagnostic>> {
    let source = as_written(context, wanted)?;
    let output = with_runner(context, wanted, |runner| {
        runner.preprocess(&wanted.path, &source.css, wanted.language)
    });
    let name = |path: &Path| Origins::From(Location::new(context.view.display(path), 1));
    let output = output.map_err(|failure| vec![source.traced(context, wanted, failure)])?;
    Ok(source.changed_to(context, wanted, &output, &name))
}

impl SheetText {
    /// What a tool has made of this text. `origins_in` is for the texts that it was given of other files.
    pub(super) fn changed_to(
        &self,
        context: &Context,
        wanted: &Wanted,
        output: &Output,
        origins_in: &dyn Fn(&Path) -> Origins,
    ) -> Self {
        let mut by_file = FxHashMap::from_iter([(wanted.path.as_path(), self.origins.clone())]);
        let mut origins: Vec<Option<Location>> = Vec::new();
        for (text, origin) in output.lines() {
            let mapped = origin.and_then(|(path, line)| {
                by_file.entry(path).or_insert_with(|| origins_in(path)).of(line)
            });
            // Tailwind maps none of the fallbacks that it adds after a declaration.
            let above =
                || origins.last()?.clone().filter(|_| !output.is_unmapped && text.starts_with(' '));
            origins.push(mapped.or_else(above).or_else(|| self.origins.of(1)));
        }
        let message = "A tool gave no source map, so a declaration whose line is not known is given the sheet's first. Upgrade `tailwindcss`, or install `source-map` for Less.";
        let unmapped = output.is_unmapped.then(|| {
            Diagnostic::of(Code::NoSourceMap, message).in_file(context.view.display(&wanted.path))
        });
        Self {
            css: output.css.as_str().into(),
            origins: Origins::Each(origins.into()),
            sources: [&self.sources[..], &output.loaded].concat(),
            diagnostics: self
                .diagnostics
                .iter()
                .chain(&output.doubts)
                .cloned()
                .chain(unmapped)
                .collect(),
        }
    }

    /// Moves a tool's failure from a line of this text to the line that was written.
    pub(super) fn traced(
        &self,
        context: &Context,
        wanted: &Wanted,
        mut failure: Diagnostic,
    ) -> Diagnostic {
        let name = context.view.display(&wanted.path);
        let is_here = *failure.file.get_or_insert_with(|| name.clone()) == name;
        match failure.line.filter(|_| is_here).and_then(|line| self.origins.of(line)) {
            Some(source) => failure.at(&source),
            None => failure,
        }
    }
}
