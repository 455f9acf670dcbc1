//! The custom properties of one element: cascaded, inherited, and registered by `@property`.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::page::{Candidate, Page};
use crate::cascade::Name;
use crate::value::{Failure, Substitution, Variable, Variables, WideKeyword};

/// The variables of one element, each substituted once.
pub(super) type ElementVariables<'c> = Rc<RefCell<Substitution<Lookup<'c>>>>;

#[derive(Debug)]
pub(super) struct Lookup<'c> {
    pub(super) page: Rc<Page<'c>>,
    pub(super) element: usize,
    pub(super) parent: Option<ElementVariables<'c>>,
    /// The declaration that each variable has rolled back to, where a fallback made it do so.
    pub(super) rolled_back: FxHashMap<String, Candidate>,
}

/// Where an element gets a custom property from.
pub(super) enum VariableSource {
    Declared(Candidate),
    Parent,
    /// Its registered initial value, if it has one.
    Initial,
}

impl Page<'_> {
    pub(super) fn origin(&self, element: usize, name: &str) -> VariableSource {
        let inherits = self.registration(name).is_none_or(|registration| registration.inherits);
        let ranked = self.ranked(element, [Name::Custom(name.into())].into_iter());
        let mut winner = self.winner(&ranked);
        while let Some(candidate) = winner {
            match WideKeyword::parse(self.declaration(candidate).value()) {
                None => return VariableSource::Declared(*candidate),
                Some(keyword @ (WideKeyword::RevertLayer | WideKeyword::RevertRule)) => {
                    winner = self.below(&ranked, candidate, keyword);
                }
                Some(WideKeyword::Initial) => return VariableSource::Initial,
                Some(WideKeyword::Inherit) => return VariableSource::Parent,
                Some(_) => break,
            }
        }
        if inherits { VariableSource::Parent } else { VariableSource::Initial }
    }

    /// The declaration, on the element or an ancestor, that gives a custom property its value.
    pub(crate) fn definition(&self, element: usize, name: &str) -> Option<Candidate> {
        let origins = self.lineage(element).map(|element| self.origin(element, name));
        match origins.into_iter().find(|origin| !matches!(origin, VariableSource::Parent))? {
            VariableSource::Declared(candidate) => Some(candidate),
            VariableSource::Parent | VariableSource::Initial => None,
        }
    }
}

impl Lookup<'_> {
    fn initial(&self, name: &str) -> Option<String> {
        self.page.registration(name)?.initial.clone()
    }

    fn inherited(&self, name: &str) -> Result<String, Failure> {
        match &self.parent {
            Some(parent) => parent.borrow_mut().variable(name).value,
            None => self.initial(name).ok_or_else(|| Failure::Missing(name.to_owned())),
        }
    }
}

impl Variables for Lookup<'_> {
    fn get(&mut self, name: &str) -> Option<Variable> {
        match self.page.origin(self.element, name) {
            VariableSource::Declared(candidate) => {
                Some(Variable::Declared(self.page.declaration(&candidate).value().to_owned()))
            }
            VariableSource::Parent => self.inherited(name).ok().map(Variable::Computed),
            VariableSource::Initial => self.initial(name).map(Variable::Computed),
        }
    }

    fn roll_back(&mut self, name: &str, computed: &str) -> Option<String> {
        let keyword = WideKeyword::parse(computed)
            .filter(|it| matches!(it, WideKeyword::RevertLayer | WideKeyword::RevertRule))?;
        let reverted = match self.rolled_back.get(name) {
            Some(candidate) => *candidate,
            None => self.page.definition(self.element, name)?,
        };
        let ranked = self.page.ranked(self.element, [Name::Custom(name.into())].into_iter());
        let lower = self.page.below(&ranked, &reverted, keyword)?;
        self.rolled_back.insert(name.to_owned(), *lower);
        Some(self.page.declaration(lower).value().to_owned())
    }

    /// A registered property that gets no value of its type is `unset`, and a keyword may come out of a fallback.
    fn finish(&mut self, name: &str, computed: Option<&str>) -> Option<Option<String>> {
        let registration = self.page.registration(name);
        let is_mistyped = registration.is_some_and(|registration| {
            !registration.syntax.is_universal()
                && !computed.is_some_and(|value| registration.syntax.matches(value.trim()))
        });
        let inherits = match computed.and_then(|value| WideKeyword::parse(value.trim())) {
            Some(WideKeyword::Initial) => false,
            Some(WideKeyword::Inherit) => true,
            None if !is_mistyped => return None,
            _ => registration.is_none_or(|registration| registration.inherits),
        };
        Some(if inherits { self.inherited(name).ok() } else { self.initial(name) })
    }
}
