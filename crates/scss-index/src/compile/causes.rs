//! What kind of error an engine reports. Engines give only text, and this is the one place that reads it.

use stylescope_project::Code;

/// The kinds of error that callers treat apart.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cause {
    /// The Sass ran an `@error` rule.
    ErrorRule,
    /// A name stands for nothing.
    UnknownName,
    /// Stylesheets load one another.
    ModuleLoop,
    /// sasso gave up on a `@while`.
    EndlessLoop,
    /// The text does not parse.
    Syntax,
    /// A rule or an operator stands where no release of Sass allows it.
    Misplaced,
    /// Any other.
    Other,
}

impl Cause {
    pub(super) fn of(text: &str) -> Self {
        let lower = text.to_lowercase();
        let has = |words: &str| lower.contains(words);
        if ['"', '\''].iter().any(|&quote| text.starts_with(quote) && text.ends_with(quote)) {
            Self::ErrorRule
        } else if text.starts_with("@while") {
            Self::EndlessLoop
        } else if has("undefined") && !has("operation") {
            Self::UnknownName
        } else if has("loop") || has("already being loaded") {
            Self::ModuleLoop
        } else if has("surrounded by whitespace") || has("at-rule is not allowed here") {
            Self::Misplaced
        } else if has("expected") || has("unmatched") {
            Self::Syntax
        } else {
            Self::Other
        }
    }

    /// The code that says more than `compile_failed` does.
    pub(super) fn code(self) -> Code {
        match self {
            Self::UnknownName => Code::UnknownReference,
            Self::ModuleLoop => Code::CircularReference,
            Self::Syntax | Self::Misplaced => Code::SyntaxError,
            Self::ErrorRule | Self::EndlessLoop | Self::Other => Code::InvalidValue,
        }
    }
}
