//! The variables that a value rests on, and the declarations that could give them other values.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::contest::Contender;
use super::evaluation::Evaluation;
use super::page::{Candidate, Page};
use crate::cascade::{Name, Position};
use crate::matching::Verdict;
use crate::selector::Selector;

/// A variable as one element sees it.
#[derive(Debug, Clone)]
pub(crate) struct Reference {
    pub(crate) name: Arc<str>,
    pub(crate) element: usize,
    pub(crate) definition: Option<Candidate>,
}

/// A declaration that could give a variable another value.
#[derive(Debug)]
pub(crate) enum Rival<'c> {
    /// On the element or a known ancestor.
    Known(Box<Contender>),
    /// On any other ancestor that matches the selector.
    Elsewhere(Position, &'c Selector),
}

impl<'c> Evaluation<'c> {
    /// The variables that a declaration consults, those behind inherited ones too, each before those that it refers to.
    pub(crate) fn references(&self, candidate: &Candidate) -> Vec<Reference> {
        let consulted = |candidate: &Candidate| {
            let element = candidate.element;
            self.substituted(candidate)
                .chain
                .into_iter()
                .rev()
                .map(move |name| (element, Arc::<str>::from(name)))
        };
        let mut references = Vec::new();
        let mut seen = FxHashSet::default();
        let mut pending: Vec<(usize, Arc<str>)> = consulted(candidate).collect();
        while let Some((element, name)) = pending.pop() {
            let definition = self.page.definition(element, &name);
            if seen.insert((name.clone(), definition.map(|definition| definition.element))) {
                pending.extend(
                    definition
                        .iter()
                        .filter(|definition| definition.element != element)
                        .flat_map(consulted),
                );
                references.push(Reference { name, element, definition });
            }
        }
        references
    }

    /// The declarations that would define a variable in another place, state or environment.
    pub(crate) fn rivals(&self, reference: &Reference) -> Vec<Rival<'c>> {
        let (page, name) = (&self.page, Name::Custom(reference.name.clone()));
        let declarations = page.cascade.declarations_of(&name);
        let definer = reference.definition.map(|definition| definition.element);
        if matches!((declarations, reference.definition), ([only], Some(definition)) if *only == definition.position())
        {
            return Vec::new();
        }
        let mut rivals = Vec::new();
        let mut seen = FxHashSet::default();
        let mut is_shadowed = false;
        for element in page.lineage(reference.element) {
            let ranked = self.ranked(element, &name);
            let contenders =
                if is_shadowed { Vec::new() } else { page.contest(&ranked).conditional };
            let contenders = contenders.into_iter().filter(|contender| {
                contender.candidate.hit.is_some() && seen.insert(contender.candidate.position())
            });
            rivals.extend(contenders.map(|contender| Rival::Known(Box::new(contender))));
            seen.extend(
                ranked
                    .iter()
                    .filter(|candidate| candidate.verdict().holds())
                    .map(Candidate::position),
            );
            is_shadowed |= Some(element) == definer;
        }
        let is_own = definer.is_some_and(|definer| page.node(definer) == page.subject_node);
        if !page.tree.is_whole && !is_own && self.inherits_from_parent(reference.element, &name) {
            let elsewhere = declarations.iter().filter(|position| !seen.contains(position));
            rivals.extend(elsewhere.filter_map(|&position| {
                Some(Rival::Elsewhere(position, self.for_an_ancestor(position)?))
            }));
        }
        rivals
    }

    /// A selector by which a declaration could apply to an ancestor that the query does not name.
    fn for_an_ancestor(&self, Position { sheet, rule, .. }: Position) -> Option<&'c Selector> {
        let cascade = self.page.cascade;
        let is_other =
            |selector: &&Selector| selector.pseudo_element.is_none() && !selector.is_root();
        let selector = cascade.rule(sheet, rule).selectors().iter().find(is_other)?;
        // A theme that the environment has chosen is not in question.
        let is_settled =
            self.page.environment.theme.is_some() && !cascade.themes_of(selector).is_empty();
        (!is_settled && self.page.conditions(cascade.groups(sheet, rule)) != Verdict::Never)
            .then_some(selector)
    }
}

impl Rival<'_> {
    pub(crate) fn position(&self) -> Position {
        match self {
            Self::Known(contender) => contender.candidate.position(),
            Self::Elsewhere(position, _) => *position,
        }
    }

    /// What it needs in order to define the variable.
    pub(crate) fn when(&self, page: &Page<'_>) -> String {
        match self {
            Self::Known(contender) => page.when(contender),
            Self::Elsewhere(_, selector) => format!("inside {selector}"),
        }
    }
}
