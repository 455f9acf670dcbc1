//! The simple DTCG types as CSS text, in the forms of 2025.10 and of the earlier drafts.

use stylescope_cascade::property::Property;
use stylescope_cascade::value;

use super::tree::{Json, finite};
use crate::color::{Color, ColorError, Space};

/// CSS text, or why the value is not of its type: `"much" is no number`.
pub(super) type Rendered = Result<String, String>;

const STROKE_STYLES: [&str; 10] =
    ["solid", "dashed", "dotted", "double", "groove", "ridge", "outset", "inset", "none", "hidden"];

fn type_error(what: &str, json: &Json) -> String {
    const SHOWN: usize = 80;
    let text = json.to_string();
    let end = text.floor_char_boundary(SHOWN);
    format!("{}{} is no {what}", &text[..end], if end < text.len() { "..." } else { "" })
}

/// `json`, if it is a text that one of `properties` accepts.
fn accepted_by(properties: &[&str], what: &str, json: &Json) -> Rendered {
    let properties = || properties.iter().filter_map(|name| Property::from_name(name));
    let is_valid = |text: &&str| properties().any(|property| value::is_valid(property, text));
    let text = json.as_text().map(str::trim).filter(is_valid);
    text.map(str::to_owned).ok_or_else(|| type_error(what, json))
}

pub(super) fn color(json: &Json) -> Rendered {
    if let Some(text) = json.as_text() {
        return match text.parse::<Color>() {
            Err(ColorError::Invalid(_)) => Err(type_error("colour", json)),
            _ => Ok(text.to_owned()),
        };
    }
    let alpha = match json.get("alpha") {
        Some(alpha) => (alpha.as_number().filter(|alpha| (0.0..=1.0).contains(alpha)))
            .ok_or_else(|| type_error("alpha from 0 to 1", alpha))?,
        None => 1.0,
    };
    let hex = json.text("hex").and_then(|hex| hex.parse::<Color>().ok());
    let Some(components) = json.get("components").or_else(|| json.get("channels")) else {
        return Ok(hex.ok_or_else(|| type_error("colour", json))?.with_alpha(alpha).to_string());
    };
    let space = json.get("colorSpace").unwrap_or(&Json::Null);
    let space = (space.as_text().and_then(Space::from_name))
        .ok_or_else(|| type_error("`colorSpace`", space))?;
    let component = |json: &Json| match json.as_text() {
        Some("none") => Some(None),
        _ => json.as_number().map(Some),
    };
    let read: Option<Vec<Option<f64>>> = components.items().iter().map(component).collect();
    let components: [Option<f64>; 3] = (read.and_then(|read| read.try_into().ok()))
        .ok_or_else(|| type_error("list of three components", components))?;
    if space == Space::Srgb && components.iter().flatten().any(|channel| *channel > 2.0) {
        return Err("sRGB components run from 0 to 1, not to 255".to_owned());
    }
    let color = Color::new(space, components, alpha);
    // Exporters round the components of a colour that was picked in hex.
    let is_rounding_of = |hex: &Color| {
        let mut pairs = hex.components().into_iter().zip(color.components());
        space == Space::Srgb && pairs.all(|(exact, rounded)| (exact - rounded).abs() <= 0.0005)
    };
    Ok(hex.filter(is_rounding_of).map_or(color, |hex| hex.with_alpha(alpha)).to_string())
}

/// `{value, unit}`, or the same as one text. It may have any unit of CSS, or of another platform.
fn quantity(json: &Json) -> Option<(String, &str)> {
    let is_unit = |letter: char| letter.is_ascii_alphabetic() || letter == '%';
    let exists = |unit: &str| {
        let mut properties = ["grid-auto-rows", "rotate", "transition-delay"]
            .into_iter()
            .filter_map(Property::from_name);
        matches!(unit, "" | "px" | "rem" | "dp" | "sp" | "dip")
            || properties.any(|it| value::is_valid(it, &format!("1{unit}")))
    };
    if let Some(text) = json.as_text().map(str::trim) {
        let number = text.trim_end_matches(is_unit);
        let is_number =
            finite(number).is_some() && !number.ends_with(' ') && exists(&text[number.len()..]);
        return is_number.then(|| (text.to_owned(), &text[number.len()..]));
    }
    let unit = json.text("unit").filter(|unit| exists(unit))?;
    Some((format!("{}{unit}", json.get("value")?.as_number()? + 0.0), unit))
}

pub(super) fn dimension(json: &Json) -> Rendered {
    match (json, quantity(json)) {
        (Json::Number(_), _) => Ok(json.to_string()),
        (_, Some((text, unit))) if !matches!(unit, "ms" | "s") => Ok(text),
        _ => {
            let properties =
                ["margin", "max-width", "border-radius", "letter-spacing", "font-size"];
            accepted_by(&properties, "dimension", json)
        }
    }
}

pub(super) fn duration(json: &Json) -> Rendered {
    match (json, quantity(json)) {
        (Json::Number(_), _) => Ok(format!("{json}ms")),
        (_, Some((text, "ms" | "s"))) => Ok(text),
        _ => accepted_by(&["transition-delay"], "duration", json),
    }
}

pub(super) fn number(json: &Json) -> Rendered {
    match json.as_number() {
        Some(number) => Ok(Json::Number(number).to_string()),
        None => accepted_by(&["opacity"], "number", json),
    }
}

/// The place of a gradient's stop.
pub(super) fn position(json: &Json) -> Rendered {
    match json.as_number() {
        Some(share) => Ok(format!("{}%", (share.clamp(0.0, 1.0) * 1e8).round() / 1e6)),
        None => dimension(json),
    }
}

pub(super) fn font_family(json: &Json) -> Rendered {
    match json {
        Json::List(families) if !families.is_empty() => {
            Ok(families.iter().map(font_family).collect::<Result<Vec<_>, _>>()?.join(", "))
        }
        // An apostrophe inside a name would open a string.
        Json::Text(names) if !names.contains('"') && names.split(',').any(has_bare_apostrophe) => {
            let quoted = |name: &str| {
                if has_bare_apostrophe(name) {
                    format!("\"{}\"", name.trim())
                } else {
                    name.trim().to_owned()
                }
            };
            Ok(names.split(',').map(quoted).collect::<Vec<_>>().join(", "))
        }
        Json::Text(name) if !name.is_empty() => {
            let is_css_already = name.contains([',', '"', '\'', '(']);
            let is_identifier = !name.starts_with(|first: char| first.is_ascii_digit())
                && name.chars().all(|letter| letter.is_alphanumeric() || "-_".contains(letter));
            Ok(if is_css_already || is_identifier { name.to_string() } else { json.to_string() })
        }
        _ => Err(type_error("font family", json)),
    }
}

fn has_bare_apostrophe(family: &str) -> bool {
    !family.trim().starts_with('\'')
        && family.trim().trim_end_matches('\'').contains('\'')
        && !family.contains('(')
}

pub(super) fn font_weight(json: &Json) -> Rendered {
    let named = || weight_named(json.as_text()?).map(f64::from);
    let weight = json.as_number().or_else(named).filter(|weight| (1.0..=1000.0).contains(weight));
    weight.map(|weight| weight.to_string()).ok_or_else(|| type_error("font weight", json))
}

/// The weight that DTCG's names and the style names of fonts stand for.
pub(super) fn weight_named(name: &str) -> Option<u16> {
    Some(match name.to_lowercase().replace([' ', '-'], "").as_str() {
        "thin" | "hairline" => 100,
        "extralight" | "ultralight" | "extraleicht" => 200,
        "light" | "leicht" => 300,
        "normal" | "regular" | "book" | "buch" => 400,
        "medium" | "kraeftig" | "kräftig" => 500,
        "semibold" | "demibold" | "halbfett" => 600,
        "bold" | "dreiviertelfett" => 700,
        "extrabold" | "ultrabold" | "fett" => 800,
        "black" | "heavy" | "super" | "extrafett" => 900,
        "extrablack" | "ultrablack" | "ultra" => 950,
        _ => return None,
    })
}

pub(super) fn easing(json: &Json) -> Rendered {
    let points: Option<Vec<f64>> = json.items().iter().map(Json::as_number).collect();
    match points.as_deref() {
        Some([x1, y1, x2, y2]) if [x1, x2].iter().all(|x| (0.0..=1.0).contains(*x)) => {
            Ok(format!("cubic-bezier({x1}, {y1}, {x2}, {y2})"))
        }
        _ => accepted_by(&["transition-timing-function"], "cubic Bézier curve", json),
    }
}

pub(super) fn stroke_style(json: &Json) -> Rendered {
    match json.as_text() {
        Some(style) if STROKE_STYLES.contains(&style) => Ok(style.to_owned()),
        // CSS has no dash patterns, and DTCG names `dashed` as the fallback.
        None if json.get("dashArray").is_some() => Ok("dashed".to_owned()),
        _ => Err(type_error("stroke style", json)),
    }
}
