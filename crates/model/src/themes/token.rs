//! All that is known of one token.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use stylescope_project::{Diagnostic, Location};
use stylescope_theme::Definition;

/// The arguments of `Snapshot::get_token`.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct GetToken {
    /// Its name in its source: `color.brand.500`, `--bs-primary`, `$primary`.
    pub name: String,
    /// The theme whose value to give. `a+b` combines two.
    pub theme: Option<String>,
    /// The page, script or stylesheet whose value counts.
    pub entry: Option<String>,
}

/// One token.
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct TokenDetail {
    /// Its name in its source.
    pub name: String,
    /// The resolved value, as CSS text. Where there is none, `diagnostics` says why.
    pub value: Option<String>,
    /// The custom property that holds it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub var_name: Option<String>,
    /// The unit of a value that is one number.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unit: Option<String>,
    /// The first token that it refers to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub derived_from: Option<String>,
    /// Its type: as its source states it, else as its value shows.
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    pub kind: Option<String>,
    /// Its group, by the words in its name.
    pub category: &'static str,
    /// Whether a token contract requires it, if one lists it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub required: Option<bool>,
    /// What it is for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    /// Why it should no longer be used; empty if its source gives no reason.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deprecated: Option<String>,
    /// The parts of a composite that `value` has no place for, such as `letterSpacing`.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub other_parts: BTreeMap<String, String>,
    /// Its value in each theme of its source that gives it one.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub theme_values: IndexMap<String, String>,
    /// The tokens, mixins and functions that refer to it directly, in any theme.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub referenced_by: Vec<Referrer>,
    /// The definition that decides its value.
    pub source: Location,
    /// All its definitions, where there are several.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub definitions: Vec<TokenDefinition>,
    /// The project's own line that decides its value.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub edit_at: Option<Location>,
    /// What was not read, or is a guess, and could change its value.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub doubt: Option<String>,
    /// Whether a broken source is represented by its last good tokens.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub stale: bool,
    /// What is wrong with it, what else may set it, and the sources that could not be used in full.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub diagnostics: Vec<Diagnostic>,
}

/// Something that refers to a token.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize)]
#[non_exhaustive]
pub struct Referrer {
    /// Its name.
    pub name: String,
    /// `token`, `mixin` or `function`.
    pub kind: String,
    /// The file that has it.
    pub path: String,
}

/// One of the places that give a token a value.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct TokenDefinition {
    /// The value that it gives.
    pub value: Option<String>,
    /// For a custom property, the selector of its rule, after any conditions.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub selector: Option<String>,
    /// For a token of a file, the theme that has this definition.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub theme: Option<String>,
    /// For a Sass variable, the entry that compiles it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub entry: Option<String>,
    /// Where it is.
    #[serde(flatten)]
    pub source: Location,
}

impl From<Definition> for TokenDefinition {
    fn from(Definition { value, selector, theme, source, .. }: Definition) -> Self {
        Self { value: Some(value), selector, theme, entry: None, source }
    }
}

pub(super) fn unit_of(value: &str) -> Option<&str> {
    let number =
        value.trim_end_matches(|letter: char| letter.is_ascii_alphabetic() || letter == '%');
    number.parse::<f64>().ok().map(|_| &value[number.len()..]).filter(|unit| !unit.is_empty())
}

impl GetToken {
    /// Asks for the token of this name, as the application has it by default.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }
}
