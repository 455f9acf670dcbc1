//! Runs the tasks of `page.mjs` in the page.

use indexmap::IndexMap;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::error::Error;
use crate::tab::{Tab, text};

/// An element's border box in the viewport, and the sizes of its padding box and its content, in px.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
#[expect(missing_docs, reason = "these are the names of the DOM")]
pub struct Bounds {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
    pub client_width: u32,
    pub client_height: u32,
    pub scroll_width: u32,
    pub scroll_height: u32,
}

/// What the task `describe` gives.
#[derive(Debug, Deserialize)]
pub(crate) struct Description {
    pub(crate) url: String,
    pub(crate) matches: usize,
    pub(crate) lineage: Vec<Measured>,
    pub(crate) animated: Vec<String>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Measured {
    pub(crate) name: String,
    computed: IndexMap<String, String>,
    pub(crate) bounds: Bounds,
    pub(crate) style_attribute: Option<String>,
}

impl Measured {
    pub(crate) fn computed(&self, name: &str) -> &str {
        self.computed.get(name).map_or("", String::as_str)
    }
}

/// An object of the page, on which tasks run.
#[derive(Debug)]
pub(crate) struct Handle(pub(crate) String);

impl Handle {
    /// The global object of our own world in the main frame.
    pub(crate) fn isolated_world(tab: &mut Tab<'_>) -> Result<Self, Error> {
        let request = json!({ "frameId": tab.main_frame, "worldName": "stylescope" });
        let context = &tab.run("Page.createIsolatedWorld", &request)?["executionContextId"];
        let global = tab.run(
            "Runtime.evaluate",
            &json!({ "expression": "globalThis", "contextId": context }),
        )?;
        Ok(Self(text(&global["result"]["objectId"])))
    }

    /// The value that a task returns.
    pub(crate) fn ask<T: DeserializeOwned>(
        &self,
        tab: &mut Tab<'_>,
        task: &str,
        input: &Value,
    ) -> Result<T, Error> {
        let value = self.run(tab, task, input, true)?["value"].take();
        T::deserialize(value)
            .map_err(|error| Error::Refused { method: task.to_owned(), cause: error.to_string() })
    }

    /// The `RemoteObject` that a task returns.
    pub(crate) fn run(
        &self,
        tab: &mut Tab<'_>,
        task: &str,
        input: &Value,
        by_value: bool,
    ) -> Result<Value, Error> {
        let tasks = include_str!("page.mjs").replace("export default", "const tasks =");
        let call = json!({
            "objectId": self.0,
            "functionDeclaration": format!("function (task, input) {{\n{tasks}\nreturn tasks[task](input, this); }}"),
            "arguments": [{ "value": task }, { "value": input }],
            "returnByValue": by_value,
            "awaitPromise": true,
        });
        let mut outcome = tab.run("Runtime.callFunctionOn", &call)?;
        match outcome["exceptionDetails"]["exception"]["description"].as_str() {
            Some(thrown) => {
                Err(Error::Refused { method: task.to_owned(), cause: thrown.to_owned() })
            }
            None => Ok(outcome["result"].take()),
        }
    }
}
