//! Where an application starts.

mod auto_imports;
mod frameworks;
mod routes;
mod served;

use std::fmt;
use std::path::{Path, PathBuf};

use stylescope_project::discovery::files_under;
use stylescope_project::{Diagnostic, View, paths};

use crate::markup::{Dialect, server};
use crate::resolve::folder_of;
use crate::server::Syntax;
use crate::settings::angular;
use crate::settings::config_script::Tool;

/// The folders whose pages show or test a project, and are not its application.
const SIDE_FOLDERS: [&str; 16] = [
    "__tests__",
    "coverage",
    "demo",
    "demos",
    "doc",
    "docs",
    "e2e",
    "example",
    "examples",
    "fixtures",
    "playground",
    "samples",
    "templates",
    "test",
    "tests",
    "vendor",
];

/// What builds an application.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Build {
    /// Nothing: a page is served as it is written.
    Page,
    /// Some bundler, for a script or a stylesheet that is named alone.
    Bundler,
    /// Vite.
    Vite,
    /// Create React App.
    ReactScripts,
    /// Next.js.
    Next,
    /// Nuxt.
    Nuxt,
    /// SvelteKit.
    SvelteKit,
    /// Astro.
    Astro,
    /// The Angular CLI.
    Angular,
    /// Umi.
    Umi,
    /// A server, which fills in templates.
    Server,
}

impl Build {
    /// Whether Vite bundles it.
    pub(crate) fn uses_vite(self) -> bool {
        matches!(self, Self::Vite | Self::Nuxt | Self::SvelteKit | Self::Astro)
    }
}

impl fmt::Display for Build {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Page => "static page",
            Self::Bundler => "bundler",
            Self::Vite => "Vite",
            Self::ReactScripts => "react-scripts",
            Self::Next => "Next",
            Self::Nuxt => "Nuxt",
            Self::SvelteKit => "SvelteKit",
            Self::Astro => "Astro",
            Self::Angular => "Angular",
            Self::Umi => "Umi",
            Self::Server => "server templates",
        })
    }
}

/// The files from which an application's sheets are reached. Paths are absolute.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Entry {
    /// What builds it.
    pub build: Build,
    /// The file that names it.
    pub path: PathBuf,
    /// The folder whose settings apply.
    pub folder: PathBuf,
    /// The one route that is asked about.
    pub route: Option<PathBuf>,
    /// Where a URL that starts with `/` is sought, in order.
    pub(crate) served: Vec<PathBuf>,
    pub(crate) page: Option<PathBuf>,
    /// The sheets that the configuration lists: each specifier, with its file and line.
    pub(crate) styles: Vec<(String, PathBuf, u32)>,
    /// What is always loaded.
    pub(crate) modules: Vec<PathBuf>,
    /// What the framework loads when it is needed.
    pub(crate) routes: Vec<PathBuf>,
    /// The other pages of the same build. They decide its chunks, and are never on this page.
    pub(crate) built_with: Vec<PathBuf>,
    /// The components that a template gets by their names alone.
    pub(crate) auto_imports: Vec<(String, PathBuf)>,
    /// The line of the configuration that adds UnoCSS to every page.
    pub(crate) uno_module: Option<(PathBuf, u32)>,
    /// The language of an Angular component's inline styles.
    pub(crate) inline_language: String,
    pub(crate) diagnostics: Vec<Diagnostic>,
}

/// The applications under a project's root.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Entries {
    /// Those that may be the project's own.
    pub main: Vec<Entry>,
    /// Examples, documentation, and pages beside an application that is built.
    pub side: Vec<Entry>,
    /// What could not be read.
    pub diagnostics: Vec<Diagnostic>,
}

impl Entry {
    fn new(build: Build, path: PathBuf, folder: &Path) -> Self {
        Self {
            build,
            modules: vec![path.clone()],
            path,
            folder: folder.to_path_buf(),
            served: vec![folder.to_path_buf(), folder.join("public")],
            page: None,
            styles: Vec::new(),
            routes: Vec::new(),
            built_with: Vec::new(),
            auto_imports: Vec::new(),
            uno_module: None,
            route: None,
            inline_language: "css".to_owned(),
            diagnostics: Vec::new(),
        }
    }

    fn of_page(build: Build, page: PathBuf, folder: &Path) -> Self {
        Self { page: Some(page.clone()), modules: Vec::new(), ..Self::new(build, page, folder) }
    }

    /// The entry that starts at a page, a script, a component or a stylesheet.
    pub fn at(view: &View, path: &Path) -> Self {
        if let Some(served) = Self::of_template(view, path) {
            return served;
        }
        let above = || folder_of(path).ancestors().take_while(|it| it.starts_with(view.top()));
        let mut around =
            above().flat_map(|it| frameworks::entries_in(view, it).unwrap_or_default());
        let routed = around.clone().find(|entry| entry.routes.iter().any(|route| route == path));
        let built = routed.or_else(|| around.clone().find(|entry| entry.build != Build::Page));
        if let Some(whole) = around.find(|entry| {
            entry.build != Build::Page
                && (entry.path == path || entry.page.as_deref() == Some(path))
                && !entry.routes.iter().any(|route| route == path)
        }) {
            return whole;
        }
        match (built, Dialect::of(path) == Some(Dialect::Html)) {
            (Some(built), true) if built.build == Build::Vite && !built.is_public(path) => {
                let mut entry = Self { page: Some(path.into()), path: path.into(), ..built };
                if !entry.built_with.iter().any(|input| input == path) {
                    entry.built_with.clear();
                }
                entry
            }
            (_, true) => {
                let mut entry = Self::of_page(Build::Page, path.into(), view.root());
                // The folder that is served is not known, so each one above the page may be it.
                entry.served.extend(above().map(Path::to_path_buf));
                entry.folder = folder_of(path).to_path_buf();
                entry
            }
            (Some(built), false) if built.routes.iter().any(|route| route == path) => {
                Self { route: Some(path.into()), ..built }
            }
            (Some(built), false) => Self {
                served: built.served,
                inline_language: built.inline_language,
                ..Self::new(Build::Bundler, path.into(), &built.folder)
            },
            (None, false) => Self::new(Build::Bundler, path.into(), folder_of(path)),
        }
    }

    /// Whether the build copies the file as it is.
    pub(crate) fn is_public(&self, path: &Path) -> bool {
        self.served.iter().skip(1).any(|folder| path.starts_with(folder))
    }

    /// The other HTML pages of its build.
    pub fn other_pages(&self, view: &View) -> impl Iterator<Item = Self> {
        self.built_with
            .iter()
            .filter(|file| self.is_other_page(view, file))
            .map(|file| Self::at(view, file))
    }

    /// Whether `file` is an HTML page with sheets of its own, apart from this entry's.
    pub fn is_other_page(&self, view: &View, file: &Path) -> bool {
        matches!(self.build, Build::Page | Build::Vite)
            && Dialect::of(file) == Some(Dialect::Html)
            && file != self.path
            && Syntax::named(file).is_none()
            && !is_fragment(view, file)
    }
}

/// Whether `page` is a server's template that has no head of its own.
fn is_fragment(view: &View, page: &Path) -> bool {
    view.read(page).is_ok_and(|text| server::is_fragment(&text))
}

impl Entries {
    /// The application at the root, or else those below it.
    pub fn find(view: &View) -> Self {
        let mut entries = Self::default();
        entries.add(view, view.root());
        let server = Entry::of_server(view);
        if !entries.main.is_empty() && server.is_none() {
            return entries;
        }
        let is_sign = |name: &str| {
            Tool::of(name).is_some()
                || [angular::FILE_NAME, "index.html", "package.json"].contains(&name)
        };
        let found = files_under(view, view.root());
        let signs = found.files.iter().filter(|file| is_sign(paths::file_name(file)));
        let mut folders: Vec<_> = signs.map(|file| folder_of(file)).collect();
        folders.sort();
        folders.dedup();
        for folder in folders.into_iter().filter(|folder| *folder != view.root()) {
            if !entries.main.iter().any(|outer| folder.starts_with(&outer.folder)) {
                entries.add(view, folder);
            }
        }
        entries.main.extend(server);
        if entries.main.iter().any(|entry| entry.build != Build::Page) {
            entries.side.extend(entries.main.extract_if(.., |entry| entry.build == Build::Page));
        }
        entries
    }

    fn add(&mut self, view: &View, folder: &Path) {
        let way = folder.strip_prefix(view.root()).unwrap_or(folder);
        let is_side = way.iter().any(|part| SIDE_FOLDERS.iter().any(|side| part == *side));
        match frameworks::entries_in(view, folder) {
            Ok(found) if is_side => self.side.extend(found),
            Ok(found) => self.main.extend(found),
            Err(problem) => self.diagnostics.push(problem),
        }
    }
}
