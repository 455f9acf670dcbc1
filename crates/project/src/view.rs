//! One consistent look at a project's files.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use crate::answers::next_id;
use crate::cache::Tables;
use crate::marks::Marks;
use crate::overlay::Overlay;
use crate::record::{Holds, Probe, Record, Recording};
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
    overlay: Option<Arc<Overlay>>,
    recorder: Option<Arc<Mutex<Recording>>>,
    id: u64,
}

impl From<MemoryFiles> for View {
    fn from(files: MemoryFiles) -> Self {
        Project::new(files).view()
    }
}

impl View {
    pub(crate) fn of(snapshot: Snapshot) -> Self {
        Self { snapshot: Arc::new(snapshot), overlay: None, recorder: None, id: next_id() }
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
            self.tables().count_work(&path, text);
        }
        self.record(&path, |path| {
            Probe::Read(
                path,
                text.as_ref().map(|it| (it.fingerprint(), it.mark)).map_err(Clone::clone),
            )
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
        let mut overlay = self.overlay_to_edit();
        for (path, text) in files {
            overlay.insert(&self.snapshot, self.absolute(path), &text.into());
        }
        self.under(overlay.into())
    }

    /// This view with some files taken away, as a part of its overlay.
    #[must_use]
    pub fn without<P: AsRef<Path>>(&self, files: impl IntoIterator<Item = P>) -> Self {
        let mut overlay = self.overlay_to_edit();
        for path in files {
            overlay.remove(&self.snapshot, self.absolute(path));
        }
        self.under(overlay.into())
    }

    /// This view, where the overlay is the project's own history and no caller's text, so that its scripts may be run.
    /// What is made from it is kept for the next such view.
    #[must_use]
    #[doc(hidden)]
    pub fn of_history(&self) -> Self {
        self.under(self.snapshot.project.as_history(self.overlay_to_edit()))
    }

    fn overlay_to_edit(&self) -> Overlay {
        let overlay = self.overlay.as_deref().cloned().unwrap_or_default();
        Overlay { is_history: false, tables: Arc::default(), ..overlay }
    }

    pub(crate) fn under(&self, overlay: Arc<Overlay>) -> Self {
        Self { overlay: Some(overlay), id: next_id(), ..self.clone() }
    }

    /// Whether a script that is unsaved is run as it is here. Otherwise the saved one is.
    #[doc(hidden)]
    pub fn runs_overlay(&self) -> bool {
        self.overlay.as_ref().is_some_and(|overlay| overlay.is_history)
    }

    fn is_removed(&self, path: &Path) -> bool {
        self.overlay.as_ref().is_some_and(|overlay| overlay.removed.contains(path))
    }

    /// Whether this view shows unsaved text.
    pub fn has_overlay(&self) -> bool {
        self.overlay.is_some()
    }

    /// Whether the text of a file is the overlay's.
    #[doc(hidden)]
    pub fn is_unsaved(&self, path: &Path) -> bool {
        self.overlay.as_ref().is_some_and(|overlay| overlay.has_file(path))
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

    /// All that may differ from the views that had a watched `id`, if that is known.
    pub(crate) fn changes_since(&self, id: u64) -> Option<Marks> {
        let saved = self.snapshot.changes_since(id)?;
        Some(self.overlay.as_ref().map_or(saved, |overlay| saved.and(&overlay.marks)))
    }

    /// This view, with nothing that is asked of it counting for the value that is being computed.
    pub(crate) fn unrecorded(&self) -> Self {
        Self { recorder: None, ..self.clone() }
    }

    pub(crate) fn overlaid_tables(&self) -> Option<&Tables> {
        Some(&self.overlay.as_ref()?.tables)
    }

    pub(crate) fn tables(&self) -> &Tables {
        &self.snapshot.project.tables
    }

    /// Runs `work`, and returns its result with all that it asked.
    pub(crate) fn recording<T>(&self, work: impl FnOnce(&Self) -> T) -> (T, Arc<Record>) {
        let recorder = Arc::<Mutex<Recording>>::default();
        let result = work(&Self { recorder: Some(recorder.clone()), ..self.clone() });
        let recording = std::mem::take(&mut *lock(&recorder));
        (result, Arc::new(Record::of(recording, self)))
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
                match (text, answer) {
                    (Ok(text), Ok((fingerprint, mark))) => Holds::of(
                        text.fingerprint() == *fingerprint,
                        is_watched && text.mark == *mark,
                    ),
                    (text, answer) => {
                        Holds::of(text.as_ref().err() == answer.as_ref().err(), is_watched)
                    }
                }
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
            && Self { overlay: None, ..self.clone() }.repeats(&probe) == Holds::No;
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
            let is_there = |name: &&Path| overlay.has_file(name);
            if let Some(name) = [path, &self.snapshot.real_path(path).0].into_iter().find(is_there)
            {
                return (overlay.files.read(name), false);
            }
        }
        self.snapshot.text(path)
    }

    fn kind_at(&self, path: &Path) -> Told<Option<Kind>> {
        let (saved, is_watched) = self.snapshot.kind(path);
        (
            saved
                .or_else(|| self.overlay.as_ref()?.files.kind(path))
                .filter(|_| !self.is_removed(path)),
            is_watched,
        )
    }

    fn entries_at(&self, folder: &Path) -> Told<Result<Arc<[Entry]>, ReadErrorKind>> {
        if self.control().is_cancelled() {
            return (Err(ReadErrorKind::Cancelled), false);
        }
        let (saved, is_watched) = self.snapshot.entries(folder);
        match &self.overlay {
            Some(overlay) => (overlay.entries(folder, saved), is_watched),
            None => (saved, is_watched),
        }
    }
}
