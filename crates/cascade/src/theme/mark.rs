//! The classes and attributes that may switch a theme on, and the names that they give it.

use cssparser::{serialize_identifier, serialize_string};

use super::is_scheme;
use crate::element::Element;
use crate::selector::{Compound, Selector, Simple};

/// How many members of an `:is()` are looked into.
pub(super) const MOST_BRANCHES: usize = 16;
const CLASS: &str = "class";

/// A class, or an attribute with its value, as a selector asks for it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Mark<'s> {
    pub(super) attribute: &'s str,
    pub(super) value: &'s str,
}

/// An attribute, or a class, that switches a theme on.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct ThemeSwitch {
    pub(crate) attribute: String,
    pub(crate) value: String,
    pub(crate) is_on_body: bool,
    /// Whether it only says which of several attributes counts, as `data-color-mode` beside `data-dark-theme`.
    pub(super) is_shared: bool,
}

/// All that a compound asks for, where that is nothing but marks.
#[derive(Debug, Default)]
pub(super) struct Marks<'s> {
    pub(super) own: Vec<Mark<'s>>,
    /// Those that it asks of an ancestor, as `:is(.dark *)` does.
    pub(super) above: Vec<Mark<'s>>,
    /// Those that say which attribute counts.
    pub(super) shared: Vec<Mark<'s>>,
    /// Whether it is the root or the body.
    pub(super) is_on_page: bool,
    pub(super) is_on_body: bool,
}

pub(super) fn marks_of(compound: &Compound) -> Option<Marks<'_>> {
    let mut marks = Marks::default();
    for simple in &compound.simples {
        marks.add(simple, 3)?;
    }
    if marks.own.iter().any(|mark| matches!(mark.attribute, "data-light-theme" | "data-dark-theme"))
    {
        marks.shared = marks.own.extract_if(.., |mark| mark.attribute.ends_with("-mode")).collect();
    }
    Some(marks)
}

impl<'s> Marks<'s> {
    fn add(&mut self, simple: &'s Simple, depth: usize) -> Option<()> {
        match simple {
            Simple::Is(list) | Simple::Where(list) if list.iter().any(Selector::is_root) => {
                self.is_on_page = true;
            }
            Simple::Is(list) | Simple::Where(list) => {
                let (subject, outer) = list.first()?.compounds.split_last()?;
                let depth = depth.checked_sub(1)?;
                subject.simples.iter().try_for_each(|it| self.add(it, depth))?;
                let own = std::mem::take(&mut self.own);
                outer.iter().flat_map(|it| &it.simples).try_for_each(|it| self.add(it, depth))?;
                let above = std::mem::replace(&mut self.own, own);
                self.above.extend(above);
            }
            Simple::Not(_) => {}
            // `[data-theme]` is any theme.
            Simple::Attribute(test)
                if test.value.is_empty()
                    && matches!(
                        test.name.rsplit('-').next(),
                        Some("theme" | "mode" | "scheme")
                    ) =>
            {
                self.is_on_page = true;
            }
            _ if simple.is_root() || simple.is_body() => {
                self.is_on_page = true;
                self.is_on_body |= simple.is_body();
            }
            _ => self.own.push(Mark::of(simple)?),
        }
        Some(())
    }
}

impl<'s> Mark<'s> {
    pub(super) fn of(simple: &'s Simple) -> Option<Self> {
        match simple {
            Simple::Class(name, None) => Some(Self { attribute: CLASS, value: name }),
            Simple::Attribute(test)
                if test.is_exact() || is_scheme(&test.value) || test.value.is_empty() =>
            {
                let is_own = test.name.starts_with("data-")
                    || matches!(&*test.name, "theme" | "color-scheme" | "color-mode" | "mode");
                is_own.then_some(Self { attribute: &test.name, value: &test.value })
            }
            _ => None,
        }
    }

    pub(super) fn is_class(self) -> bool {
        self.attribute == CLASS
    }

    /// The name of its theme, where the mark alone shows that it is one.
    pub(super) fn usual_name(self) -> Option<&'s str> {
        if self.is_class() {
            let words: Vec<&str> = self.value.split('-').filter(|word| !word.is_empty()).collect();
            return match words[..] {
                [name] | [name, "theme" | "mode"] | [.., "theme", name] => {
                    Some(name).filter(|it| is_scheme(it))
                }
                _ => None,
            };
        }
        let names_theme = if is_scheme(self.value) {
            matches!(self.attribute.rsplit('-').next(), Some("theme" | "mode" | "scheme"))
        } else {
            ["-theme", "-color-scheme"].iter().any(|end| self.attribute.ends_with(end))
        };
        (names_theme && !matches!(self.value, "" | "true" | "false")).then_some(self.value)
    }

    /// What follows or precedes the word `theme` in a class.
    pub(super) fn name_beside_theme(self) -> Option<&'s str> {
        let after = || Some(self.value.split_once("theme-")?.1.trim_start_matches('-'));
        after()
            .or_else(|| self.value.strip_suffix("-theme"))
            .filter(|name| self.is_class() && !name.is_empty())
    }

    /// The name of its theme, given that it is one.
    pub(super) fn name(self) -> &'s str {
        let own = match self.value {
            "" | "true" => self.attribute.trim_start_matches("data-"),
            value => value,
        };
        self.usual_name().or(self.name_beside_theme()).unwrap_or(own)
    }

    /// What the marks of one axis have in common: their attribute, or the start of their classes.
    pub(super) fn family(self) -> (&'s str, Option<&'s str>) {
        let start = match self.value.find("theme-") {
            _ if !self.is_class() => None,
            Some(at) => Some(&self.value[..at + "theme-".len()]),
            None if self.usual_name().is_some() => None,
            None if self.value.ends_with("-theme") => Some("-theme"),
            None => Some(self.value.rsplit_once('-').map_or("", |(start, _)| start)),
        };
        (self.attribute, start)
    }

    pub(super) fn switch(self, is_on_body: bool, is_shared: bool) -> ThemeSwitch {
        ThemeSwitch {
            attribute: self.attribute.to_owned(),
            value: self.value.to_owned(),
            is_on_body,
            is_shared,
        }
    }
}

impl ThemeSwitch {
    pub(super) fn mark(&self) -> Mark<'_> {
        Mark { attribute: &self.attribute, value: &self.value }
    }

    pub(super) fn is_on(&self, element: &Element) -> bool {
        if self.mark().is_class() {
            element.has_class(&self.value)
        } else {
            element
                .attribute(&self.attribute)
                .is_some_and(|it| it == self.value || self.value.is_empty())
        }
    }

    pub(super) fn take_from(&self, element: &mut Element) {
        if self.mark().is_class() {
            element.classes.retain(|class| class.name != self.value);
            element.unsettled_classes.retain(|class| class.name != self.value);
        } else {
            element.attributes.retain(|(name, _)| *name != self.attribute);
            element.unsettled_attributes.retain(|name| *name != self.attribute);
        }
    }

    /// Says that an element may come to have this mark, or to lose it.
    pub(super) fn unsettle(&self, element: &mut Element) {
        if self.mark().is_class() {
            element.unsettled_classes.push(crate::Class::global(&self.value));
        } else {
            element.unsettled_attributes.push(self.attribute.clone());
        }
    }

    /// A selector that is known as a theme's, whatever other rules there are.
    pub(super) fn selector(&self) -> String {
        let mark = self.mark();
        let is_known = mark.usual_name().or(mark.name_beside_theme()).is_some();
        let mut text = if is_known { String::new() } else { ":root".to_owned() };
        // Writing to a string does not fail.
        if mark.is_class() {
            text.push('.');
            _ = serialize_identifier(&self.value, &mut text);
        } else {
            text.push('[');
            _ = serialize_identifier(&self.attribute, &mut text);
            text.push('=');
            _ = serialize_string(&self.value, &mut text);
            text.push(']');
        }
        text
    }
}
