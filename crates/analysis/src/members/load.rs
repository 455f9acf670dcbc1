//! How a stylesheet at the root loads a file: by which URL, and under which namespace.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;
use stylescope_project::cache::Cache;
use stylescope_project::{FileKind, discovery, paths};
use stylescope_scss_index::{LoadRule, Resolver, Sheet};

use super::libraries::sass_at;
use super::{AT_ROOT, Library};
use crate::{Error, Snapshot};

/// A `@use` rule that works in a stylesheet at the root.
#[derive(Debug, Clone)]
pub(crate) struct Load {
    pub(crate) path: PathBuf,
    pub(crate) url: String,
    /// `*` for none.
    pub(crate) namespace: String,
}

impl Load {
    pub(crate) fn rule(&self) -> String {
        format!("@use \"{}\" as {};", self.url, self.namespace)
    }

    /// The name of one of the module's members, as a stylesheet writes it after the rule.
    pub(crate) fn qualify(&self, name: &str) -> String {
        if self.namespace == "*" { name.to_owned() } else { format!("{}.{name}", self.namespace) }
    }
}

/// The files that the project's own Sass loads, and how it writes that.
#[derive(Debug, Default)]
pub(super) struct Habits(IndexMap<PathBuf, Habit>);

#[derive(Debug, Default)]
struct Habit {
    urls: Tally,
    namespaces: Tally,
}

#[derive(Debug, Default)]
struct Tally(IndexMap<String, usize>);

impl Tally {
    fn count(&mut self, text: &str) {
        *self.0.entry(text.to_owned()).or_default() += 1;
    }

    fn commonest(&self) -> Option<String> {
        self.0.iter().rev().max_by_key(|(_, count)| **count).map(|(text, _)| text.clone())
    }
}

impl Habits {
    pub(super) fn loaded(&self) -> impl Iterator<Item = &PathBuf> {
        self.0.keys()
    }
}

impl Snapshot {
    pub(super) fn habits(&self) -> Result<Arc<Habits>, Error> {
        static HABITS: Cache<(), Result<Arc<Habits>, Error>> = Cache::new(1);
        (*self.cached(&HABITS, &(), |snapshot| snapshot.read_habits().map(Arc::new))).clone()
    }

    fn read_habits(&self) -> Result<Habits, Error> {
        let view = &self.view;
        let mut habits = Habits::default();
        for file in discovery::files_under(view, view.root()).of_kind(FileKind::is_sass) {
            let (sheet, resolver) = (Sheet::read(view, file), self.sass_resolver(file)?);
            for url in sheet.urls().filter(|url| !url.starts_with("sass:")) {
                let Ok(path) = resolver.resolve(view, url, file, LoadRule::Use) else { continue };
                let habit = habits.0.entry(path).or_default();
                if !url.starts_with('.') {
                    habit.urls.count(url);
                }
                if let Some((_, namespace)) = sheet.uses().find(|(used, _)| *used == url) {
                    habit.namespaces.count(namespace);
                }
            }
        }
        Ok(habits)
    }

    /// How to load one of a library's files.
    pub(crate) fn load_of(&self, library: &Library, path: &Path) -> Result<Load, Error> {
        let path = Resolver::identity(&self.view, path);
        match library.api.as_ref().filter(|api| api.path == path) {
            Some(api) => Ok(api.clone()),
            None => self.load_by(self.url_of(library, &path)?, &path),
        }
    }

    /// How to load a file whose URL is settled.
    pub(super) fn load_by(&self, url: String, path: &Path) -> Result<Load, Error> {
        let namespace = self.usual_namespace(path)?.unwrap_or_else(|| namespace_for(&url));
        Ok(Load { path: path.into(), url, namespace })
    }

    pub(super) fn load_of_api(&self, library: &Library, path: &Path) -> Result<Load, Error> {
        let url = self.url_of(library, path)?;
        let namespace =
            self.usual_namespace(path)?.or_else(|| self.readme_namespace(library, path));
        let namespace = namespace.unwrap_or_else(|| {
            namespace_for(if library.is_project() { &url } else { &library.name })
        });
        Ok(Load { path: path.into(), url, namespace })
    }

    fn usual_namespace(&self, path: &Path) -> Result<Option<String>, Error> {
        Ok(self.habits()?.0.get(path).and_then(|habit| habit.namespaces.commonest()))
    }

    /// The namespace under which a library's README loads its API entry.
    fn readme_namespace(&self, library: &Library, api: &Path) -> Option<String> {
        let entries = self.view.list(&library.folder).ok()?;
        let readme = entries.iter().find(|entry| entry.name.eq_ignore_ascii_case("README.md"))?;
        let text = self.view.read(library.folder.join(&readme.name)).ok()?;
        let rules = text.split("@use ").skip(1).filter_map(|rule| {
            let mut parts = rule.trim_start().strip_prefix(['"', '\''])?.splitn(2, ['"', '\'']);
            let (url, rest) = (parts.next()?, parts.next()?.trim_start().strip_prefix("as ")?);
            let namespace = rest.trim_start().split(|letter| !is_name_letter(letter)).next()?;
            let subpath = url.trim_start_matches("pkg:").trim_start_matches('~');
            let subpath = subpath.strip_prefix(&library.name)?;
            let is_api = ["", "/api"].contains(&subpath) || self.leads_to(url, api);
            (is_api && !namespace.is_empty()).then_some((subpath.is_empty(), namespace))
        });
        rules.min_by_key(|(is_bare, _)| *is_bare).map(|(_, namespace)| namespace.to_owned())
    }

    fn leads_to(&self, url: &str, path: &Path) -> bool {
        let from = self.view.absolute(AT_ROOT);
        self.sass_resolver(&from).is_ok_and(|resolver| {
            resolver.resolve(&self.view, url, &from, LoadRule::Use).is_ok_and(|found| found == path)
        })
    }

    /// The project's own spelling, else the one that works with most builds.
    pub(super) fn url_of(&self, library: &Library, path: &Path) -> Result<String, Error> {
        let mut urls = Vec::new();
        if let Some(package) = library.package.as_ref().filter(|_| !library.is_project()) {
            urls.extend(self.habits()?.0.get(path).and_then(|habit| habit.urls.commonest()));
            let way = paths::relative(path, &package.folder);
            let (mut subpaths, mut by_exports_alone) = (Vec::new(), Vec::new());
            for (subpath, target) in package.exports(&["sass", "style"]) {
                if paths::normalize(&package.folder.join(target)) == path {
                    let url = format!("{}{}", package.name, subpath.trim_start_matches('.'));
                    // A load path ignores `exports`: it needs a file at the subpath itself.
                    let place = if subpath == "." { "index" } else { subpath };
                    match sass_at(&self.view, &paths::normalize(&package.folder.join(place))) {
                        Some(_) => subpaths.push(url),
                        None => by_exports_alone.push(format!("pkg:{url}")),
                    }
                }
            }
            let by_path = spellings(&format!("{}/{way}", package.name));
            // A bundler refuses a path that `exports` leaves out, and few builds take `pkg:`.
            if package.export(&format!("./{way}"), &["sass", "style"]).is_some() {
                subpaths.extend(by_path.iter().cloned());
            }
            urls.extend(subpaths.into_iter().chain(by_exports_alone).chain(by_path));
        }
        let way = self.view.display(path);
        let relative = if way.starts_with("../") { way } else { format!("./{way}") };
        urls.extend(spellings(&relative));
        Ok(urls
            .into_iter()
            .find(|url| self.leads_to(url, path))
            .unwrap_or_else(|| escape(&relative)))
    }
}

/// The URLs of a file's path, shortest first.
fn spellings(way: &str) -> Vec<String> {
    let (folder, name) = way.rsplit_once('/').unwrap_or((".", way));
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    let stem = stem.strip_prefix('_').unwrap_or(stem);
    let by_folder = (stem == "index" && folder != ".").then(|| folder.to_owned());
    let urls = by_folder.into_iter().chain([format!("{folder}/{stem}"), way.to_owned()]);
    urls.map(|url| escape(&url)).collect()
}

/// A path as it can stand in a quoted Sass URL.
pub(super) fn escape(way: &str) -> String {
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

fn is_name_letter(letter: char) -> bool {
    letter.is_alphanumeric() || matches!(letter, '-' | '_')
}

/// An identifier made of a URL's last part.
fn namespace_for(url: &str) -> String {
    let last = url.trim_end_matches('/').rsplit(['/', ':']).next().unwrap_or(url);
    let stem = last.split('.').next().unwrap_or(last).replace(|it| !is_name_letter(it), "-");
    let name = stem.trim_start_matches(|letter: char| !letter.is_alphabetic());
    if name.is_empty() { "lib" } else { name }.to_owned()
}
