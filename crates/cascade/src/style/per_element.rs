//! What is worked out for each element of a page.

use std::ops::{Index, Range};
use std::rc::Rc;

/// One `T` for each node of a tree, and then one for a pseudo-element. Clones share them all.
#[derive(Debug)]
pub(super) struct PerElement<T> {
    nodes: Rc<[Rc<T>]>,
    pseudo_element: Rc<T>,
}

impl<T: Default> PerElement<T> {
    pub(super) fn new(nodes: usize) -> Self {
        Self {
            nodes: std::iter::repeat_with(Rc::default).take(nodes).collect(),
            pseudo_element: Rc::default(),
        }
    }

    pub(super) fn with_other_pseudo_element(&self) -> Self {
        Self { nodes: self.nodes.clone(), pseudo_element: Rc::default() }
    }

    /// Takes those of some `nodes` from an `other` page.
    pub(super) fn share(&mut self, nodes: Range<usize>, other: &Self) {
        Rc::make_mut(&mut self.nodes)[nodes.clone()].clone_from_slice(&other.nodes[nodes]);
    }
}

impl<T> Clone for PerElement<T> {
    fn clone(&self) -> Self {
        Self { nodes: self.nodes.clone(), pseudo_element: self.pseudo_element.clone() }
    }
}

impl<T> Index<usize> for PerElement<T> {
    type Output = T;

    fn index(&self, element: usize) -> &T {
        self.nodes.get(element).unwrap_or(&self.pseudo_element)
    }
}
