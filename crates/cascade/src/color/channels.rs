//! The arguments of a colour function, and the units and ranges of each.

use crate::value::math::{Quantity, Type};
use cssparser::Parser;

use super::input::{Parsed, eat_keyword, invalid};
use super::math::ChannelMath;
use super::space::{Channel, Role};
use super::{Color, Space, finite};

/// Three components and an alpha, as they are written.
pub(super) struct Arguments {
    components: [Option<Quantity>; 3],
    alpha: Alpha,
    has_commas: bool,
}

enum Alpha {
    Omitted,
    /// `None` is `none`.
    Given(Option<f64>),
}

impl Arguments {
    pub(super) fn parse<'i>(
        math: &ChannelMath<'_>,
        input: &mut Parser<'i, '_>,
    ) -> Parsed<'i, Self> {
        let first = component(math, input)?;
        let has_commas = input.try_parse(Parser::expect_comma).is_ok();
        let second = component(math, input)?;
        if has_commas {
            input.expect_comma()?;
        }
        let components = [first, second, component(math, input)?];
        if input.is_exhausted() {
            return Ok(Self { components, alpha: Alpha::Omitted, has_commas });
        }
        if has_commas { input.expect_comma() } else { input.expect_delim('/') }?;
        Ok(Self { components, alpha: Alpha::Given(opacity(math, input)?), has_commas })
    }
}

fn component<'i>(
    math: &ChannelMath<'_>,
    input: &mut Parser<'i, '_>,
) -> Parsed<'i, Option<Quantity>> {
    if eat_keyword(input, "none") { Ok(None) } else { math.value(input).map(Some) }
}

pub(super) fn opacity<'i>(
    math: &ChannelMath<'_>,
    input: &mut Parser<'i, '_>,
) -> Parsed<'i, Option<f64>> {
    let alpha = match component(math, input)? {
        None => return Ok(None),
        Some(Quantity { value, unit: Type::NUMBER }) => value,
        Some(Quantity { value, unit: Type::PERCENT }) => value / 100.0,
        Some(_) => return Err(invalid(input)),
    };
    Ok(Some(finite(alpha).clamp(0.0, 1.0)))
}

/// The function that the arguments belong to.
pub(super) struct ColorFunction {
    pub(super) space: Space,
    /// `rgb()` counts to 255, where `color(srgb)` counts to 1.
    pub(super) is_rgb: bool,
    /// The colour after `from`.
    pub(super) origin: Option<Color>,
}

impl ColorFunction {
    /// The colour, or `None` if this function does not take these arguments.
    pub(super) fn color(&self, written: &Arguments) -> Option<Color> {
        if written.has_commas && !self.takes_commas(written) {
            return None;
        }
        let mut components = [None; 3];
        for (index, channel) in self.space.channels().into_iter().enumerate() {
            if let Some(quantity) = written.components[index] {
                components[index] = Some(self.value(channel, quantity)?);
            }
        }
        let alpha = match written.alpha {
            Alpha::Given(alpha) => alpha,
            Alpha::Omitted => Some(self.origin.map_or(1.0, Color::alpha)),
        };
        Some(Color { space: self.space, components, alpha })
    }

    /// The legacy syntax is for `rgb()` and `hsl()` alone, and is strict about units.
    fn takes_commas(&self, written: &Arguments) -> bool {
        let [Some(first), Some(second), Some(third)] = written.components else { return false };
        let leading = match self.space {
            Space::Srgb if self.is_rgb => first.unit,
            Space::Hsl => Type::PERCENT,
            _ => return false,
        };
        self.origin.is_none()
            && !matches!(written.alpha, Alpha::Given(None))
            && [second.unit, third.unit] == [leading; 2]
    }

    fn value(&self, channel: Channel, Quantity { value, unit }: Quantity) -> Option<f64> {
        let value = match (channel.role, unit) {
            (Role::Hue, Type::NUMBER | Type::ANGLE) => {
                return Some(finite(value.rem_euclid(360.0)));
            }
            (Role::Hue, _) => return None,
            (_, Type::NUMBER) if self.is_rgb => finite(value) / 255.0,
            (_, Type::NUMBER) => finite(value),
            (_, Type::PERCENT) => finite(value / 100.0 * channel.full),
            _ => return None,
        };
        let is_absolute = self.origin.is_none();
        Some(match (self.space, channel.role) {
            (Space::Srgb, _) if self.is_rgb && is_absolute => value.clamp(0.0, 1.0),
            // Chromium caps a saturation of `150%`, but not one of `150`.
            (Space::Hsl, Role::Colorfulness) if is_absolute && unit == Type::PERCENT => {
                value.clamp(0.0, channel.full)
            }
            (Space::Hsl | Space::Hwb, _) if is_absolute => value.max(0.0),
            (Space::Hsl | Space::Hwb, _) => value,
            (_, Role::Lightness) => value.clamp(0.0, channel.full),
            (_, Role::Colorfulness) => value.max(0.0),
            _ => value,
        })
    }
}
