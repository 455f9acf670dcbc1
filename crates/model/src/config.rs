//! `stylescope.toml`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;
use serde::Deserialize;
use stylescope_project::cache::Cache;
use stylescope_project::lines::Lines;
use stylescope_project::{Code, Diagnostic, View, paths};

use crate::{Context, Error};

pub(crate) const FILE_NAME: &str = "stylescope.toml";

/// A project's `stylescope.toml`. Every key is optional.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Config {
    /// How Sass is loaded and compiled.
    pub sass: SassConfig,
    /// Import prefixes, and the absolute paths that they stand for.
    pub aliases: IndexMap<String, PathBuf>,
    /// Where a library keeps its parts.
    pub layout: Layout,
    /// The spacing grid.
    pub size: SizeConfig,
    /// What `verify-package` expects.
    pub verify: VerifyConfig,
    /// The pairings that no name or rule suggests.
    pub contrast: ContrastConfig,
    /// The doubts that the user takes on.
    pub doubts: DoubtsConfig,
    /// The severity of some findings, by their codes.
    pub lint: IndexMap<String, LintLevel>,
}

/// A value in the `[lint]` table.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum LintLevel {
    /// It withholds `ok`.
    Error,
    /// It is probably a mistake.
    Warning,
    /// It is worth knowing.
    Note,
    /// It is not reported.
    Off,
}

/// The `[contrast]` table.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ContrastConfig {
    /// Each a foreground and its background, as token names or CSS colours.
    pub pairs: Vec<[String; 2]>,
}

/// The `[doubts]` table.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct DoubtsConfig {
    /// Files and folders, relative to the root; packages; and the URLs of remote sheets.
    pub accept: Vec<String>,
}

/// The `[sass]` table.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct SassConfig {
    /// The absolute folders in which a URL is sought, in order.
    pub load_paths: Vec<PathBuf>,
    /// Sass that the build puts before each entry.
    pub additional_data: Option<String>,
    /// The compiler.
    pub engine: SassEngine,
}

/// Which compiler is used.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum SassEngine {
    /// sasso, then the project's dart-sass, then grass.
    #[default]
    Auto,
    /// The embedded sasso alone.
    Sasso,
    /// The project's dart-sass alone.
    DartSass,
    /// The embedded grass alone.
    Grass,
}

/// The `[layout]` table.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Layout {
    /// The name of the folders that hold components.
    pub components: String,
    /// The name of the folders that hold themes.
    pub themes: String,
    /// The name of the folders that hold recipes.
    pub recipes: String,
    /// The token contract, relative to its package.
    pub contract: String,
}

impl Default for Layout {
    fn default() -> Self {
        Self {
            components: "components".to_owned(),
            themes: "themes".to_owned(),
            recipes: "recipes".to_owned(),
            contract: "scripts/theme-contract.json".to_owned(),
        }
    }
}

/// The `[size]` table.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct SizeConfig {
    /// One step of the grid, in pixels.
    pub grid: f64,
}

impl Default for SizeConfig {
    fn default() -> Self {
        Self { grid: 4.0 }
    }
}

/// The `[verify]` table.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct VerifyConfig {
    /// Globs of the files that are left out of the tarball on purpose.
    pub ignore: Vec<String>,
}

/// The project's configuration, or the defaults if it has none.
pub fn config(context: &Context) -> Result<Arc<Config>, Error> {
    static CONFIG: Cache<(), Result<Arc<Config>, Error>> = Cache::new(1);
    let config = context.cached(&CONFIG, &(), |context| {
        let view = &context.view;
        match context.options().config.as_ref().filter(|path| paths::has_extension(path, &["toml"]))
        {
            Some(path) => read(view, &view.absolute(path)),
            None if view.is_file(FILE_NAME) => read(view, &view.absolute(FILE_NAME)),
            None => Ok(Arc::default()),
        }
    });
    (*config).clone()
}

fn read(view: &View, path: &Path) -> Result<Arc<Config>, Error> {
    let text = view.read(path)?;
    let invalid =
        |message: &str| Diagnostic::of(Code::InvalidConfig, message).in_file(view.display(path));
    let mut config: Config = toml::from_str(&text).map_err(|error| {
        let line = Lines::new(&text).line_of(error.span().map_or(0, |span| span.start));
        invalid(&error.message().replace("unknown field", "unknown key")).at_line(line)
    })?;
    if !(config.size.grid.is_finite() && config.size.grid > 0.0) {
        return Err(invalid("`size.grid` must be a positive number of pixels.").into());
    }
    let Layout { components, themes, recipes, contract } = &mut config.layout;
    for way in [components, themes, recipes, contract].into_iter().chain(&mut config.doubts.accept)
    {
        *way = way.trim_start_matches("./").trim_end_matches('/').to_owned();
    }
    let folder = path.parent().unwrap_or(path);
    for relative in config.sass.load_paths.iter_mut().chain(config.aliases.values_mut()) {
        *relative = paths::normalize(&folder.join(&*relative));
    }
    Ok(Arc::new(config))
}
