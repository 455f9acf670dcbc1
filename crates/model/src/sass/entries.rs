//! The Sass files that a build would compile by themselves.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::FxHashSet;
use stylescope_project::cache::Cache;
use stylescope_project::{FileKind, discovery, paths};
use stylescope_scss_index::{LoadRule, Resolver, Sheet};

use super::setup::{sass_prelude, sass_resolver};
use crate::Context;

/// The Sass files under `folder` that are no partials, and that no other of them loads, directly
/// or through partials. Of several that load one another, the first stays: it shows the error.
pub fn sass_entries(context: &Context, folder: &Path) -> Arc<Vec<PathBuf>> {
    static ENTRIES: Cache<PathBuf, Vec<PathBuf>> = Cache::new(64);
    context.cached(&ENTRIES, &context.view.absolute(folder), |context| {
        let found = discovery::files_under(&context.view, folder);
        let whole = found
            .of_kind(FileKind::is_sass)
            .filter(|file| !paths::file_name(file).starts_with('_'));
        let (mut entries, mut loaded) = (IndexSet::new(), FxHashSet::default());
        let mut injected = FxHashSet::default();
        for file in whole {
            if let Some(prelude) = sass_prelude(context, file) {
                injected.extend(loaded_by(context, &Sheet::parse(file, &prelude), file));
            }
            let entry = Resolver::identity(&context.view, file);
            if !loaded.contains(&entry) {
                follow(context, &entry, &mut loaded);
                loaded.remove(&entry);
                entries.insert(entry);
            }
        }
        for file in injected {
            follow(context, &file, &mut loaded);
            loaded.insert(file);
        }
        entries.into_iter().filter(|entry| !loaded.contains(entry)).collect()
    })
}

/// Adds to `loaded` all that `start` loads, at any depth, outside installed packages.
fn follow(context: &Context, start: &Path, loaded: &mut FxHashSet<PathBuf>) {
    let is_installed =
        |file: &Path| file.strip_prefix(context.view.top()).map_or(true, paths::is_installed);
    let mut pending = vec![start.to_path_buf()];
    while let Some(file) = pending.pop() {
        let next = loaded_by(context, &Sheet::read(&context.view, &file), &file).into_iter();
        pending.extend(next.filter(|next| loaded.insert(next.clone()) && !is_installed(next)));
    }
}

fn loaded_by(context: &Context, sheet: &Sheet, file: &Path) -> Vec<PathBuf> {
    let resolver = sass_resolver(context, file).unwrap_or_default();
    let urls = sheet.urls().filter(|url| !url.starts_with("sass:"));
    urls.filter_map(|url| resolver.resolve(&context.view, url, file, LoadRule::Use).ok()).collect()
}
