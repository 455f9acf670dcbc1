//! A map of bounded size.

use std::hash::Hash;

use rustc_hash::FxHashMap;

/// A map that drops its older half when it is full.
pub(crate) struct Recent<K, V> {
    entries: FxHashMap<K, (V, u64)>,
    clock: u64,
}

impl<K, V> Default for Recent<K, V> {
    fn default() -> Self {
        Self { entries: FxHashMap::default(), clock: 0 }
    }
}

impl<K: Eq + Hash, V: Clone> Recent<K, V> {
    pub(crate) fn len(&self) -> usize {
        self.entries.len()
    }

    pub(crate) fn values(&self) -> impl Iterator<Item = &V> {
        self.entries.values().map(|(value, _)| value)
    }

    pub(crate) fn retain(&mut self, is_kept: impl Fn(&V) -> bool) {
        self.entries.retain(|_, (value, _)| is_kept(value));
    }

    pub(crate) fn get(&mut self, key: &K) -> Option<V> {
        let (value, used) = self.entries.get_mut(key)?;
        self.clock += 1;
        *used = self.clock;
        Some(value.clone())
    }

    pub(crate) fn insert(&mut self, key: K, value: V, capacity: usize) {
        self.clock += 1;
        self.entries.insert(key, (value, self.clock));
        if self.entries.len() > capacity {
            let mut times: Vec<u64> = self.entries.values().map(|(_, used)| *used).collect();
            let middle = times.len() / 2;
            let median = *times.select_nth_unstable(middle).1;
            self.entries.retain(|_, (_, used)| *used >= median);
        }
    }
}
