//! The `::before` or `::after` that lies across an element, behind its text or over it.

use stylescope_cascade::Style;

use super::declared::{declared, has_image};

/// A pseudo-element that paints behind all of its element's text.
pub(super) struct Backdrop<'c> {
    pub(super) style: Style<'c>,
    /// Whether it is above the element's own background. Otherwise it is below that.
    pub(super) is_above: bool,
}

/// The backdrop of an element, if it has one. It fails where one may cover the text, or only a part of it.
pub(super) fn backdrop_of<'c>(host: &Style<'c>) -> Result<Option<Backdrop<'c>>, String> {
    let is = |style: &Style<'_>, name: &str, values: &[&str]| {
        declared(style, name).is_some_and(|it| values.contains(&it.trim()))
    };
    let is_positioned = is(host, "position", &["relative", "absolute", "fixed", "sticky"]);
    // Otherwise it lies across some ancestor, as a stretched link's does.
    if !is_positioned && host.parent().is_some_and(|parent| parent.parent().is_some()) {
        return Ok(None);
    }
    for name in ["::after", "::before"] {
        let Some(style) = host.pseudo_element(name) else { continue };
        let is_there = declared(&style, "content")
            .is_some_and(|it| !matches!(&*it, "none" | "normal"))
            && is(&style, "position", &["absolute", "fixed"])
            && !is(&style, "display", &["none"])
            && !is(&style, "opacity", &["0", "0%"])
            && !is(&style, "visibility", &["hidden"]);
        let has_color = || {
            declared(&style, "background-color")
                .is_some_and(|it| !matches!(&*it, "transparent" | "#0000"))
        };
        if !is_there
            || !(has_color()
                || declared(&style, "background-image").is_some_and(|it| has_image(&it)))
        {
            continue;
        }
        let spans =
            |size: &str, sides: [&str; 2]| match declared(&style, size).filter(|it| it != "auto") {
                Some(size) => size
                    .strip_suffix('%')
                    .and_then(|it| it.parse::<f64>().ok())
                    .is_some_and(|it| it >= 100.0),
                None => sides.iter().all(|side| {
                    declared(&style, side).is_some_and(|it| it != "auto" && !it.ends_with("00%"))
                }),
            };
        // A line, a dot or an icon is beside the text.
        if !(spans("width", ["left", "right"]) && spans("height", ["top", "bottom"])) {
            continue;
        }
        let is_behind = declared(&style, "z-index").is_some_and(|it| it.starts_with('-'));
        let is_moved = ["transform", "scale", "translate", "clip-path", "mask-image"]
            .iter()
            .any(|it| declared(&style, it).is_some_and(|it| it != "none"));
        if !is_behind || is_moved {
            return Err(format!("`{}` paints across it", style.describe()));
        }
        let has_own_context = (is_positioned
            && declared(host, "z-index").is_some_and(|it| it != "auto"))
            || is(host, "isolation", &["isolate"]);
        return Ok(Some(Backdrop { style, is_above: has_own_context }));
    }
    Ok(None)
}
