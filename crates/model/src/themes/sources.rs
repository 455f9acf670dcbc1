//! The sources of tokens, by family.

use std::sync::Arc;

use stylescope_project::Diagnostic;
use stylescope_theme::{Problem, TokenSet};

/// A kind of source. Where two have a token of one name, the earlier answers.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Family {
    /// What a refract config builds.
    Refract,
    /// Custom properties.
    Css,
    /// Token files.
    Json,
    /// Sass variables.
    Sass,
}

impl Family {
    /// Every family.
    pub const ALL: [Self; 4] = [Self::Refract, Self::Css, Self::Json, Self::Sass];
    /// The families that can have themes.
    pub const THEMED: [Self; 3] = [Self::Refract, Self::Css, Self::Json];

    /// The families whose names can start with `prefix`.
    pub fn with_prefix(prefix: &str) -> &'static [Self] {
        match prefix.as_bytes() {
            [] => &Self::ALL,
            [b'$', ..] => &[Self::Sass],
            [b'-', ..] => &[Self::Css, Self::Json],
            _ if prefix.contains(".$") => &[Self::Json, Self::Sass],
            _ => &[Self::Refract, Self::Json],
        }
    }
}

/// The sources of one family.
#[derive(Debug, Clone, Default)]
pub(crate) struct TokenSources {
    pub(crate) sets: Vec<Arc<TokenSet>>,
    /// What reading them found, beyond what the sets say themselves.
    pub(super) diagnostics: Vec<Diagnostic>,
    /// The errors among that, which fail a validation.
    pub(super) errors: Vec<Problem>,
    pub(super) is_stale: bool,
}

impl TokenSources {
    /// What reading them found, and what the sets say themselves.
    pub(super) fn all_diagnostics(&self) -> impl Iterator<Item = Diagnostic> {
        self.diagnostics.iter().cloned().chain(self.sets.iter().flat_map(|set| set.diagnostics()))
    }
}
