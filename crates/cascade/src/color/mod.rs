//! CSS colours in every notation, as floats that are never gamut-mapped.
//!
//! ```
//! use stylescope_cascade::color::{Color, Scheme};
//!
//! let mixed: Color = "color-mix(in srgb, red 20%, blue)".parse()?;
//! assert_eq!(mixed.to_string(), "#3300cc");
//!
//! let ink = Color::parse("light-dark(black, hsl(0 0% 100%))", Scheme::Dark)?;
//! assert!(ink.same_as(Color::WHITE));
//! # Ok::<(), stylescope_cascade::color::ColorError>(())
//! ```

mod channels;
mod input;
mod luminance;
mod math;
mod mix;
mod parse;
mod serialize;
mod space;

use std::str::FromStr;

pub use space::Space;

/// Half a step of an 8-bit channel: the error of writing a colour in hex.
const HALF_STEP: f64 = 0.501 / 255.0;

/// Which side of `light-dark()` applies.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Scheme {
    /// The first.
    #[default]
    Light,
    /// The second.
    Dark,
}

/// Why a text gives no colour.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ColorError {
    /// A browser would reject this text.
    #[error("`{0}` is not a CSS colour")]
    Invalid(String),
    /// The colour needs this part of it, such as `currentcolor`, `Canvas` or `var()`, which only a page knows.
    #[error("the colour depends on `{0}`, which only a rendered page can settle")]
    Contextual(String),
}

/// A colour in one [`Space`]. It may lie outside that space's gamut.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Color {
    space: Space,
    /// `None` is CSS's `none`, which takes the other colour's value in a mix.
    components: [Option<f64>; 3],
    alpha: Option<f64>,
}

impl Color {
    /// Opaque white.
    pub const WHITE: Self = Self::srgb([1.0; 3]);
    /// Opaque black.
    pub const BLACK: Self = Self::srgb([0.0; 3]);
    /// Transparent black.
    pub const TRANSPARENT: Self = Self { alpha: Some(0.0), ..Self::BLACK };

    /// A colour with its components in the units that [`Space`] gives, and `None` for `none`.
    pub fn new(space: Space, components: [Option<f64>; 3], alpha: f64) -> Self {
        Self { space, components: components.map(|value| value.map(finite)), alpha: None }
            .with_alpha(alpha)
    }

    /// An opaque sRGB colour, with channels from 0 to 1.
    pub const fn srgb([red, green, blue]: [f64; 3]) -> Self {
        Self {
            space: Space::Srgb,
            components: [Some(red), Some(green), Some(blue)],
            alpha: Some(1.0),
        }
    }

    /// Reads a CSS `<color>`, working out `calc()`, `color-mix()`, relative colours and `light-dark()`.
    pub fn parse(text: &str, scheme: Scheme) -> Result<Self, ColorError> {
        parse::parse(text, scheme, None)
    }

    /// [`parse`](Self::parse), where `currentcolor` is known.
    pub fn parse_with_current(
        text: &str,
        scheme: Scheme,
        current: Self,
    ) -> Result<Self, ColorError> {
        parse::parse(text, scheme, Some(current))
    }

    /// The space that the components are in.
    pub fn space(self) -> Space {
        self.space
    }

    /// The components, with 0 for `none`.
    pub fn components(self) -> [f64; 3] {
        self.components.map(Option::unwrap_or_default)
    }

    /// The opacity, from 0 to 1.
    pub fn alpha(self) -> f64 {
        self.alpha.unwrap_or_default()
    }

    /// This colour with another opacity.
    #[must_use]
    pub fn with_alpha(self, alpha: f64) -> Self {
        Self { alpha: Some(finite(alpha).clamp(0.0, 1.0)), ..self }
    }

    /// The same colour in another space, whether or not its gamut holds it.
    #[must_use]
    pub fn to(self, space: Space) -> Self {
        if space == self.space {
            return self;
        }
        let converted = self.space.convert(space, self.components());
        Self { space, components: converted.map(|value| Some(finite(value))), alpha: self.alpha }
    }

    /// This colour in sRGB, with each channel clipped, as a browser paints it on an sRGB screen.
    #[must_use]
    pub fn clipped(self) -> Self {
        let channels = self.to(Space::Srgb).components();
        Self::srgb(channels.map(|channel| channel.clamp(0.0, 1.0))).with_alpha(self.alpha())
    }

    /// Whether the two are one colour, in any notations: no channel differs by more than hex would round away.
    pub fn same_as(self, other: Self) -> bool {
        let [ours, theirs] = [self, other].map(|color| {
            let [red, green, blue] = color.to(Space::Srgb).components();
            [red, green, blue, color.alpha()]
        });
        ours.iter().zip(theirs).all(|(ours, theirs)| (ours - theirs).abs() <= HALF_STEP)
    }
}

impl FromStr for Color {
    type Err = ColorError;

    /// [`Color::parse`] in the light scheme.
    fn from_str(text: &str) -> Result<Self, ColorError> {
        Self::parse(text, Scheme::Light)
    }
}

/// As CSS ends a calculation: NaN is zero, and an infinity is the largest number.
fn finite(value: f64) -> f64 {
    if value.is_nan() { 0.0 } else { value.clamp(f32::MIN.into(), f32::MAX.into()) }
}
