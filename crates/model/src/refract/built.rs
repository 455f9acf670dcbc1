//! What a refract config builds, as plain data.

use std::path::PathBuf;
use std::sync::Arc;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use stylescope_project::Diagnostic;

/// A project's refract config, or a candidate for it.
#[derive(Debug, Clone)]
pub(crate) struct Refract {
    /// The config, relative to the root.
    pub(crate) file: String,
    /// Nothing if it has never built, or is a candidate that does not.
    pub(crate) theme: Option<Arc<RefractTheme>>,
    /// Whether `theme` is from before an edit that broke it.
    pub(crate) stale: bool,
    pub(crate) diagnostics: Vec<Diagnostic>,
    /// A config that cannot run is one target, named as the file.
    pub(crate) targets: Vec<RefractTarget>,
    /// The config and the project's files that it loads.
    pub(crate) imports: Vec<PathBuf>,
}

#[derive(Debug, Clone)]
pub(crate) struct RefractTarget {
    pub(crate) name: String,
    /// One for each failure, with refract's own code.
    pub(crate) errors: Vec<Diagnostic>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct RefractTheme {
    pub(crate) modes: Vec<String>,
    pub(crate) tokens: Vec<RefractToken>,
    pub(crate) recipes: Vec<RefractRecipe>,
    pub(crate) pairings: Vec<RefractPairing>,
    /// The first target that names classes.
    pub(super) class_target: Option<String>,
    /// The first target that renders recipes.
    pub(super) css_target: Option<String>,
    pub(super) own: OwnAnswers,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct RefractToken {
    pub(crate) name: String,
    /// CSS text, with every reference resolved.
    pub(crate) value: String,
    /// The value in each mode where it differs.
    pub(crate) modes: IndexMap<String, String>,
    pub(crate) var_name: Option<String>,
    pub(crate) derived_from: Option<String>,
    /// The type, as DTCG names it.
    pub(crate) kind: Option<String>,
    #[serde(skip)]
    pub(crate) file: String,
    #[serde(skip)]
    pub(crate) line: u32,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct RefractRecipe {
    pub(crate) subsystem: String,
    pub(crate) group: String,
    pub(crate) variant: String,
    pub(crate) class_name: Option<String>,
    pub(crate) class_list: Vec<String>,
    /// Its `className` in the target that renders it, which may have another prefix.
    pub(crate) rendered_name: Option<String>,
    /// Its own rules, as they are emitted.
    pub(crate) css: Option<String>,
    /// The rules of all its classes, with `var()` substituted.
    pub(crate) resolved_css: String,
    /// `resolved_css` in each mode where it differs.
    pub(crate) modes: IndexMap<String, String>,
}

impl RefractRecipe {
    pub(crate) fn id(&self) -> String {
        format!("{}.{}.{}", self.subsystem, self.group, self.variant)
    }
}

#[derive(Debug, Deserialize)]
pub(crate) struct RefractPairing {
    pub(crate) label: String,
    pub(crate) foreground: String,
    pub(crate) background: String,
    /// The foreground and background in each mode where they differ.
    pub(crate) modes: IndexMap<String, (String, String)>,
}

/// What refract's library answers by itself.
#[derive(Debug, Deserialize)]
pub(super) struct OwnAnswers {
    pub(super) tokens: Vec<RawToken>,
    /// By the least level that passes.
    pub(super) audits: IndexMap<String, Value>,
    /// The texts of the guide's files, by name.
    pub(super) guide: IndexMap<String, String>,
}

/// A token as refract resolves it: without its unit, and in no mode.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct RawToken {
    /// Its name.
    pub path: String,
    /// Nothing where refract cannot resolve it, as for a shadow.
    pub value: Option<String>,
    /// Its custom property.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub var_name: Option<String>,
    /// The unit that `value` lacks.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unit: Option<String>,
    /// The token that it refers to, and the steps from there.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub derived_from: Option<String>,
}
