//! An element with its sheets, ready for the cascade.

use std::sync::Arc;

use stylescope_cascade::{Cascade, ElementAt, Query, Resolution};
use stylescope_project::doubt::Doubts;

use super::merge::MergedClasses;
use crate::Error;
use crate::sheets::Styles;

/// An element with all that the project gives it, and the sheets that apply there.
#[derive(Debug)]
pub struct PlacedElement {
    /// What to ask the cascade.
    pub query: Query,
    /// The sheets.
    pub styles: Arc<Styles>,
    /// All that could bear on it and was not read.
    pub(crate) doubts: Doubts,
    /// What it is, where a tag names it.
    pub described: Option<ElementAt>,
    pub(super) merges: MergedClasses,
    /// The sheets, followed by those of its markup.
    pub(super) own_cascade: Option<Cascade>,
}

impl PlacedElement {
    pub(super) fn of(query: Query, styles: Arc<Styles>, doubts: Doubts) -> Self {
        Self {
            query,
            styles,
            doubts,
            described: None,
            merges: MergedClasses::default(),
            own_cascade: None,
        }
    }

    /// The sheets that apply to it.
    pub fn cascade(&self) -> &Cascade {
        self.own_cascade.as_ref().unwrap_or(&self.styles.cascade)
    }

    /// What decides some `properties` of the element, or all that are set.
    pub fn resolve(&self, properties: &[&str]) -> Result<Resolution, Error> {
        let resolved = self.cascade().resolve(&self.query, properties);
        let mut resolution = resolved.map_err(|error| self.styles.failure(error))?;
        self.merges.add_alternatives(&mut resolution, self.cascade(), &self.query);
        self.styles.name_variables(&mut resolution.diagnostics, &resolution.variables);
        resolution.element.clone_from(&self.described);
        Ok(resolution)
    }
}
