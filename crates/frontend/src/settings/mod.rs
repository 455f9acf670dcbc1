//! What a project's build is told: aliases, load paths and the Sass that comes before each entry.

pub(crate) mod angular;
mod class_names;
pub(crate) mod config_script;
mod sass_build;
mod sass_command;
mod tsconfig;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use stylescope_project::cache::Cache;
use stylescope_project::package::Package;
use stylescope_project::{Diagnostic, View};

pub(crate) use self::class_names::{ClassNames, camel_case};
use self::config_script::{ConfigScript, Tool};
pub use self::sass_build::{SassBuild, SassTool};
use self::sass_command::SassCommand;

/// The settings that the build applies to the files of one folder.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct BuildSettings {
    /// Import prefixes, matched whole or before a `/`, and the absolute paths that they stand for.
    pub aliases: Vec<(String, PathBuf)>,
    /// The folders in which a bare URL or specifier is sought, in order.
    pub load_paths: Vec<PathBuf>,
    /// The `additionalData` of `.scss` entries.
    pub scss_data: Option<String>,
    /// The `additionalData` of `.sass` entries.
    pub sass_data: Option<String>,
    /// The settings that could not be read.
    pub diagnostics: Vec<Diagnostic>,
    /// The `paths` of a tsconfig that are no prefixes, each with its target. Both have a `*`.
    patterns: Vec<(String, String)>,
    /// Whether TypeScript keeps an import from which no value is used.
    pub(crate) keeps_unused_imports: bool,
    pub(crate) class_names: ClassNames,
}

/// The nearest folders that configure a folder's build and its compiler.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
struct SettingSources {
    build: Option<PathBuf>,
    /// The package whose scripts give the `sass` command load paths.
    command: Option<PathBuf>,
    tsconfig: Option<PathBuf>,
}

impl BuildSettings {
    /// The settings of the nearest build above `folder`. A folder with none, as in a workspace
    /// package, gets the root's.
    pub fn for_folder(view: &View, folder: &Path) -> Arc<Self> {
        static SETTINGS: Cache<SettingSources, BuildSettings> = Cache::new(256);
        let mut sources = SettingSources::of(view, &view.absolute(folder));
        if sources.build.is_none() {
            let root = SettingSources::of(view, view.root());
            sources = SettingSources {
                build: root.build,
                command: sources.command.or(root.command),
                tsconfig: sources.tsconfig.or(root.tsconfig),
            };
        }
        SETTINGS.get(view, &sources, |view| {
            let mut settings = Self::default();
            if let Some(folder) = &sources.build {
                for config in ConfigScript::all_in(view, folder) {
                    config.apply(view, &mut settings);
                }
                angular::apply(view, folder, &mut settings);
                settings.read_sass_path(view, folder);
                if is_jekyll(view, folder) {
                    settings.add_load_path(folder.join("_sass"));
                }
            }
            for folder in sources.command.iter().flat_map(|folder| command_load_paths(view, folder))
            {
                settings.add_load_path(folder);
            }
            if let Some(file) = &sources.tsconfig {
                tsconfig::apply(view, file, &mut settings);
            }
            settings
        })
    }

    /// Puts the user's own settings first. They stand for those that could not be read.
    pub fn override_with(
        &mut self,
        aliases: impl IntoIterator<Item = (String, PathBuf)>,
        load_paths: Vec<PathBuf>,
        additional_data: Option<String>,
    ) {
        let aliases: Vec<_> = aliases.into_iter().collect();
        let given = [
            ("alias", !aliases.is_empty()),
            ("Paths", !load_paths.is_empty()),
            ("Data", additional_data.is_some()),
        ];
        self.diagnostics.retain(|problem| {
            let is_about = |ending| problem.subjects().iter().any(|key| key.ends_with(ending));
            !given.iter().any(|(ending, is_given)| *is_given && is_about(*ending))
        });
        let read = std::mem::take(&mut self.aliases);
        for (prefix, target) in aliases.into_iter().chain(read) {
            self.add_alias(prefix.trim_end_matches('*'), target);
        }
        self.load_paths.splice(..0, load_paths);
        if additional_data.is_some() {
            self.sass_data.clone_from(&additional_data);
            self.scss_data = additional_data;
        }
    }

    /// The paths that an aliased `specifier` may stand for, those of the longest alias first.
    pub fn expand(&self, specifier: &str) -> Vec<PathBuf> {
        let matches = self.aliases.iter().filter_map(|(prefix, target)| {
            match specifier.strip_prefix(prefix.as_str())? {
                "" => Some((0, target.clone())),
                rest => Some((rest.len(), target.join(rest.strip_prefix('/')?))),
            }
        });
        let filled = self.patterns.iter().filter_map(|(pattern, target)| {
            let (start, end) = pattern.split_once('*')?;
            let rest = specifier.strip_prefix(start)?;
            Some((rest.len(), PathBuf::from(target.replace('*', rest.strip_suffix(end)?))))
        });
        let mut matches: Vec<_> = matches.chain(filled).collect();
        matches.sort_by_key(|(unmatched, _)| *unmatched);
        matches.into_iter().map(|(_, path)| path).collect()
    }

    fn add_alias(&mut self, prefix: &str, target: PathBuf) {
        let alias = (prefix.trim_end_matches('/').to_owned(), target);
        if !alias.0.is_empty() && !self.aliases.contains(&alias) {
            self.aliases.push(alias);
        }
    }

    fn add_load_path(&mut self, folder: PathBuf) {
        if !self.load_paths.contains(&folder) {
            self.load_paths.push(folder);
        }
    }

    /// `react-scripts` takes its load paths from `SASS_PATH` in `.env`.
    fn read_sass_path(&mut self, view: &View, folder: &Path) {
        if !declares_react_scripts(view, folder) {
            return;
        }
        let Ok(text) = view.read(folder.join(".env")) else { return };
        let list = text.lines().find_map(|line| line.trim().strip_prefix("SASS_PATH="));
        for way in
            list.into_iter().flat_map(|list| list.trim_matches(['"', '\'']).split([':', ';']))
        {
            self.add_load_path(view.absolute(folder.join(way)));
        }
    }
}

pub(crate) fn declares_react_scripts(view: &View, folder: &Path) -> bool {
    Package::at(view, folder).is_some_and(|package| package.declares("react-scripts"))
}

pub(crate) fn declares_umi(view: &View, folder: &Path) -> bool {
    Package::at(view, folder).is_some_and(|it| it.declares("umi") || it.declares("@umijs/max"))
}

/// The load paths of the `sass` commands in the `package.json` of `folder`.
fn command_load_paths(view: &View, folder: &Path) -> Vec<PathBuf> {
    let commands = Package::at(view, folder).map(|package| SassCommand::all_of(&package));
    commands.into_iter().flatten().flat_map(|command| command.load_paths).collect()
}

fn is_jekyll(view: &View, folder: &Path) -> bool {
    view.is_file(folder.join("_config.yml")) && view.is_folder(folder.join("_sass"))
}

impl SettingSources {
    fn of(view: &View, folder: &Path) -> Self {
        static SOURCES: Cache<PathBuf, SettingSources> = Cache::new(16_384);
        if !folder.starts_with(view.top())
            || stylescope_project::paths::is_installed(
                folder.strip_prefix(view.top()).unwrap_or(folder),
            )
        {
            return Self::default();
        }
        let sources = SOURCES.get(view, &folder.to_path_buf(), |view| {
            let mut sources =
                folder.parent().map(|above| Self::of(view, above)).unwrap_or_default();
            let entries = view.list(folder).unwrap_or_default();
            let has = |name: &str| entries.iter().any(|entry| entry.name == name);
            if has(angular::FILE_NAME)
                || entries.iter().any(|entry| Tool::of(&entry.name).is_some())
                || (has("_sass") && is_jekyll(view, folder))
                || (has("package.json")
                    && (declares_react_scripts(view, folder) || declares_umi(view, folder)))
            {
                sources.build = Some(folder.to_path_buf());
            }
            if has("package.json") && !command_load_paths(view, folder).is_empty() {
                sources.command = Some(folder.to_path_buf());
            }
            if let Some(name) = tsconfig::FILE_NAMES.into_iter().find(|name| has(name)) {
                sources.tsconfig = Some(folder.join(name));
            }
            sources
        });
        (*sources).clone()
    }
}
