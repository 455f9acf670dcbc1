//! From the files that a question names to one cached cascade.

use std::path::PathBuf;
use std::sync::Arc;

use stylescope_cascade::Query;
use stylescope_frontend::Application;
use stylescope_frontend::tailwind::Candidates;
use stylescope_project::Code;
use stylescope_project::cache::Cache;

use super::load::{load_sheets, tailwind_inputs};
use super::styles::Styles;
use crate::application::{application_with, sheets_of, sheets_under};
use crate::named_files::named_sheet;
use crate::tailwind::{TailwindRequest, tailwind_candidates};
use crate::{Context, Error};

/// The sheets that a question is about. By default, those of the project's application.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Selection {
    /// Stylesheets, in cascade order.
    pub files: Vec<String>,
    /// Or: every stylesheet under this folder.
    pub project_root: Option<String>,
    /// Or: what this page, script or sheet loads.
    pub entry: Option<String>,
    /// Components whose sheets count even if the entry does not load them.
    pub components: Vec<PathBuf>,
    /// What Tailwind generates beyond the build's own CSS.
    pub tailwind: TailwindRequest,
}

impl Selection {
    /// The same sheets, with the Tailwind utilities for the classes of `query`.
    #[must_use]
    pub fn with_classes_of(mut self, query: &Query) -> Self {
        self.tailwind.extra.extend(query.classes());
        self
    }
}

/// The cascade of a selection.
pub fn load_styles(context: &Context, selection: &Selection) -> Result<Arc<Styles>, Error> {
    static STYLES: Cache<Selection, Result<Arc<Styles>, Error>> = Cache::new(16);
    let selection = &without_known_classes(context, without_known_components(context, selection));
    let styles = context.cached(&STYLES, selection, |context| {
        Ok(Arc::new(load_sheets(context, select(context, selection)?, Some(&selection.tailwind))))
    });
    (*styles).clone()
}

/// Reuses the cached cascade, unless a component is one that the application does not load.
fn without_known_components(context: &Context, selection: &Selection) -> Selection {
    let mut selection = selection.clone();
    let application =
        |components| application_with(context, selection.entry.as_deref(), components);
    let is_named = !selection.files.is_empty() || selection.project_root.is_some();
    if is_named
        || selection.components.is_empty()
        || matches!((application(&selection.components), application(&[])), (Ok(with), Ok(without)) if Arc::ptr_eq(&with, &without))
    {
        selection.components.clear();
    }
    selection
}

/// Reuses the cached cascade, unless the query names a class that no template has.
fn without_known_classes(context: &Context, mut selection: Selection) -> Selection {
    static KNOWN: Cache<Selection, Option<Arc<Candidates>>> = Cache::new(16);
    let mut extra = std::mem::take(&mut selection.tailwind.extra);
    if !extra.is_empty() {
        let known = context.cached(&KNOWN, &selection, |context| {
            let application = select(context, &selection).ok()?;
            tailwind_candidates(context, &tailwind_inputs(context, &application).1)
        });
        extra.retain(|class| known.as_deref().is_some_and(|known| !known.words.contains(class)));
    }
    selection.tailwind.extra = extra;
    selection
}

/// The cascade of some files, in that order.
pub fn styles_of(context: &Context, files: &[PathBuf]) -> Arc<Styles> {
    static STYLES: Cache<Vec<PathBuf>, Styles> = Cache::new(256);
    context.cached(&STYLES, &files.to_vec(), |context| {
        load_sheets(context, Arc::new(sheets_of(context, files, false)), None)
    })
}

fn select(context: &Context, selection: &Selection) -> Result<Arc<Application>, Error> {
    match (&*selection.files, &selection.project_root, &selection.entry) {
        ([], None, entry) => application_with(context, entry.as_deref(), &selection.components),
        ([], Some(folder), None) => sheets_under(context, folder, &[]).map(Arc::new),
        (files, None, None) => {
            let paths = files
                .iter()
                .map(|file| named_sheet(context, file))
                .collect::<Result<Vec<_>, _>>()?;
            Ok(Arc::new(sheets_of(context, &paths, false)))
        }
        _ => Err(Error::invalid_argument(
            "`files`, `projectRoot` and `entry` each choose the sheets. Pass only one of them.",
        )),
    }
}

/// With no sheet at all, an answer would be empty by accident.
pub fn required_styles(context: &Context, selection: &Selection) -> Result<Arc<Styles>, Error> {
    let styles = load_styles(context, selection)?;
    match &*styles.diagnostics {
        _ if !styles.files.is_empty() => Ok(styles),
        [first, others @ ..] => {
            Err(Error::from(first.clone()).with_diagnostics(others.iter().cloned()))
        }
        [] => Err(Error::of(
            Code::NoStylesheets,
            "No stylesheet was found. Name some with `files`, `projectRoot` or `entry`.",
        )),
    }
}
