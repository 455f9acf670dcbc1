//! The one builder of cascade queries for an element of the project.

use std::sync::Arc;

use stylescope_cascade::internal::QueryBuilder;
use stylescope_cascade::{Cascade, ElementAt, Query, Resolution};
use stylescope_frontend::TagAt;
use stylescope_project::FileKind;
use stylescope_project::doubt::Doubts;

use super::at::{place_at, place_tags};
use super::component::place_in_component;
use super::in_file::with_what_it_has;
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
    /// What it is, where a tag names it.
    pub described: Option<ElementAt>,
    pub(super) merges: MergedClasses,
    /// The sheets, followed by those of its markup.
    pub(super) own_cascade: Option<Cascade>,
}

/// Puts an element in its application.
pub fn place_element(
    context: &Context,
    question: &ElementQuestion,
) -> Result<PlacedElement, Error> {
    if let Some(at) = &question.at {
        return place_at(context, question, at);
    }
    if question.selector.trim().is_empty() {
        return Err(Error::invalid_argument(
            "Say which element is meant: pass `at`, as in `src/Card.tsx:12`, or `selector`.",
        ));
    }
    if !question.props.is_empty() {
        return Err(Error::invalid_argument(
            "`props` is for the component that holds a line. Pass `at` in place of `selector`.",
        ));
    }
    let file = question.file.as_ref().map(|file| context.view.absolute(file));
    let mut uses = file
        .as_ref()
        .filter(|_| question.selector.starts_with(char::is_uppercase))
        .map(|file| TagAt::all_in(&context.view, file))
        .unwrap_or_default();
    uses.retain(|tag| tag.name == question.selector.trim());
    if !uses.is_empty() {
        return place_tags(context, question, &uses);
    }
    let query = match &question.html {
        Some(html) => Query::in_html(html, &question.selector),
        None => Query::new(&question.selector),
    };
    let mut query = query?.with_environment(question.environment.clone());
    let templates =
        question.component_files.iter().map(|file| context.view.absolute(file)).collect();
    let classes = query.subject().classes.into_iter().map(|class| class.name).collect();
    let selection = Selection {
        subject: Some(Subject { file: file.clone(), templates, classes }),
        ..question.selection.clone()
    };
    let has_own_styles =
        query.has_styles() || question.html.as_ref().is_some_and(|html| html.contains("style="));
    let load = if has_own_styles { load_styles } else { required_styles };
    let styles = load(context, &selection.clone().with_classes_of(&query))?;
    let pages = || styles.sources.iter().filter(|path| FileKind::of(path).is_markup());
    let is_loaded = |css: &str| {
        pages().any(|page| context.view.read(page).is_ok_and(|text| text.contains(css.trim())))
    };
    let own_cascade = query.move_styles_after(&styles.cascade, is_loaded);
    let (query, notes) = place_in_component(context, &styles, QueryBuilder::new(query), question)?;
    let merges = merge_classes(context, &styles, &query.subject(), file.as_deref());
    let query = match file.filter(|_| question.html.is_none()) {
        Some(file) => with_what_it_has(context, &selection, query, &file)?,
        None => query,
    };
    let doubts = styles.doubts.clone().with(notes).with(merges.doubt.clone());
    let query = query
        .with_generated_lines(styles.utilities.directives.clone())
        .merging_away(merges.removed.clone())
        .doubting(doubts.clone())
        .build();
    Ok(PlacedElement { query, styles, doubts, described: None, merges, own_cascade })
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
