//! Which application a question is about.

use std::path::PathBuf;
use std::sync::Arc;

use stylescope_frontend::{Application, Entry};

use super::entries::{default_entry, load_application, may_have_styles};
use super::unordered::every_sheet;
use crate::named_files::named_file;
use crate::{Context, Error};

/// The application that starts at `entry`; without one, the project's own, or else every sheet.
pub(crate) fn application(
    context: &Context,
    entry: Option<&str>,
) -> Result<Arc<Application>, Error> {
    application_with(context, entry, &[])
}

/// As [`application`](Self::application), for a question about `components`. They choose among
/// several applications or pages, and their sheets count even if nothing imports them.
pub(crate) fn application_with(
    context: &Context,
    entry: Option<&str>,
    components: &[PathBuf],
) -> Result<Arc<Application>, Error> {
    let start = match entry {
        Some(entry) => Some(Entry::at(&context.view, &named_file(context, "entry", entry)?)),
        None => default_entry(context, components.first()),
    };
    let Some(start) = start else { return every_sheet(context, components) };
    let whole = load_application(context, &start, Vec::new());
    // A page that loads nothing says nothing of the sheets beside it.
    if entry.is_none() && whole.sheets.is_empty() && whole.diagnostics.is_empty() {
        return every_sheet(context, components);
    }
    let is_extra = |file: &&PathBuf| may_have_styles(context, file) && !whole.reaches(file);
    let extra: Vec<_> = components.iter().filter(is_extra).cloned().collect();
    Ok(if extra.is_empty() { whole } else { load_application(context, &start, extra) })
}
