//! How a question names an element.

use stylescope_cascade::condition::Environment;

use crate::sheets::Selection;

/// An element, as a question describes it.
#[derive(Debug, Clone, Default)]
pub struct ElementQuestion {
    /// The element, with any ancestors and states.
    pub selector: String,
    /// Or: a tag of a template, as `file:line` or `file:line:column`.
    pub at: Option<String>,
    /// Props of the component that holds that tag.
    pub props: serde_json::Map<String, serde_json::Value>,
    /// Markup in which `selector` picks the element.
    pub html: Option<String>,
    /// The viewport and the theme.
    pub environment: Environment,
    /// The component that the element is in.
    pub file: Option<String>,
    /// Templates that give the element its ancestors.
    pub component_files: Vec<String>,

    /// The sheets.
    pub selection: Selection,
}
