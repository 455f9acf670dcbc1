//! The lines at which a name has been found.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;
use stylescope_cascade::Confidence;

/// By whether the line defines the name, and its number.
type InFile = BTreeMap<(bool, u32), Confidence>;

#[derive(Default)]
pub(super) struct FoundLines(FxHashMap<PathBuf, InFile>);

impl FoundLines {
    pub(super) fn add(
        &mut self,
        path: &Path,
        line: u32,
        is_definition: bool,
        confidence: Confidence,
    ) {
        let known = self.0.entry(path.into()).or_default().entry((is_definition, line));
        known.and_modify(|known| *known = confidence.max(*known)).or_insert(confidence);
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn has(&self, path: &Path, line: u32, is_definition: bool) -> bool {
        self.0.get(path).is_some_and(|lines| lines.contains_key(&(is_definition, line)))
    }

    /// The files in which some line is certain.
    pub(super) fn certain_files(&self) -> impl Iterator<Item = &Path> {
        let certain =
            self.0.iter().filter(|(_, lines)| lines.values().any(|it| *it == Confidence::Certain));
        certain.map(|(path, _)| path.as_path())
    }

    /// The files with `definitions`, or else with uses, in no order. Each has those lines, in order.
    pub(super) fn by_file(
        &self,
        definitions: bool,
    ) -> impl Iterator<Item = (&Path, Vec<(u32, Confidence)>)> {
        self.0.iter().filter_map(move |(path, lines)| {
            let lines = lines.range((definitions, 0)..=(definitions, u32::MAX));
            let lines: Vec<_> = lines.map(|((_, line), confidence)| (*line, *confidence)).collect();
            (!lines.is_empty()).then_some((path.as_path(), lines))
        })
    }
}
