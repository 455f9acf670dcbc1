//! How the project's own Sass spells the URL and the namespace of each file that it loads.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;
use stylescope_project::cache::Cache;
use stylescope_project::{FileKind, discovery};
use stylescope_scss_index::{LoadRule, Sheet};

use crate::sass::sass_resolver;
use crate::{Context, Error};

/// The files that the project's own Sass loads, and how it writes that.
#[derive(Debug, Default)]
pub(super) struct LoadSpellings(IndexMap<PathBuf, Spellings>);

#[derive(Debug, Default)]
struct Spellings {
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

impl LoadSpellings {
    pub(super) fn loaded(&self) -> impl Iterator<Item = &PathBuf> {
        self.0.keys()
    }

    pub(super) fn loads(&self, file: &Path) -> bool {
        self.0.contains_key(file)
    }

    /// The usual URL of each file in `folder` that has one.
    pub(super) fn urls_under(&self, folder: &Path) -> impl Iterator<Item = String> {
        let inside = self.0.iter().filter(move |(file, _)| file.starts_with(folder));
        inside.filter_map(|(_, spellings)| spellings.urls.commonest())
    }

    pub(super) fn usual_url(&self, file: &Path) -> Option<String> {
        self.0.get(file)?.urls.commonest()
    }

    pub(super) fn usual_namespace(&self, file: &Path) -> Option<String> {
        self.0.get(file)?.namespaces.commonest()
    }
}

pub(super) fn load_spellings(context: &Context) -> Result<Arc<LoadSpellings>, Error> {
    static SPELLINGS: Cache<(), Result<Arc<LoadSpellings>, Error>> = Cache::new(1);
    (*context.cached(&SPELLINGS, &(), |context| read_spellings(context).map(Arc::new))).clone()
}

fn read_spellings(context: &Context) -> Result<LoadSpellings, Error> {
    let view = &context.view;
    let mut load_spellings = LoadSpellings::default();
    for file in discovery::files_under(view, view.root()).of_kind(FileKind::is_sass) {
        let (sheet, resolver) = (Sheet::read(view, file), sass_resolver(context, file)?);
        for url in sheet.urls().filter(|url| !url.starts_with("sass:")) {
            let Ok(path) = resolver.resolve(view, url, file, LoadRule::Use) else { continue };
            let usual = load_spellings.0.entry(path).or_default();
            if !url.starts_with('.') {
                usual.urls.count(url);
            }
            if let Some((_, namespace)) = sheet.uses().find(|(used, _)| *used == url) {
                usual.namespaces.count(namespace);
            }
        }
    }
    Ok(load_spellings)
}
