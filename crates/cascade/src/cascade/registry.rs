//! Which `@property` rule registers each custom property.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{LayerId, PlacedSheet, Ranks};
use crate::condition::{Environment, Truth};
use crate::sheet::{Group, Registration, hold_for_the_page, open_media};

/// The `@property` rules of all the sheets, by name and in order.
#[derive(Debug, Default)]
pub(crate) struct Registry(FxHashMap<Arc<str>, Vec<PropertyRule>>);

#[derive(Debug)]
struct PropertyRule {
    rule: Registration,
    layer: LayerId,
    /// Its own and its sheet's.
    conditions: Vec<Arc<Group>>,
}

impl Registry {
    pub(super) fn add(&mut self, placed: &PlacedSheet) {
        for rule in &placed.sheet.registrations {
            self.0.entry(rule.name.clone()).or_default().push(PropertyRule {
                rule: rule.clone(),
                layer: placed.layer_of(rule.layer),
                conditions: rule.group.iter().chain(&placed.outer).cloned().collect(),
            });
        }
    }

    /// The names that some rule registers, under whatever condition.
    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(|name| &**name)
    }

    /// The first rule for a name, under whatever condition.
    pub(crate) fn first(&self, name: &str) -> Option<&Registration> {
        Some(&self.0.get(name)?.first()?.rule)
    }

    /// The rule in effect: of those whose conditions hold, the last one of the strongest layer.
    /// See <https://drafts.csswg.org/css-cascade-5/#layering>.
    pub(crate) fn get(
        &self,
        name: &str,
        environment: &Environment,
        ranks: &Ranks,
    ) -> Option<&Registration> {
        let entries = self.0.get(name)?.iter();
        let applying =
            entries.filter(|it| hold_for_the_page(&it.conditions, environment) == Truth::True);
        Some(&applying.max_by_key(|entry| ranks.of(entry.layer))?.rule)
    }

    /// The rules for a name that an environment leaves open, each with the media queries that it needs.
    pub(crate) fn unsettled(
        &self,
        name: &str,
        environment: &Environment,
    ) -> impl Iterator<Item = (&Registration, Vec<String>)> {
        let entries = self.0.get(name).into_iter().flatten();
        entries
            .filter(|entry| hold_for_the_page(&entry.conditions, environment) == Truth::Unknown)
            .map(|entry| (&entry.rule, open_media(&entry.conditions, environment)))
    }
}
