//! All the modules of an application, what each of them loads, and the sheets among them.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use stylescope_cascade::{ScopeKind, Scoping};
use stylescope_project::Diagnostic;
use stylescope_project::doubt::Reach;
use stylescope_project::package::Package;

use crate::entry::Entry;
use crate::settings::BuildSettings;
use crate::sheet::{Embedded, Sheet};
use crate::source::Source;
use crate::style_libraries::style_library;

pub(super) type ModuleId = usize;
/// One place at which a sheet is loaded.
pub(super) type SheetId = usize;

/// The module that stands for the framework, and loads all that the entry names.
pub(super) const ROOT: ModuleId = 0;

/// How a file is loaded.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Role {
    Source,
    GlobalSheet,
    CssModule,
    /// UnoCSS's sheet, at the line of the file that asks for it.
    Uno(u32),
    /// All that a server puts together for a template.
    ServerPage,
}

/// The part of the page that a sheet is put in.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Lane {
    Head,
    Bundle,
    /// Before or after any of the others.
    Unknown,
    Body,
    /// Added to the head when the Angular component with this place in this module is first rendered.
    Rendered(ModuleId, usize),
}

#[derive(Debug, Clone, Copy)]
pub(super) enum Edge {
    Eager(ModuleId),
    /// With the line of its `import()`, unless the framework loads it.
    Lazy(ModuleId, Option<u32>),
    Sheet(SheetId),
    /// An import that loads no styles. Astro counts these.
    Other,
}

#[derive(Debug)]
pub(super) struct SheetUse {
    pub(super) sheet: Sheet,
    pub(super) media: Option<String>,
    pub(super) lane: Lane,
}

#[derive(Debug, Default)]
pub(super) struct Module {
    /// What it loads, in order.
    pub(super) edges: Vec<Edge>,
    /// What it says, if it is a script or a template of the project's own.
    pub(super) source: Option<Arc<Source>>,
    /// The components that its template renders, in order. `None` marks where its page or its children go.
    pub(super) rendered: Vec<Option<ModuleId>>,
    pub(super) diagnostics: Vec<Diagnostic>,
    /// The doubts that a page has once, however many modules bring them, each under its subject.
    pub(super) shared_doubts: Vec<(String, Diagnostic)>,
    /// The packages that it imports and that are not installed: who declares each, and what it could change.
    pub(super) missing: Vec<(Package, String, Reach)>,
    /// The doubts of an element that is named by a selector, which lacks the classes that its libraries generate.
    pub(super) generators: Vec<Diagnostic>,
    /// The installed packages whose scripts it imports.
    pub(super) packages: Vec<String>,
}

/// A route that is a page.
#[derive(Debug)]
pub(super) struct Page {
    /// What the framework loads for it, outermost first, and the page itself last.
    pub(super) roots: Vec<ModuleId>,
    /// What may be shown with it.
    pub(super) companions: Vec<ModuleId>,
}

/// The module graph of an application.
#[derive(Debug, Default)]
pub(crate) struct ModuleGraph {
    /// `None` for a list of files, whose imports are not followed.
    pub(crate) entry: Option<Entry>,
    pub(crate) settings: Arc<BuildSettings>,
    pub(super) modules: IndexMap<(PathBuf, Role), Module, FxBuildHasher>,
    pub(super) sheets: Vec<SheetUse>,
    pub(super) pages: Vec<Page>,
    /// The modules of [`Entry::built_with`]. The entry's own page is `ROOT` there.
    pub(super) built_with: Vec<ModuleId>,
    /// The scopes of the elements that each file writes: its component's, and its CSS Modules.
    pub(crate) scopes: FxHashMap<PathBuf, Vec<Scoping>>,
    /// The script of each Angular template.
    pub(crate) template_scripts: FxHashMap<PathBuf, PathBuf>,
    /// The scope of each Angular component, by its selector.
    pub(crate) hosts: FxHashMap<String, Scoping>,
    /// Whether its scripts make CSS with a library that is read.
    pub(crate) makes_styles: bool,
    /// The files in which Emotion takes the `css` prop.
    pub(crate) css_props: FxHashSet<PathBuf>,
    importers: OnceLock<Vec<Vec<(ModuleId, Edge)>>>,
    has_style_library: OnceLock<bool>,
    has_lazy_imports: OnceLock<bool>,
    /// The first sheet of each file that is, or holds, a CSS Module.
    css_modules: OnceLock<FxHashMap<PathBuf, SheetId>>,
}

impl ModuleGraph {
    pub(super) fn path(&self, module: ModuleId) -> &Path {
        self.modules.get_index(module).map_or(Path::new(""), |((path, _), _)| path)
    }

    pub(super) fn role(&self, module: ModuleId) -> Role {
        self.modules.get_index(module).map_or(Role::Source, |((_, role), _)| *role)
    }

    pub(super) fn module_at(&self, file: &Path) -> Option<ModuleId> {
        let roles = [Role::Source, Role::CssModule, Role::GlobalSheet];
        roles.into_iter().find_map(|role| self.modules.get_index_of(&(file.to_path_buf(), role)))
    }

    pub(super) fn imports(&self, module: ModuleId) -> impl Iterator<Item = ModuleId> {
        self.modules[module]
            .edges
            .iter()
            .filter_map(|edge| if let Edge::Eager(it) = edge { Some(*it) } else { None })
    }

    pub(super) fn lazy_imports(&self, module: ModuleId) -> impl Iterator<Item = ModuleId> + Clone {
        self.modules[module]
            .edges
            .iter()
            .filter_map(|edge| if let Edge::Lazy(it, _) = edge { Some(*it) } else { None })
    }

    /// The modules that load one, each with the edge by which it does.
    pub(super) fn importers(&self, module: ModuleId) -> &[(ModuleId, Edge)] {
        let all = self.importers.get_or_init(|| {
            let mut all = vec![Vec::new(); self.modules.len()];
            for (importer, module) in self.modules.values().enumerate() {
                for edge in &module.edges {
                    if let Edge::Eager(imported) | Edge::Lazy(imported, _) = edge {
                        all[*imported].push((importer, *edge));
                    }
                }
            }
            all
        });
        &all[module]
    }

    /// The files that import `file`, or that render it by its name.
    pub(crate) fn users_of(&self, file: &Path) -> impl Iterator<Item = &Path> {
        self.module_at(file)
            .into_iter()
            .flat_map(|it| self.importers(it))
            .map(|(it, _)| self.path(*it))
    }

    /// Whether some module imports a library whose CSS is made by JavaScript.
    pub(crate) fn has_style_library(&self) -> bool {
        *self.has_style_library.get_or_init(|| {
            self.modules
                .values()
                .flat_map(|it| &it.shared_doubts)
                .any(|(subject, _)| style_library(subject).is_some())
        })
    }

    /// Whether any sheet could be on one visit and not on another.
    pub(super) fn has_choices(&self) -> bool {
        *self.has_lazy_imports.get_or_init(|| {
            self.modules
                .values()
                .flat_map(|it| &it.edges)
                .any(|edge| matches!(edge, Edge::Lazy(..)))
        })
    }

    /// The text of the CSS Module in a `file`, where that is not the file's own.
    pub(crate) fn module_block(&self, file: &Path) -> Option<&Embedded> {
        let first = self.css_modules.get_or_init(|| {
            let sheets = self.sheets.iter().map(|it| &it.sheet).enumerate().rev();
            let modules = sheets.filter(|(_, sheet)| {
                sheet.scope.as_ref().is_some_and(|it| it.kind == ScopeKind::Module)
            });
            modules.map(|(at, sheet)| (sheet.path.clone(), at)).collect()
        });
        self.sheets[*first.get(file)?].sheet.embedded.as_ref()
    }

    /// The component that a template gets for `name` with no import.
    pub(crate) fn auto_imported(&self, name: &str) -> Option<&Path> {
        let named = &self.entry.as_ref()?.auto_imports;
        let find =
            |name: &str| named.iter().find(|(own, _)| own == name).map(|(_, file)| file.as_path());
        find(name).or_else(|| find(name.strip_prefix("Lazy")?))
    }
}
