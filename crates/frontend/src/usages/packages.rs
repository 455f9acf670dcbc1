//! The classes that the components of installed packages write.

use std::path::{Path, PathBuf};

use indexmap::IndexSet;
use rayon::prelude::*;
use stylescope_project::lines::Lines;
use stylescope_project::package::split_specifier;
use stylescope_project::{View, paths};

use super::text::whole_words;
use crate::components::names::home_of;
use crate::render::is_framework;
use crate::resolve::Resolver;
use crate::source::template::Role;
use crate::source::{Load, Source};

/// How many files of its package are read for one component.
const MOST_FILES: usize = 48;
/// How far packages that import packages are followed.
const MOST_PACKAGES_DEEP: usize = 3;

/// How far before a string the word `class` shows that it is one.
const NEAR_BYTES: usize = 240;

/// A script of an installed package that renders a component of the application.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct PackageScript {
    /// The file.
    pub path: PathBuf,
}

impl PackageScript {
    /// The scripts that define the installed components in some `sources`, with those that they import.
    pub fn all_behind(view: &View, sources: &[PathBuf]) -> Vec<Self> {
        let mut homes = IndexSet::new();
        for path in sources {
            let (source, resolver) = (Source::read(view, path), Resolver::for_file(view, path));
            let names = source.template.nodes.iter().filter_map(|node| match &node.role {
                Role::Component(name) => Some(name),
                _ => None,
            });
            let home = |name: &String| {
                home_of(view, &resolver, path, name, |source, _| source.forwards.is_empty())
            };
            homes.extend(
                names
                    .collect::<IndexSet<_>>()
                    .into_iter()
                    .filter_map(home)
                    .map(|(file, _)| file)
                    .filter(|file| paths::is_installed(file)),
            );
        }
        let files: IndexSet<PathBuf> =
            homes.iter().flat_map(|home| with_own_imports(view, home)).collect();
        files.into_iter().map(|path| Self { path }).collect()
    }

    /// The scripts of the packages that some `sources` import, and of the packages behind those.
    pub fn all_imported(view: &View, sources: &[PathBuf]) -> Vec<Self> {
        let (mut files, mut importers) = (IndexSet::new(), sources.to_vec());
        for _ in 0..MOST_PACKAGES_DEEP {
            let homes: Vec<PathBuf> =
                importers.par_iter().flat_map_iter(|it| packages_imported_by(view, it)).collect();
            let homes = Vec::from_iter(
                homes.into_iter().filter(|it| !files.contains(it)).collect::<IndexSet<_>>(),
            );
            importers =
                homes.par_iter().flat_map_iter(|home| with_own_imports(view, home)).collect();
            importers.retain(|file| files.insert(file.clone()));
        }
        files.into_iter().map(|path| Self { path }).collect()
    }

    /// The lines on which it gives an element `class`.
    pub fn lines_writing(&self, view: &View, class: &str) -> Vec<u32> {
        let Ok(text) = view.read(&self.path) else { return Vec::new() };
        let is_near_class = |at: &usize| {
            text[text.floor_char_boundary(at.saturating_sub(NEAR_BYTES))..*at].contains("lassName")
        };
        let offsets: Vec<usize> = quoted(&text, class).filter(is_near_class).collect();
        if offsets.is_empty() {
            return Vec::new();
        }
        let lines = Lines::new(&text);
        offsets.into_iter().map(|at| lines.line_of(at)).collect()
    }

    /// Whether it could put `class` together from parts, as `btn` and `primary` make `btn-primary`.
    pub fn may_build(&self, view: &View, class: &str) -> bool {
        let Ok(text) = view.read(&self.path) else { return false };
        let starts =
            class.match_indices(['-', '_']).flat_map(|(at, _)| [&class[..at], &class[..=at]]);
        let mut starts =
            starts.chain([class]).filter(|start| start.contains(char::is_alphanumeric));
        text.contains("lassName") && starts.any(|start| quoted(&text, start).next().is_some())
    }
}

/// Where `word` starts or ends a string.
fn quoted<'a>(text: &'a str, word: &'a str) -> impl Iterator<Item = usize> {
    const QUOTES: [char; 3] = ['"', '\'', '`'];
    whole_words(text, word).filter(|&at| {
        let (before, after) = (&text[..at], &text[at + word.len()..]);
        (before.ends_with(QUOTES) && after.starts_with(['"', '\'', '`', ' ', '$']))
            || (before.ends_with(' ') && after.starts_with(QUOTES))
    })
}

fn packages_imported_by(view: &View, file: &Path) -> Vec<PathBuf> {
    let (source, resolver) = (Source::read(view, file), Resolver::for_file(view, file));
    let is_library = |specifier: &str| {
        !specifier.starts_with('.') && !is_framework(split_specifier(specifier).0)
    };
    let imports = source.loads.iter().filter_map(|load| match load {
        Load::Import(import) if is_library(&import.specifier) => {
            resolver.import(&import.specifier, file)
        }
        _ => None,
    });
    imports.filter(|it| paths::is_installed(it) && Source::can_read(it)).collect()
}

fn with_own_imports(view: &View, home: &Path) -> IndexSet<PathBuf> {
    let resolver = Resolver::for_file(view, home);
    let mut files = IndexSet::from([home.to_path_buf()]);
    for at in 0..MOST_FILES {
        let Some(file) = files.get_index(at).cloned() else { break };
        let source = Source::read(view, &file);
        let imports = source.loads.iter().filter_map(|load| match load {
            Load::Import(import) if import.specifier.starts_with('.') => {
                resolver.import(&import.specifier, &file)
            }
            _ => None,
        });
        files.extend(imports.filter(|it| Source::can_read(it)));
    }
    files.truncate(MOST_FILES);
    files
}
