//! The fields of a `package.json`.

use serde::Deserialize;
use serde_json::{Map, Value};

/// A `package.json`. Published ones break its schema, so a field of the wrong type counts as absent.
#[derive(Debug, Default, Deserialize)]
#[serde(transparent)]
pub struct Manifest(Map<String, Value>);

impl Manifest {
    /// A field that holds text: `name`, `version`, `sass`, `style`, `main`.
    pub fn text(&self, field: &str) -> Option<&str> {
        self.0.get(field)?.as_str()
    }

    /// The texts in a field that holds a list, such as `files`.
    pub fn texts(&self, field: &str) -> Option<Vec<&str>> {
        Some(self.0.get(field)?.as_array()?.iter().filter_map(Value::as_str).collect())
    }

    /// The declared packages and their version ranges: dependencies, then development and peer ones.
    /// Optional ones need not be installed, and are marked `true`.
    pub fn dependencies(&self) -> Vec<(&str, &str, bool)> {
        self.dependencies_in(&[
            "dependencies",
            "devDependencies",
            "peerDependencies",
            "optionalDependencies",
        ])
    }

    /// Those that are installed along with the package itself.
    pub(super) fn runtime_dependencies(&self) -> Vec<(&str, &str, bool)> {
        self.dependencies_in(&["dependencies", "peerDependencies", "optionalDependencies"])
    }

    fn dependencies_in(&self, fields: &[&str]) -> Vec<(&str, &str, bool)> {
        let mut all: Vec<(&str, &str, bool)> = Vec::new();
        for &field in fields {
            for (name, range) in self.0.get(field).and_then(Value::as_object).into_iter().flatten()
            {
                let is_optional_peer = field == "peerDependencies"
                    && self
                        .0
                        .get("peerDependenciesMeta")
                        .is_some_and(|meta| meta[name]["optional"] == true);
                if !all.iter().any(|(seen, ..)| seen == name) {
                    all.push((
                        name,
                        range.as_str().unwrap_or_default(),
                        is_optional_peer || field == "optionalDependencies",
                    ));
                }
            }
        }
        all
    }

    /// The name and the command line of each of its `scripts`.
    pub fn scripts(&self) -> Vec<(&str, &str)> {
        let scripts = self.0.get("scripts").and_then(Value::as_object).into_iter().flatten();
        scripts.filter_map(|(name, line)| Some((name.as_str(), line.as_str()?))).collect()
    }

    /// Whether the package is the root of an npm or Yarn workspace.
    pub fn has_workspaces(&self) -> bool {
        self.0.contains_key("workspaces")
    }

    /// Whether `exports` decides what can be loaded from the package.
    pub fn has_exports(&self) -> bool {
        self.map("exports").is_some()
    }

    /// Whether it is never published.
    pub fn is_private(&self) -> bool {
        self.0.get("private") == Some(&Value::Bool(true))
    }

    /// A field of any shape, unless it is `null`.
    pub fn map(&self, field: &str) -> Option<&Value> {
        self.0.get(field).filter(|value| !value.is_null())
    }
}
