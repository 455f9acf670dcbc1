//! Finding a refract config, and what it builds with the project's own refract and adapters.

use std::path::PathBuf;
use std::sync::Arc;

use serde_json::Value;
use stylescope_project::cache::LastGood;
use stylescope_project::{Code, Diagnostic, paths};

use super::built::{Refract, RefractTheme};
use super::run::{PACKAGE, RefractRun, ThemeEdit, run_refract};
use crate::Context;

/// In the order in which refract looks for them.
pub(super) const CONFIG_NAMES: [&str; 3] =
    ["theme.config.ts", "theme.config.mjs", "theme.config.js"];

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

/// The absolute path of the project's refract config, if it has one. Nothing is run.
pub fn refract_config(context: &Context) -> Option<PathBuf> {
    let view = &context.view;
    let given = context.options().config.as_ref();
    if let Some(path) = given.filter(|path| !paths::has_extension(path, &["toml"])) {
        return Some(view.absolute(path));
    }
    let path = view.absolute(CONFIG_NAMES.into_iter().find(|name| view.is_file(name))?);
    // Other tools, Nextra among them, have a file of the same name.
    let is_foreign =
        view.read(&path).is_ok_and(|text| !text.contains("refract") && !text.contains("targets"))
            && stylescope_project::package::Package::find(view, PACKAGE, view.root()).is_none();
    (!is_foreign).then_some(path)
}

/// What the config builds, or last built. Nothing without a config.
pub(crate) fn refract_build(context: &Context) -> Option<Refract> {
    static LAST_GOOD: LastGood<PathBuf, RefractTheme> = LastGood::new(4);
    let path = refract_config(context)?;
    let run = run_refract(context, Some(&path), &ThemeEdit::default());
    let mut refract = run.refract(context.view.display(&path));
    if let Some(theme) = run.whole_theme() {
        LAST_GOOD.keep(&context.view, path.clone(), &path, theme);
    } else if let Some(theme) = LAST_GOOD.recall(&context.view, &path) {
        let message = "The refract theme no longer builds, so this answer is from before the edit that broke it.";
        refract.diagnostics.push(Diagnostic::of(Code::Stale, message).in_file(&refract.file));
        refract.theme = Some(theme);
        refract.stale = true;
    }
    Some(refract)
}

/// What the config would build from another raw `theme`, with new default values for some tokens.
pub(crate) fn refract_with(
    context: &Context,
    theme: Option<&Value>,
    set: &[(String, String)],
) -> Option<Refract> {
    let path = refract_config(context)?;
    let candidate = ThemeEdit { theme: theme.cloned(), set: set.to_vec() };
    let run = run_refract(context, Some(&path), &candidate);
    Some(Refract { theme: run.whole_theme(), ..run.refract(context.view.display(path)) })
}

impl RefractRun {
    /// The theme, if every target builds.
    fn whole_theme(&self) -> Option<Arc<RefractTheme>> {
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
