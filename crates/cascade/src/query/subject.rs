//! Picking the element that a selector means in markup.

use crate::element::Tree;
use crate::matching::{Matcher, Owners, follows_the_user};
use crate::selector::{Selector, Simple};

/// The first element that a selector matches, given the states that it names.
pub(super) fn find(tree: &Tree, selector: &Selector) -> Option<usize> {
    let structure = selector.without(is_assumed);
    let matcher = Matcher::new(tree, Owners::Ignored);
    (0..tree.nodes.len()).find(|&node| matcher.selector(&structure, node).holds())
}

/// Makes a node the subject, and gives it and its relatives the states that the selector names.
pub(super) fn select(tree: &mut Tree, subject: usize, selector: &Selector) {
    tree.subject = subject;
    let mut structure = selector.without(is_assumed);
    let mut node = subject;
    for compound in selector.compounds.iter().rev() {
        compound
            .simples
            .iter()
            .filter(|simple| is_assumed(simple))
            .for_each(|state| tree.claim(node, state));
        structure.compounds.pop();
        let step = |node: &usize| {
            let links = tree.nodes[*node].links;
            if compound.combinator.is_sibling() { links.previous } else { links.parent }
        };
        let matcher = Matcher::new(tree, Owners::Ignored);
        let mut relatives = std::iter::successors(step(&node), step);
        match relatives.find(|&relative| matcher.selector(&structure, relative).holds()) {
            Some(relative) => node = relative,
            None => return,
        }
    }
}

pub(super) fn is_assumed(simple: &Simple) -> bool {
    matches!(simple, Simple::State(name) if follows_the_user(name))
}
