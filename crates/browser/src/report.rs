//! From the ranked declarations of an element to the outcome of each property.

use indexmap::{IndexMap, IndexSet};
use stylescope_cascade::property::Property;
use stylescope_cascade::value::{self, Variable, WideKeyword};
use stylescope_cascade::{Confidence, Entry, Outcome, internal};
use stylescope_project::Location;

use crate::declared::{Origin, ServedDeclaration};
use crate::observe::{Observation, ObservedElement};

/// The longest `variableChain`.
const MOST_LINKS: usize = 32;

/// A declaration: the level of its element, and its rank there.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct DeclarationRef {
    pub(crate) level: usize,
    rank: usize,
}

pub(crate) struct Reporter<'a> {
    pub(crate) observation: &'a Observation,
    pub(crate) locate: &'a mut dyn FnMut(&ObservedElement, &ServedDeclaration) -> Location,
}

impl Observation {
    fn declared(&self, place: DeclarationRef) -> &ServedDeclaration {
        &self.levels[place.level].declarations[place.rank]
    }

    /// The declarations of a physical longhand or a custom property on one element, the strongest first.
    pub(crate) fn setters(
        &self,
        level: usize,
        target: &str,
    ) -> impl Iterator<Item = DeclarationRef> {
        self.levels[level]
            .setters
            .get(target)
            .into_iter()
            .flatten()
            .map(move |&rank| DeclarationRef { level, rank })
    }

    /// The declaration that decides `target`, on the element at `level` or on one that it inherits from.
    pub(crate) fn decisive(&self, level: usize, target: &str) -> Option<DeclarationRef> {
        let is_inherited = Property::from_name(target)
            .map_or(!self.uninherited.contains(target), Property::is_inherited);
        let mut deferring = None;
        for level in level..self.levels.len() {
            let own = self.setters(level, target).next();
            let goes_on = own.map_or(is_inherited, |place| {
                match WideKeyword::parse(&self.declared(place).value) {
                    Some(WideKeyword::Unset) => is_inherited,
                    keyword => keyword == Some(WideKeyword::Inherit),
                }
            });
            let authors = own.filter(|&place| self.is_authors(place));
            if !goes_on {
                return authors.or(deferring).or(own);
            }
            deferring = authors.or(deferring);
        }
        deferring
    }

    pub(crate) fn is_authors(&self, place: DeclarationRef) -> bool {
        self.declared(place).block.origin != Origin::Browser
    }

    fn winner(&self, target: &str) -> Option<DeclarationRef> {
        self.decisive(0, target).filter(|&place| self.is_authors(place))
    }

    /// The physical longhands of `name` on the element, or the custom property itself.
    pub(crate) fn targets<'n>(&self, name: &'n str) -> Vec<&'n str> {
        Property::from_name(name).map_or(vec![name], |property| {
            property.longhands().iter().map(|it| it.physical(self.levels[0].flow).name()).collect()
        })
    }

    /// The text of a declaration once the browser's values are in its `var()`s, unless the browser alone can tell.
    fn substituted(&self, place: DeclarationRef) -> Option<String> {
        let (level, declared) = (&self.levels[place.level], self.declared(place));
        let lookup = |name: &str| match level.element.computed(name) {
            // A variable that is empty reads as one that is not set.
            "" => (self.decisive(place.level, name).map(|it| self.declared(it).value.clone()))
                .filter(|value| WideKeyword::parse(value).is_none())
                .map(Variable::Declared),
            text => Some(Variable::Computed(text.to_owned())),
        };
        let substituted = value::substitute(&declared.value, lookup);
        let is_valid = |text: &String| {
            *text == declared.value
                || declared.property.is_none_or(|property| value::is_valid(property, text))
        };
        let text = substituted.value.ok().filter(is_valid).unwrap_or_else(|| "unset".to_owned());
        let rolls_back = matches!(
            WideKeyword::parse(&text),
            Some(WideKeyword::RevertLayer | WideKeyword::RevertRule)
        );
        (substituted.unknown.is_empty() && !rolls_back).then_some(text)
    }

    /// The value that a declaration gives the property `name`, if it sets all of it.
    fn value_for(&self, place: DeclarationRef, name: &str) -> Option<String> {
        let text = self.substituted(place)?;
        let physical = |it: Property| it.physical(self.levels[place.level].flow);
        match (Property::from_name(name), self.declared(place).property) {
            (Some(asked), Some(written)) if asked != written && written.is_shorthand() => {
                internal::part_of(asked, written, &text, physical)
            }
            _ => Some(text),
        }
    }
}

impl Reporter<'_> {
    /// Every property that the page's own styles set on the element. Inherited variables are left out.
    pub(crate) fn everything(&mut self) -> IndexMap<String, Outcome> {
        let levels = self.observation.levels.iter().enumerate();
        let targets = levels.flat_map(|(index, level)| {
            level
                .setters
                .keys()
                .map(String::as_str)
                .filter(move |name| index == 0 || !name.starts_with("--"))
        });
        self.grouped(&targets.collect())
    }

    pub(crate) fn by_name(&mut self, name: &str) -> Option<Outcome> {
        let targets = self.observation.targets(name);
        let winners: Vec<_> =
            targets.iter().map(|target| self.observation.winner(target)).collect();
        let first = *winners.iter().flatten().next()?;
        if winners.iter().all(|winner| *winner == Some(first)) {
            let is_written = self.observation.declared(first).property == Property::from_name(name);
            if targets.len() == 1 || is_written || self.observation.value_for(first, name).is_some()
            {
                return Some(self.outcome(name, first, &targets));
            }
        }
        let mut outcome = Outcome::new(Confidence::Exact);
        outcome.longhands = self.grouped(&targets.into_iter().collect());
        Some(outcome)
    }

    /// Puts longhands back under the shorthand that wins them all.
    fn grouped(&mut self, targets: &IndexSet<&str>) -> IndexMap<String, Outcome> {
        let observation = self.observation;
        let mut groups: IndexMap<&str, (DeclarationRef, Vec<&str>)> = IndexMap::new();
        for &target in targets {
            let Some(winner) = observation.winner(target) else { continue };
            let declared = observation.declared(winner);
            let wins =
                |other: &&str| targets.contains(other) && observation.winner(other) == Some(winner);
            // `all` stands for whatever it does win: its longhands would be hundreds.
            let is_whole = |it: &Property| {
                it.name() == "all"
                    || declared.targets(observation.levels[winner.level].flow).iter().all(wins)
            };
            let shorthand = declared.property.filter(|it| it.is_shorthand()).filter(is_whole);
            groups
                .entry(shorthand.map_or(target, |it| it.name()))
                .or_insert((winner, Vec::new()))
                .1
                .push(target);
        }
        groups.sort_by_key(|name, _| (name.starts_with("--"), *name));
        let outcome = |(name, (winner, targets)): (&str, (DeclarationRef, Vec<&str>))| {
            (name.to_owned(), self.outcome(name, winner, &targets))
        };
        groups.into_iter().map(outcome).collect()
    }

    fn outcome(&mut self, name: &str, winner: DeclarationRef, targets: &[&str]) -> Outcome {
        let observation = self.observation;
        let mut outcome = Outcome::new(Confidence::Exact);
        let mut entry = self.winner(winner, name);
        entry.inherited_from =
            (winner.level > 0).then(|| observation.levels[winner.level].element.name.clone());
        outcome.winner = Some(entry);

        let mut losers: Vec<DeclarationRef> =
            targets.iter().flat_map(|it| observation.setters(winner.level, it)).collect();
        losers.retain(|&loser| loser != winner && observation.is_authors(loser));
        losers.sort_unstable();
        losers.dedup();
        for loser in losers {
            let mut entry = self.entry(loser, name);
            entry.reason = Some(observation.declared(loser).reason(observation.declared(winner)));
            outcome.overridden.push(entry);
        }
        outcome
    }

    /// The entry of a declaration that applies, with its variables.
    pub(crate) fn winner(&mut self, place: DeclarationRef, name: &str) -> Entry {
        let observation = self.observation;
        let mut entry = self.entry(place, name);
        let computed = observation.levels[place.level].element.computed(name);
        let computed = (!computed.is_empty()).then(|| computed.to_owned());
        if observation.substituted(place).is_none() {
            entry.resolved_value = computed;
        } else if WideKeyword::parse(entry.final_value()) == Some(WideKeyword::Inherit) {
            entry.inherited_value = computed;
        }

        let mut links: IndexMap<String, Option<DeclarationRef>> = IndexMap::new();
        let uses = |place: DeclarationRef| {
            value::references(&observation.declared(place).value)
                .into_iter()
                .rev()
                .map(move |name| (place.level, name))
        };
        let mut pending: Vec<_> = uses(place).collect();
        while let Some((level, variable)) = pending.pop().filter(|_| links.len() < MOST_LINKS) {
            let definition = observation.decisive(level, &variable);
            if links.insert(variable, definition).is_none() {
                pending.extend(definition.into_iter().flat_map(uses));
            }
        }
        for (variable, definition) in links {
            let link = definition.map(|place| self.entry(place, &variable));
            let text = link.map(|it| {
                format!("{} ({}, {})", internal::excerpt(&it.value), it.selector, it.source)
            });
            entry
                .variable_chain
                .push(format!("{variable}: {}", text.as_deref().unwrap_or("not set")));
        }
        entry
    }

    fn entry(&mut self, place: DeclarationRef, name: &str) -> Entry {
        let declared = self.observation.declared(place);
        let source = (self.locate)(&self.observation.levels[place.level], declared);
        let block = &declared.block;
        let mut entry = Entry::new(&declared.value, &block.selector, block.specificity, source);
        entry.resolved_value =
            self.observation.value_for(place, name).filter(|it| *it != declared.value);
        entry.important = declared.is_important;
        entry.layer.clone_from(&block.layer);
        entry.conditions.clone_from(&block.conditions);
        let written = (declared.name != name).then(|| declared.name.clone());
        if declared.property.is_some_and(Property::is_shorthand) {
            entry.shorthand = written;
        } else {
            entry.property = written;
        }
        entry
    }
}
