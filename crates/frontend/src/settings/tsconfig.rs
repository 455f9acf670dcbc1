//! `paths`, `baseUrl` and `verbatimModuleSyntax` in `tsconfig.json` and `jsconfig.json`.

use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use rustc_hash::FxHashSet;
use serde::Deserialize;
use serde_json::Value;
use stylescope_project::doubt::Reach;
use stylescope_project::package::{Package, split_specifier};
use stylescope_project::{Diagnostic, View, json, paths};

use super::BuildSettings;

pub(super) const FILE_NAMES: [&str; 3] = ["tsconfig.json", "jsconfig.json", "tsconfig.base.json"];

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Tsconfig {
    extends: Value,
    references: Vec<Reference>,
    compiler_options: CompilerOptions,
}

#[derive(Deserialize)]
struct Reference {
    path: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct CompilerOptions {
    base_url: Option<String>,
    paths: Option<IndexMap<String, Vec<String>>>,
    verbatim_module_syntax: Option<bool>,
}

/// The options of one configuration, with what it extends.
#[derive(Default)]
struct Merged {
    base: Option<PathBuf>,
    /// With the folder of the file that gives them.
    paths: Option<(PathBuf, IndexMap<String, Vec<String>>)>,
    references: Vec<PathBuf>,
    is_verbatim: bool,
}

pub(super) fn apply(view: &View, file: &Path, settings: &mut BuildSettings) {
    let mut own = Merged::default();
    own.read(view, file, &mut FxHashSet::default(), &mut settings.diagnostics);
    // A solution file holds no options itself: they are in `tsconfig.app.json` and the like.
    let references = std::mem::take(&mut own.references);
    own.apply(file, settings);
    for reference in references.iter().filter(|reference| reference.parent() == file.parent()) {
        let mut part = Merged::default();
        part.read(view, reference, &mut FxHashSet::default(), &mut settings.diagnostics);
        part.apply(file, settings);
    }
}

impl Merged {
    fn read(
        &mut self,
        view: &View,
        file: &Path,
        seen: &mut FxHashSet<PathBuf>,
        diagnostics: &mut Vec<Diagnostic>,
    ) {
        // A missing base is generated or installed later; an import that needs it is reported itself.
        let Some(text) = view.read(file).ok().filter(|_| seen.insert(file.to_path_buf())) else {
            return;
        };
        let config = match json::parse::<Option<Tsconfig>>(&text, &view.display(file)) {
            Ok(config) => config.unwrap_or_default(),
            // An import that needs its aliases is a doubt of its own.
            Err(problem) => return diagnostics.push(problem.reaching(Reach::Names)),
        };
        let folder = file.parent().unwrap_or(file);
        let bases =
            config.extends.as_array().map_or(std::slice::from_ref(&config.extends), |all| all);
        for base in bases.iter().filter_map(|base| locate(view, base.as_str()?, folder)) {
            self.read(view, &base, seen, diagnostics);
        }
        if let Some(base) = config.compiler_options.base_url {
            self.base = Some(paths::normalize(&folder.join(base)));
        }
        if let Some(paths) = config.compiler_options.paths {
            self.paths = Some((folder.to_path_buf(), paths));
        }
        self.is_verbatim =
            config.compiler_options.verbatim_module_syntax.unwrap_or(self.is_verbatim);
        self.references =
            config.references.iter().map(|it| paths::normalize(&folder.join(&it.path))).collect();
    }

    fn apply(self, file: &Path, settings: &mut BuildSettings) {
        settings.keeps_unused_imports |= self.is_verbatim;
        let config_folder = file.parent().unwrap_or(file).to_string_lossy();
        let (folder, patterns) = self.paths.unwrap_or_default();
        let base = self.base.as_ref().unwrap_or(&folder);
        for (pattern, targets) in patterns {
            for target in targets {
                let target = target.replace("${configDir}", &config_folder);
                let is_prefix = |text: &str| text == "*" || text.ends_with("/*");
                if pattern.contains('*') && !(is_prefix(&pattern) && is_prefix(&target)) {
                    let target = paths::normalize(&base.join(target));
                    settings
                        .patterns
                        .push((pattern.clone(), target.to_string_lossy().into_owned()));
                    continue;
                }
                let target = paths::normalize(&base.join(target.trim_end_matches('*')));
                match pattern.trim_end_matches('*') {
                    "" => settings.add_load_path(target),
                    prefix => settings.add_alias(prefix, target),
                }
            }
        }
        if let Some(base) = self.base {
            settings.add_load_path(base);
        }
    }
}

fn locate(view: &View, specifier: &str, folder: &Path) -> Option<PathBuf> {
    let path = if specifier.starts_with('.') {
        folder.join(specifier)
    } else {
        let (name, subpath) = split_specifier(specifier);
        let package = Package::find(view, name, folder)?;
        package.export(&subpath, &["require"]).unwrap_or_else(|| package.folder.join(subpath))
    };
    let path = paths::normalize(&path);
    let candidates = [path.with_added_extension("json"), path.join("tsconfig.json"), path];
    candidates.into_iter().rev().find(|path| view.is_file(path))
}
