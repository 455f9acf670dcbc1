//! The elements of a document, and quick ways to some of them.

use std::ops::Deref;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;
use stylescope_cascade::Class;
use stylescope_cascade::document::Rendered;

/// Some elements, in document order.
#[derive(Debug)]
pub struct Nodes {
    all: Vec<Rendered>,
    by_class: OnceLock<FxHashMap<Class, Vec<usize>>>,
    with_style: OnceLock<Vec<usize>>,
}

impl Nodes {
    pub(super) fn new(all: Vec<Rendered>) -> Self {
        Self { all, by_class: OnceLock::new(), with_style: OnceLock::new() }
    }

    /// Those that have a `class`, or may.
    pub fn with_class(&self, class: &Class) -> &[usize] {
        let by_class = self.by_class.get_or_init(|| {
            let mut by_class: FxHashMap<&Class, Vec<usize>> = FxHashMap::default();
            for (at, Rendered { element, .. }) in self.all.iter().enumerate() {
                for class in element.classes.iter().chain(&element.unsettled_classes) {
                    by_class.entry(class).or_default().push(at);
                }
            }
            by_class.into_iter().map(|(class, nodes)| (class.clone(), nodes)).collect()
        });
        by_class.get(class).map_or(&[], Vec::as_slice)
    }

    /// Those that have a `style`.
    pub fn with_style(&self) -> &[usize] {
        self.with_style.get_or_init(|| {
            (0..self.all.len()).filter(|at| !self.all[*at].notes.inline.is_empty()).collect()
        })
    }
}

impl Deref for Nodes {
    type Target = [Rendered];

    fn deref(&self) -> &[Rendered] {
        &self.all
    }
}
