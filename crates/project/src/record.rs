//! The record of what a value was made from.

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

/// Everything that one computation asked, directly or through other cached values.
#[derive(Debug, Default)]
pub(crate) struct Record {
    pub(crate) probes: FxHashSet<Probe>,
    pub(crate) parts: Vec<Arc<Record>>,
    /// Whether any answer came from an overlay.
    pub(crate) is_overlaid: bool,
    /// The last view in which the record held, so that a shared part is checked once a call.
    pub(crate) held_in: AtomicU64,
}

impl Record {
    /// Whether `view` gives every answer that was recorded.
    pub(crate) fn holds_in(&self, view: &View) -> bool {
        if self.held_in.load(Ordering::Relaxed) == view.id() {
            return true;
        }
        let holds = self.probes.iter().all(|probe| view.repeats(probe))
            && self.parts.iter().all(|part| part.holds_in(view));
        if holds {
            self.held_in.store(view.id(), Ordering::Relaxed);
        }
        holds
    }
}
