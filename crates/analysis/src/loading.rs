//! Whether one stylesheet loads, and what it needs for that.

use std::path::Path;

use stylescope_project::{Code, FileKind};
use stylescope_scss_index::Input;

use crate::{Diagnostic, Snapshot};

impl Snapshot {
    /// Compiles a Sass file or follows the imports of a CSS file, and returns each file that this
    /// loads, relative to the root. The error is the first reason why that cannot be done.
    #[doc(hidden)]
    pub fn load_stylesheet(&self, path: impl AsRef<Path>) -> Result<Vec<String>, Diagnostic> {
        let path = self.view.absolute(path);
        if FileKind::of(&path).is_sass() {
            return match &*self.compile_sass(&Input::file(path)) {
                Ok(compiled) => {
                    Ok(compiled.loaded.iter().map(|file| self.view.display(file)).collect())
                }
                Err(error) => Err((*error.diagnostic).clone()),
            };
        }
        let styles = self.styles_of(&[path]);
        match styles.diagnostics.iter().find(|diagnostic| diagnostic.code != Code::RemoteImport) {
            Some(first) => Err(first.clone()),
            None => Ok(styles.sources.iter().map(|file| self.view.display(file)).collect()),
        }
    }
}
