//! Which routes of an application are pages, and which others each page loads.

use std::path::{Path, PathBuf};

use stylescope_project::{View, paths};

use super::auto_imports::kebab_name;
use super::{Build, Entry};
use crate::resolve::folder_of;

/// The routes that one page loads.
#[derive(Debug, Default)]
pub(crate) struct PageRoutes {
    /// What is always around it, outermost first.
    pub(crate) layouts: Vec<PathBuf>,
    /// What may be shown with it or in its place: a slot, a loading state, an error page.
    pub(crate) companions: Vec<PathBuf>,
}

impl Entry {
    /// The routes that are pages, of which one is shown at a time.
    pub(crate) fn route_pages(&self) -> impl Iterator<Item = &PathBuf> {
        self.routes.iter().filter(|route| self.is_page(route))
    }

    fn is_page(&self, route: &Path) -> bool {
        match self.build {
            Build::Next if self.is_app_router() => {
                stem(route) == "page" && self.slot_holder(route).is_none()
            }
            Build::Next | Build::Astro | Build::Server => true,
            Build::SvelteKit => {
                stem(route).starts_with("+page")
                    && paths::has_extension(route, &["svelte", "md", "svx"])
            }
            Build::Nuxt => self.folder_named(route, "pages").is_some(),
            _ => false,
        }
    }

    /// Whether it is an application of Next's app router, and not of its pages router.
    pub(crate) fn is_app_router(&self) -> bool {
        self.build == Build::Next && stem(&self.path) == "layout"
    }

    pub(crate) fn routes_of(&self, view: &View, page: &Path) -> PageRoutes {
        let others = self.routes.iter().filter(|route| !self.is_page(route)).cloned();
        if self.build == Build::Nuxt {
            return self.nuxt_routes_of(view, page, others);
        }
        let is_own_layout = |route: &PathBuf| is_layout(route) && self.slot_holder(route).is_none();
        let (mut layouts, mut companions): (Vec<_>, Vec<_>) = others.partition(is_own_layout);
        companions
            .retain(|route| page.starts_with(self.slot_holder(route).unwrap_or(folder_of(route))));
        layouts.sort_by_key(|layout| {
            std::cmp::Reverse((layout.iter().count(), stem(layout) == "template"))
        });
        let mut innermost = resumes_at(page).to_path_buf();
        layouts.retain(|layout| {
            let is_around = innermost.starts_with(folder_of(layout));
            if is_around {
                innermost = resumes_at(layout).to_path_buf();
            }
            is_around
        });
        layouts.reverse();
        PageRoutes { layouts, companions }
    }

    fn nuxt_routes_of(
        &self,
        view: &View,
        page: &Path,
        others: impl Iterator<Item = PathBuf>,
    ) -> PageRoutes {
        // `pages/users.vue` is around the pages in `pages/users/`.
        let mut parents: Vec<PathBuf> = self
            .route_pages()
            .filter(|it| folder_of(page).starts_with(it.with_extension("")))
            .cloned()
            .collect();
        parents.sort_by_key(|parent| parent.iter().count());
        let texts: Vec<_> = parents
            .iter()
            .map(PathBuf::as_path)
            .chain([page])
            .filter_map(|it| view.read(it).ok())
            .collect();
        let named = texts
            .iter()
            .rev()
            .map(|text| nuxt_layout(text))
            .find(|name| *name != Some(DEFAULT_LAYOUT));
        let mut routes = PageRoutes::default();
        for route in others {
            match (self.folder_named(&route, "layouts"), named.unwrap_or(Some(DEFAULT_LAYOUT))) {
                (Some(folder), Some(name)) if kebab_name(folder, &route) == name => {
                    routes.layouts.push(route);
                }
                (Some(_), Some(_)) => {}
                _ => routes.companions.push(route),
            }
        }
        routes.layouts.extend(parents);
        routes
    }

    /// The folder beside whose pages a route in one of Next's slots (`@name`) is rendered.
    fn slot_holder<'a>(&self, route: &'a Path) -> Option<&'a Path> {
        let slots =
            self.folders_above(route).filter(|folder| paths::file_name(folder).starts_with('@'));
        slots.last().filter(|_| self.build == Build::Next)?.parent()
    }

    fn folder_named<'a>(&self, route: &'a Path, name: &str) -> Option<&'a Path> {
        let outermost = self
            .folders_above(route)
            .filter(|it| ["components", "layouts", "pages"].contains(&paths::file_name(it)))
            .last();
        outermost.filter(|folder| folder.ends_with(name))
    }

    /// The folders between a route and the application's own, innermost first.
    fn folders_above<'a>(&self, route: &'a Path) -> impl Iterator<Item = &'a Path> + use<'a> {
        let depth = route.strip_prefix(&self.folder).map_or(0, |way| way.iter().count());
        route.ancestors().take(depth).skip(1)
    }
}

const DEFAULT_LAYOUT: &str = "default";

/// A file's name up to its first dot.
pub(super) fn stem(path: &Path) -> &str {
    paths::file_name(path).split('.').next().unwrap_or_default()
}

/// Whether a route file wraps the routes in and below its folder.
pub(super) fn is_layout(route: &Path) -> bool {
    matches!(stem(route).split('@').next(), Some("layout" | "template" | "+layout"))
}

/// The innermost folder whose layout a route has. SvelteKit's `+page@name` skips up to that folder.
fn resumes_at(route: &Path) -> &Path {
    match stem(route).split_once('@') {
        Some((_, "")) => Path::new(""),
        Some((_, name)) => route.ancestors().find(|folder| folder.ends_with(name)).unwrap_or(route),
        None => folder_of(route),
    }
}

/// The layout that a Nuxt page names, or the default one. Nothing, if a script chooses it.
fn nuxt_layout(page: &str) -> Option<&str> {
    if page.contains("setPageLayout") || page.contains("NuxtLayout") {
        return None;
    }
    let meta = page.split_once("definePageMeta").and_then(|(_, meta)| meta.split_once("layout:"));
    let Some((_, value)) = meta else { return Some(DEFAULT_LAYOUT) };
    match value.trim_start() {
        value if value.starts_with("false") => Some(""),
        value => value.strip_prefix(['"', '\''])?.split(['"', '\'']).next(),
    }
}
