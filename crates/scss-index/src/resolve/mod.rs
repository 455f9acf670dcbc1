//! From the URL in a load rule to a file. The index and every engine share this one resolver.

mod identity;
mod packages;
mod rules;
mod search;
mod stylesheet;
mod url;

use std::path::{Path, PathBuf};

use stylescope_project::{Diagnostic, View};

#[cfg(feature = "compile")]
pub(crate) use self::identity::installer_of;
pub use self::rules::{PackageNames, UrlRules};
use self::rules::{Refused, Route};
use self::search::Search;
pub use self::stylesheet::Syntax;
pub(crate) use self::stylesheet::read_stylesheet;
pub(crate) use self::url::{default_namespace, is_plain_css_import};

/// Finds the stylesheet that a URL names, as dart-sass does under a bundler.
///
/// It looks beside the loading file, then through the aliases, in the load paths, and in the npm
/// packages that the file can reach.
///
/// ```
/// use stylescope_project::{MemoryFiles, View};
/// use stylescope_scss_index::{LoadRule, Resolver};
///
/// let view = View::from(MemoryFiles::from([("node_modules/kit/_grid.scss", "")]));
/// let from = view.absolute("src/app.scss");
/// let found = Resolver::default().resolve(&view, "pkg:kit/grid", &from, LoadRule::Use)?;
/// assert_eq!(view.display(found), "node_modules/kit/_grid.scss");
/// # Ok::<(), stylescope_project::Diagnostic>(())
/// ```
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Resolver {
    /// The folders in which a URL is sought, in order.
    pub load_paths: Vec<PathBuf>,
    /// Prefixes of URLs, and the paths that they stand for. A prefix matches a whole URL or the part
    /// before a `/`. The longest is tried first.
    pub aliases: Vec<(String, PathBuf)>,
    /// The folders from which an npm package is sought, in order, where neither the loading file nor
    /// the root has it.
    pub package_folders: Vec<PathBuf>,
    /// The folder that the build runs in, if it seeks there what it finds nowhere else.
    #[doc(hidden)]
    pub working_folder: Option<PathBuf>,
    /// The one build whose URLs are taken. Without it, those of any build are.
    #[doc(hidden)]
    pub rules: Option<UrlRules>,
}

/// The kind of rule that loads a stylesheet.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum LoadRule {
    /// `@use`, `@forward` or `meta.load-css`.
    Use,
    /// `@import`, which prefers an import-only file (`_name.import.scss`).
    Import,
}

impl Resolver {
    /// The [`identity`](Self::identity) of the file that `url` names in the stylesheet `from`,
    /// which need not exist.
    ///
    /// The diagnostic has no place. It is `module_not_found`, with the places that were searched,
    /// `not_installed` or `ambiguous_module`.
    pub fn resolve(
        &self,
        view: &View,
        url: &str,
        from: &Path,
        rule: LoadRule,
    ) -> Result<PathBuf, Diagnostic> {
        let from = &view.absolute(from);
        match self.find(view, url, from, rule)? {
            (file, None) => Ok(file),
            (file, Some(objection)) => {
                Err(Refused { url, from, rule, file: &file }.diagnostic(view, self, &objection))
            }
        }
    }

    /// The file, and why the build would not load it by this URL.
    fn find(
        &self,
        view: &View,
        url: &str,
        from: &Path,
        rule: LoadRule,
    ) -> Result<(PathBuf, Option<String>), Diagnostic> {
        let folder = from.parent().unwrap_or(from);
        let mut search = Search::new(view, folder, &self.package_folders, rule);
        let (path, route) = self.seek(&mut search, url)?.ok_or_else(|| search.failure(url))?;
        let objection = self.rules.as_ref().and_then(|rules| {
            Some(format!("{} {}", rules.build, rules.objection(view, url, folder, route)?))
        });
        Ok((Self::identity(view, path), objection))
    }

    /// The one path by which a file is known, whichever links lead to it.
    ///
    /// That is its real path, but for a file in a package that the root or a package below it
    /// depends on, which keeps the spelling `node_modules/name/...` in every layout.
    #[doc(hidden)]
    pub fn identity(view: &View, path: impl AsRef<Path>) -> PathBuf {
        identity::of(view, &view.absolute(path))
    }

    fn seek(&self, search: &mut Search, url: &str) -> Result<Option<(PathBuf, Route)>, Diagnostic> {
        let by = |route| move |path| (path, route);
        if let Some(specifier) = url.strip_prefix("pkg:") {
            return Ok(search.package_url(&url::decode(specifier))?.map(by(Route::PackageScheme)));
        }
        if let Some(path) = url::file_path(url) {
            return Ok(search.at(&path)?.map(by(Route::Direct)));
        }
        let url = url::decode(url);
        for (path, route) in self.places(search, &url) {
            if let Some(found) = search.at(&path)? {
                return Ok(Some((found, route)));
            }
        }
        let working_folder = self.working_folder.as_ref().filter(|_| !url.starts_with(['.', '/']));
        if let Some(found) = search.bare_url(&url)? {
            let is_path = working_folder.is_some() && url.starts_with("node_modules/");
            return Ok(Some((found, if is_path { Route::Direct } else { Route::Package })));
        }
        let found = match (search.beside_real_file(&url)?, working_folder) {
            (None, Some(folder)) => search.quietly_at(&folder.join(&url))?,
            (found, _) => found,
        };
        Ok(found.map(by(Route::Direct)))
    }

    fn places(&self, search: &Search, url: &str) -> Vec<(PathBuf, Route)> {
        let mut places = vec![(search.folder.join(url), Route::Direct)];
        places.extend(self.aliased(url));
        if let Some(from_root) = url.strip_prefix('/') {
            places.push((search.view.root().join(from_root), Route::Direct));
        } else {
            // `~` asks webpack for a module, which it seeks in the load paths too.
            let url = url.strip_prefix('~').map_or(url, |rest| rest.trim_start_matches('/'));
            places.extend(self.load_paths.iter().map(|folder| (folder.join(url), Route::LoadPath)));
        }
        places
    }

    fn aliased(&self, url: &str) -> Vec<(PathBuf, Route)> {
        let mut matches = Vec::new();
        let after_tilde = url.strip_prefix('~').map(|rest| (rest, Route::Package));
        for (spelling, route) in [(url, Route::Direct)].into_iter().chain(after_tilde) {
            for (prefix, target) in &self.aliases {
                let prefix = prefix.trim_end_matches('*').trim_end_matches('/');
                match spelling.strip_prefix(prefix) {
                    Some(rest) if rest.is_empty() || rest.starts_with('/') => {
                        matches.push((
                            prefix.len(),
                            (target.join(rest.trim_start_matches('/')), route),
                        ));
                    }
                    _ => {}
                }
            }
        }
        matches.sort_by_key(|(length, _)| std::cmp::Reverse(*length));
        matches.into_iter().map(|(_, place)| place).collect()
    }
}
