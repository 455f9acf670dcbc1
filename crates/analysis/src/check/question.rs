//! `check_scss`: which compile a source is judged in, and what can be vouched for.

use std::path::{Path, PathBuf};

use stylescope_model::library::{BuildRole, role_of};
use stylescope_model::sass::{Prelude, ROOT_SNIPPET, build_resolver, sass_prelude};
use stylescope_model::{Context, Error};
use stylescope_project::doubt::Doubts;
use stylescope_project::limits::{MAX_BYTES, MAX_MEGABYTES};
use stylescope_project::{Code, Diagnostic, ReadErrorKind};
use stylescope_scss_index::{Index, Input, Report, Resolver};

use super::answer::{CheckScss, ScssCheck};
use super::judge::judge;
use super::subject::Subject;

pub(crate) fn check_scss(context: &Context, args: &CheckScss) -> Result<ScssCheck, Error> {
    if args.source.len() > MAX_BYTES {
        let message = format!("`source` is larger than {MAX_MEGABYTES} MB.");
        return Err(Error::of(Code::TooLarge, message));
    }
    let path = snippet_path(context, args.file.as_deref())?;
    let source = args.source.trim_start_matches('\u{feff}');
    let check = match role_of(context, &path)? {
        BuildRole::Entry => check_alone(context, &path, source, Prelude::With),
        BuildRole::NewPartial => check_new_partial(context, &path, source),
        BuildRole::Module(entry) => {
            let report = report_alone(context, &path, source, Prelude::Without)?;
            check_within(context, &path, source, entry.input(), report)
        }
        BuildRole::Imported(entry) => {
            let report = entry.check(&context.with_files([(&path, source)]), &path)?;
            check_within(context, &path, source, entry.input(), report)
        }
    };
    Ok(gated(check?))
}

/// Withholds `ok` where the engine that gave it may not speak for the project's build.
fn gated(mut check: ScssCheck) -> ScssCheck {
    if check.ok {
        let doubts = Doubts::default().with(check.diagnostics.drain(..).map(|it| it.diagnostic));
        let verdict = doubts.verdict(false);
        (check.ok, check.incomplete) = (verdict.is_ok(), verdict.is_incomplete());
        check.diagnostics = doubts.into_diagnostics().into_iter().map(Into::into).collect();
    }
    check
}

/// A build gives `additionalData` only to its entries, and `@use` does not pass that on.
fn check_new_partial(context: &Context, path: &Path, source: &str) -> Result<ScssCheck, Error> {
    let mut check = check_alone(context, path, source, Prelude::Without)?;
    if let Some(data) = sass_prelude(context, path).filter(|_| !check.ok)
        && check_alone(context, path, source, Prelude::With)?.ok
        && let Some(first) = check.diagnostics.first_mut()
    {
        first.diagnostic.message = format!(
            "{} A partial that `@use` loads does not get the build's `additionalData`, so start it with that: `{}`",
            first.diagnostic.message,
            data.trim()
        );
    }
    Ok(check)
}

fn report_alone(
    context: &Context,
    path: &Path,
    source: &str,
    prelude: Prelude,
) -> Result<Report, Error> {
    let resolver = build_resolver(context, path)?;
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
    Ok(judge(context, Subject::Alone(prelude), path, source, report))
}

fn check_within(
    context: &Context,
    path: &Path,
    source: &str,
    input: Input,
    report: Report,
) -> Result<ScssCheck, Error> {
    let entry = context.view.display(input.path());
    let mut verdict = judge(context, Subject::Within(input), path, source, report);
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
