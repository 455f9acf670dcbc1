//! Selectors filed under the rarest thing that their subject needs, so that a question looks at few of them.

use std::collections::BTreeMap;
use std::ops::Bound;

use rustc_hash::FxHashMap;

use super::PlacedSheet;
use crate::element::Element;
use crate::selector::{Selector, Simple};

/// How many members of `:is()` lists are looked into for one selector.
const MOST_BRANCHES: usize = 64;

/// One member of one rule's selector list.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct IndexedSelector {
    pub(crate) sheet: usize,
    pub(crate) rule: usize,
    pub(crate) member: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum KeyKind {
    Id,
    Class,
    Attribute,
    Tag,
}

#[derive(Debug, Default)]
pub(crate) struct Index {
    /// One for each [`KeyKind`].
    filed: [FxHashMap<Box<str>, Vec<IndexedSelector>>; 4],
    unfiled: Vec<IndexedSelector>,
    /// The selectors whose subject has each class.
    by_class: BTreeMap<Box<str>, Vec<IndexedSelector>>,
}

pub(super) fn postings(
    placed: &[PlacedSheet],
) -> impl Iterator<Item = (IndexedSelector, &Selector)> {
    placed.iter().enumerate().flat_map(|(sheet, placed)| {
        placed.sheet.rules.iter().enumerate().flat_map(move |(rule, each)| {
            each.selectors
                .iter()
                .enumerate()
                .map(move |(member, selector)| (IndexedSelector { sheet, rule, member }, selector))
        })
    })
}

impl Index {
    pub(super) fn new(placed: &[PlacedSheet]) -> Self {
        let mut index = Self::default();
        for (posting, selector) in postings(placed) {
            for simple in selector.subject() {
                if let Simple::Class(name, _) = simple {
                    index.by_class.entry(name.clone()).or_default().push(posting);
                }
            }
        }
        for (posting, selector) in postings(placed) {
            match index.keys(selector, &mut { MOST_BRANCHES }) {
                Some(keys) => keys.into_iter().for_each(|(kind, name)| {
                    index.filed[kind as usize].entry(name.into()).or_default().push(posting);
                }),
                None => index.unfiled.push(posting),
            }
        }
        index
    }

    /// Things of which the subject must have one.
    fn keys<'s>(
        &self,
        selector: &'s Selector,
        budget: &mut usize,
    ) -> Option<Vec<(KeyKind, &'s str)>> {
        let own = selector.subject().iter().filter_map(|simple| match simple {
            Simple::Id(id) => Some((KeyKind::Id, &**id)),
            Simple::Class(name, _) => Some((KeyKind::Class, &**name)),
            Simple::Attribute(test) => Some((KeyKind::Attribute, &*test.name)),
            Simple::Tag(tag) => Some((KeyKind::Tag, &**tag)),
            Simple::Root => Some((KeyKind::Tag, "html")),
            _ => None,
        });
        if let Some(rarest) =
            own.min_by_key(|(kind, name)| (*kind, self.by_class.get(*name).map(Vec::len)))
        {
            return Some(vec![rarest]);
        }
        selector.subject().iter().find_map(|simple| {
            let (Simple::Is(list) | Simple::Where(list)) = simple else { return None };
            *budget = budget.checked_sub(list.len())?;
            Some(
                list.iter()
                    .map(|member| self.keys(member, budget))
                    .collect::<Option<Vec<_>>>()?
                    .concat(),
            )
        })
    }

    /// The selectors that can match an element with what it is known to have, in order.
    pub(crate) fn selectors_for(&self, element: &Element) -> Vec<IndexedSelector> {
        let attributes = element
            .attributes
            .iter()
            .map(|(name, _)| name)
            .chain(&element.unsettled_attributes)
            .map(String::as_str)
            .chain(["class", "id"]);
        let keys = (element.id.iter().map(|id| (KeyKind::Id, id.as_str())))
            .chain(
                element
                    .classes
                    .iter()
                    .chain(&element.unsettled_classes)
                    .map(|class| (KeyKind::Class, class.name.as_str())),
            )
            .chain(attributes.map(|name| (KeyKind::Attribute, name)))
            .chain(element.tag.iter().map(|tag| (KeyKind::Tag, tag.as_str())));
        let mut postings = self.unfiled.clone();
        postings
            .extend(keys.filter_map(|(kind, name)| self.filed[kind as usize].get(name)).flatten());
        // Each list is in order, which this sort profits from.
        postings.sort();
        postings.dedup();
        postings
    }

    /// The selectors whose subject has a class, or one that extends its name (`btn-lg` for `btn`).
    pub(crate) fn family_of(&self, class: &str) -> impl Iterator<Item = IndexedSelector> {
        let prefix = format!("{class}-");
        let longer =
            self.by_class.range::<str, _>((Bound::Included(prefix.as_str()), Bound::Unbounded));
        let longer = longer
            .take_while(move |(name, _)| name.starts_with(&prefix))
            .map(|(_, postings)| postings);
        self.by_class.get(class).into_iter().chain(longer).flatten().copied()
    }

    /// The classes that some selector's subject has, sorted, with the number of such selectors.
    pub(crate) fn classes(&self) -> impl Iterator<Item = (&str, usize)> {
        self.by_class.iter().map(|(name, postings)| (&**name, postings.len()))
    }

    pub(crate) fn has_class(&self, name: &str) -> bool {
        self.by_class.contains_key(name) || self.filed[KeyKind::Class as usize].contains_key(name)
    }
}
