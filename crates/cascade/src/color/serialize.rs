//! Colours as CSS text.

use std::fmt;

use super::{Color, Space};

impl Color {
    /// `#rrggbb`, or `#rrggbbaa` if it is translucent: the nearest that hex has to the [clipped](Self::clipped) colour.
    pub fn to_hex(self) -> String {
        let [red, green, blue, alpha] = self.to_rgba8();
        let alpha = if alpha == u8::MAX { String::new() } else { format!("{alpha:02x}") };
        format!("#{red:02x}{green:02x}{blue:02x}{alpha}")
    }

    /// The [clipped](Self::clipped) red, green, blue and alpha, in 8 bits each.
    #[expect(
        clippy::cast_possible_truncation,
        clippy::cast_sign_loss,
        reason = "each is in 0..=255"
    )]
    pub fn to_rgba8(self) -> [u8; 4] {
        let [red, green, blue] = self.clipped().components();
        [red, green, blue, self.alpha()].map(|value| (value * 255.0).round() as u8)
    }
}

/// The colour in its own space, to six decimals: hex where that is exact, else its function.
impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_byte = |value: f64| (value * 255.0 - (value * 255.0).round()).abs() < 1e-4;
        let is_rgb = self.space == Space::Srgb
            && self.components().iter().all(|value| (0.0..=1.0).contains(value));
        let is_opaque = self.alpha() >= 1.0;
        if is_rgb && is_opaque && self.components.iter().all(|value| value.is_some_and(is_byte)) {
            return f.write_str(&self.to_hex());
        }

        let name = self.space.name();
        match self.space {
            _ if is_rgb => f.write_str("rgb(")?,
            space if space.has_function() => write!(f, "{name}(")?,
            _ => write!(f, "color({name} ")?,
        }
        // Single precision, in which numbers are read, has four good decimals in 255.
        let scaled = |value: f64| if is_rgb { (value * 255e4).round() / 1e4 } else { value };
        let unit = if matches!(self.space, Space::Hsl | Space::Hwb) { "%" } else { "" };
        let [first, second, third] = self.components.map(|value| value.map(scaled));
        write!(f, "{} {} {}", number(first, ""), number(second, unit), number(third, unit))?;
        if !is_opaque {
            write!(f, " / {}", number(self.alpha, ""))?;
        }
        f.write_str(")")
    }
}

fn number(value: Option<f64>, unit: &str) -> String {
    // Adding zero turns -0 into 0.
    value.map_or("none".to_owned(), |value| format!("{}{unit}", (value * 1e6).round() / 1e6 + 0.0))
}
