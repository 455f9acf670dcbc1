//! Values that are kept while the files that they were made from stay the same.

use std::any::Any;
use std::fmt;
use std::hash::Hash;
use std::marker::PhantomData;
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::{Duration, SystemTime};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::record::Record;
use crate::{View, lock};

/// Names one kind of cached value. Declare it as a `static`; the values live in the view's project.
///
/// A value must depend only on its key and on what its computation reads through the view that it
/// is given. Other caches may be used there.
///
/// ```
/// use std::path::PathBuf;
/// use stylescope_project::{MemoryFiles, View, cache::Cache};
///
/// static LENGTHS: Cache<PathBuf, usize> = Cache::new(1000);
///
/// let view = View::from(MemoryFiles::from([("a.css", "a {}")]));
/// let path = view.absolute("a.css");
/// let length = LENGTHS.get(&view, &path, |view| view.read(&path).map_or(0, |text| text.len()));
/// assert_eq!(*length, 4);
/// ```
#[derive(Debug)]
pub struct Cache<K, V> {
    capacity: usize,
    types: PhantomData<fn(K) -> V>,
}

impl<K: Clone + Eq + Hash + Send + 'static, V: Send + Sync + 'static> Cache<K, V> {
    /// A cache of at most `capacity` values. The least recently used go first.
    pub const fn new(capacity: usize) -> Self {
        Self { capacity, types: PhantomData }
    }

    /// The value for `key`, computed again if anything that it read has changed.
    pub fn get(&'static self, view: &View, key: &K, compute: impl FnOnce(&View) -> V) -> Arc<V> {
        let table = self.table(view);
        self.current(&table, view, key).unwrap_or_else(|| self.renew(&table, view, key, compute))
    }

    /// As [`get`](Self::get), but a caller waits while another computes the same key.
    ///
    /// This is for child processes. `compute` must not ask for its own key, nor use a thread pool.
    pub fn get_alone(
        &'static self,
        view: &View,
        key: &K,
        compute: impl FnOnce(&View) -> V,
    ) -> Arc<V> {
        let table = self.table(view);
        if let Some(value) = self.current(&table, view, key) {
            return value;
        }
        let _turn = Turn::wait(&table, view, key);
        self.current(&table, view, key).unwrap_or_else(|| self.renew(&table, view, key, compute))
    }

    fn table(&'static self, view: &View) -> Arc<Table<K, V>> {
        find(&view.tables().cached, std::ptr::from_ref(self).addr())
    }

    fn overlaid_table(&'static self, view: &View) -> Option<Arc<Table<K, V>>> {
        Some(find(&view.overlaid_tables()?.cached, std::ptr::from_ref(self).addr()))
    }

    fn current(&'static self, table: &Table<K, V>, view: &View, key: &K) -> Option<Arc<V>> {
        let overlaid = self.overlaid_table(view).and_then(|table| lock(&table.values).get(key));
        let (value, record) = overlaid.or_else(|| lock(&table.values).get(key))?;
        record.holds_in(view).then(|| {
            view.depend_on(record);
            value
        })
    }

    fn renew(
        &'static self,
        table: &Table<K, V>,
        view: &View,
        key: &K,
        compute: impl FnOnce(&View) -> V,
    ) -> Arc<V> {
        let (value, record) = view.recording(|view| Arc::new(compute(view)));
        let overlaid = self.overlaid_table(view);
        let table = if record.is_overlaid { overlaid.as_deref() } else { Some(table) };
        if let Some(table) = table.filter(|_| !view.control().is_cancelled()) {
            lock(&table.values).insert(key.clone(), (value.clone(), record.clone()), self.capacity);
        }
        view.depend_on(record);
        value
    }
}

/// Names one kind of value that outlives a broken edit. Declare it as a `static`.
#[derive(Debug)]
pub struct LastGood<K, V> {
    capacity: usize,
    types: PhantomData<fn(K) -> V>,
}

impl<K: Clone + Eq + Hash + Send + 'static, V: Send + Sync + 'static> LastGood<K, V> {
    /// A store of at most `capacity` values.
    pub const fn new(capacity: usize) -> Self {
        Self { capacity, types: PhantomData }
    }

    /// Keeps `value`, unless the view has an overlay or was cancelled.
    pub fn keep(&'static self, view: &View, key: K, value: Arc<V>) {
        if !view.has_overlay() && !view.control().is_cancelled() {
            lock(&self.values(view)).insert(key, value, self.capacity);
        }
    }

    /// The value that was last kept for `key`.
    pub fn recall(&'static self, view: &View, key: &K) -> Option<Arc<V>> {
        lock(&self.values(view)).get(key)
    }

    fn values(&'static self, view: &View) -> Arc<Mutex<Recent<K, Arc<V>>>> {
        find(&view.tables().last_good, std::ptr::from_ref(self).addr())
    }
}

/// A project's storage for each static, by the static's address.
#[derive(Default)]
pub(crate) struct Tables {
    cached: ByAddress,
    last_good: ByAddress,
    #[cfg(feature = "process")]
    shared: Mutex<FxHashMap<std::any::TypeId, Arc<dyn Any + Send + Sync>>>,
    cleared_at: Mutex<Option<SystemTime>>,
}

type ByAddress = Mutex<FxHashMap<usize, Arc<dyn Any + Send + Sync>>>;

impl Tables {
    pub(crate) fn clear(&self) {
        *lock(&self.cleared_at) = Some(SystemTime::now());
        lock(&self.cached).clear();
    }

    /// The moment before which nothing that was made may be used.
    #[cfg(feature = "process")]
    pub(crate) fn cleared_at(&self) -> Option<SystemTime> {
        *lock(&self.cleared_at)
    }

    /// The project's one value of a type.
    #[cfg(feature = "process")]
    pub(crate) fn shared<T: Default + Send + Sync + 'static>(&self) -> Arc<T> {
        find(&self.shared, std::any::TypeId::of::<T>())
    }
}

impl fmt::Debug for Tables {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tables").finish_non_exhaustive()
    }
}

fn find<K: Eq + Hash, T: Default + Send + Sync + 'static>(
    tables: &Mutex<FxHashMap<K, Arc<dyn Any + Send + Sync>>>,
    key: K,
) -> Arc<T> {
    let table = lock(tables).entry(key).or_insert_with(|| Arc::new(T::default())).clone();
    table.downcast().unwrap_or_default()
}

/// A value, and what it was made from.
type Recorded<V> = (Arc<V>, Arc<Record>);

struct Table<K, V> {
    values: Mutex<Recent<K, Recorded<V>>>,
    busy: Mutex<FxHashSet<K>>,
    freed: Condvar,
}

impl<K, V> Default for Table<K, V> {
    fn default() -> Self {
        Self { values: Mutex::default(), busy: Mutex::default(), freed: Condvar::new() }
    }
}

/// The right to compute one key.
struct Turn<'a, K: Eq + Hash, V>(&'a Table<K, V>, &'a K);

impl<'a, K: Clone + Eq + Hash, V> Turn<'a, K, V> {
    /// Gives up when the call is cancelled: its work then ends at once by itself.
    fn wait(table: &'a Table<K, V>, view: &View, key: &'a K) -> Option<Self> {
        let mut busy = lock(&table.busy);
        while !busy.insert(key.clone()) {
            if view.control().is_cancelled() {
                return None;
            }
            busy = table
                .freed
                .wait_timeout(busy, Duration::from_millis(50))
                .unwrap_or_else(PoisonError::into_inner)
                .0;
        }
        Some(Self(table, key))
    }
}

impl<K: Eq + Hash, V> Drop for Turn<'_, K, V> {
    fn drop(&mut self) {
        lock(&self.0.busy).remove(self.1);
        self.0.freed.notify_all();
    }
}

/// A map that drops its older half when it is full.
struct Recent<K, V> {
    entries: FxHashMap<K, (V, u64)>,
    clock: u64,
}

impl<K, V> Default for Recent<K, V> {
    fn default() -> Self {
        Self { entries: FxHashMap::default(), clock: 0 }
    }
}

impl<K: Eq + Hash, V: Clone> Recent<K, V> {
    fn get(&mut self, key: &K) -> Option<V> {
        let (value, used) = self.entries.get_mut(key)?;
        self.clock += 1;
        *used = self.clock;
        Some(value.clone())
    }

    fn insert(&mut self, key: K, value: V, capacity: usize) {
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
