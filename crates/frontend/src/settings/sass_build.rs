//! Which tools compile a package's Sass. Each has its own rules for the URLs that it loads.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use stylescope_project::View;
use stylescope_project::cache::Cache;
use stylescope_project::package::Package;

use super::config_script::{ConfigScript, Tool};
use super::sass_command::SassCommand;
use super::{BuildSettings, angular};

/// Packages that compile Sass by rules that are not known here.
const OTHER_BUNDLERS: [&str; 10] = [
    "@11ty/eleventy",
    "@rsbuild/core",
    "@rspack/core",
    "@vue/cli-service",
    "gatsby",
    "laravel-mix",
    "next",
    "parcel",
    "react-scripts",
    "rollup-plugin-postcss",
];

/// A tool that compiles Sass.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SassTool {
    /// Vite, or a framework that is built on it.
    Vite,
    /// webpack 5 with `sass-loader`.
    Webpack,
    /// The Angular CLI, from release 15.
    Angular,
    /// The `sass` command.
    Command,
}

/// One tool, as a package has set it up.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct SassBuild {
    /// Which one it is.
    pub tool: SassTool,
    /// Whether it takes `~name`.
    pub takes_tilde: bool,
    /// Whether it takes `pkg:name`.
    pub takes_package_scheme: bool,
    /// The folder that it runs in, if it seeks URLs there too.
    pub searched_folder: Option<PathBuf>,
}

impl SassBuild {
    /// All the tools that may compile the Sass in `folder`. There are none where one of them is
    /// unknown or has an importer of its own, since that one may load any URL.
    pub fn all_for(view: &View, folder: &Path) -> Arc<Vec<Self>> {
        static BUILDS: Cache<PathBuf, Vec<SassBuild>> = Cache::new(16_384);
        BUILDS.get(view, &view.absolute(folder), |view| {
            let is_read = BuildSettings::for_folder(view, folder).diagnostics.is_empty();
            is_read.then(|| Self::known_for(view, folder)).flatten().unwrap_or_default()
        })
    }

    fn known_for(view: &View, folder: &Path) -> Option<Vec<Self>> {
        let package = Package::holding(view, folder);
        let home = package.as_ref().map_or(view.root(), |package| &package.folder);
        let declared = package.iter().flat_map(|package| package.manifest.dependencies());
        let declared: Vec<&str> = declared.map(|(name, ..)| name).collect();
        let configs = ConfigScript::all_in(view, home);
        let has = |tools: &[Tool]| configs.iter().any(|config| tools.contains(&config.tool));
        let texts: Vec<_> = configs.iter().filter_map(|it| view.read(&it.file).ok()).collect();
        let mentions = |words: &str| texts.iter().any(|text| text.contains(words));
        let has_package_importer = mentions("NodePackageImporter");
        let has_own_importer = ["findFileUrl", "canonicalize"].into_iter().any(mentions)
            || (configs.iter().any(|config| config.has_importers()) && !has_package_importer);
        let is_other = |name: &&str| OTHER_BUNDLERS.contains(name) || is_sass_plugin(name);
        if has_own_importer || has(&[Tool::Next]) || declared.iter().any(is_other) {
            return None;
        }
        let major = |name: &str| Package::major_version(view, name, home);
        let build = |tool, takes_tilde, takes_package_scheme, searches_home: bool| Self {
            tool,
            takes_tilde,
            takes_package_scheme,
            searched_folder: searches_home.then(|| home.to_path_buf()),
        };

        let commands = package.iter().flat_map(SassCommand::all_of);
        let mut builds: Vec<Self> = commands
            .map(|it| build(SassTool::Command, false, it.has_package_importer, it.is_node_sass))
            .collect();
        // Sass's legacy API searches the working folder, and so does Vite 8's own resolver.
        let is_legacy = mentions("legacy");
        if has(&[Tool::Vite, Tool::Astro, Tool::Nuxt]) || declared.contains(&"vite") {
            let has_tilde_alias = mentions("/^~") || mentions("/~");
            let searches_home = is_legacy || !matches!(major("vite"), Some(6 | 7));
            builds.push(build(
                SassTool::Vite,
                has_tilde_alias,
                has_package_importer,
                searches_home,
            ));
        }
        if has(&[Tool::Webpack])
            || declared.iter().any(|it| ["webpack", "sass-loader"].contains(it))
        {
            major("webpack").filter(|major| *major >= 5)?;
            let loader = major("sass-loader")?;
            let takes_package_scheme = has_package_importer || loader >= 14;
            builds.push(build(
                SassTool::Webpack,
                true,
                takes_package_scheme,
                is_legacy || loader < 16,
            ));
        }
        if view.is_file(home.join(angular::FILE_NAME)) {
            major("@angular/core").filter(|major| *major >= 15)?;
            builds.push(build(SassTool::Angular, false, true, true));
        }
        Some(builds)
    }
}

/// Whether a package such as `gulp-sass` or `esbuild-sass-plugin` brings Sass to another tool.
fn is_sass_plugin(name: &str) -> bool {
    let has = |words: &[&str]| name.split(['-', '/', '@']).any(|word| words.contains(&word));
    has(&["sass", "scss"])
        && has(&["plugin", "importer", "gulp", "grunt", "ember", "broccoli", "stencil"])
        && !has(&["eslint", "stylelint", "prettier"])
}
