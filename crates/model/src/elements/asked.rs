//! The one builder of cascade queries for an element of the project.

use std::sync::Arc;

use stylescope_cascade::Query;
use stylescope_cascade::internal::QueryBuilder;
use stylescope_frontend::TagAt;
use stylescope_project::{Code, FileKind};

use super::at::{place_at, place_in, place_tags};
use super::component::place_in_component;
use super::document::{Document, Origin};
use super::in_file::{matching, with_what_it_has};
use super::merge::merge_classes;
use super::placed::PlacedElement;
use super::question::ElementQuestion;
use crate::application::Subject;
use crate::sheets::{Selection, load_styles, required_styles};
use crate::{Context, Error};

/// Puts an element in its application.
pub fn place_element(
    context: &Context,
    question: &ElementQuestion,
) -> Result<PlacedElement, Error> {
    if let Some(at) = &question.at {
        return place_at(context, question, at);
    }
    if question.selector.trim().is_empty() {
        return Err(Error::of(
            Code::MissingArgument,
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
    let pages = || styles.sources().filter(|path| FileKind::of(path).is_markup());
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

/// Puts an element at the places where the application has one that fits its selector, or else as [`place_element`] does.
pub fn place_where_rendered(
    context: &Context,
    question: &ElementQuestion,
) -> Result<PlacedElement, Error> {
    let plain = place_element(context, question)?;
    if plain.described.is_some() || question.html.is_some() {
        return Ok(plain);
    }
    let query = Query::new(&question.selector)?.with_environment(question.environment.clone());
    let file = question.file.as_ref().map(|file| context.view.absolute(file));
    let classes = query.subject().classes.into_iter().map(|class| class.name).collect();
    let selection = Selection {
        subject: Some(Subject { file: file.clone(), templates: Vec::new(), classes }),
        ..question.selection.clone()
    };
    let choice = selection.choice(context)?;
    let Some(origin) = Origin::of(context, &choice, file.as_deref()) else { return Ok(plain) };
    let document: Arc<Document> = origin.document(context, None)?;
    let nodes = matching(context, &document, &query, file.as_deref());
    if nodes.is_empty() {
        return Ok(plain);
    }
    let name = |node: usize| {
        let parent = document.nodes[node]
            .parent
            .map(|parent| document.nodes[parent].element.to_string())
            .unwrap_or_default();
        (
            node,
            stylescope_cascade::internal::excerpt(&format!(
                "as {parent} > {}",
                document.nodes[node].element
            )),
        )
    };
    Ok(place_in(
        context,
        query,
        &document,
        nodes.into_iter().map(name).collect(),
        document.styles_of(context, choice)?,
        None,
    ))
}
