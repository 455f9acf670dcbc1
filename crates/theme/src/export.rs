//! Tokens as the text of a file that reads back to the same values.

use cssparser::{serialize_identifier, serialize_string};
use indexmap::IndexMap;
use serde_json::{Map, Value, json};

use crate::color::{Color, Space};
use crate::css::kind_of;
use crate::{Token, same_value};

/// A language that tokens can be written in.
#[derive(Debug, Clone, Copy)]
pub enum Format<'a> {
    /// Custom properties, in a rule with this selector.
    Css(&'a str),
    /// Sass variables.
    Scss,
    /// An `@theme` block.
    Tailwind,
    /// A DTCG document.
    Dtcg,
}

/// The namespaces of Tailwind's theme.
const NAMESPACES: &str = "color font text tracking leading breakpoint container spacing radius shadow inset-shadow drop-shadow blur perspective aspect ease animate";

/// The custom property that a token is written as.
pub fn custom_property_of(token: &Token) -> String {
    let of_path =
        || format!("--{}", token.name.trim_start_matches('$').replace(['.', ' ', '/'], "-"));
    let own = token.name.starts_with("--").then(|| token.name.clone());
    own.or_else(|| token.var_name.clone()).unwrap_or_else(of_path)
}

/// The `tokens` that have values, in a format.
pub fn export(tokens: &[&Token], format: Format<'_>) -> String {
    let valued = tokens.iter().filter_map(|token| Some((*token, token.value.as_deref()?)));
    let lines =
        |name_of: &dyn Fn(&Token) -> String, line_of: &dyn Fn(&str, &str) -> String| -> String {
            let mut by_name: IndexMap<String, &str> = IndexMap::new();
            for (token, value) in valued.clone() {
                let mut name = name_of(token);
                // `a.b` and `a-b` are one name here.
                while by_name.get(&name).is_some_and(|other| !same_value(other, value)) {
                    name.insert_str(2, "x-");
                }
                by_name.entry(name).or_insert(value);
            }
            by_name.iter().map(|(name, value)| line_of(&escaped(name), value)).collect()
        };
    let declaration = |name: &str, value: &str| format!("  {name}: {};\n", as_custom_value(value));
    match format {
        Format::Css(selector) => {
            format!("{selector} {{\n{}}}\n", lines(&custom_property_of, &declaration))
        }
        Format::Tailwind => format!("@theme {{\n{}}}\n", lines(&in_namespace, &declaration)),
        Format::Scss => lines(&custom_property_of, &|name, value| {
            let name = &name[2..];
            let start =
                if name.starts_with(|first: char| first.is_ascii_digit() || "-_".contains(first)) {
                    "token-"
                } else {
                    ""
                };
            format!("${start}{name}: {};\n", as_sass(value))
        }),
        Format::Dtcg => {
            let mut root = Map::new();
            valued.for_each(|(token, value)| add_token(&mut root, token, value));
            format!("{:#}\n", Value::Object(root))
        }
    }
}

fn escaped(name: &str) -> String {
    let mut text = String::new();
    _ = serialize_identifier(name, &mut text);
    text
}

fn quoted(text: &str) -> String {
    let mut quoted = String::new();
    _ = serialize_string(text, &mut quoted);
    quoted
}

/// Text that would end the declaration or the rule stays text.
fn as_custom_value(value: &str) -> String {
    if stylescope_cascade::value::is_valid_custom(value) { value.to_owned() } else { quoted(value) }
}

/// A value that Sass would read as an expression of its own is passed through as text.
fn as_sass(value: &str) -> String {
    let is_plain =
        kind_of(value).is_some() && !value.contains("light-dark(") && !value.contains("from ");
    if is_plain {
        value.to_owned()
    } else {
        format!("#{{{}}}", quoted(&as_custom_value(value)).replace("#{", "\\#{"))
    }
}

/// The name under which Tailwind makes utilities of a token.
fn in_namespace(token: &Token) -> String {
    let name = custom_property_of(token);
    let has = |words: &[&str]| name.split('-').any(|word| words.contains(&word));
    let is_in = |namespace: &str| {
        name[2..]
            .strip_prefix(namespace)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with('-'))
    };
    let namespace = match token.kind.as_deref().unwrap_or_default() {
        "color" if is_in("color") => return name,
        "color" => "color",
        _ if NAMESPACES.split(' ').any(is_in) => return name,
        "dimension" if has(&["radius", "radii", "rounded"]) => "radius",
        "dimension" if has(&["space", "spacing", "gap", "gutter", "padding", "margin"]) => {
            "spacing"
        }
        "fontFamily" => "font",
        "shadow" => "shadow",
        "cubicBezier" => "ease",
        _ => return name,
    };
    format!("--{namespace}-{}", &name[2..])
}

fn add_token(root: &mut Map<String, Value>, token: &Token, value: &str) {
    let name = token.name.strip_prefix("--").unwrap_or(&token.name).replace(['{', '}', '$'], "");
    let mut group = root;
    for key in name.split('.') {
        // A token that has others below it is their group's `$root`.
        if group.contains_key("$value") {
            let own = std::mem::take(group);
            group.insert("$root".to_owned(), Value::Object(own));
        }
        let Value::Object(inner) = group.entry(key).or_insert_with(|| json!({})) else { return };
        group = inner;
    }
    let mut written = typed(value);
    written.extend(token.description.iter().map(|text| ("$description".to_owned(), json!(text))));
    if group.is_empty() {
        *group = written;
    } else if !group.contains_key("$value") {
        group.insert("$root".to_owned(), Value::Object(written));
    }
}

/// The `$type` and the `$value` for some CSS text. What DTCG has no type for stays text.
fn typed(value: &str) -> Map<String, Value> {
    let digits = value.trim_end_matches(|letter: char| letter.is_ascii_alphabetic());
    let number = serde_json::from_str::<serde_json::Number>(digits).ok();
    let (kind, written) = match (kind_of(value), number, &value[digits.len()..]) {
        (Some("number"), Some(number), _) => ("number", Value::Number(number)),
        (Some(kind), Some(number), unit @ ("px" | "rem" | "ms" | "s")) => {
            (kind, json!({"value": number, "unit": unit}))
        }
        (Some("color"), ..) => {
            ("color", value.parse().ok().and_then(srgb_object).unwrap_or_else(|| json!(value)))
        }
        (Some(kind), ..) => (kind, json!(value)),
        (None, ..) => ("string", json!(value)),
    };
    Map::from_iter([("$type".to_owned(), json!(kind)), ("$value".to_owned(), written)])
}

/// A colour that its hex gives exactly, in the form of DTCG 2025.10.
fn srgb_object(color: Color) -> Option<Value> {
    let hex = color.with_alpha(1.0).to_hex();
    let is_exact = hex.parse::<Color>().is_ok_and(|it| it.with_alpha(color.alpha()).same_as(color));
    let components = color.to(Space::Srgb).components().map(|it| (it * 1e4).round() / 1e4);
    is_exact.then(|| json!({"colorSpace": "srgb", "components": components, "alpha": color.alpha(), "hex": hex}))
}
