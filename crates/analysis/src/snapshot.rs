//! An open project, and one look at it.

use std::hash::Hash;
use std::io;
use std::path::Path;
use std::sync::Arc;

use stylescope_project::cache::Cache;
use stylescope_project::process::{Deadline, Node};
use stylescope_project::{Code, Control, Disk, Files, Project, View};

use crate::{Error, Options};

/// An open project and its caches. Clones share them, and any thread may ask.
#[derive(Debug, Clone)]
pub struct Analysis {
    project: Project,
    options: Arc<Options>,
}

impl Analysis {
    /// Opens the project in the folder `root`. No stylesheet is read until a question needs it.
    ///
    /// Relative paths in `options` start at the working directory.
    pub fn open(root: impl AsRef<Path>, mut options: Options) -> Result<Self, Error> {
        let refusal = |what: &str, path: &Path, error: io::Error| {
            Error::of(
                Code::FileNotFound,
                format!("{what} `{}` cannot be opened: {error}.", path.display()),
            )
        };
        let root = root.as_ref();
        let mut disk = Disk::open(root).map_err(|error| refusal("The root", root, error))?;
        for folder in &mut options.allow {
            *folder = disk
                .allow(&*folder)
                .map_err(|error| refusal("The allowed folder", folder, error))?;
        }
        if let Some(config) = &mut options.config {
            *config = disk
                .allow(&*config)
                .map_err(|error| refusal("The configuration", config, error))?;
        }
        Ok(Self::new(disk, options))
    }

    /// A project over any source of files, such as [`MemoryFiles`](crate::MemoryFiles).
    pub fn new(files: impl Files + 'static, options: Options) -> Self {
        Self { project: Project::new(files), options: Arc::new(options) }
    }

    /// The project as it is now.
    pub fn snapshot(&self) -> Snapshot {
        self.controlled_snapshot(Control::default())
    }

    /// A [`snapshot`](Self::snapshot) whose work `control` can stop. Discard any answer that it gives after that.
    pub fn controlled_snapshot(&self, control: Control) -> Snapshot {
        Snapshot { view: self.project.controlled_view(control), analysis: self.clone() }
    }
}

/// A project at one moment. It reads each file once, so its answers agree with one another.
#[derive(Debug, Clone)]
pub struct Snapshot {
    pub(crate) view: View,
    analysis: Analysis,
}

impl Snapshot {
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

    /// The files that this snapshot sees.
    pub fn view(&self) -> &View {
        &self.view
    }

    pub(crate) fn options(&self) -> &Options {
        &self.analysis.options
    }

    pub(crate) fn node(&self) -> Node {
        if self.options().no_exec { Node::Forbidden } else { Node::Allowed }
    }

    /// The deadline of a compile or a script that starts now.
    pub(crate) fn deadline(&self) -> Deadline {
        Deadline::after(self.options().timeout)
    }

    /// [`Cache::get`]. `compute` must read through the snapshot that it is given, never through `self`.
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

    /// This snapshot, reading through another view of the same project.
    pub(crate) fn through(&self, view: &View) -> Self {
        Self { view: view.clone(), analysis: self.analysis.clone() }
    }

    /// Drops every cached value, and returns the project as it is now.
    pub(crate) fn afresh(&self) -> Self {
        self.analysis.project.clear_caches();
        self.analysis.controlled_snapshot(self.view.control().clone())
    }
}
