//! Skipping the read of what the file system proves unchanged.

use std::ffi::OsString;
use std::fs::{self, Metadata};
use std::path::Path;
use std::sync::Mutex;
use std::time::{Duration, SystemTime};

use rustc_hash::FxHashMap;

use crate::{ReadErrorKind, fingerprint, lock};

/// What is kept of file contents, and again of folder listings.
const BUDGET_BYTES: usize = 128 << 20;

/// What changes whenever a file does.
#[derive(Debug, PartialEq, Eq, Hash)]
struct Stamp {
    size: u64,
    modified: SystemTime,
    /// Unlike the modification time, no program can set this back.
    changed: SystemTime,
    identity: (u64, u64),
}

impl Stamp {
    #[cfg(unix)]
    fn of(metadata: &Metadata) -> Option<Self> {
        use std::os::unix::fs::MetadataExt;
        let since_epoch = Duration::new(
            metadata.ctime().try_into().ok()?,
            metadata.ctime_nsec().try_into().ok()?,
        );
        let changed = SystemTime::UNIX_EPOCH.checked_add(since_epoch)?;
        Some(Self {
            size: metadata.len(),
            modified: metadata.modified().ok()?,
            changed,
            identity: (metadata.dev(), metadata.ino()),
        })
    }

    /// With no change time, nothing proves a file unchanged, so each call reads it.
    #[cfg(not(unix))]
    fn of(_: &Metadata) -> Option<Self> {
        None
    }

    /// Whether an edit from now on must get another stamp. Within one tick of the file system's
    /// clock it may not; some count in whole seconds.
    fn is_settled(&self) -> bool {
        let is_fine = self
            .changed
            .duration_since(SystemTime::UNIX_EPOCH)
            .is_ok_and(|time| time.subsec_nanos() != 0);
        let tick = Duration::from_millis(if is_fine { 50 } else { 2500 });
        self.changed.elapsed().is_ok_and(|age| age > tick)
    }
}

/// A number that changes whenever a file does. One that has only just changed gets a new number each time.
pub(super) fn number_of(metadata: &Metadata) -> u64 {
    let Some(stamp) = Stamp::of(metadata) else {
        return fingerprint(&(metadata.len(), metadata.modified().ok(), metadata.created().ok()));
    };
    fingerprint(&(&stamp, (!stamp.is_settled()).then(SystemTime::now)))
}

/// What was read at each path, with its stamp.
#[derive(Debug)]
pub(super) struct Stamped<T>(Mutex<Kept<T>>);

#[derive(Debug)]
struct Kept<T> {
    values: FxHashMap<OsString, (Stamp, T, usize)>,
    bytes: usize,
}

impl<T> Default for Stamped<T> {
    fn default() -> Self {
        Self(Mutex::new(Kept { values: FxHashMap::default(), bytes: 0 }))
    }
}

impl<T: Clone> Stamped<T> {
    pub(super) fn drop_outdated(&self) {
        let mut kept = lock(&self.0);
        kept.values.retain(|path, (stamp, ..)| {
            fs::metadata(path).is_ok_and(|now| Stamp::of(&now).as_ref() == Some(stamp))
        });
        kept.bytes = kept.values.values().map(|(.., size)| size).sum();
    }

    /// The value at `path`. `read` gives it anew, with its size in memory.
    pub(super) fn get(
        &self,
        path: &Path,
        metadata: &Metadata,
        read: impl FnOnce() -> Result<(T, usize), ReadErrorKind>,
    ) -> Result<T, ReadErrorKind> {
        let Some(stamp) = Stamp::of(metadata) else { return Ok(read()?.0) };
        if let Some((_, value, _)) =
            lock(&self.0).values.get(path.as_os_str()).filter(|(kept, ..)| *kept == stamp)
        {
            return Ok(value.clone());
        }
        let is_settled = stamp.is_settled();
        let (value, size) = read()?;
        if is_settled {
            let mut kept = lock(&self.0);
            if kept.bytes + size > BUDGET_BYTES {
                *kept = Kept { values: FxHashMap::default(), bytes: 0 };
            }
            let size = size + path.as_os_str().len();
            let replaced = kept.values.insert(path.into(), (stamp, value.clone(), size));
            kept.bytes = kept.bytes + size - replaced.map_or(0, |(.., size)| size);
        }
        Ok(value)
    }
}
