//! Where tokens are kept: the project's token files, and the packages that bring others.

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
    pub(super) diagnostics: Vec<Diagnostic>,
}

impl StylePackages {
    /// The style dependencies that git does not hold.
    pub(crate) fn installed_names(&self) -> impl Iterator<Item = &str> {
        let installed =
            self.dependencies.iter().filter(|it| paths::is_installed(&it.package.folder));
        installed.map(|it| it.package.name.as_str())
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

/// The project's files that are named as tokens are.
#[derive(Debug, Default)]
pub(super) struct TokenFiles {
    pub(super) files: Vec<PathBuf>,
    pub(super) other_formats: Vec<PathBuf>,
}

pub(super) fn token_files(context: &Context) -> Arc<TokenFiles> {
    static FILES: Cache<(), TokenFiles> = Cache::new(1);
    FILES.get(&context.view, &(), |view| {
        // The root may itself be the `tokens` folder.
        let base = view.root().parent().unwrap_or(view.root());
        let is_source = |path: &Path| path.strip_prefix(base).is_ok_and(is_token_file);
        let found = discovery::files_under(view, view.root());
        let others = found.of_kind(|kind| matches!(kind, FileKind::OtherData | FileKind::Script));
        let holds_tokens = |path: &&PathBuf| {
            is_source(&path.with_extension("json"))
                && view.read(path).is_ok_and(|it| {
                    if FileKind::of(path) == FileKind::Script {
                        it.contains("value:") || it.contains("value\":")
                    } else {
                        it.contains("value")
                    }
                })
        };
        TokenFiles {
            files: found.files.iter().filter(|path| is_source(path)).cloned().collect(),
            other_formats: others.filter(holds_tokens).cloned().collect(),
        }
    })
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
            if let Some(entry) = style_entry(view, &package).filter(|_| !is_known) {
                let prefix = format!("{}/", view.display(&package.folder));
                packages.dependencies.push(StylePackage { package, prefix, entry });
            }
        }
    }
    StylePackages { own, ..packages }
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
