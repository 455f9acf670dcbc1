//! The caller's side of a compile: giving an engine its stylesheets, and reading its output.

use std::path::{Path, PathBuf};

use indexmap::IndexSet;
use stylescope_project::limits::{MAX_BYTES, MAX_MEGABYTES};
use stylescope_project::lines::Lines;
use stylescope_project::{Code, Diagnostic, View, paths};

use super::extends::{self, Source};
use super::job::{Frame, Outcome, Output, Report, Request, Sheet, SheetId};
use super::{
    Cause, CompileError, CompileOptions, Compiled, CompilerInfo, Input, LineMap, Message, Place,
};
use crate::resolve::read_stylesheet;
use crate::{LoadRule, Resolver, Syntax};

/// The stylesheets of one engine's run.
#[derive(Clone)]
pub(super) struct Loader<'a> {
    view: &'a View,
    resolver: &'a Resolver,
    input: &'a Input,
    prelude_lines: u32,
    /// The files, by their numbers.
    files: IndexSet<PathBuf>,
    /// Their texts. The first is the input after its prelude.
    sources: Vec<Source>,
    /// Why the last request was refused.
    refusal: Option<Diagnostic>,
    diagnostics: Vec<Diagnostic>,
}

impl<'a> Loader<'a> {
    pub(super) fn new(
        view: &'a View,
        input: &'a Input,
        options: &'a CompileOptions,
    ) -> Result<Self, CompileError> {
        let path = Resolver::identity(view, &input.path);
        let (text, encoding) = if let Some(text) = &input.text {
            (text.clone(), None)
        } else {
            let (text, encoding) = read_stylesheet(view, &view.absolute(&input.path))?;
            (text.shared(), encoding)
        };
        let prelude = options.prelude.as_ref().filter(|_| input.syntax != Syntax::Css);
        let prelude = prelude.map(|sass| format!("{}\n", sass.trim_end())).unwrap_or_default();
        let whole = format!("{prelude}{}", text.trim_start_matches('\u{feff}'));
        let loader = Self {
            view,
            resolver: &options.resolver,
            input,
            sources: vec![Source { text: whole.into(), module: 0, uses_modules: false }],
            prelude_lines: Lines::new(&prelude).line_of(prelude.len()) - 1,
            files: IndexSet::from([path]),
            refusal: None,
            diagnostics: encoding.into_iter().collect(),
        };
        if text.len() > MAX_BYTES {
            return Err(loader.error(too_large("This Sass"), &[]));
        }
        match input.syntax.check_depth(&loader.sources[0].text) {
            Ok(()) => Ok(loader),
            Err(mut deep) => {
                let stack = [(0, deep.line.take().unwrap_or(1))];
                Err(loader.error(deep, &stack))
            }
        }
    }

    pub(super) fn entry_path(&self) -> &Path {
        &self.files[0]
    }

    pub(super) fn path_of(&self, id: SheetId) -> Option<&Path> {
        self.files.get_index(id).map(PathBuf::as_path)
    }

    pub(super) fn text_of(&self, id: SheetId) -> &str {
        self.sources.get(id).map_or("", |source| &source.text)
    }

    pub(super) fn entry(&self) -> Sheet {
        Sheet { id: 0, syntax: self.input.syntax, text: Some(self.sources[0].text.clone()) }
    }

    pub(super) fn load(&mut self, request: &Request) -> Option<Sheet> {
        let found = self.find(request);
        self.refusal = found.as_ref().err().cloned();
        found.ok()
    }

    fn find(&mut self, request: &Request) -> Result<Sheet, Diagnostic> {
        let from = if request.from < self.sources.len() { request.from } else { 0 };
        self.sources[from].uses_modules |= !request.is_import;
        let companion = self.input.companions.iter().find(|(name, _)| *name == request.url);
        let path = if let Some((name, _)) = companion {
            self.entry_path().with_file_name(name)
        } else {
            let rule = if request.is_import { LoadRule::Import } else { LoadRule::Use };
            self.resolver.resolve(self.view, &request.url, &self.files[from], rule)?
        };
        let syntax = Syntax::of(&path);
        if let Some(id) = self.files.get_index_of(&path) {
            return Ok(Sheet { id, syntax, text: None });
        }
        let text = if let Some((_, text)) = companion {
            syntax.check_depth(text)?;
            text.clone()
        } else {
            let (text, encoding) = read_stylesheet(self.view, &path)?;
            self.diagnostics.extend(encoding);
            self.input.substitutes.get(&path).cloned().unwrap_or_else(|| text.shared())
        };
        let (id, _) = self.files.insert_full(path);
        let module = if request.is_import { self.sources[from].module } else { id };
        self.sources.push(Source { text: text.clone(), module, uses_modules: false });
        Ok(Sheet { id, syntax, text: Some(text) })
    }

    /// The diagnostic for CSS that sasso may have got wrong.
    pub(super) fn suspicion(&self) -> Option<Diagnostic> {
        let file = self.view.display(&self.files[extends::suspect(&self.sources)?]);
        let message = "sasso may have left selectors out of a chain of `@extend` that crosses modules here. Install `sass` in the project to be sure.";
        Some(Diagnostic::of(Code::UncertainExtend, message).in_file(file))
    }

    /// The SCSS outside installed packages, each with its number.
    pub(super) fn own_scss(&self) -> impl Iterator<Item = (SheetId, &str)> {
        let sheets = self.files.iter().zip(&self.sources).enumerate();
        sheets.filter_map(|(id, (path, Source { text, .. }))| {
            let syntax = if id == 0 { self.input.syntax } else { Syntax::of(path) };
            (syntax == Syntax::Scss && !paths::is_installed(path)).then_some((id, &**text))
        })
    }

    /// An engine's output, with files in place of numbers.
    pub(super) fn interpret(
        self,
        output: Output,
        compiler: CompilerInfo,
    ) -> Result<Compiled, CompileError> {
        let message =
            |(kind, Report { text, stack })| Message { kind, text, stack: self.places(&stack) };
        let messages = output.messages.into_iter().map(message).collect();
        let error = match output.outcome {
            Outcome::Compiled { css, origins } if css.len() <= MAX_BYTES => {
                return Ok(Compiled {
                    css,
                    lines: LineMap::new(origins.into_iter().map(|frame| self.place(frame?))),
                    compiler,
                    messages,
                    loaded: self.files.into_iter().collect(),
                    diagnostics: self.diagnostics,
                    is_last_resort: false,
                });
            }
            Outcome::Compiled { .. } => self.error(too_large("The compiled CSS"), &[]),
            Outcome::Failed(Report { text, stack }) => {
                if let Some(refusal) = &self.refusal {
                    self.error(refusal.clone(), &stack)
                } else {
                    let cause = Cause::of(&text);
                    let own = Diagnostic::of(Code::CompileFailed, text).caused_by(cause.code());
                    CompileError { cause, ..self.error(own, &stack) }
                }
            }
        };
        Err(CompileError { compiler: Some(compiler), messages, ..error })
    }

    /// Puts a diagnostic that has no line of its own at the innermost frame.
    pub(super) fn error(&self, mut diagnostic: Diagnostic, frames: &[Frame]) -> CompileError {
        let stack = self.places(frames);
        if diagnostic.line.is_none() {
            let file = stack.first().map_or(self.entry_path(), |place| &place.file);
            diagnostic.file = Some(self.view.display(file));
            diagnostic.line = stack.first().map(|place| place.line);
        }
        if frames.first().is_some_and(|&(id, line)| id == 0 && line <= self.prelude_lines) {
            diagnostic.message += " This is in the `additionalData` that is put before the file.";
        }
        CompileError { stack, diagnostics: self.diagnostics.clone(), ..diagnostic.into() }
    }

    fn places(&self, frames: &[Frame]) -> Vec<Place> {
        frames.iter().filter_map(|&frame| self.place(frame)).collect()
    }

    fn place(&self, (id, line): Frame) -> Option<Place> {
        let line = match id {
            0 => line.saturating_sub(self.prelude_lines + 1).saturating_add(self.input.first_line),
            _ => line,
        };
        Some(Place::new(self.files.get_index(id)?, line))
    }
}

fn too_large(subject: &str) -> Diagnostic {
    Diagnostic::of(Code::TooLarge, format!("{subject} is larger than {MAX_MEGABYTES} MB."))
}
