//! The element at a file and a line.

use std::sync::Arc;

use indexmap::IndexSet;
use stylescope_cascade::internal::QueryBuilder;
use stylescope_cascade::{ElementAt, Query};
use stylescope_frontend::{Focus, TagAt};
use stylescope_project::doubt::{Doubt, Doubts};
use stylescope_project::{Code, Diagnostic, suggest};

use super::document::{Document, Origin};
use super::placed::PlacedElement;
use super::question::ElementQuestion;
use crate::application::Subject;
use crate::named_files::named_file;
use crate::sheets::{Selection, Styles};
use crate::{Context, Error};

/// The props that any component may pass on to its element.
const ATTRIBUTES: [&str; 13] = [
    "checked",
    "children",
    "class",
    "className",
    "dir",
    "disabled",
    "hidden",
    "href",
    "id",
    "open",
    "required",
    "style",
    "type",
];

/// The file, the line and the column in `src/Card.tsx:12:7`.
fn parts(at: &str) -> Option<(&str, u32, Option<u32>)> {
    let number = |text: &str| text.parse::<u32>().ok().filter(|it| *it > 0);
    let (rest, last) = at.trim().rsplit_once(':')?;
    match rest.rsplit_once(':').and_then(|(file, line)| Some((file, number(line)?))) {
        Some((file, line)) => Some((file, line, Some(number(last)?))),
        None => Some((rest, number(last)?, None)),
    }
}

/// Whether a text names a file and a line, which no selector does.
pub fn is_at(text: &str) -> bool {
    parts(text).is_some_and(|(file, ..)| file.contains('.'))
}

pub(super) fn place_at(
    context: &Context,
    question: &ElementQuestion,
    at: &str,
) -> Result<PlacedElement, Error> {
    let others = [("selector", !question.selector.is_empty()), ("html", question.html.is_some())];
    if let Some((name, _)) = others.iter().find(|(_, is_given)| *is_given) {
        return Err(Error::invalid_argument(format!(
            "`at` and `{name}` each say which element is meant. Pass only one of them."
        )));
    }
    let (file, line, column) = parts(at).ok_or_else(|| {
        Error::invalid_argument(format!("`at` is `{at}`, and must be a file and a line, as in `src/Card.tsx:12` or `src/Card.tsx:12:7`. Both numbers count from 1."))
    })?;
    let tag = TagAt::find(&context.view, &named_file(context, "at", file)?, line, column)?;
    place_tags(context, question, &[tag])
}

/// Puts the element that some `tags` of one file stand for at every place where it is rendered.
pub(super) fn place_tags(
    context: &Context,
    question: &ElementQuestion,
    tags: &[TagAt],
) -> Result<PlacedElement, Error> {
    let (tag, name) = (&tags[0], context.view.display(&tags[0].file));
    let selection = Selection {
        subject: Some(Subject::in_file(tag.file.clone())),
        ..question.selection.clone()
    };
    let choice = selection.choice(context)?;
    let origin = Origin::of(context, &choice, Some(&tag.file));
    let focus = |opens_props| Focus {
        file: tag.file.clone(),
        line: tag.line,
        props: question.props.clone(),
        opens_props,
    };
    let mut found = None;
    for (origin, focus) in origin.iter().flat_map(|it| {
        [(!question.props.is_empty()).then(|| focus(false)), Some(focus(true))]
            .map(|focus| (it, focus))
    }) {
        let is_opened = focus.as_ref().is_some_and(|it| it.opens_props);
        let document = origin.document(context, focus)?;
        let places: Vec<_> =
            tags.iter().flat_map(|tag| document.rendering.places_of(&context.view, tag)).collect();
        check_props(question, &document, !places.is_empty())?;
        if !places.is_empty() {
            found = Some((document, places, is_opened));
            break;
        }
    }
    let Some((document, places, is_opened)) = found else {
        let cause = if question.props.is_empty() { "" } else { " with these `props`" };
        let message = format!(
            "`<{}>` at {name}:{} renders no element of its own{cause}. Ask about a tag that does.",
            tag.name, tag.line
        );
        return Err(Error::of(Code::NoMatch, message));
    };
    let unrendered = is_opened.then(|| {
        let message = format!("The application is not seen to render this `<{}>`, so the props of its component are left open.", tag.name);
        Diagnostic::of(Code::NotLoaded, message).in_file(&name).at_line(tag.line)
    });
    let mut described = described(&document, &places);
    (described.file, described.line) = (name, tag.line);
    let query =
        Query::named(&format!("<{}>", tag.name)).with_environment(question.environment.clone());
    let element = place_in(
        context,
        query,
        &document,
        places,
        document.styles_of(context, choice)?,
        unrendered,
    );
    Ok(PlacedElement { described: Some(described), ..element })
}

/// Puts a query's element at some `places` of a document.
pub(super) fn place_in(
    context: &Context,
    query: Query,
    document: &Document,
    places: Vec<(usize, String)>,
    styles: Arc<Styles>,
    notes: Option<Diagnostic>,
) -> PlacedElement {
    let is_anchored = places.iter().all(|(node, _)| !document.is_adrift(*node));
    let doubts = document.doubts_beside(context, &styles, is_anchored).with(notes);
    let query = QueryBuilder::new(query.placed_in(&document.nodes, places))
        .with_generated_lines(styles.utilities.directives.clone())
        .doubting(doubts.clone());
    PlacedElement::of(query.build(), styles, doubts)
}

impl Document {
    /// The doubts of some sheets that hold for its elements. Where their ancestors are all known, so are the variables that those set.
    pub(super) fn doubts_beside(
        &self,
        context: &Context,
        styles: &Styles,
        is_anchored: bool,
    ) -> Doubts {
        let is_modelled = |Doubt { diagnostic, .. }: Doubt<'_>| {
            let place = diagnostic
                .file
                .as_ref()
                .zip(diagnostic.line)
                .filter(|_| is_anchored && diagnostic.code == Code::SetByScript);
            place.is_some_and(|(file, line)| {
                self.rendering.sets_variable_at(&context.view.absolute(file), line)
            })
        };
        styles
            .doubts
            .clone()
            .reaching(|doubt| !is_modelled(doubt))
            .with(self.rendering.doubts.iter().cloned())
    }
}

/// Fails for a name in `props` that no component reads.
fn check_props(
    question: &ElementQuestion,
    document: &Document,
    is_rendered: bool,
) -> Result<(), Error> {
    let rendering = &document.rendering;
    let is_known = |name: &String| {
        rendering.used_props.contains(name)
            || ATTRIBUTES.contains(&name.as_str())
            || name.starts_with("data-")
            || name.starts_with("aria-")
    };
    let Some(name) = question
        .props
        .keys()
        .find(|name| !is_known(name))
        .filter(|_| is_rendered || !rendering.read_props.is_empty())
    else {
        return Ok(());
    };
    let real: Vec<String> = rendering.read_props.iter().map(|it| format!("`{it}`")).collect();
    let rest = if real.is_empty() {
        "It reads none.".to_owned()
    } else {
        format!("Its props are {}.", real.join(", "))
    };
    let mut suggestions: IndexSet<String> =
        suggest::nearest(name, &rendering.read_props).into_iter().collect();
    suggestions.extend(rendering.read_props.iter().cloned());
    Err(Error::invalid_argument(format!(
        "The component that holds this line has no prop `{name}`. {rest}"
    ))
    .suggesting(Vec::from_iter(suggestions)))
}

fn described(document: &Document, places: &[(usize, String)]) -> ElementAt {
    let mut seen = IndexSet::new();
    let all: Vec<_> = places
        .iter()
        .map(|(node, _)| &document.nodes[*node])
        .filter(|it| seen.insert(Arc::as_ptr(&it.notes)))
        .collect();
    let names: IndexSet<&str> = all
        .iter()
        .flat_map(|it| &it.notes.classes)
        .filter(|it| !it.is_generated)
        .map(|it| it.class.name.as_str())
        .collect();
    let is_constant = |name: &String| {
        all.iter().all(|node| {
            node.notes.classes.iter().any(|it| it.class.name == *name && it.when.is_none())
        })
    };
    let mut described = ElementAt::default();
    (described.classes, described.maybe_classes) =
        names.into_iter().map(str::to_owned).partition(is_constant);
    described.tag = all[0]
        .element
        .tag
        .clone()
        .filter(|tag| all.iter().all(|it| it.element.tag.as_ref() == Some(tag)));
    described
}
