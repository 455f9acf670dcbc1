//! The record of what a value was made from.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

use rustc_hash::FxHashSet;

use crate::marks::{Mark, Marks};
use crate::{Entry, Kind, ReadErrorKind, View};

/// One question to the files, and the answer that it got.
#[derive(Debug, PartialEq, Eq, Hash)]
pub(crate) enum Probe {
    /// A text is told by its fingerprint, and has the mark of its real path.
    Read(PathBuf, Result<(u64, Mark), ReadErrorKind>),
    Kind(PathBuf, Option<Kind>),
    List(PathBuf, Result<Arc<[Entry]>, ReadErrorKind>),
    RealPath(PathBuf, PathBuf),
    Stamp(PathBuf, Option<u64>),
    /// Holds until that moment, whatever the files do.
    Until(Instant),
}

impl Probe {
    fn mark(&self) -> Mark {
        match self {
            Self::Read(_, Ok((_, mark))) => *mark,
            Self::Read(path, _)
            | Self::Kind(path, _)
            | Self::List(path, _)
            | Self::RealPath(path, _)
            | Self::Stamp(path, _) => Mark::of_path(path),
            Self::Until(_) => Mark::of_path(""),
        }
    }
}

/// How far what was recorded still holds. The whole holds as far as its weakest part.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Holds {
    No,
    InThisView,
    /// In every view, until the watcher reports a change.
    UntilChange,
}

impl Holds {
    pub(crate) fn of(is_same: bool, is_watched: bool) -> Self {
        match (is_same, is_watched) {
            (false, _) => Self::No,
            (true, false) => Self::InThisView,
            (true, true) => Self::UntilChange,
        }
    }
}

/// Computes a value again, and tells how far it is the one that it was.
pub(crate) struct Recheck(pub(crate) Box<dyn Fn(&View) -> Holds + Send + Sync>);

impl fmt::Debug for Recheck {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Recheck")
    }
}

/// What a computation has asked so far.
#[derive(Debug, Default)]
pub(crate) struct Recording {
    pub(crate) probes: FxHashSet<Probe>,
    pub(crate) parts: Vec<Arc<Record>>,
    /// Whether any answer came from an overlay.
    pub(crate) is_overlaid: bool,
}

/// Everything that one computation asked, directly or through other cached values.
#[derive(Debug, Default)]
pub(crate) struct Record {
    probes: Vec<Probe>,
    /// The mark of each probe.
    probe_marks: Vec<Mark>,
    /// Each with its marks, which are quicker to go through here.
    parts: Vec<(Marks, Arc<Record>)>,
    /// Those marks, and all of its parts'.
    marks: Marks,
    /// What decides, where the probes and the parts do not hold.
    recheck: Option<Recheck>,
    /// Whether any answer came from an overlay.
    pub(crate) is_overlaid: bool,
    /// The last view in which it held, so that a shared part is checked once a call.
    held_in_view: AtomicU64,
    /// The last watched answers by which it held, so that it is not checked until they change.
    held_while_watched: AtomicU64,
}

impl Record {
    /// All that was asked of a `view`.
    pub(crate) fn of(recording: Recording, view: &View) -> Self {
        let Recording { probes, mut parts, is_overlaid } = recording;
        parts.sort_by_key(Arc::as_ptr);
        parts.dedup_by_key(|part| Arc::as_ptr(part));
        let probes = Vec::from_iter(probes);
        let probe_marks: Vec<Mark> = probes.iter().map(Probe::mark).collect();
        let mut marks = parts.iter().fold(Marks::default(), |all, part| all.and(&part.marks));
        for mark in &probe_marks {
            marks.add(*mark);
        }
        let parts = parts.into_iter().map(|part| (part.marks, part)).collect();
        let record = Self { probes, probe_marks, parts, marks, is_overlaid, ..Self::default() };
        // That it holds is plain. What it gains here is to be checked only where something changes from now on.
        if view.watched_id().and_then(|id| view.changes_since(id)).is_some() {
            record.holds_in(view);
        }
        record.held_in_view.store(view.id(), Ordering::Relaxed);
        record
    }

    /// The record of a value that is as good as new while `recheck` says so.
    pub(crate) fn rechecked(first: Arc<Self>, recheck: Recheck) -> Self {
        Self {
            is_overlaid: first.is_overlaid,
            marks: first.marks,
            parts: vec![(first.marks, first)],
            recheck: Some(recheck),
            ..Self::default()
        }
    }

    /// How far `view` gives every answer that was recorded.
    pub(crate) fn holds_in(&self, view: &View) -> Holds {
        let held = self.held_while_watched.load(Ordering::Relaxed);
        if Some(held) == view.watched_id() {
            return Holds::UntilChange;
        }
        if self.held_in_view.load(Ordering::Relaxed) == view.id() {
            return Holds::InThisView;
        }
        // What held earlier is checked only where something has changed since. Under a recheck, the parts may not have held.
        let changed = view.changes_since(held).filter(|_| self.recheck.is_none());
        let probes = (self.probes.iter().zip(&self.probe_marks))
            .filter(|(_, mark)| changed.is_none_or(|it| it.has(**mark)));
        let parts = self.parts.iter().filter(|(marks, _)| changed.is_none_or(|it| it.meets(marks)));
        let holds = probes
            .map(|(probe, _)| view.repeats(probe))
            .chain(parts.map(|(_, part)| part.holds_in(view)))
            .try_fold(Holds::UntilChange, |all, one| (one > Holds::No).then(|| all.min(one)))
            .or_else(|| self.recheck.as_ref().map(|recheck| recheck.0(view)))
            .unwrap_or(Holds::No);
        match (holds, view.watched_id()) {
            (Holds::No, _) => {}
            (Holds::UntilChange, Some(id)) => self.held_while_watched.store(id, Ordering::Relaxed),
            _ => self.held_in_view.store(view.id(), Ordering::Relaxed),
        }
        holds
    }

    /// The same, for a record that stands in for an `earlier` one, whose users look only at changes to the earlier marks.
    pub(crate) fn holds_in_place_of(&self, earlier: &Self, view: &View) -> Holds {
        let is_covered = earlier.marks.and(&self.marks) == earlier.marks;
        self.holds_in(view).min(Holds::of(true, is_covered))
    }
}
