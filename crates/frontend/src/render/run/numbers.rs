//! The functions on numbers and colours that themes are made with.

use stylescope_cascade::color::{Color, Scheme, Space};

use crate::render::value::Value;

fn number(value: &Value) -> Option<f64> {
    if let Value::Number(number) = value { Some(*number) } else { None }
}

/// The longest start of a text that `parse` takes.
fn leading(text: &str, parse: impl Fn(&str) -> Option<f64>) -> Option<f64> {
    let text = text.trim();
    (1..=text.len().min(32)).rev().find_map(|end| parse(text.get(..end)?))
}

/// What a function gives for arguments that are known.
pub(super) fn calculate(name: &str, arguments: &[Value]) -> Option<Value> {
    let first = arguments.first()?;
    let all = || arguments.iter().map(number).collect::<Option<Vec<_>>>();
    let result = match name {
        "Math.abs" => number(first)?.abs(),
        "Math.ceil" => number(first)?.ceil(),
        "Math.floor" => number(first)?.floor(),
        "Math.trunc" => number(first)?.trunc(),
        "Math.round" => (number(first)? + 0.5).floor(),
        "Math.max" => all()?.into_iter().reduce(f64::max)?,
        "Math.min" => all()?.into_iter().reduce(f64::min)?,
        "Math.pow" => number(first)?.powf(number(arguments.get(1)?)?),
        "Number" => first.constant()?.trim().parse().ok()?,
        "parseFloat" => leading(&first.constant()?, |it| it.parse().ok())?,
        "parseInt" => {
            let radix = arguments
                .get(1)
                .map_or(Some(10), |it| it.constant()?.parse().ok())
                .filter(|it| (2..=36).contains(it))?;
            leading(&first.constant()?, |it| i32::from_str_radix(it, radix).ok().map(f64::from))?
        }
        "isNaN" | "Number.isNaN" => return number(first).map(|it| Value::Bool(it.is_nan())),
        "channels" => return channels(&first.constant()?),
        _ => return None,
    };
    Some(Value::Number(result))
}

fn channels(text: &str) -> Option<Value> {
    let color = Color::parse(text, Scheme::Light)
        .ok()
        .filter(|_| text.starts_with('#') || text.starts_with("rgb"))?;
    let channels = color.to(Space::Srgb).components().map(|it| (it * 255.0).round());
    Some(Value::list(
        channels.into_iter().chain([(color.alpha() * 1000.0).round() / 1000.0]).map(Value::Number),
    ))
}

/// What `toFixed` gives. It rounds a half up, where Rust rounds it to the even digit.
pub(super) fn to_fixed(number: f64, digits: &Value) -> Option<Value> {
    let digits: u8 = if digits.is_nothing() { 0 } else { digits.constant()?.parse().ok()? };
    let scale = 10_f64.powi(digits.into());
    Some(Value::text(&format!("{:.*}", digits.into(), (number * scale).round() / scale)))
}
