//! The one builder of cascade queries for an element of the project.

use std::sync::Arc;

use stylescope_cascade::{Query, Resolution};
use stylescope_project::Diagnostic;

use super::component::place_in_component;
use super::merge::{PossibleMerges, merge_classes};
use super::question::ElementQuestion;
use crate::sheets::{Selection, Styles, required_styles};
use crate::{Context, Error};

/// An element with all that the project gives it, and the sheets that apply there.
#[derive(Debug)]
pub struct PlacedElement {
    /// What to ask the cascade.
    pub query: Query,
    /// The sheets.
    pub styles: Arc<Styles>,
    /// What placing it found.
    pub diagnostics: Vec<Diagnostic>,
    merges: PossibleMerges,
}

/// Puts an element in its application.
pub fn place_element(
    context: &Context,
    question: &ElementQuestion,
) -> Result<PlacedElement, Error> {
    let query = match &question.html {
        Some(html) => Query::in_html(html, &question.selector),
        None => Query::new(&question.selector),
    };
    let mut query = query?.with_environment(question.environment.clone());
    let files = question.file.iter().chain(&question.component_files);
    let components = files.map(|file| context.view.absolute(file)).collect();
    let selection = Selection { components, ..question.selection.clone() };
    let styles = required_styles(context, &selection.with_classes_of(&query))?;
    query.generated.clone_from(&styles.utilities.directives);
    let diagnostics = place_in_component(context, &styles, &mut query, question)?;
    let merges = merge_classes(context, &styles.utilities, &mut query, question.file.as_deref());
    Ok(PlacedElement { query, styles, diagnostics, merges })
}

impl PlacedElement {
    /// What decides some `properties` of the element, or all that are set.
    pub fn resolve(&self, properties: &[&str]) -> Result<Resolution, Error> {
        let resolved = self.styles.cascade.resolve(&self.query, properties);
        let mut resolution = resolved.map_err(|error| self.styles.failure(error))?;
        self.merges.qualify(&mut resolution, &self.styles.cascade, &self.query);
        resolution.diagnostics.extend_from_slice(&self.diagnostics);
        Ok(resolution)
    }
}
