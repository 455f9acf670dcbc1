//! Which application a question is about, and which part of it.

use std::path::PathBuf;
use std::sync::Arc;

use stylescope_frontend::{Application, Entry, Visits};
use stylescope_project::FileKind;
use stylescope_project::cache::Cache;

use super::entries::{default_entry, may_have_styles, site_of};
use super::unordered::{every_sheet, sheets_of, sheets_under};
use crate::named_files::named_file;
use crate::{Context, Error};

/// The sheets that a question has chosen. Questions that choose the same ones share a cascade.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) enum Choice {
    /// Some visits to the site of an entry, which is read with some files that nothing imports.
    Visits(Box<Entry>, Vec<PathBuf>, Visits),
    /// Every stylesheet, and the `<style>` elements of some pages.
    Everything(Vec<PathBuf>),
    /// Every stylesheet under a folder, as it was named.
    Folder(String),
    /// Some files, in order.
    Files(Vec<PathBuf>),
}

/// The element that a question is about, as far as it decides which sheets are loaded.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Subject {
    /// The component that it is in.
    pub(crate) file: Option<PathBuf>,
    /// The templates that give it ancestors.
    pub(crate) templates: Vec<PathBuf>,
    pub(crate) classes: Vec<String>,
}

impl Subject {
    pub(crate) fn in_file(file: PathBuf) -> Self {
        Self { file: Some(file), ..Self::default() }
    }

    pub(crate) fn components(&self) -> Vec<PathBuf> {
        self.file.iter().chain(&self.templates).cloned().collect()
    }
}

/// The application that starts at `entry`; without one, the project's own, or else every sheet.
pub(crate) fn application(
    context: &Context,
    entry: Option<&str>,
) -> Result<Arc<Application>, Error> {
    Choice::of_entry(context, entry, None)?.application(context)
}

impl Choice {
    /// The pages of an application that show the `subject`, or with none, all that it can load.
    pub(crate) fn of_entry(
        context: &Context,
        entry: Option<&str>,
        subject: Option<&Subject>,
    ) -> Result<Self, Error> {
        let components = subject.map(Subject::components).unwrap_or_default();
        let start = match entry {
            Some(entry) => Some(Entry::at(&context.view, &named_file(context, "entry", entry)?)),
            None => default_entry(context, components.first()),
        };
        // A page that loads nothing says nothing of the sheets beside it.
        let Some(mut start) =
            start.filter(|start| entry.is_some() || !site_of(context, start, &[]).is_bare())
        else {
            let is_page =
                |file: &PathBuf| FileKind::of(file) == FileKind::Html && context.view.is_file(file);
            return Ok(Self::Everything(components.into_iter().filter(is_page).collect()));
        };
        let route = start.route.take();
        let whole = site_of(context, &start, &[]);
        let mut components = components;
        components.retain(|file| may_have_styles(context, file));
        let extra: Vec<_> = components.iter().filter(|file| !whole.has(file)).cloned().collect();
        let site = site_of(context, &start, &extra);
        let visits = match subject {
            Some(subject) => {
                // Its own file says where it is. The others count only if nothing loads them.
                components.retain(|it| {
                    subject.file.as_ref().is_none_or(|own| own == it) || extra.contains(it)
                });
                site.visits_to(route.as_deref(), &components, &subject.classes)
            }
            None => site.every_visit(route.as_deref()),
        };
        Ok(Self::Visits(start.into(), extra, visits))
    }

    pub(crate) fn application(&self, context: &Context) -> Result<Arc<Application>, Error> {
        static APPLICATIONS: Cache<Choice, Result<Arc<Application>, Error>> = Cache::new(64);
        let application = context.cached(&APPLICATIONS, self, |context| {
            Ok(Arc::new(match self {
                Self::Visits(entry, extra, visits) => {
                    site_of(context, entry, extra).application(&context.view, visits)
                }
                Self::Everything(pages) => every_sheet(context, pages)?,
                Self::Folder(folder) => sheets_under(context, folder, &[])?,
                Self::Files(files) => sheets_of(context, files, false),
            }))
        });
        (*application).clone()
    }
}
