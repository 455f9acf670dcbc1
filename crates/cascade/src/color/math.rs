//! Numbers in a colour's channels: literals, the channel keywords of a relative colour, and calculations.

use crate::value::math::{self, Context, Quantity};
use cssparser::{Parser, Token};

use super::input::{FirstUnknown, Parsed, invalid};

/// What a calculation in a colour can refer to.
pub(super) struct ChannelMath<'a> {
    /// The channel keywords of a relative colour.
    pub(super) channels: &'a [(&'static str, f64)],
    pub(super) unknown: &'a FirstUnknown,
}

impl ChannelMath<'_> {
    /// Reads a literal, a channel keyword or a math function.
    pub(super) fn value<'i>(&self, input: &mut Parser<'i, '_>) -> Parsed<'i, Quantity> {
        let start = input.position();
        if matches!(input.next()?, Token::Function(_)) {
            input.parse_nested_block(|input| -> Parsed<'i, ()> {
                while input.next().is_ok() {}
                Ok(())
            })?;
        }
        math::evaluate(input.slice_from(start), self).ok_or_else(|| invalid(input))
    }
}

impl Context for ChannelMath<'_> {
    fn dimension(&self, number: f64, unit: &str) -> Option<Quantity> {
        Quantity::absolute(number, unit).or_else(|| {
            Quantity::stand_in(unit).inspect(|_| self.unknown.note(&unit.to_ascii_lowercase()))
        })
    }

    fn keyword(&self, name: &str) -> Option<Quantity> {
        let (_, value) = self.channels.iter().find(|(it, _)| it.eq_ignore_ascii_case(name))?;
        Some(Quantity::number(*value))
    }

    fn page_function(&self, name: &str) -> Option<f64> {
        self.unknown.note(&format!("{name}()"));
        Some(1.0)
    }
}
