//! URLs that name an npm package: `pkg:name`, and the bare and `~` forms of bundlers.
//!
//! See <https://sass-lang.com/documentation/at-rules/use/#node-js-package-importer>.

use std::path::{Path, PathBuf};

use stylescope_project::package::{Package, split_specifier};
use stylescope_project::{Code, Diagnostic, paths};

use super::search::{Outcome, Search};
use super::stylesheet::EXTENSIONS;

const CONDITIONS: [&str; 2] = ["sass", "style"];

impl Search<'_> {
    /// What dart-sass's package importer gives for `pkg:{specifier}`.
    pub(super) fn package_url(&mut self, specifier: &str) -> Outcome {
        let (name, subpath) = split_specifier(specifier);
        let Some(package) = self.package(name) else { return Ok(None) };
        if let Some(found) = self.exported(&package, &subpath)? {
            return Ok(Some(found));
        }
        let is_other_file = |target: &PathBuf| self.view.is_file(target);
        if let Some(target) = package.export(&subpath, &CONDITIONS).filter(is_other_file) {
            let message = format!(
                "`pkg:{specifier}` is exported as `{}`, which is no stylesheet. Name one of the package's Sass files.",
                self.view.display(target)
            );
            return Err(Diagnostic::of(Code::ModuleNotFound, message));
        }
        if subpath != "." {
            return self.at(&package.folder.join(subpath));
        }
        let entries = [field(&package, "sass"), field(&package, "style"), Some(index(&package))];
        self.first(entries)
    }

    /// What a bundler, or `node_modules` as a load path, gives for a URL with no scheme.
    pub(super) fn bare_url(&mut self, url: &str) -> Outcome {
        if url.starts_with('#') {
            return self.subpath_import(url);
        }
        let specifier = url.strip_prefix('~').unwrap_or(url);
        let specifier = specifier.strip_prefix("node_modules/").unwrap_or(specifier);
        if specifier.is_empty() || specifier.starts_with(['.', '/']) || specifier.contains(':') {
            return Ok(None);
        }
        let (name, subpath) = split_specifier(specifier);
        let Some(package) = self.package(name) else { return Ok(None) };
        if let Some(found) = self.exported(&package, &subpath)? {
            return Ok(Some(found));
        }
        if subpath != "." {
            return self.at(&package.folder.join(subpath));
        }
        // The index goes before the built CSS: it is what a load path finds, and it has members.
        let [sass, style, main] = ["sass", "style", "main"].map(|name| field(&package, name));
        self.first([sass, Some(index(&package)), style, main])
    }

    /// The diagnostic for a package that the loading file's own package declares in vain.
    pub(super) fn not_installed(&self) -> Option<Diagnostic> {
        let name = self.absent_package.as_ref()?;
        let mut holders = self.starts().filter_map(|at| Package::holding(self.view, at));
        let declarer = holders.find(|package| package.declares(name))?;
        let declarer = Some(declarer).filter(|package| !paths::is_installed(&package.folder))?;
        let message = declarer.not_installed(self.view, std::slice::from_ref(name)).message;
        Some(Diagnostic::of(Code::NotInstalled, message))
    }

    /// The folders from which a package is sought. The root's stands for a load path.
    fn starts(&self) -> impl Iterator<Item = &Path> {
        let others = self.package_folders.iter().map(PathBuf::as_path);
        [self.folder, self.view.root()].into_iter().chain(others)
    }

    fn package(&mut self, name: &str) -> Option<Package> {
        let found = self.starts().find_map(|folder| Package::find(self.view, name, folder));
        self.absent_package = found.is_none().then(|| name.to_owned());
        found
    }

    /// The stylesheet that `exports` gives for `subpath`, which may be listed with an extension, as
    /// a partial, or as an index file.
    fn exported(&self, package: &Package, subpath: &str) -> Outcome {
        if !package.manifest.has_exports() {
            return Ok(None);
        }
        let spellings = [subpath.to_owned(), format!("{subpath}/index")].map(|key| variants(&key));
        for target in spellings.iter().flatten().filter_map(|key| package.export(key, &CONDITIONS))
        {
            if let Some(found) = self.quietly_at(&target)? {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    /// A `#name` from the `imports` of the loading file's package.
    fn subpath_import(&mut self, url: &str) -> Outcome {
        let Some(package) = Package::holding(self.view, self.folder) else { return Ok(None) };
        match package.import(url, &CONDITIONS) {
            Some(target) if target.starts_with("./") => self.at(&package.folder.join(target)),
            Some(target) if !target.starts_with('#') => self.bare_url(&target),
            _ => Ok(None),
        }
    }

    fn first(&mut self, paths: impl IntoIterator<Item = Option<PathBuf>>) -> Outcome {
        paths.into_iter().flatten().find_map(|path| self.at(&path).transpose()).transpose()
    }
}

fn field(package: &Package, name: &str) -> Option<PathBuf> {
    package.entry(name).filter(|path| paths::has_extension(path, &EXTENSIONS))
}

fn index(package: &Package) -> PathBuf {
    package.folder.join("index")
}

fn variants(key: &str) -> Vec<String> {
    let Some((folder, name)) = key.rsplit_once('/') else { return vec![key.to_owned()] };
    let mut names = vec![name.to_owned()];
    if !paths::has_extension(Path::new(name), &EXTENSIONS) {
        names.extend(EXTENSIONS.map(|extension| format!("{name}.{extension}")));
    }
    ["", "_"]
        .iter()
        .flat_map(|mark| names.iter().map(move |name| format!("{folder}/{mark}{name}")))
        .collect()
}
