//! `diff_theme`: a second evaluation, compared with the first.

use std::thread;

use indexmap::IndexMap;
use serde::Serialize;
use stylescope_project::{Code, Diagnostic, FileKind};

use super::changes::Changes;
use super::comparison::Comparison;
use crate::library::sass_variables;
use crate::plural::counted;
use crate::themes::{
    Candidate, Family, TargetVerdict, TokenModel, caveat, is_failure, token_model, token_model_for,
};
use crate::{Context, Error};

/// As much as a tool's own thread has.
const STACK_BYTES: usize = 16 << 20;

/// What an edit does to the theme.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct ThemeDiff {
    /// The changes and the verdict, in a few sentences.
    pub summary: String,
    /// Whether no target has an error after the edit.
    pub ok: bool,
    /// What changes.
    pub diff: Changes,
    /// The errors after the edit, as `validate_theme` gives them.
    pub targets: Vec<TargetVerdict>,
    /// Whether a broken source is represented by its last good tokens.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub stale: bool,
    /// What the comparison could not see.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub diagnostics: Vec<Diagnostic>,
}

/// The tokens, classes and pairings that a candidate would change, and the errors that it would have.
pub fn diff_theme(context: &Context, candidate: &Candidate) -> Result<ThemeDiff, Error> {
    let before = token_model_for(context, candidate.entry.as_deref())?;
    let after = candidate.evaluate(&before)?.ok_or_else(|| {
        Error::invalid_argument(
            "There is nothing to compare. Pass one of `set`, `files`, `css` and `theme`.",
        )
    })?;
    compare(&before, &after, after.candidate_notes(&before, candidate))
}

/// What has happened to the theme since some files had these `earlier` texts. A file that did not exist has none.
///
/// Earlier scripts are never run, so a change to a refract config is a diagnostic.
pub fn diff_theme_since(
    context: &Context,
    earlier: &IndexMap<String, Option<String>>,
) -> Result<ThemeDiff, Error> {
    let is_script = |path: &str| FileKind::of(path) == FileKind::Script;
    let after = token_model(context)?;
    let imports = after.refract().map(|refract| &refract.imports[..]).unwrap_or_default();
    let is_config = |path: &str| is_script(path) && imports.contains(&context.view.absolute(path));
    let compared = || earlier.iter().filter(|(path, _)| !is_config(path));
    let added = compared().filter(|(_, text)| text.is_none()).map(|(path, _)| path);
    let texts = compared().filter_map(|(path, text)| Some((path, text.as_ref()?)));
    let before = token_model(&context.through(&context.view.without(added)).with_files(texts))?;
    // The earlier files are read first, or a file that was broken then would fall back on them.
    let [mut unbuilt, present] = [&before, &after].map(|model| {
        for family in Family::THEMED {
            model.part(family);
        }
        model.diagnostics()
    });
    let unseen = earlier.keys().filter(|path| is_config(path)).map(|path| {
        let message = format!("`{path}` has changed, and its earlier text is never run, so what it does to the refract theme is left out.");
        Diagnostic::of(Code::UnsupportedCandidate, message).in_file(path)
    });
    unbuilt.retain(|it| is_failure(it) && !present.contains(it));
    for failure in &mut unbuilt {
        failure
            .message
            .insert_str(0, "Before the change, this was broken, so its tokens seem to be added: ");
    }
    compare(&before, &after, unseen.chain(unbuilt).collect())
}

fn compare(
    before: &TokenModel,
    after: &TokenModel,
    notes: Vec<Diagnostic>,
) -> Result<ThemeDiff, Error> {
    let validation =
        while_evaluating_variables([before, after], || after.validate(Some(before), Vec::new()));
    let mut diagnostics = [validation.diagnostics, notes].concat();
    let is_unbuilt = after.refract().is_some_and(|it| it.theme.is_none())
        && before.refract().is_some_and(|it| it.theme.is_some());
    let mut diff =
        if is_unbuilt { Changes::default() } else { Comparison::new(before, after).changes()? };
    diff.summary = diff.count();
    diagnostics.extend(after.blind_spots(before, &diff.tokens));

    let stale = before.is_stale() || validation.stale;
    if before.is_stale() {
        diagnostics.extend(before.diagnostics());
    }
    Diagnostic::dedup(&mut diagnostics);
    let targets = validation.per_target;
    let errors = match targets.iter().map(|target| target.errors.len()).sum() {
        0 => String::new(),
        count => format!(
            " The result has {} (see `targets`), and what does not build is not compared.",
            counted(count, "error", "errors")
        ),
    };
    let summary = format!("{}{errors}{}", diff.summary, caveat(&diagnostics, stale));
    Ok(ThemeDiff { summary, ok: validation.ok && !stale, diff, targets, stale, diagnostics })
}

/// Does some work while threads fill the caches with each model's Sass variables, which take a compile of their own.
fn while_evaluating_variables<T>(models: [&TokenModel; 2], work: impl FnOnce() -> T) -> T {
    thread::scope(|scope| {
        let contexts = models.map(TokenModel::context);
        let is_edited = contexts.iter().any(|it| it.view.has_overlay());
        for context in contexts.into_iter().filter(|_| is_edited) {
            // What a thread that cannot start would have evaluated is evaluated later.
            _ = thread::Builder::new()
                .stack_size(STACK_BYTES)
                .spawn_scoped(scope, || drop(sass_variables(context, None)));
        }
        work()
    })
}
