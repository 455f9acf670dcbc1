//! The saved files at one moment. Each is asked about at most once.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::answers::{Answers, Seen};
use crate::marks::Marks;
use crate::{Control, Entry, Files, Kind, Project, ReadErrorKind, Text};

/// An answer, and whether a watcher will tell if it changes.
pub(crate) type Told<T> = (T, bool);

#[derive(Debug)]
pub(crate) struct Snapshot {
    pub(crate) project: Project,
    pub(crate) control: Control,
    /// The answers for watched paths. Later snapshots take over those that still hold.
    watched: Option<Arc<Answers>>,
    own: Answers,
    stamps: Seen<Option<u64>>,
}

impl Snapshot {
    pub(crate) fn new(project: Project, control: Control, watched: Option<Arc<Answers>>) -> Self {
        Self { project, control, watched, own: Answers::new(), stamps: Seen::default() }
    }

    /// A number that two snapshots share only if they agree on every watched path.
    pub(crate) fn watched_id(&self) -> u64 {
        self.watched.as_deref().unwrap_or(&self.own).id
    }

    /// All that may differ from the snapshots that had a watched `id`, if that is known.
    pub(crate) fn changes_since(&self, id: u64) -> Option<Marks> {
        self.watched.as_deref()?.changes_since(id)
    }

    pub(crate) fn text(&self, path: &Path) -> Told<Result<Text, ReadErrorKind>> {
        self.ask(path, |it| &it.texts, Files::watch, |files| files.read(path), is_lasting)
    }

    pub(crate) fn kind(&self, path: &Path) -> Told<Option<Kind>> {
        self.ask(path, |it| &it.kinds, Files::watch, |files| files.kind(path), |_| true)
    }

    pub(crate) fn entries(&self, folder: &Path) -> Told<Result<Arc<[Entry]>, ReadErrorKind>> {
        self.ask(
            folder,
            |it| &it.listings,
            Files::watch_entries,
            |files| files.list(folder),
            is_lasting,
        )
    }

    pub(crate) fn real_path(&self, path: &Path) -> Told<PathBuf> {
        self.ask(path, |it| &it.real_paths, Files::watch, |files| files.real_path(path), |_| true)
    }

    pub(crate) fn stamp(&self, path: &Path) -> Option<u64> {
        self.stamps
            .get(path)
            .unwrap_or_else(|| self.stamps.keep(path, self.project.files().stamp(path)))
    }

    fn ask<T: Clone>(
        &self,
        path: &Path,
        seen: fn(&Answers) -> &Seen<T>,
        watch: fn(&(dyn Files + 'static), &Path) -> bool,
        ask: impl FnOnce(&dyn Files) -> T,
        is_lasting: fn(&T) -> bool,
    ) -> Told<T> {
        let (own, watched) = (seen(&self.own), self.watched.as_deref().map(seen));
        if let Some(answer) = own.get(path) {
            return (answer, false);
        }
        if let Some(answer) = watched.and_then(|it| it.get(path)) {
            return (answer, true);
        }
        // The watch comes first, so that no edit falls between the two.
        let watched = watched.filter(|_| watch(self.project.files(), path));
        let answer = ask(self.project.files());
        match watched.filter(|_| is_lasting(&answer)) {
            Some(watched) => (watched.keep(path, answer), true),
            None => (own.keep(path, answer), false),
        }
    }
}

/// A refusal may end with no change to the path itself.
fn is_lasting<T>(answer: &Result<T, ReadErrorKind>) -> bool {
    matches!(answer, Ok(_) | Err(ReadErrorKind::NotFound))
}
