//! `--compat css-is-awesome`: the library tools, about one library and in that server's shapes.

mod callables;
mod category;
mod contents;
mod records;
mod references;
mod tokens;

use serde_json::json;
use stylescope_analysis::internal::MainLibrary;
use stylescope_analysis::{Error, Snapshot};
use stylescope_project::ReadErrorKind;

use crate::table::{NoArguments, Table, Tool, Toolset, answer};
use crate::tools;

const LIBRARY: &str = "css-is-awesome";

/// Each `read_` tool, and its file at the library's root.
const READERS: [(&str, &str); 9] = [
    ("llm_txt", "llm.txt"),
    ("changelog", "CHANGELOG.md"),
    ("migration", "MIGRATION.md"),
    ("theming", "THEMING.md"),
    ("agents", "AGENTS.md"),
    ("contract", "CONTRACT.md"),
    ("three_tiers", "THREE-TIERS.md"),
    ("readme", "README.md"),
    ("versioning", "VERSIONING.md"),
];

pub(super) fn table() -> Table {
    let mut table = tools::table(&[Toolset::Library]);
    for reshaped in [callables::tools(), tokens::tools(), contents::tools()].into_iter().flatten() {
        if let Some(native) = table.tools.iter_mut().find(|tool| tool.name == reshaped.0) {
            *native = Tool::new(reshaped.0, native.description.clone(), reshaped.1);
        }
    }
    table.tools.extend(READERS.map(reader));
    Table { is_whole: true, ..table }
}

fn library(snapshot: &Snapshot) -> Result<MainLibrary, Error> {
    snapshot.main_library(LIBRARY)
}

fn reader((name, file): (&str, &'static str)) -> Tool {
    let read = move |snapshot: &Snapshot, _: &NoArguments| {
        let view = snapshot.view();
        let path = view.display(format!("{}/{file}", library(snapshot)?.folder));
        let body = match view.read(&path) {
            Err(error) if error.kind == ReadErrorKind::NotFound => None,
            text => Some(text?.shared()),
        };
        Ok(json!({"name": file, "path": path, "exists": body.is_some(), "body": body}))
    };
    Tool::new(format!("read_{name}"), format!("Read the library's `{file}`."), answer(read))
}
