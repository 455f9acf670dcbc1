//! Texts that stand in for a project's saved files.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::cache::Tables;
use crate::marks::{Mark, Marks};
use crate::snapshot::Snapshot;
use crate::{Entry, Files, Kind, MemoryFiles, ReadErrorKind, Text};

#[derive(Debug, Clone, Default)]
pub(crate) struct Overlay {
    pub(crate) files: MemoryFiles,
    /// The files that it takes away.
    pub(crate) removed: FxHashSet<PathBuf>,
    /// Stand for every question that it may answer otherwise than the saved files.
    pub(crate) marks: Marks,
    /// Whether it is the project's own history, whose scripts may be run.
    pub(crate) is_history: bool,
    /// The values that were made from it.
    pub(crate) tables: Arc<Tables>,
}

impl Overlay {
    pub(crate) fn insert(&mut self, saved: &Snapshot, path: PathBuf, text: &Text) {
        for name in [saved.real_path(&path).0, path] {
            match saved.text(&name).0 {
                Ok(text) => self.marks.add(text.mark),
                Err(_) => self.mark_way_to(&name),
            }
            self.files.insert(name, text.clone());
        }
    }

    pub(crate) fn remove(&mut self, saved: &Snapshot, path: PathBuf) {
        saved.text(&path).0.iter().for_each(|text| self.marks.add(text.mark));
        self.mark_way_to(&path);
        self.removed.insert(path);
    }

    /// A file that comes or goes changes what its folders hold.
    fn mark_way_to(&mut self, path: &Path) {
        for path in path.ancestors() {
            self.marks.add(Mark::of_path(path));
        }
    }

    pub(crate) fn has_file(&self, path: &Path) -> bool {
        self.files.kind(path) == Some(Kind::File)
    }

    /// The entries of a folder that has some `saved` ones.
    pub(crate) fn entries(
        &self,
        folder: &Path,
        mut saved: Result<Arc<[Entry]>, ReadErrorKind>,
    ) -> Result<Arc<[Entry]>, ReadErrorKind> {
        if let (Ok(entries), false) = (&mut saved, self.removed.is_empty()) {
            let is_kept = |entry: &&Entry| !self.removed.contains(&folder.join(&entry.name));
            *entries = entries.iter().filter(is_kept).cloned().collect();
        }
        let Ok(unsaved) = self.files.list(folder) else { return saved };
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
