//! Comparing two evaluations, in each theme.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxHashMap, FxHashSet};
use stylescope_cascade::Selector;
use stylescope_theme::internal::RuleComparison;
use stylescope_theme::{ChangeKind, ClassChange, TokenChange, same_value};

use super::changes::{Changes, ContrastChange, ContrastFigures, ThemeChange};
use crate::Error;
use crate::contrast::{Pairing, found_pairings};
use crate::refract::Refract;
use crate::themes::{Family, TokenModel, page_styles};

pub(super) struct Comparison<'a> {
    models: [&'a TokenModel; 2],
    theme_names: [IndexSet<String>; 2],
    /// The combinations of themes that either model tells apart.
    combinations: IndexSet<String>,
    /// The families that the edit can reach.
    families: Vec<Family>,
    rules: Option<RuleComparison<'a>>,
    /// What each generated selector goes by.
    lasting_names: FxHashMap<String, String>,
}

impl<'a> Comparison<'a> {
    pub(super) fn new(before: &'a TokenModel, after: &'a TokenModel) -> Self {
        let models = [before, after];
        let differs = |family: &Family| match family {
            Family::Sass if models.iter().all(|it| !it.context().view.has_overlay()) => false,
            _ => !Arc::ptr_eq(before.part(*family), after.part(*family)),
        };
        let families: Vec<Family> = Family::ALL.into_iter().filter(differs).collect();
        let sheets =
            before.sheets().zip(after.sheets()).filter(|_| families.contains(&Family::Css));
        Self {
            models,
            theme_names: models.map(|model| model.theme_names().into_iter().collect()),
            combinations: models.iter().flat_map(|model| model.combinations().0).collect(),
            rules: sheets.map(|(before, after)| RuleComparison::new(before, after)),
            lasting_names: (models.iter().filter(|_| sheets.is_some()))
                .filter_map(|model| page_styles(model.context(), None).ok())
                .flat_map(|page| page.lasting_names())
                .collect(),
            families,
        }
    }

    pub(super) fn changes(&self) -> Result<Changes, Error> {
        let [old_names, new_names] = &self.theme_names;
        let added = new_names.difference(old_names).map(|name| (name, ChangeKind::Added));
        let removed = old_names.difference(new_names).map(|name| (name, ChangeKind::Removed));
        let default = Changes {
            elements: None,
            summary: String::new(),
            tokens: self.tokens(None),
            classes: self.classes(None, &FxHashSet::default()),
            contrast: self.contrast(None)?,
            themes: added
                .chain(removed)
                .map(|(name, kind)| ThemeChange { name: name.clone(), kind })
                .collect(),
        };
        let known_classes: FxHashSet<&str> = default.classes.iter().map(|it| &*it.name).collect();
        let mut all = default.clone();
        let mut by_theme: FxHashMap<&str, Changes> = FxHashMap::default();
        let control = self.models[1].context().view.control();
        for name in new_names
            .union(old_names)
            .chain(&self.combinations)
            .take_while(|_| !control.is_cancelled())
        {
            let mut own = Changes {
                tokens: self.tokens(Some(name)),
                classes: self.classes(Some(name), &known_classes),
                ..Changes::default()
            };
            if !(own.tokens.is_empty() && own.classes.is_empty() && default.classes.is_empty()) {
                own.contrast = self.contrast(Some(name))?;
            }
            // A combination is listed for what none of its parts shows.
            for known in name.split('+').filter_map(|part| by_theme.get(part)).chain([&default]) {
                let tokens: FxHashSet<&TokenChange> = known.tokens.iter().collect();
                own.tokens.retain(|change| !tokens.contains(change));
                own.classes.retain(|change| !known.classes.contains(change));
                own.contrast.retain(|change| !known.contrast.contains(change));
            }
            let start = (all.tokens.len(), all.classes.len(), all.contrast.len());
            all.tokens.extend_from_slice(&own.tokens);
            all.classes.extend_from_slice(&own.classes);
            all.contrast.extend_from_slice(&own.contrast);
            let themes = (all.tokens[start.0..].iter_mut().map(|it| &mut it.theme))
                .chain(all.classes[start.1..].iter_mut().map(|it| &mut it.theme))
                .chain(all.contrast[start.2..].iter_mut().map(|it| &mut it.theme));
            themes.for_each(|theme| *theme = Some(name.clone()));
            by_theme.insert(name, own);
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
        let mut changes = class_changes(self.models.map(TokenModel::refract), theme);
        changes.retain(|change| !known.contains(&*change.name));
        let has_theme = |model: &&TokenModel| {
            model.part(Family::Css).sets.iter().any(|set| theme.is_none_or(|it| set.has_theme(it)))
        };
        if let Some(rules) = self.rules.as_ref().filter(|_| self.models.iter().any(has_theme)) {
            let mut named: IndexMap<&str, ChangeKind> = IndexMap::new();
            let all = rules.changes(theme, |selector| known.contains(self.class_name(selector)));
            for change in &all {
                let kind = named.entry(self.class_name(&change.name)).or_insert(change.kind);
                *kind = if *kind == change.kind { change.kind } else { ChangeKind::Changed };
            }
            changes.extend(named.into_iter().map(|(name, kind)| ClassChange::new(name, kind)));
        }
        changes
    }

    /// A Tailwind utility goes by its class, a script's rule by its component, and any other by its selector.
    fn class_name<'s>(&'s self, selector: &'s str) -> &'s str {
        self.lasting_names.get(selector).map_or(selector, String::as_str)
    }

    fn contrast(&self, theme: Option<&str>) -> Result<Vec<ContrastChange>, Error> {
        // Components may have selectors that read alike, which are matched in order.
        let figures = |side: usize| -> Result<IndexMap<(String, usize), ContrastFigures>, Error> {
            let is_own = |name: &&str| self.theme_names[side].contains(*name);
            let own: Vec<&str> = theme.filter(is_own).map_or_else(
                || theme.iter().flat_map(|it| it.split('+')).filter(is_own).collect(),
                |whole| vec![whole],
            );
            let own = (!own.is_empty()).then(|| own.join("+"));
            // The default values show what the order of rules does, which is the same in each theme.
            let is_reached = |selector: &Selector| {
                self.rules
                    .as_ref()
                    .is_some_and(|rules| theme.is_none() || rules.may_recolor(selector))
            };
            let mut counts: FxHashMap<String, usize> = FxHashMap::default();
            let keyed = |it: Pairing| {
                let label = it.full_label();
                let count = counts.entry(label.clone()).or_default();
                *count += 1;
                (
                    (label, *count),
                    ContrastFigures { ratio: it.ratio, level: it.level, pass: it.pass },
                )
            };
            Ok(found_pairings(self.models[side], own.as_deref(), &is_reached)?
                .into_iter()
                .map(keyed)
                .collect())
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

/// The recipes whose resolved CSS differs in a mode, each named by its whole `className` in that CSS.
fn class_changes(sides: [Option<&Refract>; 2], mode: Option<&str>) -> Vec<ClassChange> {
    let [before, after] = sides.map(|refract| -> IndexMap<String, (String, &String)> {
        let recipes =
            refract.and_then(|it| it.theme.as_ref()).into_iter().flat_map(|it| &it.recipes);
        let entries = recipes.map(|recipe| {
            let css = mode.and_then(|mode| recipe.modes.get(mode)).unwrap_or(&recipe.resolved_css);
            let name = recipe.rendered_name.as_ref().or(recipe.class_name.as_ref());
            (recipe.id(), (name.cloned().unwrap_or_else(|| recipe.id()), css))
        });
        entries.collect()
    });
    let kept = after.iter().filter_map(|(id, (name, css))| match before.get(id) {
        None => Some(ClassChange::new(name, ChangeKind::Added)),
        Some((old_name, old_css)) if old_name == name && same_value(old_css, css) => None,
        Some(_) => Some(ClassChange::new(name, ChangeKind::Changed)),
    });
    let gone = before.iter().filter(|(id, _)| !after.contains_key(*id));
    kept.chain(gone.map(|(_, (name, _))| ClassChange::new(name, ChangeKind::Removed))).collect()
}
