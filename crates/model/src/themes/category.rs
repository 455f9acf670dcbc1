//! Groups of tokens, by the words in their names.

use crate::words::words;

/// Each group, whether it takes colours, and its words. A token goes in the first that fits.
const BY_WORD: [(&str, bool, &[&str]); 10] = [
    ("shadow", true, &["shadow", "shadows", "elevation"]),
    ("radius", false, &["radius", "radii", "rounded", "corner"]),
    (
        "motion",
        false,
        &["duration", "ease", "easing", "transition", "animation", "animate", "motion", "delay"],
    ),
    ("layer", false, &["z", "zindex", "layer"]),
    ("breakpoint", false, &["breakpoint", "breakpoints"]),
    ("border", true, &["border", "outline", "ring", "stroke", "divider"]),
    ("surface", true, &["surface", "background", "bg", "page", "paper", "canvas"]),
    (
        "type",
        false,
        &["font", "text", "typography", "type", "leading", "tracking", "letter", "weight", "line"],
    ),
    (
        "space",
        false,
        &["space", "spacing", "spacer", "spacers", "gap", "gutter", "padding", "pad", "margin"],
    ),
    ("size", false, &["size", "sizing", "width", "height"]),
];

/// Every group that a token can be in.
pub fn category_names() -> impl Iterator<Item = &'static str> {
    BY_WORD.iter().map(|(name, ..)| *name).chain(["color", "other"])
}

pub(super) fn category_of(name: &str, kind: Option<&str>) -> &'static str {
    let is_color = kind == Some("color");
    let words: Vec<&str> = words(name).collect();
    let has = |wanted: &[&str]| {
        words.iter().any(|word| wanted.iter().any(|it| word.eq_ignore_ascii_case(it)))
    };
    let by_word =
        BY_WORD.iter().find(|(_, takes_colors, words)| (*takes_colors || !is_color) && has(words));
    match (by_word, kind.unwrap_or_default()) {
        (Some((group, ..)), _) => group,
        (None, "color" | "gradient") => "color",
        (None, "duration" | "cubicBezier" | "transition") => "motion",
        (None, "shadow" | "boxShadow") => "shadow",
        (None, "typography" | "fontFamily" | "fontWeight") => "type",
        (None, "dimension") => "size",
        _ if has(&["color", "colors"]) => "color",
        _ => "other",
    }
}
