//! Every error in the sources of tokens.

use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::FxHashSet;
use serde::Serialize;
use stylescope_project::doubt::{Doubt, Doubts, Reach, Verdict};
use stylescope_project::{Code, Diagnostic};
use stylescope_theme::Problem;
use stylescope_theme::internal::Sheets;

use super::candidate::Candidate;
use super::failures::is_failure;
use super::item::no_tokens;
use super::model::{TokenModel, token_model, token_model_for};
use super::sass::sass_targets;
use super::sources::Family;
use super::stylesheets::scripts_setting;
use super::values::abridge;
use crate::{Context, Error, PROJECT_ORIGIN, doubts};

/// The target that stands for every source but refract and the Sass entries.
const OTHER_SOURCES: &str = "tokens";

/// The errors of a theme, and what could hide more.
#[derive(Debug)]
pub struct Validated {
    /// Each refract target, each Sass entry, and the other sources together.
    pub targets: Vec<TargetVerdict>,
    /// Whether a broken source is represented by its last good tokens.
    pub stale: bool,
    /// What was not read, and the faults of dependencies.
    pub doubts: Doubts,
}

impl Validated {
    /// Adds what a browser drops of the sheets, unless its line has an error already.
    pub fn add_dropped(&mut self, errors: impl IntoIterator<Item = Diagnostic>) {
        let is_new = |it: &Problem| {
            self.targets
                .iter()
                .flat_map(|target| &target.errors)
                .all(|old| (&old.file, old.line) != (&it.file, it.line))
        };
        let errors: Vec<Problem> = errors.into_iter().map(Problem::from).filter(is_new).collect();
        self.targets.extend((!errors.is_empty()).then(|| TargetVerdict::new("styles", errors)));
    }

    /// Whether there is no error, and nothing unread could hold one.
    pub fn verdict(&self) -> Verdict {
        self.doubts.verdict(self.stale || self.targets.iter().any(|target| !target.ok))
    }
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

impl TargetVerdict {
    fn new(target: impl Into<String>, errors: Vec<Problem>) -> Self {
        Self { target: target.into(), ok: errors.is_empty(), errors }
    }
}

/// Every error in the theme, or in what a candidate would make of it.
pub fn validate_theme(context: &Context, candidate: &Candidate) -> Result<Validated, Error> {
    let model = token_model_for(context, candidate.entry.as_deref())?;
    Ok(match candidate.evaluate(&model)? {
        Some(edited) => edited.validate(Some(&model), edited.candidate_notes(&model, candidate)),
        None => model.validate(None, Vec::new()),
    })
}

/// Drops every cache and reads the sources of tokens again. Gives their model, and their problems.
pub fn reload(context: &Context) -> Result<(TokenModel, Vec<Diagnostic>), Error> {
    let model = token_model(&context.afresh())?;
    let values = model.values(None)?;
    for family in Family::ALL {
        values.of(family);
    }
    model.contracts();
    let diagnostics = [model.diagnostics(), abridge(values.problems())].concat();
    Ok((model, diagnostics))
}

impl TokenModel {
    /// `base` is the model that this one is an edit of.
    pub(crate) fn validate(&self, base: Option<&Self>, notes: Vec<Diagnostic>) -> Validated {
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
        let reaches = |doubt: Doubt<'_>| {
            let hides_variables =
                doubt.reach.sets_variables() && doubt.diagnostic.code != Code::OverriddenOnBody;
            hides_variables
                || matches!(doubt.reach, Reach::Tokens | Reach::Themes)
                || (self.is_stale() && is_failure(doubt.diagnostic))
        };
        let mut found = self.doubts().reaching(reaches).into_diagnostics();
        // A stale answer always says which file is to blame.
        found.retain(|it| self.is_stale() || !reported.contains(&(&it.message, &it.file)));
        let excused = excused.into_iter().map(Diagnostic::without_doubt);
        let more =
            excused.chain(notes).chain(self.combinations().1).chain(is_empty.then(no_tokens));
        Validated {
            targets,
            stale: self.is_stale(),
            doubts: doubts(self.context()).with(found).with(more),
        }
    }

    fn problems(&self) -> Vec<Problem> {
        let mut problems = Vec::new();
        for part in [Family::Json, Family::Css].map(|family| self.part(family)) {
            problems.extend(part.errors.iter().cloned());
            problems.extend(part.sets.iter().flat_map(|set| set.validate()));
        }
        // Several sources may build on one file.
        let mut problems = Vec::from_iter(problems.into_iter().collect::<IndexSet<_>>());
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
            scripts.is_empty() && !self.is_passed_through(problem)
        });
        (problems, excused)
    }

    /// Whether a cycle is `--x: var(--x)` in `@theme inline`, by which Tailwind's utilities read a variable that is set elsewhere.
    fn is_passed_through(&self, problem: &Problem) -> bool {
        let (Some(name), Some(file), Some(line)) = (&problem.token, &problem.file, problem.line)
        else {
            return false;
        };
        let Some(text) =
            self.context().view.read(file).ok().filter(|_| problem.code == Code::CircularReference)
        else {
            return false;
        };
        let before: Vec<&str> = text.lines().take(line as usize).collect();
        let is_inline =
            before.iter().rfind(|it| it.contains("@theme")).is_some_and(|it| it.contains("inline"));
        let is_set = |theme: &String| {
            self.values_or_default(Some(theme)).get(name).is_some_and(|it| it.value.is_some())
        };
        is_inline
            && before.last().is_some_and(|it| it.contains(&format!("{name}: var({name})")))
            && (!scripts_setting(self.context(), [name.as_str()]).is_empty()
                || self.theme_names().iter().any(is_set))
    }

    /// The scripts that set the variable which a token cannot find, and what was not read and may set it.
    fn scripts_behind(&self, problem: &Problem) -> Vec<Diagnostic> {
        let Some(name) = problem.token.as_ref().filter(|_| problem.code == Code::UnknownReference)
        else {
            return Vec::new();
        };
        let values = self.values_or_default(problem.theme.as_deref());
        let references = values.find(name).into_iter().flat_map(|found| &found.token.references);
        let missing: Vec<&str> =
            references.filter(|name| values.find(name).is_none()).map(String::as_str).collect();
        let may_set = |doubt: Doubt<'_>| {
            doubt.diagnostic.code == Code::NotModelled
                && missing.iter().any(|name| {
                    name.starts_with("--")
                        && (doubt.reach.sets_variable(name)
                            || *doubt.reach == Reach::PackageElements)
                })
        };
        let unread = self
            .doubts_of(Family::Css)
            .iter()
            .filter(|it| may_set(*it))
            .map(|it| it.diagnostic.clone());
        unread.chain(scripts_setting(self.context(), missing.iter().copied())).collect()
    }
}
