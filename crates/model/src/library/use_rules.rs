//! How a stylesheet at the root loads a file: by which URL, and under which namespace.

use std::path::Path;

use stylescope_project::package::{Package, split_specifier};
use stylescope_project::{FileKind, View, paths};
use stylescope_scss_index::{LoadRule, Resolver};

use super::package::Library;
use super::spellings::load_spellings;
use super::urls::{UseRule, escape_url, is_name_letter, namespace_for, sass_at, spellings};
use crate::sass::{ROOT_SNIPPET, build_resolver};
use crate::{Context, Error};

/// How to load one of a library's files.
pub fn use_rule_of(context: &Context, library: &Library, path: &Path) -> Result<UseRule, Error> {
    let path = Resolver::identity(&context.view, path);
    match library.api.as_ref().filter(|api| api.path == path) {
        Some(api) => Ok(api.clone()),
        None => use_rule_by(context, url_of(context, library, &path)?, &path),
    }
}

/// How to load a file whose URL is settled.
pub(super) fn use_rule_by(context: &Context, url: String, path: &Path) -> Result<UseRule, Error> {
    let namespace =
        load_spellings(context)?.usual_namespace(path).unwrap_or_else(|| namespace_for(&url));
    Ok(UseRule { path: path.into(), url, namespace })
}

pub(super) fn use_rule_of_api(
    context: &Context,
    library: &Library,
    path: &Path,
) -> Result<UseRule, Error> {
    let url = url_of(context, library, path)?;
    let namespace = load_spellings(context)?
        .usual_namespace(path)
        .or_else(|| readme_namespace(context, library, path));
    let namespace = namespace
        .unwrap_or_else(|| namespace_for(if library.is_project() { &url } else { &library.name }));
    Ok(UseRule { path: path.into(), url, namespace })
}

/// The namespace under which a library's README loads its API entry.
fn readme_namespace(context: &Context, library: &Library, api: &Path) -> Option<String> {
    let entries = context.view.list(&library.folder).ok()?;
    let readme = entries.iter().find(|entry| entry.name.eq_ignore_ascii_case("README.md"))?;
    let text = context.view.read(library.folder.join(&readme.name)).ok()?;
    let rules = text.split("@use ").skip(1).filter_map(|rule| {
        let mut parts = rule.trim_start().strip_prefix(['"', '\''])?.splitn(2, ['"', '\'']);
        let (url, rest) = (parts.next()?, parts.next()?.trim_start().strip_prefix("as ")?);
        let namespace = rest.trim_start().split(|letter| !is_name_letter(letter)).next()?;
        let subpath = url.trim_start_matches("pkg:").trim_start_matches('~');
        let subpath = subpath.strip_prefix(&library.name)?;
        let is_api = ["", "/api"].contains(&subpath) || leads_to(context, url, api);
        (is_api && !namespace.is_empty()).then_some((subpath.is_empty(), namespace))
    });
    rules.min_by_key(|(is_bare, _)| *is_bare).map(|(_, namespace)| namespace.to_owned())
}

fn leads_to(context: &Context, url: &str, path: &Path) -> bool {
    let from = context.view.absolute(ROOT_SNIPPET);
    build_resolver(context, &from).is_ok_and(|resolver| {
        resolver.resolve(&context.view, url, &from, LoadRule::Use).is_ok_and(|found| found == path)
    })
}

/// The project's own spelling, else one like those that it has for the library, else the one that
/// works with most builds.
pub(super) fn url_of(context: &Context, library: &Library, path: &Path) -> Result<String, Error> {
    let mut urls = Vec::new();
    if let Some(package) = library.package.as_ref().filter(|_| !library.is_project()) {
        let by_name = urls_by_name(&context.view, package, path);
        let marked = |mark: &'static str| {
            by_name.iter().map(move |url| format!("{mark}{}", url.trim_start_matches("pkg:")))
        };
        let by_load_path = urls_by_load_path(context, package, path)?;
        let own = load_spellings(context)?;
        urls.extend(own.usual_url(path));
        if let Some(usual) = own.urls_under(&package.folder).next() {
            match ["pkg:", "~", ""]
                .into_iter()
                .find(|it| usual.starts_with(&format!("{it}{}", package.name)))
            {
                Some(mark) => urls.extend(marked(mark)),
                None => urls.extend(by_load_path.iter().cloned()),
            }
        }
        urls.extend(
            by_name.iter().cloned().chain(marked("")).chain(by_load_path).chain(marked("pkg:")),
        );
    }
    let way = context.view.display(path);
    let relative = if way.starts_with("../") { way } else { format!("./{way}") };
    urls.extend(spellings(&relative));
    Ok(urls
        .into_iter()
        .find(|url| leads_to(context, url, path))
        .unwrap_or_else(|| escape_url(&relative)))
}

/// The URLs of a file that start with its package's name. Those that most builds take come first.
fn urls_by_name(view: &View, package: &Package, path: &Path) -> Vec<String> {
    const CONDITIONS: [&str; 2] = ["sass", "style"];
    let way = paths::relative(path, &package.folder);
    let by_path = spellings(&format!("{}/{way}", package.name));
    let (mut subpaths, mut by_exports_alone) = (Vec::new(), Vec::new());
    for specifier in package.specifiers_of(path, &CONDITIONS) {
        let is_file = FileKind::of(&specifier).is_sass();
        for url in if is_file { spellings(&specifier) } else { vec![specifier] } {
            // A load path ignores `exports`: it needs a file at the subpath itself.
            let subpath = split_specifier(&url).1;
            let place = if subpath == "." { "index" } else { &subpath };
            match sass_at(view, &paths::normalize(&package.folder.join(place))) {
                Some(_) => subpaths.push(url),
                None => by_exports_alone.push(format!("pkg:{url}")),
            }
        }
    }
    // A bundler refuses a path that `exports` leaves out, and few builds take `pkg:`.
    subpaths.into_iter().chain(by_exports_alone).chain(by_path).collect()
}

/// The URLs of a file from the load paths that are inside its package.
fn urls_by_load_path(
    context: &Context,
    package: &Package,
    path: &Path,
) -> Result<Vec<String>, Error> {
    let folders = build_resolver(context, Path::new(ROOT_SNIPPET))?.load_paths.into_iter();
    let folders = folders.filter(|it| it.starts_with(&package.folder) && path.starts_with(it));
    let urls = folders.flat_map(|folder| spellings(&paths::relative(path, &folder)));
    Ok(urls.map(|url| url.trim_start_matches("./").to_owned()).collect())
}
