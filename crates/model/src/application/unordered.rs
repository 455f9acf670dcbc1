//! The sheets that no application orders: named ones, and those found by looking.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;
use stylescope_frontend::{Application, Entries, Source, imported_parts};
use stylescope_project::{FileKind, discovery};

use super::entries::found_entries;
use super::writes::variable_writes;
use crate::named_files::with_namesakes;
use crate::sass::sass_entries;
use crate::settings::build_settings;
use crate::{Context, Error};

/// How many entries a note names.
const NAMED_ENTRIES: usize = 6;

/// The sheets that `files` are or hold.
pub(crate) fn sheets_of(context: &Context, files: &[PathBuf], is_guessed: bool) -> Application {
    let folder = files.first().and_then(|file| file.parent()).unwrap_or(context.view.root());
    Application::of_files(&context.view, files, is_guessed, build_settings(context, folder))
}

/// Every stylesheet, and the `<style>` elements of some `pages`.
pub(super) fn every_sheet(context: &Context, pages: &[PathBuf]) -> Result<Application, Error> {
    let mut application = sheets_under(context, ".", pages)?;
    let entries = found_entries(context);
    application.diagnostics.extend_from_slice(&entries.diagnostics);

    let cause = match entries.main.len() {
        ..=1 => "No application was found",
        _ => "There are several applications",
    };
    application.note = Some(format!(
        "{cause}, so every stylesheet that git does not ignore is used, in a guessed order. {}",
        entry_advice(context, &entries)
    ));
    Ok(application)
}

fn entry_advice(context: &Context, entries: &Entries) -> String {
    let view = &context.view;
    let mut likely: Vec<_> =
        entries.main.iter().chain(&entries.side).map(|it| it.path.clone()).collect();
    if likely.is_empty() {
        let is_likely = |file: &&PathBuf| {
            let stem = file.file_stem().unwrap_or_default();
            let links = || view.read(file).is_ok_and(|text| text.contains("stylesheet"));
            (FileKind::of(file) == FileKind::Html && links())
                || (["app", "index", "main", "style", "styles"].iter().any(|it| stem == *it)
                    && (Source::can_read(file) || FileKind::of(file).is_stylesheet()))
        };
        likely.extend(
            discovery::files_under(view, view.root()).files.iter().filter(is_likely).cloned(),
        );
        likely.sort_by_key(|file| file.iter().count());
    }
    let named: Vec<_> =
        likely.iter().take(NAMED_ENTRIES).map(|it| format!("`{}`", view.display(it))).collect();
    if named.is_empty() {
        return "Pass `files` or `entry` for the real order.".to_owned();
    }
    format!("Pass `entry` for the real order; likely entries: {}.", named.join(", "))
}

/// The stylesheets under a folder, but for the Sass, Less and Stylus that is only a part of another.
pub(crate) fn own_entries(context: &Context, folder: &Path) -> Vec<PathBuf> {
    let found = discovery::files_under(&context.view, folder);
    let others: Vec<&PathBuf> =
        found.of_kind(|kind| kind.is_compiled() && !kind.is_sass()).collect();
    let holders = others
        .iter()
        .copied()
        .chain(found.of_kind(FileKind::is_markup).filter(|_| !others.is_empty()));
    let parts: FxHashSet<PathBuf> =
        holders.flat_map(|file| imported_parts(&context.view, file)).collect();
    let whole = others.into_iter().filter(|file| !parts.contains(*file));
    found
        .of_kind(|kind| kind == FileKind::Css)
        .chain(sass_entries(context, folder).iter())
        .chain(whole)
        .cloned()
        .collect()
}

/// Every stylesheet under a folder, and then those of `pages`, in a guessed order.
pub(super) fn sheets_under(
    context: &Context,
    folder: &str,
    pages: &[PathBuf],
) -> Result<Application, Error> {
    let path = context.view.absolute(folder);
    if context.view.is_file(&path) {
        return Err(Error::invalid_argument(format!(
            "`projectRoot` names the file `{folder}`. Pass a file in `files`."
        )));
    }
    context.view.list(&path).map_err(|error| with_namesakes(context, error.into(), &path))?;
    let found = discovery::files_under(&context.view, &path);
    let mut files = own_entries(context, &path);
    files.extend(found.of_kind(|kind| kind.is_markup() && kind != FileKind::Html).cloned());
    files.sort();
    files.extend_from_slice(pages);
    let mut application = sheets_of(context, &files, true);
    application.diagnostics.extend_from_slice(&found.diagnostics);
    application.variable_writes.clone_from(&variable_writes(context));
    Ok(application)
}
