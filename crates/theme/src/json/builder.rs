//! Gathering the files of one source.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use stylescope_project::cache::{Cache, LastGood};
use stylescope_project::{Code, Diagnostic, View};

use super::layers::Layers;
use super::tree::Json;
use crate::Theme;
use crate::read_log::ReadLog;

/// Gathers one source.
pub(super) struct Builder<'a> {
    pub(super) view: &'a View,
    pub(super) layers: Layers,
    pub(super) themes: Vec<Theme>,
    pub(super) log: ReadLog,
    trees: FxHashMap<PathBuf, Option<Json>>,
}

impl<'a> Builder<'a> {
    pub(super) fn new(view: &'a View) -> Self {
        let (layers, log, trees) = Default::default();
        Self { view, layers, themes: Vec::new(), log, trees }
    }

    /// The content of a file; its last good content, if it no longer parses.
    pub(super) fn tree(&mut self, path: &Path) -> Option<Json> {
        if let Some(tree) = self.trees.get(path) {
            return tree.clone();
        }
        let (tree, fault) = read_tree(self.view, path);
        if let Some(mut fault) = fault {
            if tree.is_some() && !self.view.has_overlay() {
                self.log.is_stale = true;
                fault.message.push_str(" Its last good tokens are used.");
            }
            self.log.errors.push(fault.into());
        }
        self.log.files.push(path.to_path_buf());
        self.trees.insert(path.to_path_buf(), tree.clone());
        tree
    }

    pub(super) fn file_name(&self, path: &Path) -> Arc<str> {
        self.view.display(path).into()
    }
}

pub(super) fn read_tree(view: &View, path: &Path) -> (Option<Json>, Option<Diagnostic>) {
    static TREES: Cache<PathBuf, Result<Json, Diagnostic>> = Cache::new(4096);
    static LAST_GOOD: LastGood<PathBuf, Json> = LastGood::new(4096);
    let path = path.to_path_buf();
    match &*TREES.get(view, &path, |view| Json::parse(&view.read(&path)?, &view.display(&path))) {
        Ok(tree) => {
            LAST_GOOD.keep(view, path, Arc::new(tree.clone()));
            (Some(tree.clone()), None)
        }
        Err(fault) if fault.code == Code::FileNotFound => (None, Some(fault.clone())),
        Err(fault) => (LAST_GOOD.recall(view, &path).as_deref().cloned(), Some(fault.clone())),
    }
}

/// Notes the files that define a token again, where no theme keeps the definitions apart.
pub(super) fn note_repeats(builder: &mut Builder<'_>, advice: &str) {
    let repeats = builder.layers.repeats().map(|(definition, earlier, count)| {
        let others = if count > 1 { format!(" and {} more", count - 1) } else { String::new() };
        let message = format!(
            "This file defines `{}`{others} again, after `{}`, and the later definition is used. {advice}",
            definition.name, earlier.file
        );
        let source = &definition.source;
        Diagnostic::of(Code::DuplicateToken, message).at(source)
    });
    builder.log.notes.extend(repeats);
}
