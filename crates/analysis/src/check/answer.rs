//! The question and the answer of `check_scss`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::finding::Finding;

/// The arguments of `check_scss`.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct CheckScss {
    /// The Sass, with its `@use` rules.
    pub source: String,
    /// Where it would live, for relative URLs.
    pub file: Option<String>,
}

impl CheckScss {
    /// Asks about a stylesheet at the root.
    pub fn new(source: impl Into<String>) -> Self {
        Self { source: source.into(), file: None }
    }
}

/// The verdict on a stylesheet.
#[derive(Debug, Clone, Default, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ScssCheck {
    /// Whether the project's build would compile it.
    pub ok: bool,
    /// Whether no error was found, but the project's own compiler was not asked and may find one.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub incomplete: bool,
    /// The engine that judged it, or `index` where no compile was needed to refuse it.
    pub engine: String,
    /// The entry that loads `file`, where the source was judged as a part of it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub entry: Option<String>,
    /// The errors, in the order of their lines. With `incomplete`, the reasons to doubt the verdict.
    pub diagnostics: Vec<Finding>,
    /// What compiles and may still be wrong.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<Finding>,
    /// What its own lines write, where the modules that it loads write more.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub own_css: Option<String>,
    /// What it compiles to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub css: Option<String>,
}
