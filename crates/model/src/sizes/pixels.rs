//! Lengths in pixels, which for `rem` depends on the root's font size.

use stylescope_cascade::condition::Environment;
use stylescope_cascade::value::math::{self, Quantity, Type};
use stylescope_cascade::{Cascade, Query};
use stylescope_project::Diagnostic;
use stylescope_theme::same_value;

use crate::themes::page_styles;
use crate::{Context, Error};

/// A browser's default font size.
const MEDIUM: f64 = 16.0;

/// The sizes of the keywords in Chromium, at that default.
const KEYWORDS: [(&str, f64); 12] = [
    ("xx-small", 9.0),
    ("x-small", 10.0),
    ("small", 13.0),
    ("medium", MEDIUM),
    ("large", 18.0),
    ("x-large", 24.0),
    ("xx-large", 32.0),
    ("xxx-large", 48.0),
    ("initial", MEDIUM),
    ("inherit", MEDIUM),
    ("unset", MEDIUM),
    ("revert", MEDIUM),
];

/// The widths at which the root's font size is compared, a laptop's first.
const WIDTHS: [f64; 4] = [1280.0, 360.0, 768.0, 1920.0];

/// What one `rem` is in the application.
#[derive(Debug, Clone, PartialEq)]
pub struct RootFont {
    /// In pixels, on a laptop's screen. Where it cannot be told, a browser's default.
    pub px: f64,
    /// Whether it is known, and the same at every width.
    pub is_fixed: bool,
    /// What kept the application's sheets from being read.
    pub diagnostics: Vec<Diagnostic>,
}

/// The font size of the application's root element.
pub fn root_font(context: &Context) -> Result<RootFont, Error> {
    let page = page_styles(context, None)?;
    let sizes = WIDTHS.map(|width| font_size_at(&page.cascade, width));
    let is_fixed = sizes.iter().all(|size| size.is_some() && *size == sizes[0]);
    Ok(RootFont { px: sizes[0].unwrap_or(MEDIUM), is_fixed, diagnostics: page.diagnostics.clone() })
}

fn font_size_at(cascade: &Cascade, width: f64) -> Option<f64> {
    let mut environment = Environment::default();
    environment.width = Some(width);
    let style = cascade.style(&Query::root().with_environment(environment)).ok()?;
    let Some(declared) = style.value("font-size") else { return Some(MEDIUM) };
    let value = declared.value.ok()?;
    if let Some((_, px)) = KEYWORDS.iter().find(|(word, _)| value.eq_ignore_ascii_case(word)) {
        return Some(*px);
    }
    Units { rem: MEDIUM, width: Some(width) }.pixels(&value).filter(|px| *px > 0.0)
}

/// What relative units come to.
struct Units {
    rem: f64,
    /// The viewport's, where the root's own font size is worked out. There `em` and `%` are known too.
    width: Option<f64>,
}

impl Units {
    fn pixels(&self, value: &str) -> Option<f64> {
        let Quantity { value, unit } = math::evaluate(value, self)?;
        (value.is_finite() && (unit == Type::LENGTH || (unit == Type::NUMBER && value == 0.0)))
            .then_some(value)
    }
}

impl math::Context for Units {
    fn dimension(&self, number: f64, unit: &str) -> Option<Quantity> {
        let size = match (&*unit.to_ascii_lowercase(), self.width) {
            ("rem", _) | ("em", Some(_)) => self.rem,
            ("vw", Some(width)) => width / 100.0,
            _ => return Quantity::absolute(number, unit),
        };
        Some(Quantity { value: number * size, unit: Type::LENGTH })
    }

    fn percentage(&self, value: f64) -> Option<Quantity> {
        self.dimension(value / 100.0, "em")
    }
}

impl RootFont {
    /// Whether it is a browser's default.
    pub fn is_default(&self) -> bool {
        same(self.px, MEDIUM)
    }

    /// The pixels of a value that is one absolute length, or one in `rem`.
    pub fn pixels(&self, value: &str) -> Option<f64> {
        Units { rem: self.px, width: None }.pixels(value)
    }

    /// Whether a value is one length, of that many pixels.
    pub(super) fn measures(&self, value: &str, px: f64) -> bool {
        self.pixels(value).is_some_and(|found| same(found, px))
    }

    /// Whether a value is this length, in any unit.
    pub fn equates(&self, value: &str, length: &str) -> bool {
        self.pixels(length).map_or_else(|| same_value(value, length), |px| self.measures(value, px))
    }

    /// Whether a length is among the parts of a value, in any unit: `16px` is in `0 1rem`.
    pub fn holds(&self, value: &str, length: &str) -> bool {
        let mut depth = 0;
        let mut parts = value.split(|letter: char| {
            depth += i32::from(letter == '(') - i32::from(letter == ')');
            depth == 0 && (letter.is_whitespace() || matches!(letter, ',' | '/'))
        });
        parts.any(|part| !part.is_empty() && self.equates(part, length))
    }
}

/// To the ten decimals that Sass keeps, and with no negative zero.
pub fn rounded(number: f64) -> f64 {
    (number * 1e10).round() / 1e10 + 0.0
}

/// Whether two sizes differ by no more than rounding.
pub fn same(one: f64, other: f64) -> bool {
    (one - other).abs() < 1e-6
}
