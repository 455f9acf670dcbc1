//! Sass's rules for extensions, partials and index files, and the report of a search that failed.
//!
//! See <https://github.com/sass/sass/blob/main/spec/modules.md#resolving-a-file-url>.

use std::path::{Path, PathBuf};

use stylescope_project::{Code, Diagnostic, Kind, View, paths, suggest};

use super::LoadRule;
use super::stylesheet::EXTENSIONS;

/// A file, none, or the reason to stop looking.
pub(super) type Outcome = Result<Option<PathBuf>, Diagnostic>;

/// The search for one URL.
pub(super) struct Search<'a> {
    pub(super) view: &'a View,
    /// The folder of the loading file.
    pub(super) folder: &'a Path,
    pub(super) package_folders: &'a [PathBuf],
    rule: LoadRule,
    /// The paths that were tried, before their extensions.
    tried: Vec<PathBuf>,
    /// The package that the URL may name, if it is not there.
    pub(super) absent_package: Option<String>,
}

impl<'a> Search<'a> {
    pub(super) fn new(
        view: &'a View,
        folder: &'a Path,
        package_folders: &'a [PathBuf],
        rule: LoadRule,
    ) -> Self {
        Self { view, folder, package_folders, rule, tried: Vec::new(), absent_package: None }
    }

    /// The stylesheet that a path stands for.
    pub(super) fn at(&mut self, path: &Path) -> Outcome {
        let path = self.view.absolute(path);
        let found = self.quietly_at(&path);
        if !self.tried.contains(&path) {
            self.tried.push(path);
        }
        found
    }

    /// As [`at`](Self::at), for a guess that is not worth reporting.
    pub(super) fn quietly_at(&self, path: &Path) -> Outcome {
        let (folder, name) = (path.parent().unwrap_or(path), paths::file_name(path));
        if let Some((stem, extension)) =
            name.rsplit_once('.').filter(|_| paths::has_extension(path, &EXTENSIONS))
        {
            return self.named(folder, stem, &[&[extension]]);
        }
        let by_preference: [&[&str]; 2] = [&["sass", "scss"], &["css"]];
        match self.named(folder, name, &by_preference)? {
            None if self.view.is_folder(path) => self.named(path, "index", &by_preference),
            found => Ok(found),
        }
    }

    /// A relative URL that leaves a linked package starts at the link's target, as in a bundler.
    pub(super) fn beside_real_file(&self, url: &str) -> Outcome {
        self.quietly_at(&paths::normalize(&self.view.real_path(self.folder).join(url)))
    }

    /// The one file called `stem` that has an extension of the first group that has any.
    fn named(&self, folder: &Path, stem: &str, groups: &[&[&str]]) -> Outcome {
        // A package seldom changes, and one listing is cheaper to check again than many names.
        let listing = paths::is_installed(folder).then(|| self.view.list(folder).ok()).flatten();
        let is_there = |name: &String| match &listing {
            Some(entries) => entries
                .binary_search_by(|entry| entry.name.cmp(name))
                .is_ok_and(|at| entries[at].kind == Kind::File),
            None => self.view.is_file(folder.join(name)),
        };
        let suffixes: &[&str] =
            if self.rule == LoadRule::Import { &[".import", ""] } else { &[""] };
        for suffix in suffixes {
            for extensions in groups {
                let names = extensions.iter().flat_map(|extension| {
                    ["_", ""].map(|mark| format!("{mark}{stem}{suffix}.{extension}"))
                });
                match names.filter(is_there).collect::<Vec<_>>().as_slice() {
                    [] => {}
                    [only] => return Ok(Some(folder.join(only))),
                    several => return Err(self.ambiguity(folder, several)),
                }
            }
        }
        Ok(None)
    }

    fn ambiguity(&self, folder: &Path, names: &[String]) -> Diagnostic {
        let files: Vec<_> = names.iter().map(|name| self.view.display(folder.join(name))).collect();
        let message = format!(
            "It is not clear which file to load: `{}`. Rename or remove one.",
            files.join("` or `")
        );
        Diagnostic::of(Code::AmbiguousModule, message)
    }

    /// Says where `url` was looked for, and what may have been meant.
    pub(super) fn failure(&self, url: &str) -> Diagnostic {
        if let Some(diagnostic) = self.not_installed() {
            return diagnostic;
        }
        let mut places = Vec::new();
        if !self.tried.is_empty() {
            let tried: Vec<_> = self.tried.iter().map(|path| self.view.display(path)).collect();
            places
                .push(format!("a file, a partial or an index file at `{}`", tried.join("` and `")));
        }
        if let Some(name) = &self.absent_package {
            places.push(format!(
                "the package `{name}` in each `node_modules` from `{}` up",
                self.view.display(self.folder)
            ));
        }
        let suggestions = self.near_urls(url);
        let message = format!(
            "Can't find the stylesheet `{url}`. Looked for {}.{}",
            places.join(", and for "),
            suggest::did_you_mean(&suggestions)
        );
        Diagnostic::of(Code::ModuleNotFound, message).about([url]).suggesting(suggestions)
    }

    /// `url` with its last part replaced by the nearest names in the folders that were searched.
    fn near_urls(&self, url: &str) -> Vec<String> {
        let (start, last) = url.split_at(url.rfind(['/', ':']).map_or(0, |at| at + 1));
        let mut names = Vec::new();
        for path in self.tried.iter().filter(|path| paths::file_name(path) == last) {
            let Some(Ok(entries)) = path.parent().map(|folder| self.view.list(folder)) else {
                continue;
            };
            names.extend(entries.iter().filter_map(|entry| {
                let name = match entry.name.rsplit_once('.') {
                    Some((stem, extension)) if EXTENSIONS.contains(&extension) => stem,
                    _ if entry.kind == Kind::Folder => &entry.name,
                    _ => return None,
                };
                let name = name.trim_start_matches('_');
                let loads = || matches!(self.quietly_at(&path.with_file_name(name)), Ok(Some(_)));
                (entry.kind == Kind::File || loads()).then(|| name.to_owned())
            }));
        }
        suggest::nearest(last, names).into_iter().map(|name| format!("{start}{name}")).collect()
    }
}
