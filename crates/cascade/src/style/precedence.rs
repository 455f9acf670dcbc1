//! The cascade's one sort key, by <https://drafts.csswg.org/css-cascade-6/#cascade-sort>.

use std::cmp::Reverse;

use crate::answer::Reason;
use crate::cascade::Position;
use crate::selector::Specificity;

/// The greater wins. The fields compare in the order in which they are declared.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Precedence {
    pub(crate) is_important: bool,
    /// An outer tree beats an inner one, and the other way round for `!important`. The element's own is 0.
    pub(crate) context: i8,
    pub(crate) is_inline: bool,
    /// The layer's rank, inverted for `!important`.
    pub(crate) layer: usize,
    pub(crate) specificity: Specificity,
    pub(crate) proximity: Reverse<usize>,
    pub(crate) position: Position,
}

impl Precedence {
    /// The rank of its layer among normal declarations.
    pub(crate) fn layer_rank(&self) -> usize {
        if self.is_important { !self.layer } else { self.layer }
    }

    /// The first step of the cascade at which it differs from another.
    pub(crate) fn reason(&self, other: &Self) -> Reason {
        if self.is_important != other.is_important {
            Reason::NotImportant
        } else if self.context != other.context {
            Reason::WeakerContext
        } else if self.is_inline != other.is_inline {
            Reason::InlineStyle
        } else if self.layer != other.layer {
            Reason::LowerLayer
        } else if self.specificity != other.specificity {
            Reason::LowerSpecificity
        } else if self.proximity != other.proximity {
            Reason::FartherScope
        } else {
            Reason::EarlierInSourceOrder
        }
    }
}
