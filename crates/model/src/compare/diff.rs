//! A second evaluation, compared with the first.

use std::path::PathBuf;
use std::thread;

use stylescope_project::doubt::{Doubt, Reach};
use stylescope_project::{Code, Diagnostic, FileKind, View};

use super::changes::Changes;
use super::comparison::Comparison;
use super::history::{EarlierTexts, Revision};
use super::unfollowed::unfollowed_changes;
use crate::library::sass_variables;
use crate::themes::{
    Candidate, Family, TokenModel, Validated, is_failure, token_model, token_model_for,
};
use crate::{Context, Error};

/// As much as a tool's own thread has.
const STACK_BYTES: usize = 16 << 20;

/// What an edit changes, and how the theme stands after it.
#[derive(Debug)]
pub struct Compared {
    /// What changes. Its `summary` is left empty.
    pub changes: Changes,
    /// The errors after the edit, and all that could not be compared.
    pub after: Validated,
}

/// The tokens, classes and pairings that a candidate would change, and the errors that it would have.
pub fn diff_theme(context: &Context, candidate: &Candidate) -> Result<Compared, Error> {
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
pub fn diff_theme_since(context: &Context, earlier: &EarlierTexts) -> Result<Compared, Error> {
    since(context, earlier, Vec::new(), View::clone)
}

/// What has happened to the theme since the current branch left a git `reference`.
///
/// The configs and token scripts of that commit are run, confined, as the present ones are.
pub fn diff_theme_against(context: &Context, reference: &str) -> Result<Compared, Error> {
    let Revision { texts, doubts } = Revision::at(context.view.root(), reference)?;
    since(context, &texts, doubts, View::of_history)
}

fn since(
    context: &Context,
    earlier: &EarlierTexts,
    notes: Vec<Diagnostic>,
    earlier_view: fn(&View) -> View,
) -> Result<Compared, Error> {
    let is_script = |path: &str| FileKind::of(path) == FileKind::Script;
    let after = token_model(context)?;
    let imports = after.refract().map(|refract| &refract.imports[..]).unwrap_or_default();
    let is_config = |path: &str| is_script(path) && imports.contains(&context.view.absolute(path));
    let compared = || earlier.iter().filter(|(path, _)| !is_config(path));
    let added = compared().filter(|(_, text)| text.is_none()).map(|(path, _)| path);
    let texts = compared().filter_map(|(path, text)| Some((path, text.as_ref()?)));
    let overlaid = context.through(&context.view.without(added)).with_files(texts);
    let before = token_model(&context.through(&earlier_view(&overlaid.view)))?;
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
    let unfollowed = unfollowed_changes([&before, &after], earlier);
    compare(&before, &after, unseen.chain(unbuilt).chain(unfollowed).chain(notes).collect())
}

fn compare(
    before: &TokenModel,
    after: &TokenModel,
    notes: Vec<Diagnostic>,
) -> Result<Compared, Error> {
    let validation =
        while_evaluating_variables([before, after], || after.validate(Some(before), Vec::new()));

    let is_unbuilt = after.refract().is_some_and(|it| it.theme.is_none())
        && before.refract().is_some_and(|it| it.theme.is_some());
    let changes =
        if is_unbuilt { Changes::default() } else { Comparison::new(before, after).changes()? };
    let has_token_changes = !changes.tokens.is_empty();
    // An unread source that has not changed hides only what follows from the tokens that have.
    let reaches = |doubt: Doubt<'_>| {
        let file = doubt.diagnostic.file.as_ref().map(|file| after.context().view.absolute(file));
        let is_changed = |path: PathBuf| {
            [before, after].iter().any(|it| it.context().view.is_unsaved(&path))
                || !before.context().view.is_file(&path)
        };
        // A script that did not run may import a file that has changed.
        let is_script = file.as_ref().is_some_and(|it| FileKind::of(it) == FileKind::Script)
            && *doubt.reach == Reach::Tokens;
        has_token_changes
            || *doubt.reach == Reach::Everything
            || is_script
            || file.is_some_and(is_changed)
    };
    let mut doubts = validation
        .doubts
        .reaching(reaches)
        .with(notes)
        .with(after.blind_spots(before, &changes.tokens));
    if before.is_stale() {
        doubts = doubts.with(before.diagnostics());
    }
    let stale = before.is_stale() || validation.stale;
    Ok(Compared { changes, after: Validated { targets: validation.targets, stale, doubts } })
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
