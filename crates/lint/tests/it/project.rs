//! A project, and an edit to it, from strings.

use std::sync::Arc;

use stylescope_lint::{Report, Request, check};
use stylescope_model::compare::Edit;
use stylescope_model::{Context, Options};
use stylescope_project::{Control, MemoryFiles, Project};

/// A Vite application that renders `App.jsx`, and loads `app.css`.
const REACT: &str = r#"
//- package.json
{"private": true, "dependencies": {"react": "19", "react-dom": "19"}}
//- vite.config.js
export default {};
//- index.html
<!doctype html><div id="root"></div><script type="module" src="/main.jsx"></script>
//- main.jsx
import { createRoot } from "react-dom/client";
import "./app.css";
import App from "./App.jsx";
createRoot(document.getElementById("root")).render(<App />);
"#;

fn files_of(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let files = text.split("//- ").skip(1).map(|file| file.split_once('\n').unwrap());
    files.map(|(path, text)| (path.trim(), text))
}

pub(crate) fn project(files: &str) -> Context {
    let files: MemoryFiles = files_of(files).collect();
    Context::new(Project::new(files), Arc::new(Options::default()), Control::default())
}

/// A page with this `body`, whose one sheet is `app.css`.
pub(crate) fn page(body: &str, css: &str) -> Context {
    let head = r#"<!doctype html><link rel="stylesheet" href="app.css">"#;
    project(&format!("//- index.html\n{head}{body}\n//- app.css\n{css}"))
}

pub(crate) fn application(files: &str) -> Context {
    project(&format!("{REACT}{files}"))
}

pub(crate) fn edit(context: &Context, files: &str) -> Edit {
    let files = files_of(files).map(|(path, text)| (path.to_owned(), text.to_owned()));
    Edit::candidate(context, &files.collect()).unwrap()
}

/// The errors and warnings of a project, or those of an edit to it.
pub(crate) fn report(context: &Context, edit: Option<&Edit>) -> Report {
    check(context, edit, &Request { skips_notes: true, ..Request::default() }).unwrap()
}

/// Each of them as `file:line code`.
pub(crate) fn found(context: &Context, edit: Option<&Edit>) -> Vec<String> {
    let findings = report(context, edit).findings;
    findings.iter().map(|it| format!("{}:{} {}", it.file, it.line, it.code)).collect()
}
