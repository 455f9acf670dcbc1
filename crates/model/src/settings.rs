//! What the build is told about a folder: its aliases, load paths and Sass prelude.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use stylescope_frontend::{BuildSettings, Resolver};
use stylescope_project::cache::Cache;

use crate::Context;
use crate::config::config;

/// What the build is told about the files of `folder`. `stylescope.toml` goes first.
pub(crate) fn build_settings(context: &Context, folder: &Path) -> Arc<BuildSettings> {
    static SETTINGS: Cache<PathBuf, BuildSettings> = Cache::new(16_384);
    context.cached(&SETTINGS, &folder.to_path_buf(), |context| {
        if context.options().is_dependency {
            return BuildSettings::default();
        }
        let mut settings = (*BuildSettings::for_folder(&context.view, folder)).clone();
        // A broken configuration fails the question elsewhere.
        let config = config(context).unwrap_or_default();
        settings.override_with(
            config.aliases.clone(),
            config.sass.load_paths.clone(),
            config.sass.additional_data.clone(),
        );
        settings
    })
}

pub(crate) fn resolver_for<'c>(context: &'c Context, file: &Path) -> Resolver<'c> {
    Resolver::new(&context.view, build_settings(context, file.parent().unwrap_or(file)))
}
