//! The questions about findings.

use indexmap::IndexMap;
use stylescope_model::Error;

use super::Snapshot;
use crate::lint::{self, CheckStyles, StyleCheck};

impl Snapshot {
    /// What is wrong with the project's styles, or what an edit breaks and restyles.
    pub fn check_styles(&self, args: &CheckStyles) -> Result<StyleCheck, Error> {
        lint::check_styles(&self.context, args)
    }

    /// The errors and warnings that have come since some files had these texts. A new file had none.
    #[doc(hidden)]
    pub fn check_since(
        &self,
        earlier: &IndexMap<String, Option<String>>,
    ) -> Result<StyleCheck, Error> {
        lint::check_since(&self.context, earlier)
    }
}
