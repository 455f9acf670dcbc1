//! The sheets that an application's scripts make while it renders.

use std::path::PathBuf;
use std::sync::Arc;

use stylescope_cascade::Link;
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

/// The links of some files, each with whether it may arrive late, among those of the `made` sheets.
pub(super) fn among(made: &[MadeSheet], files: impl Iterator<Item = (Link, bool)>) -> Vec<Link> {
    let is_anywhere = made.iter().any(|it| it.is_first.is_none());
    let files = files.map(|(mut link, is_late)| {
        link.guess = link.guess.or((is_late || is_anywhere).then_some(LATE));
        link
    });
    let side = |is_first: bool| {
        made.iter()
            .filter(move |it| (it.is_first == Some(true)) == is_first)
            .map(|it| it.link.clone())
    };
    side(true).chain(files).chain(side(false)).collect()
}
