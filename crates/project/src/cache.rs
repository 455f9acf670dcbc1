//! Values that are kept while the files that they were made from stay the same.

use std::any::Any;
use std::fmt;
use std::hash::{BuildHasher, Hash};
use std::marker::PhantomData;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::{Duration, SystemTime};

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::recent::Recent;
use crate::record::{Holds, Recheck, Record};
use crate::{Text, View, lock};

/// The least text that computations read between two sweeps.
const LEAST_BYTES_BETWEEN_SWEEPS: usize = 256 << 10;
/// Checking one kept value costs about as much as computing from this much text.
const BYTES_PER_VALUE: usize = 256;
const MOST_COUNTED: usize = 65_536;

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
        let (value, record) = self.recorded(view, key, compute);
        view.depend_on(record);
        value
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
        let (value, record) = self.current(&table, view, key).unwrap_or_else(|| {
            let _turn = Turn::wait(&table, view, key);
            self.recorded(view, key, compute)
        });
        view.depend_on(record);
        value
    }

    /// As [`get`](Self::get), for a value that most edits to its files leave equal. What was made
    /// from it then stays cached.
    pub fn get_steady(&'static self, view: &View, key: K, compute: fn(&View, &K) -> V) -> Arc<V>
    where
        K: Sync,
        V: PartialEq,
    {
        let (value, record) = self.recorded(view, &key, |view| compute(view, &key));
        let (first, earlier) = (value.clone(), record.clone());
        let recheck = move |view: &View| {
            let (now, record) = self.recorded(&view.unrecorded(), &key, |view| compute(view, &key));
            if now == first { record.holds_in_place_of(&earlier, view) } else { Holds::No }
        };
        view.depend_on(Arc::new(Record::rechecked(record, Recheck(Box::new(recheck)))));
        value
    }

    fn recorded(
        &'static self,
        view: &View,
        key: &K,
        compute: impl FnOnce(&View) -> V,
    ) -> Recorded<V> {
        let table = self.table(view);
        self.current(&table, view, key).unwrap_or_else(|| self.renew(&table, view, key, compute))
    }

    fn table(&'static self, view: &View) -> Arc<Table<K, V>> {
        find(&view.tables().cached, std::ptr::from_ref(self).addr())
    }

    fn overlaid_table(&'static self, view: &View) -> Option<Arc<Table<K, V>>> {
        Some(find(&view.overlaid_tables()?.cached, std::ptr::from_ref(self).addr()))
    }

    fn current(&'static self, table: &Table<K, V>, view: &View, key: &K) -> Option<Recorded<V>> {
        let from = |table: &Table<K, V>| {
            let kept = lock(&table.values).get(key);
            kept.filter(|(_, record)| record.holds_in(view) > Holds::No)
        };
        self.overlaid_table(view).and_then(|table| from(&table)).or_else(|| from(table))
    }

    fn renew(
        &'static self,
        table: &Table<K, V>,
        view: &View,
        key: &K,
        compute: impl FnOnce(&View) -> V,
    ) -> Recorded<V> {
        let (value, record) = view.recording(|view| Arc::new(compute(view)));
        let overlaid = self.overlaid_table(view);
        let table = if record.is_overlaid { overlaid.as_deref() } else { Some(table) };
        if let Some(table) = table.filter(|_| !view.control().is_cancelled()) {
            lock(&table.values).insert(key.clone(), (value.clone(), record.clone()), self.capacity);
        }
        (value, record)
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

    /// Keeps `value` while the `file` that it comes from is there, unless the view has an overlay or was cancelled.
    pub fn keep(&'static self, view: &View, key: K, file: &Path, value: Arc<V>) {
        if !view.has_overlay() && !view.control().is_cancelled() {
            lock(&self.values(view).0).insert(key, (value, view.absolute(file)), self.capacity);
        }
    }

    /// The value that was last kept for `key`.
    pub fn recall(&'static self, view: &View, key: &K) -> Option<Arc<V>> {
        Some(lock(&self.values(view).0).get(key)?.0)
    }

    fn values(&'static self, view: &View) -> Arc<GoodValues<K, V>> {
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
    /// The new text that computations have read since the last sweep.
    bytes_read: AtomicUsize,
    /// The hash of each path and text that has been counted there.
    counted: Mutex<Recent<u64, ()>>,
}

type ByAddress = Mutex<FxHashMap<usize, Arc<dyn Store>>>;

/// The values of one static.
trait Store: Any + Send + Sync {
    fn count(&self) -> usize;

    /// Drops the values that the files no longer lead to.
    fn sweep(&self, view: &View);
}

impl Tables {
    /// Notes that a computation has read a text. Reading one again leaves no more values behind.
    pub(crate) fn count_work(&self, path: &Path, text: &Text) {
        let (key, mut counted) =
            (FxBuildHasher.hash_one((path.as_os_str(), text.fingerprint())), lock(&self.counted));
        if counted.get(&key).is_none() {
            counted.insert(key, (), MOST_COUNTED);
            self.bytes_read.fetch_add(text.len(), Ordering::Relaxed);
        }
    }

    /// Whether so much has been computed since the last sweep that another costs little beside it.
    pub(crate) fn is_due_for_sweep(&self) -> bool {
        let read = self.bytes_read.load(Ordering::Relaxed);
        read > LEAST_BYTES_BETWEEN_SWEEPS
            && read > BYTES_PER_VALUE * self.stores().iter().map(|it| it.count()).sum::<usize>()
    }

    pub(crate) fn sweep(&self, view: &View) {
        self.bytes_read.store(0, Ordering::Relaxed);
        self.stores().iter().for_each(|store| store.sweep(view));
    }

    fn stores(&self) -> Vec<Arc<dyn Store>> {
        [&self.cached, &self.last_good]
            .map(|all| lock(all).values().cloned().collect::<Vec<_>>())
            .concat()
    }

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
        let mut shared = lock(&self.shared);
        let value =
            shared.entry(std::any::TypeId::of::<T>()).or_insert_with(|| Arc::new(T::default()));
        value.clone().downcast().unwrap_or_default()
    }
}

impl fmt::Debug for Tables {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tables").finish_non_exhaustive()
    }
}

fn find<T: Store + Default>(stores: &ByAddress, address: usize) -> Arc<T> {
    let store: Arc<dyn Any + Send + Sync> =
        lock(stores).entry(address).or_insert_with(|| Arc::new(T::default())).clone();
    store.downcast().unwrap_or_default()
}

/// Values that were good, each with its file.
struct GoodValues<K, V>(Mutex<Recent<K, (Arc<V>, PathBuf)>>);

impl<K, V> Default for GoodValues<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Eq + Hash + Send + 'static, V: Send + Sync + 'static> Store for GoodValues<K, V> {
    fn count(&self) -> usize {
        lock(&self.0).len()
    }

    fn sweep(&self, view: &View) {
        lock(&self.0).retain(|(_, file)| view.kind(file).is_some());
    }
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

impl<K: Eq + Hash + Send + 'static, V: Send + Sync + 'static> Store for Table<K, V> {
    fn count(&self) -> usize {
        lock(&self.values).len()
    }

    fn sweep(&self, view: &View) {
        // Checking a record may ask this very table.
        let records: Vec<_> =
            lock(&self.values).values().map(|(_, record)| record.clone()).collect();
        let outdated = records.iter().filter(|record| record.holds_in(view) == Holds::No);
        let outdated: FxHashSet<_> = outdated.map(Arc::as_ptr).collect();
        lock(&self.values).retain(|(_, record)| !outdated.contains(&Arc::as_ptr(record)));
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
