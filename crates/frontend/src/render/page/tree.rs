//! The elements that have been rendered, and their order.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use stylescope_cascade::document::Sibling;
use stylescope_project::Diagnostic;

use crate::render::condition::Condition;
use crate::render::description::Description;
use crate::render::styles::MadeSheets;

pub(in crate::render) type NodeId = usize;

pub(super) const ROOT: NodeId = 0;
pub(super) const BODY: NodeId = 1;
/// How many siblings are looked through for one that is certain.
const NEAR: usize = 32;

/// How well a child's place among its siblings is known.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Order {
    Fixed,
    Repeated,
    Unknown,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Content {
    Element(NodeId),
    Text,
    /// Any number of elements and texts.
    Unknown,
}

pub(super) struct Child {
    pub(super) content: Content,
    /// When it is there, given that its parent is.
    pub(super) guard: Condition,
    pub(super) order: Order,
}

#[derive(Default)]
pub(super) struct Built {
    pub(super) description: Arc<Description>,
    pub(super) children: Vec<Child>,
    /// How many of the first children are its shadow tree.
    pub(super) shadow_children: usize,
    /// The slot that shows it.
    pub(super) slot: Option<NodeId>,
    /// Why its later children may be inside an element that was left open.
    pub(super) left_open: Option<Diagnostic>,
    /// What holds wherever it is rendered, where scripts make sheets.
    pub(super) assumed: Vec<Condition>,
}

#[derive(Default)]
pub(super) struct Tree {
    pub(super) nodes: Vec<Built>,
    descriptions: FxHashSet<Arc<Description>>,
}

/// An element in document order.
#[derive(Debug)]
#[expect(clippy::struct_excessive_bools, reason = "each is a fact of its own")]
pub(in crate::render) struct Node {
    pub(in crate::render) description: Arc<Description>,
    pub(in crate::render) parent: Option<usize>,
    pub(in crate::render) slot: Option<usize>,
    pub(in crate::render) loads: Arc<[(String, bool)]>,
    pub(in crate::render) previous: Sibling,
    pub(in crate::render) next: Sibling,
    pub(in crate::render) end: usize,
    pub(in crate::render) is_optional: bool,
    pub(in crate::render) has_text: bool,
    pub(in crate::render) may_have_text: bool,
    pub(in crate::render) has_unknown_children: bool,
}

impl Child {
    pub(super) fn node(&self) -> Option<NodeId> {
        if let Content::Element(node) = self.content { Some(node) } else { None }
    }

    fn is_certain(&self) -> bool {
        self.guard == Condition::Always && self.order == Order::Fixed
    }

    /// The nearest of some `siblings` that is there whenever this one is.
    fn nearest<'c>(&self, siblings: impl Iterator<Item = &'c Self>, places: &[usize]) -> Sibling {
        let mut is_adjacent = self.order == Order::Fixed;
        for (distance, other) in siblings.filter(|it| it.content != Content::Text).enumerate() {
            if self.order == Order::Unknown || distance == NEAR {
                return Sibling::default();
            }
            match other.node() {
                _ if self.order == Order::Fixed
                    && self.guard.and(&other.guard) == Condition::Never => {}
                Some(node)
                    if other.order == Order::Fixed
                        && self.guard.and(&other.guard.not()) == Condition::Never =>
                {
                    return Sibling { node: Some(places[node]), is_adjacent };
                }
                _ => is_adjacent = false,
            }
        }
        Sibling { node: None, is_adjacent }
    }
}

impl Tree {
    /// A page with nothing in its body. The head is not kept.
    pub(super) fn new() -> Self {
        let mut tree = Self::default();
        tree.add(Description::of_tag("html"));
        tree.add(Description::of_tag("body"));
        let child = |content| Child { content, guard: Condition::Always, order: Order::Fixed };
        tree.nodes[ROOT].children = vec![child(Content::Unknown), child(Content::Element(BODY))];
        tree
    }

    pub(super) fn add(&mut self, description: Description) -> NodeId {
        let description = self.descriptions.get(&description).cloned().unwrap_or_else(|| {
            let new = Arc::new(description);
            self.descriptions.insert(new.clone());
            new
        });
        self.nodes.push(Built { description, ..Built::default() });
        self.nodes.len() - 1
    }

    /// The elements in document order, and the place that each has there.
    pub(super) fn in_order(&self, sheets: &MadeSheets) -> (Vec<Node>, Vec<usize>) {
        let mut loads = FxHashMap::default();
        let (mut nodes, mut places) =
            (Vec::<Node>::with_capacity(self.nodes.len()), vec![0; self.nodes.len()]);
        let mut waiting = vec![(ROOT, None, true)];
        while let Some((id, parent, is_certain)) = waiting.pop() {
            let (Built { description, children, slot, assumed, .. }, place) =
                (&self.nodes[id], nodes.len());
            places[id] = place;
            nodes.push(Node {
                description: description.clone(),
                parent,
                slot: slot.map(|slot| places[slot]),
                loads: loads.entry(assumed).or_insert_with(|| sheets.decided_by(assumed)).clone(),
                previous: Sibling::default(),
                next: Sibling::default(),
                end: place + 1,
                is_optional: !is_certain,
                has_text: children.iter().any(|it| it.content == Content::Text && it.is_certain()),
                may_have_text: children.iter().any(|it| it.content == Content::Text),
                has_unknown_children: children.iter().any(|it| {
                    it.content == Content::Unknown
                        || it.order == Order::Unknown
                        || (it.content == Content::Text && !it.is_certain())
                }),
            });
            waiting.extend(
                children
                    .iter()
                    .rev()
                    .filter_map(|it| Some((it.node()?, Some(place), it.is_certain()))),
            );
        }
        for place in (0..nodes.len()).rev() {
            if let Some(parent) = nodes[place].parent {
                nodes[parent].end = nodes[parent].end.max(nodes[place].end);
            }
        }
        for children in self
            .nodes
            .iter()
            .flat_map(|it| <[_; 2]>::from(it.children.split_at(it.shadow_children)))
        {
            for (at, child) in children.iter().enumerate() {
                let Some(node) = child.node().map(|it| &mut nodes[places[it]]) else { continue };
                node.previous = child.nearest(children[..at].iter().rev(), &places);
                node.next = child.nearest(children[at + 1..].iter(), &places);
            }
        }
        (nodes, places)
    }
}
