//! A resolved value as CSS text, by its type.

use std::collections::BTreeMap;
use stylescope_project::suggest;

use super::document::{Dialect, standard_kind};
use super::primitive::{self, Rendered};
use super::tree::Json;

/// The parts of a typography token that its text shows, in the order of the `font` shorthand.
const FONT_PARTS: [&str; 6] =
    ["fontStyle", "fontVariant", "fontWeight", "fontSize", "lineHeight", "fontFamily"];

/// The types of DTCG.
const KINDS: &str = "color dimension fontFamily fontWeight duration cubicBezier number strokeStyle border transition shadow gradient typography";

/// Those that Figma, Terrazzo, Tokens Studio and Style Dictionary add.
const KINDS_OF_TOOLS: &str = "asset boolean composition content fontStyle html lineHeight link opacity other percentage size string text textCase textDecoration time";

fn is_known_kind(kind: &str) -> bool {
    kind.starts_with("custom-")
        || KINDS.split(' ').chain(KINDS_OF_TOOLS.split(' ')).any(|known| known == kind)
}

pub(super) fn css(kind: Option<&str>, json: &Json, dialect: Dialect) -> Rendered {
    let kind = kind.map(standard_kind);
    if let Some(kind) = kind.filter(|kind| dialect == Dialect::Dtcg && !is_known_kind(kind)) {
        let near = suggest::nearest(kind, KINDS.split(' '));
        return Err(format!("there is no `$type` `{kind}`.{}", suggest::did_you_mean(&near))
            .trim_end_matches('.')
            .to_owned());
    }
    if dialect != Dialect::Dictionary {
        return typed(kind, json, dialect);
    }
    // Style Dictionary leaves the meaning of a value to its transforms, which read more than CSS does.
    match (kind, scalar(json)) {
        (Some("color"), Some(text)) if !text.bytes().all(|byte| byte.is_ascii_hexdigit()) => {
            primitive::color(json)
        }
        (_, Some(text)) => Ok(text),
        _ => typed(kind, json, dialect).or_else(|_| Ok(plain(json))),
    }
}

fn typed(kind: Option<&str>, json: &Json, dialect: Dialect) -> Rendered {
    let is_gradient = || json.as_text().is_some_and(|text| text.contains("-gradient("));
    let is_studio = dialect == Dialect::Studio;
    let composite = |render: fn(&Json) -> Rendered| match json {
        Json::Text(text) => Ok(text.to_string()),
        Json::Object(_) | Json::List(_) => render(json),
        other => Err(format!("{other} is no {}", kind.unwrap_or_default())),
    };
    match kind.unwrap_or_default() {
        "color" if is_studio && is_gradient() => Ok(plain(json)),
        "number" | "fontWeight" if is_studio => Ok(plain(json)),
        "color" => primitive::color(json),
        "dimension" => primitive::dimension(json),
        "duration" => primitive::duration(json),
        "number" => primitive::number(json),
        "fontFamily" => primitive::font_family(json),
        "fontWeight" => primitive::font_weight(json),
        "cubicBezier" => primitive::easing(json),
        "strokeStyle" => primitive::stroke_style(json),
        "border" => composite(border),
        "shadow" => composite(shadow),
        "transition" => composite(transition),
        "gradient" => composite(gradient),
        "typography" => composite(typography),
        _ if matches!(json, Json::Null) => Err("it is null".to_owned()),
        _ => Ok(plain(json)),
    }
}

/// The text of a string, a number or a boolean.
pub(super) fn scalar(json: &Json) -> Option<String> {
    match json {
        Json::Text(text) => Some(text.to_string()),
        Json::Number(_) | Json::Bool(_) => Some(json.to_string()),
        _ => None,
    }
}

/// A value of no known type: by its shape where that tells, else as JSON.
pub(super) fn plain(json: &Json) -> String {
    let by_shape = || typed(Some(kind_by_shape(json)?), json, Dialect::Dtcg).ok();
    let listed = || {
        let items: Option<Vec<String>> = json.items().iter().map(scalar).collect();
        items.filter(|items| !items.is_empty()).map(|items| items.join(", "))
    };
    scalar(json).or_else(by_shape).or_else(listed).unwrap_or_else(|| json.to_string())
}

pub(super) fn kind_by_shape(json: &Json) -> Option<&'static str> {
    match json.text("unit") {
        Some("ms" | "s") => Some("duration"),
        Some(_) => Some("dimension"),
        None => json.get("colorSpace").map(|_| "color"),
    }
}

/// The parts of a composite that its CSS text has no place for.
pub(super) fn other_parts(kind: Option<&str>, json: &Json) -> BTreeMap<String, String> {
    let members = match kind {
        Some("typography" | "strokeStyle") => json.members(),
        Some("border") => json.get("style").map(Json::members).unwrap_or_default(),
        _ => &[],
    };
    let is_shown = |key: &str| {
        FONT_PARTS.contains(&key) && (key != "lineHeight" || json.get("fontSize").is_some())
    };
    let others = members.iter().filter(|member| !is_shown(&member.key));
    others.map(|member| (member.key.to_string(), plain(&member.value))).collect()
}

/// The first of `keys` that a composite has, rendered.
fn part(
    json: &Json,
    keys: &[&str],
    render: fn(&Json) -> Rendered,
) -> Result<Option<String>, String> {
    let is_given = |value: &&Json| !matches!(value, Json::Null) && value.as_text() != Some("");
    let found = keys.iter().find_map(|key| Some((key, json.get(key).filter(is_given)?)));
    found.map(|(key, value)| render(value).map_err(|why| format!("in `{key}`, {why}"))).transpose()
}

fn spaced(parts: impl IntoIterator<Item = Option<String>>) -> Rendered {
    let parts: Vec<String> = parts.into_iter().flatten().collect();
    if parts.is_empty() {
        return Err("it has none of the parts of its type".to_owned());
    }
    Ok(parts.join(" "))
}

/// A list, whose items may be lists that references brought in, or one item.
fn layers(json: &Json, render: fn(&Json) -> Rendered) -> Rendered {
    match json {
        Json::List(items) if items.is_empty() => Ok("none".to_owned()),
        Json::List(items) => {
            let items = items.iter().map(|item| layers(item, render));
            Ok(items.collect::<Result<Vec<_>, _>>()?.join(", "))
        }
        Json::Text(text) => Ok(text.to_string()),
        item => render(item),
    }
}

fn border(json: &Json) -> Rendered {
    spaced([
        part(json, &["width"], primitive::dimension)?,
        part(json, &["style"], primitive::stroke_style)?,
        part(json, &["color"], primitive::color)?,
    ])
}

fn shadow(json: &Json) -> Rendered {
    layers(json, |layer| {
        let is_inset = matches!(layer.get("inset"), Some(Json::Bool(true)))
            || matches!(layer.text("type"), Some("innerShadow" | "inset"));
        let lengths = [&["offsetX", "x"][..], &["offsetY", "y"], &["blur"], &["spread"]]
            .into_iter()
            .map(|keys| part(layer, keys, primitive::dimension))
            .collect::<Result<Vec<_>, _>>()?;
        if lengths.iter().all(Option::is_none) {
            return Err("a shadow needs `offsetX`, `offsetY`, `blur` and `spread`".to_owned());
        }
        let lengths = lengths.into_iter().map(|length| length.or_else(|| Some("0".to_owned())));
        let color = part(layer, &["color"], primitive::color)?;
        spaced([is_inset.then(|| "inset".to_owned())].into_iter().chain(lengths).chain([color]))
    })
}

fn transition(json: &Json) -> Rendered {
    spaced([
        part(json, &["duration"], primitive::duration)?,
        part(json, &["timingFunction"], primitive::easing)?,
        part(json, &["delay"], primitive::duration)?,
    ])
}

fn gradient(json: &Json) -> Rendered {
    layers(json, |stop| {
        let color = part(stop, &["color"], primitive::color)?;
        spaced([color, part(stop, &["position"], primitive::position)?])
    })
}

fn typography(json: &Json) -> Rendered {
    let word = |json: &Json| Ok(plain(json));
    let weight = |json: &Json| {
        let text = primitive::font_weight(json).or_else(|why| scalar(json).ok_or(why))?;
        // Tokens Studio keeps the style in the weight.
        Ok(match text.split_once(' ') {
            Some((weight, style @ ("italic" | "oblique"))) => format!("{style} {weight}"),
            _ => text,
        })
    };
    let size = part(json, &["fontSize"], primitive::dimension)?;
    let size = match (size, part(json, &["lineHeight"], word)?) {
        (Some(size), Some(line_height)) => Some(format!("{size}/{line_height}")),
        (size, _) => size,
    };
    let parts = spaced([
        part(json, &["fontStyle"], word)?,
        part(json, &["fontVariant"], word)?,
        part(json, &["fontWeight"], weight)?,
        size,
        part(json, &["fontFamily"], primitive::font_family)?,
    ]);
    parts.or_else(|why| if json.members().is_empty() { Err(why) } else { Ok(json.to_string()) })
}
