//! Where each framework keeps its root layout, its routes and its public files.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use stylescope_project::discovery::files_under;
use stylescope_project::package::Package;
use stylescope_project::{Diagnostic, FileKind, View, paths};

use super::routes::is_layout;
use super::{Build, Entry, is_fragment};
use crate::markup::Dialect;
use crate::resolve::folder_of;
use crate::script;
use crate::settings::angular::{self, AngularBuild};
use crate::settings::config_script::{ConfigScript, Tool};
use crate::sheet::{is_stylesheet, not_modelled};

const NEXT_ROUTES: [&str; 7] =
    ["layout", "template", "page", "loading", "error", "not-found", "default"];
const NUXT_FOLDERS: [&str; 4] = ["plugins", "layouts", "pages", "components"];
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

pub(super) fn stem(path: &Path) -> &str {
    paths::file_name(path).split('.').next().unwrap_or_default()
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

    /// A diagnostic for each MDX page under a folder that imports a sheet.
    fn markdown_pages(&self, way: &str) -> Vec<Diagnostic> {
        let imports_sheet = |line: &str| {
            line.starts_with("import ")
                && line.split(['"', '\'']).any(|it| is_stylesheet(Path::new(it)))
        };
        let unread = |page: &PathBuf| {
            let (_, line) = self
                .view
                .read(page)
                .ok()?
                .lines()
                .map(imports_sheet)
                .zip(1..)
                .find(|(is_it, _)| *is_it)?;
            Some(
                not_modelled("A sheet that an MDX page imports")
                    .in_file(self.view.display(page))
                    .at_line(line),
            )
        };
        files_under(self.view, &self.folder.join(way))
            .of_kind(|kind| kind == FileKind::Markdown)
            .filter(|page| paths::has_extension(page, &["mdx"]))
            .filter_map(unread)
            .collect()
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
            Some(page) => Entry::of_page(Build::Vite, page, self.folder),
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
        entry.routes.extend(components);
        for script in scripts {
            if self.view.read(&script.file).is_ok_and(|text| text.contains("Resolver(")) {
                let what = format!("The library whose components `{AUTO_IMPORT}` imports");
                entry
                    .diagnostics
                    .push(not_modelled(&what).in_file(self.view.display(&script.file)));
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
            let at_root = self.sources(name);
            if at_root.is_empty() { self.sources(format!("src/{name}")) } else { at_root }
        };
        let mut routes = sources("app");
        routes.retain(|route| NEXT_ROUTES.contains(&stem(route)));
        let mut entries = Vec::new();
        while let Some(at) = routes.iter().position(|route| stem(route) == "layout") {
            let root = routes.remove(at);
            let routes = routes.extract_if(.., |it| it.starts_with(folder_of(&root))).collect();
            entries.push(Entry { routes, ..Entry::new(Build::Next, root, self.folder) });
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
        let unread =
            ["app", "src/app", "pages", "src/pages"].map(|way| self.markdown_pages(way)).concat();
        for entry in &mut entries {
            entry.diagnostics.extend_from_slice(&unread);
        }
        entries
    }

    fn nuxt(&self, config: &ConfigScript) -> Entry {
        let sources = config.nuxt_sources(self.view);
        let app = self.file(sources.join("app.vue"));
        let mut entry =
            Entry::new(Build::Nuxt, app.clone().unwrap_or(config.file.clone()), self.folder);
        let [plugins, others @ ..] = NUXT_FOLDERS.map(|name| self.sources(sources.join(name)));
        entry.modules = plugins.into_iter().chain(app).collect();
        entry.routes = others.concat();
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
        let mut routes = self.sources("src/routes");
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

    /// Each Astro page has its own sheets, so the entry is the home page.
    fn astro(&self, config: Option<&ConfigScript>) -> Option<Entry> {
        let sources = config.and_then(|config| config.folder_at("srcDir", self.folder));
        let mut pages = self.sources(sources.unwrap_or_else(|| "src".into()).join("pages"));
        pages.retain(|page| Dialect::of(page) == Some(Dialect::Astro));
        let app = pages
            .iter()
            .min_by_key(|it| (stem(it) == "404", it.iter().count(), stem(it) != "index"))?
            .clone();
        Some(Entry { pages, ..Entry::new(Build::Astro, app, self.folder) })
    }
}
