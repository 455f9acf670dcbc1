//! Adds `stylescope hook` to a client's hooks, and leaves all else as it is written.

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstInputValue, CstRootNode};
use stylescope_analysis::{Code, Error};
use stylescope_project::limits::{Syntax, check_depth};

use super::client::Client;

/// In seconds.
const TIMEOUT: &str = "30";

/// The `text` of a client's `file` with a hook that runs `command`. One that is there stays, unless it `replaces`.
pub(super) fn with_hook(
    client: Client,
    file: &str,
    text: &str,
    command: &str,
    replaces: bool,
) -> Result<String, Error> {
    let body = text.trim_start_matches('\u{feff}');
    let edited = edit(client, body, command, replaces).map_err(|cause| {
        Error::of(Code::InvalidConfig, format!("{file} cannot be edited, so nothing was written: {cause} `--no-hook` leaves it alone."))
    })?;
    Ok(format!("{}{edited}", &text[..text.len() - body.len()]))
}

fn edit(client: Client, text: &str, command: &str, replaces: bool) -> Result<String, String> {
    check_depth(text, Syntax::Json).map_err(|deep| deep.message)?;
    let root =
        CstRootNode::parse(text, &ParseOptions::default()).map_err(|error| format!("{error}."))?;
    let top = root.object_value_or_create().ok_or("it must be an object.")?;
    let is_flat = client == Client::Cursor;
    if is_flat && top.get("version").is_none() {
        top.append("version", CstInputValue::Number("1".to_owned()));
    }
    let event = if is_flat { "postToolUse" } else { "PostToolUse" };
    let list =
        top.object_value_or_create("hooks").and_then(|hooks| hooks.array_value_or_create(event));
    let list = list.ok_or_else(|| format!("its `hooks.{event}` must be a list."))?;
    let members = list.elements().into_iter().filter_map(|it| it.as_object());
    let hooks = members.flat_map(|member| {
        member.array_value("hooks").map_or_else(
            || vec![member.clone()],
            |own| own.elements().iter().filter_map(jsonc_parser::cst::CstNode::as_object).collect(),
        )
    });
    let is_ours = |text: String| {
        text.split_once("stylescope").is_some_and(|(_, rest)| {
            rest.split(|it: char| !it.is_alphanumeric()).any(|word| word == "hook")
        })
    };
    match hooks.into_iter().find(|hook| is_ours(hook.to_string())) {
        Some(hook) if replaces && hook.get("args").is_none() => {
            hook.get("command").into_iter().for_each(|it| it.set_value(command.into()));
        }
        Some(_) => return Ok(text.to_owned()),
        None => {
            let object = |fields: Vec<(&str, CstInputValue)>| {
                CstInputValue::Object(
                    fields.into_iter().map(|(name, value)| (name.to_owned(), value)).collect(),
                )
            };
            let own = vec![
                ("command", command.into()),
                ("timeout", CstInputValue::Number(TIMEOUT.to_owned())),
            ];
            list.append(if is_flat {
                object(own)
            } else {
                let hook = object([("type", "command".into())].into_iter().chain(own).collect());
                object(vec![
                    ("matcher", "Edit|Write".into()),
                    ("hooks", CstInputValue::Array(vec![hook])),
                ])
            });
        }
    }
    Ok(root.to_string() + if text.trim().is_empty() { "\n" } else { "" })
}
