//! How each kind of application comes to fill its page.

use std::path::Path;

use indexmap::IndexMap;

use super::Place;
use crate::entry::{Build, Entry};
use crate::render::models;
use crate::render::run::Machine;
use crate::render::value::{Object, UNDEFINED, Value};

impl Machine<'_> {
    pub(in crate::render) fn render_site(&mut self, entry: &Entry) {
        let plan = self.page.plan;
        for path in &plan.sources {
            let file = self.files.add(path);
            if self.files.is_own(file) {
                self.note_angular_components(file);
                self.note_custom_elements(file);
            }
        }
        plan.eager.iter().for_each(|path| self.start_module(path));
        self.call_starters();

        let routed = self.routed(entry);
        let page = entry.page.as_ref().map(|page| Value::Component(self.files.add(page)));
        let document = page.map_or(routed.clone(), |page| {
            self.element(page, Object::of([("%body", routed)]), None)
        });
        self.expand(&document, &Place::in_body());
        if entry.page.is_none()
            && matches!(entry.build, Build::Vite | Build::Umi)
            && !entry.routes.is_empty()
        {
            for path in &entry.modules {
                let file = self.files.add(path);
                self.escape_exports(file);
            }
        }
        self.add_strays();
        if entry.page.is_some() || entry.build == Build::Bundler {
            self.add_published();
        }
        self.add_focused();
        for path in &plan.sources {
            let file = self.files.add(path);
            if self.files.is_own(file) {
                self.add_page_classes(file);
            }
        }
    }

    /// Runs the statements of a module of the project's own. What starts the application may be a declaration.
    fn start_module(&mut self, path: &Path) {
        let file = self.files.add(path);
        let module = self.files[file].module.clone();
        if self.files.is_own(file) && module.template.is_none() {
            let scope = self.file_scope(file);
            self.allowing(file, |it| it.run(&module.effects, scope));
            for name in module
                .definitions
                .keys()
                .filter(|_| self.page.plan.starts.contains(&path))
                .collect::<Vec<_>>()
            {
                self.top_level(file, name);
            }
        }
    }

    fn component_in(&mut self, path: &Path) -> Option<Value> {
        let file = self.files.add(path);
        self.export(file, &"default".into(), 0)
    }

    /// What a framework with routes in files renders.
    fn routed(&mut self, entry: &Entry) -> Value {
        let composer = match entry.build {
            Build::Next if entry.is_app_router() => "nextApp",
            Build::Next => "nextPages",
            Build::Nuxt => "nuxt",
            Build::SvelteKit => "svelteKit",
            Build::Astro => "astro",
            Build::Server => {
                let templates: Vec<Value> = entry
                    .routes
                    .iter()
                    .map(|path| Value::Component(self.files.add(path)))
                    .collect();
                let pages: Vec<Value> = templates
                    .into_iter()
                    .map(|it| self.element(it, Object::default(), None))
                    .collect();
                return self.one_of(&pages);
            }
            _ => return UNDEFINED,
        };
        let mut roots = Object::default();
        for path in &entry.modules {
            let name =
                stylescope_project::paths::file_name(path).split('.').next().unwrap_or_default();
            self.component_in(path).into_iter().for_each(|component| roots.set(name, component));
        }
        let pages: Vec<&[&Path]> = self.page.plan.pages.iter().map(Vec::as_slice).collect();
        let routes = self.routes(&pages);
        let composer = self.model_export(models::ROUTES, composer).unwrap_or(UNDEFINED);
        self.call(&composer, &[roots.into(), Value::list(routes)])
    }

    /// The tree of some pages, each of which comes after its layouts.
    fn routes(&mut self, pages: &[&[&Path]]) -> Vec<Value> {
        let mut below: IndexMap<&Path, Vec<&[&Path]>> = IndexMap::new();
        for (first, rest) in pages.iter().filter_map(|page| page.split_first()) {
            below.entry(first).or_default().push(rest);
        }
        let mut routes = Vec::new();
        for (path, inner) in below {
            let children = self.routes(&inner);
            match self.component_in(path) {
                Some(component) => {
                    let is_layout = path.iter().any(|folder| folder == "layouts");
                    routes.push(
                        Object::of([
                            ("component", component),
                            ("children", Value::list(children)),
                            ("isLayout", Value::Bool(is_layout)),
                        ])
                        .into(),
                    );
                }
                None => routes.extend(children),
            }
        }
        routes
    }
}
