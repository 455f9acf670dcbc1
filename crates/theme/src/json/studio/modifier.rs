//! Tokens Studio's colour modifiers: `lighten`, `darken`, `mix` and `alpha`.

use super::expression;
use crate::color::{Color, Space};
use crate::json::primitive;
use crate::json::tree::Json;

/// The modified colour as CSS. As in Tokens Studio, a modifier that cannot be read changes nothing.
pub(super) fn apply(color: Color, modifier: &Json) -> Option<String> {
    let space = match modifier.text("space")? {
        "p3" => Space::DisplayP3,
        other => Space::from_name(other)?,
    };
    let amount = modifier.get("value")?;
    let amount = amount.as_number().or_else(|| Some(expression::evaluate(amount.as_text()?)?.0))?;
    let (color, amount) = (color.to(space), amount.clamp(0.0, 1.0));
    let result = match modifier.text("type")? {
        "lighten" => towards(color, 1.0, amount)?,
        "darken" => towards(color, 0.0, amount)?,
        "alpha" => color.with_alpha(amount),
        "mix" => {
            let other: Color = primitive::color(modifier.get("color")?).ok()?.parse().ok()?;
            // Unlike `color-mix()`, this does not premultiply.
            let alpha = color.alpha() + (other.alpha() - color.alpha()) * amount;
            color.with_alpha(1.0).mix(other.with_alpha(1.0), amount, space).with_alpha(alpha)
        }
        _ => return None,
    };
    Some(match modifier.text("format") {
        Some("hex") => result.to_hex(),
        _ => result.to_string(),
    })
}

/// Moves a colour `amount` of the way to a `lightness` of 0 or 1.
fn towards(color: Color, lightness: f64, amount: f64) -> Option<Color> {
    let step = |from: f64, to: f64| from + (to - from) * amount;
    let [first, second, third] = color.components();
    let components = match color.space() {
        Space::Lch => [step(first, lightness * 100.0), step(second, 0.0), third],
        Space::Hsl => [first, second, step(third, lightness * 100.0)],
        Space::Srgb | Space::DisplayP3 => [first, second, third].map(|from| step(from, lightness)),
        _ => return None,
    };
    Some(Color::new(color.space(), components.map(Some), color.alpha()))
}
