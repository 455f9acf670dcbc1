//! A source of files, and what is kept of them between questions.

use std::fmt;
use std::sync::{Arc, Mutex};

use crate::answers::Answers;
use crate::cache::Tables;
use crate::files::Changes;
use crate::overlay::Overlay;
use crate::snapshot::Snapshot;
use crate::{Control, Files, Policy, View, lock};

/// A source of files, and the values cached from them. Clones share both.
#[derive(Clone)]
pub struct Project {
    files: Arc<dyn Files>,
    /// What the watched paths answered to the last view.
    watched: Arc<Mutex<Option<Arc<Answers>>>>,
    pub(crate) tables: Arc<Tables>,
    /// The earlier version that was last asked about. An agent compares each of its edits with the same one.
    history: Arc<Mutex<Option<Arc<Overlay>>>>,
    pub(crate) policy: Arc<Policy>,
}

impl Project {
    /// A project over `files`. Nothing is read until a view asks.
    pub fn new(files: impl Files + 'static) -> Self {
        let (watched, tables, history, policy) = Default::default();
        Self { files: Arc::new(files), watched, tables, history, policy }
    }

    /// This project under another policy, and with no values yet.
    #[must_use]
    #[doc(hidden)]
    pub fn with_policy(self, policy: Policy) -> Self {
        Self { tables: Arc::default(), history: Arc::default(), policy: Arc::new(policy), ..self }
    }

    /// The files as they are from now on. Each is read at most once, so the view never changes.
    pub fn view(&self) -> View {
        self.controlled_view(Control::default())
    }

    /// A [`view`](Self::view) whose work `control` can cancel.
    pub fn controlled_view(&self, control: Control) -> View {
        let view = |control| View::of(Snapshot::new(self.clone(), control, self.still_watched()));
        if self.tables.is_due_for_sweep() {
            let saved = view(Control::default());
            self.tables.sweep(&saved);
            let history = lock(&self.history).clone();
            if let Some(history) = history {
                history.tables.sweep(&saved.under(history.clone()));
            }
            self.files.drop_outdated();
        }
        view(control)
    }

    /// Drops every cached value, for changes that no file shows. Last good values stay.
    pub fn clear_caches(&self) {
        *lock(&self.watched) = None;
        *lock(&self.history) = None;
        self.tables.clear();
    }

    /// Makes an `overlay` the project's history, with the values that were made from the last one.
    pub(crate) fn as_history(&self, overlay: Overlay) -> Arc<Overlay> {
        let mut last = lock(&self.history);
        let tables = last.as_ref().map_or_else(Arc::default, |it| it.tables.clone());
        last.insert(Arc::new(Overlay { is_history: true, tables, ..overlay })).clone()
    }

    pub(crate) fn files(&self) -> &(dyn Files + 'static) {
        &*self.files
    }

    /// The answers that the watcher, if there is one, says have not changed.
    fn still_watched(&self) -> Option<Arc<Answers>> {
        let mut watched = lock(&self.watched);
        match (self.files.changes(), &mut *watched) {
            (Changes::Unwatched, _) => *watched = None,
            (Changes::At { paths, .. }, Some(_)) if paths.is_empty() => {}
            // A view that is still in use keeps its own.
            (Changes::At { paths, folders }, Some(kept)) => {
                Arc::make_mut(kept).forget(&paths, &folders);
            }
            _ => *watched = Some(Arc::new(Answers::new())),
        }
        watched.clone()
    }
}

impl fmt::Debug for Project {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Project").field("root", &self.files.root()).finish_non_exhaustive()
    }
}
