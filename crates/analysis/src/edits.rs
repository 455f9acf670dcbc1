//! `validate_theme`, `diff_theme` and `reload`: the verdicts on a theme and on an edit to it.

use rustc_hash::FxHashSet;
use serde::Serialize;
use stylescope_model::Error;
use stylescope_model::compare::{Changes, Compared, ContrastChange, Edit};
use stylescope_model::plural::counted;
use stylescope_model::themes::{TargetVerdict, TokenModel, Validated};
use stylescope_project::Diagnostic;
use stylescope_project::doubt::Doubts;

/// Whether a theme is free of errors.
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Validation {
    /// The verdict in a sentence.
    pub summary: String,
    /// Whether no target has an error, and nothing unread could hold one.
    pub ok: bool,
    /// Whether nothing is known to be wrong, and only a doubt withholds `ok`.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub incomplete: bool,
    /// Each refract target, each Sass entry, and the other sources together.
    pub per_target: Vec<TargetVerdict>,
    /// Whether a broken source is represented by its last good tokens.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub stale: bool,
    /// What leaves the verdict partial, and the faults of dependencies.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub diagnostics: Vec<Diagnostic>,
}

/// What an edit does to the theme.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct ThemeDiff {
    /// The changes and the verdict, in a few sentences.
    pub summary: String,
    /// Whether no target has an error after the edit, and all of the edit could be compared.
    pub ok: bool,
    /// Whether nothing is known to be wrong, and only a doubt withholds `ok`.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub incomplete: bool,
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

/// The sources have been read again.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Reloaded {
    /// Always true. What could not be read is in `diagnostics`.
    pub reloaded: bool,
    /// Whether a broken source is represented by its last good tokens.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub stale: bool,
    /// The sources that could not be used in full.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub diagnostics: Vec<Diagnostic>,
}

impl From<Validated> for Validation {
    fn from(validated: Validated) -> Self {
        let verdict = validated.verdict();
        let Validated { targets, stale, doubts } = validated;
        let summary = describe_errors(&targets, verdict.is_incomplete()) + caveat(&doubts, stale);
        Self {
            summary,
            ok: verdict.is_ok(),
            incomplete: verdict.is_incomplete(),
            per_target: targets,
            stale,
            diagnostics: doubts.into_diagnostics(),
        }
    }
}

impl ThemeDiff {
    /// Adds what an `edit` to the project's files restyles.
    pub(crate) fn with_elements(
        mut compared: Compared,
        edit: Option<&Edit>,
        entry: Option<&str>,
    ) -> Result<Self, Error> {
        let builds = compared.after.targets.iter().all(|target| target.ok);
        let restyling = edit
            .filter(|_| builds)
            .map(|edit| stylescope_lint::restyle(edit, entry))
            .transpose()?
            .flatten();
        compared.changes.elements =
            restyling.filter(|it| it.unknown.is_none()).map(|it| it.elements);
        Ok(compared.into())
    }
}

impl From<Compared> for ThemeDiff {
    fn from(Compared { changes: mut diff, after }: Compared) -> Self {
        let verdict = after.verdict();
        let Validated { targets, stale, doubts } = after;
        diff.summary = describe_changes(&diff, !doubts.is_empty());
        let errors = match targets.iter().map(|target| target.errors.len()).sum() {
            0 => String::new(),
            count => format!(
                " The result has {} (see `targets`), and what does not build is not compared.",
                counted(count, "error", "errors")
            ),
        };
        let summary = format!("{}{errors}{}", diff.summary, caveat(&doubts, stale));
        Self {
            summary,
            ok: verdict.is_ok(),
            incomplete: verdict.is_incomplete(),
            diff,
            targets,
            stale,
            diagnostics: doubts.into_diagnostics(),
        }
    }
}

impl From<(TokenModel, Vec<Diagnostic>)> for Reloaded {
    fn from((model, diagnostics): (TokenModel, Vec<Diagnostic>)) -> Self {
        Self { reloaded: true, stale: model.is_stale(), diagnostics }
    }
}

/// The sentence that says an answer is partial, after a space; nothing if it is whole.
pub(crate) fn caveat(doubts: &Doubts, is_stale: bool) -> &'static str {
    if is_stale {
        " A broken source is represented by its last good tokens."
    } else {
        doubts.caveat()
    }
}

fn describe_errors(targets: &[TargetVerdict], is_incomplete: bool) -> String {
    let failing: Vec<&str> = targets.iter().filter(|it| !it.ok).map(|it| &*it.target).collect();
    let errors: usize = targets.iter().map(|target| target.errors.len()).sum();
    match failing.as_slice() {
        [] if is_incomplete => "There may be errors in what was not read.".to_owned(),
        [] => format!("No errors in {}.", counted(targets.len(), "target", "targets")),
        [only] => format!("{} in `{only}`.", counted(errors, "error", "errors")),
        _ => format!("{errors} errors in {} of {} targets.", failing.len(), targets.len()),
    }
}

fn describe_changes(changes: &Changes, is_in_doubt: bool) -> String {
    fn distinct<'a>(names: impl Iterator<Item = &'a String>) -> usize {
        names.collect::<FxHashSet<_>>().len()
    }
    let tokens = distinct(changes.tokens.iter().map(|change| &change.path));
    let classes = distinct(changes.classes.iter().map(|change| &change.name));
    let pairings = distinct(changes.contrast.iter().map(|change| &change.label));
    let elements = changes.elements.as_ref().map_or(0, Vec::len);
    if tokens + classes + pairings + elements + changes.themes.len() == 0 {
        return if is_in_doubt {
            "There may be changes in what was not compared."
        } else {
            "Nothing changes."
        }
        .to_owned();
    }
    let starts_failing = |change: &&ContrastChange| {
        change.after.is_some_and(|it| !it.pass) && change.before.is_none_or(|it| it.pass)
    };
    let failing = match distinct(changes.contrast.iter().filter(starts_failing).map(|it| &it.label))
    {
        0 => String::new(),
        count => format!(" {} below AA.", counted(count, "pairing falls", "pairings fall")),
    };
    let restyled = if elements == 0 {
        String::new()
    } else {
        format!(" {} restyled.", counted(elements, "element is", "elements are"))
    };
    format!(
        "{}, {} and {} change.{failing}{restyled}",
        counted(tokens, "token", "tokens"),
        counted(classes, "class", "classes"),
        counted(pairings, "pairing", "pairings"),
    )
}
