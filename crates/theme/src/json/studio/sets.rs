//! Tokens Studio's sets and themes, in one file or in a file each.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use stylescope_project::doubt::Reach;
use stylescope_project::{Code, Diagnostic, Location, paths};

use crate::Theme;
use crate::json::builder::{Builder, note_repeats};
use crate::json::document::{Dialect, Document};
use crate::json::layers::Layer;
use crate::json::reference;
use crate::json::tree::Json;

type Sets = IndexMap<String, Arc<Document>>;

pub(in crate::json) fn is_single_file(tree: &Json) -> bool {
    matches!(tree.get("$themes"), Some(Json::List(_)))
        || tree.at(&["$metadata", "tokenSetOrder"]).is_some()
        || has_global_set(tree)
}

/// An older export has no index, and shows its sets only by references that leave out the first, `global`.
fn has_global_set(tree: &Json) -> bool {
    let Some(global) = tree.get("global") else { return false };
    let mut paths = Vec::new();
    let mut pending = vec![tree];
    while let Some(json) = pending.pop() {
        pending.extend(json.children());
        let names = json.as_text().into_iter().flat_map(reference::braced);
        paths.extend(names.map(|(_, name)| reference::steps(name)));
    }
    paths.iter().any(|path| global.at(path).is_some())
        && paths.iter().all(|path| tree.at(path).is_none())
}

pub(in crate::json) fn read_single_file(builder: &mut Builder<'_>, path: &Path) {
    let Some(tree) = builder.tree(path) else { return };
    let file = builder.file_name(path);
    let written = tree.members().iter().map(|set| &*set.key).filter(|key| !key.starts_with('$'));
    let names: IndexSet<&str> = set_order(tree.get("$metadata")).chain(written).collect();
    let read =
        |name: &str| Some(Arc::new(Document::read(tree.get(name)?, &file, Some(Dialect::Studio))));
    let sets = names.iter().filter_map(|name| Some(((*name).to_owned(), read(name)?))).collect();
    add_themes(builder, &sets, tree.get("$themes").map(Json::items).unwrap_or_default(), &file);
}

/// `files` are the sets where `$metadata.json` does not list them.
pub(in crate::json) fn read_folder(builder: &mut Builder<'_>, folder: &Path, files: &[PathBuf]) {
    let [metadata, themes] = ["$metadata.json", "$themes.json"].map(|name| {
        let path = folder.join(name);
        builder.view.is_file(&path).then(|| builder.tree(&path)).flatten().unwrap_or_default()
    });
    let mut names: IndexSet<String> = set_order(Some(&metadata)).map(str::to_owned).collect();
    if names.is_empty() {
        names.extend(files.iter().map(|path| paths::relative(&path.with_extension(""), folder)));
    }
    names.extend(themes.items().iter().flat_map(used_sets).map(|(name, _)| name.to_owned()));
    let mut sets = Sets::new();
    for name in names {
        let path = paths::normalize(&folder.join(format!("{name}.json")));
        if let Some(tree) = builder.view.is_file(&path).then(|| builder.tree(&path)) {
            let document = Document::read(
                &tree.unwrap_or_default(),
                &builder.file_name(&path),
                Some(Dialect::Studio),
            );
            sets.insert(name, Arc::new(document));
        }
    }
    let file = builder.file_name(&folder.join("$themes.json"));
    add_themes(builder, &sets, themes.items(), &file);
}

fn set_order(metadata: Option<&Json>) -> impl Iterator<Item = &str> {
    let order = metadata.and_then(|metadata| metadata.get("tokenSetOrder"));
    order.map(Json::items).unwrap_or_default().iter().filter_map(Json::as_text)
}

/// The sets that a theme uses, each with whether it is only a source.
fn used_sets(theme: &Json) -> impl Iterator<Item = (&str, bool)> {
    let selected = theme.get("selectedTokenSets").map(Json::members).unwrap_or_default();
    selected.iter().filter_map(|set| match set.value.as_text()? {
        "source" => Some((&*set.key, true)),
        "enabled" => Some((&*set.key, false)),
        _ => None,
    })
}

/// Themes of one `group` exclude one another, and each group has one theme in force.
fn add_themes(builder: &mut Builder<'_>, sets: &Sets, themes: &[Json], file: &Arc<str>) {
    if themes.is_empty() {
        let layers = sets.values().map(|document| Layer::new(document.clone(), None));
        builder.layers.layers.extend(layers);
        return note_repeats(builder, "If the sets are themes, name them in `$themes`.");
    }
    let mut groups = IndexSet::new();
    let mut uses = Vec::new();
    for (place, theme) in themes.iter().enumerate() {
        let name = theme.text("name").or_else(|| theme.text("id")).unwrap_or_default();
        let group = theme.text("group").unwrap_or_default();
        let (axis, is_first) = groups.insert_full(group);
        let line = theme.members().first().map_or(1, |member| member.line);
        let source = Location::new(file.clone(), line);
        builder.themes.push(Theme::new(name, source).on_axis(axis, group, is_first));
        for (set, is_base) in used_sets(theme) {
            if let Some(order) = sets.get_index_of(set) {
                uses.push((!is_base, order, place));
            } else {
                let message =
                    format!("The theme `{name}` uses the set `{set}`, which does not exist.");
                let note = Diagnostic::of(Code::UnknownSet, message)
                    .reaching(Reach::Themes)
                    .in_file(&**file)
                    .at_line(line);
                builder.log.notes.push(note);
            }
        }
    }
    Theme::name_apart(&mut builder.themes);
    uses.sort_unstable();
    builder.layers.layers.extend(uses.into_iter().map(|(is_enabled, order, theme)| Layer {
        is_base: !is_enabled,
        ..Layer::new(sets[order].clone(), Some(theme))
    }));
}
