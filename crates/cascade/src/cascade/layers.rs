//! The order of layers, by <https://drafts.csswg.org/css-cascade-5/#layer-ordering>.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Guess, PlacedSheet};
use crate::condition::{self, Environment, MediaQueryList, Truth};
use crate::sheet::{Group, hold_for_the_page, media_of, open_media};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct LayerId(usize);

impl LayerId {
    pub(crate) const UNLAYERED: Self = Self(0);
}

/// The place of each layer. For normal declarations, the higher wins.
#[derive(Debug, Clone, Default)]
pub(crate) struct Ranks(Arc<[usize]>);

#[derive(Debug)]
pub(crate) struct Layers {
    all: Vec<Layer>,
    named: FxHashMap<(LayerId, Arc<str>), LayerId>,
    /// The mentions that may give a layer its place, with their conditions.
    mentions: Vec<(LayerId, Vec<Arc<Group>>)>,
    /// The ranks, unless they depend on the environment.
    fixed: Option<Ranks>,
}

#[derive(Debug)]
struct Layer {
    parent: LayerId,
    name: Option<Arc<str>>,
    /// Whether it has been mentioned with no condition.
    is_placed: bool,
    /// That of the sheet that mentions it first.
    guess: Option<Guess>,
}

impl Default for Layers {
    fn default() -> Self {
        let unlayered =
            Layer { parent: LayerId::UNLAYERED, name: None, is_placed: true, guess: None };
        Self {
            all: vec![unlayered],
            named: FxHashMap::default(),
            mentions: Vec::new(),
            fixed: None,
        }
    }
}

impl Layers {
    /// Takes in a sheet's mentions of layers, up to the index `end`.
    pub(super) fn mention(&mut self, placed: &mut PlacedSheet, end: usize) {
        let sheet = placed.sheet.clone();
        for mention in &sheet.layers[placed.layers.len()..end] {
            let (parent, next) = (placed.layer_of(mention.parent), LayerId(self.all.len()));
            let id = mention
                .name
                .clone()
                .map_or(next, |name| *self.named.entry((parent, name)).or_insert(next));
            if id == next {
                self.all.push(Layer {
                    parent,
                    name: mention.name.clone(),
                    is_placed: false,
                    guess: placed.guess.clone(),
                });
            }
            if !self.all[id.0].is_placed {
                let conditions: Vec<_> =
                    mention.group.iter().chain(&placed.outer).cloned().collect();
                self.all[id.0].is_placed = conditions.is_empty();
                self.mentions.push((id, conditions));
            }
            placed.layers.push(id);
        }
    }

    pub(super) fn finish(&mut self) {
        if self.mentions.iter().all(|(_, conditions)| conditions.is_empty()) {
            self.fixed = Some(self.ranks(&Environment::default()));
        }
    }

    /// The first mention that is known to apply places a layer. One that has none takes the place
    /// of its first mention, since its rules apply only where such a mention does.
    pub(crate) fn ranks(&self, environment: &Environment) -> Ranks {
        if let Some(fixed) = &self.fixed {
            return fixed.clone();
        }
        let holds =
            |conditions: &[Arc<Group>]| hold_for_the_page(conditions, environment) == Truth::True;
        let mut is_known = vec![false; self.all.len()];
        for (id, conditions) in &self.mentions {
            is_known[id.0] |= holds(conditions);
        }
        let placing = self
            .possible_mentions(environment)
            .filter(|(id, conditions)| !is_known[id.0] || holds(conditions));
        let mut children = vec![Vec::new(); self.all.len()];
        let mut is_seen = vec![false; self.all.len()];
        for id in placing.map(|(id, _)| id).chain(self.mentions.iter().map(|(id, _)| *id)) {
            if !std::mem::replace(&mut is_seen[id.0], true) {
                children[self.all[id.0].parent.0].push(id.0);
            }
        }
        // A layer beats its sublayers, and a later sibling an earlier one.
        let mut ranks = vec![0; self.all.len()];
        let mut pending = vec![LayerId::UNLAYERED.0];
        for rank in (0..self.all.len()).rev() {
            let Some(layer) = pending.pop() else { break };
            ranks[layer] = rank;
            pending.extend(&children[layer]);
        }
        Ranks(ranks.into())
    }

    /// The dotted name, unless the rule is in no layer.
    pub(crate) fn name(&self, id: LayerId) -> Option<String> {
        let mut parts: Vec<&str> = self
            .lineage(id)
            .map(|id| self.all[id.0].name.as_deref().unwrap_or("<anonymous>"))
            .collect();
        parts.reverse();
        (!parts.is_empty()).then(|| parts.join("."))
    }

    /// The names of the layers, weakest first.
    pub(crate) fn names(&self) -> Vec<String> {
        let ranks = self.ranks(&Environment::default());
        let mut ids: Vec<LayerId> = (0..self.all.len()).map(LayerId).collect();
        ids.sort_by_key(|id| ranks.of(*id));
        ids.into_iter().filter_map(|id| self.name(id)).collect()
    }

    /// Whether two layers got their order from sheets whose own order is a guess.
    pub(crate) fn is_order_guessed(&self, one: LayerId, other: LayerId) -> bool {
        self.fork(one, other).is_some_and(|(one, other)| {
            Guess::is_between(self.all[one.0].guess.as_ref(), self.all[other.0].guess.as_ref())
        })
    }

    /// What would put two layers in the opposite order to `ranks`, where a media query that the
    /// environment leaves open decides which is named first. The `given` queries are known to hold.
    pub(crate) fn reversal(
        &self,
        layers: [LayerId; 2],
        given: &[&MediaQueryList],
        ranks: &Ranks,
        environment: &Environment,
    ) -> Option<String> {
        if self.fixed.is_some() {
            return None;
        }
        let (one, other) = self.fork(layers[0], layers[1])?;
        let (first, second) =
            if ranks.of(one) < ranks.of(other) { (one, other) } else { (other, one) };
        // The conditions of the mentions of `first` so far, all of which have to fail.
        let mut earlier: Vec<&[Arc<Group>]> = Vec::new();
        for (id, conditions) in self.possible_mentions(environment) {
            let follows = |other: &&[Arc<Group>]| {
                let [own, then] = [conditions, other].map(|it| media_of(Group::around_all(it)));
                condition::implies(&[given, &own].concat(), &then, environment)
            };
            if id == first {
                earlier.push(conditions);
            } else if id == second && !earlier.iter().any(follows) {
                let failing = earlier
                    .iter()
                    .map(|other| format!("not {}", open_media(other, environment).join(" ")));
                let needs: Vec<String> =
                    open_media(conditions, environment).into_iter().chain(failing).collect();
                let (needs, [first, second]) =
                    (needs.join(" and "), [first, second].map(|id| self.name(id)));
                return Some(format!(
                    "{needs}, where the layer {} is named before {}",
                    second?, first?
                ));
            }
        }
        None
    }

    /// The mentions whose conditions hold, or may.
    fn possible_mentions(
        &self,
        environment: &Environment,
    ) -> impl Iterator<Item = (LayerId, &[Arc<Group>])> {
        let mentions = self.mentions.iter().map(|(id, conditions)| (*id, conditions.as_slice()));
        mentions
            .filter(|(_, conditions)| hold_for_the_page(conditions, environment) != Truth::False)
    }

    /// The sibling layers that two layers are in, unless one is inside the other.
    fn fork(&self, one: LayerId, other: LayerId) -> Option<(LayerId, LayerId)> {
        let outermost_first = |id| self.lineage(id).collect::<Vec<_>>().into_iter().rev();
        outermost_first(one).zip(outermost_first(other)).find(|(one, other)| one != other)
    }

    fn lineage(&self, id: LayerId) -> impl Iterator<Item = LayerId> {
        std::iter::successors(Some(id), |id| Some(self.all[id.0].parent))
            .take_while(|id| *id != LayerId::UNLAYERED)
    }
}

impl Ranks {
    pub(crate) fn of(&self, id: LayerId) -> usize {
        self.0[id.0]
    }
}
