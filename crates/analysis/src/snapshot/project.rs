//! The questions about the project as a whole.

use std::path::Path;
use std::sync::Arc;

use stylescope_model::config::Config;
use stylescope_model::{Error, config};
use stylescope_project::Diagnostic;

use super::Snapshot;
use crate::survey::Survey;
use crate::usages::{FindUsages, Usages};
use crate::{loading, survey, usages};

impl Snapshot {
    /// The project's configuration, or the defaults if it has none.
    #[doc(hidden)]
    pub fn config(&self) -> Result<Arc<Config>, Error> {
        config::config(&self.context)
    }

    /// Compiles a Sass file or follows the imports of a CSS file, and returns each file that this
    /// loads, relative to the root. The error is the first reason why that cannot be done.
    #[doc(hidden)]
    pub fn load_stylesheet(&self, path: impl AsRef<Path>) -> Result<Vec<String>, Diagnostic> {
        loading::load_stylesheet(&self.context, path)
    }

    /// Whether the project has Sass or a library of components. Nothing is run.
    #[doc(hidden)]
    pub fn has_library(&self) -> bool {
        stylescope_model::contents::has_library(&self.context)
    }

    /// Looks at every kind of source, and for the programs that some questions need.
    #[doc(hidden)]
    pub fn survey(&self) -> Result<Survey, Error> {
        survey::survey(&self.context)
    }

    /// Every line that a rename or a removal of a name would touch.
    pub fn find_usages(&self, args: &FindUsages) -> Result<Usages, Error> {
        usages::find_usages(&self.context, args)
    }
}
