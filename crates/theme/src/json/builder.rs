//! Gathering the files of one source.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use stylescope_project::cache::{Cache, LastGood};
use stylescope_project::doubt::Reach;
use stylescope_project::{Code, Diagnostic, View, paths};

use super::layers::Layers;
use super::script::{self, Scripts};
use super::tree::Json;
use super::yaml;
use crate::Theme;
use crate::read_log::ReadLog;

/// Gathers one source.
pub(super) struct Builder<'a> {
    pub(super) view: &'a View,
    pub(super) layers: Layers,
    pub(super) themes: Vec<Theme>,
    pub(super) log: ReadLog,
    scripts: &'a Scripts,
    trees: FxHashMap<PathBuf, Option<Json>>,
}

impl<'a> Builder<'a> {
    pub(super) fn new(view: &'a View, scripts: &'a Scripts) -> Self {
        let (layers, log, trees) = Default::default();
        Self { view, layers, themes: Vec::new(), log, scripts, trees }
    }

    /// The content of a file; its last good content, if it no longer parses.
    pub(super) fn tree(&mut self, path: &Path) -> Option<Json> {
        if let Some(tree) = self.trees.get(path) {
            return tree.clone();
        }
        let (tree, fault) = match self.scripts.get(path) {
            None => read_tree(self.view, path),
            Some(Ok(exported)) => {
                match (Json::parse(exported, &self.view.display(path)), self.view.read(path)) {
                    (Ok(tree), text) => {
                        (Some(script::placed(&tree, text.as_deref().unwrap_or_default())), None)
                    }
                    (Err(fault), _) => (None, Some(fault)),
                }
            }
            Some(Err(failure)) => {
                self.log.notes.push(failure.clone().reaching(Reach::Tokens));
                (None, None)
            }
        };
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
    let parse =
        if paths::has_extension(path, &["yaml", "yml"]) { yaml::parse } else { Json::parse };
    let path = path.to_path_buf();
    match &*TREES.get(view, &path, |view| parse(&view.read(&path)?, &view.display(&path))) {
        Ok(tree) => {
            LAST_GOOD.keep(view, path.clone(), &path, Arc::new(tree.clone()));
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

/// Notes the tokens that are written inside other tokens.
pub(super) fn note_nested_tokens(builder: &mut Builder<'_>) {
    for document in builder.layers.layers.iter().map(|layer| &layer.document) {
        let Some((name, source)) = document.nested.first() else { continue };
        let others = match document.nested.len() - 1 {
            0 => String::new(),
            count => format!(", like {count} more,"),
        };
        let message = format!(
            "`{name}`{others} is inside a token, which no format allows and Style Dictionary does not build. Move it, or make the outer one a `$root`."
        );
        let note = Diagnostic::of(Code::NestedToken, message).at(source);
        if !builder.log.notes.contains(&note) {
            builder.log.notes.push(note);
        }
    }
}
