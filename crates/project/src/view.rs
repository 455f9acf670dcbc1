//! One consistent look at a project's files.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use rustc_hash::FxHashSet;

use crate::answers::next_id;
use crate::cache::Tables;
use crate::record::{Holds, Probe, Record};
use crate::snapshot::{Snapshot, Told};
use crate::{
    Control, Entry, Files, Kind, MemoryFiles, Policy, Project, ReadError, ReadErrorKind, Text,
    lock, paths,
};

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

impl From<MemoryFiles> for View {
    fn from(files: MemoryFiles) -> Self {
        Project::new(files).view()
    }
}

impl View {
    pub(crate) fn of(snapshot: Snapshot) -> Self {
        Self {
            snapshot: Arc::new(snapshot),
            overlay: None,
            removed: None,
            runs_overlay: false,
            overlaid: None,
            recorder: None,
            id: next_id(),
        }
    }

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
        let text = self.text_at(&path).0;
        if let (Ok(text), Some(_)) = (&text, &self.recorder) {
            self.tables().count_work(text.len());
        }
        self.record(&path, |path| {
            Probe::Read(path, text.as_ref().map(Text::fingerprint).map_err(Clone::clone))
        });
        text.map_err(|kind| ReadError { file: self.display(path), kind })
    }

    /// The entries of a folder, sorted by name.
    pub fn list(&self, folder: impl AsRef<Path>) -> Result<Arc<[Entry]>, ReadError> {
        let folder = self.absolute(folder);
        let entries = self.entries_at(&folder).0;
        self.record(&folder, |folder| Probe::List(folder, entries.clone()));
        entries.map_err(|kind| ReadError { file: self.display(folder), kind })
    }

    /// What is at a path, through links.
    pub fn kind(&self, path: impl AsRef<Path>) -> Option<Kind> {
        let path = self.absolute(path);
        let kind = self.kind_at(&path).0;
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
        let real = self.snapshot.real_path(&path).0;
        self.record(&path, |path| Probe::RealPath(path, real.clone()));
        real
    }

    /// A number that changes whenever the saved file at a path does.
    #[doc(hidden)]
    pub fn stamp(&self, path: impl AsRef<Path>) -> Option<u64> {
        let path = self.absolute(path);
        let stamp = self.snapshot.stamp(&path);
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
            overlay.insert(self.snapshot.real_path(&path).0, text.clone());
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

    /// A number that two views share only if they agree on every watched path.
    pub(crate) fn watched_id(&self) -> Option<u64> {
        (!self.has_overlay()).then(|| self.snapshot.watched_id())
    }

    /// This view, with nothing that is asked of it counting for the value that is being computed.
    pub(crate) fn unrecorded(&self) -> Self {
        Self { recorder: None, ..self.clone() }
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
        (result, Arc::new(record.made_in(self)))
    }

    /// Makes the value that is being computed depend on all that `part` asked.
    pub(crate) fn depend_on(&self, part: Arc<Record>) {
        if let Some(recorder) = &self.recorder {
            let mut record = lock(recorder);
            record.is_overlaid |= part.is_overlaid;
            record.parts.push(part);
        }
    }

    /// How far a recorded question gets the same answer here.
    pub(crate) fn repeats(&self, probe: &Probe) -> Holds {
        fn compare<T: PartialEq>((given, is_watched): Told<T>, recorded: &T) -> Holds {
            Holds::of(given == *recorded, is_watched)
        }
        match probe {
            Probe::Read(path, answer) => {
                let (text, is_watched) = self.text_at(path);
                compare((text.map(|text| text.fingerprint()), is_watched), answer)
            }
            Probe::Kind(path, answer) => compare(self.kind_at(path), answer),
            Probe::List(path, answer) => compare(self.entries_at(path), answer),
            Probe::RealPath(path, answer) => compare(self.snapshot.real_path(path), answer),
            Probe::Stamp(path, answer) => Holds::of(self.snapshot.stamp(path) == *answer, false),
            Probe::Until(moment) => Holds::of(Instant::now() < *moment, false),
        }
    }

    fn record(&self, path: &Path, probe: impl FnOnce(PathBuf) -> Probe) {
        let Some(recorder) = &self.recorder else { return };
        let probe = probe(path.to_path_buf());
        let is_overlaid = self.has_overlay()
            && Self { overlay: None, removed: None, ..self.clone() }.repeats(&probe) == Holds::No;
        let mut record = lock(recorder);
        record.is_overlaid |= is_overlaid;
        record.probes.insert(probe);
    }

    fn files(&self) -> &dyn Files {
        self.snapshot.project.files()
    }

    fn text_at(&self, path: &Path) -> Told<Result<Text, ReadErrorKind>> {
        if self.control().is_cancelled() {
            return (Err(ReadErrorKind::Cancelled), false);
        }
        if self.is_removed(path) {
            return (Err(ReadErrorKind::NotFound), false);
        }
        if let Some(overlay) = &self.overlay {
            // A file is overlaid under each name that leads to it.
            let is_there = |name: &&Path| overlay.kind(name) == Some(Kind::File);
            if let Some(name) = [path, &self.snapshot.real_path(path).0].into_iter().find(is_there)
            {
                return (overlay.read(name), false);
            }
        }
        self.snapshot.text(path)
    }

    fn kind_at(&self, path: &Path) -> Told<Option<Kind>> {
        let (saved, is_watched) = self.snapshot.kind(path);
        (
            saved.or_else(|| self.overlay.as_ref()?.kind(path)).filter(|_| !self.is_removed(path)),
            is_watched,
        )
    }

    fn entries_at(&self, folder: &Path) -> Told<Result<Arc<[Entry]>, ReadErrorKind>> {
        if self.control().is_cancelled() {
            return (Err(ReadErrorKind::Cancelled), false);
        }
        let (saved, is_watched) = self.snapshot.entries(folder);
        (self.overlaid_entries(folder, saved), is_watched)
    }

    fn overlaid_entries(
        &self,
        folder: &Path,
        mut saved: Result<Arc<[Entry]>, ReadErrorKind>,
    ) -> Result<Arc<[Entry]>, ReadErrorKind> {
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
}
