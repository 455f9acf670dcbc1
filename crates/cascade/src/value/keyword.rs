//! The [CSS-wide keywords](https://drafts.csswg.org/css-values/#common-keywords).

use cssparser::{Parser, ParserInput, match_ignore_ascii_case};

/// A keyword that every property takes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum WideKeyword {
    /// `initial`
    Initial,
    /// `inherit`
    Inherit,
    /// `unset`
    Unset,
    /// `revert`
    Revert,
    /// `revert-layer`
    RevertLayer,
    /// `revert-rule`
    RevertRule,
}

impl WideKeyword {
    /// The keyword that is the whole of `value`.
    pub fn parse(value: &str) -> Option<Self> {
        let mut input = ParserInput::new(value);
        let mut parser = Parser::new(&mut input);
        let keyword = Self::from_ident(parser.expect_ident().ok()?)?;
        parser.is_exhausted().then_some(keyword)
    }

    /// The keyword, in lower case.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Initial => "initial",
            Self::Inherit => "inherit",
            Self::Unset => "unset",
            Self::Revert => "revert",
            Self::RevertLayer => "revert-layer",
            Self::RevertRule => "revert-rule",
        }
    }

    pub(super) fn from_ident(name: &str) -> Option<Self> {
        Some(match_ignore_ascii_case! { name,
            "initial" => Self::Initial,
            "inherit" => Self::Inherit,
            "unset" => Self::Unset,
            "revert" => Self::Revert,
            "revert-layer" => Self::RevertLayer,
            "revert-rule" => Self::RevertRule,
            _ => return None,
        })
    }
}
