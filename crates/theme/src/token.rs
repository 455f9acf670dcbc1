//! One token with its resolved value, whatever its source, and all the tokens of one theme.

use std::collections::BTreeMap;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashSet};
use serde::Serialize;
use stylescope_project::Location;

use crate::Problem;

/// One of the places that give a token a value.
#[derive(Debug, Clone, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Definition {
    /// The value as written.
    pub value: String,
    /// For a custom property, the selector of its rule, after any conditions.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub selector: Option<String>,
    /// For a token of a file, the theme that has this definition.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub theme: Option<String>,
    /// Where it is.
    #[serde(flatten)]
    pub source: Location,
}

/// A named value. Start from [`Token::new`] and set fields.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Token {
    /// Its name in its source: `color.brand.500`, `--bs-primary` or `$primary`.
    pub name: String,
    /// The fully resolved value, as CSS text. There is none where it is unset or has a [`Problem`].
    pub value: Option<String>,
    /// Its type, as its source names it: `color`, `dimension`.
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    pub kind: Option<String>,
    /// The custom property that holds it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub var_name: Option<String>,
    /// The parts of a composite that its CSS text has no place for, such as `letterSpacing`.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub other_parts: BTreeMap<String, String>,
    /// The tokens that it refers to directly, in the order written.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub references: Vec<String>,
    /// What it is for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    /// Why it should no longer be used; empty if its source gives no reason.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deprecated: Option<String>,
    /// The definition that decides its value.
    pub source: Location,
}

impl Token {
    /// A token that refers to no other.
    pub fn new(name: impl Into<String>, value: Option<String>, source: Location) -> Self {
        Self {
            name: name.into(),
            value,
            kind: None,
            var_name: None,
            other_parts: BTreeMap::new(),
            references: Vec::new(),
            description: None,
            deprecated: None,
            source,
        }
    }
}

/// The tokens of one source under one theme, in the order of their definitions.
///
/// Collect it from [`Token`]s: a later one replaces an earlier one of the same name.
#[derive(Debug, Clone, Default)]
pub struct Tokens {
    by_name: IndexMap<String, Token, FxBuildHasher>,
    problems: Vec<Problem>,
}

impl Tokens {
    /// The token of that name.
    pub fn get(&self, name: &str) -> Option<&Token> {
        self.by_name.get(name.strip_suffix(".$root").unwrap_or(name))
    }

    /// The resolved value of the token of that name.
    pub fn value(&self, name: &str) -> Option<&str> {
        self.get(name)?.value.as_deref()
    }

    /// Every token.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &Token> {
        self.by_name.values()
    }

    /// What is wrong with them.
    pub fn problems(&self) -> &[Problem] {
        &self.problems
    }

    /// A token's name, and those of all that it refers to at any remove, nearest first.
    #[doc(hidden)]
    pub fn behind(&self, name: &str) -> impl Iterator<Item = &str> + use<'_> {
        let mut reached: IndexSet<&str, FxBuildHasher> = IndexSet::default();
        reached.extend(self.get(name).map(|token| token.name.as_str()));
        let mut next = 0;
        while let Some(name) = reached.get_index(next) {
            let references = self.get(name).into_iter().flat_map(|token| &token.references);
            reached.extend(references.map(String::as_str));
            next += 1;
        }
        reached.into_iter()
    }

    /// The problems of a token and of all that it refers to: why it has no value, or a wrong one.
    #[doc(hidden)]
    pub fn problems_behind(&self, name: &str) -> impl Iterator<Item = &Problem> + use<'_> {
        let names: FxHashSet<&str> = self.behind(name).collect();
        self.problems
            .iter()
            .filter(move |it| it.token.as_deref().is_some_and(|it| names.contains(it)))
    }

    /// Adds to what is wrong with them.
    #[must_use]
    #[doc(hidden)]
    pub fn with_problems(mut self, problems: impl IntoIterator<Item = Problem>) -> Self {
        self.problems.extend(problems);
        self
    }
}

impl FromIterator<Token> for Tokens {
    fn from_iter<I: IntoIterator<Item = Token>>(tokens: I) -> Self {
        let by_name = tokens.into_iter().map(|token| (token.name.clone(), token)).collect();
        Self { by_name, problems: Vec::new() }
    }
}
