//! The colour spaces of CSS, their channels, and conversion between them.

use ::color::ColorSpaceTag as Tag;

/// A colour space. RGB and XYZ components run from 0 to 1, and hues are in degrees.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Space {
    /// `srgb`, which hex, names and `rgb()` are in.
    Srgb,
    /// `srgb-linear`.
    SrgbLinear,
    /// `display-p3`.
    DisplayP3,
    /// `display-p3-linear`.
    DisplayP3Linear,
    /// `a98-rgb`.
    A98Rgb,
    /// `prophoto-rgb`.
    ProphotoRgb,
    /// `rec2020`.
    Rec2020,
    /// `xyz-d50`.
    XyzD50,
    /// `xyz-d65`, or `xyz`.
    XyzD65,
    /// `lab`, with lightness from 0 to 100.
    Lab,
    /// `lch`, with lightness from 0 to 100.
    Lch,
    /// `oklab`, with lightness from 0 to 1.
    Oklab,
    /// `oklch`, with lightness from 0 to 1.
    Oklch,
    /// `hsl`, with saturation and lightness from 0 to 100.
    Hsl,
    /// `hwb`, with whiteness and blackness from 0 to 100.
    Hwb,
}

/// What a component measures. Components with one role are
/// [analogous](https://www.w3.org/TR/css-color-4/#analogous-components).
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Red,
    Green,
    Blue,
    Lightness,
    Colorfulness,
    Hue,
    OpponentA,
    OpponentB,
    Whiteness,
    Blackness,
}

/// One component of a space.
#[derive(Debug, Clone, Copy)]
pub(super) struct Channel {
    /// Its keyword in a relative colour.
    pub(super) name: &'static str,
    pub(super) role: Role,
    /// What `100%` stands for.
    pub(super) full: f64,
}

impl Space {
    const ALL: [Self; 15] = [
        Self::Srgb,
        Self::SrgbLinear,
        Self::DisplayP3,
        Self::DisplayP3Linear,
        Self::A98Rgb,
        Self::ProphotoRgb,
        Self::Rec2020,
        Self::XyzD50,
        Self::XyzD65,
        Self::Lab,
        Self::Lch,
        Self::Oklab,
        Self::Oklch,
        Self::Hsl,
        Self::Hwb,
    ];

    /// The space that CSS and DTCG call `name`, in any case.
    pub fn from_name(name: &str) -> Option<Self> {
        let name = if name.eq_ignore_ascii_case("xyz") { "xyz-d65" } else { name };
        Self::ALL.into_iter().find(|space| space.name().eq_ignore_ascii_case(name))
    }

    /// Its name in CSS.
    pub fn name(self) -> &'static str {
        match self {
            Self::Srgb => "srgb",
            Self::SrgbLinear => "srgb-linear",
            Self::DisplayP3 => "display-p3",
            Self::DisplayP3Linear => "display-p3-linear",
            Self::A98Rgb => "a98-rgb",
            Self::ProphotoRgb => "prophoto-rgb",
            Self::Rec2020 => "rec2020",
            Self::XyzD50 => "xyz-d50",
            Self::XyzD65 => "xyz-d65",
            Self::Lab => "lab",
            Self::Lch => "lch",
            Self::Oklab => "oklab",
            Self::Oklch => "oklch",
            Self::Hsl => "hsl",
            Self::Hwb => "hwb",
        }
    }

    /// Whether a function of its own name writes it, rather than `color()`.
    pub(super) fn has_function(self) -> bool {
        matches!(self, Self::Lab | Self::Lch | Self::Oklab | Self::Oklch | Self::Hsl | Self::Hwb)
    }

    pub(super) fn channels(self) -> [Channel; 3] {
        use Role::{
            Blackness, Blue, Colorfulness, Green, Hue, Lightness, OpponentA, OpponentB, Red,
            Whiteness,
        };
        let hue = ("h", Hue, 360.0);
        let channels = match self {
            Self::XyzD50 | Self::XyzD65 => [("x", Red, 1.0), ("y", Green, 1.0), ("z", Blue, 1.0)],
            Self::Lab => {
                [("l", Lightness, 100.0), ("a", OpponentA, 125.0), ("b", OpponentB, 125.0)]
            }
            Self::Lch => [("l", Lightness, 100.0), ("c", Colorfulness, 150.0), hue],
            Self::Oklab => [("l", Lightness, 1.0), ("a", OpponentA, 0.4), ("b", OpponentB, 0.4)],
            Self::Oklch => [("l", Lightness, 1.0), ("c", Colorfulness, 0.4), hue],
            Self::Hsl => [hue, ("s", Colorfulness, 100.0), ("l", Lightness, 100.0)],
            Self::Hwb => [hue, ("w", Whiteness, 100.0), ("b", Blackness, 100.0)],
            _ => [("r", Red, 1.0), ("g", Green, 1.0), ("b", Blue, 1.0)],
        };
        channels.map(|(name, role, full)| Channel { name, role, full })
    }

    pub(super) fn index_of(self, role: Role) -> Option<usize> {
        self.channels().iter().position(|channel| channel.role == role)
    }

    #[expect(clippy::cast_possible_truncation, reason = "browsers convert in single precision too")]
    pub(super) fn convert(self, target: Self, components: [f64; 3]) -> [f64; 3] {
        let mut components = components.map(|value| value as f32);
        // The `color` crate has no linear Display P3, but that space's transfer function is sRGB's.
        if self == Self::DisplayP3Linear {
            components = Tag::LinearSrgb.convert(Tag::Srgb, components);
        }
        components = self.tag().convert(target.tag(), components);
        if target == Self::DisplayP3Linear {
            components = Tag::Srgb.convert(Tag::LinearSrgb, components);
        }
        components.map(f64::from)
    }

    fn tag(self) -> Tag {
        match self {
            Self::Srgb => Tag::Srgb,
            Self::SrgbLinear => Tag::LinearSrgb,
            Self::DisplayP3 | Self::DisplayP3Linear => Tag::DisplayP3,
            Self::A98Rgb => Tag::A98Rgb,
            Self::ProphotoRgb => Tag::ProphotoRgb,
            Self::Rec2020 => Tag::Rec2020,
            Self::XyzD50 => Tag::XyzD50,
            Self::XyzD65 => Tag::XyzD65,
            Self::Lab => Tag::Lab,
            Self::Lch => Tag::Lch,
            Self::Oklab => Tag::Oklab,
            Self::Oklch => Tag::Oklch,
            Self::Hsl => Tag::Hsl,
            Self::Hwb => Tag::Hwb,
        }
    }
}
