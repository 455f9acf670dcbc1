//! Where a build's PostCSS plugins are named, and whether they need to be run.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Serialize;
use serde_json::{Value, json};
use stylescope_project::{Code, Diagnostic, FileKind, View, json, paths};

use super::setting::Setting;
use crate::script::literal::Literal;
use crate::settings::config_script::{self, ConfigScript, Tool, read_settings};
use crate::settings::{angular, declares_react_scripts};

/// The plugins that change no winner, and Tailwind's, which runs wherever a sheet asks for it.
const HARMLESS: [&str; 5] =
    ["@tailwindcss/postcss", "autoprefixer", "cssnano", "postcss-import", "tailwindcss"];
pub(super) const NO_POSTCSS: &str = "PostCSS's plugins were not applied";
/// The keys under which bundlers take a configuration of their own.
const INLINE_KEYS: &[&str] = &["postcss", "postcssOptions"];

#[derive(Debug, Clone, Serialize)]
pub(super) struct PostcssConfig {
    setting: Setting,
    /// Where the names of its plugins are sought.
    folder: PathBuf,
    #[serde(skip)]
    pub(super) file: PathBuf,
    #[serde(skip)]
    pub(super) is_harmless: bool,
}

impl PostcssConfig {
    /// That in the bundler's configuration, else the nearest file.
    pub(super) fn find(
        view: &View,
        folder: &Path,
        configs: &[Arc<ConfigScript>],
    ) -> Option<Result<Self, Diagnostic>> {
        let inline = configs.iter().find_map(|config| Some((config, config.find(INLINE_KEYS)?)));
        let start = match inline.map(|(config, setting)| (config, setting, &setting.value)) {
            Some((_, _, Literal::Text(way))) => paths::normalize(&folder.join(way)),
            // Svelte's preprocessor takes `postcss: true`.
            Some((_, _, Literal::Scalar(_))) | None => folder.to_path_buf(),
            Some((config, setting, value)) => {
                let is_harmless =
                    value.get("plugins").is_some_and(|plugins| are_harmless(plugins, setting));
                let setting = Setting::find(configs, INLINE_KEYS)?;
                return Some(Ok(Self {
                    setting,
                    folder: folder.into(),
                    file: config.file.clone(),
                    is_harmless,
                }));
            }
        };
        if configs.iter().any(|config| config.tool == Tool::Nuxt)
            || declares_react_scripts(view, folder)
        {
            return None;
        }
        let takes_only_json = view.is_file(folder.join(angular::FILE_NAME));
        let folders = start.ancestors().take_while(|above| above.starts_with(view.top()));
        let files = folders.flat_map(|above| config_files(view, above));
        let files = files.filter(|file| !takes_only_json || FileKind::of(file) == FileKind::Json);
        files.into_iter().find_map(|file| Self::in_file(view, &file).transpose())
    }

    /// What is lost where there is no PostCSS to run it.
    pub(super) fn loss(&self) -> String {
        match &self.setting {
            Setting::Read(config) => format!(
                "PostCSS's plugins (`{}`) were not applied",
                names_in(&config["plugins"]).join("`, `")
            ),
            Setting::Run { .. } => NO_POSTCSS.to_owned(),
        }
    }

    fn in_file(view: &View, file: &Path) -> Result<Option<Self>, Diagnostic> {
        let (text, name) = (view.read(file)?, view.display(file));
        let config = |setting, is_harmless| Self {
            setting,
            folder: file.parent().unwrap_or(file).into(),
            file: file.into(),
            is_harmless,
        };
        let read = |value: Value| {
            let is_harmless = value
                .as_object()
                .is_some_and(|it| it.keys().all(|key| key == "plugins" || key.starts_with('$')));
            let is_harmless = is_harmless
                && names_in(&value["plugins"]).iter().all(|name| HARMLESS.contains(name));
            config(Setting::Read(value), is_harmless)
        };
        match FileKind::of(file) {
            FileKind::Script => {
                let settings = read_settings(view, file)?;
                // A list that is named twice may be added to.
                let is_whole = text.matches("plugins").count() == 1
                    && !text.contains("parser")
                    && !text.contains("syntax");
                let plugins = settings.iter().find(|it| it.is("plugins")).filter(|_| is_whole);
                Ok(Some(match plugins.and_then(|it| it.value.to_json()) {
                    Some(plugins) => read(json!({"plugins": plugins})),
                    None => config(
                        Setting::Run { file: file.into(), keys: &[] },
                        plugins.is_some_and(|it| are_harmless(&it.value, it)),
                    ),
                }))
            }
            _ if file.ends_with("package.json") => {
                let manifest = text
                    .contains("\"postcss\"")
                    .then(|| json::parse::<Value>(&text, &name).ok())
                    .flatten();
                Ok(manifest.map(|mut it| it["postcss"].take()).filter(Value::is_object).map(read))
            }
            _ if text.trim_start().starts_with('{') => Ok(Some(read(json::parse(&text, &name)?))),
            _ => {
                let message = "A PostCSS config in YAML is not read, so its plugins were not run. Write it as JSON.";
                Err(Diagnostic::of(Code::NotModelled, message).in_file(name))
            }
        }
    }
}

/// The files of a folder that may configure PostCSS, in the order in which `postcss-load-config` tries them.
fn config_files(view: &View, folder: &Path) -> Vec<PathBuf> {
    let entries = view.list(folder).unwrap_or_default();
    let rank = |name: &str| match name.rsplit_once('.') {
        _ if name == "package.json" => Some(0),
        _ if name == ".postcssrc" => Some(1),
        Some((".postcssrc", _)) => Some(2),
        Some(("postcss.config", _)) => Some(3),
        _ => None,
    };
    let is_config = |name: &str| {
        matches!(FileKind::of(name), FileKind::Script | FileKind::Json | FileKind::OtherData)
            || name == ".postcssrc"
    };
    let mut names: Vec<_> = entries
        .iter()
        .filter(|it| is_config(&it.name))
        .filter_map(|it| Some((rank(&it.name)?, &it.name)))
        .collect();
    names.sort();
    names.into_iter().map(|(_, name)| folder.join(name)).collect()
}

/// The plugins that are on, in a map from names to options or in a list of names and of such pairs.
fn names_in(plugins: &Value) -> Vec<&str> {
    match plugins {
        Value::Object(named) => named
            .iter()
            .filter(|(_, options)| **options != false)
            .map(|(name, _)| name.as_str())
            .collect(),
        Value::Array(list) => {
            list.iter().map(|it| it.as_str().or(it[0].as_str()).unwrap_or_default()).collect()
        }
        _ => Vec::new(),
    }
}

/// Whether the text of a `setting` shows that all its `plugins` are harmless, as in `[require("autoprefixer")]`.
fn are_harmless(plugins: &Literal, setting: &config_script::Setting) -> bool {
    let words =
        setting.text.split(|letter: char| !letter.is_alphanumeric() && !"@/-".contains(letter));
    let harmless = words
        .filter(|word| HARMLESS.contains(word) || ["tailwind", "postcssImport"].contains(word));
    match plugins {
        Literal::Object(named) => named.iter().all(|(name, _)| HARMLESS.contains(&name.as_str())),
        Literal::List(list) => {
            !setting.text.contains("...")
                && !setting.text.contains("tailwind.")
                && harmless.count() == list.len()
        }
        _ => false,
    }
}
