//! Matching an element's position among its siblings.

use super::{Anchors, ElementRef, Matcher, Verdict};
use crate::selector::{CountedSiblings, Nth, Simple};

impl Matcher<'_> {
    pub(super) fn nth(&self, nth: &Nth, node: usize, anchors: Anchors) -> Verdict {
        let nodes = &self.tree.nodes;
        let counts = |other: usize| match &nth.among {
            CountedSiblings::Children => Verdict::Always,
            CountedSiblings::Type if nodes[other].element.tag.is_none() && other != node => {
                Verdict::Unknown
            }
            CountedSiblings::Type => (nodes[other].element.tag == nodes[node].element.tag).into(),
            CountedSiblings::Matching(list) => self.list(list, ElementRef::Known(other), anchors),
        };
        let onward = |node: &usize| {
            if nth.from_end { nodes[*node].next } else { nodes[*node].links.previous }
        };
        let others: Vec<Verdict> =
            std::iter::successors(onward(&node), onward).map(counts).collect();
        let least = 1 + others.iter().filter(|counts| **counts == Verdict::Always).count();
        let now = 1 + others.iter().filter(|counts| counts.holds()).count();
        let is_next_to = |node: usize| {
            if nth.from_end {
                self.tree.is_whole && !nodes[node].gaps.is_followed
            } else {
                nodes[node].links.is_adjacent
            }
        };
        let is_closed = node == 0 || std::iter::successors(Some(node), onward).all(is_next_to);

        let position = if let Some(claimed) = self.claimed_position(nth, node) {
            nth.includes(claimed).into()
        } else if is_closed
            && others.iter().all(|counts| matches!(counts, Verdict::Always | Verdict::Never))
        {
            nth.includes(now).into()
        } else if is_closed {
            Verdict::currently(nth.includes(now))
        } else {
            open_position(nth, least)
        };
        counts(node).min(position)
    }

    /// The position that the query names, counted in the same way.
    fn claimed_position(&self, nth: &Nth, node: usize) -> Option<usize> {
        self.tree.nodes[node].claims.iter().find_map(|claim| match claim {
            Simple::Nth(claim) if claim.step == 0 && claim.from_end == nth.from_end => {
                let is_comparable = claim.among == nth.among
                    || (claim.offset == 1 && claim.among == CountedSiblings::Children);
                usize::try_from(claim.offset).ok().filter(|_| is_comparable)
            }
            _ => None,
        })
    }
}

/// The verdict on a position that is `least` or any later one. The minimal element may be read
/// with or without a sibling, so only what both readings agree on is said to hold of it.
fn open_position(nth: &Nth, least: usize) -> Verdict {
    let is_past =
        nth.step <= 0 && usize::try_from(nth.offset).map_or(true, |offset| offset < least);
    match (nth.includes(least), nth.includes(least + 1)) {
        _ if is_past => Verdict::Never,
        (true, true) if nth.step == 1 => Verdict::Always,
        (true, true) => Verdict::Unless,
        (false, false) => Verdict::If,
        _ => Verdict::Unknown,
    }
}
