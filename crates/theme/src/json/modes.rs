//! Modes that no resolver names: those under `$extensions`, and Figma's file for each.

use std::path::Path;
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxHashSet;
use stylescope_project::{Location, paths};

use super::builder::Builder;
use super::document::Document;
use super::layers::Layer;
use super::tree::Json;
use crate::Theme;

/// The modes that are in force when none is asked for, where a collection has one of them.
const DEFAULTS: [&str; 4] = ["default", "light", "value", "mode 1"];

fn next_axis(themes: &[Theme]) -> usize {
    themes.iter().map(|theme| theme.axis + 1).max().unwrap_or(0)
}

/// Makes a theme of each mode under `$extensions`, with a layer after each document that has it.
pub(super) fn add_extension_modes(builder: &mut Builder<'_>) {
    let axis = next_axis(&builder.themes);
    let mut places: IndexMap<String, usize> = IndexMap::new();
    for layer in std::mem::take(&mut builder.layers.layers) {
        builder.layers.layers.push(layer.clone());
        for (name, definitions) in &layer.document.modes {
            let mode = *places.entry(name.clone()).or_insert_with(|| {
                let theme = Theme::new(name, definitions[0].source.clone());
                builder.themes.push(theme.on_axis(axis, "mode", false));
                builder.themes.len() - 1
            });
            let document =
                Arc::new(Document { definitions: definitions.clone(), ..Document::default() });
            builder.layers.layers.push(Layer {
                document,
                mode: Some(mode),
                is_base: false,
                ..layer.clone()
            });
        }
    }
    if !places.is_empty() {
        Theme::name_apart(&mut builder.themes);
    }
}

/// The collection and the mode that a file may hold: by what Figma writes into it, or by a name such
/// as `Roles.Dark.json` or `dark.json`.
fn mode_of(file: &str, tree: &Json) -> Option<(String, String)> {
    let path = Path::new(file);
    let folder = path.parent()?.to_string_lossy();
    let mut words: Vec<&str> = paths::file_name(path).split('.').collect();
    words.pop();
    words.retain(|word| *word != "tokens");
    let stated = tree.at(&["$extensions", "com.figma.modeName"]).and_then(Json::as_text);
    match (stated, &words[..]) {
        (_, [collection, mode]) => {
            Some((format!("{folder}/{collection}"), stated.unwrap_or(mode).to_owned()))
        }
        (Some(mode), _) => Some((folder.into_owned(), mode.to_owned())),
        (None, [mode]) if ["light", "dark"].iter().any(|it| it.eq_ignore_ascii_case(mode)) => {
            Some((folder.into_owned(), (*mode).to_owned()))
        }
        _ => None,
    }
}

/// The theme of each file that is one mode of a collection: it defines what the others do.
pub(super) fn themes_of_files(
    themes: &mut Vec<Theme>,
    trees: &[(Json, Arc<str>)],
    documents: &[Document],
) -> Vec<Option<usize>> {
    let mut collections: IndexMap<String, Vec<(usize, String)>> = IndexMap::new();
    for (at, (tree, file)) in trees.iter().enumerate() {
        if let Some((collection, mode)) = mode_of(file, tree) {
            collections.entry(collection).or_default().push((at, mode));
        }
    }
    let mut of_files = vec![None; trees.len()];
    for (collection, files) in collections {
        let names: Vec<FxHashSet<&str>> = files
            .iter()
            .map(|(at, _)| documents[*at].definitions.iter().map(|it| &*it.name).collect())
            .collect();
        let repeats = |own: usize| {
            (0..names.len()).any(|other| {
                other != own
                    && names[own].intersection(&names[other]).count() * 2
                        > names[own].len().min(names[other].len())
            })
        };
        let modes: Vec<&(usize, String)> =
            files.iter().enumerate().filter(|(own, _)| repeats(*own)).map(|(_, it)| it).collect();
        let default = DEFAULTS
            .iter()
            .find_map(|name| modes.iter().position(|(_, mode)| mode.eq_ignore_ascii_case(name)));
        let (axis, axis_name) =
            (next_axis(themes), collection.rsplit('/').next().unwrap_or_default());
        for (place, (at, mode)) in modes.into_iter().enumerate() {
            of_files[*at] = Some(themes.len());
            let theme = Theme::new(mode, Location::new(trees[*at].1.clone(), 1));
            themes.push(theme.on_axis(axis, axis_name, place == default.unwrap_or(0)));
        }
    }
    Theme::name_apart(themes);
    of_files
}
