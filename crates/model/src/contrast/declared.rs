//! The values that an element's own declarations give it.

use stylescope_cascade::Style;
use stylescope_cascade::value::WideKeyword;

/// Whether any layer of a `background-image` is more than `none`.
pub(super) fn has_image(layers: &str) -> bool {
    !layers.split(',').all(|layer| layer.trim().eq_ignore_ascii_case("none"))
}

/// What an element's own declaration gives a property that is not inherited.
pub(super) fn declared(style: &Style<'_>, name: &str) -> Option<String> {
    let value = style.own_value(name)?.value.ok()?;
    match WideKeyword::parse(&value) {
        None => Some(value),
        Some(WideKeyword::Inherit) => declared(&style.parent()?, name),
        Some(_) => None,
    }
}
