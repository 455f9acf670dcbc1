//! `check_scss`: would dart-sass compile this? The index is asked first, and then an engine.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashSet;
use stylescope_model::library::{BuildRole, role_of};
use stylescope_model::sass::{
    Compilation, Prelude, ROOT_SNIPPET, check_sass, check_sass_quickly, sass_prelude, sass_resolver,
};
use stylescope_model::{Context, Error};
use stylescope_project::limits::{MAX_BYTES, MAX_MEGABYTES};
use stylescope_project::lines::Lines;
use stylescope_project::{Code, Diagnostic, ReadErrorKind};
use stylescope_scss_index::{
    Certainty, CompileError, Compiled, Engine, Index, Input, Message, MessageKind, Place, Problem,
    Report, Resolver,
};

use super::answer::{CheckScss, ScssCheck};
use super::finding::Finding;
use super::invented::invented_functions;
use super::subject::{Compiler, Subject};

pub(crate) fn check_scss(context: &Context, args: &CheckScss) -> Result<ScssCheck, Error> {
    if args.source.len() > MAX_BYTES {
        let message = format!("`source` is larger than {MAX_MEGABYTES} MB.");
        return Err(Error::of(Code::TooLarge, message));
    }
    let path = snippet_path(context, args.file.as_deref())?;
    let source = args.source.trim_start_matches('\u{feff}');
    match role_of(context, &path)? {
        BuildRole::Entry => check_alone(context, &path, source, Prelude::With),
        BuildRole::Module(entry) => {
            let report = report_alone(context, &path, source, Prelude::Without)?;
            check_within(context, &path, source, entry.input(), report)
        }
        BuildRole::Imported(entry) => {
            let report = entry.check(&context.with_files([(&path, source)]), &path)?;
            check_within(context, &path, source, entry.input(), report)
        }
    }
}

fn report_alone(
    context: &Context,
    path: &Path,
    source: &str,
    prelude: Prelude,
) -> Result<Report, Error> {
    let resolver = sass_resolver(context, path)?;
    let data = sass_prelude(context, path).filter(|_| prelude == Prelude::With);
    let index = Index::new(&context.view, &resolver).with_prelude(data.as_deref());
    Ok(index.check(path, source))
}

fn check_alone(
    context: &Context,
    path: &Path,
    source: &str,
    prelude: Prelude,
) -> Result<ScssCheck, Error> {
    let report = report_alone(context, path, source, prelude)?;
    Ok(Check::new(context, Subject::Alone(prelude), path, source, report).run())
}

fn check_within(
    context: &Context,
    path: &Path,
    source: &str,
    input: Input,
    report: Report,
) -> Result<ScssCheck, Error> {
    let entry = context.view.display(input.path());
    let mut verdict = Check::new(context, Subject::Within(input), path, source, report).run();
    // An entry may break for reasons of its own, or because the source is not the whole file.
    let elsewhere = verdict.diagnostics.iter().find(|it| it.diagnostic.line.is_none());
    if let Some(failure) = elsewhere.filter(|_| !verdict.ok) {
        let mut alone = check_alone(context, path, source, Prelude::Without)?;
        if alone.ok {
            let cause = &failure.diagnostic.message;
            let message = format!(
                "This compiles by itself, but `{entry}` does not with it as the whole file: {cause}"
            );
            alone.warnings.push(Diagnostic::of(Code::EntryFails, message).into());
            return Ok(alone);
        }
    }
    verdict.entry = Some(entry);
    Ok(verdict)
}

fn snippet_path(context: &Context, file: Option<&str>) -> Result<PathBuf, Error> {
    let path = context.view.absolute(file.unwrap_or(ROOT_SNIPPET));
    let path = if context.view.is_folder(&path) { path.join(ROOT_SNIPPET) } else { path };
    match context.view.read(&path) {
        Err(error) if error.kind == ReadErrorKind::Outside => Err(error.into()),
        _ => Ok(Resolver::identity(&context.view, path)),
    }
}

/// One check, under way.
struct Check<'a> {
    context: &'a Context,
    subject: Subject,
    path: PathBuf,
    source: &'a str,
    /// Its problems leave it as they enter the verdict.
    report: Report,
    verdict: ScssCheck,
}

impl<'a> Check<'a> {
    fn new(
        context: &'a Context,
        subject: Subject,
        path: &Path,
        source: &'a str,
        report: Report,
    ) -> Self {
        Self { context, subject, path: path.into(), source, report, verdict: ScssCheck::default() }
    }

    fn compile(&self, source: &str, by: Compiler) -> Arc<Compilation> {
        self.subject.compile(self.context, &self.path, source, by)
    }

    fn run(mut self) -> ScssCheck {
        self.refuse(|problem| problem.certainty == Certainty::Proven);
        if !self.verdict.diagnostics.is_empty() {
            "index".clone_into(&mut self.verdict.engine);
            if !self.fails_elsewhere() {
                return self.finish();
            }
        }
        match &*self.compile(self.source, check_sass) {
            Ok(compiled) if self.verdict.diagnostics.is_empty() => self.accept(compiled),
            Ok(_) => {}
            Err(error) => self.fail(error),
        }
        self.finish()
    }

    /// Whether a compile stops before the first proven problem. Only then is a slower engine asked.
    fn fails_elsewhere(&self) -> bool {
        let Err(error) = &*self.compile(self.source, check_sass_quickly) else {
            return false;
        };
        let first = self.verdict.diagnostics.iter().filter_map(|it| it.diagnostic.line).min();
        error.diagnostic.code == Code::CompileFailed && self.line_of(&error.stack) < first
    }

    /// Moves the problems that `are_errors` into the verdict.
    fn refuse(&mut self, mut are_errors: impl FnMut(&Problem) -> bool) {
        let errors = self.report.problems.extract_if(.., |problem| are_errors(problem));
        self.verdict.diagnostics.extend(errors.map(Finding::from));
    }

    fn accept(&mut self, compiled: &Compiled) {
        self.verdict.engine = compiled.compiler.to_string();
        if compiled.compiler.engine != Engine::DartSass && self.refuse_reached_keywords() {
            return;
        }
        // dart-sass reads nothing but UTF-8.
        let is_readable = compiled.diagnostics.iter().all(|it| it.code != Code::InvalidEncoding);
        self.verdict.diagnostics.extend(compiled.diagnostics.iter().cloned().map(Finding::from));
        self.warn(&compiled.messages);
        if is_readable {
            let (part, css) = self.subject.own_css(&compiled.css);
            self.verdict.warnings.extend(invented_functions(
                &self.context.view,
                &self.path,
                &self.report,
                compiled,
                &part,
            ));
            (self.verdict.ok, self.verdict.css) = (true, Some(css));
        }
    }

    /// The embedded engines let an unused keyword into `$args...`, and dart-sass does not. To learn
    /// whether such a call runs, it is compiled again with an argument that fails in any engine.
    fn refuse_reached_keywords(&mut self) -> bool {
        let problems = self.report.problems.iter();
        let keywords = problems.filter(|it| it.diagnostic.code == Code::UnknownArgument);
        let starts: Vec<usize> = keywords.map(|problem| problem.span.start).collect();
        if starts.is_empty() {
            return false;
        }
        let mut trapped = self.source.to_owned();
        for (at, start) in starts.into_iter().enumerate().rev() {
            trapped.insert_str(start, &format!("$stylescope-{at}: $stylescope-undefined, "));
        }
        let compilation = self.compile(&trapped, check_sass_quickly);
        let Err(error) = &*compilation else { return false };
        let (inner, outer) = (self.inner_line_of(&error.stack), self.line_of(&error.stack));
        let lines = Lines::new(self.source);
        self.refuse(|problem| Some(lines.line_of(problem.span.start)) == inner);
        for finding in &mut self.verdict.diagnostics {
            finding.diagnostic.line = outer;
        }
        !self.verdict.diagnostics.is_empty()
    }

    fn fail(&mut self, error: &CompileError) {
        if let Some(compiler) = &error.compiler {
            self.verdict.engine = compiler.to_string();
        }
        let (inner, line) = (self.inner_line_of(&error.stack), self.line_of(&error.stack));
        let mut diagnostic = (*error.diagnostic).clone();
        let is_inside = error.stack.first().is_none_or(|place| place.file == self.path);
        if let (false, Some(file), Some(at)) = (is_inside, &diagnostic.file, diagnostic.line) {
            diagnostic.message = format!("{} (at {file}:{at})", diagnostic.message);
        }
        let is_here = self.subject.is_alone()
            || diagnostic.file == Some(self.context.view.display(&self.path));
        (diagnostic.file, diagnostic.line) = (None, line.or(diagnostic.line.filter(|_| is_here)));

        let is_error_rule = diagnostic.message.starts_with(['"', '\'']);
        let is_sass_error = diagnostic.code == Code::CompileFailed && !is_error_rule;
        let known = self.verdict.diagnostics.len();
        // The index explains the error better, if it foresaw it.
        self.refuse(|problem| is_sass_error && inner.is_some() && problem.diagnostic.line == inner);
        for finding in &mut self.verdict.diagnostics[known..] {
            finding.diagnostic.line = line;
        }
        let is_explained = self.verdict.diagnostics.iter().any(|it| it.diagnostic.line == line);
        if !(is_explained && is_sass_error) {
            self.verdict.diagnostics.push(diagnostic.into());
        }
        self.refuse(is_probable);
        self.verdict.diagnostics.sort_by_key(|finding| finding.diagnostic.line);
        self.verdict.diagnostics.extend(error.diagnostics.iter().cloned().map(Finding::from));
        self.warn(&error.messages);
    }

    fn warn(&mut self, messages: &[Message]) {
        for message in messages.iter().filter(|message| message.kind == MessageKind::Warn) {
            let mut warning = Diagnostic::of(Code::SassWarning, &message.text);
            warning.line = self.line_of(&message.stack);
            if warning.line.is_some() || self.subject.is_alone() {
                self.verdict.warnings.push(warning.into());
            }
        }
    }

    fn finish(mut self) -> ScssCheck {
        if !self.verdict.ok {
            self.refuse(is_probable);
        }
        let unreached = self.report.problems.into_iter();
        let unreached = unreached.filter(|problem| problem.certainty == Certainty::IfReached);
        self.verdict.warnings.extend(unreached.map(|mut problem| {
            problem.diagnostic.message += " This is an error as soon as its block runs.";
            Finding::from(problem)
        }));
        let mut seen = FxHashSet::default();
        self.verdict.warnings.retain(|warning| seen.insert(warning.diagnostic.clone()));
        self.verdict.warnings.sort_by_key(|warning| warning.diagnostic.line);
        self.verdict
    }

    /// The line of the source that leads to the innermost place of a stack.
    fn line_of(&self, stack: &[Place]) -> Option<u32> {
        stack.iter().rfind(|place| place.file == self.path).map(|place| place.line)
    }

    /// The last line of the source on the way there.
    fn inner_line_of(&self, stack: &[Place]) -> Option<u32> {
        stack.iter().find(|place| place.file == self.path).map(|place| place.line)
    }
}

/// Whether a problem counts as an error once the source is known to have one.
fn is_probable(problem: &Problem) -> bool {
    matches!(problem.certainty, Certainty::UnlessNewer | Certainty::UnlessRedeclared)
}
