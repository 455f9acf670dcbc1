//! The browsers that a project names, and the version of each that brought a feature.

use std::sync::LazyLock;

use lightningcss::targets::Browsers;
use rustc_hash::FxHashMap;
use serde_json::Value;
use stylescope_project::package::Package;
use stylescope_project::{Code, Diagnostic};

use crate::checked::Checked;

/// The columns of the table.
const NAMES: [&str; 5] = ["Chrome", "Edge", "Firefox", "Safari", "Safari on iOS"];

/// The features that not all of them had by 2017. A version is empty where there is none.
static VERSIONS: LazyLock<FxHashMap<&str, Vec<&str>>> = LazyLock::new(|| {
    let rows = include_str!("browsers.tsv").lines().filter_map(|line| line.split_once('\t'));
    rows.map(|(key, versions)| (key, versions.split('\t').collect())).collect()
});

/// The oldest version of each browser that is to be served.
pub(super) struct Targets([Option<(u32, u32)>; 5]);

impl Targets {
    /// The first version of a browser that has a feature, if an older one is to be served.
    pub(super) fn lacking(&self, key: &str) -> Option<String> {
        NAMES.iter().zip(VERSIONS.get(key)?).zip(self.0).find_map(|((name, version), oldest)| {
            let (major, minor) = version.split_once('.').unwrap_or((version, "0"));
            let oldest = oldest.filter(|oldest| {
                major.parse().ok().zip(minor.parse().ok()).is_some_and(|first| *oldest < first)
            })?;
            Some(format!(
                "{name} {version}, and the browserslist starts at {}",
                if oldest.1 == 0 {
                    oldest.0.to_string()
                } else {
                    format!("{}.{}", oldest.0, oldest.1)
                }
            ))
        })
    }
}

/// Whether Firefox or Safari has a property, or one of some `words` as its value, and Chromium does not.
pub(super) fn is_only_in_other_engines(name: &str, words: &[String]) -> bool {
    let mut keys = words
        .iter()
        .map(|word| format!("properties.{name}.{word}"))
        .chain([format!("properties.{name}")]);
    keys.any(|key| VERSIONS.get(key.as_str()).is_some_and(|versions| versions[0].is_empty()))
}

/// The browserslist for production that is nearest above the root.
pub(super) fn targets(checked: &Checked<'_>) -> Result<Option<Targets>, Diagnostic> {
    let view = &checked.context.view;
    let in_folder = |folder: &std::path::Path| {
        let of_file = [".browserslistrc", "browserslist"]
            .iter()
            .map(|name| folder.join(name))
            .find_map(|file| Some((queries_in(&view.read(&file).ok()?), file)));
        of_file.or_else(|| {
            Some((
                queries_of(Package::at(view, folder)?.manifest.map("browserslist")?),
                folder.join("package.json"),
            ))
        })
    };
    let Some((queries, file)) = view
        .root()
        .ancestors()
        .take_while(|it| it.starts_with(view.top()))
        .find_map(in_folder)
        .filter(|(queries, _)| !queries.is_empty())
    else {
        return Ok(None);
    };
    let browsers = Browsers::from_browserslist(&queries).map_err(|error| {
        Diagnostic::of(
            Code::InvalidConfig,
            format!(
                "The browserslist is not read, so `unsupported_feature` was not looked for: {error}"
            ),
        )
        .without_doubt()
        .in_file(view.display(&file))
    })?;
    let version = |packed: u32| (packed >> 16, (packed >> 8) & 0xff);
    Ok(browsers.map(|it| {
        Targets(
            [it.chrome, it.edge, it.firefox, it.safari, it.ios_saf]
                .map(|packed| packed.map(version)),
        )
    }))
}

/// Why the project's browserslist is not used, if it has one.
pub(crate) fn unread_browsers(checked: &Checked<'_>) -> Option<Diagnostic> {
    targets(checked).err()
}

fn queries_in(text: &str) -> Vec<String> {
    let (mut sections, mut current) = (FxHashMap::<&str, Vec<String>>::default(), "");
    for line in text
        .lines()
        .map(|line| line.split('#').next().unwrap_or_default().trim())
        .filter(|line| !line.is_empty())
    {
        match line.strip_prefix('[') {
            Some(names) => {
                current = if names.contains("production") { "production" } else { "other" }
            }
            None => sections.entry(current).or_default().push(line.to_owned()),
        }
    }
    sections.remove("production").or_else(|| sections.remove("")).unwrap_or_default()
}

fn queries_of(value: &Value) -> Vec<String> {
    match value {
        Value::String(query) => vec![query.clone()],
        Value::Array(list) => list.iter().flat_map(queries_of).collect(),
        other => {
            other.get("production").or(other.get("defaults")).map(queries_of).unwrap_or_default()
        }
    }
}
