//! What a `package.json` promises to those who install the package.

use std::fmt;
use std::path::{Path, PathBuf};

use serde_json::{Map, Value};
use stylescope_analysis::Error;
use stylescope_project::{Code, FileKind, View, json, paths};

pub(crate) const FILE_NAME: &str = "package.json";

/// A field that names files of the package. `main` counts where it is a stylesheet.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Field {
    Sass,
    Style,
    Main,
    Exports,
}

#[derive(Debug)]
pub(crate) struct Manifest {
    pub(crate) name: String,
    /// Those of every field, under every condition.
    pub(crate) targets: Vec<Target>,
    fields: Map<String, Value>,
}

/// A path in one of the fields.
#[derive(Debug)]
pub(crate) struct Target {
    pub(crate) field: Field,
    /// Where it is written: `sass`, `exports["./api"]`.
    pub(crate) label: String,
    /// Its key in `exports`.
    subpath: String,
    /// Relative to the package. It may hold a `*`.
    pub(crate) path: String,
}

/// A package that a consumer gets with this one.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Dependency<'a> {
    pub(crate) name: &'a str,
    pub(crate) range: &'a str,
    pub(crate) is_optional: bool,
}

impl Manifest {
    /// The manifest in `folder`.
    pub(crate) fn read(view: &View, folder: &Path) -> Result<Self, Error> {
        Self::read_as(view, folder, folder)
    }

    /// The manifest in `folder`, which an error calls `place`.
    pub(crate) fn read_as(view: &View, folder: &Path, place: &Path) -> Result<Self, Error> {
        let invalid = |what: &str| {
            let message = format!("`{}` is no npm package: {what}.", place.display());
            Error::of(Code::NotAPackage, message)
        };
        let text =
            view.read(folder.join(FILE_NAME)).map_err(|_| invalid("it has no package.json"))?;
        let fields: Map<String, Value> = json::parse(&text, FILE_NAME)?;
        let name = fields.get("name").and_then(Value::as_str).filter(|name| is_package_name(name));
        let name = name.ok_or_else(|| invalid("its package.json has no valid `name`"))?.to_owned();
        let targets =
            Field::ALL.into_iter().flat_map(|field| field.targets(fields.get(field.key())));
        Ok(Self { name, targets: targets.collect(), fields })
    }

    pub(crate) fn fields(&self) -> &Map<String, Value> {
        &self.fields
    }

    pub(crate) fn version(&self) -> &str {
        self.fields.get("version").and_then(Value::as_str).unwrap_or("0.0.0")
    }

    /// `name@version`.
    pub(crate) fn id(&self) -> String {
        format!("{}@{}", self.name, self.version())
    }

    /// The fields for which `publishConfig` has other targets than the manifest itself.
    pub(crate) fn unapplied_fields(&self) -> impl Iterator<Item = Field> {
        Field::ALL.into_iter().filter(|field| {
            let wanted = self.fields.get("publishConfig").and_then(|it| it.get(field.key()));
            !field.targets(wanted).is_empty() && wanted != self.fields.get(field.key())
        })
    }

    /// Whether `exports` sets `file` apart with a `null`, from a wildcard that would give it.
    pub(crate) fn withholds(&self, file: &str) -> bool {
        let Some(Value::Object(exports)) = self.fields.get("exports") else { return false };
        let is_hidden = |subpath: String| {
            let keys = exports.iter().filter(|(key, _)| wildcard_text(key, &subpath).is_some());
            // Node takes the key with the longest text before its `*`, and an exact one before any.
            let nearest =
                keys.max_by_key(|(key, _)| (key.find('*').unwrap_or(usize::MAX), key.len()));
            nearest.is_some_and(|(_, target)| target.is_null())
        };
        let exported = self.targets.iter().filter(|target| target.field == Field::Exports);
        let mut subpaths = exported
            .filter_map(|it| Some(it.subpath.replace('*', wildcard_text(&it.path, file)?)))
            .peekable();
        subpaths.peek().is_some() && subpaths.all(is_hidden)
    }

    /// The `files` list, if there is one.
    pub(crate) fn files(&self) -> Option<Vec<&str>> {
        Some(self.fields.get("files")?.as_array()?.iter().filter_map(Value::as_str).collect())
    }

    /// Whether `path` may be packed, as far as the first folders in `files` tell.
    pub(crate) fn may_pack(&self, path: &str) -> bool {
        let covers = |pattern: &&str| {
            let first = first_part(pattern);
            first.is_empty()
                || first.contains(['*', '{', '[', '?'])
                || first.eq_ignore_ascii_case(first_part(path))
        };
        self.files().is_none_or(|files| files.iter().filter(|it| !it.starts_with('!')).any(covers))
    }

    /// The folder that is published in the place of `folder`, where this manifest is. A build
    /// copies the manifest there with `publishConfig.directory` still in it, and that copy has none.
    pub(crate) fn published_folder(&self, folder: &Path) -> Option<PathBuf> {
        let published = paths::normalize(
            &folder.join(self.fields.get("publishConfig")?["directory"].as_str()?),
        );
        let is_copy = published.strip_prefix(folder).is_ok_and(|way| folder.ends_with(way));
        (!is_copy).then_some(published)
    }

    pub(crate) fn dependencies(&self) -> impl Iterator<Item = Dependency<'_>> {
        let lists = ["dependencies", "peerDependencies", "optionalDependencies"];
        lists.into_iter().flat_map(move |list| {
            let listed = self.fields.get(list).and_then(Value::as_object).into_iter().flatten();
            listed.filter(|(name, _)| is_package_name(name)).filter_map(move |(name, range)| {
                let meta = self.fields.get("peerDependenciesMeta");
                let is_optional = list == "optionalDependencies"
                    || list == "peerDependencies"
                        && meta.is_some_and(|it| it[name]["optional"] == true);
                Some(Dependency { name, range: range.as_str()?, is_optional })
            })
        })
    }

    /// The names of the dependencies that are to go into the tarball.
    pub(crate) fn bundled_dependencies(&self) -> impl Iterator<Item = &str> {
        let list = self.fields.get("bundleDependencies").or(self.fields.get("bundledDependencies"));
        self.dependencies().map(|dependency| dependency.name).filter(move |name| match list {
            Some(Value::Array(names)) => names.iter().any(|listed| listed == name),
            all => all == Some(&Value::Bool(true)),
        })
    }

    pub(crate) fn has_script(&self, name: &str) -> bool {
        self.fields.get("scripts").is_some_and(|scripts| scripts[name].is_string())
    }
}

impl Field {
    const ALL: [Self; 4] = [Self::Sass, Self::Style, Self::Main, Self::Exports];

    fn key(self) -> &'static str {
        match self {
            Self::Sass => "sass",
            Self::Style => "style",
            Self::Main => "main",
            Self::Exports => "exports",
        }
    }

    /// The targets that a value of this field has.
    fn targets(self, value: Option<&Value>) -> Vec<Target> {
        let mut targets = Vec::new();
        match (self, value) {
            (Self::Exports, Some(exports)) => collect_exports(None, exports, &mut targets),
            (_, Some(Value::String(path))) if self != Self::Main || is_stylesheet(path) => {
                targets.push(Target {
                    field: self,
                    label: self.to_string(),
                    subpath: String::new(),
                    path: tidy(path),
                });
            }
            _ => {}
        }
        targets
    }
}

impl fmt::Display for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.key())
    }
}

impl Target {
    /// Whether `file` is the target, or one that its `*` stands for.
    pub(crate) fn matches(&self, file: &str) -> bool {
        wildcard_text(&self.path, file).is_some()
    }
}

/// What each `*` of `pattern` stands for in `text`, if that matches. It is empty where there is no `*`.
fn wildcard_text<'a>(pattern: &str, text: &'a str) -> Option<&'a str> {
    let Some((before, _)) = pattern.split_once('*') else { return (pattern == text).then_some("") };
    let stars = pattern.matches('*').count();
    let length = (text.len() + stars).saturating_sub(pattern.len()) / stars;
    let middle = text.get(before.len()..before.len() + length)?;
    (length > 0 && pattern.replace('*', middle) == text).then_some(middle)
}

fn collect_exports(subpath: Option<&str>, exports: &Value, targets: &mut Vec<Target>) {
    match exports {
        Value::String(path) => {
            // A target that ends in `/` is the old spelling of a whole folder.
            let star = if path.ends_with('/') { "*" } else { "" };
            targets.push(Target {
                field: Field::Exports,
                label: subpath.map_or("exports".to_owned(), |key| format!("exports[{key:?}]")),
                subpath: format!("{}{star}", subpath.unwrap_or(".")),
                path: tidy(&format!("{path}{star}")),
            });
        }
        // A resolver takes the first of a list of fallbacks.
        Value::Array(fallbacks) => {
            fallbacks.iter().take(1).for_each(|first| collect_exports(subpath, first, targets));
        }
        Value::Object(branches) => {
            for (key, branch) in branches {
                let subpath = if key.starts_with('.') { Some(key.as_str()) } else { subpath };
                collect_exports(subpath, branch, targets);
            }
        }
        _ => {}
    }
}

/// A path of the manifest, as the tarball spells it.
pub(crate) fn tidy(path: &str) -> String {
    parts(path).collect::<Vec<_>>().join("/")
}

/// The file or folder at the package's root that a path leads into.
pub(crate) fn first_part(path: &str) -> &str {
    parts(path).next().unwrap_or_default()
}

fn parts(path: &str) -> impl Iterator<Item = &str> {
    path.split('/').filter(|part| !matches!(*part, "" | "."))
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
