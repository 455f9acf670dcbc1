//! The cache folder: one file for each value that is kept between runs.
//!
//! Nothing here fails. A value that is missing, damaged or cannot be written is made again.

#![expect(clippy::disallowed_methods, reason = "the cache folder is no part of a project")]

use std::cmp::Reverse;
use std::fs::{self, DirBuilder, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::SystemTime;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{View, fingerprint};

/// What the folder is cut back to, for all projects together.
const MAX_BYTES: u64 = 256 << 20;
/// What a smaller file counts as, which bounds their number.
const MIN_FILE_BYTES: u64 = 32 << 10;
/// How much a process writes between two looks at the folder's size.
const CHECK_EVERY_BYTES: u64 = 16 << 20;
/// The length of a file's name, and of the checksum that starts it, in hexadecimal digits.
const DIGITS: usize = 16;
const DRAFT_PREFIX: &str = "draft-";

/// The cache folder, as one project and one build of this program see it.
pub(super) struct Store {
    folder: PathBuf,
    /// Sets this owner's keys apart from all others.
    owner: u64,
}

/// What changes when a program is replaced.
pub(super) fn version_of(program: &Path) -> Option<(u64, SystemTime)> {
    let metadata = fs::metadata(program).ok()?;
    Some((metadata.len(), metadata.modified().ok()?))
}

impl Store {
    /// Nothing where the project has no cache folder, or one that is unsafe to use.
    pub(super) fn of(view: &View) -> Option<Self> {
        static BUILD: LazyLock<Option<(u64, SystemTime)>> =
            LazyLock::new(|| version_of(&std::env::current_exe().ok()?));
        let folder = view.policy().cache.clone().filter(|it| !it.starts_with(view.top()))?;
        let owner = fingerprint(&(env!("CARGO_PKG_VERSION"), (*BUILD)?, view.root()));
        fs::metadata(&folder).map_or(true, |it| is_private(&it)).then_some(Self { folder, owner })
    }

    pub(super) fn get<T: DeserializeOwned>(&self, key: u64) -> Option<T> {
        let (mut file, mut bytes) = (File::open(self.path_of(key)).ok()?, Vec::new());
        file.read_to_end(&mut bytes).ok()?;
        let (checksum, json) = bytes.split_at_checked(DIGITS)?;
        let value = serde_json::from_slice(json).ok();
        // The least recently used go first.
        _ = file.set_modified(SystemTime::now());
        value.filter(|_| checksum == self.checksum(key, json).as_bytes())
    }

    pub(super) fn put(&self, key: u64, value: &impl Serialize) {
        static UNCHECKED_BYTES: AtomicU64 = AtomicU64::new(CHECK_EVERY_BYTES);
        let Ok(size) = self.write(key, value) else { return };
        let size = size.max(MIN_FILE_BYTES);
        if UNCHECKED_BYTES.fetch_add(size, Ordering::Relaxed) + size > CHECK_EVERY_BYTES {
            UNCHECKED_BYTES.store(0, Ordering::Relaxed);
            _ = prune(&self.folder, MAX_BYTES);
        }
    }

    /// A reader sees the old file or the new one, never a part.
    fn write(&self, key: u64, value: &impl Serialize) -> io::Result<u64> {
        let mut folder = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut folder, 0o700);
        folder.recursive(true).create(&self.folder)?;
        let json = serde_json::to_vec(value)?;
        let mut draft = tempfile::NamedTempFile::with_prefix_in(DRAFT_PREFIX, &self.folder)?;
        draft.write_all(self.checksum(key, &json).as_bytes())?;
        draft.write_all(&json)?;
        draft.persist(self.path_of(key))?;
        Ok(json.len() as u64)
    }

    fn path_of(&self, key: u64) -> PathBuf {
        self.folder.join(format!("{:0DIGITS$x}", fingerprint(&(self.owner, key))))
    }

    fn checksum(&self, key: u64, json: &[u8]) -> String {
        format!("{:0DIGITS$x}", fingerprint(&(self.owner, key, json)))
    }
}

/// Whether the folder is this user's, and no other can put a value in it.
#[cfg(unix)]
fn is_private(folder: &fs::Metadata) -> bool {
    use std::os::unix::fs::MetadataExt;
    folder.uid() == rustix::process::geteuid().as_raw() && folder.mode() & 0o022 == 0
}

/// A user's cache folder on Windows inherits the access list of their profile.
#[cfg(not(unix))]
fn is_private(_: &fs::Metadata) -> bool {
    true
}

/// Deletes the least recently used of our files, until the rest are within `max_bytes`.
fn prune(folder: &Path, max_bytes: u64) -> io::Result<()> {
    let is_ours = |name: &str| {
        name.starts_with(DRAFT_PREFIX)
            || (name.len() == DIGITS && name.bytes().all(|digit| digit.is_ascii_hexdigit()))
    };
    let described = |entry: fs::DirEntry| {
        let metadata = entry.file_name().to_str().is_some_and(is_ours).then(|| entry.metadata());
        let metadata = metadata?.ok()?;
        Some((Reverse(metadata.modified().ok()?), metadata.len(), entry.path()))
    };
    let mut files: Vec<_> = fs::read_dir(folder)?.flatten().filter_map(described).collect();
    files.sort_unstable();
    let mut total = 0;
    for (_, size, path) in files {
        total += size.max(MIN_FILE_BYTES);
        if total > max_bytes {
            _ = fs::remove_file(path);
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn pruning_keeps_the_most_recently_used_and_the_files_of_others() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store { folder: folder.path().to_path_buf(), owner: 0 };
        fs::write(folder.path().join("notes.txt"), "mine").unwrap();
        for key in 0..4 {
            store.put(key, &key);
            let written = SystemTime::UNIX_EPOCH + Duration::from_secs(1_000_000_000 + key);
            let file = File::options().write(true).open(store.path_of(key)).unwrap();
            file.set_modified(written).unwrap();
        }
        assert_eq!(store.get(0), Some(0));

        prune(folder.path(), 2 * MIN_FILE_BYTES).unwrap();
        assert_eq!([0, 1, 2, 3].map(|key| store.get(key)), [Some(0), None, None, Some(3)]);
        assert!(folder.path().join("notes.txt").exists());
    }
}
