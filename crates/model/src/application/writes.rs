//! The custom properties that scripts and templates set at run time.

use std::path::PathBuf;
use std::sync::Arc;

use rayon::prelude::*;
use stylescope_frontend::{Source, VariableWrite};
use stylescope_project::cache::Cache;
use stylescope_project::{discovery, paths};

use crate::Context;

/// Every place where the project's scripts and templates set a custom property.
pub(crate) fn variable_writes(context: &Context) -> Arc<Vec<VariableWrite>> {
    static WRITES: Cache<(), Vec<VariableWrite>> = Cache::new(1);
    context.cached(&WRITES, &(), |context| {
        let view = &context.view;
        let runs_in_page = |file: &&PathBuf| {
            let kind = file.with_extension("");
            // `fonts.config.ts` among the sources is no tool's.
            let is_of_a_tool = paths::has_extension(&kind, &["config"])
                && view.is_file(file.with_file_name("package.json"));
            Source::can_read(file)
                && !is_of_a_tool
                && !paths::has_extension(&kind, &["d", "spec", "test"])
        };
        let may_write = |file: &&PathBuf| {
            let signs = ["--", "setProperty", "v-bind(", "define:vars"];
            view.read(file).is_ok_and(|text| signs.iter().any(|sign| text.contains(sign)))
        };
        let found = discovery::files_under(view, view.root());
        let sources = found.files.par_iter().filter(runs_in_page).filter(may_write);
        sources.flat_map_iter(|file| Source::read(view, file).variable_writes.clone()).collect()
    })
}
