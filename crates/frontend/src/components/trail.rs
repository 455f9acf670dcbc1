//! The elements on one side of another: its ancestors, or its earlier siblings.

use stylescope_cascade::{Element, Relative};
use stylescope_project::limits::MAX_DEPTH;

/// Elements, nearest first, with gaps where others may be.
#[derive(Debug, Clone, Default)]
pub(super) struct Trail {
    pub(super) relatives: Vec<Relative>,
    /// The place of the one that gets the classes that its component is given.
    pub(super) receiver: Option<usize>,
    /// Whether unknown elements may follow the last.
    has_gap: bool,
    /// Whether what follows in the template does not follow in the page.
    is_cut: bool,
}

impl Trail {
    pub(super) fn gap() -> Self {
        Self { has_gap: true, ..Self::default() }
    }

    /// A trail of which nothing is known.
    pub(super) fn cut() -> Self {
        Self { is_cut: true, ..Self::gap() }
    }

    pub(super) fn of(element: Element, takes_given: bool) -> Self {
        let relatives = vec![Relative { element, adjacent: true }];
        Self { relatives, receiver: takes_given.then_some(0), ..Self::default() }
    }

    /// Goes on with the farther elements of `next`.
    pub(super) fn extend(&mut self, mut next: Self) {
        if self.is_cut {
            return;
        }
        match next.relatives.first_mut() {
            Some(first) => first.adjacent &= !self.has_gap,
            None => next.has_gap |= self.has_gap,
        }
        self.receiver = next.receiver.map(|at| at + self.relatives.len()).or(self.receiver);
        self.relatives.append(&mut next.relatives);
        self.has_gap = next.has_gap;
        self.is_cut = next.is_cut || self.relatives.len() >= MAX_DEPTH;
    }

    pub(super) fn is_cut(&self) -> bool {
        self.is_cut
    }

    /// What all the trails have, if there are any.
    pub(super) fn common_to(trails: impl Iterator<Item = Self>) -> Option<Self> {
        trails.reduce(|so_far, next| so_far.common(&next))
    }

    /// What both trails have, in the order that keeps the most.
    fn common(&self, other: &Self) -> Self {
        let (ours, theirs) = (&self.relatives, &other.relatives);
        let met = |i: usize, j: usize| shared(&ours[i].element, &theirs[j].element);
        let mut best = vec![vec![0; theirs.len() + 1]; ours.len() + 1];
        for i in (0..ours.len()).rev() {
            for j in (0..theirs.len()).rev() {
                let paired = weight(&met(i, j)) + best[i + 1][j + 1];
                best[i][j] = paired.max(best[i + 1][j]).max(best[i][j + 1]);
            }
        }
        let mut common = Self::default();
        let (mut i, mut j) = (0, 0);
        while i < ours.len() && j < theirs.len() {
            let element = met(i, j);
            if weight(&element) + best[i + 1][j + 1] == best[i][j] {
                common.has_gap |= !(ours[i].adjacent && theirs[j].adjacent);
                common.extend(Self::of(
                    element,
                    self.receiver == Some(i) && other.receiver == Some(j),
                ));
                (i, j) = (i + 1, j + 1);
                continue;
            }
            common.has_gap = true;
            if best[i + 1][j] == best[i][j] {
                i += 1;
            } else {
                j += 1;
            }
        }
        common.has_gap |= self.has_gap || other.has_gap || i < ours.len() || j < theirs.len();
        common.is_cut |= self.is_cut || other.is_cut;
        common
    }
}

/// What two elements both are.
fn shared(a: &Element, b: &Element) -> Element {
    let mut both = a.clone();
    both.tag.take_if(|tag| b.tag.as_ref() != Some(tag));
    both.id.take_if(|id| b.id.as_ref() != Some(id));
    both.hosts.take_if(|owner| b.hosts.as_ref() != Some(owner));
    both.classes.retain(|class| b.classes.contains(class));
    both.attributes.retain(|attribute| b.attributes.contains(attribute));
    let unshared = a
        .scopes
        .iter()
        .chain(&b.scopes)
        .filter(|it| !(a.scopes.contains(it) && b.scopes.contains(it)));
    both.maybe_scopes.extend(unshared.chain(&b.maybe_scopes).cloned());
    both.maybe_scopes.sort();
    both.maybe_scopes.dedup();
    both.scopes.retain(|scope| b.scopes.contains(scope));
    both
}

/// How much selectors can use of an element. Most name a class, and few a bare `div`.
fn weight(element: &Element) -> usize {
    let names = element.classes.len()
        + usize::from(element.id.is_some())
        + usize::from(element.hosts.is_some());
    4 * names + 2 * element.attributes.len() + usize::from(element.tag.is_some())
}
