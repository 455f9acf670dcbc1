//! The one builder of cascade queries for an element of the project.

use std::sync::Arc;

use stylescope_cascade::internal::QueryBuilder;
use stylescope_cascade::{Cascade, Query, Resolution};
use stylescope_project::FileKind;
use stylescope_project::doubt::Doubts;

use super::component::place_in_component;
use super::merge::{MergedClasses, merge_classes};
use super::question::ElementQuestion;
use crate::application::Subject;
use crate::sheets::{Selection, Styles, load_styles, required_styles};
use crate::{Context, Error};

/// An element with all that the project gives it, and the sheets that apply there.
#[derive(Debug)]
pub struct PlacedElement {
    /// What to ask the cascade.
    pub query: Query,
    /// The sheets.
    pub styles: Arc<Styles>,
    /// All that could bear on it and was not read.
    pub(crate) doubts: Doubts,
    merges: MergedClasses,
    /// The sheets, followed by those of its markup.
    own_cascade: Option<Cascade>,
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
    let file = question.file.as_ref().map(|file| context.view.absolute(file));
    let templates =
        question.component_files.iter().map(|file| context.view.absolute(file)).collect();
    let classes = query.subject().classes.into_iter().map(|class| class.name).collect();
    let selection = Selection {
        subject: Some(Subject { file: file.clone(), templates, classes }),
        ..question.selection.clone()
    };
    let load = if query.has_styles() { load_styles } else { required_styles };
    let styles = load(context, &selection.with_classes_of(&query))?;
    let pages = || styles.sources.iter().filter(|path| FileKind::of(path).is_markup());
    let is_loaded = |css: &str| {
        pages().any(|page| context.view.read(page).is_ok_and(|text| text.contains(css.trim())))
    };
    let own_cascade = query.move_styles_after(&styles.cascade, is_loaded);
    let (query, notes) = place_in_component(context, &styles, QueryBuilder::new(query), question)?;
    let merges = merge_classes(context, &styles, &query.subject(), file.as_deref());
    let doubts = styles.doubts.clone().with(notes).with(merges.doubt.clone());
    let query = query
        .with_generated_lines(styles.utilities.directives.clone())
        .merging_away(merges.removed.clone())
        .doubting(doubts.clone())
        .build();
    Ok(PlacedElement { query, styles, doubts, merges, own_cascade })
}

impl PlacedElement {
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
        Ok(resolution)
    }
}
