//! One foreground on one background, measured or not.

use serde::Serialize;
use stylescope_cascade::Style;
use stylescope_project::doubt::Doubts;
use stylescope_project::{Code, Diagnostic, Location};
use stylescope_theme::color::{Color, ColorError, Scheme};
use stylescope_theme::contrast::{Contrast, Level, composite, suggest};

/// The contrast of some text on its background.
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Pairing {
    /// `FOREGROUND on BACKGROUND`, a selector, or refract's label.
    pub label: String,
    /// The theme whose values these are, where one was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub theme: Option<String>,
    /// The media query or the place under which the element has these colours, where it has others too.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub when: Option<String>,
    /// The text's colour, as CSS.
    pub foreground: String,
    /// The background's colour, as CSS.
    pub background: String,
    /// The WCAG 2 ratio, unrounded.
    pub ratio: f64,
    /// The highest level that the ratio meets.
    pub level: Level,
    /// Whether that is the level that was asked for, or more, and no doubt reaches the colours.
    pub pass: bool,
    /// Whether it is a disabled control, which WCAG exempts, so that it passes at any ratio.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub exempt: bool,
    /// What was not read, or is a guess, and could change the colours.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub doubt: Option<String>,
    /// APCA's signed Lc, as advice.
    pub apca: f64,
    /// The nearest foreground that passes, where this one does not and some colour would.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub suggestion: Option<String>,
    /// Whether the background is translucent, so that the figures hold only where the page behind it is white.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub assumes_white: bool,
    /// For an element, the states and contexts in which it has other colours than were measured.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub differs_when: Vec<String>,
    /// Where the foreground is written.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<Location>,
    #[serde(skip)]
    colors: [Color; 2],
    #[serde(skip)]
    doubts: Doubts,
}

impl Pairing {
    /// A pairing that is judged by AA, and has no suggestion yet.
    pub(super) fn new(label: &str, colors: [Color; 2], source: Option<Location>) -> Self {
        let [foreground, background] = colors;
        let contrast = Contrast::of(foreground, background);
        Self {
            label: label.to_owned(),
            theme: None,
            when: None,
            exempt: false,
            foreground: foreground.to_string(),
            background: background.to_string(),
            ratio: contrast.ratio,
            level: contrast.level,
            pass: contrast.passes(Level::Aa),
            apca: contrast.apca,
            suggestion: None,
            assumes_white: background.alpha() < 1.0,
            differs_when: Vec::new(),
            source,
            colors,
            doubt: None,
            doubts: Doubts::default(),
        }
    }

    /// The same pairing, of an element that may be disabled.
    pub(super) fn of_element(self, style: &Style<'_>, when: Option<&str>) -> Self {
        let exempt = style.is_disabled();
        Self { exempt, pass: self.pass || exempt, when: when.map(str::to_owned), ..self }
    }

    /// Its label, with any condition.
    #[doc(hidden)]
    pub fn full_label(&self) -> String {
        self.when
            .as_ref()
            .map_or_else(|| self.label.clone(), |when| format!("{} {when}", self.label))
    }

    /// Whether it is known or seen to miss the `wanted` level.
    #[doc(hidden)]
    pub fn is_below(&self, wanted: Level) -> bool {
        self.level < wanted && !self.exempt
    }

    /// The same pairing, with the doubts that reach its colours.
    pub(super) fn doubting(mut self, doubts: impl IntoIterator<Item = Diagnostic>) -> Self {
        self.doubts = self.doubts.with(doubts);
        self.doubt = self.doubts.sentence();
        self
    }

    /// The doubts that reach its colours.
    #[doc(hidden)]
    pub fn doubts(&self) -> &Doubts {
        &self.doubts
    }

    /// Reads two CSS values as colours.
    pub(super) fn of_values(
        label: &str,
        [foreground, background]: [&str; 2],
        scheme: Scheme,
        source: Option<Location>,
    ) -> Measurement {
        let colors = Color::parse(foreground, scheme)
            .and_then(|text| Ok([text, Color::parse_with_current(background, scheme, text)?]));
        match colors {
            Ok(colors) => Ok(Self::new(label, colors, source)),
            Err(error) => Err(no_color(label, &error, source.as_ref())),
        }
    }

    /// Holds it against the `wanted` level, and suggests a colour if it falls short.
    pub fn judge(&mut self, wanted: Level) {
        let [foreground, background] = self.colors;
        self.pass = self.exempt || self.doubts.verdict(self.is_below(wanted)).is_ok();
        self.suggestion = self
            .is_below(wanted)
            .then(|| suggest(foreground, background, wanted))
            .flatten()
            .map(Color::to_hex);
    }

    /// The ratio as `4.49:1`. It is rounded down, so that it never seems to reach a level that it misses.
    #[doc(hidden)]
    pub fn rounded_ratio(&self) -> String {
        format!("{:.2}:1", (self.ratio * 100.0 + 1e-9).floor() / 100.0)
    }

    /// The red, green and blue that a screen shows for the text, and for the background.
    #[doc(hidden)]
    pub fn painted(&self) -> [[u8; 3]; 2] {
        let background = composite(self.colors[1], Color::WHITE);
        [composite(self.colors[0], background), background].map(|color| {
            let [red, green, blue, _] = color.to_rgba8();
            [red, green, blue]
        })
    }
}

/// An element's measurements at each width, less those that repeat an earlier one.
pub(super) fn distinct(measurements: impl Iterator<Item = Measurement>) -> Vec<Measurement> {
    let mut kept: Vec<Measurement> = Vec::new();
    for measurement in measurements {
        let colors = |it: &Measurement| it.as_ref().ok().map(|it| it.colors);
        if kept.iter().all(|other| colors(other) != colors(&measurement)) {
            kept.push(measurement);
        }
    }
    kept
}

/// A pairing, or why it has no ratio.
pub type Measurement = Result<Pairing, Diagnostic>;

fn no_color(label: &str, error: &ColorError, source: Option<&Location>) -> Diagnostic {
    let mut diagnostic = unmeasured(label, &error.to_string(), source);
    if matches!(error, ColorError::Invalid(_)) {
        diagnostic.code = Code::InvalidValue.into();
    }
    diagnostic
}

pub(super) fn unmeasured(label: &str, reason: &str, source: Option<&Location>) -> Diagnostic {
    let reason = reason.trim_end_matches('.');
    let diagnostic =
        Diagnostic::of(Code::UnknownContrast, format!("`{label}` was not measured: {reason}."))
            .about([label]);
    match source {
        Some(source) => diagnostic.at(source),
        None => diagnostic,
    }
}
