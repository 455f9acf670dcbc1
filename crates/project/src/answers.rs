//! The first answer that each path got, which keeps a view from changing.

use std::ffi::OsStr;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;

use crate::marks::{Mark, Marks};
use crate::{Entry, Kind, ReadErrorKind, Text, lock};

/// How many changes back it is known what has changed since.
const MOST_EARLIER: usize = 16;

/// A number that nothing else in this process has had.
pub(crate) fn next_id() -> u64 {
    static LAST: AtomicU64 = AtomicU64::new(0);
    LAST.fetch_add(1, Ordering::Relaxed) + 1
}

/// What the files have answered. It only grows while its `id` stays.
#[derive(Debug)]
pub(crate) struct Answers {
    pub(crate) id: u64,
    /// The ids that it had, the latest first, each with what has been forgotten since.
    earlier: Vec<(u64, Marks)>,
    pub(crate) texts: Seen<Result<Text, ReadErrorKind>>,
    pub(crate) kinds: Seen<Option<Kind>>,
    pub(crate) listings: Seen<Result<Arc<[Entry]>, ReadErrorKind>>,
    pub(crate) real_paths: Seen<PathBuf>,
}

impl Answers {
    pub(crate) fn new() -> Self {
        let (texts, kinds, listings, real_paths) = Default::default();
        Self { id: next_id(), earlier: Vec::new(), texts, kinds, listings, real_paths }
    }

    /// Drops what was said of some `paths` and of all under them, and the listings of some `folders`.
    /// With no folders, the paths are files that are still there.
    pub(crate) fn forget(&mut self, paths: &[PathBuf], folders: &[PathBuf]) {
        let (mut dropped, are_files) = (Marks::default(), folders.is_empty());
        let texts =
            if are_files { self.texts.forget(paths) } else { self.texts.forget_under(paths) };
        for (path, text) in texts {
            dropped.add(text.map_or_else(|_| Mark::of_path(path), |text| text.mark));
        }
        if !are_files {
            let kinds = self.kinds.forget_under(paths).into_iter().map(|(path, _)| path);
            let real_paths = self.real_paths.forget_under(paths).into_iter().map(|(path, _)| path);
            let listings = [self.listings.forget_under(paths), self.listings.forget(folders)];
            for path in
                kinds.chain(real_paths).chain(listings.into_iter().flatten().map(|(path, _)| path))
            {
                dropped.add(Mark::of_path(path));
            }
        }
        if dropped != Marks::default() {
            self.earlier.insert(0, (self.id, Marks::default()));
            self.earlier.truncate(MOST_EARLIER);
            for (_, since) in &mut self.earlier {
                *since = since.and(&dropped);
            }
            self.id = next_id();
        }
    }

    /// What has been forgotten since it had an `id`, if that is known.
    pub(crate) fn changes_since(&self, id: u64) -> Option<Marks> {
        let earlier = || self.earlier.iter().find(|(old, _)| *old == id).map(|(_, since)| *since);
        (id == self.id).then(Marks::default).or_else(earlier)
    }
}

impl Clone for Answers {
    /// The two may grow apart, so the copy has an `id` of its own, and no past.
    fn clone(&self) -> Self {
        Self {
            id: next_id(),
            earlier: Vec::new(),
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

    fn forget(&self, paths: &[PathBuf]) -> Vec<(Arc<OsStr>, T)> {
        let mut seen = lock(&self.0);
        paths.iter().filter_map(|path| seen.remove_entry(path.as_os_str())).collect()
    }

    fn forget_under(&self, paths: &[PathBuf]) -> Vec<(Arc<OsStr>, T)> {
        lock(&self.0)
            .extract_if(|asked, _| paths.iter().any(|it| is_at_or_under(asked, it)))
            .collect()
    }
}
