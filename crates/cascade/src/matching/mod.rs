//! Matching selectors against a tree that is known only in part.

mod control;
mod position;
mod scope;
mod simple;
mod state;
mod verdict;
mod wording;

use std::cell::RefCell;

use rustc_hash::FxHashMap;

pub(crate) use scope::SelectorMatch;
pub(crate) use state::follows_the_user;
pub(crate) use verdict::Verdict;

use crate::element::{Links, Tree};
use crate::selector::{Combinator, Compound, List, Selector};
use crate::theme::Themes;

/// An element that a compound is tried on.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum ElementRef {
    Known(usize),
    /// Any element that could be put where the tree leaves room.
    Unnamed(Links),
}

/// The elements that selectors may start from.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Anchors {
    scope: Option<ElementRef>,
    has: Option<ElementRef>,
}

/// What is known of the components that the elements belong to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Owners {
    /// They have the marks and modules that they list.
    Known,
    Unknown,
    /// Scoping makes no difference: there is only one component to belong to.
    Ignored,
}

/// Matches selectors that outlive it against one tree.
#[derive(Debug)]
pub(crate) struct Matcher<'t> {
    tree: &'t Tree,
    owners: Owners,
    themes: Option<&'t Themes>,
    /// Verdicts on selector lists, by address. Without them, nested arguments cost exponential time.
    memo: RefCell<FxHashMap<(usize, ElementRef, Anchors), Verdict>>,
}

impl<'t> Matcher<'t> {
    pub(crate) fn new(tree: &'t Tree, owners: Owners) -> Self {
        Self { tree, owners, themes: None, memo: RefCell::default() }
    }

    pub(crate) fn among(self, themes: Option<&'t Themes>) -> Self {
        Self { themes, ..self }
    }

    /// Matches all of a selector but its pseudo-element, outside any `@scope`.
    pub(crate) fn selector(&self, selector: &Selector, node: usize) -> Verdict {
        self.chain(&selector.compounds, ElementRef::Known(node), Anchors::default())
    }

    fn list(&self, list: &List, at: ElementRef, anchors: Anchors) -> Verdict {
        let key = (list.as_ptr().addr(), at, anchors);
        if let Some(&known) = self.memo.borrow().get(&key) {
            return known;
        }
        let members = list.iter().filter(|member| member.pseudo_element.is_none());
        let verdict =
            Verdict::any(members.map(|member| self.chain(&member.compounds, at, anchors)));
        self.memo.borrow_mut().insert(key, verdict);
        verdict
    }

    fn chain(&self, compounds: &[Compound], at: ElementRef, anchors: Anchors) -> Verdict {
        let Some((last, context)) = compounds.split_last() else { return Verdict::Never };
        match self.compound(last, at, anchors) {
            Verdict::Never => Verdict::Never,
            own => own.min(self.context(context, last.combinator, at, anchors)),
        }
    }

    fn compound(&self, compound: &Compound, at: ElementRef, anchors: Anchors) -> Verdict {
        Verdict::all(compound.simples.iter().map(|simple| self.simple(simple, at, anchors)))
    }

    /// Matches the compounds to the left of an element. Every way to do so advances together, so
    /// that no element is tried twice for one compound.
    fn context(
        &self,
        compounds: &[Compound],
        mut combinator: Combinator,
        at: ElementRef,
        anchors: Anchors,
    ) -> Verdict {
        if compounds.is_empty() {
            return Verdict::Always;
        }
        if let ([only], Combinator::Child) = (compounds, combinator)
            && self.suits_any_parent(only, at, anchors)
        {
            return Verdict::Unless;
        }
        let mut frontier = vec![(at, Verdict::Always)];
        for compound in compounds.iter().rev() {
            let mut reached = FxHashMap::default();
            for (at, verdict) in frontier {
                self.step(at, verdict, combinator, &mut reached);
            }
            frontier = reached
                .into_iter()
                .map(|(at, verdict)| (at, verdict.min(self.compound(compound, at, anchors))))
                .filter(|(_, verdict)| *verdict != Verdict::Never)
                .collect();
            combinator = compound.combinator;
        }
        Verdict::any(frontier.into_iter().map(|(_, verdict)| verdict))
    }

    /// Whether a compound such as `:not(.a)` holds of an unknown parent, whichever that turns out to be.
    fn suits_any_parent(&self, compound: &Compound, at: ElementRef, anchors: Anchors) -> bool {
        let links = self.links(at);
        let Some(parent) = links.parent.filter(|_| !links.is_child) else { return false };
        [ElementRef::Known(parent), unnamed_below(parent)]
            .into_iter()
            .all(|at| self.compound(compound, at, anchors).holds())
    }

    /// Adds the elements that a combinator leads to from one element, each with the best verdict on getting there.
    fn step(
        &self,
        from: ElementRef,
        verdict: Verdict,
        combinator: Combinator,
        reached: &mut FxHashMap<ElementRef, Verdict>,
    ) {
        let mut reach = |at, verdict: Verdict| {
            let best = reached.entry(at).or_insert(Verdict::Never);
            std::mem::replace(best, verdict.max(*best)) < verdict
        };
        let doubtful = verdict.min(Verdict::Unknown);
        let mut links = self.links(from);
        loop {
            let (known, unnamed) = if combinator.is_sibling() {
                (links.previous, (!links.is_adjacent).then_some(ElementRef::Unnamed(links)))
            } else {
                (links.parent, links.parent.filter(|_| !links.is_child).map(unnamed_below))
            };
            if let Some(unnamed) = unnamed {
                reach(unnamed, doubtful);
            }
            let Some(known) = known else { return };
            if matches!(combinator, Combinator::Child | Combinator::NextSibling) {
                reach(ElementRef::Known(known), if unnamed.is_some() { doubtful } else { verdict });
                return;
            }
            if !reach(ElementRef::Known(known), verdict) {
                return;
            }
            links = self.tree.nodes[known].links;
        }
    }

    fn links(&self, at: ElementRef) -> Links {
        match at {
            ElementRef::Known(node) => self.tree.nodes[node].links,
            ElementRef::Unnamed(links) => links,
        }
    }
}

fn unnamed_below(parent: usize) -> ElementRef {
    ElementRef::Unnamed(Links { parent: Some(parent), ..Links::default() })
}
