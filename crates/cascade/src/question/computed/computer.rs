//! The computed value of one property of one element, and what could make it otherwise.

use std::cell::RefCell;

use rustc_hash::FxHashMap;
use stylescope_project::Diagnostic;
use stylescope_project::doubt::Doubt;

use crate::cascade::Name;
use crate::property::Property;
use crate::question::gate::Gate;
use crate::style::Evaluation;
use crate::value::{self, WideKeyword};

/// A computed value.
#[derive(Debug, Clone)]
pub(in crate::question) struct Value {
    pub(in crate::question) text: String,
    pub(in crate::question) unless: Option<Unless>,
}

/// What could change a value.
#[derive(Debug, Clone)]
pub(in crate::question) struct Unless {
    pub(super) text: String,
    pub(in crate::question) doubt: Option<Diagnostic>,
}

impl From<String> for Unless {
    fn from(text: String) -> Self {
        Self { text, doubt: None }
    }
}

impl From<Diagnostic> for Unless {
    fn from(doubt: Diagnostic) -> Self {
        Self {
            text: Doubt::of(&doubt).map_or_else(|| doubt.message.clone(), Doubt::sentence),
            doubt: Some(doubt),
        }
    }
}

pub(in crate::question) struct Computer<'e, 'c> {
    pub(super) evaluation: &'e Evaluation<'c>,
    pub(super) browser: Evaluation<'static>,
    pub(super) gate: &'e Gate<'e, 'c>,
    known: RefCell<FxHashMap<(usize, Property), Option<Value>>>,
}

/// The working out of one value, which gathers what could change those that it rests on.
pub(super) struct Work<'w, 'e, 'c> {
    pub(super) computer: &'w Computer<'e, 'c>,
    pub(super) element: usize,
    pub(super) longhand: Property,
    unless: RefCell<Option<Unless>>,
}

impl<'e, 'c> Computer<'e, 'c> {
    pub(in crate::question) fn new(evaluation: &'e Evaluation<'c>, gate: &'e Gate<'e, 'c>) -> Self {
        Self { evaluation, browser: evaluation.of_browser(), gate, known: RefCell::default() }
    }

    /// Nothing, if it needs what is unknown. A shorthand has a value where one text gives all its longhands theirs.
    pub(super) fn of(&self, element: usize, name: &Name) -> Option<Value> {
        let property = match name {
            Name::Standard(property) => *property,
            Name::Custom(variable) => {
                let work = self.work(element, Property::from_name("all")?);
                let text = work.variable(element, variable)?;
                return Some(work.finish(text));
            }
        };
        let parts: Vec<Value> = property
            .longhands()
            .iter()
            .map(|it| self.longhand(element, *it))
            .collect::<Option<_>>()?;
        let texts: Vec<&str> = parts.iter().map(|it| &*it.text).collect();
        let means_the_same = |text: &String| {
            !property.is_shorthand()
                || value::expand(property, text)
                    .is_some_and(|own| own.iter().map(|(_, part)| part).eq(&texts))
        };
        let text = [1, 2, 3, texts.len()]
            .into_iter()
            .filter_map(|count| Some(texts.get(..count)?.join(" ")))
            .find(means_the_same)?;
        Some(Value { text, unless: parts.into_iter().find_map(|it| it.unless) })
    }

    pub(in crate::question) fn browser(&self) -> &Evaluation<'static> {
        &self.browser
    }

    /// What some text would come to as the value of a longhand.
    pub(in crate::question) fn of_text(
        &self,
        element: usize,
        longhand: Property,
        text: &str,
    ) -> Option<String> {
        WideKeyword::parse(text)
            .is_none()
            .then(|| self.work(element, longhand).of_text(text))
            .flatten()
    }

    pub(super) fn work(&self, element: usize, longhand: Property) -> Work<'_, 'e, 'c> {
        Work { computer: self, element, longhand, unless: RefCell::default() }
    }

    pub(in crate::question) fn longhand(
        &self,
        element: usize,
        longhand: Property,
    ) -> Option<Value> {
        let key = (element, self.evaluation.physical(element, longhand));
        if let Some(known) = self.known.borrow().get(&key) {
            return known.clone();
        }
        // A value that depends on itself has none.
        self.known.borrow_mut().insert(key, None);
        let work = self.work(key.0, key.1);
        let value = work.compute().map(|text| work.finish(text));
        self.known.borrow_mut().insert(key, value.clone());
        value
    }
}

impl Work<'_, '_, '_> {
    fn compute(&self) -> Option<String> {
        let specified = self.specified()?;
        let inherits = match WideKeyword::parse(&specified) {
            None if self.longhand.name() == "color" => {
                specified.eq_ignore_ascii_case("currentcolor")
            }
            None => false,
            Some(WideKeyword::Inherit) => true,
            Some(WideKeyword::Initial) => return self.adjusted(self.initial()?),
            Some(_) if self.longhand.is_inherited() => true,
            Some(_) => return self.adjusted(self.initial()?),
        };
        match self.computer.evaluation.page.parent(self.element) {
            _ if !inherits => self.adjusted(self.of_text(&specified)?),
            Some(_) => self.adjusted(self.inherited()?),
            None => self.adjusted(self.initial()?),
        }
    }

    fn finish(&self, text: String) -> Value {
        Value { text, unless: self.unless.take() }
    }

    /// Notes something that could change the value, unless something has been noted.
    pub(super) fn unless(&self, cause: impl Into<Unless>) {
        self.unless.borrow_mut().get_or_insert_with(|| cause.into());
    }

    /// A specified value that this one rests on.
    pub(super) fn specified_on(&self, element: usize, longhand: Property) -> Option<String> {
        let work = self.computer.work(element, longhand);
        let text = work.specified();
        if let Some(unless) = work.unless.take() {
            self.unless(unless);
        }
        text
    }

    pub(super) fn is_settled(&self) -> bool {
        self.unless.borrow().is_none()
    }

    /// A computed value that this one rests on.
    pub(super) fn get(&self, element: usize, name: &str) -> Option<String> {
        let value = self.computer.longhand(element, Property::from_name(name)?)?;
        if let Some(unless) = value.unless {
            self.unless(unless);
        }
        Some(value.text)
    }

    /// The parent. A selector leaves unknown all that may be between the elements that it names.
    pub(super) fn parent(&self) -> Option<usize> {
        self.parent_of(self.element)
    }

    pub(super) fn parent_of(&self, element: usize) -> Option<usize> {
        let page = &self.computer.evaluation.page;
        if let Some(node) = page.tree.nodes.get(element).filter(|node| !node.links.is_child) {
            self.unless(node.notes.as_ref()?.unknown_wrappers.clone()?);
        }
        page.parent(element)
    }

    pub(super) fn is_root(&self) -> bool {
        self.computer.evaluation.page.parent(self.element).is_none()
    }

    /// The parent's value of a longhand, or the initial one.
    pub(super) fn of_parent(&self, name: &str, initial: &str) -> Option<String> {
        if self.is_root() { Some(initial.to_owned()) } else { self.get(self.parent()?, name) }
    }

    pub(super) fn tag(&self) -> Option<&str> {
        self.computer.evaluation.page.tree.nodes.get(self.element)?.element.tag.as_deref()
    }
}
