//! What the application's own elements add to a question that names its element by a selector.

use std::path::Path;

use stylescope_cascade::document::Rendered;
use stylescope_cascade::internal::QueryBuilder;
use stylescope_cascade::{Class, Element, Query};
use stylescope_frontend::{Focus, TagAt};

use super::document::{Document, Origin};
use crate::sheets::Selection;
use crate::{Context, Error};

/// How templates put in markup that gets none of their scope.
const RAW_MARKUP: [&str; 4] = ["v-html", "{@html", "set:html", "[innerHTML]"];

/// Whether a class in a selector is one that an element has or was given.
fn is_meant(named: &Class, own: &str) -> bool {
    let letters = |name: &str| name.replace(['-', '_'], "").to_ascii_lowercase();
    named.name == own || letters(&named.name) == letters(own)
}

fn may_be(node: &Rendered, subject: &Element) -> bool {
    let own = || node.notes.classes.iter().map(|it| &it.class.name).chain(&node.notes.merged_away);
    let agrees = |named: &Option<String>, known: &Option<String>| named.is_none() || named == known;
    agrees(&subject.tag, &node.element.tag)
        && agrees(&subject.id, &node.element.id)
        && subject.classes.iter().all(|class| own().any(|own| is_meant(class, own)))
}

/// The elements of a document that a query may mean, among those that `file` writes or else all.
pub(super) fn matching(
    context: &Context,
    document: &Document,
    query: &Query,
    file: Option<&Path>,
) -> Vec<usize> {
    let (subject, tags) = (query.subject(), file.map(|file| TagAt::all_in(&context.view, file)));
    let mut nodes: Vec<usize> = match &tags {
        Some(tags) => tags.iter().flat_map(|tag| document.rendering.nodes_of(tag)).collect(),
        None => (0..document.nodes.len()).collect(),
    };
    nodes.retain(|node| may_be(&document.nodes[*node], &subject));
    nodes.sort_unstable();
    nodes.dedup();
    if nodes.is_empty()
        || (file.is_some() && query.is_one_compound() && subject.attributes.is_empty())
    {
        nodes
    } else {
        query.places_among(&document.nodes, &nodes)
    }
}

/// Gives a query's element what the elements of `file` that it may mean have besides.
pub(super) fn with_what_it_has(
    context: &Context,
    selection: &Selection,
    query: QueryBuilder,
    file: &Path,
) -> Result<QueryBuilder, Error> {
    let origin = Origin::of(context, &selection.choice(context)?, Some(file))
        .filter(|_| !TagAt::all_in(&context.view, file).is_empty());
    let Some(origin) = origin else { return Ok(query) };
    let (mut document, tags) =
        (origin.document(context, None)?, TagAt::all_in(&context.view, file));
    if tags.iter().all(|tag| document.rendering.nodes_of(tag).next().is_none()) {
        document = origin.document(
            context,
            Some(Focus {
                file: file.into(),
                line: tags[0].line,
                props: serde_json::Map::new(),
                opens_props: true,
            }),
        )?;
    }
    let nodes = matching(context, &document, &query.clone().build(), Some(file));
    let all: Vec<&Rendered> = nodes.iter().map(|node| &document.nodes[*node]).collect();
    let Some(first) = all.first() else {
        let has_raw_markup = context
            .view
            .read(file)
            .is_ok_and(|text| RAW_MARKUP.iter().any(|sign| text.contains(sign)));
        return Ok(query.describing_subject(|subject| {
            if has_raw_markup {
                subject.maybe_scopes.append(&mut subject.scopes);
            }
        }));
    };
    let always_has = |node: &Rendered, class: &Class| {
        node.notes.classes.iter().any(|it| it.class == *class && it.when.is_none())
    };
    let is_lost = |name: &&String| {
        all.iter().all(|node| {
            node.notes.merged_away.contains(name)
                && node.notes.classes.iter().all(|it| it.class.name != **name)
        })
    };
    let lost: Vec<String> = first.notes.merged_away.iter().filter(is_lost).cloned().collect();
    Ok(query.merging_away(lost).describing_subject(|subject| {
        let named = subject.classes.clone();
        let real = || first.notes.classes.iter().map(|it| &it.class);
        for class in subject.classes.iter_mut().filter(|it| {
            it.module.is_none() || named.iter().filter(|other| other.name == it.name).count() == 1
        }) {
            *class = real()
                .find(|own| *own == class)
                .or_else(|| real().find(|own| own.module.is_some() && is_meant(class, &own.name)))
                .unwrap_or(class)
                .clone();
        }
        let shared = real().filter(|class| {
            all.iter().all(|node| always_has(node, class))
                && !named.iter().any(|it| is_meant(it, &class.name))
        });
        subject.classes.extend(shared.cloned().collect::<Vec<_>>());
        subject.tag = subject.tag.take().or_else(|| {
            first
                .element
                .tag
                .clone()
                .filter(|tag| all.iter().all(|it| it.element.tag.as_ref() == Some(tag)))
        });
        let has_scope = |node: &&Rendered, scope: &String| {
            node.element.scopes.contains(scope) || node.element.maybe_scopes.contains(scope)
        };
        subject.scopes.retain(|scope| all.iter().any(|node| has_scope(node, scope)));
    }))
}
