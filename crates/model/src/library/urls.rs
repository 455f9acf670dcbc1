//! Writing Sass URLs, namespaces and `@use` rules.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use stylescope_project::{FileKind, View, paths};
use stylescope_scss_index::{LoadRule, Resolver};

use crate::sass::ROOT_SNIPPET;

/// The Sass file that a path names, with or without its `_`, its extension or its `index`.
pub(super) fn sass_at(view: &View, place: &Path) -> Option<PathBuf> {
    let url = format!("./{}", escape_url(paths::file_name(place)));
    let from = place.with_file_name(ROOT_SNIPPET);
    let found = Resolver::default().resolve(view, &url, &from, LoadRule::Use).ok()?;
    FileKind::of(&found).is_sass().then_some(found)
}

/// A `@use` rule that works in a stylesheet at the root.
#[derive(Debug, Clone)]
pub struct UseRule {
    pub(crate) path: PathBuf,
    pub url: String,
    /// `*` for none.
    pub(crate) namespace: String,
}

impl UseRule {
    pub fn rule(&self) -> String {
        format!("@use \"{}\" as {};", self.url, self.namespace)
    }

    /// The name of one of the module's members, as a stylesheet writes it after the rule.
    pub(crate) fn qualify(&self, name: &str) -> String {
        if self.namespace == "*" { name.to_owned() } else { format!("{}.{name}", self.namespace) }
    }
}

/// The URLs of a file's path, shortest first.
pub(super) fn spellings(way: &str) -> Vec<String> {
    let (folder, name) = way.rsplit_once('/').unwrap_or((".", way));
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    let stem = stem.strip_prefix('_').unwrap_or(stem);
    let by_folder = (stem == "index" && folder != ".").then(|| folder.to_owned());
    let urls = by_folder.into_iter().chain([format!("{folder}/{stem}"), way.to_owned()]);
    urls.map(|url| escape_url(&url)).collect()
}

/// A path as it can stand in a quoted Sass URL.
pub(super) fn escape_url(way: &str) -> String {
    let mut url = String::new();
    for letter in way.chars() {
        if letter.is_ascii_control() || "\"\\%#?:".contains(letter) {
            _ = write!(url, "%{:02X}", u32::from(letter));
        } else {
            url.push(letter);
        }
    }
    url
}

pub(crate) fn is_name_letter(letter: char) -> bool {
    letter.is_alphanumeric() || matches!(letter, '-' | '_')
}

/// An identifier made of a URL's last part.
pub(super) fn namespace_for(url: &str) -> String {
    let last = url.trim_end_matches('/').rsplit(['/', ':']).next().unwrap_or(url);
    let stem = last.split('.').next().unwrap_or(last).replace(|it| !is_name_letter(it), "-");
    let name = stem.trim_start_matches(|letter: char| !letter.is_alphabetic());
    if name.is_empty() { "lib" } else { name }.to_owned()
}
