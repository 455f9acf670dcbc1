//! The project's entries, and the one that shows a component.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use stylescope_frontend::{Build, Entries, Entry, Site, Source, is_stylesheet};
use stylescope_project::FileKind;
use stylescope_project::cache::Cache;

use crate::Context;
use crate::settings::build_settings;

pub(crate) fn found_entries(context: &Context) -> Arc<Entries> {
    static ENTRIES: Cache<(), Entries> = Cache::new(1);
    context.cached(&ENTRIES, &(), |context| Entries::find(&context.view))
}

/// The one application, or the one that holds or loads `component`.
pub(super) fn default_entry(context: &Context, component: Option<&PathBuf>) -> Option<Entry> {
    if let Some(served) = component.and_then(|file| Entry::of_template(&context.view, file)) {
        return Some(served);
    }
    let entries = found_entries(context);
    let only = if let [only] = &*entries.main { Some(only) } else { None };
    let Some(component) = component else { return only.cloned() };
    let all = entries.main.iter().chain(&entries.side);
    let holders = all.filter(|entry| component.starts_with(&entry.folder));
    let shared =
        |entry: &&Entry| entry.path.iter().zip(component).take_while(|(a, b)| a == b).count();
    let nearest = holders.max_by_key(shared).or(only);
    if !may_have_styles(context, component) {
        return nearest.cloned();
    }
    let reaches = |entry: &Entry| site_of(context, entry, &[]).shows(component);
    let Some(nearest) = nearest else {
        // A workspace package belongs to the application that uses it, if only one does.
        let mut users = entries.main.iter().filter(|entry| reaches(entry));
        return users.next().filter(|_| users.next().is_none()).cloned();
    };
    if nearest.is_other_page(&context.view, component) {
        return Some(Entry::at(&context.view, component));
    }
    let siblings = entries.main.iter().filter(|it| it.folder == nearest.folder && *it != nearest);
    let mut others = siblings.cloned().chain(nearest.other_pages(&context.view)).peekable();
    let is_elsewhere = others.peek().is_some() && !reaches(nearest);
    let entry = is_elsewhere.then(|| others.find(reaches)).flatten();
    let entry = entry.unwrap_or_else(|| nearest.clone());
    // A content collection may name a layout that no page imports.
    if entry.build == Build::Astro && component.iter().any(|it| it == "layouts") && !reaches(&entry)
    {
        return Some(Entry::at(&context.view, component));
    }
    Some(entry)
}

/// A template in a language that is not read has no sheets that we could find.
pub(super) fn may_have_styles(context: &Context, file: &Path) -> bool {
    (Source::can_read(file) || is_stylesheet(file) || FileKind::of(file) == FileKind::Markdown)
        && context.view.is_file(file)
}

/// All that an entry's build has, and the `extra` files.
pub(crate) fn site_of(context: &Context, entry: &Entry, extra: &[PathBuf]) -> Arc<Site> {
    static SITES: Cache<(Entry, Vec<PathBuf>), Site> = Cache::new(16);
    let mut key = (entry.clone(), extra.to_vec());
    key.0.route = None;
    context.cached(&SITES, &key, |context| {
        Site::load(&context.view, &key.0, extra, build_settings(context, &entry.folder))
    })
}
