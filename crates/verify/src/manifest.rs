//! What a `package.json` promises to those who install the package.

use std::path::Path;

use serde_json::{Map, Value};
use stylescope_analysis::Error;
use stylescope_project::{Code, FileKind, View, json, paths};

pub(crate) const FILE_NAME: &str = "package.json";

/// The fields that name the package's files, but for `exports`. `main` counts where it is a stylesheet.
const ENTRY_FIELDS: [&str; 3] = ["sass", "style", "main"];

#[derive(Debug)]
pub(crate) struct Manifest {
    pub(crate) name: String,
    fields: Map<String, Value>,
}

/// A path in `exports`, `sass` or `style`.
#[derive(Debug)]
pub(crate) struct Target {
    /// Where it is written: `sass`, `exports["./api"]`.
    pub(crate) label: String,
    /// Relative to the package. It may hold a `*`.
    pub(crate) path: String,
}

impl Manifest {
    /// The manifest at the root of `view`. `place` names that root in an error.
    pub(crate) fn read(view: &View, place: &Path) -> Result<Self, Error> {
        let invalid = |what: &str| {
            let message = format!("`{}` is no npm package: {what}.", place.display());
            Error::of(Code::NotAPackage, message)
        };
        let text = view.read(FILE_NAME).map_err(|_| invalid("it has no package.json"))?;
        let fields: Map<String, Value> = json::parse(&text, FILE_NAME)?;
        let name = fields.get("name").and_then(Value::as_str).filter(|name| is_package_name(name));
        let name = name.ok_or_else(|| invalid("its package.json has no valid `name`"))?.to_owned();
        Ok(Self { name, fields })
    }

    /// `name@version`.
    pub(crate) fn id(&self) -> String {
        format!("{}@{}", self.name, self.text("version").unwrap_or("0.0.0"))
    }

    /// Every target, under every condition.
    pub(crate) fn targets(&self) -> Vec<Target> {
        let mut targets: Vec<Target> = ENTRY_FIELDS
            .into_iter()
            .filter_map(|field| {
                Some(Target::new(field.to_owned(), self.published(field)?.as_str()?))
            })
            .filter(|target| target.label != "main" || is_stylesheet(&target.path))
            .collect();
        if let Some(exports) = self.published("exports") {
            collect_targets("exports", exports, &mut targets);
        }
        targets
    }

    /// The `files` list, if there is one.
    pub(crate) fn files(&self) -> Option<Vec<&str>> {
        Some(self.fields.get("files")?.as_array()?.iter().filter_map(Value::as_str).collect())
    }

    /// Whether npm may pack a target, as far as the first folders in `files` tell. It always packs `main`.
    pub(crate) fn may_take(&self, target: &Target) -> bool {
        let first =
            |path: &str| Target::new(String::new(), path).path.split('/').next().map(str::to_owned);
        let covers = |pattern: &&str| {
            first(pattern).is_some_and(|own| {
                own.contains(['*', '{', '[', '?']) || Some(own) == first(&target.path)
            })
        };
        target.label == "main" || self.files().is_none_or(|files| files.iter().any(covers))
    }

    /// The folder that pnpm publishes in the place of this one.
    pub(crate) fn published_folder(&self) -> Option<&str> {
        self.fields.get("publishConfig")?["directory"].as_str()
    }

    /// A field as it is published: pnpm and Yarn take it from `publishConfig` first.
    fn published(&self, field: &str) -> Option<&Value> {
        self.fields.get("publishConfig").and_then(|it| it.get(field)).or(self.fields.get(field))
    }

    /// The names and ranges of the packages that a consumer gets with this one.
    pub(crate) fn dependencies(&self) -> impl Iterator<Item = (&str, &str)> {
        ["dependencies", "peerDependencies", "optionalDependencies"]
            .into_iter()
            .filter_map(|field| self.fields.get(field)?.as_object())
            .flatten()
            .filter_map(|(name, range)| Some((name.as_str(), range.as_str()?)))
            .filter(|(name, _)| is_package_name(name))
    }

    /// The script that `npm pack` would run first, if there is one.
    pub(crate) fn pack_script(&self) -> Option<&'static str> {
        ["prepack", "prepare"].into_iter().find(|name| self.has_script(name))
    }

    pub(crate) fn has_script(&self, name: &str) -> bool {
        self.fields.get("scripts").is_some_and(|scripts| scripts[name].is_string())
    }

    /// Its text, less `scripts`.
    pub(crate) fn without_scripts(&self) -> String {
        let mut fields = self.fields.clone();
        fields.shift_remove("scripts");
        Value::Object(fields).to_string()
    }

    fn text(&self, field: &str) -> Option<&str> {
        self.fields.get(field)?.as_str()
    }
}

impl Target {
    pub(crate) fn new(label: String, path: &str) -> Self {
        let parts: Vec<&str> = path.split('/').filter(|part| !matches!(*part, "" | ".")).collect();
        Self { label, path: parts.join("/") }
    }

    /// Whether `file` is the target, or one that its `*` stands for. Each `*` is the same text.
    pub(crate) fn matches(&self, file: &str) -> bool {
        let Some((before, _)) = self.path.split_once('*') else { return self.path == file };
        let stars = self.path.matches('*').count();
        let length = (file.len() + stars).saturating_sub(self.path.len()) / stars;
        let middle = file.get(before.len()..before.len() + length);
        middle.is_some_and(|middle| length > 0 && self.path.replace('*', middle) == file)
    }
}

fn collect_targets(label: &str, exports: &Value, targets: &mut Vec<Target>) {
    match exports {
        // A target that ends in `/` is the old spelling of a whole folder.
        Value::String(path) if path.ends_with('/') => {
            targets.push(Target::new(label.to_owned(), &format!("{path}*")));
        }
        Value::String(path) => targets.push(Target::new(label.to_owned(), path)),
        // A resolver takes the first of a list of fallbacks.
        Value::Array(fallbacks) => {
            fallbacks.iter().take(1).for_each(|first| collect_targets(label, first, targets));
        }
        Value::Object(branches) => {
            for (key, branch) in branches {
                let subpath =
                    if key.starts_with('.') { format!("[{key:?}]") } else { String::new() };
                collect_targets(&format!("{label}{subpath}"), branch, targets);
            }
        }
        _ => {}
    }
}

/// Whether `name` is `name` or `@scope/name`, and so a folder inside `node_modules`.
fn is_package_name(name: &str) -> bool {
    let is_part = |part: &str| {
        !part.is_empty() && !part.starts_with('.') && !part.contains(['/', '\\', ':', '\0'])
    };
    match name.strip_prefix('@') {
        Some(scoped) => {
            scoped.split_once('/').is_some_and(|(scope, name)| is_part(scope) && is_part(name))
        }
        None => is_part(name),
    }
}

pub(crate) fn is_sass(path: &str) -> bool {
    FileKind::of(path).is_sass()
}

pub(crate) fn is_stylesheet(path: &str) -> bool {
    is_sass(path) || paths::has_extension(Path::new(path), &["css"])
}
