//! [Interpolation](https://www.w3.org/TR/css-color-4/#interpolation) between two colours.

use super::space::Role;
use super::{Color, Space, finite};

/// The chroma under which Chromium takes a converted LCH or OKLCh colour for grey.
const GREY_CHROMA: f64 = 0.02;
/// The spread of sRGB channels that is only rounding error.
const GREY_SPREAD: f64 = 1e-5;

/// Which way round the wheel a hue goes.
#[derive(Debug, Clone, Copy, Default)]
pub(super) enum HueArc {
    #[default]
    Shorter,
    Longer,
    Increasing,
    Decreasing,
}

impl HueArc {
    /// The signed angle that leads from one hue to another.
    fn signed_angle(self, from: f64, to: f64) -> f64 {
        let direct = to.rem_euclid(360.0) - from.rem_euclid(360.0);
        let other_way = if direct > 0.0 { direct - 360.0 } else { direct + 360.0 };
        let is_direct = match self {
            Self::Shorter => direct.abs() <= 180.0,
            Self::Longer => direct.abs() >= 180.0,
            Self::Increasing => direct >= 0.0,
            Self::Decreasing => direct <= 0.0,
        };
        if is_direct { direct } else { other_way }
    }
}

impl Color {
    /// As `color-mix()` in `space`, with `share` (from 0 to 1) of `other`.
    #[must_use]
    pub fn mix(self, other: Self, share: f64, space: Space) -> Self {
        self.mix_along(other, share, space, HueArc::Shorter)
    }

    pub(super) fn mix_along(self, other: Self, share: f64, space: Space, arc: HueArc) -> Self {
        let (from, to) = (self.ready_to_mix(space), other.ready_to_mix(space));
        let ends = |from: Option<f64>, to: Option<f64>| from.or(to).zip(to.or(from));
        let between = |from: f64, to: f64| from + (to - from) * share;

        let alphas = ends(from.alpha, to.alpha);
        let (from_alpha, to_alpha) = alphas.unwrap_or((1.0, 1.0));
        let alpha = between(from_alpha, to_alpha);
        let hue = space.index_of(Role::Hue);
        let components = std::array::from_fn(|index| {
            let (from, to) = ends(from.components[index], to.components[index])?;
            Some(finite(if hue == Some(index) {
                (from + arc.signed_angle(from, to) * share).rem_euclid(360.0)
            } else {
                between(from * from_alpha, to * to_alpha) / alpha
            }))
        });
        Self { space, components, alpha: alphas.map(|_| finite(alpha).clamp(0.0, 1.0)) }
    }

    /// This colour in `space`, missing what it missed before, and the hue if that is powerless.
    fn ready_to_mix(self, space: Space) -> Self {
        if space == self.space {
            return self;
        }
        let mut converted = self.to(space);
        if let Some(hue) = space.index_of(Role::Hue)
            && converted.is_grey()
        {
            converted.components[hue] = None;
        }
        for (channel, value) in self.space.channels().iter().zip(self.components) {
            if let (None, Some(index)) = (value, space.index_of(channel.role)) {
                converted.components[index] = None;
            }
        }
        converted
    }

    fn is_grey(self) -> bool {
        if matches!(self.space, Space::Lch | Space::Oklch) {
            return self.components()[1] <= GREY_CHROMA;
        }
        let [red, green, blue] = self.to(Space::Srgb).components();
        red.max(green).max(blue) - red.min(green).min(blue) < GREY_SPREAD
    }
}
