//! An agent client's event after an edit.

use std::path::PathBuf;

use serde_json::{Value, json};

/// How an edited file was before.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Before {
    Text(String),
    Absent,
    /// The event does not say.
    Unknown,
}

#[derive(Debug)]
pub(super) struct Event(pub(super) Value);

impl Event {
    /// The folder that the client works in.
    pub(super) fn folder(&self) -> Option<PathBuf> {
        let roots =
            self.0["workspace_roots"].as_array().into_iter().flatten().filter_map(Value::as_str);
        let holds_file = |root: &&str| {
            self.0["tool_input"]["file_path"].as_str().is_none_or(|file| file.starts_with(root))
        };
        roots.filter(holds_file).chain(self.0["cwd"].as_str()).next().map(PathBuf::from)
    }

    /// The files that were edited.
    pub(super) fn files(&self) -> Vec<(PathBuf, Before)> {
        let (input, response, tool) = (
            &self.0["tool_input"],
            &self.0["tool_response"],
            self.0["tool_name"].as_str().unwrap_or_default().to_lowercase(),
        );
        let folder = self.folder().unwrap_or_default();
        // Some clients ignore the matcher, and send every tool's event.
        if !["edit", "write", "patch", "replace", "create", "delete"]
            .iter()
            .any(|verb| tool.contains(verb))
        {
            return Vec::new();
        }
        if let Some(file) = input["file_path"].as_str().or(input["filePath"].as_str()) {
            let before = match response["originalFile"].as_str() {
                Some(text) => Before::Text(text.to_owned()),
                None if response["type"] == "create" => Before::Absent,
                None => Before::Unknown,
            };
            return vec![(folder.join(file), before)];
        }
        let patch = input["command"].as_str().or(input["input"].as_str()).unwrap_or_default();
        let file = |line: &str| match line.strip_prefix("*** ")?.split_once(": ")? {
            ("Add File" | "Move to", name) => Some((folder.join(name.trim()), Before::Absent)),
            ("Update File" | "Delete File", name) => {
                Some((folder.join(name.trim()), Before::Unknown))
            }
            _ => None,
        };
        patch.lines().filter_map(file).collect()
    }

    /// What tells the client's model some `facts`.
    pub(super) fn answer(&self, facts: &str) -> Value {
        match self.0.get("cursor_version") {
            Some(_) => json!({"additional_context": facts}),
            None => {
                json!({"hookSpecificOutput": {"hookEventName": "PostToolUse", "additionalContext": facts}})
            }
        }
    }
}
