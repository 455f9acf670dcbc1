//! Listing and searching records that have been reshaped.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use stylescope_analysis::internal::snippet;
use stylescope_analysis::{Error, Listing, Snapshot};
use stylescope_project::{Code, Diagnostic, suggest};

use crate::table::{Handler, Page, answer};

pub(super) const DEFAULT_LIMIT: usize = 500;

/// A tool's name, and what answers it in place of the native handler.
pub(super) type Reshaped = (String, Handler<Value>);

/// An item, and the text that a search reads.
pub(super) struct Record {
    pub(super) json: Value,
    pub(super) text: Arc<str>,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct Paged<A> {
    #[serde(flatten)]
    pub(super) args: A,
    limit: Option<usize>,
    offset: Option<usize>,
}

#[derive(Deserialize, JsonSchema)]
struct Searched<A> {
    /// Words to find.
    query: String,
    #[serde(flatten)]
    filter: A,
}

impl<A> Paged<A> {
    pub(super) fn page(&self, records: Listing<Record>, default_limit: usize) -> Value {
        let (limit, offset) = (self.limit.unwrap_or(default_limit), self.offset.unwrap_or(0));
        json(Page::new(records.map(|record| record.json), Some(limit), offset, 0))
    }
}

/// `list_NOUNs` and `search_NOUNs`, over the records that a filter keeps.
pub(super) fn listed<A: DeserializeOwned + JsonSchema + 'static>(
    noun: &str,
    default_limit: usize,
    records: impl Fn(&Snapshot, &A) -> Result<Listing<Record>, Error> + Copy + Send + Sync + 'static,
) -> [Reshaped; 2] {
    let list = move |snapshot: &Snapshot, asked: &Paged<A>| {
        Ok(asked.page(records(snapshot, &asked.args)?, default_limit))
    };
    let search = move |snapshot: &Snapshot, asked: &Paged<Searched<A>>| {
        let found = matching(records(snapshot, &asked.args.filter)?, &asked.args.query)?;
        Ok(asked.page(found, default_limit))
    };
    [(format!("list_{noun}s"), answer(list)), (format!("search_{noun}s"), answer(search))]
}

/// Keeps the records whose `field` has the `wanted` value. If none has, a diagnostic gives the nearest values.
pub(super) fn keep(records: &mut Listing<Record>, field: &str, code: Code, wanted: Option<&str>) {
    let Some(wanted) = wanted else { return };
    let near =
        suggest::nearest(wanted, records.items.iter().filter_map(|it| it.json[field].as_str()));
    records.items.retain(|record| record.json[field] == wanted);
    records.population =
        format!("those with the {field} `{wanted}` among the {}", records.population);
    if records.items.is_empty() {
        let message =
            format!("None of these has the {field} `{wanted}`.{}", suggest::did_you_mean(&near));
        records.diagnostics.push(Diagnostic::of(code, message).suggesting(near));
    }
}

fn matching(records: Listing<Record>, query: &str) -> Result<Listing<Record>, Error> {
    let mut found = records
        .search(query, |record| (record.json["name"].as_str().unwrap_or_default(), &record.text))?;
    for Record { json, text } in &mut found.items {
        json["snippet"] = snippet(text, query).map_or_else(|| json["name"].clone(), Value::from);
    }
    Ok(found)
}

/// The results of the analysis have only text for keys, so they always serialize.
pub(super) fn json(value: impl Serialize) -> Value {
    serde_json::to_value(value).unwrap_or_default()
}

/// The fields of `value`, with those of `more` added or replaced.
pub(super) fn with(value: impl Serialize, more: Value) -> Value {
    let mut value = json(value);
    if let (Some(fields), Value::Object(more)) = (value.as_object_mut(), more) {
        fields.extend(more);
    }
    value
}

/// A file's name without its folder, its `_` and its extension.
pub(super) fn stem(path: &str) -> &str {
    let name = path.rsplit('/').next().unwrap_or(path).trim_start_matches('_');
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}
