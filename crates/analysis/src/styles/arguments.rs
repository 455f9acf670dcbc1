//! The arguments of the questions about the cascade.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use stylescope_cascade::condition::Environment;
use stylescope_model::elements::ElementQuestion;
use stylescope_model::sheets::Selection;

/// Which sheets a question is about. With none of these, those of the project's application.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Sheets {
    /// Stylesheets, in cascade order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<String>,
    /// Or: every stylesheet under this folder.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub project_root: Option<String>,
    /// Or: what this page, script or sheet loads. Default: the application.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub entry: Option<String>,
}

/// The arguments of [`Snapshot::resolve_styles`](crate::Snapshot::resolve_styles).
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ResolveStyles {
    /// The tag at a line of a template: `src/Card.tsx:12`, or `:12:7` with a column.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at: Option<String>,
    /// Settles props of the component that holds `at`.
    #[serde(default, skip_serializing_if = "serde_json::Map::is_empty")]
    pub props: serde_json::Map<String, serde_json::Value>,
    /// Or: the element, with any ancestors and states: `nav a.active:hover`.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub selector: String,
    /// Only these properties. Much smaller.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub properties: Vec<String>,
    /// Markup in which `selector` picks the element. Adds real ancestors and inheritance.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub html: Option<String>,
    /// Settles media queries and the theme.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub environment: Option<Environment>,
    /// The component that the element is in, for scoped styles.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// Templates that give the element its ancestors.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub component_files: Vec<String>,
    /// The sheets.
    #[serde(flatten)]
    pub sheets: Sheets,
}

/// The arguments of [`Snapshot::trace_property`](crate::Snapshot::trace_property).
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct TraceProperty {
    /// A property or `--variable`.
    pub property: String,
    /// Only what can apply to this element.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub selector: Option<String>,
    /// The most occurrences to return.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub limit: Option<usize>,
    /// How many to skip.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub offset: Option<usize>,
    /// The sheets.
    #[serde(flatten)]
    pub sheets: Sheets,
}

/// The arguments of [`Snapshot::impact_preview`](crate::Snapshot::impact_preview).
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ImpactPreview {
    /// The selector of the rule to edit.
    pub selector: String,
    /// A property or `--variable`.
    pub property: String,
    /// Default: any other value.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub new_value: Option<String>,
    /// The sheets.
    #[serde(flatten)]
    pub sheets: Sheets,
}

/// The arguments of [`Snapshot::style_manifest`](crate::Snapshot::style_manifest).
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct StyleManifest {
    /// The length of each ranking. Default 10.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_selectors: Option<usize>,
    /// The sheets.
    #[serde(flatten)]
    pub sheets: Sheets,
}

impl From<&Sheets> for Selection {
    fn from(Sheets { files, project_root, entry }: &Sheets) -> Self {
        Self::new(files.clone(), project_root.clone(), entry.clone())
    }
}

impl From<&ResolveStyles> for ElementQuestion {
    fn from(args: &ResolveStyles) -> Self {
        Self {
            selector: args.selector.clone(),
            at: args.at.clone(),
            props: args.props.clone(),
            html: args.html.clone(),
            environment: args.environment.clone().unwrap_or_default(),
            file: args.file.clone(),
            component_files: args.component_files.clone(),

            selection: Selection::from(&args.sheets),
        }
    }
}
