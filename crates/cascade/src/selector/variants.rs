//! Selectors for elements that are near a selector's minimal one. Their text stays the original's.

use std::sync::OnceLock;

use super::{Selector, Simple};

/// How many branches of one selector are tried.
const MOST_BRANCHES: usize = 32;

impl Selector {
    /// One selector for each choice among the members of its `:is()` and `:where()` lists, the
    /// first choice first. A nested rule's parents are such a list.
    pub(crate) fn branches(&self) -> Vec<Self> {
        let mut branches = vec![self.variant()];
        for (at, compound) in self.compounds.iter().enumerate() {
            for (place, simple) in compound.simples.iter().enumerate() {
                let (Simple::Is(list) | Simple::Where(list)) = simple else { continue };
                let choose = |(member, branch): (&Self, &Self)| {
                    let mut chosen = branch.variant();
                    chosen.compounds[at].simples[place] = Simple::Is([member.clone()].into());
                    chosen
                };
                let pairs = list
                    .iter()
                    .skip(1)
                    .flat_map(|member| branches.iter().map(move |it| (member, it)));
                let others: Vec<Self> =
                    pairs.take(MOST_BRANCHES - branches.len()).map(choose).collect();
                branches.extend(others);
            }
        }
        branches
    }

    /// This selector, on an element that also has the classes, attributes and states of `other`'s subject.
    pub(crate) fn combined_with(&self, other: &Self) -> Option<Self> {
        let is_new = |simple: &&Simple| {
            matches!(simple, Simple::Class(..) | Simple::Attribute(_) | Simple::State(_))
                && !self.subject().contains(simple)
        };
        let mut added = other.subject().iter().filter(is_new).cloned().peekable();
        added.peek()?;
        let mut both = self.variant();
        both.compounds.last_mut()?.simples.extend(added);
        Some(both)
    }

    /// Whether its subject has a `:not()` that `other`'s does not, which one more class may undo.
    pub(crate) fn negates_beyond(&self, other: &Self) -> bool {
        self.subject()
            .iter()
            .any(|it| matches!(it, Simple::Not(_)) && !other.subject().contains(it))
    }

    /// Whether a question names this selector of a sheet. In `@scope` it has a start that is not written.
    pub(crate) fn is_named_by(&self, asked: &Self) -> bool {
        self == asked || self.text == asked.text
    }

    fn variant(&self) -> Self {
        Self { fingerprint: OnceLock::new(), ..self.clone() }
    }
}
