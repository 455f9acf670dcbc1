//! From what a script, page or component says that it loads to the files that it gets.

use std::path::{Path, PathBuf};

use indexmap::IndexSet;
use stylescope_cascade::{ScopeKind, Scoping};
use stylescope_project::doubt::Reach;
use stylescope_project::lines::Lines;
use stylescope_project::package::Package;
use stylescope_project::{FileKind, Location, discovery, paths};

use super::graph::{Edge, Graph, Lane, Role};
use super::{glob, packages};
use crate::css_module::CssModule;
use crate::entry::{Build, Entry};
use crate::markup::server;
use crate::resolve::{Miss, folder_of, has_scheme, is_font_sheet, path_of_url};
use crate::sheet;
use crate::sheet::{Language, Sheet, not_modelled};
use crate::source::angular::INLINE_LANGUAGE;
use crate::source::{Content, Import, Load, Source, Style};
use crate::unread::reach_of_sheet;

/// What frameworks put before a URL for the folder that is served.
const PLACEHOLDERS: [&str; 4] =
    ["%PUBLIC_URL%", "%sveltekit.assets%", "%BASE_URL%", "<%= BASE_URL %>"];

impl Graph<'_> {
    pub(super) fn link(&mut self, path: &Path, source: &Source) -> Vec<Edge> {
        if !self.is_installed(path) {
            self.found.sources.push(path.to_path_buf());
            self.found.variable_writes.extend(source.variable_writes.iter().cloned());
            self.found.variable_reads.extend(
                source.variable_reads.iter().map(|(name, line)| {
                    (name.clone(), Location::new(self.view.display(path), *line))
                }),
            );
            self.found.diagnostics.extend(source.diagnostics.iter().cloned());
            if source.template.nodes.iter().any(|node| !node.inline.is_empty()) {
                self.found.with_inline_styles.push(path.to_path_buf());
            }
        }
        if self.entry.is_some_and(|entry| entry.page.as_deref() == Some(path))
            && let Ok(text) = self.view.read(path)
            && let Some(at) = server::first_inclusion(&text)
        {
            let what = "The markup that a server or a site generator adds to this page";
            self.report(not_modelled(what), path, Lines::new(&text).line_of(at));
        }
        let mut edges = Vec::new();
        let follows = self.entry.is_some();
        // A component's own sheets come after those of its imports, wherever they are written.
        let is_page = FileKind::of(path) == FileKind::Html;
        let (own, others): (Vec<_>, Vec<_>) =
            source.loads.iter().partition(|load| !is_page && matches!(load, Load::Style(_)));
        for load in others.into_iter().chain(own) {
            match load {
                Load::Style(style) => edges.extend(self.style(style, path, source)),
                Load::Import(import) => edges.extend(self.import(import, path, source)),
                Load::Script { url, line } if follows => {
                    edges.extend(self.script(url, path, *line));
                }
                Load::Glob { patterns, is_lazy } if follows => {
                    let files = glob::matches(self.view, &self.resolver, patterns, path);
                    let edge = if *is_lazy { Edge::Lazy } else { Edge::Eager };
                    edges.extend(files.iter().map(|file| edge(self.add_file(file))));
                }
                Load::Script { .. } | Load::Glob { .. } => {}
            }
        }
        for (at, component) in source.components.iter().enumerate() {
            let scope = self.scope(ScopeKind::Angular, Some(at), path, source);
            self.found.hosts.insert(component.selector.clone(), scope.owner.clone());
            let url = component.template_url.as_ref();
            if let Some(template) = url.and_then(|url| self.resolver.import(url, path)) {
                self.add_scope(&template, &scope);
                edges.push(Edge::Eager(self.add(&template, Role::Source)));
                self.found.template_scripts.insert(template, path.to_path_buf());
            }
        }
        edges
    }

    fn import(&mut self, import: &Import, from: &Path, source: &Source) -> Option<Edge> {
        let (specifier, query) =
            import.specifier.split_once('?').unwrap_or((&import.specifier, ""));
        let is_sheet = sheet::is_stylesheet(Path::new(specifier));
        if self.entry.is_none() && !is_sheet {
            return None;
        }
        let is_own = !self.is_installed(from);
        self.report_style_library(import, from, source);
        // Routers link a sheet by its URL, after the bundle: `{ rel: "stylesheet", href: url }`.
        let is_linked = is_sheet
            && query == "url"
            && self.entry.is_some()
            && self.view.read(from).is_ok_and(|text| text.contains("stylesheet"));
        if !is_linked && ["inline", "raw", "url", "worker"].iter().any(|it| query.contains(it)) {
            if is_sheet && is_own {
                let what = format!("`{}`, which a script applies itself,", import.specifier);
                let sheet = self.resolver.import(specifier, from);
                let reach = sheet.map_or(Reach::Everything, |it| {
                    reach_of_sheet(self.view, &it, None, FileKind::of(&it))
                });
                self.report(not_modelled(&what).reaching(reach), from, import.line);
            }
            return None;
        }
        if packages::is_no_source(specifier) {
            return None;
        }
        let file = match self.resolver.module(specifier, from) {
            Ok(file) => file,
            Err(_) if !is_own || packages::is_virtual(specifier) => return None,
            Err(Miss::NotInstalled(holder, name)) => {
                self.note_missing(*holder, name, packages::reach_of_missing(import, source));
                return None;
            }
            Err(miss) => return self.miss(specifier, miss, from, import.line),
        };
        if sheet::is_module(&file) {
            self.add_scope(from, &self.module_scope(&file));
        }
        let enters_package = self.is_installed(&file) && !specifier.starts_with('.');
        if enters_package && Source::can_read(&file) {
            self.found.packages.extend(paths::package_of(&file).map(str::to_owned));
        }
        let is_followed = sheet::is_stylesheet(&file)
            || (Source::can_read(&file)
                && FileKind::of(&file) != FileKind::Html
                && (!enters_package || self.may_load_styles(&file, import.is_bare)));
        let edge = if import.is_lazy || is_linked { Edge::Lazy } else { Edge::Eager };
        is_followed.then(|| edge(self.add_file(&file)))
    }

    fn miss<T>(&mut self, specifier: &str, miss: Miss, from: &Path, line: u32) -> Option<T> {
        match miss {
            Miss::NotInstalled(holder, name) => self.note_missing(*holder, name, Reach::Everything),
            Miss::NotFound(_) => self.report(self.resolver.explain(specifier, &miss), from, line),
        }
        None
    }

    fn note_missing(&mut self, holder: Package, name: String, reach: Reach) {
        let missing = self.missing.entry((holder.folder.clone(), reach));
        missing.or_insert_with(|| (holder, IndexSet::new())).1.insert(name);
    }

    fn script(&mut self, url: &str, from: &Path, line: u32) -> Option<Edge> {
        if url.contains("cdn.tailwindcss.com") || url.contains("@tailwindcss/browser") {
            self.report(not_modelled("Tailwind's browser build"), from, line);
        }
        if has_scheme(url) {
            return None;
        }
        match self.served(url, from) {
            Ok(file) if Source::can_read(&file) => Some(Edge::Eager(self.add(&file, Role::Source))),
            Ok(_) => None,
            Err(miss) => self.miss(url, miss, from, line),
        }
    }

    /// The file that a browser gets for a URL in the page or component `from`.
    fn served(&self, url: &str, from: &Path) -> Result<PathBuf, Miss> {
        let rooted = PLACEHOLDERS.iter().find_map(|placeholder| url.strip_prefix(placeholder));
        let way = path_of_url(rooted.unwrap_or(url));
        let root = [self.view.root().to_path_buf(), self.view.root().join("public")];
        let served = self.entry.map_or(&root[..], |entry| &entry.served);
        let beside =
            (rooted.is_none() && !way.starts_with('/')).then(|| folder_of(from).join(&way));
        let under = served.iter().map(|folder| folder.join(way.trim_start_matches('/')));
        let is_built = self.entry.is_some_and(|entry| entry.build != Build::Page);
        let under = under.filter(|_| is_built || beside.is_none());
        let tried: Vec<_> = beside.clone().into_iter().chain(under).collect();
        let found = tried.iter().find_map(|path| self.resolver.file(path, &[]));
        let imported = || self.resolver.import(&way, from).filter(|_| is_built);
        found.or_else(imported).ok_or(Miss::NotFound(tried))
    }

    /// The one sheet of the project whose path ends as a URL in a server's template does.
    fn computed(&self, url: &str) -> Option<PathBuf> {
        let way = Path::new(server::sheet_in(url).filter(|_| !has_scheme(url))?);
        let found = discovery::files_under(self.view, self.view.root());
        // A site generator compiles Sass to a file of the same name.
        ["css", "scss", "sass"].iter().find_map(|extension| {
            let way = way.with_extension(extension);
            let mut files = found.files.iter().filter(|file| file.ends_with(&way));
            files.next().map(|file| files.next().is_none().then(|| file.clone()))
        })?
    }

    pub(super) fn report_remote(&mut self, url: &str, from: &Path, line: u32) {
        if !is_font_sheet(url) {
            let what = format!("The sheet at `{url}`, which is no file of the project,");
            self.report(not_modelled(&what).about([url]), from, line);
        }
    }

    fn scope(
        &self,
        kind: ScopeKind,
        component: Option<usize>,
        path: &Path,
        source: &Source,
    ) -> Scoping {
        let file = self.view.display(path);
        let owner = match component.filter(|_| source.components.len() > 1) {
            Some(at) => format!("{file} <{}>", source.components[at].selector),
            None => file,
        };
        Scoping { kind, owner }
    }

    /// The scope that the script of the same name gives the sheet at `path`.
    pub(super) fn declared_scope(&self, path: &Path) -> Option<Scoping> {
        let script = Some(path.with_extension("ts")).filter(|script| self.view.is_file(script))?;
        let source = Source::read(self.view, &script);
        let style = source.styles().find(|style| {
            matches!(&style.content, Content::Import(url) if self.resolver.import(url, &script).is_some_and(|it| it == path))
        })?;
        Some(self.scope(style.scope?, style.component, &script, &source))
    }

    fn style(&mut self, style: &Style, from: &Path, source: &Source) -> Vec<Edge> {
        let Some(mut sheet) = self.sheet(style, from) else { return Vec::new() };
        sheet.media.clone_from(&style.media);
        if style.scope == Some(ScopeKind::Module) {
            self.add_scope(from, &self.module_scope(&sheet.path));
            let module = CssModule::read(self.view, &sheet.path, sheet.embedded.as_ref());
            return self.module_edges(sheet, &module);
        }
        sheet.scope = style.scope.map(|kind| self.scope(kind, style.component, from, source));
        if let Some(scope) = &sheet.scope {
            self.add_scope(from, scope);
            self.add_scope(&sheet.path, scope);
        }
        let is_page = FileKind::of(from) == FileKind::Html;
        let stays = if style.in_body { Lane::Body } else { Lane::Head };
        let lane = match (&style.content, style.component) {
            (_, Some(component)) => Lane::Rendered(component),
            (Content::Link(_), _) => {
                // Vite takes a page's links into its bundle, unless they have a condition.
                let takes =
                    |entry: &Entry| entry.build == Build::Vite && !entry.is_public(&sheet.path);
                if is_page && style.media.is_none() && self.entry.is_some_and(takes) {
                    return vec![Edge::Eager(self.add(&sheet.path, Role::GlobalSheet))];
                }
                stays
            }
            _ if is_page => stays,
            _ => Lane::Bundle,
        };
        vec![Edge::Sheet(sheet, lane)]
    }

    fn sheet(&mut self, style: &Style, from: &Path) -> Option<Sheet> {
        let (url, found) = match &style.content {
            Content::Text(block) => {
                let inline = self.entry.map_or("scss", |entry| &entry.inline_language);
                let name = if style.language == INLINE_LANGUAGE { inline } else { &style.language };
                let reach = || {
                    reach_of_sheet(self.view, from, Some(&block.text), FileKind::of_extension(name))
                };
                let language = Language::named(name).map_err(|unknown| unknown.reaching(reach()));
                let language = language.map_err(|it| self.report(it, from, style.line)).ok()?;
                let sheet = Sheet { embedded: Some(block.clone()), ..Sheet::new(from, language) };
                return Some(sheet).filter(|_| !block.text.trim().is_empty());
            }
            Content::Link(_) if self.entry.is_none() => return None,
            Content::Link(url) if has_scheme(url) || url.contains('{') => {
                let Some(file) = self.computed(url) else {
                    self.report_remote(url, from, style.line);
                    return None;
                };
                (url, Ok(file))
            }
            Content::Link(url) => (url, self.served(url, from)),
            Content::Import(specifier) => (specifier, self.resolver.module(specifier, from)),
        };
        match found {
            Ok(file) => self.file_sheet(&file),
            Err(miss) => self.miss(url, miss, from, style.line),
        }
    }
}
