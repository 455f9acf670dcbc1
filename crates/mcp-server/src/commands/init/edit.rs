//! The server's entry in a configuration file: reading it, and putting it in with the comments, order and layout kept.

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstInputValue, CstRootNode};
use serde::Deserialize;
use serde_json::Value;
use stylescope_analysis::Error;
use stylescope_project::Code;
use stylescope_project::json;
use stylescope_project::limits::{Syntax, check_depth};
use toml_edit::{Array, DocumentMut, Item, Table, TableLike, value};

use super::client::Client;
use super::launch::Launch;

/// The server's name in a configuration.
const SERVER: &str = "stylescope";

/// The entries in `text` that start stylescope, whatever they are called.
pub(super) fn entries(client: Client, text: &str) -> Vec<Launch> {
    let document: Option<Value> = if client == Client::Codex {
        toml::from_str(text).ok()
    } else {
        json::parse(text, client.file()).ok()
    };
    let servers = document.iter().filter_map(|it| it[client.servers_key()].as_object()).flatten();
    let ours = servers.filter_map(|(name, entry)| {
        Launch::deserialize(entry).ok().filter(|launch| name == SERVER || launch.mentions(SERVER))
    });
    ours.collect()
}

/// `text` with the server in it. An entry that is there stays, unless `replaces`; its other keys always do.
pub(super) fn with_server(
    client: Client,
    text: &str,
    launch: &Launch,
    replaces: bool,
) -> Result<String, Error> {
    let body = text.trim_start_matches('\u{feff}');
    let edit = if client == Client::Codex { edit_toml } else { edit_json };
    match edit(body, client.servers_key(), launch, replaces) {
        Ok(Some(edited)) => Ok(format!("{}{edited}", &text[..text.len() - body.len()])),
        Ok(None) => Ok(text.to_owned()),
        Err(cause) => {
            let message =
                format!("{} cannot be edited, so nothing was written: {cause}", client.file());
            Err(Error::of(Code::InvalidConfig, message))
        }
    }
}

fn edit_json(
    text: &str,
    key: &str,
    launch: &Launch,
    replaces: bool,
) -> Result<Option<String>, String> {
    check_depth(text, Syntax::Json).map_err(|deep| deep.message)?;
    let root =
        CstRootNode::parse(text, &ParseOptions::default()).map_err(|error| format!("{error}."))?;
    let servers = root.object_value_or_create().and_then(|top| top.object_value_or_create(key));
    let servers =
        servers.ok_or_else(|| format!("it must be an object, and so must its `{key}`."))?;
    if servers.get(SERVER).is_some() && !replaces {
        return Ok(None);
    }
    let entry = servers.object_value_or_set(SERVER);
    let args = CstInputValue::Array(launch.args.iter().cloned().map(Into::into).collect());
    for (name, value) in
        [("type", "stdio".into()), ("command", launch.command.as_str().into()), ("args", args)]
    {
        match entry.get(name) {
            Some(property) => property.set_value(value),
            None => drop(entry.append(name, value)),
        }
    }
    Ok(Some(root.to_string()))
}

fn edit_toml(
    text: &str,
    key: &str,
    launch: &Launch,
    replaces: bool,
) -> Result<Option<String>, String> {
    let mut document = text.parse::<DocumentMut>().map_err(|error| error.to_string())?;
    let servers = table_in(document.as_table_mut(), key)?;
    if servers.contains_key(SERVER) && !replaces {
        return Ok(None);
    }
    let entry = table_in(servers, SERVER)?;
    for (key, mut new) in
        [("command", value(&launch.command)), ("args", value(Array::from_iter(&launch.args)))]
    {
        // Comments hang on the key and on the value.
        let old = entry.entry(key).or_insert(Item::None);
        if let Some((new, old)) = new.as_value_mut().zip(old.as_value()) {
            new.decor_mut().clone_from(old.decor());
        }
        *old = new;
    }
    // The document writes every line end as `\n`.
    let edited = document.to_string();
    Ok(Some(if text.contains("\r\n") {
        edited.replace("\r\n", "\n").replace('\n', "\r\n")
    } else {
        edited
    }))
}

fn table_in<'a>(parent: &'a mut dyn TableLike, key: &str) -> Result<&'a mut dyn TableLike, String> {
    if !parent.contains_key(key) {
        let mut table = Table::new();
        table.set_implicit(true);
        parent.insert(key, Item::Table(table));
    }
    parent
        .get_mut(key)
        .and_then(Item::as_table_like_mut)
        .ok_or_else(|| format!("its `{key}` must be a table."))
}
