//! The files and the options that a question is answered from.

use std::hash::Hash;
use std::path::Path;
use std::sync::Arc;

use stylescope_project::cache::Cache;
use stylescope_project::limits::MAX_BYTES;
use stylescope_project::process::{Deadline, Node};
use stylescope_project::{Code, Control, Project, ReadErrorKind, View};

use crate::{Error, Options};

/// A project at one moment. It reads each file once, so its answers agree with one another.
#[derive(Debug, Clone)]
pub struct Context {
    /// The files.
    pub view: View,
    project: Project,
    options: Arc<Options>,
}

impl Context {
    /// The project as it is now. `control` can stop the work that is done with it.
    pub fn new(project: Project, options: Arc<Options>, control: Control) -> Self {
        Self { view: project.controlled_view(control), project, options }
    }

    /// The project as it would be if these files had these texts. Nothing is written or kept.
    #[must_use]
    pub fn with_files<P: AsRef<Path>, T: AsRef<str>>(
        &self,
        files: impl IntoIterator<Item = (P, T)>,
    ) -> Self {
        self.through(
            &self.view.with_overlay(
                files.into_iter().map(|(path, text)| (path, text.as_ref().to_owned())),
            ),
        )
    }

    /// Fails for a caller's `text` that could not be saved at `path` and read.
    pub(crate) fn check_unsaved(&self, path: &str, text: &str) -> Result<(), Error> {
        match self.view.read(path) {
            Err(error) if error.kind == ReadErrorKind::Outside => Err(error.into()),
            _ if text.len() > MAX_BYTES => {
                Err(Error::of(Code::TooLarge, format!("The text of `{path}` is too large.")))
            }
            _ => Ok(()),
        }
    }

    /// What the host decided.
    pub fn options(&self) -> &Options {
        &self.options
    }

    pub(crate) fn node(&self) -> Node {
        if self.options().no_exec { Node::Forbidden } else { Node::Allowed }
    }

    /// The deadline of a compile or a script that starts now.
    pub(crate) fn deadline(&self) -> Deadline {
        Deadline::after(self.options().timeout)
    }

    /// [`Cache::get`]. `compute` must read through the context that it is given, never through `self`.
    pub(crate) fn cached<K, V>(
        &self,
        cache: &'static Cache<K, V>,
        key: &K,
        compute: impl FnOnce(&Self) -> V,
    ) -> Arc<V>
    where
        K: Clone + Eq + Hash + Send + 'static,
        V: Send + Sync + 'static,
    {
        cache.get(&self.view, key, |view| compute(&self.through(view)))
    }

    /// This context, reading through another view of the same project.
    pub(crate) fn through(&self, view: &View) -> Self {
        Self { view: view.clone(), project: self.project.clone(), options: self.options.clone() }
    }

    /// Drops every cached value, and returns the project as it is now.
    pub(crate) fn afresh(&self) -> Self {
        self.project.clear_caches();
        Self::new(self.project.clone(), self.options.clone(), self.view.control().clone())
    }
}
