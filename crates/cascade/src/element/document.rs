//! An application's elements as its templates render them, with what is not known of them.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use stylescope_project::{Diagnostic, Location};

use super::{Class, Element, Links, Node, Tree};
use crate::sheet::Declaration;

/// How many siblings on each side of an element are matched against.
const NEAR_SIBLINGS: usize = 12;
/// How many elements inside a subject are.
const NEAR_DESCENDANTS: usize = 64;

/// An element at one place in an application. They come in document order, and the first is the root.
#[derive(Debug, Clone, Default)]
#[expect(clippy::struct_excessive_bools, reason = "each is a fact of its own")]
pub struct Rendered {
    /// What it is known to be.
    pub element: Arc<Element>,
    /// The nearest ancestor that is known.
    pub parent: Option<usize>,
    /// The slot that shows it, from which it inherits.
    pub slot: Option<usize>,
    /// The conditions on loading a sheet that are decided wherever it is rendered, each with whether it holds.
    pub loads: Arc<[(String, bool)]>,
    /// The nearest earlier sibling that is there whenever it is.
    pub previous: Sibling,
    /// The nearest later one.
    pub next: Sibling,
    /// The index that follows its last descendant.
    pub end: usize,
    /// Whether its parent may lack it.
    pub is_optional: bool,
    /// Whether it always holds some text.
    pub has_text: bool,
    /// Whether it holds some text of its own, at least at times.
    pub may_have_text: bool,
    /// Whether it may have children besides those that are known.
    pub has_unknown_children: bool,
    /// Where its parts are written, and what is not known of it.
    pub notes: Arc<Notes>,
}

/// A sibling, if there is one that is known.
#[derive(Debug, Clone, Copy, Default)]
pub struct Sibling {
    /// Its index.
    pub node: Option<usize>,
    /// Whether nothing can be between it, or else the parent's edge, and the element.
    pub is_adjacent: bool,
}

/// What the templates say of an element beyond its name.
#[derive(Debug, Default)]
pub struct Notes {
    /// The nearest line of the project's own that leads to it.
    pub source: Option<Location>,
    /// Whether its own tag is in an installed package.
    pub is_of_package: bool,
    /// The declarations of its `style`, as text.
    pub inline: Vec<(String, Location)>,
    /// The classes that it has or may have.
    pub classes: Vec<WrittenClass>,
    /// The classes that a merge removes from it, always or at times.
    pub merged_away: Vec<String>,
    /// The members that it takes from a CSS Module which lacks them.
    pub missing_members: Vec<(Class, Location)>,
    /// Each class that is put together from parts, with a `*` for what is unknown.
    pub patterns: Vec<(String, Location)>,
    /// Why it may have any other classes and attributes.
    pub unknown_classes: Option<Diagnostic>,
    /// Why its `style` may give some properties unknown values. A `*` stands for any.
    pub unknown_styles: Vec<(Vec<String>, Diagnostic)>,
    /// Why there may be unknown elements between it and its parent.
    pub unknown_wrappers: Option<Diagnostic>,
}

/// A class that a template gives an element.
#[derive(Debug, Clone)]
pub struct WrittenClass {
    /// The class.
    pub class: Class,
    /// Where it is written.
    pub source: Location,
    /// The condition under which the element has it, in words.
    pub when: Option<String>,
    /// Whether it only fits a name that is put together from parts.
    pub is_built: bool,
    /// Whether the project writes it. For a package's, `source` is the use that leads there.
    pub is_own: bool,
    /// Whether a library generates it, so that its name here is not the page's.
    pub is_generated: bool,
}

/// What a node of a [`Tree`] leaves open, where that is not for all of the tree to say.
#[derive(Debug, Clone, Default)]
pub(crate) struct Gaps {
    pub(crate) is_optional: bool,
    pub(crate) has_unknown_children: bool,
    /// Whether something unknown may follow it, before its next known sibling.
    pub(crate) is_followed: bool,
}

/// The `subjects` with all that selectors can see from them: their ancestors, the siblings of both, and their descendants.
pub(crate) fn tree_around(document: &[Rendered], subjects: &[usize]) -> Tree {
    let mut kept = BTreeSet::new();
    let mut on_paths = BTreeSet::new();
    for &subject in subjects {
        kept.extend((subject..document[subject].end).take(NEAR_DESCENDANTS));
        let lineage =
            std::iter::successors(Some(subject), |&at| document[at].slot.or(document[at].parent));
        for at in lineage.take_while(|at| on_paths.insert(*at)) {
            kept.extend(
                std::iter::successors(Some(at), |&at| document[at].previous.node)
                    .take(NEAR_SIBLINGS),
            );
            kept.extend(
                std::iter::successors(Some(at), |&at| document[at].next.node).take(NEAR_SIBLINGS),
            );
        }
    }
    let places: FxHashMap<usize, usize> = kept.iter().copied().zip(0..).collect();
    let sibling = |sibling: Sibling| match sibling.node.map(|at| places.get(&at)) {
        Some(None) => (None, false),
        node => (node.flatten().copied(), sibling.is_adjacent),
    };
    let node = |&at: &usize| {
        let Rendered { element, parent, notes, end, .. } = &document[at];
        let ((previous, is_adjacent), (next, is_closed)) =
            (sibling(document[at].previous), sibling(document[at].next));
        let mut children =
            std::iter::successors(Some(at + 1), |&child| Some(document.get(child)?.end))
                .take_while(|child| child < end);
        let declarations = notes
            .inline
            .iter()
            .filter_map(|(text, source)| Declaration::parse_inline(text, source).ok());
        Node {
            element: Element::clone(element),
            links: Links {
                parent: parent.and_then(|parent| places.get(&parent).copied()),
                is_child: notes.unknown_wrappers.is_none(),
                previous,
                is_adjacent,
            },
            next,
            loads: document[at].loads.clone(),
            slot: document[at].slot.and_then(|slot| places.get(&slot).copied()),
            inline: declarations.flatten().collect(),
            has_text: document[at].has_text,
            gaps: Gaps {
                is_optional: document[at].is_optional,
                has_unknown_children: document[at].has_unknown_children
                    || children.any(|child| !places.contains_key(&child)),
                is_followed: !is_closed,
            },
            notes: Some(notes.clone()),
            ..Node::default()
        }
    };
    let subjects: Vec<usize> = subjects.iter().map(|at| places[at]).collect();
    Tree {
        nodes: kept.iter().map(node).collect(),
        subject: subjects.first().copied().unwrap_or(0),
        places: subjects,
        is_whole: true,
        is_still: false,
    }
}

/// Numbers the elements of a document, so that two have the same number only if selectors see the same from both.
#[derive(Debug)]
pub struct Likeness<'d> {
    document: &'d [Rendered],
    numbers: FxHashMap<Vec<usize>, usize>,
    /// The number of each element's place, for which its descendants do not count.
    places: FxHashMap<usize, usize>,
}

impl<'d> Likeness<'d> {
    /// For the elements of a `document`.
    pub fn new(document: &'d [Rendered]) -> Self {
        Self { document, numbers: FxHashMap::default(), places: FxHashMap::default() }
    }

    /// The number of an element.
    pub fn of(&mut self, subject: usize) -> usize {
        let mut marks = vec![self.place_of(subject)];
        for at in (subject..self.document[subject].end).take(NEAR_DESCENDANTS) {
            marks.extend(self.marks_of(at));
            marks.push(self.document[at].end - at);
        }
        self.number(marks)
    }

    fn place_of(&mut self, subject: usize) -> usize {
        let (document, above) = (self.document, |it: &Rendered| it.slot.or(it.parent));
        let lineage = std::iter::successors(Some(subject), |&at| above(&document[at]));
        let unnumbered: Vec<usize> =
            lineage.take_while(|at| !self.places.contains_key(at)).collect();
        for &at in unnumbered.iter().rev() {
            let mut marks = vec![above(&document[at]).map_or(usize::MAX, |it| self.places[&it])];
            for side in [|it: &Rendered| it.previous.node, |it: &Rendered| it.next.node] {
                let siblings = std::iter::successors(Some(at), |&at| side(&document[at]));
                marks.extend(siblings.take(NEAR_SIBLINGS + 1).flat_map(|at| self.marks_of(at)));
                marks.push(0);
            }
            let number = self.number(marks);
            self.places.insert(at, number);
        }
        self.places[&subject]
    }

    /// Stands for an element by itself.
    fn marks_of(&self, at: usize) -> [usize; 4] {
        let node = &self.document[at];
        let facts = [
            node.previous.is_adjacent,
            node.next.is_adjacent,
            node.is_optional,
            node.has_text,
            node.has_unknown_children,
            node.slot.is_some(),
            node.end > at + 1,
        ];
        [
            Arc::as_ptr(&node.element).addr(),
            Arc::as_ptr(&node.notes).addr(),
            if node.loads.is_empty() { 0 } else { Arc::as_ptr(&node.loads).addr() },
            facts.into_iter().fold(0, |all, fact| all * 2 + usize::from(fact)),
        ]
    }

    fn number(&mut self, marks: Vec<usize>) -> usize {
        let next = self.numbers.len();
        *self.numbers.entry(marks).or_insert(next)
    }
}
