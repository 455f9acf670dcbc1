//! Which files of a checkout are left out of the tarball on purpose.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use globset::{GlobBuilder, GlobSet};
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use stylescope_analysis::{Error, Files, Snapshot};
use stylescope_project::{Code, Disk, Entry, Kind, ReadErrorKind, Text, View, paths};

use crate::consumer::Consumer;
use crate::manifest::{self, Manifest, is_sass};
use crate::tarball::Contents;

/// Names of folders, and marks in the names of files (`btn.test.scss`), that are for a library's own developers.
const DEVELOPMENT: &str = "bench benchmark benchmarks coverage cypress demo demos doc docs documentation \
    e2e example examples fixtures mocks playground sample samples sandbox site snapshots spec specs stories storybook \
    storybook-static test tests tmp website www";

#[derive(Debug, Clone)]
pub(crate) struct Omissions {
    checkout: View,
    contents: Arc<Contents>,
    published: Arc<Manifest>,
    /// The `verify.ignore` of `stylescope.toml`.
    ignored: GlobSet,
    /// The `files` of the manifest, in which a `!` pattern shows as a whitelist.
    files: Gitignore,
    /// The token contract, which no `!` pattern excuses, since the token tools need it.
    contract: String,
    /// If the package neither ships Sass nor promises any, its Sass is only the source of its CSS.
    offers_sass: bool,
}

impl Omissions {
    pub(crate) fn new(
        checkout: &Snapshot,
        manifest: &Manifest,
        consumer: &Consumer,
    ) -> Result<Self, Error> {
        let config = checkout.config()?;
        let invalid = |error: globset::Error| {
            Error::of(Code::InvalidConfig, format!("`verify.ignore` in stylescope.toml: {error}."))
        };
        let mut ignored = GlobSet::builder();
        for glob in &config.verify.ignore {
            let glob = glob.trim_start_matches("./").trim_matches('/');
            ignored.add(GlobBuilder::new(glob).literal_separator(true).build().map_err(invalid)?);
        }
        let mut files = GitignoreBuilder::new("");
        for pattern in manifest.files().unwrap_or_default() {
            // Packers pass over a pattern that does not parse.
            _ = files.add_line(None, &pattern.replacen("./", "/", 1));
        }
        Ok(Self {
            checkout: checkout.view().clone(),
            published: consumer.manifest.clone(),
            files: files.build().unwrap_or_else(|_| Gitignore::empty()),
            contract: config.layout.contract.clone(),
            contents: consumer.contents.clone(),
            ignored: ignored.build().map_err(invalid)?,
            offers_sass: consumer.contents.iter().any(is_sass)
                || consumer.manifest.targets.iter().any(|target| is_sass(&target.path)),
        })
    }

    /// Whether the file or folder at `path` is absent from the tarball, and meant to be.
    pub(crate) fn is_intended(&self, path: &str) -> bool {
        let is_source = (is_sass(path) && !self.offers_sass)
            || paths::has_extension(
                Path::new(path),
                &["js", "mjs", "cjs", "ts", "mts", "cts", "html"],
            );
        let is_set_apart =
            |place: &str| self.ignored.is_match(place) || self.is_other_package(place);
        !self.contents.has(path)
            && (is_source
                || is_for_development(path)
                || with_folders(path).any(is_set_apart)
                || self.is_excluded(path)
                || self.published.withholds(path))
    }

    /// Whether a `!` pattern of `files` takes out `path`, or a folder that holds it.
    fn is_excluded(&self, path: &str) -> bool {
        let holds_contract = with_folders(&self.contract).any(|place| place == path);
        let is_negated = |place| {
            self.files.matched(place, place != path || self.checkout.is_folder(path)).is_whitelist()
        };
        !holds_contract && !path.starts_with("../") && with_folders(path).any(is_negated)
    }

    fn is_other_package(&self, folder: &str) -> bool {
        !self.contents.has(folder)
            && self.checkout.is_file(Path::new(folder).join(manifest::FILE_NAME))
    }
}

/// Whether a path's names say that it is for the library's own developers.
pub(crate) fn is_for_development(path: &str) -> bool {
    let is_mark = |word: &str| {
        DEVELOPMENT.split(' ').any(|mark| mark.eq_ignore_ascii_case(word.trim_matches('_')))
    };
    // Deeper down, `site-header` is more likely a part of the library than `docs-site` is.
    let is_aside = path.split_once('/').is_some_and(|(top, _)| top.split('-').any(is_mark));
    is_aside || path.split('/').any(|name| is_mark(name) || name.split('.').skip(1).any(is_mark))
}

/// `a`, `a/b` and `a/b/c`, for `a/b/c`.
pub(crate) fn with_folders(path: &str) -> impl Iterator<Item = &str> {
    path.match_indices('/').map(|(end, _)| &path[..end]).chain([path])
}

/// A checkout in which no search finds what is left out on purpose. What is asked for by name is still there.
#[derive(Debug)]
pub(crate) struct Publishable {
    pub(crate) disk: Disk,
    pub(crate) omissions: Omissions,
}

impl Files for Publishable {
    fn root(&self) -> &Path {
        self.disk.root()
    }

    fn top(&self) -> &Path {
        self.disk.top()
    }

    fn read(&self, path: &Path) -> Result<Text, ReadErrorKind> {
        self.disk.read(path)
    }

    fn kind(&self, path: &Path) -> Option<Kind> {
        self.disk.kind(path)
    }

    fn list(&self, folder: &Path) -> Result<Arc<[Entry]>, ReadErrorKind> {
        let entries = self.disk.list(folder)?;
        if !folder.strip_prefix(self.root()).is_ok_and(|way| !paths::is_installed(way)) {
            return Ok(entries);
        }
        let path_of = |entry: &Entry| paths::relative(&folder.join(&entry.name), self.root());
        Ok(entries
            .iter()
            .filter(|entry| !self.omissions.is_intended(&path_of(entry)))
            .cloned()
            .collect())
    }

    fn real_path(&self, path: &Path) -> PathBuf {
        self.disk.real_path(path)
    }
}
