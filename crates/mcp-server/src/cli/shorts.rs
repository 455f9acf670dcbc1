//! Short commands, made from the tools' schemas.

use clap::builder::PossibleValuesParser;
use clap::{Arg, ArgAction, ArgGroup, ArgMatches};
use serde_json::Value;
use stylescope_analysis::is_at;

use crate::table::{Arguments, MAX_BYTES, Schema, Tool, Type};

/// One argument of a tool, or one field of an argument such as `environment`.
struct Parameter<'a> {
    within: Option<&'a str>,
    name: &'a str,
    schema: &'a Schema,
}

fn parameters(tool: &Tool) -> Vec<Parameter<'_>> {
    let mut all = Vec::new();
    for (name, schema) in
        tool.schema().properties.iter().flatten().filter(|(name, _)| *name != MAX_BYTES)
    {
        match &schema.properties {
            Some(fields) => all.extend(fields.iter().map(|(field, schema)| Parameter {
                within: Some(name),
                name: field,
                schema,
            })),
            None => all.push(Parameter { within: None, name, schema }),
        }
    }
    all
}

/// The short command of `tool`, if it has one.
pub(super) fn command(tool: &Tool) -> Option<clap::Command> {
    let short = tool.short.as_ref()?;
    let summary = tool.description.split(". ").next().unwrap_or_default().trim_end_matches('.');
    let arguments = parameters(tool).into_iter().map(|Parameter { within, name, schema }| {
        let is_required =
            within.is_none() && tool.schema().required.iter().any(|required| required == name);
        let help = schema.description.clone().unwrap_or_else(|| paging_help(name).to_owned());
        let argument = typed(Arg::new(name.to_owned()), schema).help(help).required(is_required);
        match short.positionals.iter().position(|positional| *positional == name) {
            // Names such as `--brand` are values here, not flags.
            Some(index) => argument
                .index(index + 1)
                .value_name(dashed(name).to_uppercase())
                .allow_hyphen_values(is_required && schema.items.is_none()),
            None => flag(argument, name, schema),
        }
    });
    // The one question that is always about an element takes it in either way.
    let element = (tool.name == "resolve_styles")
        .then(|| ArgGroup::new("element").args(["selector", "at"]).multiple(true).required(true));
    Some(
        clap::Command::new(short.name.clone())
            .groups(element)
            .about(summary.to_owned())
            .long_about(tool.description.clone())
            .args(arguments),
    )
}

fn paging_help(name: &str) -> &'static str {
    match name {
        "limit" => "The most items to give.",
        "offset" => "The number of items to skip.",
        _ => "",
    }
}

fn flag(argument: Arg, name: &str, schema: &Schema) -> Arg {
    let spelling = Some(dashed(name)).filter(|dashed| dashed != name);
    let argument = argument.long(name.to_owned()).aliases(spelling);
    match schema.kind {
        Some(Type::Boolean) => argument
            .num_args(0..=1)
            .require_equals(true)
            .default_missing_value("true")
            .value_name("BOOL"),
        _ if is_text(schema.items.as_deref()) => {
            argument.value_delimiter(',').value_name("LIST").allow_hyphen_values(true)
        }
        Some(Type::Object) if schema.additional_properties.is_some() => {
            argument.value_name("NAME=VALUE").allow_hyphen_values(true)
        }
        Some(Type::Array | Type::Object) | None => argument.value_name("JSON"),
        _ => argument.value_name(dashed(name).to_uppercase()).allow_hyphen_values(true),
    }
}

/// Makes the argument parse to the JSON that the tool takes, one value for each use.
fn typed(argument: Arg, schema: &Schema) -> Arg {
    use clap::builder::TypedValueParser;
    let text = |text: &str| Ok::<_, String>(Value::from(text));
    // A prop may be a flag or a number too.
    let name_is_props = argument.get_id() == "props";
    match schema.kind {
        _ if !schema.choices.is_empty() => {
            argument.value_parser(PossibleValuesParser::new(&schema.choices).map(Value::from))
        }
        Some(Type::String) => argument.value_parser(text),
        _ if is_text(schema.items.as_deref()) => {
            argument.value_parser(text).action(ArgAction::Append)
        }
        Some(Type::Object) if name_is_props => {
            argument.action(ArgAction::Append).value_parser(|pair: &str| {
                let (name, value) = pair.split_once('=').ok_or("write it as NAME=VALUE")?;
                Ok::<_, &str>(Value::from_iter([(
                    name,
                    serde_json::from_str(value).unwrap_or_else(|_| Value::from(value)),
                )]))
            })
        }
        Some(Type::Object) if schema.additional_properties.is_some() => {
            argument.action(ArgAction::Append).value_parser(|pair: &str| {
                pair.split_once('=')
                    .map(|pair| Value::from_iter([pair]))
                    .ok_or("write it as NAME=VALUE")
            })
        }
        // Each argument that takes any number is in pixels.
        Some(Type::Number) => argument.value_parser(|size: &str| {
            let number = size.trim().to_ascii_lowercase().trim_end_matches("px").parse().ok();
            let number = number.and_then(serde_json::Number::from_f64);
            number.map(Value::Number).ok_or("give a number of pixels, such as 16 or 16px")
        }),
        _ => argument.value_parser(|json: &str| serde_json::from_str::<Value>(json)),
    }
}

fn is_text(schema: Option<&Schema>) -> bool {
    schema.is_some_and(|schema| schema.kind == Some(Type::String))
}

/// `projectRoot` as `project-root`.
fn dashed(name: &str) -> String {
    name.chars()
        .flat_map(|letter| {
            letter.is_uppercase().then_some('-').into_iter().chain(letter.to_lowercase())
        })
        .collect()
}

/// The tool's arguments, from what its short command was given.
pub(super) fn arguments(tool: &Tool, given: &ArgMatches) -> Arguments {
    let mut arguments = Value::Object(Arguments::new());
    for Parameter { within, name, schema } in parameters(tool) {
        let Some(mut values) = given.get_many::<Value>(name).map(Iterator::cloned) else {
            continue;
        };
        let value = match schema.kind {
            _ if is_text(schema.items.as_deref()) => values.collect(),
            Some(Type::Object) if schema.additional_properties.is_some() => {
                values.filter_map(|pair| pair.as_object().cloned()).flatten().collect()
            }
            _ => values.next().unwrap_or_default(),
        };
        match within {
            Some(outer) => arguments[outer][name] = value,
            None => arguments[name] = value,
        }
    }
    let mut arguments = arguments.as_object().cloned().unwrap_or_default();
    let takes_at = parameters(tool).iter().any(|it| it.name == "at");
    if takes_at && arguments.get("selector").and_then(Value::as_str).is_some_and(is_at) {
        let at = arguments.remove("selector");
        arguments.extend(at.map(|at| ("at".to_owned(), at)));
    }
    arguments
}
