//! How readable one colour is on another: WCAG 2, and APCA as advice.
//!
//! ```
//! use stylescope_theme::color::Color;
//! use stylescope_theme::contrast::{Contrast, Level, suggest};
//!
//! let grey: Color = "#888".parse()?;
//! assert_eq!(Contrast::of(grey, Color::WHITE).level, Level::AaLarge);
//!
//! let darker = suggest(grey, Color::WHITE, Level::Aa);
//! assert_eq!(darker.map(Color::to_hex).as_deref(), Some("#767676"));
//! # Ok::<(), stylescope_theme::color::ColorError>(())
//! ```

mod apca;
mod names;
mod suggestion;

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::color::Color;
pub use names::pair_by_name;
pub use suggestion::suggest;

/// The highest WCAG 2 criterion that a ratio meets.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Level {
    /// Under 3.
    #[serde(rename = "fail")]
    Fail,
    /// At least 3: enough for large text.
    #[serde(rename = "AA-large")]
    AaLarge,
    /// At least 4.5.
    #[serde(rename = "AA")]
    Aa,
    /// At least 7.
    #[serde(rename = "AAA")]
    Aaa,
}

impl Level {
    /// The level of a ratio, which is not rounded first.
    pub fn of(ratio: f64) -> Self {
        [Self::Aaa, Self::Aa, Self::AaLarge]
            .into_iter()
            .find(|level| ratio >= level.min_ratio())
            .unwrap_or(Self::Fail)
    }

    /// The lowest ratio that has this level.
    pub fn min_ratio(self) -> f64 {
        match self {
            Self::Fail => 1.0,
            Self::AaLarge => 3.0,
            Self::Aa => 4.5,
            Self::Aaa => 7.0,
        }
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Fail => "fail",
            Self::AaLarge => "AA-large",
            Self::Aa => "AA",
            Self::Aaa => "AAA",
        })
    }
}

/// The contrast of text on a background.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Contrast {
    /// The [WCAG 2 ratio](https://www.w3.org/TR/WCAG22/#dfn-contrast-ratio), from 1 to 21.
    pub ratio: f64,
    /// The level of the ratio.
    pub level: Level,
    /// APCA's lightness contrast, Lc: positive for dark text on light, negative for light on dark.
    pub apca: f64,
}

impl Contrast {
    /// The contrast of the two as they are painted: the background on white, and the foreground on that.
    pub fn of(foreground: Color, background: Color) -> Self {
        let background = composite(background, Color::WHITE);
        let text = composite(foreground, background);
        let ratio = text.wcag_ratio(background);
        let apca = apca::lightness_contrast(text.components(), background.components());
        Self { ratio, level: Level::of(ratio), apca }
    }

    /// Whether it reaches `level`.
    pub fn passes(self, level: Level) -> bool {
        self.level >= level
    }
}

/// `top` painted over `backdrop`, in sRGB. Both are clipped first.
pub fn composite(top: Color, backdrop: Color) -> Color {
    let shown = backdrop.alpha() * (1.0 - top.alpha());
    let alpha = top.alpha() + shown;
    if alpha <= 0.0 {
        return backdrop.clipped();
    }
    let [above, below] = [top, backdrop].map(|color| color.clipped().components());
    let channel = |index: usize| (above[index] * top.alpha() + below[index] * shown) / alpha;
    Color::srgb(std::array::from_fn(channel)).with_alpha(alpha)
}
