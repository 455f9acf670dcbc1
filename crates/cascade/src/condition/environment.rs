//! What a question states about the viewport and the user.

use serde::{Deserialize, Serialize};
use stylescope_project::{Code, Diagnostic};

/// The viewport, preferences and theme. What is left out is unknown.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct Environment {
    /// In px.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub width: Option<f64>,
    /// In px.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub height: Option<f64>,
    /// Default: screen.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub media: Option<Medium>,
    /// `prefers-color-scheme`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub color_scheme: Option<ColorScheme>,
    /// `prefers-reduced-motion`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reduced_motion: Option<bool>,
    /// Marks the root with this theme. `a+b` combines two.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub theme: Option<String>,
    /// All the states of the element, such as `hover`. Unstated, they stay open.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub state: Option<Vec<String>>,
}

impl Environment {
    pub(crate) fn check(&self) -> Result<(), Diagnostic> {
        for (name, size) in [("width", self.width), ("height", self.height)] {
            if let Some(size) = size.filter(|size| !(0.0..f64::INFINITY).contains(size)) {
                let message =
                    format!("`environment.{name}` is {size}. Give a size in px, from 0 up.");
                return Err(Diagnostic::of(Code::InvalidArgument, message));
            }
        }
        Ok(())
    }
}

/// A media type.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[expect(
    missing_docs,
    reason = "with documentation, the variants would not be a plain enum in a JSON schema"
)]
pub enum Medium {
    #[default]
    Screen,
    Print,
}

/// A preferred colour scheme.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[expect(
    missing_docs,
    reason = "with documentation, the variants would not be a plain enum in a JSON schema"
)]
pub enum ColorScheme {
    Light,
    Dark,
}
