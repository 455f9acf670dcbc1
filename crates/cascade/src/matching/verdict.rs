//! The outcome of a match when the element's surroundings may vary.

use std::ops::Not;

use crate::condition::Truth;

/// Yes, no, or "it depends". What depends is split by how it turns out for the minimal element, so
/// that `:not()` of a state holds until that state comes.
///
/// The order makes `min` a conjunction and `max` a disjunction.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Verdict {
    Never,
    /// Not as the element stands, but in some place or state.
    If,
    /// The query does not say, even of the element as it stands.
    Unknown,
    /// As the element stands, but not in every place and state.
    Unless,
    Always,
}

impl Verdict {
    /// Whether it holds of the element as it stands.
    pub(crate) fn holds(self) -> bool {
        self >= Self::Unless
    }

    pub(super) fn all(mut verdicts: impl Iterator<Item = Self>) -> Self {
        let weakest = verdicts.try_fold(Self::Always, |weakest, each| {
            (each != Self::Never).then(|| weakest.min(each))
        });
        weakest.unwrap_or(Self::Never)
    }

    pub(super) fn any(verdicts: impl Iterator<Item = Self>) -> Self {
        !Self::all(verdicts.map(Not::not))
    }

    /// For what may change: how it stands now.
    pub(crate) fn currently(holds: bool) -> Self {
        if holds { Self::Unless } else { Self::If }
    }
}

impl Not for Verdict {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::Never => Self::Always,
            Self::If => Self::Unless,
            Self::Unknown => Self::Unknown,
            Self::Unless => Self::If,
            Self::Always => Self::Never,
        }
    }
}

impl From<bool> for Verdict {
    fn from(holds: bool) -> Self {
        if holds { Self::Always } else { Self::Never }
    }
}

impl From<Truth> for Verdict {
    fn from(truth: Truth) -> Self {
        match truth {
            Truth::True => Self::Always,
            Truth::False => Self::Never,
            Truth::Unknown => Self::Unknown,
        }
    }
}
