//! A project from one string.

use std::sync::Arc;

use stylescope_model::{Context, Options};
use stylescope_project::{Control, MemoryFiles, Project};

/// The page and the configuration that make `main.jsx` the entry of a Vite application.
const VITE: &str = r#"
//- vite.config.js
export default {};
//- index.html
<!doctype html><script type="module" src="/main.jsx"></script>
"#;

/// The project with these files, each of which starts at a line `//- path`.
pub(crate) fn project(files: &str) -> Context {
    let files = files.split("//- ").skip(1).map(|file| file.split_once('\n').unwrap());
    let files: MemoryFiles = files.map(|(path, text)| (path.trim(), text)).collect();
    Context::new(Project::new(files), Arc::new(Options::default()), Control::default())
}

/// As [`project`], in a Vite application whose entry is `main.jsx`.
pub(crate) fn application(files: &str) -> Context {
    project(&format!("{VITE}{files}"))
}
