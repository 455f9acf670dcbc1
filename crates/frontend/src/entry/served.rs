//! The application that a server's templates make.

use std::path::{Path, PathBuf};

use stylescope_project::View;

use super::{Build, Entry};
use crate::server::Templates;
use crate::server::outline::Outline;

/// The files that show a project to be a server's.
const SIGNS: [&str; 8] = [
    "app.py",
    "artisan",
    "config/routes.rb",
    "manage.py",
    "pyproject.toml",
    "requirements.txt",
    "symfony.lock",
    "wsgi.py",
];

impl Entry {
    fn of_pages(view: &View, pages: Vec<PathBuf>) -> Option<Self> {
        let first = pages
            .iter()
            .min_by_key(|page| (page.iter().count(), !page.to_string_lossy().contains("index")))?
            .clone();
        Some(Self {
            modules: Vec::new(),
            routes: pages,
            ..Self::new(Build::Server, first, view.root())
        })
    }

    /// Every page of the server at the root, if there is one.
    pub(super) fn of_server(view: &View) -> Option<Self> {
        let is_server = SIGNS.iter().any(|sign| view.is_file(view.root().join(sign)));
        let templates = is_server.then(|| Templates::of(view))?;
        let mut entry = Self::of_pages(view, templates.pages.clone())?;
        entry.diagnostics.extend(templates.orphans(view));
        Some(entry)
    }

    /// The pages that show a server's template, or all of them where none is seen to.
    pub fn of_template(view: &View, path: &Path) -> Option<Self> {
        let templates = Templates::may_hold(view, path)
            .then(|| Templates::of(view))
            .filter(|it| it.has(path))?;
        let showing: Vec<PathBuf> = templates
            .pages
            .iter()
            .filter(|page| templates.parts_of(page).contains(path))
            .cloned()
            .collect();
        Self::of_pages(
            view,
            match showing {
                _ if !showing.is_empty() => showing,
                // Its parent is not found, and the answer says so.
                _ if Outline::read(view, path).extends.is_some() => vec![path.to_path_buf()],
                _ => templates.pages.clone(),
            },
        )
    }
}
