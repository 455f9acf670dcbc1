//! The record of what a value was made from.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

use rustc_hash::FxHashSet;

use crate::{Entry, Kind, ReadErrorKind, View};

/// One question to the files, and the answer that it got.
#[derive(Debug, PartialEq, Eq, Hash)]
pub(crate) enum Probe {
    Read(PathBuf, Result<u64, ReadErrorKind>),
    Kind(PathBuf, Option<Kind>),
    List(PathBuf, Result<Arc<[Entry]>, ReadErrorKind>),
    RealPath(PathBuf, PathBuf),
    Stamp(PathBuf, Option<u64>),
    /// Holds until that moment, whatever the files do.
    Until(Instant),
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

/// Everything that one computation asked, directly or through other cached values.
#[derive(Debug, Default)]
pub(crate) struct Record {
    pub(crate) probes: FxHashSet<Probe>,
    pub(crate) parts: Vec<Arc<Record>>,
    /// What decides, where the probes and the parts do not hold.
    pub(crate) recheck: Option<Recheck>,
    /// Whether any answer came from an overlay.
    pub(crate) is_overlaid: bool,
    /// The last view in which it held, so that a shared part is checked once a call.
    held_in_view: AtomicU64,
    /// The last watched answers by which it held, so that it is not checked until they change.
    held_while_watched: AtomicU64,
}

impl Record {
    /// The record of a value that is as good as new while `recheck` says so.
    pub(crate) fn rechecked(first: Arc<Self>, recheck: Recheck) -> Self {
        Self {
            is_overlaid: first.is_overlaid,
            parts: vec![first],
            recheck: Some(recheck),
            ..Self::default()
        }
    }

    /// How far `view` gives every answer that was recorded.
    pub(crate) fn holds_in(&self, view: &View) -> Holds {
        if Some(self.held_while_watched.load(Ordering::Relaxed)) == view.watched_id() {
            return Holds::UntilChange;
        }
        if self.held_in_view.load(Ordering::Relaxed) == view.id() {
            return Holds::InThisView;
        }
        let probes = self.probes.iter().map(|probe| view.repeats(probe));
        let holds = probes
            .chain(self.parts.iter().map(|part| part.holds_in(view)))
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

    /// Notes that it was made in `view`.
    pub(crate) fn made_in(self, view: &View) -> Self {
        Self { held_in_view: view.id().into(), ..self }
    }
}
