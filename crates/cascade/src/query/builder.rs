//! Adding to a query what an application knows of its element.

use stylescope_project::Location;
use stylescope_project::doubt::Doubts;
use stylescope_project::limits::MAX_DEPTH;

use super::{Query, Shape};
use crate::element::Element;
use crate::element::minimal::Step;
use crate::selector::Combinator;

/// An ancestor or an earlier sibling.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Relative {
    /// What is known of it.
    pub element: Element,
    /// Whether nothing is between it and the next nearer one: it is the parent, or the sibling just before.
    pub adjacent: bool,
}

/// Builds the query for an element in its application.
#[derive(Debug, Clone)]
#[must_use]
pub struct QueryBuilder(Query);

impl QueryBuilder {
    /// Starts from what a selector or some markup says.
    pub fn new(query: Query) -> Self {
        Self(query)
    }

    /// The element itself, as it is so far.
    pub fn subject(&self) -> Element {
        self.0.subject()
    }

    /// Says more of each element that the selector names, or that the markup has.
    pub fn describing_each(mut self, mut describe: impl FnMut(&mut Element)) -> Self {
        match &mut self.0.shape {
            Shape::Named { steps, .. } => steps.iter_mut().for_each(|it| describe(&mut it.element)),
            Shape::Markup(tree) => tree.nodes.iter_mut().for_each(|it| describe(&mut it.element)),
        }
        self
    }

    /// Says more of the element itself.
    pub fn describing_subject(mut self, describe: impl FnOnce(&mut Element)) -> Self {
        let subject = match &mut self.0.shape {
            Shape::Named { steps, .. } => steps.last_mut().map(|step| &mut step.element),
            Shape::Markup(tree) => tree.nodes.get_mut(tree.subject).map(|node| &mut node.element),
        };
        if let Some(subject) = subject {
            describe(subject);
        }
        self
    }

    /// Says that the elements have exactly the scopes and modules that they list.
    pub fn with_known_scopes(mut self) -> Self {
        self.0.is_owner_known = true;
        self
    }

    /// Adds the ancestors and earlier siblings that the element has wherever it appears, nearest
    /// first. They count as if the selector had named them. Markup keeps its own.
    pub fn among(mut self, ancestors: Vec<Relative>, earlier_siblings: Vec<Relative>) -> Self {
        let Shape::Named { context, last, .. } = &mut self.0.shape else { return self };
        let related = |relatives: Vec<Relative>, near, far| {
            let nearest = relatives.into_iter().take(MAX_DEPTH);
            nearest
                .map(move |relative| (relative.element, if relative.adjacent { near } else { far }))
                .rev()
        };
        let ancestors = related(ancestors, Combinator::Child, Combinator::Descendant);
        let siblings = related(earlier_siblings, Combinator::NextSibling, Combinator::LaterSibling);
        *last = Combinator::Descendant;
        *context = ancestors
            .chain(siblings)
            .map(|(element, next)| Step {
                combinator: std::mem::replace(last, next),
                element,
                claims: Vec::new(),
            })
            .collect();
        self
    }

    /// Names classes that a script removes before a browser sees them. Their rules lose.
    pub fn merging_away(mut self, classes: impl IntoIterator<Item = String>) -> Self {
        self.0.merged_away.extend(classes);
        self
    }

    /// Names the lines at which utilities are generated, where there is nothing to edit.
    pub fn with_generated_lines(mut self, lines: Vec<Location>) -> Self {
        self.0.generated = lines;
        self
    }

    /// Says what was not read. An answer vouches for nothing that this could change.
    pub fn doubting(mut self, doubts: Doubts) -> Self {
        self.0.doubts = doubts;
        self
    }

    /// The query.
    pub fn build(self) -> Query {
        self.0
    }
}
