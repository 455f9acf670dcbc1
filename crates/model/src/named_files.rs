//! The files that a question's arguments name.

use std::path::{Path, PathBuf};

use stylescope_project::{ReadErrorKind, View, paths, suggest};

use crate::{Context, Error};

/// The file that an argument names.
pub(crate) fn named_file(context: &Context, argument: &str, file: &str) -> Result<PathBuf, Error> {
    let path = context.view.absolute(file);
    if context.view.is_folder(&path) {
        let message = format!("`{argument}` names the folder `{file}`, and must name a file.");
        return Err(Error::invalid_argument(message));
    }
    context.view.read(&path).map_err(|error| with_namesakes(context, error.into(), &path))?;
    Ok(path)
}

/// A file that is not there is a slip in the question. One that cannot be used leaves the others to answer.
pub(crate) fn named_sheet(context: &Context, file: &str) -> Result<PathBuf, Error> {
    let path = context.view.absolute(file);
    if context.view.is_folder(&path) {
        return Err(Error::invalid_argument(format!(
            "`files` names the folder `{file}`. Pass a folder as `projectRoot`."
        )));
    }
    match context.view.read(&path) {
        Err(error) if matches!(error.kind, ReadErrorKind::NotFound | ReadErrorKind::Outside) => {
            Err(with_namesakes(context, error.into(), &path))
        }
        _ => Ok(path),
    }
}

/// Suggests the nearest names in the folder of a path that leads nowhere.
pub(crate) fn with_namesakes(context: &Context, mut error: Error, path: &Path) -> Error {
    error.suggestions = namesakes(&context.view, path);
    error.message += &suggest::did_you_mean(&error.suggestions);
    error
}

/// The paths in the folder of `path` whose names are nearest to its own.
pub(crate) fn namesakes(view: &View, path: &Path) -> Vec<String> {
    let folder = path.parent().unwrap_or(path);
    let entries = view.list(folder).unwrap_or_default();
    let near = suggest::nearest(paths::file_name(path), entries.iter().map(|entry| &entry.name));
    near.iter().map(|name| view.display(folder.join(name))).collect()
}
