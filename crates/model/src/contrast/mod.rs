//! Pairings of text and background, and their contrast.

mod backdrop;
mod declared;
mod element;
mod found;
mod paint;
mod pairing;
mod pairs;
mod unknown_names;

pub use self::element::{measure_element, measure_style};
pub use self::found::found_measurements;
pub(crate) use self::found::found_pairings;
pub use self::pairing::{Measurement, Pairing};
pub use self::pairs::Pair;
