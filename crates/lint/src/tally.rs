//! What becomes of each declaration and utility, over all the elements that it matches.

use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};
use stylescope_cascade::condition::Environment;
use stylescope_cascade::document::WrittenClass;
use stylescope_cascade::internal::excerpt;
use stylescope_cascade::survey::{Applied, Fate, Stronger, fates, may_match, subject_classes};
use stylescope_cascade::{Class, Declaration, Rule, Selector};
use stylescope_project::{FileKind, Location, paths};

use crate::checked::Checked;
use crate::mentions::lines_having;
use crate::rules::is_published;
use crate::site::Site;

/// A declaration of the project's own, or a utility at the line that writes it.
#[derive(Debug)]
pub(crate) struct Tally {
    /// The line to edit.
    pub(crate) source: Location,
    /// The declaration, or the class.
    pub(crate) text: String,
    pub(crate) selectors: Vec<Selector>,
    pub(crate) is_utility: bool,
    /// Whether its value is one that only resets.
    pub(crate) is_reset: bool,
    shows: bool,
    pub(crate) loses: Option<Stronger>,
    pub(crate) idle: Option<String>,
    /// The line of the sheet that has it.
    declared_at: Location,
}

type Tallies = IndexMap<(Location, String), Tally>;

/// The line to edit for a declaration, and the words for it, if the project writes it.
pub(crate) fn written(
    checked: &Checked<'_>,
    Applied { declaration, utility, .. }: &Applied<'_>,
) -> Option<(Location, String)> {
    match utility {
        Some(utility) => (utility.is_own && !utility.is_built)
            .then(|| (utility.source.clone(), utility.class.name.clone())),
        None => checked
            .is_own(declaration.source())
            .then(|| (declaration.source().clone(), text_of(declaration))),
    }
}

pub(crate) fn text_of(declaration: &Declaration) -> String {
    format!("{}: {}", declaration.name(), excerpt(declaration.value()))
}

impl Tally {
    /// What tells it from the others in its file, wherever it moves.
    pub(crate) fn subject(&self) -> String {
        format!(
            "{} {}",
            self.selectors.first().map(ToString::to_string).unwrap_or_default(),
            self.text
        )
    }
}

impl Checked<'_> {
    /// Those that show on no element, where it is known that they match no others.
    pub(crate) fn never_shown(&self) -> impl Iterator<Item = &Tally> {
        self.sites.iter().flat_map(|site| site.tallies.get_or_init(|| self.tally(site)))
    }

    fn tally(&self, site: &Site) -> Vec<Tally> {
        let Some(document) = &site.document else { return Vec::new() };
        let (sample, mut tallies, generated) =
            (site.sample(), Tallies::new(), &site.styles().utilities.directives);
        self.count(
            site,
            &sample,
            &|it| generated.contains(it.source()) || self.is_own_file(&it.source().file),
            &mut tallies,
        );
        tallies.retain(|_, tally| !tally.shows);
        if tallies.is_empty() {
            return Vec::new();
        }
        let (written, copies) = (written_classes(site), copies(site));
        tallies.retain(|_, tally| {
            tally.is_utility
                || (copies.get(&tally.declared_at) == Some(&1)
                    && self.matches_nothing_else(tally, &written))
        });

        // What lost in the sample must lose everywhere.
        let sampled: FxHashSet<usize> = sample.into_iter().collect();
        let mut verdicts: FxHashMap<usize, bool> = FxHashMap::default();
        let is_matched = |node: &usize| {
            let rendered = &document.nodes[*node];
            let has = |tally: &Tally| {
                let is_its =
                    |it: &WrittenClass| it.source == tally.source && it.class.name == tally.text;
                if tally.is_utility {
                    rendered.notes.classes.iter().any(is_its)
                } else {
                    tally.selectors.iter().any(|it| may_match(it, &rendered.element))
                }
            };
            !sampled.contains(node)
                && *verdicts
                    .entry(Arc::as_ptr(&rendered.notes).addr())
                    .or_insert_with(|| tallies.values().any(has))
        };
        let others: Vec<usize> = (0..document.nodes.len()).filter(is_matched).collect();
        let (lines, count): (FxHashSet<Location>, _) =
            (tallies.values().map(|it| it.declared_at.clone()).collect(), tallies.len());
        self.count(site, &others, &|it| lines.contains(it.source()), &mut tallies);
        tallies.into_values().take(count).filter(|tally| !tally.shows).collect()
    }

    fn count(
        &self,
        site: &Site,
        nodes: &[usize],
        is_wanted: &dyn Fn(&Declaration) -> bool,
        tallies: &mut Tallies,
    ) {
        let Some(document) = &site.document else { return };
        for (styles, nodes) in site.by_styles(self.context, nodes) {
            _ = fates(
                &styles.cascade,
                &document.query(self.context, &styles, &nodes, Environment::default()),
                is_wanted,
                &mut |applied| {
                    let Some(key) = written(self, &applied) else { return };
                    let tally = tallies.entry(key).or_insert_with_key(|(source, text)| Tally {
                        source: source.clone(),
                        text: text.clone(),
                        selectors: applied.rule.selectors().to_vec(),
                        is_utility: applied.utility.is_some(),
                        is_reset: matches!(
                            applied.declaration.value(),
                            "0" | "0px"
                                | "auto"
                                | "none"
                                | "normal"
                                | "initial"
                                | "unset"
                                | "inherit"
                        ),
                        // One that styles other elements, or that sets a variable, does more than is counted here.
                        shows: applied.utility.is_some_and(|utility| {
                            sets_other_variables(applied.rule)
                                || !applied
                                    .rule
                                    .selectors()
                                    .iter()
                                    .all(|it| subject_classes(it).contains(&utility.class))
                        }),
                        loses: None,
                        idle: None,
                        declared_at: applied.declaration.source().clone(),
                    });
                    match applied.fate {
                        Fate::Loses(winner) => _ = tally.loses.get_or_insert(winner),
                        Fate::Idle(cause) => _ = tally.idle.get_or_insert(cause),
                        Fate::Shows | Fate::Tied(_) | Fate::Rejected(_) => tally.shows = true,
                    }
                },
            );
        }
    }

    /// Whether each selector needs a class that the project names only where it is seen to give it.
    fn matches_nothing_else(
        &self,
        tally: &Tally,
        written: &FxHashMap<&Class, FxHashSet<&Location>>,
    ) -> bool {
        let view = &self.context.view;
        let is_accounted_for = |class: &Class| {
            let Some(lines) = written.get(class) else { return false };
            let is_seen = |file: &std::path::Path| {
                let (name, text) = (view.display(file), view.read(file));
                let mut mentions = text.iter().flat_map(|text| lines_having(text, &class.name));
                let is_no_class = |before: &str| {
                    let is_selector = before.ends_with('.')
                        && FileKind::of(file).is_markup()
                        && !before.contains(['"', '\'']);
                    is_selector || before.ends_with(['<', '/'])
                };
                let is_other_module = || {
                    class.module.as_ref().is_some_and(|module| {
                        text.as_ref()
                            .is_ok_and(|text| !text.contains(paths::file_name(module.as_ref())))
                    })
                };
                is_other_module()
                    || mentions.all(|(line, before, _)| {
                        is_no_class(before) || lines.contains(&Location::new(&*name, line))
                    })
            };
            self.mentions().outside_sheets(&class.name).all(is_seen)
                && !self.mentions().may_build(&class.name)
        };
        !is_published(view, &tally.source.file)
            && tally.selectors.iter().all(|selector| {
                may_be_seen(selector) && subject_classes(selector).iter().any(is_accounted_for)
            })
    }
}

/// Whether a rule sets a variable that is no mere copy of one of its own values.
fn sets_other_variables(rule: &Rule) -> bool {
    let (variables, others): (Vec<_>, Vec<_>) =
        rule.declarations().iter().partition(|it| it.is_custom());
    variables.iter().any(|variable| others.iter().all(|it| it.value() != variable.value()))
}

/// Pseudo-elements are not evaluated.
fn may_be_seen(selector: &Selector) -> bool {
    !selector.to_string().contains("::")
        && ![":before", ":after"].iter().any(|it| selector.to_string().ends_with(it))
}

/// The lines at which the project is seen to give each class. One that a package gives too is left out.
fn written_classes(site: &Site) -> FxHashMap<&Class, FxHashSet<&Location>> {
    let mut written: FxHashMap<&Class, FxHashSet<&Location>> = FxHashMap::default();
    let all = || site.notes().flat_map(|notes| &notes.classes);
    all().for_each(|it| _ = written.entry(&it.class).or_default().insert(&it.source));
    all().filter(|it| !it.is_own).for_each(|it| _ = written.remove(&it.class));
    written
}

/// How many rules each line makes. A mixin's makes several.
fn copies(site: &Site) -> FxHashMap<&Location, usize> {
    let mut copies = FxHashMap::default();
    for rule in site.cascade().rules() {
        let is_compiled = |line: &&Location| FileKind::of(&*line.file).is_compiled();
        for line in rule.declarations().iter().map(Declaration::source).collect::<FxHashSet<_>>() {
            let count = copies.entry(line).or_insert(0);
            *count = if is_compiled(&line) { *count + 1 } else { 1 };
        }
    }
    copies
}
