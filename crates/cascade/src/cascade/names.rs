//! The declarations of a cascade, by the property that they name.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use stylescope_project::FileKind;

use super::{Cascade, Position};
use crate::property::Property;
use crate::selector::Selector;
use crate::sheet::Declaration;

/// A property, standard or custom.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Name {
    Standard(Property),
    Custom(Arc<str>),
}

impl Name {
    /// Nothing, if Chromium knows no such property.
    pub(crate) fn parse(name: &str) -> Option<Self> {
        if name.starts_with("--") {
            Some(Self::Custom(name.into()))
        } else {
            Property::from_name(name).map(Self::Standard)
        }
    }

    pub(crate) fn of(declaration: &Declaration) -> Option<Self> {
        if declaration.is_custom() {
            Some(Self::Custom(declaration.name.clone()))
        } else {
            declaration.property.map(Self::Standard)
        }
    }

    pub(crate) fn as_str(&self) -> &str {
        match self {
            Self::Standard(property) => property.name(),
            Self::Custom(name) => name,
        }
    }

    /// The longhands of a shorthand, or else itself.
    pub(crate) fn longhands(&self) -> Vec<Self> {
        match self {
            Self::Standard(property) => {
                property.longhands().iter().copied().map(Self::Standard).collect()
            }
            Self::Custom(_) => vec![self.clone()],
        }
    }
}

impl Cascade {
    /// The declarations by the property that they name, each in order. A sheet that is loaded twice counts once.
    pub(crate) fn by_name(&self) -> &FxHashMap<Name, Vec<Position>> {
        self.by_name.get_or_init(|| {
            let mut by_name: FxHashMap<Name, Vec<Position>> = FxHashMap::default();
            let last: FxHashMap<_, usize> = self.sheets().map(Arc::as_ptr).zip(0..).collect();
            let is_last: Vec<bool> =
                self.sheets().zip(0..).map(|(it, at)| last[&Arc::as_ptr(it)] == at).collect();
            for (first, stretch) in self.stretches() {
                for (name, positions) in stretch.by_name() {
                    let placed =
                        positions.iter().map(|it| Position { sheet: first + it.sheet, ..*it });
                    by_name
                        .entry(name.clone())
                        .or_default()
                        .extend(placed.filter(|it| is_last[it.sheet]));
                }
            }
            by_name
        })
    }

    /// How many other declarations were compiled from the same line of Sass, Less or Stylus, as a mixin's or a loop's are.
    pub(crate) fn copies_of(&self, declaration: &Declaration) -> usize {
        let source = declaration.source();
        let Some(name) =
            Name::of(declaration).filter(|_| FileKind::of(&*source.file).is_compiled())
        else {
            return 0;
        };
        self.declarations_of(&name)
            .iter()
            .filter(|position| self.declaration(**position).source() == source)
            .count()
            .saturating_sub(1)
    }

    /// Whether a rule sets a property on elements that have some name, apart from the root and its themes.
    pub(crate) fn is_set_by_some_class(&self, name: &Name) -> bool {
        let is_for_a_name = |selector: &Selector| {
            selector.needs_a_name()
                && selector.pseudo_element.is_none()
                && !selector.is_on_root()
                && !selector.is_on_body()
                && self.themes_of(selector).is_empty()
        };
        let is_set = |name: &Name| {
            self.declarations_of(name)
                .iter()
                .any(|it| self.rule(it.sheet, it.rule).selectors().iter().any(is_for_a_name))
        };
        let Name::Standard(longhand) = name else { return is_set(name) };
        let sets = |other: &&Name| matches!(other, Name::Standard(other) if longhand.logical_group().any(|it| other.longhands().contains(&it)));
        self.by_name().keys().filter(sets).any(is_set)
    }

    pub(crate) fn declarations_of(&self, name: &Name) -> &[Position] {
        self.by_name().get(name).map_or(&[], Vec::as_slice)
    }
}
