//! From what a script, page or component says that it loads to the files that it gets.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use stylescope_cascade::{ScopeKind, Scoping};
use stylescope_project::doubt::Reach;
use stylescope_project::lines::Lines;
use stylescope_project::package::Package;
use stylescope_project::{FileKind, discovery, paths};

use super::graph::{Edge, Lane, Role};
use super::reader::Reader;
use super::{glob, packages};
use crate::css_module::CssModule;
use crate::entry::{Build, Entry};
use crate::markup::server;
use crate::resolve::{Miss, folder_of, has_scheme, is_font_sheet, path_of_url};
use crate::sheet;
use crate::sheet::{Language, Sheet, not_modelled};
use crate::source::angular::INLINE_LANGUAGE;
use crate::source::template::Role as NodeRole;
use crate::source::{Content, Import, Load, Position, Source, Style};
use crate::unread::reach_of_sheet;

/// What frameworks put before a URL for the folder that is served.
const PLACEHOLDERS: [&str; 4] =
    ["%PUBLIC_URL%", "%sveltekit.assets%", "%BASE_URL%", "<%= BASE_URL %>"];

/// The imports by which UnoCSS gives its sheet.
const UNO_SHEETS: [&str; 2] = ["uno.css", "virtual:uno.css"];
/// Where SvelteKit puts its sheets in the page.
const SVELTE_KIT_HEAD: &str = "%sveltekit.head%";

impl Reader<'_> {
    pub(super) fn link(&mut self, path: &Path, source: &Arc<Source>) -> Vec<Edge> {
        if !self.is_installed(path) {
            self.module.source = Some(source.clone());
            self.module.diagnostics.extend(source.diagnostics.iter().cloned());
        }
        // What such a template loads depends on the page that it is in.
        if self.is_served(path) {
            return Vec::new();
        }
        self.note_css_prop(path, source);
        if self.entry.is_some_and(|entry| entry.page.as_deref() == Some(path))
            && let Ok(text) = self.view.read(path)
            && let Some(at) = server::first_inclusion(&text)
        {
            let what = "The markup that a server or a site generator adds to this page";
            self.report(not_modelled(what), path, Lines::new(&text).line_of(at));
        }
        let mut edges = self.auto_imports(path, source);
        let follows = self.entry.is_some();
        let is_page = FileKind::of(path) == FileKind::Html;
        let mut loads: Vec<&Load> = source.loads.iter().collect();
        // A component's own sheets come after those of its imports, wherever they are written.
        loads.sort_by_key(|load| match load {
            Load::Glob { is_hoisted: true, .. } if !is_page => 0,
            Load::Style(_) if !is_page => 2,
            _ => 1,
        });
        for load in loads {
            match load {
                Load::Style(style) => edges.extend(self.style(style, path, source)),
                Load::Import(import)
                    if import.is_unused && !self.graph.settings.keeps_unused_imports => {}
                Load::Import(import) => {
                    edges.extend(
                        self.import(import, path, source)
                            .or((!import.is_lazy).then_some(Edge::Other)),
                    );
                }
                Load::Script { url, line } if follows => {
                    edges.extend(self.script(url, path, *line));
                }
                Load::Glob { patterns, is_lazy, .. } if follows => {
                    let files = glob::matches(self.view, &self.resolver, patterns, path);
                    let edge = |module| {
                        if *is_lazy { Edge::Lazy(module, None) } else { Edge::Eager(module) }
                    };
                    edges.extend(files.iter().map(|file| edge(self.add_file(file))));
                }
                Load::Script { .. } | Load::Glob { .. } => {}
            }
        }
        for (at, component) in source.components.iter().enumerate() {
            let scope = self.scope(component.kind, Some(at), path, source);
            self.graph.hosts.insert(component.selector.clone(), scope.clone());
            if component.kind == ScopeKind::Shadow {
                self.add_scope(path, &scope);
            }
            let url = component.template_url.as_ref();
            if let Some(template) = url.and_then(|url| self.resolver.import(url, path)) {
                self.add_scope(&template, &scope);
                edges.push(Edge::Eager(self.add(&template, Role::Source)));
                self.graph.template_scripts.insert(template, path.to_path_buf());
            }
        }
        edges
    }

    /// The components that a template gets with no import. A plugin imports them before all else.
    fn auto_imports(&mut self, path: &Path, source: &Source) -> Vec<Edge> {
        let is_nuxt = self.entry.is_some_and(|entry| entry.build == Build::Nuxt);
        if !is_nuxt && self.entry.is_none_or(|entry| entry.auto_imports.is_empty()) {
            return Vec::new();
        }
        let by_script = source.resolved_components.iter().cloned().map(NodeRole::Component);
        let imported = source.bindings.values().filter(|it| it.specifier == "#components");
        let mut imported: Vec<&String> = imported.map(|it| &it.name).collect();
        imported.sort();
        let by_script = by_script.chain(imported.into_iter().cloned().map(NodeRole::Component));
        let mut edges = Vec::new();
        for role in source.template.nodes.iter().map(|node| node.role.clone()).chain(by_script) {
            let name = match role {
                NodeRole::Component(name) if name != "NuxtPage" && name != "NuxtLayout" => name,
                NodeRole::Component(_) | NodeRole::Slot => {
                    self.module.rendered.push(None);
                    continue;
                }
                _ => continue,
            };
            if let Some(binding) = source.bindings.get(&name) {
                let file = self
                    .resolver
                    .import(&binding.specifier, path)
                    .filter(|it| FileKind::of(it) == FileKind::Vue);
                let module = file.map(|file| self.add_file(&file));
                self.module.rendered.extend(module.map(Some));
            } else if let Some(file) = self.graph.auto_imported(&name).map(Path::to_path_buf) {
                let module = self.add_file(&file);
                let is_lazy =
                    name.starts_with("Lazy") && !paths::file_name(&file).starts_with("Lazy");
                edges.push(if is_lazy { Edge::Lazy(module, None) } else { Edge::Eager(module) });
                self.module.rendered.extend((!is_lazy).then_some(Some(module)));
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
        let edge = |module| {
            if import.is_lazy { Edge::Lazy(module, Some(import.line)) } else { Edge::Eager(module) }
        };
        if UNO_SHEETS.contains(&specifier) {
            return Some(edge(self.add_uno(from, import.line)));
        }
        if is_sheet && specifier.trim_start_matches("virtual:").starts_with("uno:") {
            self.report(
                not_modelled("A layer of UnoCSS that is imported apart"),
                from,
                import.line,
            );
        }
        let is_own = !self.is_installed(from);
        self.report_style_library(import, from, source);
        // Routers link a sheet by its URL: `{ rel: "stylesheet", href: url }`.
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
        if is_linked {
            let sheet = self.file_sheet(&file)?;
            return Some(self.place(sheet, None, Lane::Unknown));
        }
        // Umi takes any sheet whose import has a name for a module.
        let is_named =
            is_sheet && !import.is_bare && self.entry.is_some_and(|it| it.build == Build::Umi);
        if sheet::is_module(&file) || is_named {
            self.add_scope(from, &self.module_scope(&file));
            return Some(edge(self.add(&file, Role::CssModule)));
        }
        let enters_package = self.is_installed(&file) && !specifier.starts_with('.');
        if enters_package && Source::can_read(&file) {
            self.module.packages.extend(paths::package_of(&file).map(str::to_owned));
        }
        let is_followed = sheet::is_stylesheet(&file)
            || (Source::can_read(&file)
                && FileKind::of(&file) != FileKind::Html
                && (!enters_package || self.may_load_styles(&file, import.is_bare)));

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
        self.module.missing.push((holder, name, reach));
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
        if style.scope == Some(ScopeKind::Astro) {
            sheet.marking = self.astro_marking;
        }
        let is_in_vite_page = FileKind::of(from) == FileKind::Html
            && self.entry.is_some_and(|it| it.build == Build::Vite);
        let is_link = matches!(style.content, Content::Link(_));
        let is_public = self.entry.is_some_and(|entry| entry.is_public(&sheet.path));
        // Vite takes a page's links into its bundle, unless they have a condition.
        if is_in_vite_page && is_link && !is_public && style.media.is_none() {
            return vec![Edge::Eager(self.add(&sheet.path, Role::GlobalSheet))];
        }
        sheet.is_bundled = style.position == Position::Extracted
            && !(style.component.is_some() && self.is_installed(from))
            || (is_in_vite_page && !is_public);
        let lane = self.lane(style, from);
        vec![self.place(sheet, style.media.clone(), lane)]
    }

    fn lane(&self, style: &Style, from: &Path) -> Lane {
        let follows_bundle = || {
            let text = self.view.read(from);
            text.is_ok_and(|text| {
                text.lines()
                    .take(style.line as usize - 1)
                    .any(|line| line.contains(SVELTE_KIT_HEAD))
            })
        };
        match (style.component, style.position) {
            (Some(component), _) => Lane::Rendered(self.at, component),
            (_, Position::Extracted) => Lane::Bundle,
            (_, Position::Head) if follows_bundle() => Lane::Body,
            (_, Position::Head) => Lane::Head,
            (_, Position::Body) => Lane::Body,
            // React puts the bundle's sheets before all that a layout writes.
            (_, Position::Unknown) if self.entry.is_some_and(Entry::is_app_router) => Lane::Body,
            (_, Position::Unknown) => Lane::Unknown,
        }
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
                let sheet =
                    Sheet { embedded: Some(block.clone()), ..self.new_sheet(from, language) };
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
