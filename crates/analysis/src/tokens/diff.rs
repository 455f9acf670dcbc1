//! `diff_theme`: a second evaluation, compared with the first.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;
use stylescope_project::{Code, Diagnostic, FileKind};
use stylescope_theme::contrast::Level;
use stylescope_theme::internal::RuleComparison;
use stylescope_theme::{ChangeKind, ClassChange, TokenChange};

use super::model::Family;
use super::sass::{is_failure, while_evaluating_variables};
use super::validate::{caveat, counted};
use super::{Candidate, Model, TargetVerdict, refract};
use crate::{Error, Snapshot, contrast};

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

/// The changes to the default values, and then those that are particular to a theme.
#[derive(Debug, Clone, Default, Serialize)]
#[non_exhaustive]
pub struct Changes {
    /// The counts, in a sentence.
    pub summary: String,
    /// The tokens whose resolved values change.
    pub tokens: Vec<TokenChange>,
    /// The classes and selectors whose resolved CSS changes.
    pub classes: Vec<ClassChange>,
    /// The pairings whose ratio moves.
    pub contrast: Vec<ContrastChange>,
    /// The themes that come or go.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub themes: Vec<ThemeChange>,
}

/// A theme that comes or goes.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct ThemeChange {
    /// Its name.
    pub name: String,
    /// Whether it is added or removed.
    pub kind: ChangeKind,
}

/// A pairing whose ratio moves.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ContrastChange {
    /// The label that `check_contrast` gives it.
    pub label: String,
    /// Its figures before the edit, if it was there.
    pub before: Option<ContrastFigures>,
    /// Its figures after the edit, if it is there.
    pub after: Option<ContrastFigures>,
    /// Whether its level changes, or it comes or goes.
    pub crossed: bool,
    /// The theme that the change is particular to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub theme: Option<String>,
}

/// How a pairing does by WCAG 2.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ContrastFigures {
    /// The contrast ratio, unrounded.
    pub ratio: f64,
    /// The highest level that it meets.
    pub level: Level,
    /// Whether it meets AA.
    pub pass: bool,
}

impl Snapshot {
    /// The tokens, classes and pairings that a candidate would change, and the errors that it would have.
    pub fn diff_theme(&self, candidate: &Candidate) -> Result<ThemeDiff, Error> {
        let before = self.token_model_for(candidate.entry.as_deref())?;
        let after = candidate.evaluate(&before)?.ok_or_else(|| {
            Error::invalid_argument(
                "There is nothing to compare. Pass one of `set`, `files`, `css` and `theme`.",
            )
        })?;
        compare(&before, &after, after.slips(&before, candidate))
    }

    /// What has happened to the theme since some files had these `earlier` texts. A file that did not exist has none.
    ///
    /// Earlier scripts are never run, so a change to a refract config is a diagnostic.
    pub fn diff_theme_since(
        &self,
        earlier: &IndexMap<String, Option<String>>,
    ) -> Result<ThemeDiff, Error> {
        let is_script = |path: &str| FileKind::of(path) == FileKind::Script;
        let after = self.token_model()?;
        let imports = after.refract().map(|refract| &refract.imports[..]).unwrap_or_default();
        let is_config = |path: &str| is_script(path) && imports.contains(&self.view.absolute(path));
        let compared = || earlier.iter().filter(|(path, _)| !is_config(path));
        let added = compared().filter(|(_, text)| text.is_none()).map(|(path, _)| path);
        let texts = compared().filter_map(|(path, text)| Some((path, text.as_ref()?)));
        let before = self.through(&self.view.without(added)).with_files(texts).token_model()?;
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
            failure.message.insert_str(
                0,
                "Before the change, this was broken, so its tokens seem to be added: ",
            );
        }
        compare(&before, &after, unseen.chain(unbuilt).collect())
    }
}

fn compare(before: &Model, after: &Model, notes: Vec<Diagnostic>) -> Result<ThemeDiff, Error> {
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

struct Comparison<'a> {
    models: [&'a Model; 2],
    theme_names: [IndexSet<String>; 2],
    /// The families that the edit can reach.
    families: Vec<Family>,
    rules: Option<RuleComparison<'a>>,
    /// The Tailwind utility of each generated selector.
    utilities: FxHashMap<String, String>,
}

impl<'a> Comparison<'a> {
    fn new(before: &'a Model, after: &'a Model) -> Self {
        let models = [before, after];
        let differs = |family: &Family| match family {
            Family::Sass if models.iter().all(|it| !it.snapshot().view.has_overlay()) => false,
            _ => !Arc::ptr_eq(before.part(*family), after.part(*family)),
        };
        let families: Vec<Family> = Family::ALL.into_iter().filter(differs).collect();
        let sheets =
            before.sheets().zip(after.sheets()).filter(|_| families.contains(&Family::Css));
        Self {
            models,
            theme_names: models.map(|model| model.theme_names().into_iter().collect()),
            rules: sheets.map(|(before, after)| RuleComparison::new(before, after)),
            utilities: (models.iter().filter(|_| sheets.is_some()))
                .filter_map(|model| model.snapshot().page_styles(None).ok())
                .flat_map(|page| page.utilities.by_selector())
                .collect(),
            families,
        }
    }

    fn changes(&self) -> Result<Changes, Error> {
        let [old_names, new_names] = &self.theme_names;
        let added = new_names.difference(old_names).map(|name| (name, ChangeKind::Added));
        let removed = old_names.difference(new_names).map(|name| (name, ChangeKind::Removed));
        let default = Changes {
            summary: String::new(),
            tokens: self.tokens(None),
            classes: self.classes(None, &FxHashSet::default()),
            contrast: self.contrast(None)?,
            themes: added
                .chain(removed)
                .map(|(name, kind)| ThemeChange { name: name.clone(), kind })
                .collect(),
        };
        let known_tokens: FxHashSet<&TokenChange> = default.tokens.iter().collect();
        let known_classes: FxHashSet<&str> = default.classes.iter().map(|it| &*it.name).collect();

        let mut all = default.clone();
        for name in new_names.union(old_names) {
            let theme = Some(name.clone());
            let mut tokens = self.tokens(Some(name));
            let classes = self.classes(Some(name), &known_classes);
            if !(tokens.is_empty() && classes.is_empty() && default.classes.is_empty()) {
                let mut contrast = self.contrast(Some(name))?;
                contrast.retain(|change| !default.contrast.contains(change));
                all.contrast.extend(
                    contrast.into_iter().map(|it| ContrastChange { theme: theme.clone(), ..it }),
                );
            }
            tokens.retain(|change| !known_tokens.contains(change));
            for mut change in tokens {
                change.theme.clone_from(&theme);
                all.tokens.push(change);
            }
            for mut change in classes {
                change.theme.clone_from(&theme);
                all.classes.push(change);
            }
        }
        Ok(all)
    }

    fn tokens(&self, theme: Option<&str>) -> Vec<TokenChange> {
        // Sass variables have no themes.
        let families: Vec<Family> = self
            .families
            .iter()
            .copied()
            .filter(|it| theme.is_none() || *it != Family::Sass)
            .collect();
        let [before, after] = self.models.map(|model| model.values_or_default(theme));
        stylescope_theme::diff(before.in_families(&families), after.in_families(&families))
    }

    fn classes(&self, theme: Option<&str>, known: &FxHashSet<&str>) -> Vec<ClassChange> {
        let mut changes = refract::class_changes(self.models.map(Model::refract), theme);
        changes.retain(|change| !known.contains(&*change.name));
        let has_theme = |model: &&Model| {
            model.part(Family::Css).sets.iter().any(|set| theme.is_none_or(|it| set.has_theme(it)))
        };
        if let Some(rules) = self.rules.as_ref().filter(|_| self.models.iter().any(has_theme)) {
            let mut named = FxHashSet::default();
            for change in rules.changes(theme, |selector| known.contains(self.class_name(selector)))
            {
                let change = ClassChange::new(self.class_name(&change.name), change.kind);
                if named.insert(change.name.clone()) {
                    changes.push(change);
                }
            }
        }
        changes
    }

    /// A Tailwind utility goes by its class, and any other rule by its selector.
    fn class_name<'s>(&'s self, selector: &'s str) -> &'s str {
        self.utilities.get(selector).map_or(selector, String::as_str)
    }

    fn contrast(&self, theme: Option<&str>) -> Result<Vec<ContrastChange>, Error> {
        // Components may have selectors that read alike, which are matched in order.
        let figures = |side: usize| -> Result<IndexMap<(String, usize), ContrastFigures>, Error> {
            let theme = theme.filter(|name| self.theme_names[side].contains(*name));
            let mut counts: FxHashMap<String, usize> = FxHashMap::default();
            let keyed = |it: contrast::Pairing| {
                let count = counts.entry(it.label.clone()).or_default();
                *count += 1;
                (
                    (it.label, *count),
                    ContrastFigures { ratio: it.ratio, level: it.level, pass: it.pass },
                )
            };
            Ok(contrast::found_pairings(self.models[side], theme)?.into_iter().map(keyed).collect())
        };
        let (old, new) = (figures(0)?, figures(1)?);
        let labels = new.keys().chain(old.keys().filter(|key| !new.contains_key(*key)));
        let change = |key: &(String, usize)| {
            let [before, after] = [&old, &new].map(|figures| figures.get(key).copied());
            let crossed = before.map(|it| it.level) != after.map(|it| it.level);
            let moves =
                before.zip(after).is_none_or(|(old, new)| (old.ratio - new.ratio).abs() > 1e-6);
            (moves || crossed).then(|| ContrastChange {
                label: key.0.clone(),
                before,
                after,
                crossed,
                theme: None,
            })
        };
        Ok(labels.filter_map(change).collect())
    }
}

impl Changes {
    fn count(&self) -> String {
        fn distinct<'a>(names: impl Iterator<Item = &'a String>) -> usize {
            names.collect::<FxHashSet<_>>().len()
        }
        let tokens = distinct(self.tokens.iter().map(|change| &change.path));
        let classes = distinct(self.classes.iter().map(|change| &change.name));
        let pairings = distinct(self.contrast.iter().map(|change| &change.label));
        if tokens + classes + pairings + self.themes.len() == 0 {
            return "Nothing changes.".to_owned();
        }
        let starts_failing = |change: &&ContrastChange| {
            change.after.is_some_and(|it| !it.pass) && change.before.is_none_or(|it| it.pass)
        };
        let failing =
            match distinct(self.contrast.iter().filter(starts_failing).map(|it| &it.label)) {
                0 => String::new(),
                count => format!(" {} below AA.", counted(count, "pairing falls", "pairings fall")),
            };
        format!(
            "{}, {} and {} change.{failing}",
            counted(tokens, "token", "tokens"),
            counted(classes, "class", "classes"),
            counted(pairings, "pairing", "pairings"),
        )
    }
}
