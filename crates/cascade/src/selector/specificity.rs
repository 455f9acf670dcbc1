//! Specificity, by <https://drafts.csswg.org/selectors/#specificity-rules>.

use std::fmt;
use std::ops::Add;

use serde::{Serialize, Serializer};

use super::{CountedSiblings, List, Simple};

/// How specific a selector is. It displays and serializes as `(0,0,2,0)`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Specificity {
    inline: u16,
    ids: u16,
    classes: u16,
    types: u16,
}

impl Specificity {
    /// That of a `style` attribute.
    pub const INLINE: Self = Self { inline: 1, ..Self::new(0, 0, 0) };
    pub(super) const ID: Self = Self::new(1, 0, 0);
    pub(super) const CLASS: Self = Self::new(0, 1, 0);
    pub(super) const TYPE: Self = Self::new(0, 0, 1);

    /// That of a selector with so many ids; classes, attributes and pseudo-classes; and types and pseudo-elements.
    pub const fn new(ids: u16, classes: u16, types: u16) -> Self {
        Self { inline: 0, ids, classes, types }
    }

    /// What it has more than another.
    pub(super) fn beyond(self, other: Self) -> Self {
        Self::new(
            self.ids.saturating_sub(other.ids),
            self.classes.saturating_sub(other.classes),
            self.types.saturating_sub(other.types),
        )
    }

    /// That of the most specific member. `&` cannot stand for a pseudo-element, so such a parent
    /// does not count: <https://drafts.csswg.org/css-nesting/#nest-selector>.
    pub(super) fn of_list(list: &List) -> Self {
        let members = list.iter().filter(|member| member.pseudo_element.is_none());
        members.map(|member| member.specificity).max().unwrap_or_default()
    }

    pub(super) fn of_simple(simple: &Simple) -> Self {
        match simple {
            Simple::Where(_) | Simple::ImplicitScope | Simple::Anchor => Self::default(),
            Simple::Is(list) | Simple::Not(list) | Simple::Has(list) => Self::of_list(list),
            Simple::Nth(nth) => match &nth.among {
                CountedSiblings::Matching(list) => Self::CLASS + Self::of_list(list),
                CountedSiblings::Children | CountedSiblings::Type => Self::CLASS,
            },
            Simple::Tag(_) => Self::TYPE,
            Simple::Id(_) => Self::ID,
            _ => Self::CLASS,
        }
    }
}

impl Add for Specificity {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            inline: self.inline.max(other.inline),
            ids: self.ids.saturating_add(other.ids),
            classes: self.classes.saturating_add(other.classes),
            types: self.types.saturating_add(other.types),
        }
    }
}

impl fmt::Display for Specificity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({},{},{},{})", self.inline, self.ids, self.classes, self.types)
    }
}

impl Serialize for Specificity {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
