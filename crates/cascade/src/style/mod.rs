//! The style of an element: the cascade's winners, with variables substituted and inheritance followed.

mod contest;
mod evaluation;
mod page;
mod paint;
mod per_element;
mod places;
mod precedence;
mod rarest_class;
mod rivals;
mod shadow;
mod shared_root;
mod twins;
mod user_agent;
mod variables;

use std::collections::BTreeSet;
use std::rc::Rc;

use stylescope_project::{Diagnostic, Location};

pub(crate) use contest::{Contender, Contest};
pub(crate) use evaluation::{Evaluation, Resolved};
pub(crate) use page::{Candidate, Page, RuleMatch};
pub(crate) use paint::width_where;
pub(crate) use rarest_class::ByRarestClass;
pub(crate) use rivals::{Reference, Rival};
pub use shared_root::MinimalStyles;
pub(crate) use shared_root::SharedRoot;
pub(crate) use twins::Twins;
pub(crate) use user_agent::{is_set_by_browser, system_color};

use crate::cascade::{Cascade, Name};
use crate::property::Property;
use crate::query::Query;
use crate::sheet::Declaration;
use crate::value::{Failure, Substituted};

/// The values that an element has as it stands: with no state or condition that its query leaves open.
#[derive(Debug, Clone)]
pub struct Style<'c> {
    pub(crate) evaluation: Rc<Evaluation<'c>>,
    pub(crate) element: usize,
}

/// The value of one longhand or custom property.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Computed<'c> {
    /// After `var()` substitution and shorthand expansion. One that comes out invalid is `unset`.
    pub value: Result<String, Failure>,
    /// The variables that were consulted on the element that declares it.
    pub chain: Vec<String>,
    /// Nothing for a `style` attribute, and for the initial value of `@property`.
    pub declaration: Option<&'c Declaration>,
    /// Where it is declared.
    pub source: Location,
    /// The member of the selector list that matches.
    pub selector: String,
    /// Whether it is declared on an ancestor.
    pub is_inherited: bool,
}

impl Cascade {
    /// The style of a query's element. It fails if the environment names an unknown theme.
    pub fn style(&self, query: &Query) -> Result<Style<'_>, Diagnostic> {
        let evaluation = Evaluation::new(self, query)?;
        Ok(Style { element: evaluation.page.subject(), evaluation: Rc::new(evaluation) })
    }
}

impl Cascade {
    /// The styles that a query's element has at the places where it is rendered, as far as they differ
    /// in some `longhands`. Each comes with the name of a place that has it.
    #[doc(hidden)]
    pub fn styles(
        &self,
        query: &Query,
        longhands: &[&str],
    ) -> Result<Vec<(Style<'_>, String)>, Diagnostic> {
        let evaluation = Evaluation::new(self, query)?;
        let longhands: Vec<Property> =
            longhands.iter().filter_map(|name| Property::from_name(name)).collect();
        let style = |group: &Vec<usize>| {
            let own = evaluation.of_node(group[0]);
            let place = own.page.tree.nodes[group[0]].place.clone();
            (Style { element: own.page.subject(), evaluation: Rc::new(own) }, place)
        };
        Ok(evaluation.alike_places(Some(&longhands)).iter().map(style).collect())
    }
}

impl<'c> Style<'c> {
    /// The value of a longhand or a custom property, inherited if need be. Nothing, where the
    /// browser's own sheet or the initial value decides.
    pub fn value(&self, name: &str) -> Option<Computed<'c>> {
        match Name::parse(name)? {
            Name::Custom(name) => self.variable(&name),
            name @ Name::Standard(_) => {
                let (candidate, resolved) = self.evaluation.decisive(self.element, &name)?;
                Some(self.computed(&candidate, resolved))
            }
        }
    }

    /// The value that a declaration on the element itself gives a longhand or a custom property.
    pub fn own_value(&self, name: &str) -> Option<Computed<'c>> {
        self.own(&Name::parse(name)?)
    }

    /// The longhands, and then the custom properties, that declarations on the element itself set.
    pub fn own_values(&self) -> Vec<(String, Computed<'c>)> {
        let names = self.evaluation.names(self.element);
        names.iter().filter_map(|name| Some((name.as_str().to_owned(), self.own(name)?))).collect()
    }

    /// The custom properties that it sets or inherits, in order of appearance, and then those that `@property` gives it.
    pub fn variables(&self) -> Vec<(String, Computed<'c>)> {
        let page = &self.evaluation.page;
        let mut lineage: Vec<usize> = page.lineage(self.element).collect();
        lineage.reverse();
        let declared = lineage.into_iter().flat_map(|element| page.declarations(element));
        let declared = declared
            .filter(|(declaration, _)| declaration.is_custom())
            .map(|(declaration, _)| declaration.name());
        let registered: BTreeSet<&str> = page.cascade.registry.names().collect();
        let names: indexmap::IndexSet<&str, rustc_hash::FxBuildHasher> =
            declared.chain(registered).collect();
        names.into_iter().filter_map(|name| Some((name.to_owned(), self.variable(name)?))).collect()
    }

    /// Whether the browser's own sheet gives the element an inherited longhand or a `background-color`.
    #[doc(hidden)]
    pub fn browser_sets(&self, name: &str) -> bool {
        let page = &self.evaluation.page;
        Property::from_name(name).is_some_and(|longhand| page.browser_sets(self.element, longhand))
    }

    /// Any text, with each `var()` replaced as it would be on this element.
    #[doc(hidden)]
    pub fn substitute(&self, text: &str) -> Substituted {
        self.evaluation.scope(self.element).borrow_mut().value(text)
    }

    /// The nearest ancestor that is known. The last two are the body and the root.
    pub fn parent(&self) -> Option<Self> {
        Some(Self {
            element: self.evaluation.page.parent(self.element)?,
            evaluation: self.evaluation.clone(),
        })
    }

    /// The element, in the form of a selector: `div.card`.
    pub fn describe(&self) -> String {
        self.evaluation.page.describe(self.element)
    }

    fn own(&self, name: &Name) -> Option<Computed<'c>> {
        let ranked = self.evaluation.ranked(self.element, name);
        let winner = self.evaluation.page.winner(&ranked)?;
        Some(self.computed(winner, self.evaluation.resolve(winner)))
    }

    fn variable(&self, name: &str) -> Option<Computed<'c>> {
        let page = &self.evaluation.page;
        if let Some(candidate) = page.definition(self.element, name) {
            return Some(self.computed(&candidate, self.evaluation.resolve(&candidate)));
        }
        let registration = page.registration(name)?;
        Some(Computed {
            value: Ok(registration.initial.clone()?),
            chain: Vec::new(),
            declaration: None,
            source: registration.source.clone(),
            selector: "@property".to_owned(),
            is_inherited: false,
        })
    }

    fn computed(&self, candidate: &Candidate, resolved: Resolved) -> Computed<'c> {
        let page = &self.evaluation.page;
        Computed {
            value: resolved.value,
            chain: resolved.chain,
            declaration: candidate.hit.map(|_| page.cascade.declaration(candidate.position())),
            source: page.declaration(candidate).source().clone(),
            selector: page.selector_text(candidate),
            is_inherited: candidate.element != self.element,
        }
    }
}
