//! Which files of a project have a word, whatever their language.

use std::cell::{Cell, OnceCell};
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use stylescope_project::cache::Cache;
use stylescope_project::{FileKind, View, discovery, paths};

/// After this many searches through each file, an index of all words is quicker.
const SEARCHES_WORTH_AN_INDEX: usize = 200;

type Words = FxHashSet<Box<str>>;

pub(crate) struct Mentions {
    files: Vec<(PathBuf, Arc<Words>)>,
    searches: Cell<usize>,
    /// The files that have each word, by its hash.
    index: OnceCell<FxHashMap<u64, Vec<usize>>>,
}

pub(crate) fn is_name_letter(letter: char) -> bool {
    letter.is_alphanumeric() || matches!(letter, '-' | '_')
}

fn words_in(view: &View, path: &Path) -> Arc<Words> {
    static WORDS: Cache<PathBuf, Words> = Cache::new(65_536);
    WORDS.get(view, &path.to_path_buf(), |view| {
        let text = view.read(path);
        let words: FxHashSet<&str> =
            text.iter().flat_map(|text| text.split(|it| !is_name_letter(it))).collect();
        words.into_iter().map(Box::from).collect()
    })
}

impl Mentions {
    pub(crate) fn in_project(view: &View) -> Self {
        let found = discovery::files_under(view, view.root());
        let is_text = |file: &&PathBuf| {
            FileKind::of(file) != FileKind::Asset && !paths::file_name(file).contains("lock.")
        };
        let files: Vec<PathBuf> = found.files.iter().filter(is_text).cloned().collect();
        Self {
            files: files
                .into_par_iter()
                .map(|path| (path.clone(), words_in(view, &path)))
                .collect(),
            searches: Cell::new(0),
            index: OnceCell::new(),
        }
    }

    /// The files that have a whole `word`.
    pub(crate) fn having<'s>(&'s self, word: &'s str) -> impl Iterator<Item = &'s Path> {
        self.searches.update(|count| count + 1);
        let likely: Vec<usize> = if self.searches.get() > SEARCHES_WORTH_AN_INDEX {
            self.index().get(&FxBuildHasher.hash_one(word)).cloned().unwrap_or_default()
        } else {
            (0..self.files.len()).collect()
        };
        let files = likely.into_iter().map(|at| &self.files[at]);
        files.filter(move |(_, words)| words.contains(word)).map(|(path, _)| path.as_path())
    }

    fn index(&self) -> &FxHashMap<u64, Vec<usize>> {
        self.index.get_or_init(|| {
            let mut index: FxHashMap<u64, Vec<usize>> = FxHashMap::default();
            for (at, (_, words)) in self.files.iter().enumerate() {
                for word in words.iter() {
                    index.entry(FxBuildHasher.hash_one(&**word)).or_default().push(at);
                }
            }
            index
        })
    }

    /// Those of them that are no stylesheets.
    pub(crate) fn outside_sheets<'s>(&'s self, word: &'s str) -> impl Iterator<Item = &'s Path> {
        self.having(word).filter(|path| !FileKind::of(path).is_stylesheet())
    }

    /// Whether some script or template has a start of `name` that ends with a dash, as one does that builds it.
    pub(crate) fn may_build(&self, name: &str) -> bool {
        let mut starts = name
            .match_indices(['-', '_'])
            .map(|(at, _)| &name[..=at])
            .filter(|start| start.contains(char::is_alphanumeric));
        let mut ends = name
            .match_indices(['-', '_'])
            .map(|(at, _)| &name[at..])
            .filter(|end| end.len() < name.len() && end.contains(char::is_alphanumeric));
        starts.any(|start| self.outside_sheets(start).next().is_some())
            || ends.any(|end| self.outside_sheets(end).next().is_some())
    }
}

/// The lines of a file that have a whole `word`, each with what precedes and follows it there.
pub(crate) fn lines_having<'t>(
    text: &'t str,
    word: &'t str,
) -> impl Iterator<Item = (u32, &'t str, &'t str)> {
    text.lines().zip(1..).flat_map(move |(line, number)| {
        let parts = line
            .match_indices(word)
            .map(move |(at, _)| (number, &line[..at], &line[at + word.len()..]));
        parts.filter(|(_, before, after)| {
            !before.ends_with(is_name_letter) && !after.starts_with(is_name_letter)
        })
    })
}
