//! The sheets that an application's scripts make while it renders.

use std::path::PathBuf;
use std::sync::Arc;

use stylescope_cascade::internal::Stretch;
use stylescope_frontend::{Entry, Focus, MadeSheet, Rendering};
use stylescope_project::cache::Cache;

use crate::Context;
use crate::application::{Choice, site_of};

/// The number of the run of files that may load before or after the made sheets.
const LATE: u32 = 1 << 23;

/// Says which rendering of a site is meant.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Scene {
    pub(crate) entry: Entry,
    /// The files that are read though nothing imports them.
    pub(crate) extra: Vec<PathBuf>,
    pub(crate) focus: Option<Focus>,
}

impl Scene {
    /// The site that some sheets are chosen from, as its application renders it.
    pub(crate) fn of(choice: &Choice) -> Option<Self> {
        let Choice::Visits(entry, extra, _) = choice else { return None };
        Some(Self { entry: (**entry).clone(), extra: extra.clone(), focus: None })
    }

    pub(crate) fn makes_styles(&self, context: &Context) -> bool {
        site_of(context, &self.entry, &self.extra).makes_styles()
    }

    pub(crate) fn rendering(&self, context: &Context) -> Arc<Rendering> {
        static RENDERINGS: Cache<Scene, Rendering> = Cache::new(8);
        context.cached(&RENDERINGS, self, |context| {
            site_of(context, &self.entry, &self.extra).render(&context.view, self.focus.as_ref())
        })
    }
}

/// Whether a made sheet may be before the files or after them.
pub(super) fn has_no_place(made: &MadeSheet) -> bool {
    made.is_first.is_none()
}

/// The guess of a file's link, if it may arrive after the made sheets.
pub(super) fn late_guess(is_late: bool) -> Option<u32> {
    is_late.then_some(LATE)
}

/// The stretches of some `files`, among the `made` sheets.
pub(super) fn among(
    made: &[MadeSheet],
    files: impl Iterator<Item = Arc<Stretch>>,
) -> Vec<Arc<Stretch>> {
    let side = |is_first: bool| {
        let sheets = made.iter().filter(|it| (it.is_first == Some(true)) == is_first);
        Some(Stretch::new(sheets.map(|it| it.link.clone()))).filter(|it| !it.links().is_empty())
    };
    side(true).into_iter().chain(files).chain(side(false)).collect()
}
