//! From candidates to values: logical properties, variables, shorthands and inheritance.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeSet;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use stylescope_project::Diagnostic;

use super::page::{Candidate, Page};
use super::per_element::PerElement;
use super::variables::{ElementVariables, Lookup};
use crate::cascade::{Cascade, Name, Position};
use crate::property::{Flow, Property};
use crate::query::Query;
use crate::value::{self, Failure, Substitution, WideKeyword};

#[derive(Debug, Clone)]
pub(crate) struct Evaluation<'c> {
    pub(crate) page: Rc<Page<'c>>,
    pub(super) elements: PerElement<Evaluated<'c>>,
    texts: Rc<Texts>,
}

/// What is known of the values that many elements share.
#[derive(Debug, Default)]
struct Texts {
    is_valid: ByValue<bool>,
    /// What a shorthand gives its longhands.
    parts: ByValue<Vec<(Property, String)>>,
}

type ByValue<T> = RefCell<FxHashMap<(Property, String), T>>;

/// What has been worked out for one element.
#[derive(Debug, Default)]
pub(super) struct Evaluated<'c> {
    scope: OnceCell<ElementVariables<'c>>,
    flow: OnceCell<Flow>,
    substituted: RefCell<FxHashMap<Position, Resolved>>,
}

/// What a candidate gives its longhand or custom property.
#[derive(Debug, Clone)]
pub(crate) struct Resolved {
    pub(crate) value: Result<String, Failure>,
    /// The variables that were consulted on the candidate's element.
    pub(crate) chain: Vec<String>,
    /// The calls in it that only a browser can evaluate.
    pub(crate) unknown: Vec<String>,
    /// What substitution gave, if that is not valid for the property.
    pub(crate) rejected: Option<String>,
}

impl Resolved {
    /// A failed substitution is `unset`.
    pub(crate) fn text(&self) -> &str {
        self.value.as_deref().unwrap_or("unset")
    }

    /// Whether it leaves a longhand to the parent.
    pub(crate) fn inherits(&self, longhand: Property) -> bool {
        match WideKeyword::parse(self.text()) {
            Some(WideKeyword::Inherit) => true,
            Some(WideKeyword::Unset) => longhand.is_inherited(),
            _ => longhand.name() == "color" && self.text().eq_ignore_ascii_case("currentcolor"),
        }
    }
}

impl<'c> Evaluation<'c> {
    pub(crate) fn new(cascade: &'c Cascade, query: &Query) -> Result<Self, Diagnostic> {
        Page::new(cascade, query).map(Self::of)
    }

    pub(super) fn of(page: Page<'c>) -> Self {
        let elements = PerElement::new(page.tree.nodes.len());
        Self { page: Rc::new(page), elements, texts: Rc::default() }
    }

    /// The same page, with a pseudo-element of a node as its subject.
    pub(super) fn of_pseudo_element(&self, node: usize, name: &str) -> Self {
        Self {
            page: Rc::new(self.page.with_pseudo_element(node, name)),
            elements: self.elements.with_other_pseudo_element(),
            texts: self.texts.clone(),
        }
    }

    /// The same page with another subject. What has been worked out is shared.
    pub(crate) fn of_node(&self, node: usize) -> Self {
        let mut page = Page::clone(&self.page);
        page.subject_node = node;
        Self { page: Rc::new(page), ..self.clone() }
    }

    /// The same elements under the browser's own sheet.
    pub(crate) fn of_browser(&self) -> Evaluation<'static> {
        Evaluation::of(Page::clone(self.page.browser()))
    }

    pub(super) fn scope(&self, element: usize) -> &ElementVariables<'c> {
        self.elements[element].scope.get_or_init(|| {
            let parent = self.page.parent(element).map(|parent| self.scope(parent).clone());
            Rc::new(RefCell::new(Substitution::new(Lookup {
                page: self.page.clone(),
                element,
                parent,
                rolled_back: FxHashMap::default(),
            })))
        })
    }

    /// The computed value of a custom property.
    pub(crate) fn variable(&self, element: usize, name: &str) -> Result<String, Failure> {
        self.scope(element).borrow_mut().variable(name).value
    }

    /// The physical longhand that a longhand is on an element.
    pub(crate) fn physical(&self, element: usize, longhand: Property) -> Property {
        if !longhand.is_logical() {
            return longhand;
        }
        longhand.physical(*self.elements[element].flow.get_or_init(|| {
            let value = |name| {
                Some(self.decisive(element, &Name::parse(name)?)?.1.text().to_ascii_lowercase())
            };
            let nodes = self.page.tree.lineage(self.page.node(element));
            let attribute = || {
                nodes
                    .into_iter()
                    .find_map(|node| self.page.tree.nodes[node].element.attribute("dir"))
                    .map(str::to_ascii_lowercase)
            };
            Flow::new(
                &value("writing-mode").unwrap_or_default(),
                &value("direction").or_else(attribute).unwrap_or_default(),
            )
        }))
    }

    /// The candidates for a longhand or a custom property, strongest first.
    pub(crate) fn ranked(&self, element: usize, name: &Name) -> Vec<Candidate> {
        let &Name::Standard(longhand) = name else {
            return self.page.ranked(element, [name.clone()].into_iter());
        };
        let physical = self.physical(element, longhand);
        let declared =
            physical.logical_group().filter(|twin| self.page.standard(element).contains_key(twin));
        self.page.ranked(
            element,
            declared.filter(|twin| self.physical(element, *twin) == physical).map(Name::Standard),
        )
    }

    /// The physical longhands, and then the custom properties, that have candidates on an element.
    pub(crate) fn names(&self, element: usize) -> BTreeSet<Name> {
        let standard = self
            .page
            .standard(element)
            .keys()
            .map(|longhand| Name::Standard(self.physical(element, *longhand)));
        standard.chain(self.page.custom(element).keys().cloned().map(Name::Custom)).collect()
    }

    /// A declaration's whole value, after substitution.
    pub(crate) fn substituted(&self, candidate: &Candidate) -> Resolved {
        let mut known = self.elements[candidate.element].substituted.borrow_mut();
        known.entry(candidate.position()).or_insert_with(|| self.substitute(candidate)).clone()
    }

    fn substitute(&self, candidate: &Candidate) -> Resolved {
        let declaration = self.page.declaration(candidate);
        let mut resolved = Resolved {
            value: Ok(declaration.value().to_owned()),
            chain: Vec::new(),
            unknown: Vec::new(),
            rejected: None,
        };
        if !value::has_substitution(declaration.value()) && !declaration.is_custom() {
            return resolved;
        }
        let is_defining = declaration.is_custom()
            && self
                .page
                .definition(candidate.element, declaration.name())
                .is_some_and(|defining| defining.position() == candidate.position());
        let mut scope = self.scope(candidate.element).borrow_mut();
        let substituted = if is_defining {
            scope.variable(declaration.name())
        } else {
            scope.value(declaration.value())
        };
        (resolved.value, resolved.chain, resolved.unknown) =
            (substituted.value, substituted.chain, substituted.unknown);
        if is_defining {
            resolved.chain.retain(|name| name != declaration.name());
        }
        if let (Some(property), Ok(text)) = (declaration.property, &mut resolved.value)
            && !self.is_valid(property, text)
        {
            resolved.rejected = Some(std::mem::replace(text, "unset".to_owned()));
        }
        resolved
    }

    /// The value that a candidate gives its own longhand. `revert-layer` gives what it rolls back to.
    pub(crate) fn resolve(&self, candidate: &Candidate) -> Resolved {
        let mut candidate = *candidate;
        loop {
            let mut resolved = self.substituted(&candidate);
            let declaration = self.page.declaration(&candidate);
            if let Some(keyword @ (WideKeyword::RevertLayer | WideKeyword::RevertRule)) =
                WideKeyword::parse(resolved.text())
            {
                let name = candidate
                    .longhand
                    .map_or_else(|| Name::Custom(declaration.name.clone()), Name::Standard);
                match self.page.below(&self.ranked(candidate.element, &name), &candidate, keyword) {
                    Some(lower) => candidate = *lower,
                    None => return Resolved { value: Ok("revert".to_owned()), ..resolved },
                }
                continue;
            }
            if let (Some(shorthand), Some(longhand), Ok(text)) =
                (declaration.property, candidate.longhand, &mut resolved.value)
                && shorthand != longhand
                && let Some(own) = self.part_of(shorthand, text, longhand)
            {
                *text = own;
            }
            return resolved;
        }
    }

    fn is_valid(&self, property: Property, text: &str) -> bool {
        *self
            .texts
            .is_valid
            .borrow_mut()
            .entry((property, text.to_owned()))
            .or_insert_with(|| value::is_valid(property, text))
    }

    /// The value that a shorthand's `text` gives a longhand. Each text is divided once.
    fn part_of(&self, shorthand: Property, text: &str, longhand: Property) -> Option<String> {
        let mut expansions = self.texts.parts.borrow_mut();
        let parts = expansions
            .entry((shorthand, text.to_owned()))
            .or_insert_with(|| value::expand(shorthand, text).unwrap_or_default());
        parts.iter().find(|(it, _)| *it == longhand).map(|(_, part)| part.clone())
    }

    /// Whether an element that sets nothing takes a property from its parent.
    pub(crate) fn inherits_from_parent(&self, element: usize, name: &Name) -> bool {
        match name {
            Name::Standard(longhand) => {
                longhand.is_inherited() && !self.page.browser_sets(element, *longhand)
            }
            Name::Custom(name) => {
                self.page.registration(name).is_none_or(|registration| registration.inherits)
            }
        }
    }

    /// The author declaration, on the element or an ancestor, that decides a longhand or a custom property.
    pub(crate) fn decisive(&self, element: usize, name: &Name) -> Option<(Candidate, Resolved)> {
        let longhand = match name {
            Name::Standard(longhand) => *longhand,
            Name::Custom(name) => {
                return self
                    .page
                    .definition(element, name)
                    .map(|candidate| (candidate, self.resolve(&candidate)));
            }
        };
        for element in self.page.lineage(element) {
            let winner = self
                .page
                .winner(&self.ranked(element, name))
                .map(|winner| (*winner, self.resolve(winner)));
            match winner.filter(|(_, resolved)| {
                WideKeyword::parse(resolved.text()) != Some(WideKeyword::Revert)
            }) {
                Some((_, resolved))
                    if resolved.value != Err(Failure::TooLarge) && resolved.inherits(longhand) => {}
                None if self.inherits_from_parent(element, name) => {}
                decided => return decided,
            }
        }
        None
    }
}
