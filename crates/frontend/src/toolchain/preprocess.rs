//! Less and Stylus, with the options that the build gives them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use stylescope_project::{Diagnostic, View};

use super::output::Output;
use super::runner::{Runner, Task};
use super::setting::Setting;
use crate::Language;
use crate::settings::config_script::{ConfigScript, Tool};
use crate::settings::declares_umi;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum Preprocessor {
    Less,
    Stylus,
}

impl Preprocessor {
    /// What an import may leave out.
    pub(super) fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Less => &["less", "css"],
            Self::Stylus => &["styl", "css"],
        }
    }
}

#[derive(Debug)]
pub(super) struct Preprocessing {
    less: Option<Setting>,
    /// Umi's `theme`.
    less_variables: Option<Setting>,
    less_defaults: Value,
    stylus: Option<Setting>,
}

impl Preprocessing {
    pub(super) fn of(view: &View, folder: &Path, configs: &[Arc<ConfigScript>]) -> Self {
        let umi: Vec<_> = configs
            .iter()
            .filter(|it| it.tool == Tool::Umi && it.get(&["theme"]).is_some())
            .cloned()
            .collect();
        Self {
            less: Setting::find(configs, &["less", "lessLoader", "lessOptions"]),
            less_variables: Setting::find(&umi, &["theme"]),
            less_defaults: if declares_umi(view, folder) {
                json!({"javascriptEnabled": true, "math": "always"})
            } else {
                json!({})
            },
            stylus: Setting::find(configs, &["styl", "stylus", "stylusOptions"]),
        }
    }
}

/// The `Source` of `preprocess.mjs`.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Source<'a> {
    language: Preprocessor,
    compiler: PathBuf,
    path: &'a Path,
    text: &'a str,
    is_unsaved: bool,
    defaults: Option<&'a Value>,
    options: Option<&'a Setting>,
    variables: Option<&'a Setting>,
}

impl Runner<'_> {
    /// Compiles the Less or the Stylus that the file at `path` is or holds.
    pub fn preprocess(
        &self,
        path: &Path,
        text: &str,
        language: Language,
    ) -> Result<Output, Diagnostic> {
        let loss = format!("`{}` was not compiled", self.view.display(path));
        let Preprocessing { less, less_variables, less_defaults, stylus } =
            &self.toolchain.preprocessing;
        let (language, package, defaults, options, variables) = match language {
            Language::Less => (
                Preprocessor::Less,
                "less",
                Some(less_defaults),
                less.as_ref(),
                less_variables.as_ref(),
            ),
            _ => (Preprocessor::Stylus, "stylus", None, stylus.as_ref(), None),
        };
        self.view.control().set_activity(format!("compiling {}", self.view.display(path)));
        let (compiler, is_unsaved) = (self.tool(package, &loss)?, self.view.is_unsaved(path));
        let source =
            Source { language, compiler, path, text, is_unsaved, defaults, options, variables };
        self.run(&Task::Preprocess(source), &loss).map(Output::doubting)
    }
}
