//! Finding the files under a folder that git does not ignore.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use rustc_hash::FxHashSet;

use crate::cache::Cache;
use crate::limits::MAX_DEPTH;
use crate::{Code, Diagnostic, FileKind, Kind, View, paths};

/// The hidden folders that hold sources. The others hold caches and the state of tools.
const HIDDEN_SOURCES: [&str; 3] = [".storybook", ".vitepress", ".vuepress"];

/// A name that only a rule for every file matches.
const ANY_NAME: &str = "\u{10ffff}";

/// The files found under a folder.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Found {
    /// Absolute paths, depth first and by name.
    pub files: Vec<PathBuf>,
    /// The links that were not followed, as their targets are found anyway.
    #[doc(hidden)]
    pub links: Vec<PathBuf>,
    /// The folders that could not be listed.
    pub diagnostics: Vec<Diagnostic>,
}

impl Found {
    /// The files whose kind `is_wanted`.
    pub fn of_kind(&self, is_wanted: fn(FileKind) -> bool) -> impl Iterator<Item = &PathBuf> {
        self.files.iter().filter(move |path| is_wanted(FileKind::of(path)))
    }
}

/// The files under `folder`, less `node_modules`, hidden files and folders, and what git ignores.
///
/// No rule applies in a folder that is itself ignored or installed: it was asked for by name, and a
/// package may ship its sources in `dist/`. A link is followed unless its target is found anyway.
pub fn files_under(view: &View, folder: &Path) -> Arc<Found> {
    static FOUND: Cache<PathBuf, Found> = Cache::new(256);
    let folder = view.absolute(folder);
    FOUND.get(view, &folder, |view| {
        let mut walk = Walk {
            view,
            rules: None,
            reached: FxHashSet::from_iter([view.real_path(&folder)]),
            found: Found::default(),
        };
        walk.rules = walk.rules_above(&folder);
        walk.enter(&folder, 0);
        walk.found
    })
}

struct Walk<'a> {
    view: &'a View,
    /// The ignore files that govern the current folder, outermost first; none where nothing is ignored.
    rules: Option<Vec<Gitignore>>,
    /// The real paths of the start and of each link that was followed.
    reached: FxHashSet<PathBuf>,
    found: Found,
}

impl Walk<'_> {
    fn rules_above(&self, start: &Path) -> Option<Vec<Gitignore>> {
        let top = self.view.top();
        let below_top = start.strip_prefix(top).unwrap_or(start);
        if paths::is_installed(below_top) {
            return None;
        }
        if !start.starts_with(top) {
            return Some(Vec::new());
        }
        let mut rules = vec![self.read_rules(top, ".git/info/exclude")];
        let mut folder = top.to_path_buf();
        for name in below_top {
            rules.push(self.read_rules(&folder, ".gitignore"));
            folder.push(name);
            if is_ignored(&rules, &folder, Kind::Folder) {
                // The rules of a repository do not reach a project that it ignores, but the project's own do.
                if !self.view.root().starts_with(&folder) {
                    return None;
                }
                rules.clear();
            }
            // Nor do they reach one of which they would leave nothing, as `app/*` does.
            if folder == self.view.root() && is_ignored(&rules, &folder.join(ANY_NAME), Kind::File)
            {
                rules.clear();
            }
        }
        Some(rules)
    }

    fn read_rules(&self, folder: &Path, name: &str) -> Gitignore {
        let mut rules = GitignoreBuilder::new(folder);
        for line in self.view.read(folder.join(name)).as_deref().unwrap_or_default().lines() {
            // Git too passes over a pattern that it cannot read.
            _ = rules.add_line(None, line);
        }
        rules.build().unwrap_or_else(|_| Gitignore::empty())
    }

    fn enter(&mut self, folder: &Path, depth: usize) {
        if depth > MAX_DEPTH {
            let message = format!(
                "Folders nest deeper than {MAX_DEPTH} levels here, so this one was not searched."
            );
            return self
                .found
                .diagnostics
                .push(Diagnostic::of(Code::TooDeep, message).in_file(self.view.display(folder)));
        }
        let entries = match self.view.list(folder) {
            Ok(entries) => entries,
            Err(error) => return self.found.diagnostics.push(error.into()),
        };
        let has_rules =
            self.rules.is_some() && entries.iter().any(|entry| entry.name == ".gitignore");
        let own_rules = has_rules.then(|| self.read_rules(folder, ".gitignore"));
        if let Some(rules) = &mut self.rules {
            rules.extend(own_rules);
        }
        for entry in entries.iter().filter(|entry| is_searched(&entry.name)) {
            let path = folder.join(&entry.name);
            let is_left_out =
                self.rules.as_ref().is_some_and(|rules| is_ignored(rules, &path, entry.kind));
            if is_left_out {
                continue;
            }
            if entry.is_link && !self.follows(&path) {
                self.found.links.push(path);
                continue;
            }
            match entry.kind {
                Kind::File => self.found.files.push(path),
                Kind::Folder => self.enter(&path, depth + 1),
            }
        }
        if let Some(rules) = self.rules.as_mut().filter(|_| has_rules) {
            rules.pop();
        }
    }

    fn follows(&mut self, link: &Path) -> bool {
        let real = self.view.real_path(link);
        let is_found_anyway = |place: &PathBuf| {
            real.strip_prefix(place)
                .is_ok_and(|way| way.iter().all(|name| is_searched(&name.to_string_lossy())))
        };
        !self.reached.iter().any(|place| is_found_anyway(place) || place.starts_with(&real))
            && self.reached.insert(real)
    }
}

fn is_searched(name: &str) -> bool {
    name != "node_modules" && (!name.starts_with('.') || HIDDEN_SOURCES.contains(&name))
}

fn is_ignored(rules: &[Gitignore], path: &Path, kind: Kind) -> bool {
    let mut verdicts = rules.iter().rev().map(|rules| rules.matched(path, kind == Kind::Folder));
    verdicts.find(|verdict| !verdict.is_none()).is_some_and(|verdict| verdict.is_ignore())
}
