//! One run of a refract config in Node.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use serde::{Deserialize, Serialize};
use serde_json::Value;
use stylescope_frontend::explain_thrown;
use stylescope_project::cache::Cache;
use stylescope_project::doubt::Reach;
use stylescope_project::package::Package;
use stylescope_project::process::{NoQuestion, Ran, RunError, Thrown};
use stylescope_project::{Code, Diagnostic, View};

use super::built::{RefractTarget, RefractTheme};
use super::places::Keys;
use crate::Context;

pub(super) const PACKAGE: &str = "@theme-registry/refract";

const NOT_BUILT: &str = "The refract theme was not built";

/// What takes the place of the config's own raw theme. The default changes nothing.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize)]
pub(super) struct ThemeEdit {
    pub(super) theme: Option<Value>,
    pub(super) set: Vec<(String, String)>,
}

#[derive(Debug, Default)]
pub(super) struct RefractRun {
    /// From the targets that build.
    pub(super) theme: Option<Arc<RefractTheme>>,
    pub(super) targets: Vec<RefractTarget>,
    /// Whether refract was reached, so that `targets` are the config's own.
    pub(super) has_run: bool,
    pub(super) warnings: Vec<Diagnostic>,
    pub(super) imports: Vec<PathBuf>,
    /// refract's own comparison of the config's theme with the candidate.
    pub(super) diff: Option<Value>,
}

#[derive(Serialize)]
struct ScriptInput<'a> {
    config: Option<&'a Path>,
    #[serde(flatten)]
    candidate: &'a ThemeEdit,
}

#[derive(Deserialize)]
struct ScriptOutput {
    files: Vec<PathBuf>,
    thrown: Option<Thrown>,
    #[serde(default)]
    verdicts: Vec<TargetReport>,
    theme: Option<RefractTheme>,
    diff: Option<Value>,
}

#[derive(Deserialize)]
struct TargetReport {
    name: String,
    code: Option<String>,
    errors: Vec<String>,
}

/// Builds `candidate` with the targets of `config`, or with refract's core alone.
pub(super) fn run_refract(
    context: &Context,
    config: Option<&Path>,
    candidate: &ThemeEdit,
) -> Arc<RefractRun> {
    type Runs = Cache<(Option<PathBuf>, ThemeEdit), RefractRun>;
    static SAVED: Runs = Cache::new(4);
    static CANDIDATES: Runs = Cache::new(8);
    let runs = if *candidate == ThemeEdit::default() { &SAVED } else { &CANDIDATES };
    let key = (config.map(Path::to_path_buf), candidate.clone());
    runs.get_alone(&context.view, &key, |view| {
        let file = config.map_or_else(|| "core".to_owned(), |path| view.display(path));
        let failed = |error: Diagnostic, imports| RefractRun {
            targets: vec![RefractTarget { name: file.clone(), errors: vec![error] }],
            imports,
            ..RefractRun::default()
        };
        // Without a config, none of the project's scripts asks for refract.
        let is_undeclared = config.is_none()
            && Package::find(view, PACKAGE, view.root()).is_some()
            && Package::find_to_run(view, PACKAGE, view.root()).is_none();
        if is_undeclared {
            return failed(Package::not_declared(PACKAGE, NOT_BUILT), Vec::new());
        }
        match evaluate_refract(&context.through(view), config, candidate) {
            Ok(Ran { output: ScriptOutput { thrown: Some(thrown), files, .. }, .. }) => {
                failed(explain(view, &thrown, &files, config), files)
            }
            Ok(Ran { output, doubts, .. }) => {
                let mut run = built(view, output, &file, candidate);
                run.warnings.extend(doubts);
                run
            }
            Err(error) => {
                let diagnostic = error.diagnostic(NOT_BUILT);
                let diagnostic =
                    if config.is_some() { diagnostic.in_file(&file) } else { diagnostic };
                failed(diagnostic, config.into_iter().map(Path::to_path_buf).collect())
            }
        }
    })
}

fn evaluate_refract(
    context: &Context,
    config: Option<&Path>,
    candidate: &ThemeEdit,
) -> Result<Ran<ScriptOutput>, RunError> {
    // A cache keeps runs of one key apart, but not a candidate's, nor those either side of a reload.
    static RUNNING: Mutex<()> = Mutex::new(());
    let _turn = RUNNING.lock().unwrap_or_else(PoisonError::into_inner);
    let view = &context.view;
    view.control().set_activity("running the refract config");
    context.node().run(
        view,
        config.and_then(Path::parent).unwrap_or(view.root()),
        context.deadline(),
        include_str!("evaluate.mjs"),
        &ScriptInput { config, candidate },
        |question: NoQuestion| question,
    )
}

/// Why the config did not run, and what to do.
fn explain(view: &View, thrown: &Thrown, files: &[PathBuf], config: Option<&Path>) -> Diagnostic {
    let folder = config.and_then(Path::parent).unwrap_or(view.root());
    let mut diagnostic = match thrown.missing_package() {
        Some(name) => not_installed(view, name, folder),
        None => explain_thrown(view, thrown, NOT_BUILT, files),
    };
    diagnostic.file = diagnostic.file.or_else(|| config.map(|path| view.display(path)));
    diagnostic
}

fn not_installed(view: &View, name: &str, folder: &Path) -> Diagnostic {
    if let Some(package) = Package::holding(view, folder).filter(|package| package.declares(name)) {
        return package.not_installed(view, &[name.to_owned()]);
    }
    let lacks_refract = name != PACKAGE && Package::find(view, PACKAGE, folder).is_none();
    let wanted = if lacks_refract { format!("{name} {PACKAGE}") } else { name.to_owned() };
    let message = format!(
        "{NOT_BUILT}: `{name}` is not installed. Run `npm install --save-dev {wanted}` in the project."
    );
    Diagnostic::of(Code::NotInstalled, message)
}

fn built(view: &View, mut output: ScriptOutput, file: &str, candidate: &ThemeEdit) -> RefractRun {
    output.files.retain(|path| view.is_file(path));
    let keys = Keys::read(view, &output.files);
    let mut warnings = Vec::new();
    let mut unapplied = Vec::new();
    if let Some(theme) = &mut output.theme {
        for token in &mut theme.tokens {
            (token.file, token.line) =
                keys.place_of(&token.name).unwrap_or_else(|| (file.to_owned(), 1));
        }
        warnings.extend(unvalued(theme).map(|warning| warning.in_file(file)));
        unapplied.extend(candidate.set.iter().filter_map(|(name, _)| not_set(theme, name)));
    }
    let target = |TargetReport { name, code, errors }| {
        let code = code.unwrap_or_else(|| Code::CompileFailed.into());
        let error = |message: String| {
            #[expect(clippy::disallowed_methods, reason = "refract has codes of its own")]
            let error = Diagnostic::new(&code, &message);
            if *candidate != ThemeEdit::default() {
                return error;
            }
            match keys.place_in_message(&message) {
                Some((file, line)) => error.in_file(file).at_line(line),
                None => error.in_file(file),
            }
        };
        RefractTarget {
            name,
            errors: errors.into_iter().map(error).chain(unapplied.clone()).collect(),
        }
    };
    RefractRun {
        targets: output.verdicts.into_iter().map(target).collect(),
        theme: output.theme.map(Arc::new),
        has_run: true,
        warnings,
        imports: output.files,
        diff: output.diff,
    }
}

/// Names the tokens that only emitted CSS could give a value.
fn unvalued(theme: &RefractTheme) -> Option<Diagnostic> {
    let is_listed = |path: &str| theme.tokens.iter().any(|token| token.name == path);
    let composites = theme.own.tokens.iter().filter(|token| token.value.is_none());
    let names: Vec<_> =
        composites.map(|token| &*token.path).filter(|path| !is_listed(path)).collect();
    (!names.is_empty()).then(|| {
        let message = format!(
            "No refract target emits a custom property for `{}`, so no value is known. Add a CSS target that is not `inline`.",
            names.join("`, `")
        );
        Diagnostic::of(Code::UnknownValue, message).reaching(Reach::Names)
    })
}

/// The error for a token that did not take the value that it was given.
fn not_set(theme: &RefractTheme, name: &str) -> Option<Diagnostic> {
    let token = theme.tokens.iter().find(|token| token.name == name);
    if let Some(broken) = theme
        .tokens
        .iter()
        .find(|token| token.name.starts_with(name) && token.value.starts_with("NaN"))
    {
        let message = format!(
            "refract cannot compute `{}` from the new `{name}`. Give a number of pixels.",
            broken.name
        );
        return Some(Diagnostic::of(Code::InvalidValue, message));
    }
    token.is_none_or(|token| token.derived_from.is_some()).then(|| {
        let message = format!(
            "refract computes `{name}`, so it cannot be set by itself. Set the token that it derives from, or pass the whole raw theme as `theme`."
        );
        Diagnostic::of(Code::UnsupportedCandidate, message)
    })
}
