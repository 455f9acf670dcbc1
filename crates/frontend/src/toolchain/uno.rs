//! What a build's configuration passes to UnoCSS, beside `uno.config`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexSet;
use serde::Serialize;
use serde_json::{Map, Value};
use stylescope_project::{Code, Diagnostic, FileKind, View};

use crate::script::calls::first_argument;
use crate::script::literal::Literal;
use crate::settings::config_script::{ConfigScript, Tool};
use crate::source::Load;
use crate::{Resolver, Source};

const PLUGINS: [&str; 4] = ["unocss/vite", "@unocss/vite", "unocss/astro", "@unocss/astro"];
/// How many of the scripts that a configuration imports are searched for the plugin.
const MOST_SCRIPTS: usize = 64;

#[derive(Debug, Clone, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct UnoSetup {
    /// The plugin's options that are literals.
    options: Option<Map<String, Value>>,
    /// The others. `uno.config` may replace them.
    unread_keys: Vec<String>,
    /// What to run for those that it does not.
    vite_config: Option<PathBuf>,
    /// On the options that add CSS outside the generator.
    #[serde(skip)]
    pub(super) doubt: Option<Diagnostic>,
}

impl UnoSetup {
    pub(super) fn of(view: &View, configs: &[Arc<ConfigScript>]) -> Self {
        let mut setup = Self::default();
        let doubt = |file: &Path, option: &str| {
            let message = format!(
                "UnoCSS's option `{option}` is not applied, so the build's CSS may differ. `live_resolve` reads the real one."
            );
            Some(Diagnostic::of(Code::NotModelled, message).in_file(view.display(file)))
        };
        for config in configs {
            if let Some(setting) = config.get(&["unocss"]).filter(|_| config.tool == Tool::Nuxt) {
                setup.doubt = doubt(&config.file, "unocss").map(|it| it.at_line(setting.line));
            }
            let Some((file, options)) = plugin_options(view, &config.file) else { continue };
            setup.vite_config = (config.tool == Tool::Vite).then(|| config.file.clone());
            let entries = match options {
                Literal::Object(entries) => entries,
                Literal::Text(_) => vec![("configFile".to_owned(), options)],
                _ => vec![("...".to_owned(), Literal::Unknown)],
            };
            for (key, value) in entries {
                match (key.as_str(), value.to_json()) {
                    ("injectReset" | "injectExtra" | "mode", value) => {
                        let is_default = value.is_some_and(|it| it == false || it == "global");
                        setup.doubt =
                            setup.doubt.take().or(doubt(&file, &key).filter(|_| !is_default));
                    }
                    (_, Some(value)) => {
                        _ = setup.options.get_or_insert_default().insert(key, value);
                    }
                    (_, None) => setup.unread_keys.push(key),
                }
            }
        }
        setup
    }
}

/// The script that calls UnoCSS's plugin, among `config` and those that it imports, and what it passes.
fn plugin_options(view: &View, config: &Path) -> Option<(PathBuf, Literal)> {
    let resolver = Resolver::for_file(view, config);
    resolver
        .holder(config.parent()?)?
        .manifest
        .dependencies()
        .iter()
        .find(|(name, ..)| name.contains("unocss"))?;
    let mut scripts = IndexSet::from([config.to_path_buf()]);
    for at in 0..MOST_SCRIPTS {
        let file = scripts.get_index(at)?.clone();
        let source = Source::read(view, &file);
        if let Some((name, _)) = source
            .bindings
            .iter()
            .find(|(_, it)| PLUGINS.contains(&&*it.specifier) && it.name == "default")
        {
            return first_argument(view, &file, name).map(|options| (file, options));
        }
        let imports = source.loads.iter().filter_map(|load| {
            if let Load::Import(it) = load { Some(&it.specifier) } else { None }
        });
        let own =
            imports.filter(|it| it.starts_with('.')).filter_map(|it| resolver.import(it, &file));
        scripts.extend(own.filter(|it| FileKind::of(it) == FileKind::Script));
    }
    None
}
