//! Checking a call's arguments against the tool's schema, so that a failure names the one at fault.

use serde_json::Value;
use stylescope_analysis::Error;
use stylescope_project::limits::{MAX_BYTES, MAX_MEGABYTES};
use stylescope_project::{Code, suggest};

use super::{Arguments, Schema, Type};

/// Checks the arguments of `tool`. A `null` counts as absent, and `3.0` as `3`: models write both.
pub(super) fn check(tool: &str, schema: &Schema, arguments: &mut Arguments) -> Result<(), Error> {
    check_object(tool, "", schema, arguments)
}

/// `prefix` is the path to the object, with its final dot.
fn check_object(
    owner: &str,
    prefix: &str,
    schema: &Schema,
    object: &mut Arguments,
) -> Result<(), Error> {
    let Some(properties) = &schema.properties else {
        let any = Schema::default();
        let values = schema.additional_properties.as_deref().unwrap_or(&any);
        return object
            .iter_mut()
            .try_for_each(|(key, value)| check_value(&format!("{prefix}{key}"), values, value));
    };
    if let Some(unknown) = object.keys().find(|key| !properties.contains_key(*key)) {
        let near = suggest::nearest(unknown, properties.keys());
        let known: Vec<_> = properties.keys().map(|name| format!("`{name}`")).collect();
        let takes = if known.is_empty() { "none".to_owned() } else { known.join(", ") };
        let message = format!(
            "`{owner}` has no argument `{unknown}`. It takes {takes}.{}",
            suggest::did_you_mean(&near)
        );
        return Err(Error::of(Code::UnknownArgument, message).suggesting(near));
    }
    object.retain(|_, value| !value.is_null());
    if let Some((name, missing)) = properties
        .iter()
        .find(|(name, _)| schema.required.contains(name) && !object.contains_key(*name))
    {
        let about =
            missing.description.as_deref().map(|text| format!(" {text}")).unwrap_or_default();
        return Err(Error::of(
            Code::MissingArgument,
            format!("`{owner}` needs the argument `{name}`, {}.{about}", expected(missing)),
        ));
    }
    object.iter_mut().try_for_each(|(key, value)| {
        check_value(&format!("{prefix}{key}"), &properties[key], value)
    })
}

fn check_value(path: &str, schema: &Schema, value: &mut Value) -> Result<(), Error> {
    let is_in_range = |number: f64| {
        schema.minimum.is_none_or(|least| number >= least)
            && schema.maximum.is_none_or(|most| number <= most)
    };
    let fits = match (schema.kind, &mut *value) {
        (_, Value::String(text)) if text.len() > MAX_BYTES => {
            return Err(Error::of(
                Code::TooLarge,
                format!("The argument `{path}` is larger than {MAX_MEGABYTES} MB. Send less."),
            ));
        }
        (Some(Type::Object) | None, Value::Object(object)) => {
            return check_object(path, &format!("{path}."), schema, object);
        }
        (Some(Type::Array) | None, Value::Array(items)) => {
            let any = Schema::default();
            let each = schema.items.as_deref().unwrap_or(&any);
            return items.iter_mut().enumerate().try_for_each(|(index, item)| {
                check_value(&format!("{path}[{index}]"), each, item)
            });
        }
        (Some(Type::String), Value::String(text)) => {
            schema.choices.is_empty() || schema.choices.contains(text)
        }
        (Some(Type::Number), Value::Number(number)) => number.as_f64().is_some_and(is_in_range),
        (Some(Type::Integer), Value::Number(number)) => {
            let whole =
                number.as_f64().filter(|&number| number.fract() == 0.0 && is_in_range(number));
            #[expect(clippy::cast_possible_truncation, reason = "a count past the range means all")]
            whole.inspect(|&whole| *number = (whole as i64).into()).is_some()
        }
        (Some(Type::Boolean), Value::Bool(_)) | (None, _) => true,
        _ => false,
    };
    if fits {
        return Ok(());
    }
    let given: String = value.to_string().chars().take(60).collect();
    let near =
        value.as_str().map(|text| suggest::nearest(text, &schema.choices)).unwrap_or_default();
    Err(Error::invalid_argument(format!(
        "The argument `{path}` must be {}, not {given}.",
        expected(schema)
    ))
    .suggesting(near))
}

fn expected(schema: &Schema) -> String {
    let range = match (schema.minimum, schema.maximum) {
        (Some(least), Some(most)) => format!(" from {least} to {most}"),
        (Some(least), None) => format!(" of {least} or more"),
        _ => String::new(),
    };
    match schema.kind {
        _ if !schema.choices.is_empty() => format!("one of `{}`", schema.choices.join("`, `")),
        Some(Type::String) => "a string".to_owned(),
        Some(Type::Integer) => format!("a whole number{range}"),
        Some(Type::Number) => format!("a number{range}"),
        Some(Type::Boolean) => "true or false".to_owned(),
        Some(Type::Array) => format!(
            "an array, each item {}",
            schema.items.as_deref().map_or_else(|| "a value".to_owned(), expected)
        ),
        Some(Type::Object) => "an object".to_owned(),
        None => "a value".to_owned(),
    }
}
