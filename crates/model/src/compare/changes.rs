//! What an edit changes.

use serde::Serialize;
use stylescope_project::Location;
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
    /// The elements that are restyled, where the project has any and the edit is one to its files.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub elements: Option<Vec<Restyled>>,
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

/// An element of the project's templates whose computed values change.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Restyled {
    /// Its file.
    pub file: String,
    /// The line of its `<`, after the edit.
    pub line: u32,
    /// The column.
    pub column: u32,
    /// Its tag, such as `<Button>`.
    pub element: String,
    /// What changes.
    pub changes: Vec<StyleChange>,
    /// Whether it is an edited tag, or one that an edited rule matches.
    #[doc(hidden)]
    #[serde(skip)]
    pub is_direct: bool,
}

/// A longhand that changes.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct StyleChange {
    /// The longhand.
    pub property: String,
    /// Its value before the edit.
    pub before: String,
    /// Its value after it.
    pub after: String,
    /// The theme, viewport, state, prop or place, unless it shows throughout the default theme.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub when: Option<String>,
    /// The line that brings it about.
    pub cause: Location,
}
