//! Which sheets are in an order that is not known.

use std::sync::Arc;

/// A run of sheets that stay together, and whose place among the other runs may be a guess.
#[derive(Debug, Clone)]
pub(crate) struct Guess {
    /// Runs are numbered in the order of the cascade.
    pub(super) run: u32,
    pub(super) places: Places,
}

/// For each order in which a build may load the sheets, and that has this run: the number of that
/// order, and the run's position in it. Sorted.
pub type Places = Arc<[(u32, u32)]>;

impl Guess {
    /// Whether two sheets could load the other way round. They cannot if some possible orders have
    /// them both, and all of those agree with the cascade.
    pub(crate) fn is_between(one: Option<&Self>, other: Option<&Self>) -> bool {
        let Some((one, other)) = one.zip(other).filter(|(one, other)| one.run != other.run) else {
            return false;
        };
        let shared = one.places.iter().filter_map(|(order, position)| {
            let at = other.places.binary_search_by_key(order, |(order, _)| *order).ok()?;
            Some(position.cmp(&other.places[at].1))
        });
        let mut shared = shared.peekable();
        shared.peek().is_none() || shared.any(|ordering| ordering != one.run.cmp(&other.run))
    }
}
