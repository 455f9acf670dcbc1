//! Which files hold tokens, and how they group into sources.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexSet;
use stylescope_project::{Code, Diagnostic, FileKind, View, paths};

use super::builder::{Builder, note_nested_tokens, note_repeats, read_tree};
use super::document::{Dialect, Document, WrittenToken};
use super::layers::{Layer, Layers};
use super::script::Scripts;
use super::tree::Json;
use super::{modes, resolver, studio};
use crate::Theme;
use crate::read_log::ReadLog;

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

/// The files that may hold tokens.
#[derive(Debug, Clone, Default)]
pub struct TokenFiles {
    /// Those that were found by their names.
    pub found: Vec<PathBuf>,
    /// Those that each config names, in its order.
    pub configured: Vec<Vec<PathBuf>>,
    /// The entries of token packages.
    pub of_packages: Vec<PathBuf>,
    /// What each script among them exports, as JSON, or why it could not be run.
    pub scripts: Scripts,
    /// Whether the project builds them with Tokens Studio's transforms.
    pub is_studio: bool,
}

/// Whether a path, relative to its project, is where tokens are kept by convention.
///
/// Those are `*.tokens.json`, `*.tokens`, `tokens.json`, `resolver.json`, `*.resolver.json`, JSON under a folder
/// named `tokens`, and Tokens Studio's `$themes.json` and `$metadata.json`. JSONC, JSON5 and YAML count as JSON.
pub fn is_token_file(path: &Path) -> bool {
    if !paths::has_extension(path, &["json", "jsonc", "json5", "yaml", "yml"]) {
        return paths::has_extension(path, &["tokens"]);
    }
    let name = paths::file_name(&path.with_extension("json")).to_lowercase();
    let is_settings = NOT_TOKENS.contains(&name.as_str())
        || name.starts_with("tsconfig")
        || name.ends_with("config.json");
    name == "tokens.json"
        || name.ends_with(".tokens.json")
        || name == "resolver.json"
        || is_resolver(path)
        || is_studio_index(path)
        || (!is_settings && path.iter().any(|folder| folder == "tokens"))
}

fn is_resolver(path: &Path) -> bool {
    paths::file_name(&path.with_extension("")).to_lowercase().ends_with(".resolver")
}

fn is_studio_index(path: &Path) -> bool {
    matches!(paths::file_name(path), "$themes.json" | "$metadata.json")
}

/// The files that make one source.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Plan {
    Resolver(PathBuf),
    StudioFile(PathBuf),
    /// The folder, and the token files in it.
    StudioFolder(PathBuf, Vec<PathBuf>),
    /// Files that may refer to one another. Nothing orders them but those of the `base`.
    Loose {
        base: Vec<PathBuf>,
        files: Vec<PathBuf>,
        is_studio: bool,
    },
}

impl Plan {
    /// The sources that order their own files: each resolver, and each Tokens Studio export.
    pub(crate) fn ordered_among(view: &View, files: &[PathBuf]) -> Vec<Self> {
        let data = files.iter().filter(|path| FileKind::of(path) != FileKind::Script);
        let mut plans = Vec::from_iter(
            data.filter_map(|path| Self::of_file(view, path)).collect::<IndexSet<Self>>(),
        );
        for folder in files.iter().filter(|path| is_studio_index(path)).filter_map(|it| it.parent())
        {
            let inside =
                files.iter().filter(|path| path.starts_with(folder) && !is_studio_index(path));
            let plan = Self::StudioFolder(folder.to_path_buf(), inside.cloned().collect());
            if !plans.contains(&plan) {
                plans.push(plan);
            }
        }
        plans
    }

    pub(crate) fn read(&self, view: &View, scripts: &Scripts) -> (Layers, Vec<Theme>, ReadLog) {
        let mut builder = Builder::new(view, scripts);
        match self {
            Self::Resolver(path) => resolver::read(&mut builder, path),
            Self::StudioFile(path) => studio::read_single_file(&mut builder, path),
            Self::StudioFolder(folder, files) => studio::read_folder(&mut builder, folder, files),
            Self::Loose { base, files, is_studio } => {
                read_loose(&mut builder, base, files, *is_studio);
            }
        }
        note_nested_tokens(&mut builder);
        modes::add_extension_modes(&mut builder);
        (builder.layers, builder.themes, builder.log)
    }

    pub(crate) fn of_file(view: &View, path: &Path) -> Option<Self> {
        let (tree, _) = read_tree(view, path);
        let tree = tree.unwrap_or_default();
        if is_resolver(path) || tree.get("resolutionOrder").is_some_and(|it| !it.is_object()) {
            return Some(Self::Resolver(path.to_path_buf()));
        }
        studio::is_single_file(&tree).then(|| Self::StudioFile(path.to_path_buf()))
    }
}

fn read_loose(builder: &mut Builder<'_>, base: &[PathBuf], files: &[PathBuf], is_studio: bool) {
    let mut trees_of = |files: &[PathBuf]| -> Vec<(Json, Arc<str>)> {
        files
            .iter()
            .filter_map(|path| Some((builder.tree(path)?, builder.file_name(path))))
            .collect()
    };
    let mut trees = trees_of(base);
    let ordered = trees.len();
    trees.extend(trees_of(files));
    let read = |dialect| -> Vec<Document> {
        trees.iter().map(|(tree, file)| Document::read(tree, file, dialect)).collect()
    };
    let mut documents = read(None);
    if let Some(dialect) =
        is_studio.then_some(Dialect::Studio).or_else(|| dialect_shown_by(&documents))
    {
        documents = read(Some(dialect));
    }
    let themes = modes::themes_of_files(&mut builder.themes, &trees, &documents);
    for (at, ((tree, file), document)) in trees.iter().zip(documents).enumerate() {
        if document.definitions.is_empty()
            && FileKind::of(&**file) != FileKind::Script
            && tree.children().next().is_some()
        {
            let message = format!(
                "`{file}` holds no token that can be read. A token is an object with a `$value` or a `value`."
            );
            builder.log.notes.push(Diagnostic::of(Code::NoTokens, message).in_file(&**file));
        }
        builder.layers.layers.push(Layer {
            is_base: at < ordered && themes[at].is_none(),
            ..Layer::new(Arc::new(document), themes[at])
        });
    }
    note_repeats(builder, "If the files are themes, name them in a `*.resolver.json`.");
}

/// The tool that some documents are written for, where they use something that only it has.
/// Both tools read either spelling.
fn dialect_shown_by(documents: &[Document]) -> Option<Dialect> {
    let definitions = || documents.iter().flat_map(|document| &document.definitions);
    let has_dictionary_type = |definition: &Arc<WrittenToken>| {
        let kind = definition.kind.as_ref().or(definition.group_kind.as_ref());
        definition.dialect == Dialect::Dtcg
            && kind.is_some_and(|kind| matches!(&**kind, "fontSize" | "time" | "asset"))
    };
    if definitions().any(|definition| studio::is_studio_only(definition)) {
        return Some(Dialect::Studio);
    }
    definitions().any(has_dictionary_type).then_some(Dialect::Dictionary)
}
