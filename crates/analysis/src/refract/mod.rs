//! refract projects: the config is run with the project's own refract and adapters.

mod model;
mod places;
mod raw;
mod recipes;
mod run;

use std::path::PathBuf;
use std::sync::Arc;

use serde_json::Value;
use stylescope_project::cache::LastGood;
use stylescope_project::{Code, Diagnostic, paths};

pub use self::model::RawToken;
pub(crate) use self::model::{Recipe, Refract, Target, Theme, Token};
pub use self::raw::{RawRefract, RawTrial, RawVerdict};
pub use self::recipes::{RecipeClass, RecipeCss, RecipeId};
use self::run::{Candidate, Outcome};
use crate::Snapshot;

/// In the order in which refract looks for them.
const CONFIG_NAMES: [&str; 3] = ["theme.config.ts", "theme.config.mjs", "theme.config.js"];
const PACKAGE: &str = "@theme-registry/refract";

/// Whether a document is a raw refract theme, and not design tokens.
pub(crate) fn is_raw_theme(document: &Value) -> bool {
    fn has_token(value: &Value) -> bool {
        value.as_object().is_some_and(|fields| {
            fields.iter().any(|(key, field)| {
                key.starts_with('$')
                    || key == "value" && fields.contains_key("type")
                    || has_token(field)
            })
        })
    }
    document.is_object() && !has_token(document)
}

impl Snapshot {
    /// The absolute path of the project's refract config, if it has one. Nothing is run.
    #[doc(hidden)]
    pub fn refract_config(&self) -> Option<PathBuf> {
        let view = &self.view;
        let given = self.options().config.as_ref();
        if let Some(path) = given.filter(|path| !paths::has_extension(path, &["toml"])) {
            return Some(view.absolute(path));
        }
        let path = view.absolute(CONFIG_NAMES.into_iter().find(|name| view.is_file(name))?);
        // Other tools, Nextra among them, have a file of the same name.
        let is_foreign = view
            .read(&path)
            .is_ok_and(|text| !text.contains("refract") && !text.contains("targets"))
            && stylescope_project::package::Package::find(view, PACKAGE, view.root()).is_none();
        (!is_foreign).then_some(path)
    }

    /// What the config builds, or last built. Nothing without a config.
    pub(crate) fn refract(&self) -> Option<Refract> {
        static LAST_GOOD: LastGood<PathBuf, Theme> = LastGood::new(4);
        let path = self.refract_config()?;
        let outcome = self.run_refract(Some(&path), &Candidate::default());
        let mut refract = outcome.refract(self.view.display(&path));
        if let Some(theme) = outcome.whole_theme() {
            LAST_GOOD.keep(&self.view, path, theme);
        } else if let Some(theme) = LAST_GOOD.recall(&self.view, &path) {
            let message = "The refract theme no longer builds, so this answer is from before the edit that broke it.";
            refract.diagnostics.push(Diagnostic::of(Code::Stale, message).in_file(&refract.file));
            refract.theme = Some(theme);
            refract.stale = true;
        }
        Some(refract)
    }

    /// What the config would build from another raw `theme`, with new default values for some tokens.
    pub(crate) fn refract_with(
        &self,
        theme: Option<&Value>,
        set: &[(String, String)],
    ) -> Option<Refract> {
        let path = self.refract_config()?;
        let candidate = Candidate { theme: theme.cloned(), set: set.to_vec() };
        let outcome = self.run_refract(Some(&path), &candidate);
        Some(Refract { theme: outcome.whole_theme(), ..outcome.refract(self.view.display(path)) })
    }
}

impl Outcome {
    /// The theme, if every target builds.
    fn whole_theme(&self) -> Option<Arc<Theme>> {
        self.theme.clone().filter(|_| self.targets.iter().all(|target| target.errors.is_empty()))
    }

    fn refract(&self, file: String) -> Refract {
        let errors = self.targets.iter().flat_map(|target| target.errors.iter().cloned());
        let mut diagnostics: Vec<_> = errors.chain(self.warnings.iter().cloned()).collect();
        Diagnostic::dedup(&mut diagnostics);
        Refract {
            file,
            theme: self.theme.clone(),
            stale: false,
            diagnostics,
            targets: self.targets.clone(),
            imports: self.imports.clone(),
        }
    }
}
