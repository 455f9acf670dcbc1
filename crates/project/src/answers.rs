//! The first answer that each path got, which keeps a view from changing.

use std::ffi::OsStr;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;

use crate::{Entry, Kind, ReadErrorKind, Text, lock};

/// A number that nothing else in this process has had.
pub(crate) fn next_id() -> u64 {
    static LAST: AtomicU64 = AtomicU64::new(0);
    LAST.fetch_add(1, Ordering::Relaxed) + 1
}

/// What the files have answered. It only grows while its `id` stays.
#[derive(Debug)]
pub(crate) struct Answers {
    pub(crate) id: u64,
    pub(crate) texts: Seen<Result<Text, ReadErrorKind>>,
    pub(crate) kinds: Seen<Option<Kind>>,
    pub(crate) listings: Seen<Result<Arc<[Entry]>, ReadErrorKind>>,
    pub(crate) real_paths: Seen<PathBuf>,
}

impl Answers {
    pub(crate) fn new() -> Self {
        let (texts, kinds, listings, real_paths) = Default::default();
        Self { id: next_id(), texts, kinds, listings, real_paths }
    }

    /// Drops what was said of some `paths` and of all under them, and the listings of some `folders`.
    pub(crate) fn forget(&mut self, paths: &[PathBuf], folders: &[PathBuf]) {
        let is_changed = |asked: &OsStr| paths.iter().any(|path| is_at_or_under(asked, path));
        let dropped = self.texts.forget(is_changed)
            + self.kinds.forget(is_changed)
            + self.real_paths.forget(is_changed)
            + self
                .listings
                .forget(|asked| is_changed(asked) || folders.iter().any(|it| it == asked));
        if dropped > 0 {
            self.id = next_id();
        }
    }
}

impl Clone for Answers {
    /// The two may grow apart, so the copy has an `id` of its own.
    fn clone(&self) -> Self {
        Self {
            id: next_id(),
            texts: self.texts.clone(),
            kinds: self.kinds.clone(),
            listings: self.listings.clone(),
            real_paths: self.real_paths.clone(),
        }
    }
}

/// Case is ignored, as some folders ignore it.
fn is_at_or_under(path: &OsStr, top: &Path) -> bool {
    let top = top.as_os_str().as_encoded_bytes();
    path.as_encoded_bytes().split_at_checked(top.len()).is_some_and(|(start, rest)| {
        rest.first().is_none_or(|next| char::from(*next) == MAIN_SEPARATOR)
            && start.eq_ignore_ascii_case(top)
    })
}

/// The answers to one kind of question.
#[derive(Debug)]
pub(crate) struct Seen<T>(Mutex<FxHashMap<Arc<OsStr>, T>>);

impl<T> Default for Seen<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T: Clone> Clone for Seen<T> {
    fn clone(&self) -> Self {
        Self(Mutex::new(lock(&self.0).clone()))
    }
}

impl<T: Clone> Seen<T> {
    pub(crate) fn get(&self, path: &Path) -> Option<T> {
        lock(&self.0).get(path.as_os_str()).cloned()
    }

    /// The first answer: this one, unless another thread was quicker.
    pub(crate) fn keep(&self, path: &Path, answer: T) -> T {
        lock(&self.0).entry(path.as_os_str().into()).or_insert(answer).clone()
    }

    fn forget(&self, is_changed: impl Fn(&OsStr) -> bool) -> usize {
        lock(&self.0).extract_if(|path, _| is_changed(path)).count()
    }
}
