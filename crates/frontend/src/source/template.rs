//! The elements that a file renders, whatever its template language.

use stylescope_cascade::Element;
use stylescope_cascade::property::Property;

use super::classes::Classes;
use crate::settings::ClassNames;

/// The name of the definition that is a file's default export, or the whole file.
pub(crate) const DEFAULT_EXPORT: &str = "default";

pub(crate) type NodeId = usize;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Role {
    /// The top of the component with this name.
    Definition(String),
    /// An element with this tag, which is empty if it is computed.
    Element(String),
    /// A use of the component with this name.
    Component(String),
    /// Where the children that a component is given go.
    Slot,
    /// Its children may be left out.
    Branch,
    /// Its children may be left out or repeated.
    Loop,
    /// Its children are rendered somewhere inside its parent.
    Elsewhere,
    /// Its children may be rendered outside its parent.
    Portal,
    /// Content that is not known.
    Opaque,
}

#[derive(Debug)]
pub(crate) struct Node {
    pub(crate) role: Role,
    pub(crate) parent: Option<NodeId>,
    pub(crate) children: Vec<NodeId>,
    pub(crate) classes: Classes,
    /// Those whose values are fixed.
    pub(crate) attributes: Vec<(String, String)>,
    /// The properties that its `style` sets, each with its line. A `*` stands for those that are computed.
    pub(crate) inline: Vec<(&'static str, u32)>,
    /// Whether it has an attribute that a style library reads, such as `css` or `sx`.
    pub(crate) has_style_prop: bool,
}

impl Node {
    /// Whether this may render an element with the tag, id and classes of `subject`.
    pub(crate) fn may_be(&self, subject: &Element) -> bool {
        self.fits(subject, self.classes.is_open)
    }

    /// As [`may_be`](Self::may_be), where it is enough to have one of the classes if others `may_come`.
    pub(crate) fn fits(&self, subject: &Element, may_come: bool) -> bool {
        let has_tag = match &self.role {
            Role::Element(tag) => tag.is_empty() || subject.tag.as_ref().is_none_or(|it| it == tag),
            Role::Component(_) => !subject.classes.is_empty(),
            _ => false,
        };
        let has_id =
            |id: &String| self.attributes.iter().any(|(name, value)| name == "id" && value == id);
        let has_class = |name: &str| {
            self.classes.names.iter().any(|class| {
                class.name == name
                    || (class.is_prefix && name.starts_with(&class.name))
                    || (class.module.is_some() && ClassNames::Unknown.reaches(&class.name, name))
            })
        };
        let mut classes = subject.classes.iter().map(|class| has_class(&class.name));
        let has_classes =
            if may_come && classes.len() > 1 { classes.any(|it| it) } else { classes.all(|it| it) };
        has_tag && subject.id.iter().all(has_id) && has_classes
    }

    /// Whether this is an element with the tag of `subject` and no class of its own.
    pub(crate) fn has_only_given_classes(&self, subject: &Element) -> bool {
        let has_tag = |tag: &String| subject.tag.as_ref().is_none_or(|it| it == tag);
        self.classes.names.is_empty() && matches!(&self.role, Role::Element(tag) if has_tag(tag))
    }

    /// Notes the properties that a `style` names, as declarations or as the keys of an object.
    pub(crate) fn add_style(&mut self, text: &str, line: u32) {
        let names = text.split(['{', '}', ',', ';', '`']).filter_map(|clause| {
            let key = clause.split(':').next()?.trim().trim_matches(['"', '\'']);
            let words = key.chars().flat_map(|letter| {
                letter
                    .is_ascii_uppercase()
                    .then_some('-')
                    .into_iter()
                    .chain([letter.to_ascii_lowercase()])
            });
            Property::from_name(words.collect::<String>().split('.').next()?)
        });
        self.inline.extend(names.map(|property| (property.name(), line)));
    }
}

/// A forest with one tree for each definition. A parent comes before its children.
#[derive(Debug, Default)]
pub(crate) struct Template {
    pub(crate) nodes: Vec<Node>,
}

impl Template {
    pub(crate) fn add(&mut self, role: Role, parent: Option<NodeId>) -> NodeId {
        let id = self.nodes.len();
        let (children, classes, attributes, inline) = Default::default();
        self.nodes.push(Node {
            role,
            parent,
            children,
            classes,
            attributes,
            inline,
            has_style_prop: false,
        });
        if let Some(parent) = parent {
            self.nodes[parent].children.push(id);
        }
        id
    }

    pub(crate) fn node_mut(&mut self, id: NodeId) -> &mut Node {
        &mut self.nodes[id]
    }

    /// The nodes above one, nearest first. The last is its definition.
    pub(crate) fn above(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(self.nodes[id].parent, |&id| self.nodes[id].parent)
    }

    /// Whether a node is the only one that its definition renders at the top.
    pub(crate) fn is_sole_root(&self, id: NodeId) -> bool {
        let is_branch = |id: &NodeId| self.nodes[*id].role == Role::Branch;
        let Some(top) = self.above(id).find(|id| !is_branch(id)) else { return false };
        let roots = &self.nodes[top].children;
        self.nodes[top].parent.is_none() && (roots.len() == 1 || roots.iter().all(is_branch))
    }

    /// Whether a node is a part of an element that another file may give classes too: the use of a
    /// component, or in Vue its root.
    pub(crate) fn is_shared(&self, id: NodeId, is_vue: bool) -> bool {
        matches!(self.nodes[id].role, Role::Component(_)) || (is_vue && self.is_sole_root(id))
    }

    pub(crate) fn definition(&self, name: &str) -> Option<NodeId> {
        self.nodes.iter().position(|node| matches!(&node.role, Role::Definition(it) if it == name))
    }
}
