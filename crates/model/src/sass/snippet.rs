//! Where a snippet with no file is taken to be.

use std::cmp::Reverse;
use std::path::PathBuf;
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use stylescope_frontend::BuildSettings;
use stylescope_project::cache::Cache;
use stylescope_project::package::Package;
use stylescope_project::{FileKind, discovery};

use crate::Context;
use crate::settings::build_settings;

/// The name of a stylesheet at the root, from which the `module` argument and every `usage` load.
pub const ROOT_SNIPPET: &str = "snippet.scss";

#[derive(Debug)]
pub(super) struct SnippetSetup {
    /// The folders of the packages below the root, those with the most Sass files first.
    pub(super) folders: Vec<PathBuf>,
    /// The root's, unless all the Sass is in those packages and only one build there has any.
    pub(super) settings: Arc<BuildSettings>,
    /// The folder of the package that has the Sass, unless several have.
    pub(super) home: Option<PathBuf>,
}

pub(super) fn snippet_setup(context: &Context) -> Arc<SnippetSetup> {
    static SETUP: Cache<(), SnippetSetup> = Cache::new(1);
    context.cached(&SETUP, &(), |context| {
        let view = &context.view;
        let packages = Package::below_root(view);
        let mut counts: IndexMap<PathBuf, usize> =
            packages.iter().map(|package| (package.folder.clone(), 0)).collect();
        let mut is_all_below = true;
        for file in discovery::files_under(view, view.root()).of_kind(FileKind::is_sass) {
            match file.ancestors().find_map(|folder| counts.get_index_of(folder)) {
                Some(at) => counts[at] += 1,
                None => is_all_below = false,
            }
        }
        counts.sort_by_cached_key(|_, count| Reverse(*count));

        let at_root = build_settings(context, view.root());
        let with_sass = counts.iter().filter(|(_, count)| is_all_below && **count > 0);
        let builds = with_sass.map(|(folder, _)| build_settings(context, folder));
        let mut builds: IndexSet<_> = builds.filter(|build| *build != at_root).collect();
        let settings = builds.pop().filter(|_| builds.is_empty()).unwrap_or(at_root);
        let mut homes: Vec<_> = counts.iter().filter(|(_, count)| **count > 0).collect();
        let home = match (homes.pop(), is_all_below) {
            (None, _) | (_, false) => Some(view.root().to_path_buf()),
            (Some((folder, _)), true) => homes.is_empty().then(|| folder.clone()),
        };
        SnippetSetup { folders: counts.into_keys().collect(), settings, home }
    })
}
