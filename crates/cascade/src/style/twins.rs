//! Elements that have the same values under the same conditions, so that one can answer for all.

use std::hash::{DefaultHasher, Hash, Hasher};

use rustc_hash::FxHashMap;

use super::page::Page;

/// Gives two nodes the same number if they and their ancestors are alike, and match the same rules in the same ways.
pub(crate) struct Twins<'p, 'c> {
    page: &'p Page<'c>,
    /// Whether the line of a class counts, as that of a utility does.
    has_utilities: bool,
    known: FxHashMap<usize, u64>,
}

impl<'p, 'c> Twins<'p, 'c> {
    pub(crate) fn new(page: &'p Page<'c>, has_utilities: bool) -> Self {
        Self { page, has_utilities, known: FxHashMap::default() }
    }

    pub(crate) fn of(&mut self, node: usize) -> u64 {
        if let Some(known) = self.known.get(&node) {
            return *known;
        }
        let (page, mut hasher) = (self.page, DefaultHasher::new());
        let own = &page.tree.nodes[node];
        (page.parent(node).map(|parent| self.of(parent)), &own.element).hash(&mut hasher);
        for hit in page.hits(node).iter().chain(page.browser().hits(node)) {
            (hit.posting, hit.verdict as u8, hit.fit.distance).hash(&mut hasher);
        }
        if let Some(notes) = &own.notes {
            let is_unknown = [notes.unknown_classes.is_some(), notes.unknown_wrappers.is_some()];
            (is_unknown, &notes.inline).hash(&mut hasher);
            notes.unknown_styles.iter().for_each(|(properties, _)| properties.hash(&mut hasher));
            for class in &notes.classes {
                (&class.when, self.has_utilities.then_some(&class.source)).hash(&mut hasher);
            }
        }
        *self.known.entry(node).or_insert(hasher.finish())
    }
}
