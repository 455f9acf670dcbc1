//! The tools that a build runs on its sheets: Less, Stylus, PostCSS, Tailwind and UnoCSS.
//!
//! None of them is imitated. A [`Toolchain`] is what the configuration says of them, and a [`Runner`]
//! gives tasks to the project's own copies, in one Node process.

mod candidates;
mod clashes;
mod output;
mod postcss;
mod preprocess;
mod runner;
mod setting;
mod tokens;
mod transform;
mod uno;
pub(crate) mod words;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use stylescope_project::cache::Cache;
use stylescope_project::package::Package;
use stylescope_project::{Diagnostic, View};

pub use self::candidates::{Candidates, Templates};
pub use self::clashes::{Clashes, Merger};
pub use self::output::{Output, Utility};
use self::postcss::PostcssConfig;
use self::preprocess::Preprocessing;
pub use self::runner::Runner;
pub use self::tokens::ToolTheme;
pub use self::transform::Input;
use self::uno::UnoSetup;
use crate::settings::config_script::{ConfigScript, Tool};
use crate::settings::{angular, declares_react_scripts};

/// The packages that bring a build's tools along.
const CARRIERS: [&str; 12] = [
    "vite",
    "next",
    "nuxt",
    "astro",
    "@angular/build",
    "@angular-devkit/build-angular",
    "@vue/cli-service",
    "react-scripts",
    "@tailwindcss/vite",
    "@tailwindcss/postcss",
    "@tailwindcss/cli",
    "@unocss/nuxt",
];
/// Where Umi keeps its Less.
const UMI_CARRIERS: [&str; 3] = ["@umijs/max", "umi", "@umijs/bundler-utils"];

/// What one build does to its sheets.
#[derive(Debug)]
pub struct Toolchain {
    /// The folder that the build runs in.
    pub folder: PathBuf,
    /// What becomes of a sheet that several `@import` rules name.
    pub imports: ImportRule,
    /// Whether Lightning CSS puts the definitions of `@custom-media` in place of their names.
    pub lowers_custom_media: bool,
    postcss: Option<Result<PostcssConfig, Diagnostic>>,
    preprocessing: Preprocessing,
    uno: UnoSetup,
}

/// How often a build loads a sheet that is imported again, with no condition.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ImportRule {
    /// Each time, as a browser does.
    Always,
    /// Only the first time under each sheet that a script imports.
    OncePerSheet,
    /// Only the first time on the page.
    OncePerPage,
}

impl Toolchain {
    /// That of the build in `folder`.
    pub fn for_folder(view: &View, folder: &Path) -> Arc<Self> {
        static TOOLCHAINS: Cache<PathBuf, Toolchain> = Cache::new(1024);
        TOOLCHAINS.get(view, &folder.to_path_buf(), |view| {
            let configs = ConfigScript::all_in(view, folder);
            let has = |tools: &[Tool]| configs.iter().any(|config| tools.contains(&config.tool));
            let declares =
                |name| Package::at(view, folder).is_some_and(|package| package.declares(name));
            let says = |key, text: &str| {
                configs
                    .iter()
                    .filter_map(|config| config.find(&[key]))
                    .any(|it| it.text.trim_matches(['"', '\'']) == text)
            };
            let uses_lightning = says("transformer", "lightningcss");
            let imports = if uses_lightning || view.is_file(folder.join(angular::FILE_NAME)) {
                ImportRule::Always
            } else if has(&[Tool::Vite, Tool::Astro, Tool::Nuxt])
                || declares("vite")
                || declares("astro")
            {
                ImportRule::OncePerSheet
            } else if has(&[Tool::Next, Tool::Webpack, Tool::Umi])
                || declares("next")
                || declares_react_scripts(view, folder)
            {
                ImportRule::OncePerPage
            } else {
                ImportRule::Always
            };
            Self {
                folder: folder.to_path_buf(),
                imports,
                lowers_custom_media: uses_lightning && says("customMedia", "true"),
                postcss: (!uses_lightning)
                    .then(|| PostcssConfig::find(view, folder, &configs))
                    .flatten(),
                preprocessing: Preprocessing::of(view, folder, &configs),
                uno: UnoSetup::of(view, &configs),
            }
        })
    }

    /// Whether PostCSS has a plugin that could change a winner, or may have one.
    pub fn has_plugins(&self) -> bool {
        self.postcss.as_ref().is_some_and(|config| !config.as_ref().is_ok_and(|it| it.is_harmless))
    }

    /// Where the build gets the package `name`: as its own dependency, or as its bundler's.
    fn package(&self, view: &View, name: &str) -> Option<Package> {
        let own = |name| Package::find_to_run(view, name, &self.folder);
        let within = |carrier: Package, name| Package::find(view, name, &carrier.folder);
        let holder = Package::holding(view, &self.folder);
        let declared = |name: &&str| holder.as_ref().is_some_and(|it| it.declares(name));
        let carried = || {
            CARRIERS.into_iter().filter(declared).find_map(|carrier| within(own(carrier)?, name))
        };
        let in_umi = || {
            let start = UMI_CARRIERS.iter().position(declared)?;
            UMI_CARRIERS[start + 1..]
                .iter()
                .chain([&name])
                .try_fold(own(UMI_CARRIERS[start])?, |carrier, name| within(carrier, name))
        };
        Some(name)
            .filter(declared)
            .and_then(own)
            .or_else(carried)
            .or_else(in_umi)
            .or_else(|| own(name))
    }
}
