//! Selectors filed under the rarest thing that their subject needs, so that a question looks at few of them.

use std::collections::BTreeMap;
use std::hash::BuildHasher;
use std::ops::Bound;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Cascade;
use crate::element::Element;
use crate::matching::Owners;
use crate::selector::{Selector, Simple};
use crate::sheet::Sheet;

/// How many members of `:is()` lists are looked into for one selector.
const MOST_BRANCHES: usize = 64;

/// After this many searches through the index of each stretch, one index of them all is quicker.
const SEARCHES_WORTH_ONE_INDEX: usize = 2048;

/// The index of all of a cascade's stretches, for a question about very many elements.
#[derive(Debug, Default)]
pub(super) struct WholeIndex {
    searches: AtomicUsize,
    index: OnceLock<Index>,
}

/// One member of one rule's selector list.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct IndexedSelector {
    pub(crate) sheet: usize,
    pub(crate) rule: usize,
    pub(crate) member: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum KeyKind {
    Id,
    Class,
    Attribute,
    Tag,
}

#[derive(Debug, Default)]
pub(super) struct Index {
    /// By the hash of a kind and a name: those that need no owner, and those that need one.
    filed: FxHashMap<u64, [Vec<IndexedSelector>; 2]>,
    /// Those that need one, by the hash of that hash and the owner. A thousand components may each have a `.root`.
    owned: FxHashMap<u64, Vec<IndexedSelector>>,
    unfiled: Vec<IndexedSelector>,
    /// The selectors whose subject has each class, each with the hash of the owner that it needs.
    by_class: BTreeMap<Box<str>, Vec<(IndexedSelector, Option<u64>)>>,
}

pub(super) fn postings<'s>(
    sheets: impl IntoIterator<Item = &'s Arc<Sheet>>,
) -> impl Iterator<Item = (IndexedSelector, &'s Selector)> {
    sheets.into_iter().enumerate().flat_map(|(sheet, each)| {
        each.rules.iter().enumerate().flat_map(move |(rule, each)| {
            each.selectors
                .iter()
                .enumerate()
                .map(move |(member, selector)| (IndexedSelector { sheet, rule, member }, selector))
        })
    })
}

/// The CSS Module or the component of which a selector's subject must be.
fn owner_needed_by(selector: &Selector) -> Option<&str> {
    selector.subject().iter().find_map(|simple| match simple {
        Simple::Class(_, Some(owner)) | Simple::Mark(owner) => Some(&**owner),
        _ => None,
    })
}

fn owners_of(element: &Element) -> impl Iterator<Item = &String> {
    let modules = element
        .classes
        .iter()
        .chain(&element.unsettled_classes)
        .filter_map(|it| it.module.as_ref());
    modules.chain(&element.scopes).chain(&element.maybe_scopes)
}

/// The hash of each thing that an element is known to have.
fn keys_of(element: &Element) -> Vec<u64> {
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
    keys.map(|key| FxBuildHasher.hash_one(key)).collect()
}

impl Index {
    pub(super) fn new(sheets: &[Arc<Sheet>]) -> Self {
        let mut index = Self::default();
        for (posting, selector) in postings(sheets) {
            for simple in selector.subject() {
                if let Simple::Class(name, _) = simple {
                    let entry =
                        (posting, owner_needed_by(selector).map(|it| FxBuildHasher.hash_one(it)));
                    match index.by_class.get_mut(name) {
                        Some(postings) => postings.push(entry),
                        None => _ = index.by_class.insert(name.clone(), vec![entry]),
                    }
                }
            }
        }
        for (posting, selector) in postings(sheets) {
            match index.keys(selector, &mut { MOST_BRANCHES }) {
                Some(keys) => keys
                    .into_iter()
                    .for_each(|key| index.file(posting, key, owner_needed_by(selector))),
                None => index.unfiled.push(posting),
            }
        }
        index
    }

    fn file(&mut self, posting: IndexedSelector, key: (KeyKind, &str), owner: Option<&str>) {
        let key = FxBuildHasher.hash_one(key);
        self.filed.entry(key).or_default()[usize::from(owner.is_some())].push(posting);
        if let Some(owner) = owner {
            self.owned.entry(FxBuildHasher.hash_one((key, owner))).or_default().push(posting);
        }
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

    /// The selectors that can match an element with some `keys`, in order.
    fn selectors_for(
        &self,
        element: &Element,
        keys: &[u64],
        owners: Owners,
    ) -> Vec<IndexedSelector> {
        let mut postings = self.unfiled.clone();

        for key in keys {
            let Some([for_anyone, for_an_owner]) = self.filed.get(key) else { continue };
            postings.extend(for_anyone);
            if owners == Owners::Known && !for_an_owner.is_empty() {
                let key_of = |owner: &String| FxBuildHasher.hash_one((key, owner.as_str()));
                postings.extend(
                    owners_of(element).filter_map(|owner| self.owned.get(&key_of(owner))).flatten(),
                );
            } else {
                postings.extend(for_an_owner);
            }
        }
        // Each list is in order, which this sort profits from.
        postings.sort();
        postings.dedup();
        postings
    }

    fn family_of(&self, element: &Element, owners: Owners) -> Vec<IndexedSelector> {
        let own: Vec<u64> =
            owners_of(element).map(|it| FxBuildHasher.hash_one(it.as_str())).collect();
        let mut family = Vec::new();
        for class in &element.classes {
            let prefix = format!("{}-", class.name);
            let longer =
                self.by_class.range::<str, _>((Bound::Included(prefix.as_str()), Bound::Unbounded));
            let longer = longer
                .take_while(|(name, _)| name.starts_with(&prefix))
                .map(|(_, postings)| postings);
            let all = self.by_class.get(&*class.name).into_iter().chain(longer).flatten();
            family.extend(
                all.filter(|(_, owner)| {
                    owners != Owners::Known || owner.is_none_or(|it| own.contains(&it))
                })
                .map(|(posting, _)| posting),
            );
        }
        family.sort_unstable();
        family
    }
}

impl Cascade {
    /// The selectors that can match an element with what it is known to have, in order.
    pub(crate) fn selectors_for(&self, element: &Element, owners: Owners) -> Vec<IndexedSelector> {
        let keys = keys_of(element);
        self.in_each_index(|index| index.selectors_for(element, &keys, owners))
    }

    /// The selectors whose subject has one of an element's classes, or one that extends its name
    /// (`btn-lg` for `btn`), in order. Those of other components are not for it.
    pub(crate) fn family_of(&self, element: &Element, owners: Owners) -> Vec<IndexedSelector> {
        self.in_each_index(|index| index.family_of(element, owners))
    }

    fn in_each_index(&self, find: impl Fn(&Index) -> Vec<IndexedSelector>) -> Vec<IndexedSelector> {
        if let [only] = &self.stretches[..] {
            return find(only.index());
        }
        if self.whole.searches.fetch_add(1, Ordering::Relaxed) > SEARCHES_WORTH_ONE_INDEX {
            return find(
                self.whole
                    .index
                    .get_or_init(|| Index::new(&self.sheets().cloned().collect::<Vec<_>>())),
            );
        }
        let mut all = Vec::new();
        for (first, stretch) in self.stretches() {
            let found = find(stretch.index()).into_iter();
            all.extend(found.map(|it| IndexedSelector { sheet: first + it.sheet, ..it }));
        }
        all
    }

    /// The classes that some selector's subject has, with the number of such selectors.
    pub(crate) fn subject_classes(&self) -> BTreeMap<&str, usize> {
        let mut counts = BTreeMap::new();
        for (name, postings) in self.stretches.iter().flat_map(|it| &it.index().by_class) {
            *counts.entry(&**name).or_default() += postings.len();
        }
        counts
    }

    pub(crate) fn has_subject_class(&self, name: &str) -> bool {
        let key = FxBuildHasher.hash_one((KeyKind::Class, name));
        let mut indexes = self.stretches.iter().map(|it| it.index());
        indexes.any(|index| index.by_class.contains_key(name) || index.filed.contains_key(&key))
    }
}
