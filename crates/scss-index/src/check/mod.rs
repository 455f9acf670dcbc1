//! Checking a stylesheet against the index: every load and call at once, with no compile.

mod arguments;
mod calculations;
mod names;

use std::ops::Range;
use std::sync::Arc;

use stylescope_project::{Code, Diagnostic, suggest};

use crate::graph::{Graph, Loader, Position, ScopeId, builtin};
use crate::sheet::{Load, Reach, Reference, Statement, Target};
use crate::{Declaration, Kind, Sheet};

/// Past this many, further problems are not looked for.
const MOST_PROBLEMS: usize = 200;

/// What [`Index::check`](crate::Index::check) found.
///
/// Only a compile can say that a stylesheet is right: values and `@error` rules are not evaluated.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Report {
    /// In the order of the source.
    pub problems: Vec<Problem>,
    /// What could not be read, the source itself included. Names that it may hide are not checked.
    pub diagnostics: Vec<Diagnostic>,
    /// The calls of functions that nothing declares. Sass leaves those in the CSS.
    pub plain_calls: Vec<PlainCall>,
    functions: Vec<String>,
}

impl Report {
    /// The Sass functions, with their namespaces, that an unknown one in the source may stand for.
    #[doc(hidden)]
    pub fn nearest_functions(&self, name: &str) -> Vec<String> {
        let bare = |function: &'_ str| function.rsplit('.').next().unwrap_or_default().to_owned();
        let near = suggest::nearest(name, self.functions.iter().map(|function| bare(function)));
        let qualify = |name: String| self.functions.iter().find(|it| bare(it) == name).cloned();
        near.into_iter().filter_map(qualify).collect()
    }
}

/// A load or a call that Sass refuses.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Problem {
    /// What is wrong, at the line where dart-sass stops. It names no file.
    pub diagnostic: Diagnostic,
    /// The bytes of the source that are at fault.
    pub span: Range<usize>,
    /// Whether it is sure to stop a compile.
    pub certainty: Certainty,
    /// The member that it names in vain, without any namespace.
    #[doc(hidden)]
    pub unknown: Option<(Kind, String)>,
}

/// What it takes for a [`Problem`] to stop a compile.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Certainty {
    /// Nothing: the stylesheet does not compile.
    Proven,
    /// A version of Sass whose built-in modules have no more than those that the index knows.
    UnlessNewer,
    /// That no block around the `@import` of its file, and no later file, declares the name.
    UnlessRedeclared,
    /// That its block runs: it is under a condition, or in a mixin, a function or a content block.
    IfReached,
    /// That it is reached, by a recent dart-sass. Older releases take it, and so does sasso.
    IfStrict,
}

/// A call of a function that is neither declared nor Sass's own.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct PlainCall {
    /// The function.
    pub name: String,
    /// The line, counted from 1.
    pub line: u32,
    /// The bytes of the name.
    pub span: Range<usize>,
}

pub(crate) fn run(mut loader: Loader, sheet: Arc<Sheet>, prelude: Option<Arc<Sheet>>) -> Report {
    let mut report = Report::default();
    let at = loader.begin(sheet, prelude);
    for statement in &at.sheet.statements {
        if !statement.is_deferred() {
            Checker::new(&loader.graph, &at, &mut report).before(statement);
        }
        let outcome = loader.step(&at, statement);
        if let Some(load) = statement.load() {
            Checker::new(&loader.graph, &at, &mut report).load(load, outcome);
        }
    }
    // A body sees the members that its module has when it is called, so at most the final ones.
    let mut checker = Checker::new(&loader.graph, &at, &mut report);
    let deferred = at.sheet.statements.iter().filter(|statement| statement.is_deferred());
    deferred.flat_map(Statement::references).for_each(|reference| checker.reference(reference));
    report.functions = checker.functions();
    report.problems.sort_by_key(|problem| problem.span.start);
    let module = loader.end(&at);
    report.diagnostics = loader.graph.problems(&[module]);
    report
}

/// Checks the calls of an imported file against the names that its module ends with.
pub(crate) fn run_imported(graph: &Graph, sheet: &Sheet, scope: ScopeId) -> Report {
    let mut report = Report::default();
    let mut checker = Checker { graph, sheet, scope, report: &mut report };
    sheet.references().for_each(|reference| checker.reference(reference));
    report.functions = checker.functions();
    report.problems.sort_by_key(|problem| problem.span.start);
    for problem in report.problems.iter_mut().filter(|it| it.certainty == Certainty::Proven) {
        problem.certainty = Certainty::UnlessRedeclared;
    }
    report
}

struct Checker<'a> {
    graph: &'a Graph,
    sheet: &'a Sheet,
    scope: ScopeId,
    report: &'a mut Report,
}

/// A problem before its certainty is known.
struct Fault {
    code: Code,
    message: String,
    suggestions: Vec<String>,
    span: Range<usize>,
    unknown: Option<(Kind, String)>,
}

impl Fault {
    fn new(code: Code, message: String, span: &Range<usize>) -> Self {
        Self { code, message, suggestions: Vec::new(), span: span.clone(), unknown: None }
    }

    fn naming(self, kind: Kind, name: &str) -> Self {
        Self { unknown: Some((kind, name.to_owned())), ..self }
    }

    /// Offers the `names` that are nearest to `wrong`.
    fn offering<S: AsRef<str>>(mut self, wrong: &str, names: impl IntoIterator<Item = S>) -> Self {
        self.suggestions = suggest::nearest(wrong, names);
        self.message += &suggest::did_you_mean(&self.suggestions);
        self
    }
}

impl<'a> Checker<'a> {
    fn new(graph: &'a Graph, at: &'a Position, report: &'a mut Report) -> Self {
        Self { graph, sheet: &at.sheet, scope: at.scope, report }
    }

    fn is_full(&self) -> bool {
        self.report.problems.len() >= MOST_PROBLEMS
    }

    fn add(&mut self, fault: Fault, line: u32, certainty: Certainty) {
        let diagnostic =
            Diagnostic::of(fault.code, fault.message).at_line(line).suggesting(fault.suggestions);
        self.report.problems.push(Problem {
            diagnostic,
            span: fault.span,
            certainty,
            unknown: fault.unknown,
        });
    }

    /// Checks what Sass evaluates before a statement takes effect.
    fn before(&mut self, statement: &Statement) {
        statement.references().for_each(|reference| self.reference(reference));
        if let Statement::Declare(declaration) = statement {
            self.assignment(declaration);
        }
    }

    fn assignment(&mut self, declaration: &Declaration) {
        let Target::Module { namespace, is_conditional: false } = &declaration.target else {
            return;
        };
        let (kind, name, span) = (Kind::Variable, declaration.name(), &declaration.span);
        if self.graph.lookup(self.scope, Some(namespace), kind, name).is_none()
            && !self.is_full()
            && let Some(fault) = self.unknown(Some(namespace), kind, name, span)
        {
            self.add(fault, declaration.line(), Certainty::Proven);
        }
    }

    fn load(&mut self, load: &Load, outcome: Result<(), Diagnostic>) {
        if let Err(mut diagnostic) = outcome {
            let is_builtin = load.url.starts_with("sass:");
            let certainty = match Code::named(&diagnostic.code) {
                // Those are the index's limits, and none of Sass's.
                Some(Code::TooDeep | Code::TooLarge) => return,
                _ if is_builtin => Certainty::UnlessNewer,
                _ => Certainty::Proven,
            };
            diagnostic.file = None;
            let span = load.span.clone();
            return self.report.problems.push(Problem {
                diagnostic,
                span,
                certainty,
                unknown: None,
            });
        }
        for variable in &load.configuration {
            if !self.is_full()
                && let Some(fault) = self.unconfigurable(load, variable)
            {
                self.add(fault, variable.line(), Certainty::Proven);
            }
        }
    }

    fn reference(&mut self, reference: &Reference) {
        let Reference { kind, namespace, name, line, .. } = reference;
        if reference.reach == Reach::Guarded || self.is_full() {
            return;
        }
        let (faults, module) = match self.graph.resolve(self.scope, reference) {
            Some(_) if *kind == Kind::Variable => return,
            Some(binding) => {
                let faults = arguments::check(self.graph, binding, reference);
                (faults, Some(self.graph[binding.slot].module))
            }
            None if *kind == Kind::Function && namespace.is_none() => {
                let (span, name) = (name.span.clone(), name.text.clone());
                if calculations::has_unspaced_operator(&name, &self.sheet.text[span.end..]) {
                    let message = format!("In `{name}()`, `+` and `-` need a space on each side.");
                    self.add(
                        Fault::new(Code::CompileFailed, message, &span),
                        *line,
                        Certainty::IfStrict,
                    );
                }
                return self.report.plain_calls.push(PlainCall { name, line: *line, span });
            }
            None => {
                let fault = self.unknown(namespace.as_deref(), *kind, &name.text, &name.span);
                let namespaces = &self.graph[self.scope].namespaces;
                let module = namespace.as_ref().and_then(|name| *namespaces.get(name)?);
                (Vec::from_iter(fault), module)
            }
        };
        let certainty = match module {
            _ if reference.reach != Reach::Always => Certainty::IfReached,
            Some(id) if builtin::is_module(&self.graph[id].path) => Certainty::UnlessNewer,
            // A file that could not be read may declare the name again.
            Some(_) if namespace.is_none() && self.is_partial() => return,
            _ => Certainty::Proven,
        };
        for fault in faults {
            self.add(fault, *line, certainty);
        }
    }

    fn is_partial(&self) -> bool {
        self.graph[self.graph[self.scope].module].is_partial
    }

    /// Every function that the source can call, as it would write it.
    fn functions(&self) -> Vec<String> {
        let namespaces = self.graph[self.scope].namespaces.keys().map(|name| Some(name.as_str()));
        let mut functions = Vec::new();
        for namespace in std::iter::once(None).chain(namespaces) {
            functions.extend(self.names(namespace, Kind::Function).map(|name| match namespace {
                Some(namespace) => format!("{namespace}.{name}"),
                None => name.to_owned(),
            }));
        }
        functions.extend(builtin::GLOBAL_FUNCTIONS.split_whitespace().map(str::to_owned));
        functions
    }

    fn names(&self, namespace: Option<&str>, kind: Kind) -> impl Iterator<Item = &'a str> {
        let tables = self.graph.visible(self.scope, namespace);
        tables.flat_map(move |names| names.of(kind)).map(|binding| &*binding.name)
    }
}
