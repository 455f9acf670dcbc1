//! Lengths in pixels.

/// A browser's default font size.
pub(super) const REM: f64 = 16.0;

/// To the ten decimals that Sass keeps, and with no negative zero.
pub(super) fn rounded(number: f64) -> f64 {
    (number * 1e10).round() / 1e10 + 0.0
}

pub(super) fn same(one: f64, other: f64) -> bool {
    (one - other).abs() < 1e-6
}

/// Whether a CSS length is that many pixels.
pub(super) fn measures(length: &str, px: f64) -> bool {
    pixels(length).is_some_and(|found| same(found, px))
}

/// The pixels of a length in `px` or `rem`.
pub(super) fn pixels(length: &str) -> Option<f64> {
    match length.strip_suffix("rem") {
        Some(number) => Some(number.parse::<f64>().ok()? * REM),
        None => length.strip_suffix("px").or((length == "0").then_some(length))?.parse().ok(),
    }
}
