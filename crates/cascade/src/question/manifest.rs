//! An overview of a cascade, for someone who is new to it.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Not;

use indexmap::{IndexMap, IndexSet};
use serde::Serialize;
use stylescope_project::{Diagnostic, Location};

use super::prose::count;
use crate::cascade::{Cascade, Name, PlacedSheet};
use crate::query::Query;
use crate::selector::Specificity;
use crate::sheet::{Declaration, excerpt, media_of};
use crate::value;

/// The answer of [`Cascade::manifest`]. Its rankings are cut to one length, and have their totals beside them.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Manifest {
    /// The answer in a sentence.
    pub summary: String,
    /// In order.
    pub sheets: Vec<SheetSummary>,
    /// Their dotted names, weakest first.
    pub layers: Vec<String>,
    /// The viewport widths that media queries test, narrowest first.
    pub breakpoints: Vec<Breakpoint>,
    /// The names that `environment.theme` takes.
    pub themes: Vec<String>,
    /// The custom properties.
    pub variables: Variables,
    /// What is declared most often.
    pub contested: Contested,
    /// Where `!important` and high specificity gather.
    pub important: Important,
    /// What was left out of the sheets.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub diagnostics: Vec<Diagnostic>,
}

/// One sheet of a cascade.
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct SheetSummary {
    /// Its name.
    pub file: String,
    /// How many rules it has.
    pub rules: usize,
    /// The component that it is confined to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scope: Option<String>,
    /// The conditions on loading it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub conditions: Vec<String>,
    /// Whether its place in the order is a guess.
    #[serde(skip_serializing_if = "Not::not")]
    pub order_guessed: bool,
}

/// A viewport width at which styles change.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Breakpoint {
    /// In pixels.
    pub width: f64,
    /// How many rules depend on it.
    pub rules: usize,
}

/// The custom properties of a cascade.
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Variables {
    /// How many are declared.
    pub total: usize,
    /// Those that the most declarations refer to.
    pub most_used: Vec<VariableSummary>,
    /// How many are used but declared nowhere.
    pub undeclared_total: usize,
    /// The most used of those.
    pub undeclared: Vec<Count>,
}

/// One custom property.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct VariableSummary {
    /// Its name.
    pub name: String,
    /// How many declarations refer to it.
    pub uses: usize,
    /// Its value on the root, if it has one there.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<String>,
    /// The declaration of that value, or else its first.
    pub source: Location,
}

/// What is declared most often.
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Contested {
    /// The selectors that declare one property more than once under the same conditions, the worst first.
    pub selectors: Vec<ContestedSelector>,
    /// How many of those there are.
    pub selectors_total: usize,
    /// The properties with the most declarations.
    pub properties: Vec<ContestedProperty>,
    /// The classes that the most selectors style.
    pub most_used_classes: Vec<Count>,
}

/// A selector whose rules override one another.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct ContestedSelector {
    /// The selector.
    pub selector: String,
    /// The properties that more than one of its rules declare.
    pub properties: Vec<String>,
    /// The last of those rules.
    pub source: Location,
}

/// A property and how often it is declared.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct ContestedProperty {
    /// As written.
    pub property: String,
    /// How many declarations name it.
    pub declarations: usize,
    /// How many of those are `!important`.
    pub important: usize,
}

/// Where `!important` and high specificity gather.
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Important {
    /// How many declarations are `!important`.
    pub total: usize,
    /// The files with the most of them.
    pub files: Vec<Count>,
    /// The most specific selectors.
    pub most_specific: Vec<SpecificSelector>,
}

/// A selector that is hard to override.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct SpecificSelector {
    /// The selector.
    pub selector: String,
    /// Its specificity.
    pub specificity: Specificity,
    /// Its first rule.
    pub source: Location,
}

/// Something, and how often it occurs.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Count {
    /// What is counted.
    pub name: String,
    /// How often it occurs.
    pub count: usize,
}

impl Cascade {
    /// An overview whose rankings have at most `most` entries each.
    pub fn manifest(&self, most: usize) -> Manifest {
        let (variables, important) = (self.variable_summary(most), self.important(most));
        let (layers, breakpoints) =
            (self.layers.names().into_iter().collect::<IndexSet<_>>(), self.breakpoints());
        let summary = format!(
            "{} with {}, {}, {}, {} and {}.",
            count(self.placed.len(), "sheet"),
            count(self.rules().count(), "rule"),
            count(layers.len(), "layer"),
            count(breakpoints.len(), "breakpoint"),
            count(variables.total, "variable"),
            count(important.total, "!important declaration"),
        );
        Manifest {
            summary,
            sheets: self.placed.iter().map(sheet_summary).collect(),
            layers: layers.into_iter().collect(),
            breakpoints,
            themes: self.themes().iter().map(|theme| theme.name.clone()).collect(),
            variables,
            contested: self.contested(most),
            important,
            diagnostics: self.diagnostics().to_vec(),
        }
    }

    fn all_declarations(&self) -> impl Iterator<Item = &Declaration> {
        self.rules().flat_map(crate::Rule::declarations)
    }

    fn breakpoints(&self) -> Vec<Breakpoint> {
        let mut rules: BTreeMap<u64, usize> = BTreeMap::new();
        for posting in self.postings().filter(|posting| posting.member == 0) {
            let widths = media_of(self.groups(posting.sheet, posting.rule))
                .into_iter()
                .flat_map(crate::condition::MediaQueryList::widths);
            // The bits of positive numbers sort as the numbers do.
            for bits in
                widths.filter(|width| *width > 0.0).map(f64::to_bits).collect::<BTreeSet<_>>()
            {
                *rules.entry(bits).or_default() += 1;
            }
        }
        rules
            .into_iter()
            .map(|(bits, rules)| Breakpoint { width: f64::from_bits(bits), rules })
            .collect()
    }

    fn variable_summary(&self, most: usize) -> Variables {
        let root = self.style(&Query::root()).ok();
        let uses = ranking(
            self.all_declarations().flat_map(|declaration| value::references(declaration.value())),
        );
        let first_source =
            |name: &str| match self.declarations_of(&Name::Custom(name.into())).first() {
                Some(position) => Some(self.declaration(*position).source().clone()),
                None => Some(self.registry.first(name)?.source.clone()),
            };
        let (declared, mut undeclared): (Vec<Count>, Vec<Count>) =
            uses.into_iter().partition(|used| first_source(&used.name).is_some());
        let most_used = declared.into_iter().take(most).filter_map(|Count { name, count }| {
            let (value, source) = match root.as_ref().and_then(|root| root.value(&name)) {
                Some(computed) => {
                    (computed.value.ok().map(|value| excerpt(&value)), computed.source)
                }
                None => (None, first_source(&name)?),
            };
            Some(VariableSummary { name, uses: count, value, source })
        });
        let undeclared_total = undeclared.len();
        undeclared.truncate(most);
        let total = self.by_name().keys().filter(|name| matches!(name, Name::Custom(_))).count();
        Variables { total, most_used: most_used.collect(), undeclared_total, undeclared }
    }

    fn contested(&self, most: usize) -> Contested {
        let mut declared = rustc_hash::FxHashSet::default();
        let mut repeats: IndexMap<&str, (IndexSet<&str>, &Location)> = IndexMap::new();
        for posting in self.postings() {
            let (rule, selector) =
                (self.rule(posting.sheet, posting.rule), self.selector(posting).text());
            let conditions: Vec<&str> =
                self.groups(posting.sheet, posting.rule).map(|group| group.text.as_str()).collect();
            let scoping = self.placed[posting.sheet].sheet.scoping();
            for name in rule.declarations().iter().map(Declaration::name).collect::<IndexSet<_>>() {
                if !declared.insert((selector, name, conditions.clone(), scoping)) {
                    let (names, source) =
                        repeats.entry(selector).or_insert_with(|| (IndexSet::new(), rule.source()));
                    names.insert(name);
                    *source = rule.source();
                }
            }
        }
        repeats.sort_by_key(|_, (names, _)| Reverse(names.len()));
        let selectors =
            repeats.iter().take(most).map(|(selector, (names, source))| ContestedSelector {
                selector: (*selector).to_owned(),
                properties: names.iter().map(|name| (*name).to_owned()).collect(),
                source: (*source).clone(),
            });

        let standard = || self.all_declarations().filter(|declaration| !declaration.is_custom());
        let properties = ranking(standard().map(Declaration::name)).into_iter().take(most).map(
            |Count { name, count }| ContestedProperty {
                important: standard()
                    .filter(|declaration| declaration.is_important() && declaration.name() == name)
                    .count(),
                property: name,
                declarations: count,
            },
        );
        let mut classes: Vec<(&str, usize)> = self.subject_classes().into_iter().collect();
        classes.sort_by_key(|(_, count)| Reverse(*count));
        Contested {
            selectors: selectors.collect(),
            selectors_total: repeats.len(),
            properties: properties.collect(),
            most_used_classes: classes
                .into_iter()
                .take(most)
                .map(|(name, count)| Count { name: format!(".{name}"), count })
                .collect(),
        }
    }

    fn important(&self, most: usize) -> Important {
        let important = self.all_declarations().filter(|declaration| declaration.is_important());
        let mut files = ranking(important.map(|declaration| &*declaration.source().file));
        let total = files.iter().map(|file| file.count).sum();
        files.truncate(most);
        let mut postings: Vec<_> = self.postings().collect();
        postings.sort_by_key(|posting| Reverse(self.selector(*posting).specificity()));
        let mut seen = IndexSet::new();
        let most_specific = postings
            .into_iter()
            .filter(|posting| seen.insert(self.selector(*posting).text()))
            .take(most)
            .map(|posting| {
                let selector = self.selector(posting);
                SpecificSelector {
                    selector: selector.to_string(),
                    specificity: selector.specificity(),
                    source: self.rule(posting.sheet, posting.rule).source().clone(),
                }
            });
        Important { total, files, most_specific: most_specific.collect() }
    }
}

fn sheet_summary(placed: &PlacedSheet) -> SheetSummary {
    SheetSummary {
        file: placed.sheet.name().to_owned(),
        rules: placed.sheet.rules().len(),
        scope: placed.sheet.scoping().map(|scoping| scoping.owner.clone()),
        conditions: placed.groups().map(|group| group.text.clone()).collect(),
        order_guessed: placed.guess.is_some(),
    }
}

/// The most frequent first, and then by name.
fn ranking<S: Ord + Into<String>>(names: impl Iterator<Item = S>) -> Vec<Count> {
    let mut counts: BTreeMap<S, usize> = BTreeMap::new();
    names.for_each(|name| *counts.entry(name).or_default() += 1);
    let mut ranking: Vec<Count> =
        counts.into_iter().map(|(name, count)| Count { name: name.into(), count }).collect();
    ranking.sort_by_key(|entry| Reverse(entry.count));
    ranking
}
