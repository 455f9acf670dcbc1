//! Would dart-sass compile this? The index is asked first, and then an engine.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashSet;
use stylescope_cascade::ParseOptions;
use stylescope_model::Context;
use stylescope_model::library::loading_advice;
use stylescope_model::sass::{Compilation, check_sass, check_sass_quickly};
use stylescope_project::Location;
use stylescope_project::lines::Lines;
use stylescope_project::{Code, Diagnostic};
use stylescope_scss_index::{
    Cause, Certainty, CompileError, Compiled, Engine, Message, MessageKind, Place, Problem, Report,
    Sheet,
};

use super::answer::ScssCheck;
use super::finding::Finding;
use super::invented::invented_functions;
use super::own_css::own_css;
use super::subject::{Compiler, Subject};

/// The verdict on `source` as the file at `path`, of which the index has given its `report`.
pub(super) fn judge(
    context: &Context,
    subject: Subject,
    path: &Path,
    source: &str,
    report: Report,
) -> ScssCheck {
    Check { context, subject, path: path.into(), source, report, verdict: ScssCheck::default() }
        .run()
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

impl Check<'_> {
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
        self.verdict.diagnostics.extend(errors.map(|it| advised(self.context, &self.path, it)));
    }

    fn accept(&mut self, compiled: &Compiled) {
        self.verdict.engine = compiled.compiler.to_string();
        if compiled.compiler.engine != Engine::DartSass && self.refuse_reached_slips() {
            return;
        }
        // dart-sass reads nothing but UTF-8.
        let is_readable = compiled.diagnostics.iter().all(|it| it.code != Code::InvalidEncoding);
        self.verdict.diagnostics.extend(compiled.diagnostics.iter().cloned().map(Finding::from));
        self.warn(&compiled.messages);
        if is_readable {
            let (part, css) = self.subject.part_of(&compiled.css);
            self.verdict.warnings.extend(invented_functions(
                self.context,
                &self.path,
                &self.report,
                compiled,
                &part,
            ));
            let mut dropped = self.dropped(compiled);
            // An invented function is why its declaration is dropped.
            dropped.retain(|it| {
                self.verdict
                    .warnings
                    .iter()
                    .all(|known| known.diagnostic.line != it.diagnostic.line)
            });
            self.verdict.warnings.extend(dropped);
            self.verdict.own_css = self.own_part(compiled, &css);
            (self.verdict.ok, self.verdict.css) = (true, Some(css));
        }
    }

    /// What a browser would drop of the CSS that the snippet's own lines make.
    fn dropped(&self, compiled: &Compiled) -> Vec<Finding> {
        let name = self.context.view.display(&self.path);
        let origin = |line| {
            let own = compiled.lines.origin(line).filter(|it| it.file == self.path);
            Some(own.map_or_else(|| Location::new("", line), |it| Location::new(&*name, it.line)))
        };
        let mut options = ParseOptions::default();
        options.origin = Some(&origin);
        let findings = stylescope_lint::check_sheet(
            self.context,
            &stylescope_cascade::Sheet::parse_with(&name, &compiled.css, &options),
        );
        findings.into_iter().map(|it| Diagnostic::from(it).into()).collect()
    }

    /// What the source itself writes of `css`, where the modules that it loads write more.
    fn own_part(&self, compiled: &Compiled, css: &str) -> Option<String> {
        let lines = (1..).take(compiled.css.lines().count());
        let mut origins = lines.filter_map(|line| compiled.lines.origin(line));
        origins.find(|origin| origin.file != self.path)?;
        // Only `additionalData` loads anything, where the source does not.
        let loads = Sheet::parse(&self.path, self.source).loads_alone();
        let loads = loads.or_else(|| self.subject.is_alone().then(String::new))?;
        let loaded = self.compile(&loads, check_sass);
        own_css(css, &self.subject.part_of(&loaded.as_ref().as_ref().ok()?.css).1)
    }

    /// The embedded engines let an unused keyword into `$args...`, and an operator without spaces
    /// into `min()`, and dart-sass does neither. To learn whether such a call runs, it is compiled
    /// again with an expression that fails in any engine.
    fn refuse_reached_slips(&mut self) -> bool {
        let trap = |(at, problem): (usize, &Problem)| {
            let text = match problem.certainty {
                Certainty::IfStrict => "$stylescope-undefined + ".to_owned(),
                _ if problem.diagnostic.code == Code::UnknownArgument => {
                    format!("$stylescope-{at}: $stylescope-undefined, ")
                }
                _ => return None,
            };
            Some((problem.span.start, text))
        };
        let traps: Vec<_> = self.report.problems.iter().enumerate().filter_map(trap).collect();
        if traps.is_empty() {
            return false;
        }
        let mut trapped = self.source.to_owned();
        traps.iter().rev().for_each(|(start, text)| trapped.insert_str(*start, text));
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

        let is_sass_error =
            diagnostic.code == Code::CompileFailed && error.cause != Cause::ErrorRule;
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
            advised(self.context, &self.path, problem)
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

/// A problem, with the rule that would load the member that it lacks.
fn advised(context: &Context, path: &Path, mut problem: Problem) -> Finding {
    let unknown = problem.unknown.as_ref();
    if let Some(advice) =
        unknown.and_then(|(kind, name)| loading_advice(context, path, *kind, name))
    {
        problem.diagnostic.message = format!("{} {advice}", problem.diagnostic.message);
    }
    problem.into()
}

/// Whether a problem counts as an error once the source is known to have one.
fn is_probable(problem: &Problem) -> bool {
    matches!(problem.certainty, Certainty::UnlessNewer | Certainty::UnlessRedeclared)
}
