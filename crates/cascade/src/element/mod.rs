//! The element that a question is about, and what is known of the tree around it.
//!
//! A selector, markup and a template all become a [`Tree`]. They differ only in where the tree
//! leaves room for elements that nobody has named.

pub mod document;
pub(crate) mod html;
pub(crate) mod minimal;

use std::fmt;
use std::sync::Arc;

use crate::selector::Simple;
use crate::sheet::Declaration;

/// An element, as far as it is known.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Element {
    /// In lower case. Without it, the element matches no type selector.
    pub tag: Option<String>,
    /// Its id.
    pub id: Option<String>,
    /// Its classes.
    pub classes: Vec<Class>,
    /// Its other attributes, with their names in lower case.
    pub attributes: Vec<(String, String)>,
    /// The classes that it may gain or lose. As it stands, it has those that are in `classes` too.
    #[doc(hidden)]
    pub unsettled_classes: Vec<Class>,
    /// The attributes that it may gain or lose, or that may get other values.
    #[doc(hidden)]
    pub unsettled_attributes: Vec<String>,
    /// The owners of the scoped sheets whose mark it has.
    pub scopes: Vec<String>,
    /// The owners of the scoped sheets whose mark it may have.
    pub maybe_scopes: Vec<String>,
    /// The owners of the scoped sheets whose slots it is known to be passed to.
    #[doc(hidden)]
    pub slotted_into: Vec<String>,
    /// The owner of the scoped sheet whose `:host` it is.
    pub hosts: Option<String>,
    /// Whether a shadow boundary keeps global sheets from it.
    #[doc(hidden)]
    pub is_in_shadow_tree: bool,
}

/// A class of an element.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Class {
    /// The name in the source.
    pub name: String,
    /// The owner of the CSS Module that it comes from.
    pub module: Option<String>,
}

/// Elements in document order. The first is the root.
#[derive(Debug, Clone)]
pub(crate) struct Tree {
    pub(crate) nodes: Vec<Node>,
    pub(crate) subject: usize,
    /// Whether it is real markup, so that it lacks whatever it does not show.
    pub(crate) is_whole: bool,
    /// Where it is an application's: the subject at each place where that is rendered.
    pub(crate) places: Vec<usize>,
    /// Whether its elements have no states but those that are claimed.
    pub(crate) is_still: bool,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Node {
    pub(crate) element: Element,
    pub(crate) links: Links,
    /// The next sibling that is known.
    pub(crate) next: Option<usize>,
    /// The slot that shows it, from which it inherits.
    pub(crate) slot: Option<usize>,
    /// The conditions on loading a sheet that are decided wherever it is rendered.
    pub(crate) loads: Arc<[(String, bool)]>,
    /// What the query says of it that an element's fields cannot: `:hover`, `:not(.a)`.
    pub(crate) claims: Vec<Simple>,
    pub(crate) inline: Vec<Declaration>,
    pub(crate) has_text: bool,
    /// Whether no one named it: it is the root or the body, which every page has.
    pub(crate) is_implied: bool,
    pub(crate) gaps: document::Gaps,
    /// What an application's templates say of it.
    pub(crate) notes: Option<Arc<document::Notes>>,
    /// What tells this place from the others where its tag is rendered.
    pub(crate) place: String,
}

/// Where an element is.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Links {
    /// The nearest ancestor that is known.
    pub(crate) parent: Option<usize>,
    /// Whether nothing can be between that ancestor and the element.
    pub(crate) is_child: bool,
    /// The nearest earlier sibling that is known.
    pub(crate) previous: Option<usize>,
    /// Whether nothing can be between that sibling, or else the parent's start, and the element.
    pub(crate) is_adjacent: bool,
}

impl Element {
    pub(crate) fn is(&self, tags: &[&str]) -> bool {
        self.tag.as_deref().is_some_and(|tag| tags.contains(&tag))
    }

    /// The value of an attribute, other than its id and its classes.
    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(other, _)| other == name).map(|(_, value)| value.as_str())
    }

    pub(crate) fn has_class(&self, name: &str) -> bool {
        self.classes.iter().any(|class| class.name == name)
    }

    /// Sets an attribute. `class` adds to the classes.
    pub(crate) fn set_attribute(&mut self, name: &str, value: &str) {
        match name {
            "id" => self.id = Some(value.to_owned()),
            "class" => self.classes.extend(value.split_ascii_whitespace().map(Class::global)),
            _ => {
                self.attributes.retain(|(other, _)| other != name);
                self.attributes.push((name.to_owned(), value.to_owned()));
            }
        }
    }
}

impl Class {
    /// A class that comes from no CSS Module.
    pub fn global(name: &str) -> Self {
        Self { name: name.to_owned(), module: None }
    }
}

/// How many of an element's classes its name has.
const NAMED_CLASSES: usize = 4;

impl fmt::Display for Element {
    /// Its tag, id and first classes; or its attributes, if it has none of those.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let tag = self.tag.iter().cloned();
        let id = self.id.iter().filter(|id| !id.is_empty()).map(|id| format!("#{id}"));
        // A list of utilities can fill a page.
        let classes =
            self.classes.iter().take(NAMED_CLASSES).map(|class| format!(".{}", class.name));
        let more = (self.classes.len() > NAMED_CLASSES).then(|| "…".to_owned());
        let mut text: String = tag.chain(id).chain(classes).chain(more).collect();
        if text.is_empty() {
            text.extend(
                self.attributes.iter().flat_map(|(name, value)| ["[", name, "=", value, "]"]),
            );
        }
        f.write_str(if text.is_empty() { "*" } else { &text })
    }
}

impl Tree {
    /// Adds a node after all the others, and returns its index.
    fn push(&mut self, node: Node) -> usize {
        let index = self.nodes.len();
        if let Some(previous) = node.links.previous {
            self.nodes[previous].next = Some(index);
        }
        self.nodes.push(node);
        index
    }

    pub(crate) fn body(&self) -> Option<usize> {
        self.nodes.iter().position(|node| node.element.is(&["body"]))
    }

    /// A node and its known ancestors, nearest first.
    pub(crate) fn lineage(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(node), |&node| self.nodes[node].links.parent)
    }

    /// Whether a node may have a tag, id, classes and attributes besides those that are known.
    pub(crate) fn is_open(&self, node: usize) -> bool {
        (!self.is_whole && node != self.subject)
            || self.nodes[node].notes.as_ref().is_some_and(|it| it.unknown_classes.is_some())
    }

    pub(crate) fn is_of_application(&self) -> bool {
        !self.places.is_empty()
    }

    /// The index that follows a node's last descendant.
    pub(crate) fn end_of(&self, node: usize) -> usize {
        (node + 1..self.nodes.len())
            .find(|&later| self.nodes[later].links.parent < Some(node))
            .unwrap_or(self.nodes.len())
    }

    /// Records what the query says of a node, and the states that this gives it and its ancestors.
    pub(crate) fn claim(&mut self, node: usize, simple: &Simple) {
        self.nodes[node].claims.push(simple.clone());
        let Simple::State(name) = simple else { return };
        let shared = match &**name {
            "hover" | "active" | "focus-within" => simple.clone(),
            "focus" => Simple::State("focus-within".into()),
            "focus-visible" => return self.claim(node, &Simple::State("focus".into())),
            _ => return,
        };
        for node in self.lineage(node).collect::<Vec<_>>() {
            self.nodes[node].claims.push(shared.clone());
        }
    }
}
