//! The packages that bring styles and tokens.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use stylescope_project::cache::Cache;
use stylescope_project::doubt::Reach;
use stylescope_project::package::Package;
use stylescope_project::{Diagnostic, FileKind, View, discovery, paths};
use stylescope_theme::is_token_file;

use crate::{Context, PROJECT_ORIGIN};

/// A package with a `sass` or `style` entry, or a stylesheet as its `main`.
#[derive(Debug)]
pub(super) struct StylePackage {
    pub(super) package: Package,
    /// Its folder as answers give it, with a final `/`.
    pub(super) prefix: String,
    /// The `style` entry, which needs no compile, else the `sass` one.
    pub(super) entry: PathBuf,
}

#[derive(Debug, Default)]
pub struct StylePackages {
    /// The packages in the project, the root's first.
    pub(super) own: Vec<Package>,
    pub(super) dependencies: Vec<StylePackage>,
    /// The dependencies whose entry is a token file, each with that file.
    pub(super) token_entries: Vec<(String, PathBuf)>,
    pub(super) diagnostics: Vec<Diagnostic>,
}
impl StylePackages {
    /// The style dependencies that git does not hold.
    pub(crate) fn installed_names(&self) -> impl Iterator<Item = &str> {
        let installed =
            self.dependencies.iter().filter(|it| paths::is_installed(&it.package.folder));
        installed
            .map(|it| it.package.name.as_str())
            .chain(self.token_entries.iter().map(|(name, _)| name.as_str()))
    }

    /// `project`, or the name of the package that holds a file.
    pub fn origin_of<'a>(&'a self, file: &'a str) -> &'a str {
        if let Some(package) = paths::package_of(file.as_ref()) {
            return package;
        }
        let holder = self.dependencies.iter().find(|it| file.starts_with(&it.prefix));
        holder.map_or(PROJECT_ORIGIN, |dependency| &dependency.package.name)
    }
}

pub(super) fn style_packages(context: &Context) -> Arc<StylePackages> {
    static PACKAGES: Cache<(), StylePackages> = Cache::new(1);
    PACKAGES.get(&context.view, &(), find_packages)
}

fn find_packages(view: &View) -> StylePackages {
    let found = discovery::files_under(view, view.root());
    let own: Vec<Package> = (Package::holding(view, view.root()).into_iter())
        .chain(Package::below_root(view).iter().cloned())
        .collect();

    let mut packages =
        StylePackages { diagnostics: found.diagnostics.clone(), ..StylePackages::default() };
    for owner in &own {
        let mut declared = owner.dependencies(view);
        declared.missing.retain(|name| own.iter().all(|package| package.name != *name));
        packages.diagnostics.extend(owner.problem.clone());
        if !declared.missing.is_empty() {
            packages
                .diagnostics
                .push(owner.not_installed(view, &declared.missing).reaching(Reach::Names));
        }
        for package in declared.installed {
            let is_known = own.iter().any(|it| it.folder == package.folder)
                || packages.dependencies.iter().any(|it| it.package.name == package.name);
            let entry = token_entry(view, &package)
                .filter(|_| !is_known)
                .map(|entry| (package.name.clone(), entry));
            packages.token_entries.extend(entry.filter(|it| !packages.token_entries.contains(it)));
            if let Some(entry) = style_entry(view, &package).filter(|_| !is_known) {
                let prefix = format!("{}/", view.display(&package.folder));
                packages.dependencies.push(StylePackage { package, prefix, entry });
            }
        }
    }
    StylePackages { own, ..packages }
}

fn token_entry(view: &View, package: &Package) -> Option<PathBuf> {
    let holds_tokens = |path: &PathBuf| {
        let is_named_so = path
            .strip_prefix(package.folder.parent().unwrap_or(&package.folder))
            .is_ok_and(is_token_file);
        FileKind::of(path).is_data()
            && view.read(path).is_ok_and(|text| is_named_so || text.contains("\"$value\""))
    };
    [package.export(".", &["import"]), package.entry("main")]
        .into_iter()
        .flatten()
        .find(holds_tokens)
}

pub(super) fn style_entry(view: &View, package: &Package) -> Option<PathBuf> {
    let mut entries = ["style", "sass"]
        .into_iter()
        .flat_map(|kind| [package.export(".", &[kind]), package.entry(kind)])
        .chain([package.entry("main")])
        .flatten();
    entries.find(|path| FileKind::of(path).is_css_or_sass() && view.is_file(path))
}

/// Whether a stylesheet is one to load by itself: not a Sass partial, nor the minified twin of another.
pub(super) fn stands_alone(view: &View, path: &Path) -> bool {
    let name = paths::file_name(path);
    let has_twin = |stem| view.is_file(path.with_file_name(format!("{stem}.css")));
    !name.starts_with('_') && !name.strip_suffix(".min.css").is_some_and(has_twin)
}
