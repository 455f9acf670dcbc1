//! Where each framework keeps its root layout, its routes and its public files.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use stylescope_project::discovery::files_under;
use stylescope_project::doubt::Reach;
use stylescope_project::package::Package;
use stylescope_project::{Diagnostic, FileKind, View, paths};

use super::auto_imports;
use super::routes::{is_layout, stem};
use super::{Build, Entry, is_fragment};
use crate::markup::Dialect;
use crate::resolve::folder_of;
use crate::script;
use crate::settings::angular::{self, AngularBuild};
use crate::settings::config_script::{ConfigScript, Tool};
use crate::sheet::not_modelled;
use crate::unread::reach_of_sheet;

const NEXT_ROUTES: [&str; 7] =
    ["layout", "template", "page", "loading", "error", "not-found", "default"];
/// The routers that write the page themselves: the package, the root module and the folder of the routes.
const ROUTERS: [(&str, &str, &str); 6] = [
    ("@builder.io/qwik-city", "src/root", "src/routes"),
    ("@react-router/dev", "app/root", "app/routes"),
    ("@remix-run/dev", "app/root", "app/routes"),
    ("@solidjs/start", "src/app", "src/routes"),
    ("@tanstack/react-start", "src/routes/__root", "src/routes"),
    ("@tanstack/solid-start", "src/routes/__root", "src/routes"),
];
/// Imports the components under `src/components` wherever a template names them.
const AUTO_IMPORT: &str = "unplugin-vue-components";

/// The applications whose configuration is in `folder`.
pub(super) fn entries_in(view: &View, folder: &Path) -> Result<Vec<Entry>, Diagnostic> {
    let builds = angular::builds(view, folder)?;
    if !builds.is_empty() {
        return Ok(builds.into_iter().map(|build| angular_entry(view, build, folder)).collect());
    }
    let (scripts, package) = (ConfigScript::all_in(view, folder), Package::at(view, folder));
    let config = |tool| scripts.iter().find(|script| script.tool == tool).map(|script| &**script);
    let declares = |name| package.as_ref().is_some_and(|package| package.declares(name));
    let uses = |tool, name| (config(tool).is_some() || declares(name)).then_some(());
    let app = AppFolder { view, folder };
    let next = uses(Tool::Next, "next").map(|()| app.next()).unwrap_or_default();
    if !next.is_empty() {
        return Ok(next);
    }
    let mut routers = ROUTERS.iter().filter(|(package, ..)| declares(package));
    let mut entry = (config(Tool::Nuxt).map(|config| app.nuxt(config)))
        .or_else(|| config(Tool::Umi).map(|config| app.umi(config)))
        .or_else(|| routers.find_map(|(_, root, routes)| app.routed(root, routes)))
        .or_else(|| uses(Tool::Astro, "astro").and_then(|()| app.astro(config(Tool::Astro))))
        .or_else(|| declares("@sveltejs/kit").then(|| app.svelte_kit()).flatten())
        .or_else(|| uses(Tool::Vite, "vite").and_then(|()| app.vite(config(Tool::Vite))))
        .or_else(|| {
            declares("react-scripts").then(|| app.around_bundle(Build::ReactScripts)).flatten()
        })
        .or_else(|| {
            uses(Tool::Webpack, "@vue/cli-service").and_then(|()| app.around_bundle(Build::Bundler))
        })
        .or_else(|| {
            let page = app.file("index.html").filter(|page| !is_fragment(view, page))?;
            Some(Entry::of_page(Build::Page, page, folder))
        });
    if let Some(entry) = entry.as_mut().filter(|_| declares(AUTO_IMPORT)) {
        app.auto_import(entry, &scripts);
    }
    Ok(entry.into_iter().collect())
}

fn angular_entry(view: &View, build: AngularBuild, folder: &Path) -> Entry {
    let file = folder.join(angular::FILE_NAME);
    let mut entry = Entry::new(Build::Angular, build.main, folder);
    entry.page = Some(build.page).filter(|page| view.is_file(page));
    entry.served.extend(build.asset_folders);
    entry.styles = build.styles.into_iter().map(|(way, line)| (way, file.clone(), line)).collect();
    entry.inline_language = build.inline_language;
    entry
}

struct AppFolder<'a> {
    view: &'a View,
    folder: &'a Path,
}

impl AppFolder<'_> {
    fn file(&self, way: impl AsRef<Path>) -> Option<PathBuf> {
        Some(self.folder.join(way)).filter(|path| self.view.is_file(path))
    }

    fn script(&self, way: &str) -> Option<PathBuf> {
        script::EXTENSIONS.iter().find_map(|extension| self.file(format!("{way}.{extension}")))
    }

    /// The scripts and components under a folder, less tests, the shallowest first.
    fn sources(&self, way: impl AsRef<Path>) -> Vec<PathBuf> {
        let is_source = |path: &&PathBuf| {
            let is_component = Dialect::of(path).is_some_and(|dialect| dialect != Dialect::Html);
            let is_test =
                paths::has_extension(&path.with_extension(""), &["test", "spec", "stories", "d"]);
            (is_component || FileKind::of(path) == FileKind::Script) && !is_test
        };
        let found = files_under(self.view, &self.folder.join(way));
        let mut sources: Vec<_> = found.files.iter().filter(is_source).cloned().collect();
        sources.sort_by_key(|path| path.iter().count());
        sources
    }

    /// As [`sources`](Self::sources), with the Markdown files, which may be pages.
    fn pages(&self, way: impl AsRef<Path>) -> Vec<PathBuf> {
        let found = files_under(self.view, &self.folder.join(&way));
        let mut pages = self.sources(way);
        pages.extend(found.of_kind(|kind| kind == FileKind::Markdown).cloned());
        pages
    }

    fn vite(&self, config: Option<&ConfigScript>) -> Option<Entry> {
        let folder_at = |key, base| config?.folder_at(key, base);
        let root = folder_at("root", self.folder).unwrap_or_else(|| self.folder.to_path_buf());
        let inputs = ["rollupOptions", "rolldownOptions"]
            .iter()
            .find_map(|options| config?.get(&["build", options, "input"]))
            .or_else(|| config?.get(&["input"]).or(config?.get(&["plugins", "input"])));
        let inputs = inputs.iter().flat_map(|setting| setting.value.items());
        let inputs: Vec<_> = inputs
            .filter_map(|it| self.file(self.view.absolute(self.folder.join(it.text()?))))
            .collect();
        let is_page = |path: &&PathBuf| Dialect::of(path) == Some(Dialect::Html);
        let page =
            self.file(root.join("index.html")).or_else(|| inputs.iter().find(is_page).cloned());
        let mut entry = match page {
            Some(page) => {
                Entry { built_with: inputs, ..Entry::of_page(Build::Vite, page, self.folder) }
            }
            // A server writes the page, as in Laravel.
            None => Entry {
                modules: inputs.clone(),
                ..Entry::new(Build::Vite, inputs.last()?.clone(), self.folder)
            },
        };
        let public = folder_at("publicDir", &root).unwrap_or_else(|| root.join("public"));
        entry.served = vec![root.clone(), public];
        Some(entry)
    }

    /// An application whose bundle is put into `public/index.html`.
    fn around_bundle(&self, build: Build) -> Option<Entry> {
        let main = self.script("src/index").or_else(|| self.script("src/main"))?;
        Some(Entry { page: self.file("public/index.html"), ..Entry::new(build, main, self.folder) })
    }

    fn auto_import(&self, entry: &mut Entry, scripts: &[Arc<ConfigScript>]) {
        let mut components = self.sources("src/components");
        components.retain(|component| Dialect::of(component) == Some(Dialect::Vue));
        entry.auto_imports = auto_imports::named(&self.folder.join("src/components"), &components);
        for script in scripts {
            if self.view.read(&script.file).is_ok_and(|text| text.contains("Resolver(")) {
                let what = format!("The library whose components `{AUTO_IMPORT}` imports");
                entry.diagnostics.push(
                    not_modelled(&what)
                        .reaching(Reach::PackageElements)
                        .in_file(self.view.display(&script.file)),
                );
            }
        }
    }

    fn routed(&self, root: &str, routes: &str) -> Option<Entry> {
        let root = self.script(root)?;
        Some(Entry { routes: self.sources(routes), ..Entry::new(Build::Vite, root, self.folder) })
    }

    /// Each root layout starts a document of its own, and so does `pages/_app`.
    fn next(&self) -> Vec<Entry> {
        let sources = |name: &str| {
            let at_root = self.pages(name);
            if at_root.is_empty() { self.pages(format!("src/{name}")) } else { at_root }
        };
        let mut routes = sources("app");
        routes.retain(|route| NEXT_ROUTES.contains(&stem(route)));
        let (mut entries, all) = (Vec::new(), routes.clone());
        while let Some(at) = routes.iter().position(|route| stem(route) == "layout") {
            let root = routes.remove(at);
            let routes = routes.extract_if(.., |it| it.starts_with(folder_of(&root))).collect();
            let built_with =
                all.iter().filter(|it| !it.starts_with(folder_of(&root))).cloned().collect();
            entries.push(Entry {
                routes,
                built_with,
                ..Entry::new(Build::Next, root, self.folder)
            });
        }
        let mut routes = sources("pages");
        routes.retain(|route| !route.ancestors().any(|it| it.ends_with("pages/api")));
        let named = |name| routes.iter().find(|it| stem(it) == name).cloned();
        let modules: Vec<_> = ["_document", "_app"].into_iter().filter_map(named).collect();
        let path = modules.last().or(routes.first().filter(|_| entries.is_empty())).cloned();
        routes.retain(|route| !modules.contains(route));
        entries.extend(path.map(|it| Entry {
            modules,
            routes,
            ..Entry::new(Build::Next, it, self.folder)
        }));
        entries
    }

    fn nuxt(&self, config: &ConfigScript) -> Entry {
        let sources = config.nuxt_sources(self.view);
        let app = self.file(sources.join("app.vue"));
        let mut entry =
            Entry::new(Build::Nuxt, app.clone().unwrap_or(config.file.clone()), self.folder);
        let [plugins, layouts, pages, components] = ["plugins", "layouts", "pages", "components"]
            .map(|name| self.sources(sources.join(name)));
        entry.modules = plugins.into_iter().chain(app).collect();
        entry.auto_imports = auto_imports::named(&sources.join("components"), &components);
        // Content and `<component is>` can name these at run time.
        let is_global = |file: &PathBuf| {
            let is_in = |name: &str| file.starts_with(sources.join("components").join(name));
            is_in("global") || is_in("content") || paths::file_name(file).contains(".global.")
        };
        let others =
            components.into_iter().filter(is_global).chain(self.file(sources.join("error.vue")));
        entry.routes = layouts.into_iter().chain(pages).chain(others).collect();
        self.add_uno_module(&mut entry, config, "@unocss/nuxt");
        if let Some(links) = config.get(&["app", "head", "link"]) {
            let sheets = links.value.items().into_iter().filter_map(|link| {
                let url = link.get("href")?.text()?.to_owned();
                let is_sheet = link.get("rel")?.text()? == "stylesheet";
                is_sheet.then(|| (url, config.file.clone(), links.line))
            });
            entry.styles.extend(sheets);
        }
        let extends = config.get(&["extends"]).map(|setting| setting.line);
        if let Some(line) = extends.or(self.view.is_folder(self.folder.join("layers")).then_some(1))
        {
            let file = self.view.display(&config.file);
            entry.diagnostics.push(not_modelled("A Nuxt layer").in_file(file).at_line(line));
        }
        if let Some(css) = config.get(&["css"]) {
            for item in css.value.items() {
                match item.text() {
                    Some(way) => entry.styles.push((way.to_owned(), config.file.clone(), css.line)),
                    None => entry.diagnostics.push(config.unreadable(self.view, css)),
                }
            }
        }
        entry
    }

    fn svelte_kit(&self) -> Option<Entry> {
        let page = self.file("src/app.html");
        let mut routes = self.pages("src/routes");
        routes.retain(|route| {
            stem(route).starts_with('+') && !paths::file_name(route).contains("server")
        });
        let top = self.folder.join("src/routes");
        let modules: Vec<_> =
            routes.extract_if(.., |it| is_layout(it) && folder_of(it) == top).collect();
        let layout = modules.iter().find(|module| Dialect::of(module).is_some());
        let path =
            layout.or(page.as_ref()).filter(|_| !modules.is_empty() || !routes.is_empty())?;
        let entry = Entry::new(Build::SvelteKit, path.clone(), self.folder);
        let served = vec![self.folder.to_path_buf(), self.folder.join("static")];
        Some(Entry { served, page, modules, routes, ..entry })
    }

    /// Each Astro page has its own sheets. The home page names the application.
    fn astro(&self, config: Option<&ConfigScript>) -> Option<Entry> {
        let sources = config.and_then(|config| config.folder_at("srcDir", self.folder));
        let mut routes = self.pages(sources.unwrap_or_else(|| "src".into()).join("pages"));
        routes.retain(|page| matches!(FileKind::of(page), FileKind::Astro | FileKind::Markdown));
        let home = routes
            .iter()
            .min_by_key(|it| (stem(it) == "404", it.iter().count(), stem(it) != "index"))?
            .clone();
        routes.sort();
        let mut entry =
            Entry { modules: Vec::new(), routes, ..Entry::new(Build::Astro, home, self.folder) };
        for (config, module) in config
            .iter()
            .flat_map(|it| ["unocss/astro", "@unocss/astro"].map(|module| (it, module)))
        {
            self.add_uno_module(&mut entry, config, module);
        }
        Some(entry)
    }

    /// Notes that the framework's `module` for UnoCSS adds its sheet, if the configuration names it.
    fn add_uno_module(&self, entry: &mut Entry, config: &ConfigScript, module: &str) {
        let text = self.view.read(&config.file);
        let mut lines = text.iter().flat_map(|text| text.lines()).zip(1..);
        if let Some((_, line)) =
            lines.find(|(text, _)| text.split(['"', '\'']).any(|it| it == module))
        {
            entry.uno_module = Some((config.file.clone(), line));
        }
    }

    /// Umi loads its global sheets by their names, and each route's `component` when it is needed.
    fn umi(&self, config: &ConfigScript) -> Entry {
        let app = self.script("src/app");
        let mut entry =
            Entry::new(Build::Umi, app.clone().unwrap_or(config.file.clone()), self.folder);
        let tailwind = config.get(&["tailwindcss"]).and_then(|_| self.file("tailwind.css"));
        let global = ["css", "less", "scss", "sass"]
            .iter()
            .find_map(|it| self.file(format!("src/global.{it}")));
        entry.modules =
            [global, self.script("src/global"), tailwind, app].into_iter().flatten().collect();
        let configs = self.sources("config").into_iter().chain([config.file.clone()]);
        let texts: Vec<_> = configs.filter_map(|file| self.view.read(file).ok()).collect();
        let named = texts.iter().flat_map(|text| text.split("component:").skip(1));
        let ways = named.filter_map(|rest| {
            rest.trim_start().strip_prefix(['"', '\''])?.split(['"', '\'']).next()
        });
        let routes = ways.filter_map(|way| {
            let way = way
                .strip_prefix("@/")
                .map_or_else(|| format!("src/pages/{way}"), |it| format!("src/{it}"));
            self.script(&way)
                .or_else(|| self.script(&format!("{way}/index")))
                .map(|it| paths::normalize(&it))
        });
        entry.routes = self.script("src/layouts/index").into_iter().chain(routes).collect();
        if texts.iter().all(|text| !text.contains("component:")) {
            entry.routes.extend(self.sources("src/pages"));
        }
        if let Some(file) =
            ["css", "less"].iter().find_map(|it| self.file(format!("src/overrides.{it}")))
        {
            let reach = reach_of_sheet(self.view, &file, None, FileKind::of(&file));
            let what = "A sheet whose selectors Umi strengthens";
            entry
                .diagnostics
                .push(not_modelled(what).reaching(reach).in_file(self.view.display(file)));
        }
        entry
    }
}
