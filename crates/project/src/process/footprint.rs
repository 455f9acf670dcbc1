//! What a child has seen of the file system by itself, and what it was refused.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::refusal::Refusal;
use crate::{FileKind, ReadErrorKind, Text, View, fingerprint, paths};

/// A script that has one of these may give another result with the same files.
const UNREPEATABLE: [&str; 3] = ["new Date()", "Date.now(", "Math.random("];

/// A way in which a child has used a path.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(super) enum Use {
    Read,
    Loaded,
    LookedUp,
}

/// All that a child has used since it started. It keeps what it has loaded, so each of its jobs rests on all of it.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(super) struct Footprint {
    /// Each with the fingerprint of what was found.
    uses: Vec<(Use, PathBuf, u64)>,
    pub(super) refusals: Vec<Refusal>,
    /// Whether it has used something that no file shows.
    pub(super) is_untracked: bool,
}

impl Footprint {
    /// Notes a use, here and in the view's record.
    pub(super) fn add(&mut self, view: &View, usage: Use, path: PathBuf) {
        let found = observe(view, usage, &path);
        self.uses.push((usage, path, found));
    }

    /// Notes a read, and gives the child its unsaved text. That may be JSON or a stylesheet, and a script only from the project's history.
    pub(super) fn add_read(&mut self, view: &View, path: PathBuf) -> Option<Text> {
        let text = view.is_file(&path).then(|| view.read(&path).ok()).flatten();
        self.is_untracked |= FileKind::of(&path) == FileKind::Script
            && text.as_ref().is_some_and(|text| UNREPEATABLE.iter().any(|it| text.contains(it)));
        let is_data = paths::has_extension(&path, &["json"]) || FileKind::of(&path).is_stylesheet();
        let unsaved = text.filter(|_| {
            (view.has_overlay() && is_data) || (view.runs_overlay() && view.is_unsaved(&path))
        });
        self.add(view, Use::Read, path);
        unsaved
    }

    /// Whether each use would find the same now. The view records them all.
    pub(super) fn holds_in(&self, view: &View) -> bool {
        self.uses.iter().all(|(usage, path, found)| observe(view, *usage, path) == *found)
    }
}

/// The fingerprint of what a use finds.
fn observe(view: &View, usage: Use, path: &Path) -> u64 {
    match usage {
        Use::Loaded => fingerprint(&view.stamp(path)),
        Use::LookedUp => fingerprint(&view.kind(path).map(|kind| (kind, view.real_path(path)))),
        Use::Read => {
            let content = if view.is_folder(path) {
                view.list(path).map(|entries| fingerprint(&entries))
            } else {
                view.read(path).map(|text| text.fingerprint())
            };
            match content.map_err(|error| error.kind) {
                // A script may read what the view does not.
                Err(ReadErrorKind::Outside | ReadErrorKind::TooLarge) => {
                    fingerprint(&view.stamp(path))
                }
                content => fingerprint(&content),
            }
        }
    }
}
