//! From the files that a question names to one cached cascade.

mod load;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use stylescope_cascade::{Cascade, Query};
use stylescope_frontend::Application;
use stylescope_frontend::tailwind::Candidates;
use stylescope_project::cache::Cache;
use stylescope_project::{Diagnostic, FileKind, ReadErrorKind, discovery, paths, suggest};

use crate::tailwind::{Request, Utilities};
use crate::{Error, Snapshot};

/// The sheets that a question is about. By default, those of the project's application.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Selection {
    pub(crate) files: Vec<String>,
    pub(crate) project_root: Option<String>,
    pub(crate) entry: Option<String>,
    /// Components whose sheets count even if the entry does not load them.
    pub(crate) components: Vec<PathBuf>,
    pub(crate) tailwind: Request,
}

impl Selection {
    /// The same sheets, with the Tailwind utilities for the classes of `query`.
    pub(crate) fn with_classes_of(mut self, query: &Query) -> Self {
        self.tailwind.extra.extend(query.classes());
        self
    }
}

/// Some sheets, loaded.
#[derive(Debug)]
pub(crate) struct Styles {
    /// A sheet that could not be loaded is an empty one here.
    pub(crate) cascade: Cascade,
    pub(crate) application: Arc<Application>,
    /// The application's entry and what builds it: `index.html (Vite)`.
    pub(crate) entry: Option<String>,
    /// The sheets that were loaded, in order.
    pub(crate) files: Vec<String>,
    /// Those files, and those that they were compiled from.
    pub(crate) sources: Vec<PathBuf>,
    /// What could not be loaded. The cascade has its own, on what could not be parsed.
    pub(crate) diagnostics: Vec<Diagnostic>,
    pub(crate) utilities: Utilities,
}

impl Snapshot {
    /// The cascade of a selection.
    pub(crate) fn styles(&self, selection: &Selection) -> Result<Arc<Styles>, Error> {
        static STYLES: Cache<Selection, Result<Arc<Styles>, Error>> = Cache::new(16);
        let selection = &self.without_known_classes(self.without_known_components(selection));
        let styles = self.cached(&STYLES, selection, |snapshot| {
            Ok(Arc::new(
                snapshot.load_sheets(snapshot.select(selection)?, Some(&selection.tailwind)),
            ))
        });
        (*styles).clone()
    }

    /// Only a component that the application does not load makes the cascade another one.
    fn without_known_components(&self, selection: &Selection) -> Selection {
        let mut selection = selection.clone();
        let application =
            |components| self.application_with(selection.entry.as_deref(), components);
        let is_named = !selection.files.is_empty() || selection.project_root.is_some();
        if is_named
            || selection.components.is_empty()
            || matches!((application(&selection.components), application(&[])), (Ok(with), Ok(without)) if Arc::ptr_eq(&with, &without))
        {
            selection.components.clear();
        }
        selection
    }

    /// Only a class that Tailwind has not had from a template makes the cascade another one.
    fn without_known_classes(&self, mut selection: Selection) -> Selection {
        static KNOWN: Cache<Selection, Option<Arc<Candidates>>> = Cache::new(16);
        let mut extra = std::mem::take(&mut selection.tailwind.extra);
        if !extra.is_empty() {
            let known = self.cached(&KNOWN, &selection, |snapshot| {
                let application = snapshot.select(&selection).ok()?;
                snapshot.tailwind_candidates(&snapshot.tailwind_inputs(&application).1)
            });
            extra
                .retain(|class| known.as_deref().is_some_and(|known| !known.words.contains(class)));
        }
        selection.tailwind.extra = extra;
        selection
    }

    /// The cascade of some files, in that order.
    pub(crate) fn styles_of(&self, files: &[PathBuf]) -> Arc<Styles> {
        static STYLES: Cache<Vec<PathBuf>, Styles> = Cache::new(256);
        self.cached(&STYLES, &files.to_vec(), |snapshot| {
            snapshot.load_sheets(Arc::new(snapshot.sheets_of(files, false)), None)
        })
    }

    fn select(&self, selection: &Selection) -> Result<Arc<Application>, Error> {
        match (&*selection.files, &selection.project_root, &selection.entry) {
            ([], None, entry) => self.application_with(entry.as_deref(), &selection.components),
            ([], Some(folder), None) => self.sheets_under(folder, &[]).map(Arc::new),
            (files, None, None) => {
                let paths = files
                    .iter()
                    .map(|file| self.named_sheet(file))
                    .collect::<Result<Vec<_>, _>>()?;
                Ok(Arc::new(self.sheets_of(&paths, false)))
            }
            _ => Err(Error::invalid_argument(
                "`files`, `projectRoot` and `entry` each choose the sheets. Pass only one of them.",
            )),
        }
    }

    /// A file that is not there is a slip in the question. One that cannot be used leaves the others to answer.
    fn named_sheet(&self, file: &str) -> Result<PathBuf, Error> {
        let path = self.view.absolute(file);
        if self.view.is_folder(&path) {
            return Err(Error::invalid_argument(format!(
                "`files` names the folder `{file}`. Pass a folder as `projectRoot`."
            )));
        }
        match self.view.read(&path) {
            Err(error)
                if matches!(error.kind, ReadErrorKind::NotFound | ReadErrorKind::Outside) =>
            {
                Err(self.with_namesakes(error.into(), &path))
            }
            _ => Ok(path),
        }
    }

    /// Suggests the nearest names in the folder of a path that leads nowhere.
    pub(crate) fn with_namesakes(&self, mut error: Error, path: &Path) -> Error {
        let folder = path.parent().unwrap_or(path);
        let entries = self.view.list(folder).unwrap_or_default();
        let near =
            suggest::nearest(paths::file_name(path), entries.iter().map(|entry| &entry.name));
        error.suggestions = near.iter().map(|name| self.view.display(folder.join(name))).collect();
        error.message += &suggest::did_you_mean(&error.suggestions);
        error
    }

    /// Every stylesheet under a folder, and then those of `pages`, in a guessed order.
    pub(crate) fn sheets_under(
        &self,
        folder: &str,
        pages: &[PathBuf],
    ) -> Result<Application, Error> {
        let path = self.view.absolute(folder);
        if self.view.is_file(&path) {
            return Err(Error::invalid_argument(format!(
                "`projectRoot` names the file `{folder}`. Pass a file in `files`."
            )));
        }
        self.view.list(&path).map_err(|error| self.with_namesakes(error.into(), &path))?;
        let found = discovery::files_under(&self.view, &path);
        let mut files: Vec<PathBuf> = found
            .of_kind(|kind| {
                (kind.is_stylesheet() && !kind.is_sass())
                    || (kind.is_markup() && kind != FileKind::Html)
            })
            .chain(self.sass_entries(&path).iter())
            .cloned()
            .collect();
        files.sort();
        files.extend_from_slice(pages);
        let mut application = self.sheets_of(&files, true);
        application.diagnostics.extend_from_slice(&found.diagnostics);
        application.variable_writes.clone_from(&self.variable_writes());
        Ok(application)
    }
}
