//! A token as a list has it.

use serde::Serialize;
use stylescope_project::{Code, Diagnostic, Location};
use stylescope_theme::Token;

use super::category::category_of;
use super::model::TokenModel;

/// How much of a list of Sass maps is shown.
const LISTED_BYTES: usize = 200;

/// A token in a list.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct TokenItem {
    /// Its name in its source.
    pub name: String,
    /// The resolved value, as CSS text. There is none where it is unset or broken.
    pub value: Option<String>,
    /// Its type: as its source states it, else as its value shows.
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    pub kind: Option<String>,
    /// Its group, by the words in its name.
    pub category: &'static str,
    /// Whether a token contract requires it, if one lists it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub required: Option<bool>,
    /// Whether its source marks it as deprecated.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub deprecated: bool,
    /// The definition that decides its value.
    #[serde(skip)]
    pub source: Location,
}

/// A list of maps, which is no map and so has no entries, can fill a page. `get_token` has it whole.
fn listed_value(name: &str, value: &str) -> String {
    let is_long = name.starts_with('$') && value.starts_with('(') && value.len() > LISTED_BYTES;
    if is_long {
        format!("{}…", &value[..value.floor_char_boundary(LISTED_BYTES)])
    } else {
        value.to_owned()
    }
}

/// The note that says where tokens are sought.
pub fn no_tokens() -> Diagnostic {
    Diagnostic::of(
        Code::NoTokens,
        "No tokens were found. They are read from `*.tokens.json`, `tokens.json`, files under `tokens/`, \
         `*.resolver.json`, what a Style Dictionary or Terrazzo config names, the configs of Tailwind 3, UnoCSS and refract, \
         Sass variables, and the custom properties that the root or a theme sets in the project's stylesheets \
         or in a dependency's `style` or `sass` entry.",
    )
}

impl TokenModel {
    /// A token, as it is listed.
    pub fn item(&self, token: &Token) -> TokenItem {
        let is_variable = token.name.starts_with("--");
        TokenItem {
            name: token.name.clone(),
            value: token.value.as_deref().map(|value| listed_value(&token.name, value)),
            kind: token.kind.clone(),
            category: category_of(&token.name, token.kind.as_deref()),
            required: is_variable.then(|| self.contracts().is_required(&token.name)).flatten(),
            deprecated: token.deprecated.is_some(),
            source: token.source.clone(),
        }
    }
}
