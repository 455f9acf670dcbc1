//! The grammar of `<color>`, as Chromium reads it.

use crate::value::math::{Quantity, Type, decimal};
use cssparser::color::{parse_hash_color, parse_named_color};
use cssparser::{Parser, ParserInput, Token};
use stylescope_project::limits::{Syntax, check_depth};

use super::channels::{Arguments, ColorFunction, opacity};
use super::input::{FirstUnknown, Parsed, eat_keyword, invalid};
use super::math::ChannelMath;
use super::mix::HueArc;
use super::space::Role;
use super::{Color, ColorError, Scheme, Space, finite};

/// Keywords whose colour the browser or the operating system chooses.
const SYSTEM_COLORS: &str = "accentcolor accentcolortext activetext buttonborder buttonface buttontext \
    canvas canvastext field fieldtext graytext highlight highlighttext linktext mark marktext selecteditem \
    selecteditemtext visitedtext activeborder activecaption appworkspace background buttonhighlight \
    buttonshadow captiontext inactiveborder inactivecaption inactivecaptiontext infobackground infotext menu \
    menutext scrollbar threeddarkshadow threedface threedhighlight threedlightshadow threedshadow window \
    windowframe windowtext -webkit-link -webkit-activelink";

/// How much of a bad text an error repeats.
const QUOTED_CHARS: usize = 120;

pub(super) fn parse(
    text: &str,
    scheme: Scheme,
    current: Option<Color>,
) -> Result<Color, ColorError> {
    let no_color = || ColorError::Invalid(text.trim().chars().take(QUOTED_CHARS).collect());
    check_depth(text, Syntax::Css).map_err(|_| no_color())?;
    let reader = Reader { scheme, current, unknown: FirstUnknown::default() };
    match Parser::new(&mut ParserInput::new(text)).parse_entirely(|input| reader.color(input)) {
        Ok(color) => reader.unknown.take().map(ColorError::Contextual).map_or(Ok(color), Err),
        Err(_) => Err(substitution(&mut Parser::new(&mut ParserInput::new(text)))
            .map_or_else(no_color, ColorError::Contextual)),
    }
}

/// The first function that a browser replaces before it parses the value.
fn substitution(input: &mut Parser<'_, '_>) -> Option<String> {
    while let Ok(token) = input.next() {
        let Token::Function(name) = token else { continue };
        let name = name.to_ascii_lowercase();
        if matches!(name.as_str(), "var" | "env" | "attr" | "if") || name.starts_with("--") {
            return Some(format!("{name}()"));
        }
        let mut found = None;
        // The search stops short of the block's end, which is no error here.
        let _ = input.parse_nested_block(|input| -> Parsed<'_, ()> {
            found = substitution(input);
            Ok(())
        });
        if found.is_some() {
            return found;
        }
    }
    None
}

struct Reader {
    scheme: Scheme,
    current: Option<Color>,
    unknown: FirstUnknown,
}

impl Reader {
    fn color<'i>(&self, input: &mut Parser<'i, '_>) -> Parsed<'i, Color> {
        let color = match input.next()?.clone() {
            Token::Hash(digits) | Token::IDHash(digits) => {
                parse_hash_color(digits.as_bytes()).ok().map(|(red, green, blue, alpha)| {
                    let alpha = (f64::from(alpha) * 255.0).round() / 255.0;
                    from_bytes([red, green, blue]).with_alpha(alpha)
                })
            }
            Token::Ident(name) => self.keyword(&name),
            Token::Function(name) => {
                let name = name.to_ascii_lowercase();
                Some(input.parse_nested_block(|input| self.function(&name, input))?)
            }
            _ => None,
        };
        color.ok_or_else(|| invalid(input))
    }

    fn keyword(&self, name: &str) -> Option<Color> {
        let is = |keyword: &str| keyword.eq_ignore_ascii_case(name);
        if let Ok(bytes) = parse_named_color(name) {
            Some(from_bytes(bytes.into()))
        } else if is("transparent") {
            Some(Color::TRANSPARENT)
        } else if is("currentcolor") && self.current.is_some() {
            self.current
        } else if is("currentcolor") || SYSTEM_COLORS.split(' ').any(is) {
            self.unknown.note(name);
            Some(Color::BLACK)
        } else {
            None
        }
    }

    fn function<'i>(&self, name: &str, input: &mut Parser<'i, '_>) -> Parsed<'i, Color> {
        match name {
            "color-mix" => self.mix(input),
            "light-dark" => {
                let light = self.side(Scheme::Light, input)?;
                input.expect_comma()?;
                let dark = self.side(Scheme::Dark, input)?;
                Ok(if self.scheme == Scheme::Light { light } else { dark })
            }
            "contrast-color" => {
                let background = self.color(input)?;
                let ratio = |text: Color| text.wcag_ratio(background);
                let is_dark = ratio(Color::WHITE) >= ratio(Color::BLACK);
                Ok(if is_dark { Color::WHITE } else { Color::BLACK })
            }
            "alpha" => {
                let origin = self.origin(input)?.ok_or_else(|| invalid(input))?;
                input.expect_delim('/')?;
                let channels = [("alpha", origin.alpha())];
                Ok(Color { alpha: opacity(&self.math(&channels), input)?, ..origin })
            }
            _ => self.by_channels(name, input),
        }
    }

    /// One side of `light-dark()`. What the other side does not know does not matter.
    fn side<'i>(&self, scheme: Scheme, input: &mut Parser<'i, '_>) -> Parsed<'i, Color> {
        if scheme == self.scheme {
            return self.color(input);
        }
        Self { unknown: FirstUnknown::default(), ..*self }.color(input)
    }

    fn origin<'i>(&self, input: &mut Parser<'i, '_>) -> Parsed<'i, Option<Color>> {
        if eat_keyword(input, "from") { self.color(input).map(Some) } else { Ok(None) }
    }

    fn math<'a>(&'a self, channels: &'a [(&'static str, f64)]) -> ChannelMath<'a> {
        ChannelMath { channels, unknown: &self.unknown }
    }

    /// `rgb()`, `color()`, and the functions that are named after their space.
    fn by_channels<'i>(&self, name: &str, input: &mut Parser<'i, '_>) -> Parsed<'i, Color> {
        let origin = self.origin(input)?;
        let (space, scale) = match name {
            "rgb" | "rgba" => (Some(Space::Srgb), 255.0),
            "hsla" => (Some(Space::Hsl), 1.0),
            "color" => {
                (Space::from_name(input.expect_ident()?).filter(|it| !it.has_function()), 1.0)
            }
            _ => (Space::from_name(name).filter(|space| space.has_function()), 1.0),
        };
        let space = space.ok_or_else(|| invalid(input))?;
        let mut keywords = Vec::new();
        if let Some(origin) = origin {
            let values = origin.to(space).components().map(|value| value * scale);
            keywords.extend(space.channels().iter().map(|channel| channel.name).zip(values));
            keywords.push(("alpha", origin.alpha()));
        }
        let written = Arguments::parse(&self.math(&keywords), input)?;
        let notation = ColorFunction { space, is_rgb: name.starts_with("rgb"), origin };
        notation.color(&written).ok_or_else(|| invalid(input))
    }

    fn mix<'i>(&self, input: &mut Parser<'i, '_>) -> Parsed<'i, Color> {
        let (space, arc) =
            if eat_keyword(input, "in") { method(input)? } else { (Space::Oklab, HueArc::Shorter) };
        let (first, first_share) = self.mix_operand(input)?;
        input.expect_comma()?;
        let (second, second_share) = self.mix_operand(input)?;

        let rest = |share: Option<f64>| share.map_or(0.5, |share| 1.0 - share);
        let share = second_share.unwrap_or(rest(first_share));
        let total = first_share.unwrap_or(rest(second_share)) + share;
        let mixed =
            first.mix_along(second, if total > 0.0 { share / total } else { 0.5 }, space, arc);
        Ok(if total < 1.0 - f64::EPSILON { mixed.with_alpha(mixed.alpha() * total) } else { mixed })
    }

    /// A colour of a mix and its share, in either order.
    fn mix_operand<'i>(&self, input: &mut Parser<'i, '_>) -> Parsed<'i, (Color, Option<f64>)> {
        let before = input.try_parse(|input| self.share(input)).ok();
        let color = self.color(input)?;
        Ok((color, before.or_else(|| input.try_parse(|input| self.share(input)).ok())))
    }

    /// A literal percentage past its range is invalid; a calculated one is clamped.
    fn share<'i>(&self, input: &mut Parser<'i, '_>) -> Parsed<'i, f64> {
        if let Ok(share) = input.try_parse(Parser::expect_percentage) {
            return (0.0..=1.0)
                .contains(&share)
                .then(|| decimal(share))
                .ok_or_else(|| invalid(input));
        }
        match self.math(&[]).value(input)? {
            Quantity { value, unit: Type::PERCENT } => Ok(finite(value / 100.0).clamp(0.0, 1.0)),
            _ => Err(invalid(input)),
        }
    }
}

/// What follows `in`, up to and with the comma.
fn method<'i>(input: &mut Parser<'i, '_>) -> Parsed<'i, (Space, HueArc)> {
    const ARCS: [(&str, HueArc); 4] = [
        ("shorter", HueArc::Shorter),
        ("longer", HueArc::Longer),
        ("increasing", HueArc::Increasing),
        ("decreasing", HueArc::Decreasing),
    ];
    let space = Space::from_name(input.expect_ident()?).ok_or_else(|| invalid(input))?;
    let has_hue = space.index_of(Role::Hue).is_some();
    let arc = ARCS.into_iter().find(|(name, _)| has_hue && eat_keyword(input, name));
    if arc.is_some() {
        input.expect_ident_matching("hue")?;
    }
    input.expect_comma()?;
    Ok((space, arc.unwrap_or_default().1))
}

fn from_bytes(bytes: [u8; 3]) -> Color {
    Color::srgb(bytes.map(|byte| f64::from(byte) / 255.0))
}
