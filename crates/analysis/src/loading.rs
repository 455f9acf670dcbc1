//! Whether one stylesheet loads, and what it needs for that.

use std::path::Path;

use indexmap::IndexSet;
use stylescope_model::Context;
use stylescope_model::sass::compile_sass;
use stylescope_model::sheets::styles_of;
use stylescope_project::{Code, Diagnostic, FileKind};
use stylescope_scss_index::Input;

pub(crate) fn load_stylesheet(
    context: &Context,
    path: impl AsRef<Path>,
) -> Result<Vec<String>, Diagnostic> {
    let path = context.view.absolute(path);
    if FileKind::of(&path).is_sass() {
        return match &*compile_sass(context, &Input::file(path)) {
            Ok(compiled) => {
                Ok(compiled.loaded.iter().map(|file| context.view.display(file)).collect())
            }
            Err(error) => Err((*error.diagnostic).clone()),
        };
    }
    let styles = styles_of(context, &[path]);
    // A browser or a bundler loads the sheet in spite of these.
    let harmless = [Code::LateImport, Code::NotModelled, Code::RemoteImport, Code::SyntaxError];
    if let Some(first) = styles.diagnostics.iter().find(|it| !Code::is_among(&it.code, &harmless)) {
        Err(first.clone())
    } else {
        let sources: IndexSet<_> = styles.sources().collect();
        Ok(sources.into_iter().map(|file| context.view.display(file)).collect())
    }
}
