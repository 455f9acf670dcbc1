//! One consistent look at a project's files.

use std::ffi::OsString;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::cache::Tables;
use crate::record::{Probe, Record};
use crate::{
    Control, Entry, Files, Kind, MemoryFiles, Policy, ReadError, ReadErrorKind, Text, lock, paths,
};

/// A source of files, and the values cached from them. Clones share both.
#[derive(Clone)]
pub struct Project {
    files: Arc<dyn Files>,
    tables: Arc<Tables>,
    policy: Arc<Policy>,
}

impl Project {
    /// A project over `files`. Nothing is read until a view asks.
    pub fn new(files: impl Files + 'static) -> Self {
        Self { files: Arc::new(files), tables: Arc::default(), policy: Arc::default() }
    }

    /// This project under another policy, and with no values yet.
    #[must_use]
    #[doc(hidden)]
    pub fn with_policy(self, policy: Policy) -> Self {
        Self { files: self.files, tables: Arc::default(), policy: Arc::new(policy) }
    }

    /// The files as they are from now on. Each is read at most once, so the view never changes.
    pub fn view(&self) -> View {
        self.controlled_view(Control::default())
    }

    /// A [`view`](Self::view) whose work `control` can cancel.
    pub fn controlled_view(&self, control: Control) -> View {
        let snapshot = Snapshot {
            project: self.clone(),
            control,
            texts: Seen::default(),
            kinds: Seen::default(),
            listings: Seen::default(),
            real_paths: Seen::default(),
            stamps: Seen::default(),
        };
        View {
            snapshot: Arc::new(snapshot),
            overlay: None,
            removed: None,
            runs_overlay: false,
            overlaid: None,
            recorder: None,
            id: next_id(),
        }
    }

    /// Drops every cached value, for changes that no file shows. Last good values stay.
    pub fn clear_caches(&self) {
        self.tables.clear();
    }
}

impl fmt::Debug for Project {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Project").field("root", &self.files.root()).finish_non_exhaustive()
    }
}

/// A snapshot of a project's files, perhaps under an overlay. Cloning is cheap.
///
/// A relative path starts at the root.
#[derive(Debug, Clone)]
pub struct View {
    snapshot: Arc<Snapshot>,
    overlay: Option<Arc<MemoryFiles>>,
    /// The files that the overlay takes away.
    removed: Option<Arc<FxHashSet<PathBuf>>>,
    /// Whether the scripts of the overlay may be run.
    runs_overlay: bool,
    /// The values that were made from the overlay. They live as long as it does.
    overlaid: Option<Arc<Tables>>,
    recorder: Option<Arc<Mutex<Record>>>,
    id: u64,
}

#[derive(Debug)]
struct Snapshot {
    project: Project,
    control: Control,
    texts: Seen<Result<Text, ReadErrorKind>>,
    kinds: Seen<Option<Kind>>,
    listings: Seen<Result<Arc<[Entry]>, ReadErrorKind>>,
    real_paths: Seen<PathBuf>,
    stamps: Seen<Option<u64>>,
}

/// The first answer that each path got.
#[derive(Debug)]
struct Seen<T>(Mutex<FxHashMap<OsString, T>>);

impl<T> Default for Seen<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T: Clone> Seen<T> {
    fn get(&self, path: &Path, ask: impl FnOnce(&Path) -> T) -> T {
        if let Some(answer) = lock(&self.0).get(path.as_os_str()) {
            return answer.clone();
        }
        let answer = ask(path);
        lock(&self.0).entry(path.into()).or_insert(answer).clone()
    }
}

fn next_id() -> u64 {
    static LAST: AtomicU64 = AtomicU64::new(0);
    LAST.fetch_add(1, Ordering::Relaxed) + 1
}

impl From<MemoryFiles> for View {
    fn from(files: MemoryFiles) -> Self {
        Project::new(files).view()
    }
}

impl View {
    /// The project's folder.
    pub fn root(&self) -> &Path {
        self.files().root()
    }

    /// The repository or package workspace that holds the root, else the root.
    pub fn top(&self) -> &Path {
        self.files().top()
    }

    /// A path from the file system's root, with no `.` or `..`.
    pub fn absolute(&self, path: impl AsRef<Path>) -> PathBuf {
        paths::normalize(&self.root().join(path))
    }

    /// A path as answers give it: relative to the root, with `/`.
    pub fn display(&self, path: impl AsRef<Path>) -> String {
        paths::relative(&self.absolute(path), self.root())
    }

    /// The text of a file.
    pub fn read(&self, path: impl AsRef<Path>) -> Result<Text, ReadError> {
        let path = self.absolute(path);
        let text = self.text_at(&path);
        self.record(&path, |path| {
            Probe::Read(path, text.as_ref().map(Text::fingerprint).map_err(Clone::clone))
        });
        text.map_err(|kind| ReadError { file: self.display(path), kind })
    }

    /// The entries of a folder, sorted by name.
    pub fn list(&self, folder: impl AsRef<Path>) -> Result<Arc<[Entry]>, ReadError> {
        let folder = self.absolute(folder);
        let entries = self.entries_at(&folder);
        self.record(&folder, |folder| Probe::List(folder, entries.clone()));
        entries.map_err(|kind| ReadError { file: self.display(folder), kind })
    }

    /// What is at a path, through links.
    pub fn kind(&self, path: impl AsRef<Path>) -> Option<Kind> {
        let path = self.absolute(path);
        let kind = self.kind_at(&path);
        self.record(&path, |path| Probe::Kind(path, kind));
        kind
    }

    /// Whether a file is at that path.
    pub fn is_file(&self, path: impl AsRef<Path>) -> bool {
        self.kind(path) == Some(Kind::File)
    }

    /// Whether a folder is at that path.
    pub fn is_folder(&self, path: impl AsRef<Path>) -> bool {
        self.kind(path) == Some(Kind::Folder)
    }

    /// The path with its links resolved.
    pub fn real_path(&self, path: impl AsRef<Path>) -> PathBuf {
        let path = self.absolute(path);
        let real = self.real_path_at(&path);
        self.record(&path, |path| Probe::RealPath(path, real.clone()));
        real
    }

    /// A number that changes whenever the saved file at a path does.
    #[doc(hidden)]
    pub fn stamp(&self, path: impl AsRef<Path>) -> Option<u64> {
        let path = self.absolute(path);
        let stamp = self.stamp_at(&path);
        self.record(&path, |path| Probe::Stamp(path, stamp));
        stamp
    }

    /// This view with some files replaced or added. What is made from them is cached for that view alone.
    #[must_use]
    pub fn with_overlay<P: AsRef<Path>, T: Into<Text>>(
        &self,
        files: impl IntoIterator<Item = (P, T)>,
    ) -> Self {
        let mut overlay = self.overlay.as_deref().cloned().unwrap_or_default();
        for (path, text) in files {
            let (path, text) = (self.absolute(path), text.into());
            overlay.insert(self.real_path_at(&path), text.clone());
            overlay.insert(path, text);
        }
        let (overlay, overlaid) = (Some(Arc::new(overlay)), Some(Arc::default()));
        Self { overlay, overlaid, runs_overlay: false, id: next_id(), ..self.clone() }
    }

    /// This view with some files taken away, as a part of its overlay.
    #[must_use]
    pub fn without<P: AsRef<Path>>(&self, files: impl IntoIterator<Item = P>) -> Self {
        let mut removed = self.removed.as_deref().cloned().unwrap_or_default();
        removed.extend(files.into_iter().map(|path| self.absolute(path)));
        Self { removed: Some(Arc::new(removed)), ..self.with_overlay::<P, Text>([]) }
    }

    /// This view, where the overlay is the project's own history and no caller's text, so that its scripts may be run.
    #[must_use]
    #[doc(hidden)]
    pub fn of_history(&self) -> Self {
        Self { runs_overlay: true, ..self.with_overlay::<&Path, Text>([]) }
    }

    /// Whether a script that is unsaved is run as it is here. Otherwise the saved one is.
    #[doc(hidden)]
    pub fn runs_overlay(&self) -> bool {
        self.runs_overlay
    }

    fn is_removed(&self, path: &Path) -> bool {
        self.removed.as_ref().is_some_and(|removed| removed.contains(path))
    }

    /// Whether this view shows unsaved text.
    pub fn has_overlay(&self) -> bool {
        self.overlay.is_some()
    }

    /// Whether the text of a file is the overlay's.
    #[doc(hidden)]
    pub fn is_unsaved(&self, path: &Path) -> bool {
        self.overlay.as_ref().is_some_and(|overlay| overlay.kind(path) == Some(Kind::File))
    }

    /// What cancels the work on this view.
    pub fn control(&self) -> &Control {
        &self.snapshot.control
    }

    /// What the user permits the project.
    #[doc(hidden)]
    pub fn policy(&self) -> &Policy {
        &self.snapshot.project.policy
    }

    #[cfg(feature = "process")]
    pub(crate) fn allowed_places(&self) -> crate::AllowedPlaces {
        self.files().allowed_places()
    }

    /// Lets the cached value that is being computed live no longer than `time`: it rests on
    /// something that no file shows, such as a missing program.
    #[doc(hidden)]
    pub fn expire_after(&self, time: Duration) {
        if let Some(recorder) = &self.recorder {
            lock(recorder).probes.insert(Probe::Until(Instant::now() + time));
        }
    }

    pub(crate) fn id(&self) -> u64 {
        self.id
    }

    pub(crate) fn overlaid_tables(&self) -> Option<&Tables> {
        self.overlaid.as_deref()
    }

    pub(crate) fn tables(&self) -> &Tables {
        &self.snapshot.project.tables
    }

    /// Runs `work`, and returns its result with all that it asked.
    pub(crate) fn recording<T>(&self, work: impl FnOnce(&Self) -> T) -> (T, Arc<Record>) {
        let recorder = Arc::<Mutex<Record>>::default();
        let result = work(&Self { recorder: Some(recorder.clone()), ..self.clone() });
        let mut record = std::mem::take(&mut *lock(&recorder));
        record.parts.sort_by_key(Arc::as_ptr);
        record.parts.dedup_by_key(|part| Arc::as_ptr(part));
        record.held_in = self.id.into();
        (result, Arc::new(record))
    }

    /// Makes the value that is being computed depend on all that `part` asked.
    pub(crate) fn depend_on(&self, part: Arc<Record>) {
        if let Some(recorder) = &self.recorder {
            let mut record = lock(recorder);
            record.is_overlaid |= part.is_overlaid;
            record.parts.push(part);
        }
    }

    /// Whether a recorded question gets the same answer here.
    pub(crate) fn repeats(&self, probe: &Probe) -> bool {
        match probe {
            Probe::Read(path, answer) => {
                self.text_at(path).map(|text| text.fingerprint()) == *answer
            }
            Probe::Kind(path, answer) => self.kind_at(path) == *answer,
            Probe::List(path, answer) => self.entries_at(path) == *answer,
            Probe::RealPath(path, answer) => self.real_path_at(path) == *answer,
            Probe::Stamp(path, answer) => self.stamp_at(path) == *answer,
            Probe::Until(moment) => Instant::now() < *moment,
        }
    }

    fn record(&self, path: &Path, probe: impl FnOnce(PathBuf) -> Probe) {
        let Some(recorder) = &self.recorder else { return };
        let probe = probe(path.to_path_buf());
        let is_overlaid = self.has_overlay()
            && !Self { overlay: None, removed: None, ..self.clone() }.repeats(&probe);
        let mut record = lock(recorder);
        record.is_overlaid |= is_overlaid;
        record.probes.insert(probe);
    }

    fn files(&self) -> &dyn Files {
        &*self.snapshot.project.files
    }

    fn text_at(&self, path: &Path) -> Result<Text, ReadErrorKind> {
        if self.control().is_cancelled() {
            return Err(ReadErrorKind::Cancelled);
        }
        if self.is_removed(path) {
            return Err(ReadErrorKind::NotFound);
        }
        if let Some(overlay) = &self.overlay {
            // A file is overlaid under each name that leads to it.
            let is_there = |name: &PathBuf| overlay.kind(name) == Some(Kind::File);
            if let Some(name) =
                [path.to_path_buf(), self.real_path_at(path)].into_iter().find(is_there)
            {
                return overlay.read(&name);
            }
        }
        self.snapshot.texts.get(path, |path| self.files().read(path))
    }

    fn kind_at(&self, path: &Path) -> Option<Kind> {
        let saved = self.snapshot.kinds.get(path, |path| self.files().kind(path));
        saved.or_else(|| self.overlay.as_ref()?.kind(path)).filter(|_| !self.is_removed(path))
    }

    fn entries_at(&self, folder: &Path) -> Result<Arc<[Entry]>, ReadErrorKind> {
        if self.control().is_cancelled() {
            return Err(ReadErrorKind::Cancelled);
        }
        let mut saved = self.snapshot.listings.get(folder, |folder| self.files().list(folder));
        if let (Ok(entries), Some(_)) = (&mut saved, &self.removed) {
            *entries = entries
                .iter()
                .filter(|it| !self.is_removed(&folder.join(&it.name)))
                .cloned()
                .collect();
        }
        let Some(Ok(unsaved)) = self.overlay.as_ref().map(|overlay| overlay.list(folder)) else {
            return saved;
        };
        let mut entries = match saved {
            Err(ReadErrorKind::NotFound) => return Ok(unsaved),
            saved => saved?.to_vec(),
        };
        entries.extend_from_slice(&unsaved);
        entries.sort_by(|a, b| a.name.cmp(&b.name));
        entries.dedup_by(|a, b| a.name == b.name);
        Ok(entries.into())
    }

    fn stamp_at(&self, path: &Path) -> Option<u64> {
        self.snapshot.stamps.get(path, |path| self.files().stamp(path))
    }

    fn real_path_at(&self, path: &Path) -> PathBuf {
        self.snapshot.real_paths.get(path, |path| self.files().real_path(path))
    }
}
