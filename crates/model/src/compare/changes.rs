//! What an edit changes.

use serde::Serialize;
use stylescope_theme::contrast::Level;
use stylescope_theme::{ChangeKind, ClassChange, TokenChange};

/// The changes to the default values, and then those that are particular to a theme.
#[derive(Debug, Clone, Default, Serialize)]
#[non_exhaustive]
pub struct Changes {
    /// The counts, in a sentence.
    pub summary: String,
    /// The tokens whose resolved values change.
    pub tokens: Vec<TokenChange>,
    /// The classes and selectors whose resolved CSS changes.
    pub classes: Vec<ClassChange>,
    /// The pairings whose ratio moves.
    pub contrast: Vec<ContrastChange>,
    /// The themes that come or go.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub themes: Vec<ThemeChange>,
}

/// A theme that comes or goes.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct ThemeChange {
    /// Its name.
    pub name: String,
    /// Whether it is added or removed.
    pub kind: ChangeKind,
}

/// A pairing whose ratio moves.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ContrastChange {
    /// The label that `check_contrast` gives it.
    pub label: String,
    /// Its figures before the edit, if it was there.
    pub before: Option<ContrastFigures>,
    /// Its figures after the edit, if it is there.
    pub after: Option<ContrastFigures>,
    /// Whether its level changes, or it comes or goes.
    pub crossed: bool,
    /// The theme that the change is particular to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub theme: Option<String>,
}

/// How a pairing does by WCAG 2.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ContrastFigures {
    /// The contrast ratio, unrounded.
    pub ratio: f64,
    /// The highest level that it meets.
    pub level: Level,
    /// Whether it meets AA.
    pub pass: bool,
}
