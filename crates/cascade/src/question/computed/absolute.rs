//! A value with its lengths in pixels, its sums worked out and its colours resolved.

use std::cell::Cell;

use cssparser::Token;

use super::computer::Work;
use crate::color::{Color, Scheme, Space};
use crate::condition::ColorScheme;
use crate::style::system_color;
use crate::value::component::{self, Component};
use crate::value::math::{self, Context, Quantity, Type};
use crate::value::{self, in_canonical_unit};

/// A number as Chromium prints it, with six significant digits.
pub(super) fn number(value: f64) -> String {
    // Adding zero turns -0 into 0.
    (format!("{value:.5e}").parse::<f64>().unwrap_or(value) + 0.0).to_string()
}

pub(super) fn pixels_in(text: &str) -> Option<f64> {
    text.strip_suffix("px")?.parse().ok()
}

/// The sizes that relative units have on one element.
struct Units<'w, 'e, 'c> {
    work: &'w Work<'w, 'e, 'c>,
    element: usize,
    /// The length that 100% is, if a percentage is one.
    whole: Option<f64>,
    /// Whether a unit was met whose size is not known.
    is_lost: Cell<bool>,
}

impl Units<'_, '_, '_> {
    fn size_of(&self, unit: &str) -> Option<f64> {
        let (work, environment) = (self.work, &self.work.computer.evaluation.page.environment);
        // In `font-size` and `line-height` a unit is the parent's, where it would depend on the property itself.
        let of = |name: &str, element: usize, initial: &str| {
            let is_own = element == work.element
                && (work.longhand.name() == name || work.longhand.name() == "font-size");
            if is_own { work.of_parent(name, initial) } else { work.get(element, name) }
        };
        let font = |element| pixels_in(&of("font-size", element, "16px")?);
        let line = |element| {
            let height = of("line-height", element, "normal")?;
            pixels_in(&height).or_else(|| Some(height.parse::<f64>().ok()? * font(element)?))
        };
        let both = || environment.width.zip(environment.height);
        Some(match unit {
            "em" => font(self.element)?,
            "rem" => font(0)?,
            "lh" => line(self.element)?,
            "rlh" => line(0)?,
            _ => {
                0.01 * match unit.strip_prefix(['s', 'l', 'd']).unwrap_or(unit) {
                    "vw" | "vi" => environment.width?,
                    "vh" | "vb" => environment.height?,
                    "vmin" => both().map(|(width, height)| width.min(height))?,
                    "vmax" => both().map(|(width, height)| width.max(height))?,
                    _ => return None,
                }
            }
        })
    }
}

impl Context for Units<'_, '_, '_> {
    fn dimension(&self, number: f64, unit: &str) -> Option<Quantity> {
        Quantity::absolute(number, unit).or_else(|| {
            let size = self.size_of(&unit.to_ascii_lowercase());
            self.is_lost
                .set(self.is_lost.get() || (size.is_none() && !unit.eq_ignore_ascii_case("fr")));
            Some(Quantity { value: number * size?, unit: Type::LENGTH })
        })
    }

    fn percentage(&self, value: f64) -> Option<Quantity> {
        Some(self.whole.map_or(Quantity { value, unit: Type::PERCENT }, |whole| Quantity {
            value: value * whole / 100.0,
            unit: Type::LENGTH,
        }))
    }
}

impl Work<'_, '_, '_> {
    /// Some text with the units of an element. Nothing, if it needs a size or a colour that is not known.
    pub(super) fn absolute_on(&self, element: usize, text: &str) -> Option<String> {
        self.list(element, text, &component::parse(text)?)
    }

    /// A length or a number, where 100% is `whole` pixels.
    pub(super) fn quantity(&self, text: &str, whole: Option<f64>) -> Option<Quantity> {
        math::evaluate(
            text,
            &Units { work: self, element: self.element, whole, is_lost: Cell::new(false) },
        )
    }

    fn list(&self, element: usize, text: &str, parts: &[Component<'_>]) -> Option<String> {
        let mut whole = String::new();
        for part in parts {
            if !whole.is_empty() && !part.is_comma() && (part.follows_space || whole.ends_with(','))
            {
                whole.push(' ');
            }
            whole += &self.part(element, text, part)?;
        }
        Some(whole)
    }

    fn part(&self, element: usize, text: &str, part: &Component<'_>) -> Option<String> {
        let written = &text[part.span.clone()];
        let name = part.function().map(str::to_ascii_lowercase).unwrap_or_default();
        match &part.token {
            Token::Hash(_) | Token::IDHash(_) => self.color(written),
            Token::Ident(word)
                if self.takes_colors()
                    && (system_color(word).is_some()
                        || word.eq_ignore_ascii_case("currentcolor")
                        || word.parse::<Color>().is_ok()) =>
            {
                self.color(written)
            }
            Token::Function(_)
                if name.contains("color")
                    || ["rgb", "hsl", "hwb", "lab", "lch", "okl", "light-dark"]
                        .iter()
                        .any(|it| name.starts_with(it)) =>
            {
                self.color(written)
            }
            Token::Function(_)
                if [
                    "attr",
                    "env",
                    "if",
                    "anchor",
                    "anchor-size",
                    "sibling-index",
                    "sibling-count",
                ]
                .contains(&&*name) =>
            {
                None
            }
            Token::Function(_) if name == "url" => Some(written.to_owned()),
            Token::Dimension { .. }
            | Token::Percentage { .. }
            | Token::Function(_)
            | Token::ParenthesisBlock => {
                let units = Units { work: self, element, whole: None, is_lost: Cell::new(false) };
                match math::evaluate(written, &units).and_then(printed) {
                    Some(text) => Some(text),
                    None if units.is_lost.get() => None,
                    None if part.children.is_empty() => Some(written.to_owned()),
                    None => {
                        let linear = (name == "calc").then(|| linear(written, &units)).flatten();
                        linear.or_else(|| {
                            Some(format!(
                                "{}({})",
                                part.function().unwrap_or_default(),
                                self.list(element, text, &part.children)?
                            ))
                        })
                    }
                }
            }
            Token::Number { value, .. } => Some(number(math::decimal(*value))),
            Token::QuotedString(inner) if !inner.contains(['"', '\\']) => {
                Some(format!("\"{}\"", &**inner))
            }
            _ => Some(written.to_owned()),
        }
    }

    fn takes_colors(&self) -> bool {
        let name = self.longhand.name();
        name.ends_with("color")
            || name.ends_with("shadow")
            || name.ends_with("image")
            || matches!(name, "all" | "fill" | "filter" | "stroke")
    }

    /// The side of `light-dark()` that the element takes.
    fn scheme(&self) -> Option<Scheme> {
        let evaluation = self.computer.evaluation;
        let supported = self.get(self.element, "color-scheme").or_else(|| {
            let nearest =
                evaluation.decisive(self.element, &crate::cascade::Name::parse("color-scheme")?);
            Some(
                nearest
                    .map_or("normal", |(_, ref it)| {
                        if it.text().contains("dark") { "light dark" } else { "normal" }
                    })
                    .to_owned(),
            )
        })?;
        let supports = |name: &str| supported.split(' ').any(|word| word == name);
        Some(
            match (supports("light"), supports("dark"), evaluation.page.environment.color_scheme) {
                (_, false, _) | (true, true, Some(ColorScheme::Light)) => Scheme::Light,
                (true, true, None) => {
                    self.unless("It is otherwise where the user prefers dark.".to_owned());
                    Scheme::Light
                }
                _ => Scheme::Dark,
            },
        )
    }

    /// A colour as Chromium prints it.
    pub(super) fn color(&self, written: &str) -> Option<String> {
        let words = written.split_inclusive(|it: char| !it.is_ascii_alphabetic()).map(|piece| {
            let word = piece.trim_end_matches(|it: char| !it.is_ascii_alphabetic());
            system_color(word).map_or_else(
                || piece.to_owned(),
                |value| format!("{value}{}", &piece[word.len()..]),
            )
        });
        let text = words.collect::<String>().to_ascii_lowercase();
        let scheme = if text.contains("light-dark(") { self.scheme()? } else { Scheme::Light };
        let color = if text.contains("currentcolor") {
            let current = if self.longhand.name() == "color" {
                self.of_parent("color", "black")?
            } else {
                self.get(self.element, "color")?
            };
            if text == "currentcolor" {
                return Some(current);
            }
            Color::parse_with_current(&text, scheme, current.parse().ok()?)
        } else {
            Color::parse(&text, scheme)
        };
        Some(printed_color(
            color.ok()?,
            !["color(", "color-mix(", "from "].iter().any(|it| text.contains(it)),
        ))
    }

    /// Whether the longhand takes a length, and no bare number.
    pub(super) fn takes_lengths(&self) -> bool {
        value::is_valid(self.longhand, "1px") && !value::is_valid(self.longhand, "1")
    }
}

fn printed(Quantity { value, unit }: Quantity) -> Option<String> {
    let of_unit = |name: &'static str| {
        Quantity::absolute(1.0, name)
            .filter(|it| it.unit == unit)
            .and(in_canonical_unit(1.0, name))
            .map(|(_, unit)| unit)
    };
    let suffix = match unit {
        Type::NUMBER => "",
        Type::PERCENT => "%",
        _ => ["px", "deg", "s", "dppx"].into_iter().find_map(of_unit)?,
    };
    // The largest length that Chromium has.
    let most = f64::from(f32::MAX);
    let value = if value.is_nan() { 0.0 } else { value.clamp(-most, most) };
    Some(if value.abs() > 1e20 {
        format!("{value:.5e}{suffix}").replace('e', "e+")
    } else {
        format!("{}{suffix}", number(value))
    })
}

/// A sum of a percentage and a length.
fn linear(written: &str, units: &Units<'_, '_, '_>) -> Option<String> {
    if ["min(", "max(", "clamp(", "round("].iter().any(|it| written.contains(it)) {
        return None;
    }
    let at = |whole: f64| {
        Some(
            math::evaluate(
                written,
                &Units { whole: Some(whole), is_lost: Cell::new(false), ..*units },
            )?
            .value,
        )
    };
    let (length, share) = (at(0.0)?, at(100.0)? - at(0.0)?);
    Some(format!(
        "calc({}% {} {}px)",
        number(share),
        if length < 0.0 { '-' } else { '+' },
        number(length.abs())
    ))
}

/// A colour in the notations that CSS has always had is printed as `rgb()`.
fn printed_color(color: Color, is_plain: bool) -> String {
    let is_srgb = matches!(color.space(), Space::Srgb | Space::Hsl | Space::Hwb);
    let alpha = color.alpha();
    if is_srgb && is_plain {
        let [red, green, blue, _] = color.to_rgba8();
        return match (alpha * 1000.0).round() / 1000.0 {
            1.0 => format!("rgb({red}, {green}, {blue})"),
            alpha => format!("rgba({red}, {green}, {blue}, {alpha})"),
        };
    }
    let color = if is_srgb { color.to(Space::Srgb) } else { color };
    let space = color.space().name();
    let start = if space.ends_with("lab") || space.ends_with("lch") {
        format!("{space}(")
    } else {
        format!("color({space} ")
    };
    let components = color.components().map(|it| number((it * 1e9).round() / 1e9)).join(" ");
    if alpha < 1.0 {
        format!("{start}{components} / {})", number(alpha))
    } else {
        format!("{start}{components})")
    }
}
