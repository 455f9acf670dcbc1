//! The configs of Style Dictionary and Terrazzo, which say where the tokens are.

use std::path::{Path, PathBuf};

use globset::GlobBuilder;
use indexmap::IndexSet;
use oxc_ast::ast::ObjectExpression;
use oxc_ast_visit::{Visit, walk};
use serde_json::Value;
use stylescope_project::lines::Lines;
use stylescope_project::package::Package;
use stylescope_project::{FileKind, View, discovery, paths};

use crate::resolve::folder_of;
use crate::script::literal::Evaluator;
use crate::script::{Excerpt, Flavor};

/// A config that names token files.
#[derive(Debug, Clone)]
pub struct TokenConfig {
    /// Its file.
    pub path: PathBuf,
    /// The keys that list the files, weakest first.
    keys: &'static [&'static str],
}

impl TokenConfig {
    /// The config at `path`, if its name and its text are those of one.
    pub fn at(view: &View, path: &Path) -> Option<Self> {
        let stem = path.file_stem()?.to_str()?;
        let has = |words: &[&str]| {
            view.read(path).is_ok_and(|text| words.iter().all(|word| text.contains(word)))
        };
        let is_dictionary = || {
            ["sd.", "style-dictionary.", "styledictionary."]
                .iter()
                .any(|start| stem.starts_with(start))
        };
        let keys: &[&str] = match FileKind::of(path) {
            FileKind::Script | FileKind::Json | FileKind::OtherData
                if !stem.ends_with("config") =>
            {
                return None;
            }
            FileKind::Script if stem == "terrazzo.config" => &["tokens"],
            FileKind::Script if stem == "tokens.config" && has(&["cobalt-ui"]) => &["tokens"],
            FileKind::Script | FileKind::Json | FileKind::OtherData
                if !paths::has_extension(path, &["yaml", "yml", "toml"])
                    && (is_dictionary()
                        || (["config", "tokens.config"].contains(&stem)
                            && has(&["source", "platforms"]))) =>
            {
                &["include", "source"]
            }
            _ => return None,
        };
        Some(Self { path: path.to_path_buf(), keys })
    }

    /// The patterns that it lists, unless a script computes them.
    pub fn patterns(&self, view: &View) -> Option<Vec<String>> {
        let text = view.read(&self.path).ok()?;
        // JSON and JSON5 are JavaScript's expressions.
        let script = if FileKind::of(&self.path) == FileKind::Script {
            text.to_string()
        } else {
            format!("({}\n)", &*text)
        };
        let lines = Lines::new(&script);
        let read = Excerpt::whole(&script, &lines).parse(Flavor::of(&self.path), |program| {
            let mut search = Search { keys: self.keys, found: None };
            search.visit_program(program);
            let evaluator = Evaluator::new(program, &self.path);
            let mut config = serde_json::Map::new();
            for property in &search.found?.properties {
                let property = property.as_property()?;
                if let Some(key) =
                    property.key.static_name().filter(|key| self.keys.contains(&&**key))
                {
                    config.insert(key.into_owned(), evaluator.evaluate(&property.value).to_json()?);
                }
            }
            Some(self.patterns_in(&Value::Object(config)))
        });
        read.ok()?
    }

    /// The patterns in what it exports.
    pub fn patterns_in(&self, config: &Value) -> Vec<String> {
        let lists = self.keys.iter().map(|key| &config[key]);
        let items = lists
            .flat_map(|list| list.as_array().map_or(std::slice::from_ref(list), Vec::as_slice));
        items.filter_map(Value::as_str).map(str::to_owned).collect()
    }

    /// The files that some of its `patterns` match, in order. A build runs in its folder, or in its package's.
    pub fn files(&self, view: &View, patterns: &[String]) -> Vec<PathBuf> {
        let own = folder_of(&self.path);
        let in_folder = |folder: &Path| {
            let mut files = IndexSet::new();
            for pattern in patterns {
                match pattern.strip_prefix('!') {
                    Some(excluded) => matching(view, folder, excluded)
                        .iter()
                        .for_each(|it| _ = files.shift_remove(it)),
                    None => files.extend(matching(view, folder, pattern)),
                }
            }
            Some(Vec::from_iter(files)).filter(|files| !files.is_empty())
        };
        in_folder(own)
            .or_else(|| in_folder(&Package::holding(view, own)?.folder))
            .unwrap_or_default()
    }
}

fn matching(view: &View, folder: &Path, pattern: &str) -> Vec<PathBuf> {
    // `@(a|b)` and `+(a|b)` are the alternatives `{a,b}`.
    let pattern = match pattern.split_once("@(").or(pattern.split_once("+(")) {
        Some((before, rest)) => {
            format!("{before}{{{}", rest.replacen(')', "}", 1).replace('|', ","))
        }
        None => pattern.to_owned(),
    };
    let Some(wild) = pattern.find(['*', '{', '[', '?']) else {
        return Some(paths::normalize(&folder.join(pattern)))
            .filter(|path| view.is_file(path))
            .into_iter()
            .collect();
    };
    let (fixed, rest) = pattern.split_at(pattern[..wild].rfind('/').map_or(0, |slash| slash + 1));
    let base = paths::normalize(&folder.join(fixed));
    let Ok(glob) =
        GlobBuilder::new(rest).literal_separator(true).build().map(|it| it.compile_matcher())
    else {
        return Vec::new();
    };
    let found = discovery::files_under(view, &base);
    let mut files: Vec<PathBuf> = found
        .files
        .iter()
        .filter(|path| path.strip_prefix(&base).is_ok_and(|way| glob.is_match(way)))
        .cloned()
        .collect();
    files.sort_by(|one, other| one.as_os_str().cmp(other.as_os_str()));
    files
}

/// Finds the first object that has the last of the keys.
struct Search<'a> {
    keys: &'static [&'static str],
    found: Option<&'a ObjectExpression<'a>>,
}

impl<'a> Visit<'a> for Search<'a> {
    fn visit_object_expression(&mut self, object: &ObjectExpression<'a>) {
        let is_key = |name: &str| self.keys.last() == Some(&name);
        let mut keys =
            object.properties.iter().filter_map(|it| it.as_property()?.key.static_name());
        if self.found.is_none() && keys.any(|key| is_key(&key)) {
            self.found = Some(self.alloc(object));
        }
        walk::walk_object_expression(self, object);
    }
}
