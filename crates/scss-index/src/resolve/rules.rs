//! The URLs that one build takes. Each takes fewer than the resolver finds.

use std::path::Path;

use stylescope_project::package::{Package, split_specifier};
use stylescope_project::{Code, Diagnostic, View, paths};

use super::{LoadRule, Resolver};

/// Those under which bundlers read `exports` for a stylesheet.
const CONDITIONS: [&str; 4] = ["sass", "style", "import", "production"];

/// What a build does with the URLs that Sass itself does not know.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct UrlRules {
    /// The build, as a message names it: "Vite".
    pub build: String,
    /// Whether it takes `~name`.
    pub takes_tilde: bool,
    /// Whether it takes `pkg:name`.
    pub takes_package_scheme: bool,
    /// What it makes of `name/file`.
    pub package_names: PackageNames,
}

/// How a build treats a URL that starts with a package's name. Each takes more than the one before.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum PackageNames {
    /// It does not look for packages.
    Refused,
    /// A package that has `exports` offers only those, as they are spelt there.
    Exported,
    /// As `Exported`, unless a load path leads to the file.
    ExportedOrOnLoadPath,
    /// Any file of the package is found.
    Any,
}

/// The kind of place in which a URL was found.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Route {
    /// Beside the loading file, by an alias, or by an absolute path.
    Direct,
    LoadPath,
    Package,
    PackageScheme,
}

impl UrlRules {
    /// Why the build does not load a URL that was found, as the end of a sentence about the build.
    pub(super) fn objection(
        &self,
        view: &View,
        url: &str,
        folder: &Path,
        route: Route,
    ) -> Option<String> {
        let (specifier, names) = (url.trim_start_matches('~'), self.package_names);
        let objection = match route {
            Route::PackageScheme if !self.takes_package_scheme => {
                "is given no Node package importer, which `pkg:` needs"
            }
            Route::Direct | Route::PackageScheme => return None,
            _ if url.starts_with('~') && !self.takes_tilde => "does not know `~`",
            Route::Package if names == PackageNames::Refused => {
                "is not given `node_modules` as a load path"
            }
            Route::Package if url.starts_with("node_modules/") => {
                "does not look in the folder that it runs in"
            }
            Route::LoadPath if names != PackageNames::Exported => return None,
            _ if names == PackageNames::Any => return None,
            _ => {
                let (name, subpath) = split_specifier(specifier);
                let package = Package::find(view, name, folder)?;
                let is_hidden = subpath != "."
                    && package.manifest.has_exports()
                    && package.export(&subpath, &CONDITIONS).is_none();
                return is_hidden.then(|| {
                    format!("keeps to the `exports` of `{name}`, which lack `{subpath}`")
                });
            }
        };
        Some(objection.to_owned())
    }
}

/// A URL that leads to a file, and that the build does not take.
pub(super) struct Refused<'a> {
    pub(super) url: &'a str,
    pub(super) from: &'a Path,
    pub(super) rule: LoadRule,
    pub(super) file: &'a Path,
}

impl Refused<'_> {
    /// Gives the `objection`, and a URL by which the build does load the file.
    pub(super) fn diagnostic(
        &self,
        view: &View,
        resolver: &Resolver,
        objection: &str,
    ) -> Diagnostic {
        let works = |url: &String| {
            let found = resolver.find(view, url, self.from, self.rule);
            found.is_ok_and(|(file, objection)| objection.is_none() && file == self.file)
        };
        let better = self.other_spellings(view).into_iter().find(works);
        let better = better.filter(|_| !paths::is_installed(self.from));
        let advice = better.as_ref().map(|url| format!(" Write `{url}`.")).unwrap_or_default();
        let message = format!("Can't find the stylesheet `{}`: {objection}.{advice}", self.url);
        Diagnostic::of(Code::ModuleNotFound, message).suggesting(better.into_iter().collect())
    }

    fn other_spellings(&self, view: &View) -> Vec<String> {
        let marks = ["pkg:", "~", "node_modules/"];
        let bare = marks.iter().fold(self.url, |url, mark| url.strip_prefix(mark).unwrap_or(url));
        let folder = self.from.parent().unwrap_or(self.from);
        let mut urls = vec![bare.to_owned()];
        let package = Package::find(view, split_specifier(bare).0, folder);
        urls.extend(package.iter().flat_map(|it| it.specifiers_of(self.file, &CONDITIONS)));
        urls.extend([format!("pkg:{bare}"), paths::relative(self.file, folder)]);
        urls
    }
}
