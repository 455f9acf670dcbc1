//! What the `<html>` and the `<body>` of an application's pages have.

use std::path::Path;

use stylescope_cascade::{Class, Element, PageRoots};
use stylescope_project::FileKind;

use super::graph::{ModuleGraph, ModuleId};
use crate::source::template::{Node, Role};

/// The scripts in which a framework has the document rendered.
const DOCUMENTS: [&str; 4] = ["layout", "_document", "root", "__root"];

/// What all the documents among some modules agree on.
pub(super) fn page_roots(graph: &ModuleGraph, modules: &[ModuleId]) -> PageRoots {
    let is_document = |path: &Path| {
        FileKind::of(path).is_markup()
            || path.file_stem().is_some_and(|stem| DOCUMENTS.iter().any(|it| stem == *it))
    };
    let shared = |tag: &str| {
        let documents = modules.iter().filter(|module| is_document(graph.path(**module)));
        let nodes = documents
            .filter_map(|module| graph.modules[*module].source.as_ref())
            .flat_map(|it| &it.template.nodes);
        let has_tag = |node: &&Node| match &node.role {
            Role::Element(name) => name == tag,
            Role::Component(name) => name == "Html" && tag == "html",
            _ => false,
        };
        let common = |mut one: Element, other: Element| {
            one.classes.retain(|class| other.classes.contains(class));
            one.attributes.retain(|attribute| other.attributes.contains(attribute));
            one.id.take_if(|id| other.id.as_ref() != Some(id));
            one
        };
        nodes.filter(has_tag).map(fixed_part).reduce(common).unwrap_or_default()
    };
    PageRoots { root: shared("html"), body: shared("body") }
}

fn fixed_part(node: &Node) -> Element {
    let mut element = Element::default();
    let fixed = node.classes.names.iter().filter(|class| class.always && class.module.is_none());
    element.classes = fixed.map(|class| Class::global(&class.name)).collect();
    // `%lang%` is for the framework to fill in.
    for (name, value) in node.attributes.iter().filter(|(_, value)| !value.starts_with('%')) {
        match &**name {
            "id" => element.id = Some(value.clone()),
            _ => element.attributes.push((name.clone(), value.clone())),
        }
    }
    element
}
