//! An open project, and one look at it.

mod contents;
mod lint;
mod members;
mod project;
mod styles;
mod tokens;

use std::io;
use std::path::Path;
use std::sync::Arc;

use stylescope_model::{Context, Error, Options};
use stylescope_project::{Code, Control, Disk, Files, Policy, Project, View};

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
        if options.keeps_watch {
            disk.keep_watch();
        }
        Ok(Self::new(disk, options))
    }

    /// A project over any source of files, such as [`MemoryFiles`](crate::MemoryFiles).
    pub fn new(files: impl Files + 'static, options: Options) -> Self {
        let policy = Policy {
            is_trusted: options.trust,
            allowed_variables: options.allow_env.clone(),
            cache: options.cache.clone(),
        };
        Self { project: Project::new(files).with_policy(policy), options: Arc::new(options) }
    }

    /// The project as it is now.
    pub fn snapshot(&self) -> Snapshot {
        self.controlled_snapshot(Control::default())
    }

    /// A [`snapshot`](Self::snapshot) whose work `control` can stop. Discard any answer that it gives after that.
    pub fn controlled_snapshot(&self, control: Control) -> Snapshot {
        Snapshot { context: Context::new(self.project.clone(), self.options.clone(), control) }
    }
}

/// A project at one moment. It reads each file once, so its answers agree with one another.
#[derive(Debug, Clone)]
pub struct Snapshot {
    context: Context,
}

impl Snapshot {
    /// The project as it would be if these files had these texts. Nothing is written or kept.
    #[must_use]
    pub fn with_files<P: AsRef<Path>, T: AsRef<str>>(
        &self,
        files: impl IntoIterator<Item = (P, T)>,
    ) -> Self {
        Self { context: self.context.with_files(files) }
    }

    /// The files that this snapshot sees.
    pub fn view(&self) -> &View {
        &self.context.view
    }
}
