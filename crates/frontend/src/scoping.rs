//! What an element gets from the file that writes it: its component's marks and its modules' classes.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::FxHashMap;
use stylescope_cascade::{Class, Element, ScopeKind, Scoping};
use stylescope_project::View;

use crate::application::Application;
use crate::components::names::definition_of;
use crate::css_module::{CssModule, Origin};
use crate::markup::Dialect;
use crate::resolve::{Resolver, folder_of};
use crate::settings::{BuildSettings, ClassNames, camel_case};
use crate::source::Source;
use crate::source::template::Role;

/// The scopes of an application, with the classes that its CSS Modules define once compiled.
pub struct Scopes<'a> {
    pub(crate) view: &'a View,
    pub(crate) application: &'a Application,
    /// What the files of a question say themselves, where the sheets were not reached through them.
    pub(crate) named: Application,
    local_classes: &'a dyn Fn(&str) -> Vec<String>,
    /// The CSS Modules that have been read, by their owners.
    modules: RefCell<FxHashMap<String, Arc<CssModule>>>,
}

impl<'a> Scopes<'a> {
    /// The scopes for a question about `files`. `local_classes` gives the classes of the CSS Module with that owner.
    pub fn new(
        view: &'a View,
        application: &'a Application,
        files: &[PathBuf],
        local_classes: &'a dyn Fn(&str) -> Vec<String>,
    ) -> Self {
        let mut named = Application::default();
        if application.entry.is_none() && !files.is_empty() {
            // An Angular template is beside its component's script.
            let scripts =
                files.iter().map(|it| it.with_extension("ts")).filter(|it| view.is_file(it));
            let files: Vec<_> = scripts.chain(files.iter().cloned()).collect();
            named = Application::of_files(
                view,
                &files,
                false,
                BuildSettings::for_folder(view, folder_of(&files[0])),
            );
        }
        Self { view, application, named, local_classes, modules: RefCell::default() }
    }

    pub(crate) fn of(&self, file: &Path) -> &[Scoping] {
        self.named
            .graph
            .scopes
            .get(file)
            .or(self.application.graph.scopes.get(file))
            .map_or(&[], Vec::as_slice)
    }

    /// Makes `element` one that `file` writes. A class that one of its modules defines is that module's.
    pub fn own(&self, element: &mut Element, file: &Path) {
        self.mark(element, file);
        self.host(element);
        match Dialect::of(file) {
            Some(Dialect::Vue) => self.share_marks(element, file, ScopeKind::Vue),
            Some(Dialect::Astro) => self.share_marks(element, file, ScopeKind::Astro),
            _ => {}
        }
        let is_page = matches!(element.tag.as_deref(), Some("html" | "body"));
        let is_shadow = |scope: &Scoping| {
            scope.kind == ScopeKind::Shadow && element.scopes.contains(&scope.owner)
        };
        element.is_in_shadow_tree = !is_page && self.of(file).iter().any(is_shadow);
        for class in std::mem::take(&mut element.classes) {
            let modules = self.of(file).iter().filter(|scope| scope.kind == ScopeKind::Module);
            let mut defined = modules.filter_map(|module| self.defined(&module.owner, &class.name));
            let chosen = defined
                .clone()
                .find(|local| self.is_written(file, local))
                .or_else(|| defined.next());
            self.add_class(element, chosen.unwrap_or(class));
        }
    }

    /// Adds to `element` what other files [give](crate::Surroundings::given) it.
    pub fn receive(&self, element: &mut Element, given: &Element) {
        let is_namesake =
            |own: &Class, other: &Class| camel_case(&own.name) == camel_case(&other.name);
        let named = element.classes.clone();
        element.classes.retain(|own| {
            given.classes.contains(own) || !given.classes.iter().any(|it| is_namesake(own, it))
        });
        for class in given.classes.iter().filter(|it| named.iter().any(|own| is_namesake(own, it)))
        {
            self.add_class(element, class.clone());
        }
        element.scopes.extend_from_slice(&given.scopes);
    }

    /// Makes `element` the host of the Angular component that its tag names, if there is one.
    pub fn host(&self, element: &mut Element) {
        let hosts = [&self.named.graph.hosts, &self.application.graph.hosts];
        let Some(Scoping { owner, .. }) =
            hosts.iter().find_map(|hosts| hosts.get(element.tag.as_ref()?))
        else {
            return;
        };
        // A component's own element is written by another one.
        element.scopes.retain(|scope| scope != owner);
        element.hosts = Some(owner.clone());
    }

    /// Vue marks the root of a component for its parent too, and Astro the element that takes its props.
    fn share_marks(&self, element: &mut Element, file: &Path, kind: ScopeKind) {
        let (resolver, graph) = (Resolver::for_file(self.view, file), &self.application.graph);
        let source = Source::read(self.view, file);
        let mut others = Vec::new();
        for (id, node) in source.template.nodes.iter().enumerate() {
            let takes_marks = if kind == ScopeKind::Vue {
                source.template.is_sole_root(id)
            } else {
                node.classes.is_open
            };
            // What a parent gives may be all the classes that the element has.
            if takes_marks && (node.fits(element, true) || node.has_only_given_classes(element)) {
                others.extend(graph.users_of(file).map(Path::to_path_buf));
            }
            if let Role::Component(name) = &node.role
                && node.fits(element, true)
            {
                let imported =
                    definition_of(self.view, &resolver, file, name).map(|(child, _)| child);
                others
                    .extend(imported.or_else(|| graph.auto_imported(name).map(Path::to_path_buf)));
            }
        }
        // A barrel has no marks of its own, and stands between a component and its users.
        let barrels = others.iter().filter(|it| Dialect::of(it).is_none());
        let behind: Vec<PathBuf> =
            barrels.flat_map(|it| graph.users_of(it)).map(Path::to_path_buf).collect();
        let marks = others
            .iter()
            .chain(&behind)
            .filter(|other| *other != file)
            .flat_map(|other| self.of(other));
        element.maybe_scopes.extend(marks.filter(|it| it.kind == kind).map(|it| it.owner.clone()));
    }

    /// The file of a component whose shadow tree may hold the elements of `file`, though `file` is not its own.
    pub fn shadow_host_around(&self, file: &Path) -> Option<&str> {
        let graph = &self.application.graph;
        let mut shadows: Vec<&Scoping> =
            graph.hosts.values().filter(|it| it.kind == ScopeKind::Shadow).collect();
        shadows.sort_by_key(|scope| &scope.owner);
        let holds_file = |shadow: &&Scoping| {
            let mut inside = IndexSet::from([*shadow]);
            let mut at = 0;
            while let Some(&scope) = inside.get_index(at) {
                for (template, _) in graph
                    .scopes
                    .iter()
                    .filter(|(path, scopes)| scopes.contains(scope) && Source::can_read(path))
                {
                    let source = Source::read(self.view, template);
                    let tags = source.template.nodes.iter().filter_map(|node| {
                        if let Role::Element(tag) = &node.role { Some(tag) } else { None }
                    });
                    inside.extend(tags.filter_map(|tag| graph.hosts.get(tag)));
                }
                at += 1;
            }
            self.of(file)
                .iter()
                .any(|scope| scope.kind == ScopeKind::Angular && inside.contains(scope))
        };
        shadows.into_iter().find(holds_file).map(|scope| scope.owner.as_str())
    }

    /// Whether the file takes this very class from its module, where several define the name.
    fn is_written(&self, file: &Path, class: &Class) -> bool {
        let resolver = Resolver::for_file(self.view, file);
        let source = Source::read(self.view, file);
        source
            .loose_classes
            .iter()
            .filter(|it| ClassNames::Unknown.reaches(&it.name, &class.name))
            .any(|it| {
                let module =
                    it.module.as_ref().and_then(|specifier| resolver.import(specifier, file));
                module.map(|path| self.view.display(path)) == class.module
            })
    }

    pub(crate) fn local_classes(&self, module: &str) -> Vec<String> {
        (self.local_classes)(module)
    }

    /// The class of a module that a script reaches as `name`.
    pub(crate) fn defined(&self, module: &str, name: &str) -> Option<Class> {
        let classes = (self.local_classes)(module);
        let composing = self.module(module);
        let all = || classes.iter().chain(composing.compositions.iter().map(|it| &it.class));
        let name = all().find(|it| *it == name).or_else(|| {
            all().find(|it| self.application.graph.settings.class_names.reaches(name, it))
        })?;
        Some(Class { name: name.clone(), module: Some(module.to_owned()) })
    }

    fn module(&self, owner: &str) -> Arc<CssModule> {
        let read = || {
            let path = self.view.absolute(owner);
            CssModule::read(self.view, &path, self.application.graph.module_block(&path))
        };
        self.modules.borrow_mut().entry(owner.to_owned()).or_insert_with(read).clone()
    }

    pub(crate) fn mark(&self, element: &mut Element, file: &Path) {
        let marks: Vec<_> =
            self.of(file).iter().filter(|scope| scope.kind != ScopeKind::Module).collect();
        // Of several components in one file, any may be meant.
        let list = if marks.len() > 1 { &mut element.maybe_scopes } else { &mut element.scopes };
        list.extend(marks.into_iter().map(|scope| scope.owner.clone()));
    }

    /// Gives `element` a class and all that it composes.
    pub(crate) fn add_class(&self, element: &mut Element, class: Class) {
        let mut waiting = vec![class];
        while let Some(class) = waiting.pop() {
            if element.classes.contains(&class) {
                continue;
            }
            if let Some(owner) = &class.module {
                let module = self.module(owner);
                let compositions = module.compositions.iter().filter(|it| it.class == class.name);
                waiting.extend(compositions.map(|composition| Class {
                    name: composition.composed.clone(),
                    module: match &composition.origin {
                        Origin::Here => Some(owner.clone()),
                        Origin::Global => None,
                        Origin::File(file) => Some(self.view.display(file)),
                    },
                }));
            }
            element.classes.push(class);
        }
    }
}
