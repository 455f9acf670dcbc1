//! Tokens Studio: its types, and the values that `@tokens-studio/sd-transforms` gives them.

mod expression;
mod modifier;
mod sets;

pub(super) use self::sets::{is_single_file, read_folder, read_single_file};
use super::document::{WrittenToken, standard_kind};
use super::tree::{Json, finite};
use super::{primitive, render};
use crate::color::Color;

/// Whether only Tokens Studio would write this token.
pub(super) fn is_studio_only(definition: &WrittenToken) -> bool {
    let kind = definition.kind.as_ref().or(definition.group_kind.as_ref());
    let text = definition.value.as_text().unwrap_or_default();
    let is_sum = || {
        !text.contains("calc(")
            && text.split('}').skip(1).any(|rest| rest.trim_start().starts_with(['*', '/', '+']))
    };
    definition.modifier.is_some()
        || kind.is_some_and(|kind| match &**kind {
            "fontFamilies" | "fontWeights" | "fontSizes" | "lineHeights" | "boxShadow" => true,
            "spacing" | "sizing" | "borderRadius" | "borderWidth" => is_sum(),
            "color" => text.starts_with("rgba({") && text.matches(',').count() == 1,
            _ => false,
        })
}

/// A value whose references are filled in, with its arithmetic done and its units added.
pub(super) fn transform(kind: Option<&str>, json: &Json, modifier: Option<&Json>) -> Json {
    let value = transform_as(kind.unwrap_or_default(), json);
    let color = modifier.filter(|_| kind == Some("color")).and_then(|modifier| {
        modifier::apply(primitive::color(&value).ok()?.parse().ok()?, modifier)
    });
    color.map_or(value, Json::from)
}

fn transform_as(kind: &str, json: &Json) -> Json {
    let Some(text) = render::scalar(json) else {
        if !matches!(standard_kind(kind), "typography" | "border" | "shadow") {
            return json.clone();
        }
        return json.map(|key, part| transform_as(key.map_or(kind, kind_of_part), part));
    };
    let text = if kind == "color" { text } else { calculate(&text) };
    let share =
        text.strip_suffix('%').and_then(finite).map(|percent| round_to(percent / 100.0, 10));
    match (kind, standard_kind(kind), share) {
        ("letterSpacing", _, Some(share)) => format!("{share}em"),
        (_, "opacity" | "lineHeight", Some(share)) => share.to_string(),
        (_, "dimension", _) => with_pixels(&text),
        (_, "fontWeight", _) => font_weight(&text),
        (_, "color", _) => with_alpha(&text),
        _ => text,
    }
    .into()
}

fn kind_of_part(key: &str) -> &str {
    match key {
        "x" | "y" | "offsetX" | "offsetY" | "blur" | "spread" | "width" => "dimension",
        other => other,
    }
}

fn round_to(number: f64, digits: i32) -> f64 {
    let scale = 10f64.powi(digits);
    (number * scale).round() / scale + 0.0
}

/// Works out each of the space-separated values in `text` that is arithmetic.
fn calculate(text: &str) -> String {
    let mut values: Vec<std::ops::Range<usize>> = Vec::new();
    let (mut start, mut depth, mut is_open) = (0, 0_usize, false);
    for word in text.split(' ') {
        let is_operator = matches!(word, "+" | "-" | "*" | "/" | "^");
        let continues = depth > 0 || is_open || is_operator || word.is_empty();
        let end = start + word.len();
        match values.last_mut().filter(|_| continues) {
            Some(value) => value.end = end,
            None => values.push(start..end),
        }
        depth = (depth + word.matches('(').count()).saturating_sub(word.matches(')').count());
        is_open = is_operator || (is_open && word.is_empty());
        start = end + 1;
    }
    let value = |range| {
        let written: &str = &text[range];
        match expression::evaluate(written).filter(|_| finite(written).is_none()) {
            Some((number, unit)) => format!("{}{unit}", round_to(number, 4)),
            None => written.to_owned(),
        }
    };
    values.into_iter().map(value).collect::<Vec<_>>().join(" ")
}

fn with_pixels(text: &str) -> String {
    if text.contains('(') {
        return text.to_owned();
    }
    let length = |word: &str| match finite(word) {
        Some(number) if number != 0.0 => format!("{word}px"),
        _ => word.to_owned(),
    };
    text.split(' ').map(length).collect::<Vec<_>>().join(" ")
}

/// `Bold Italic` as `700 italic`.
fn font_weight(text: &str) -> String {
    let name = text.to_lowercase();
    let styled = ["italic", "oblique"].map(|style| Some((name.strip_suffix(style)?.trim(), style)));
    let number = |name: &str| primitive::weight_named(name).map(|weight| weight.to_string());
    match styled.into_iter().flatten().next() {
        Some(("", style)) => format!("400 {style}"),
        Some((weight, style)) => format!("{} {style}", number(weight).as_deref().unwrap_or(weight)),
        None => number(&name).unwrap_or_else(|| name.clone()),
    }
}

/// Rewrites each `rgba(#rrggbb, alpha)`, which CSS does not have.
fn with_alpha(text: &str) -> String {
    let rewrite = |call: &str| {
        let (arguments, rest) = call.split_once(')')?;
        let (color, alpha) = arguments.split_once(',')?;
        let channels = color.trim().parse::<Color>().ok()?.clipped().components();
        let [red, green, blue] = channels.map(|channel| round_to(channel * 255.0, 4));
        Some(format!("{red}, {green}, {blue}, {}){rest}", alpha.trim()))
    };
    let mut pieces = text.split("rgba(");
    let first = pieces.next().map(str::to_owned);
    let calls = pieces.map(|call| rewrite(call).unwrap_or_else(|| call.to_owned()));
    first.into_iter().chain(calls).collect::<Vec<_>>().join("rgba(")
}
