//! What an edit changes.

use rustc_hash::FxHashSet;
use serde::Serialize;
use stylescope_theme::contrast::Level;
use stylescope_theme::{ChangeKind, ClassChange, TokenChange};

use crate::plural::counted;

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

impl Changes {
    pub(super) fn count(&self) -> String {
        fn distinct<'a>(names: impl Iterator<Item = &'a String>) -> usize {
            names.collect::<FxHashSet<_>>().len()
        }
        let tokens = distinct(self.tokens.iter().map(|change| &change.path));
        let classes = distinct(self.classes.iter().map(|change| &change.name));
        let pairings = distinct(self.contrast.iter().map(|change| &change.label));
        if tokens + classes + pairings + self.themes.len() == 0 {
            return "Nothing changes.".to_owned();
        }
        let starts_failing = |change: &&ContrastChange| {
            change.after.is_some_and(|it| !it.pass) && change.before.is_none_or(|it| it.pass)
        };
        let failing =
            match distinct(self.contrast.iter().filter(starts_failing).map(|it| &it.label)) {
                0 => String::new(),
                count => format!(" {} below AA.", counted(count, "pairing falls", "pairings fall")),
            };
        format!(
            "{}, {} and {} change.{failing}",
            counted(tokens, "token", "tokens"),
            counted(classes, "class", "classes"),
            counted(pairings, "pairing", "pairings"),
        )
    }
}
