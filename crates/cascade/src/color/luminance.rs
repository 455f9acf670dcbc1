//! The [WCAG 2 contrast ratio](https://www.w3.org/TR/WCAG22/#dfn-contrast-ratio).

use super::Color;

impl Color {
    /// The ratio of two colours as an sRGB screen shows them, whatever their alpha.
    #[doc(hidden)]
    pub fn wcag_ratio(self, other: Self) -> f64 {
        let [first, second] = [self, other].map(|it| luminance(it.clipped().components()) + 0.05);
        first.max(second) / first.min(second)
    }
}

/// With WCAG's rounded weights rather than sRGB's own, which matters beside a threshold.
fn luminance(channels: [f64; 3]) -> f64 {
    let [red, green, blue] = channels.map(|value| {
        if value <= 0.04045 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) }
    });
    0.2126 * red + 0.7152 * green + 0.0722 * blue
}
