//! One root and one body for the minimal elements of many selectors, so that they are evaluated once.

use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashSet;
use stylescope_project::Diagnostic;

use super::Style;
use super::evaluation::Evaluation;
use super::page::{Page, RuleMatch};
use crate::cascade::{Cascade, IndexedSelector};
use crate::condition::Environment;
use crate::property::Property;
use crate::query::Query;
use crate::selector::{Selector, Simple};
use crate::sheet::Declaration;

/// The root and the body.
const SHARED: Range<usize> = 0..2;
/// The properties that the meaning of others depends on.
const BASES: [&str; 3] = ["direction", "font-size", "writing-mode"];

/// The root and the body of a page, evaluated.
pub(crate) struct SharedRoot<'c> {
    evaluation: Evaluation<'c>,
    /// The selectors for the root or the body that depend on what is inside.
    inward: FxHashSet<IndexedSelector>,
    rules: Option<Rc<FxHashSet<(usize, usize)>>>,
}

/// The styles of the minimal elements of many selectors, in one environment.
pub struct MinimalStyles<'c>(SharedRoot<'c>);

impl<'c> MinimalStyles<'c> {
    /// Fails if the environment names an unknown theme.
    pub fn new(cascade: &'c Cascade, environment: &Environment) -> Result<Self, Diagnostic> {
        SharedRoot::new(cascade, environment).map(Self)
    }

    /// The style of a selector's minimal element; the root's, where it has none.
    pub fn of(&self, selector: &Selector) -> Style<'c> {
        let (evaluation, element) = match self.0.evaluate(selector) {
            Some(own) => {
                let subject = own.page.subject();
                (own, subject)
            }
            None => (self.0.evaluation.clone(), 0),
        };
        Style { evaluation: Rc::new(evaluation), element }
    }
}

impl std::fmt::Debug for MinimalStyles<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("MinimalStyles").finish_non_exhaustive()
    }
}

impl<'c> SharedRoot<'c> {
    pub(crate) fn new(cascade: &'c Cascade, environment: &Environment) -> Result<Self, Diagnostic> {
        let evaluation =
            Evaluation::new(cascade, &Query::new("*")?.with_environment(environment.clone()))?;
        let postings = SHARED.flat_map(|element| evaluation.page.selectors_for(element));
        let inward = postings
            .filter(|posting| {
                cascade
                    .selector(*posting)
                    .mentions(|simple| matches!(simple, Simple::Has(_) | Simple::State(_)))
            })
            .collect();
        Ok(Self { evaluation, inward, rules: None })
    }

    /// One that can answer only for some properties, and for custom ones. It matches far fewer rules.
    pub(crate) fn for_properties(
        cascade: &'c Cascade,
        environment: &Environment,
        properties: impl IntoIterator<Item = Property>,
    ) -> Result<Self, Diagnostic> {
        let asked = properties.into_iter().chain(BASES.into_iter().filter_map(Property::from_name));
        let wanted: FxHashSet<Property> = asked
            .flat_map(Property::longhands)
            .flat_map(|longhand| longhand.logical_group())
            .collect();
        let matters = |declaration: &Declaration| {
            let longhands = declaration.property.map_or(&[][..], Property::longhands);
            declaration.is_custom() || longhands.iter().any(|longhand| wanted.contains(longhand))
        };
        let rules = cascade.postings().map(|posting| (posting.sheet, posting.rule));
        let rules = rules
            .filter(|&(sheet, rule)| cascade.rule(sheet, rule).declarations().iter().any(matters));
        Ok(Self { rules: Some(Rc::new(rules.collect())), ..Self::new(cascade, environment)? })
    }

    /// The minimal element of a selector, unless that names too many elements.
    pub(crate) fn evaluate(&self, selector: &Selector) -> Option<Evaluation<'c>> {
        let own = &self.evaluation.page;
        let mut page =
            Page::new(own.cascade, &Query::of(selector)?.with_environment(own.environment.clone()))
                .ok()?;
        page.rules.clone_from(&self.rules);
        if !self.has_same_rules_as(&page) {
            return Some(Evaluation::of(page));
        }
        page.elements.share(SHARED, &own.elements);
        let mut evaluation = Evaluation::of(page);
        evaluation.elements.share(SHARED, &self.evaluation.elements);
        Some(evaluation)
    }

    /// Whether the same rules apply to a page's root and body as to these.
    fn has_same_rules_as(&self, page: &Page<'_>) -> bool {
        let outcome = |hit: &RuleMatch| (hit.posting, hit.verdict, hit.fit.distance);
        let is_inward = |posting| self.inward.contains(&posting);
        SHARED.into_iter().all(|element| {
            let own =
                self.evaluation.page.hits(element).iter().filter(|hit| is_inward(hit.posting));
            page.tree.nodes.get(element).is_some_and(|node| node.is_implied)
                && own.map(outcome).eq(page.hits_among(element, is_inward).iter().map(outcome))
        })
    }
}
