//! Which files hold tokens, and how they group into sources.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use stylescope_project::cache::{Cache, LastGood};
use stylescope_project::{Code, Diagnostic, MemoryFiles, View, paths};

use super::document::{Dialect, Document};
use super::layers::{Layer, Layers};
use super::tree::Json;
use super::{resolver, studio};
use crate::set::{Reading, Source};
use crate::{Theme, TokenSet};

/// What a package named `tokens` holds beside its tokens.
const NOT_TOKENS: [&str; 7] = [
    "package.json",
    "package-lock.json",
    "project.json",
    "turbo.json",
    "deno.json",
    "biome.json",
    "composer.json",
];

/// Whether a path, relative to its project, is where JSON tokens are kept by convention.
///
/// Those are `*.tokens.json`, `*.tokens`, `tokens.json`, `*.resolver.json`, JSON under a folder
/// named `tokens`, and Tokens Studio's `$themes.json` and `$metadata.json`.
pub fn is_token_file(path: &Path) -> bool {
    if !paths::has_extension(path, &["json"]) {
        return paths::has_extension(path, &["tokens"]);
    }
    let name = paths::file_name(path).to_lowercase();
    let is_settings = NOT_TOKENS.contains(&name.as_str())
        || name.starts_with("tsconfig")
        || name.ends_with("config.json");
    name == "tokens.json"
        || name.ends_with(".tokens.json")
        || is_resolver(path)
        || is_studio_index(path)
        || (!is_settings && path.iter().any(|folder| folder == "tokens"))
}

fn is_resolver(path: &Path) -> bool {
    paths::file_name(path).to_lowercase().ends_with(".resolver.json")
}

fn is_studio_index(path: &Path) -> bool {
    matches!(paths::file_name(path), "$themes.json" | "$metadata.json")
}

/// Gathers one source.
pub(super) struct Builder<'a> {
    pub(super) view: &'a View,
    pub(super) layers: Layers,
    pub(super) themes: Vec<Theme>,
    pub(super) reading: Reading,
    trees: FxHashMap<PathBuf, Option<Json>>,
}

impl<'a> Builder<'a> {
    fn new(view: &'a View) -> Self {
        let (layers, reading, trees) = Default::default();
        Self { view, layers, themes: Vec::new(), reading, trees }
    }

    /// The content of a file; its last good content, if it no longer parses.
    pub(super) fn tree(&mut self, path: &Path) -> Option<Json> {
        if let Some(tree) = self.trees.get(path) {
            return tree.clone();
        }
        let (tree, fault) = read_tree(self.view, path);
        if let Some(mut fault) = fault {
            if tree.is_some() && !self.view.has_overlay() {
                self.reading.is_stale = true;
                fault.message.push_str(" Its last good tokens are used.");
            }
            self.reading.errors.push(fault.into());
        }
        self.reading.files.push(path.to_path_buf());
        self.trees.insert(path.to_path_buf(), tree.clone());
        tree
    }

    pub(super) fn file_name(&self, path: &Path) -> Arc<str> {
        self.view.display(path).into()
    }

    fn finish(self) -> TokenSet {
        TokenSet::new(Source::Json(self.layers), self.themes, self.reading)
    }
}

fn read_tree(view: &View, path: &Path) -> (Option<Json>, Option<Diagnostic>) {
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

/// The files that make one source.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Plan {
    Resolver(PathBuf),
    StudioFile(PathBuf),
    /// The folder, and the token files in it.
    StudioFolder(PathBuf, Vec<PathBuf>),
    /// Files that nothing orders. They may refer to one another.
    Loose(Vec<PathBuf>),
}

impl Plan {
    fn build(&self, view: &View) -> TokenSet {
        let mut builder = Builder::new(view);
        match self {
            Self::Resolver(path) => resolver::read(&mut builder, path),
            Self::StudioFile(path) => studio::read_single_file(&mut builder, path),
            Self::StudioFolder(folder, files) => studio::read_folder(&mut builder, folder, files),
            Self::Loose(files) => read_loose(&mut builder, files),
        }
        builder.finish()
    }

    fn of_file(view: &View, path: &Path) -> Option<Self> {
        let (tree, _) = read_tree(view, path);
        let tree = tree.unwrap_or_default();
        if is_resolver(path) || tree.get("resolutionOrder").is_some_and(|it| !it.is_object()) {
            return Some(Self::Resolver(path.to_path_buf()));
        }
        studio::is_single_file(&tree).then(|| Self::StudioFile(path.to_path_buf()))
    }
}

pub(crate) fn read_text(file: &str, text: &str) -> TokenSet {
    let view = View::from(MemoryFiles::from([(file, text)]));
    let path = view.absolute(file);
    Plan::of_file(&view, &path).unwrap_or(Plan::Loose(vec![path])).build(&view)
}

pub(crate) fn read_all(view: &View, files: &[PathBuf]) -> Vec<Arc<TokenSet>> {
    static SETS: Cache<Plan, TokenSet> = Cache::new(64);
    let build = |plan: &Plan| SETS.get(view, plan, |view| plan.build(view));
    let mut plans: Vec<Plan> = files.iter().filter_map(|path| Plan::of_file(view, path)).collect();
    for folder in files.iter().filter(|path| is_studio_index(path)).filter_map(|it| it.parent()) {
        let inside = files.iter().filter(|path| path.starts_with(folder) && !is_studio_index(path));
        let plan = Plan::StudioFolder(folder.to_path_buf(), inside.cloned().collect());
        if !plans.contains(&plan) {
            plans.push(plan);
        }
    }
    let mut sets: Vec<Arc<TokenSet>> = plans.iter().map(build).collect();
    let claimed: FxHashSet<&PathBuf> = sets.iter().flat_map(|set| set.files()).collect();
    let loose: Vec<PathBuf> = files.iter().filter(|it| !claimed.contains(it)).cloned().collect();
    if !loose.is_empty() {
        sets.push(build(&Plan::Loose(loose)));
    }
    sets
}

fn read_loose(builder: &mut Builder<'_>, files: &[PathBuf]) {
    let trees: Vec<(Json, Arc<str>)> = (files.iter())
        .filter_map(|path| Some((builder.tree(path)?, builder.file_name(path))))
        .collect();
    let read = |dialect| -> Vec<Document> {
        trees.iter().map(|(tree, file)| Document::read(tree, file, dialect)).collect()
    };
    let mut documents = read(None);
    if let Some(dialect) = Dialect::shown_by(&documents) {
        documents = read(Some(dialect));
    }
    for ((tree, file), document) in trees.iter().zip(documents) {
        if document.definitions.is_empty() && tree.children().next().is_some() {
            let message = format!(
                "`{file}` holds no token that can be read. A token is an object with a `$value` or a `value`."
            );
            builder.reading.notes.push(Diagnostic::of(Code::NoTokens, message).in_file(&**file));
        }
        builder.layers.layers.push(Layer::new(Arc::new(document), None));
    }
    note_repeats(builder, "If the files are themes, name them in a `*.resolver.json`.");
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
    builder.reading.notes.extend(repeats);
}
