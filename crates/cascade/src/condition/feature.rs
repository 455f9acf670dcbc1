//! Reads a [media feature](https://drafts.csswg.org/mediaqueries/#mq-features): `hover`, `min-width: 40em`, `1px < width`.

use cssparser::Token;

use super::formula::{Comparison, Formula, Test};
use crate::value::component::{self, Component};
use crate::value::math::{Calculator, Context, Quantity};
use crate::value::{grammar, matcher};

/// Relative units in a query use the initial font size.
const FONT_SIZE: f64 = 16.0;

#[derive(Clone, Copy)]
enum FeatureKind {
    /// A range feature, with the grammar of its values.
    Range(&'static str),
    /// With its keywords. A first one of `none` or `no-preference` is false in a Boolean context.
    Discrete(&'static [&'static str]),
    /// A feature with this value on every device that runs Chromium.
    Fixed(f64),
}

fn kind_of(feature: &str) -> Option<FeatureKind> {
    Some(match feature {
        "width" | "height" | "device-width" | "device-height" => FeatureKind::Range("<length>"),
        "aspect-ratio" | "device-aspect-ratio" => FeatureKind::Range("<ratio>"),
        "resolution" => FeatureKind::Range("<resolution [0,∞]>"),
        "-webkit-device-pixel-ratio" => FeatureKind::Range("<number>"),
        "color"
        | "color-index"
        | "monochrome"
        | "horizontal-viewport-segments"
        | "vertical-viewport-segments" => FeatureKind::Range("<integer>"),
        "grid" => FeatureKind::Fixed(0.0),
        "-webkit-transform-3d" => FeatureKind::Fixed(1.0),
        "orientation" => FeatureKind::Discrete(&["portrait", "landscape"]),
        "prefers-color-scheme" => FeatureKind::Discrete(&["light", "dark"]),
        "prefers-reduced-motion" | "prefers-reduced-transparency" => {
            FeatureKind::Discrete(&["no-preference", "reduce"])
        }
        "prefers-contrast" => FeatureKind::Discrete(&["no-preference", "more", "less", "custom"]),
        "forced-colors" => FeatureKind::Discrete(&["none", "active"]),
        "hover" | "any-hover" => FeatureKind::Discrete(&["none", "hover"]),
        "pointer" | "any-pointer" => FeatureKind::Discrete(&["none", "coarse", "fine"]),
        "color-gamut" => FeatureKind::Discrete(&["srgb", "p3", "rec2020"]),
        "dynamic-range" => FeatureKind::Discrete(&["standard", "high"]),
        "update" => FeatureKind::Discrete(&["none", "slow", "fast"]),
        "scripting" => FeatureKind::Discrete(&["none", "initial-only", "enabled"]),
        "overflow-block" => FeatureKind::Discrete(&["none", "scroll", "paged"]),
        "overflow-inline" => FeatureKind::Discrete(&["none", "scroll"]),
        "scan" => FeatureKind::Discrete(&["none", "interlace", "progressive"]),
        "device-posture" => FeatureKind::Discrete(&["continuous", "folded"]),
        "display-mode" => FeatureKind::Discrete(&[
            "browser",
            "fullscreen",
            "minimal-ui",
            "picture-in-picture",
            "standalone",
            "tabbed",
            "window-controls-overlay",
        ]),
        _ => return None,
    })
}

/// A feature that is either so or not, whatever the others are.
pub(super) fn flag(name: &str) -> Formula {
    let comparison = Comparison::Equal;
    Formula::Test(Test { feature: name.into(), keywords: Some(2), comparison, value: 1.0 })
}

/// The formula for what is between a feature's parentheses. Nothing if Chromium does not know it.
pub(super) fn parse(source: &str, items: &[Component<'_>]) -> Option<Formula> {
    match items {
        // A build step puts a query in the place of a custom one.
        [name] if name.ident()?.starts_with("--") => Some(flag(name.ident()?)),
        [name] => boolean(&name.ident()?.to_ascii_lowercase()),
        [name, colon, value @ ..] if colon.token == Token::Colon => {
            plain(source, &name.ident()?.to_ascii_lowercase(), value)
        }
        _ => range(source, items),
    }
}

fn boolean(name: &str) -> Option<Formula> {
    let keywords = match kind_of(name)? {
        FeatureKind::Fixed(value) => return Some(Formula::constant(value > 0.0)),
        FeatureKind::Range(_) => None,
        FeatureKind::Discrete(all @ ["none" | "no-preference", ..]) => u8::try_from(all.len()).ok(),
        FeatureKind::Discrete(_) => return Some(Formula::constant(true)),
    };
    let feature = canonical(name).into();
    Some(Formula::Test(Test { feature, keywords, comparison: Comparison::Greater, value: 0.0 }))
}

fn plain(source: &str, name: &str, value: &[Component<'_>]) -> Option<Formula> {
    let (vendor, bare) =
        name.strip_prefix("-webkit-").map_or(("", name), |bare| ("-webkit-", bare));
    for (prefix, comparison) in [("min-", Comparison::AtLeast), ("max-", Comparison::AtMost)] {
        if let Some(bare) = bare.strip_prefix(prefix) {
            return compare(source, &format!("{vendor}{bare}"), comparison, value);
        }
    }
    match (kind_of(name)?, value) {
        (FeatureKind::Range(_), _) => compare(source, name, Comparison::Equal, value),
        (FeatureKind::Fixed(actual), _) => {
            Some(Formula::constant(number(value)?.total_cmp(&actual).is_eq()))
        }
        (FeatureKind::Discrete(all), [keyword]) => {
            let (_, index) = all.iter().zip(0_u8..).find(|(known, _)| keyword.is(known))?;
            let comparison = match name {
                // A device may have several pointers, and a wider gamut includes the narrower.
                "any-pointer" if index > 0 => return Some(flag(&format!("{name}: {index}"))),
                "color-gamut" | "dynamic-range" => Comparison::AtLeast,
                _ => Comparison::Equal,
            };
            let keywords = u8::try_from(all.len()).ok();
            Some(Formula::Test(Test {
                feature: name.into(),
                keywords,
                comparison,
                value: index.into(),
            }))
        }
        (FeatureKind::Discrete(_), _) => None,
    }
}

fn range(source: &str, items: &[Component<'_>]) -> Option<Formula> {
    let name_in = |items: &[Component<'_>]| match items {
        [name] => name.ident().map(|name| name.to_ascii_lowercase()),
        _ => None,
    };
    let (left, first, rest) = split_at_comparison(items)?;
    let Some((middle, second, right)) = split_at_comparison(rest) else {
        return match name_in(left) {
            Some(name) => compare(source, &name, first, rest),
            None => compare(source, &name_in(rest)?, mirrored(first), left),
        };
    };
    let is_less = |it| matches!(it, Comparison::Less | Comparison::AtMost);
    if is_less(first) != is_less(second) || [first, second].contains(&Comparison::Equal) {
        return None;
    }
    let name = name_in(middle)?;
    let bounds =
        [compare(source, &name, mirrored(first), left)?, compare(source, &name, second, right)?];
    Some(Formula::All(bounds.into()))
}

fn split_at_comparison<'i, 'a>(
    items: &'i [Component<'a>],
) -> Option<(&'i [Component<'a>], Comparison, &'i [Component<'a>])> {
    let at = items.iter().position(|item| matches!(item.token, Token::Delim('<' | '>' | '=')))?;
    let or_equal = items.get(at + 1).is_some_and(|next| next.is_delim('=') && !next.follows_space);
    let (comparison, length) = match (&items[at].token, or_equal) {
        (Token::Delim('<'), true) => (Comparison::AtMost, 2),
        (Token::Delim('<'), false) => (Comparison::Less, 1),
        (Token::Delim('>'), true) => (Comparison::AtLeast, 2),
        (Token::Delim('>'), false) => (Comparison::Greater, 1),
        _ => (Comparison::Equal, 1),
    };
    Some((&items[..at], comparison, &items[at + length..]))
}

fn mirrored(comparison: Comparison) -> Comparison {
    match comparison {
        Comparison::Less => Comparison::Greater,
        Comparison::AtMost => Comparison::AtLeast,
        Comparison::Equal => Comparison::Equal,
        Comparison::AtLeast => Comparison::AtMost,
        Comparison::Greater => Comparison::Less,
    }
}

fn canonical(name: &str) -> &str {
    if name == "-webkit-device-pixel-ratio" { "resolution" } else { name }
}

fn compare(
    source: &str,
    name: &str,
    comparison: Comparison,
    value: &[Component<'_>],
) -> Option<Formula> {
    let FeatureKind::Range(values) = kind_of(name)? else { return None };
    matcher::matches(&grammar::parse(values)?, value).then_some(())?;
    Some(match number(value) {
        Some(value) => Formula::Test(Test {
            feature: canonical(name).into(),
            keywords: None,
            comparison,
            value,
        }),
        None => flag(&format!("{name} {comparison:?} {}", component::text(source, value))),
    })
}

/// A value or a ratio in its canonical unit, unless that depends on a font or the viewport.
fn number(items: &[Component<'_>]) -> Option<f64> {
    let quantity = Calculator::new(&InitialFont).sum(items)?;
    Some(quantity.value).filter(|value| !value.is_nan())
}

/// In a media query, `em` and `rem` are the browser's default font size.
struct InitialFont;

impl Context for InitialFont {
    fn dimension(&self, number: f64, unit: &str) -> Option<Quantity> {
        if unit.eq_ignore_ascii_case("em") || unit.eq_ignore_ascii_case("rem") {
            return Quantity::absolute(number * FONT_SIZE, "px");
        }
        Quantity::absolute(number, unit)
    }
}
