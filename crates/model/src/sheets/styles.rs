//! Some sheets, loaded.

use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use stylescope_cascade::{Cascade, Rule};
use stylescope_frontend::{Application, MadeSheet};
use stylescope_project::doubt::{Doubts, Reach, UnreadRule};
use stylescope_project::{Code, Diagnostic};

use super::linked::Linked;
use super::utilities::Utilities;
use crate::Error;

/// Some sheets, loaded.
#[derive(Debug)]
pub struct Styles {
    /// A sheet that could not be loaded is an empty one here.
    pub cascade: Cascade,
    /// What loads the sheets.
    pub application: Arc<Application>,
    /// The application's entry and what builds it: `index.html (Vite)`.
    pub entry: Option<String>,
    /// The sheets that were loaded, in order.
    pub files: Vec<Arc<str>>,
    /// What could not be loaded. The cascade has its own, on what could not be parsed.
    pub diagnostics: Vec<Diagnostic>,
    /// Those diagnostics and the variables that scripts set, less what the user accepts.
    pub doubts: Doubts,
    /// What Tailwind or UnoCSS generated into them.
    pub utilities: Utilities,
    pub(super) made: Vec<MadeSheet>,
    pub(super) linked: Vec<Arc<Linked>>,
}

impl Styles {
    /// The files of the sheets, and those that they were compiled from. One may come twice.
    pub fn sources(&self) -> impl Iterator<Item = &PathBuf> {
        self.linked.iter().flat_map(|it| &it.loads).flat_map(|load| &load.sources)
    }

    /// The names of its sheets, in order.
    pub fn names(&self) -> impl Iterator<Item = String> {
        self.files.iter().map(ToString::to_string)
    }

    /// A name for each generated selector that an edit to its rule leaves alone: its utility, or what its script calls it.
    pub(crate) fn lasting_names(&self) -> FxHashMap<String, String> {
        let mut names = self.utilities.by_selector();
        for MadeSheet { link, class, .. } in &self.made {
            let Some((class, stem)) = class else { continue };
            let selectors =
                link.sheet.rules().iter().flat_map(Rule::selectors).map(ToString::to_string);
            names.extend(selectors.map(|it| (it.clone(), it.replace(class, stem))));
        }
        names
    }

    /// What a summary should say about how these sheets were chosen and made.
    pub fn notes(&self) -> impl Iterator<Item = String> {
        self.application.note.clone().into_iter().chain(self.utilities.note())
    }

    /// Passes the `diagnostics` of an answer about the whole of the sheets through the gate.
    pub fn doubts_reaching(
        &self,
        diagnostics: Vec<Diagnostic>,
        reaches: impl Fn(&UnreadRule) -> bool,
    ) -> Vec<Diagnostic> {
        let doubts = self.doubts.clone().with(diagnostics).reaching(|doubt| match doubt.reach {
            Reach::Everything | Reach::PackageElements => true,
            reach => reach.rules().iter().any(&reaches),
        });
        doubts.into_diagnostics()
    }

    /// Names the `variables` in the doubts on scripts that set them under a computed name.
    pub fn name_variables(&self, diagnostics: &mut Vec<Diagnostic>, variables: &[String]) {
        let writes: Vec<Diagnostic> =
            diagnostics.extract_if(.., |it| it.code == Code::SetByScript).collect();
        let named = self.application.variable_diagnostics(variables.iter().map(String::as_str));
        let place = |it: &Diagnostic| (it.file.clone(), it.line);
        for write in writes {
            let before = diagnostics.len();
            diagnostics.extend(named.iter().filter(|it| place(it) == place(&write)).cloned());
            if diagnostics.len() == before {
                diagnostics.push(write);
            }
        }
        Diagnostic::dedup(diagnostics);
    }

    /// A name may be unknown because its sheet is missing.
    pub fn failure(&self, cause: Diagnostic) -> Error {
        Error::from(cause).with_diagnostics(self.diagnostics.iter().cloned())
    }
}
