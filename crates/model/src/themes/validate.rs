//! `validate_theme` and `reload`.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use serde::Serialize;
use stylescope_project::{Code, Diagnostic};
use stylescope_theme::Problem;
use stylescope_theme::internal::Sheets;

use super::candidate::Candidate;
use super::item::no_tokens;
use super::model::{TokenModel, token_model, token_model_for};
use super::sass::sass_targets;
use super::sources::Family;
use super::stylesheets::scripts_setting;
use super::values::abridge;
use crate::plural::counted;
use crate::{Context, Error, PROJECT_ORIGIN};

/// The target that stands for every source but refract and the Sass entries.
const OTHER_SOURCES: &str = "tokens";

/// Whether a theme is free of errors.
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Validation {
    /// The verdict in a sentence.
    pub summary: String,
    /// Whether no target has an error.
    pub ok: bool,
    /// Each refract target, each Sass entry, and the other sources together.
    pub per_target: Vec<TargetVerdict>,
    /// Whether a broken source is represented by its last good tokens.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub stale: bool,
    /// What leaves the verdict partial, and the faults of dependencies.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub diagnostics: Vec<Diagnostic>,
}

/// The errors of one thing that is built.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct TargetVerdict {
    /// A refract target, the path of a Sass entry, or `tokens` for the other sources.
    pub target: String,
    /// Whether it has no errors.
    pub ok: bool,
    /// Every error.
    pub errors: Vec<Problem>,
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

impl TargetVerdict {
    fn new(target: impl Into<String>, errors: Vec<Problem>) -> Self {
        Self { target: target.into(), ok: errors.is_empty(), errors }
    }
}

/// Every error in the theme, or in what a candidate would make of it.
pub fn validate_theme(context: &Context, candidate: &Candidate) -> Result<Validation, Error> {
    let model = token_model_for(context, candidate.entry.as_deref())?;
    Ok(match candidate.evaluate(&model)? {
        Some(edited) => edited.validate(Some(&model), edited.candidate_notes(&model, candidate)),
        None => model.validate(None, Vec::new()),
    })
}

/// Drops every cache and reads the sources of tokens again. Only a change that no file shows needs it.
pub fn reload(context: &Context) -> Result<Reloaded, Error> {
    let model = token_model(&context.afresh())?;
    let values = model.values(None)?;
    for family in Family::ALL {
        values.of(family);
    }
    model.contracts();
    let diagnostics = [model.diagnostics(), abridge(values.problems())].concat();
    Ok(Reloaded { reloaded: true, stale: model.is_stale(), diagnostics })
}

impl TokenModel {
    /// `base` is the model that this one is an edit of.
    pub(crate) fn validate(&self, base: Option<&Self>, notes: Vec<Diagnostic>) -> Validation {
        let refract =
            self.refract().into_iter().flat_map(|refract| &refract.targets).map(|target| {
                TargetVerdict::new(
                    &target.name,
                    target.errors.iter().cloned().map(Problem::from).collect(),
                )
            });
        self.part(Family::Refract);
        let entries = sass_targets(self.context()).into_iter();
        let mut targets: Vec<TargetVerdict> = refract
            .chain(entries.map(|(entry, errors)| TargetVerdict::new(entry, errors)))
            .collect();

        let (mut errors, excused) = self.sort_problems(base);
        errors.retain(|error| targets.iter().all(|target| !target.errors.contains(error)));
        let values = self.values_or_default(None);
        let has_others = values.in_families(&[Family::Css, Family::Json]).next().is_some();
        let is_empty = targets.is_empty() && !has_others && values.iter().next().is_none();
        if has_others || targets.is_empty() || !errors.is_empty() {
            targets.push(TargetVerdict::new(OTHER_SOURCES, errors));
        }

        let reported: FxHashSet<_> =
            targets.iter().flat_map(|it| &it.errors).map(|it| (&it.message, &it.file)).collect();
        let mut diagnostics = self.diagnostics();
        // A stale answer always says which file is to blame.
        diagnostics.retain(|it| self.is_stale() || !reported.contains(&(&it.message, &it.file)));
        diagnostics.extend(excused.into_iter().chain(notes).chain(self.combinations().1));
        diagnostics.extend(is_empty.then(no_tokens));
        let ok = targets.iter().all(|target| target.ok) && !self.is_stale();
        Diagnostic::dedup(&mut diagnostics);
        let summary = format!("{}{}", verdict(&targets), caveat(&diagnostics, self.is_stale()));
        Validation { summary, ok, per_target: targets, stale: self.is_stale(), diagnostics }
    }

    fn problems(&self) -> Vec<Problem> {
        let mut problems = Vec::new();
        for part in [Family::Json, Family::Css].map(|family| self.part(family)) {
            problems.extend(part.errors.iter().cloned());
            problems.extend(part.sets.iter().flat_map(|set| set.validate()));
        }
        problems.extend(self.contracts().errors.iter().cloned().map(Problem::from));
        problems
            .extend(self.part(Family::Css).sets.iter().flat_map(|set| self.contracts().check(set)));
        problems
    }

    /// The errors of the other sources, and apart from them the problems that are not the project's fault.
    fn sort_problems(&self, base: Option<&Self>) -> (Vec<Problem>, Vec<Diagnostic>) {
        let mut problems = self.problems();
        let is_foreign = |problem: &Problem| {
            let origin = problem.file.as_deref().map(|file| self.packages.origin_of(file));
            problem.code != Code::MissingRequired && origin.is_some_and(|it| it != PROJECT_ORIGIN)
        };
        let identity = |it: &Problem| (it.code.clone(), it.token.clone(), it.file.clone());
        let known: Option<FxHashSet<_>> = (base.filter(|_| problems.iter().any(is_foreign)))
            .map(|base| base.problems().iter().map(identity).collect());
        let is_old = |problem: &Problem| {
            known.as_ref().is_none_or(|known| known.contains(&identity(problem)))
        };
        let foreign: Vec<Problem> =
            problems.extract_if(.., |it| is_foreign(it) && is_old(it)).collect();

        // Templates and scripts may set what a rule reads, so only what the edit breaks is an error.
        if let Some((base, sheets)) = base.zip(self.sheets())
            && !Arc::ptr_eq(base.part(Family::Css), self.part(Family::Css))
        {
            let mut broken = sheets.unknown_references();
            if !broken.is_empty() {
                let before = base.sheets().map(Sheets::unknown_references).unwrap_or_default();
                broken.retain(|name, _| !before.contains_key(name));
            }
            broken.retain(|name, _| scripts_setting(self.context(), [name.as_str()]).is_empty());
            problems.extend(broken.into_values());
        }
        let mut excused = abridge(foreign.iter());
        problems.retain(|problem| {
            let scripts = self.scripts_behind(problem);
            excused.extend_from_slice(&scripts);
            scripts.is_empty()
        });
        (problems, excused)
    }

    /// The scripts that set the variable which a token cannot find.
    fn scripts_behind(&self, problem: &Problem) -> Vec<Diagnostic> {
        let Some(name) = problem.token.as_ref().filter(|_| problem.code == Code::UnknownReference)
        else {
            return Vec::new();
        };
        let values = self.values_or_default(problem.theme.as_deref());
        let references = values.find(name).into_iter().flat_map(|found| &found.token.references);
        let missing = references.filter(|name| values.find(name).is_none());
        scripts_setting(self.context(), missing.map(String::as_str))
    }
}

fn verdict(targets: &[TargetVerdict]) -> String {
    let failing: Vec<&str> = targets.iter().filter(|it| !it.ok).map(|it| &*it.target).collect();
    let errors: usize = targets.iter().map(|target| target.errors.len()).sum();
    match failing.as_slice() {
        [] => format!("No errors in {}.", counted(targets.len(), "target", "targets")),
        [only] => format!("{} in `{only}`.", counted(errors, "error", "errors")),
        _ => format!("{errors} errors in {} of {} targets.", failing.len(), targets.len()),
    }
}

/// The sentence that says an answer is partial, after a space; nothing if it is whole.
pub fn caveat(diagnostics: &[Diagnostic], is_stale: bool) -> &'static str {
    match (is_stale, diagnostics.is_empty()) {
        (true, _) => " A broken source is represented by its last good tokens.",
        (false, false) => " The answer may be partial: see `diagnostics`.",
        (false, true) => "",
    }
}
