//! What is known of one component.

use indexmap::IndexMap;
use serde::Serialize;
use stylescope_scss_index::Member;

/// A component, as it is listed.
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Component {
    /// A partial's name without the `_` and the extension, or a block's class without its library's prefix.
    pub name: String,
    /// The partial, or the file of the block's first rule.
    pub path: String,
    /// The opening comment of a Sass file that is the component's own.
    pub description: String,
    /// How many public mixins it has.
    pub mixin_count: usize,
    /// The class that its others modify or are parts of, with its dot.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub class: Option<String>,
    /// `Some(false)` where the library has its classes but the application does not load them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub loaded: Option<bool>,
}

/// A component with its classes and its mixins.
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ComponentDetail {
    /// What it is.
    #[serde(flatten)]
    pub component: Component,
    /// Its public mixins, in the order of their files.
    pub mixins: Vec<ComponentMixin>,
    /// Its base class, modifiers and parts, each with its dot.
    pub classes: Vec<String>,
    /// The modifiers that do nothing on the base class, each with the classes that it goes with.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub only_with: IndexMap<String, Vec<String>>,
    /// The custom properties that it sets on its own elements.
    pub variables: Vec<String>,
}

/// A mixin of a component.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct ComponentMixin {
    /// The name that its library exposes.
    pub name: String,
    /// Its head, on one line.
    pub signature: String,
    /// The first line of its doc comment.
    pub summary: String,
    /// Its source, which answers leave to `get_mixin`.
    #[serde(skip)]
    pub body: String,
}

impl ComponentMixin {
    pub(super) fn of(member: &Member) -> Self {
        Self {
            name: member.name().to_owned(),
            signature: member.signature(),
            summary: member.declaration().doc().summary().to_owned(),
            body: member.declaration().body().to_owned(),
        }
    }
}
