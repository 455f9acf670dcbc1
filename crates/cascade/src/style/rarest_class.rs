//! Selectors filed under the rarest class that they name anywhere. `.a1 a` to `.a999 a` all may apply
//! to a link, but only one does as it stands.

use rustc_hash::FxHashMap;

use super::page::{Page, RuleMatch};
use crate::cascade::{Cascade, IndexedSelector};
use crate::selector::Simple;

/// A class, and the CSS Module that it is of.
type Key<'c> = (&'c str, Option<&'c str>);

pub(crate) struct ByRarestClass<'c>(FxHashMap<Option<Key<'c>>, Vec<IndexedSelector>>);

impl<'c> ByRarestClass<'c> {
    pub(crate) fn new(
        cascade: &'c Cascade,
        postings: impl Iterator<Item = IndexedSelector>,
    ) -> Self {
        let classes = |posting: IndexedSelector| {
            let simples = cascade.selector(posting).compounds.iter().flat_map(|it| &it.simples);
            simples.filter_map(|simple| match simple {
                Simple::Class(name, module) => {
                    Some((&**name, module.as_deref().filter(|_| !cascade.has_one_owner)))
                }
                _ => None,
            })
        };
        let postings: Vec<IndexedSelector> = postings.collect();
        let mut counts: FxHashMap<Key<'c>, usize> = FxHashMap::default();
        for class in postings.iter().copied().flat_map(classes) {
            *counts.entry(class).or_default() += 1;
        }
        let mut filed: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for posting in postings {
            filed
                .entry(classes(posting).min_by_key(|class| counts[class]))
                .or_default()
                .push(posting);
        }
        Self(filed)
    }

    /// The hits on a page's subject, less some that need a class which no element of the page has.
    pub(crate) fn hits_that_may_hold(&self, page: &Page<'_>) -> Vec<RuleMatch> {
        let classes = page.tree.nodes.iter().flat_map(|node| &node.element.classes);
        let keys = classes
            .flat_map(|it| [Some((&*it.name, it.module.as_deref())), Some((&*it.name, None))]);
        let mut postings: Vec<IndexedSelector> =
            keys.chain([None]).filter_map(|key| self.0.get(&key)).flatten().copied().collect();
        postings.sort_unstable();
        postings.dedup();
        let matcher = page.matcher();
        postings
            .into_iter()
            .flat_map(|posting| page.hits_of(&matcher, posting, page.subject()))
            .collect()
    }
}
