//! The ancestors and siblings that some templates give an element wherever it appears.

pub(crate) mod names;
mod styled;
mod trail;
mod walk;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use stylescope_cascade::{Class, Element, Relative};
use stylescope_project::doubt::Reach;
use stylescope_project::{Code, Diagnostic, Location};

use self::names::definition_of;
use self::trail::Trail;
use self::walk::Walk;
use crate::markup::{Dialect, pascal_case};
use crate::resolve::Resolver;
use crate::scoping::Scopes;
use crate::source::Source;
use crate::source::classes::Classes;
use crate::source::template::{DEFAULT_EXPORT, Node, NodeId, Role};

/// What an element has around it at every place where it appears, nearest first.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Surroundings {
    /// Its ancestors.
    pub ancestors: Vec<Relative>,
    /// The siblings before it.
    pub earlier_siblings: Vec<Relative>,
    /// What it always is where the use of a component and that component's own markup both give it classes.
    pub given: Option<Element>,
    /// The templates that could not be used.
    pub diagnostics: Vec<Diagnostic>,
}

/// A node, by the place of its file and its own place there.
type Site = (usize, NodeId);

/// Some templates, and how they use one another.
struct Components<'a> {
    scopes: &'a Scopes<'a>,
    resolver: Resolver<'a>,
    files: IndexMap<PathBuf, Arc<Source>>,
    /// The definition of each use of a component, where that is among the files.
    definitions: FxHashMap<Site, Site>,
    uses: FxHashMap<Site, Vec<Site>>,
}

impl Scopes<'_> {
    /// The surroundings of `subject` in `templates`, which are followed through one another's
    /// components. With `file`, only the elements that it writes can be the subject.
    pub fn surroundings(
        &self,
        subject: &Element,
        file: Option<&Path>,
        templates: &[PathBuf],
    ) -> Surroundings {
        let Some(first) = templates.first() else { return Surroundings::default() };
        let home = file.map(|file| self.with_partners(&[file.to_path_buf()])).unwrap_or_default();
        let all = [self.with_partners(templates), home.clone()].concat();
        let components = Components::new(self, Resolver::for_file(self.view, first), all);
        let is_searched =
            |at: usize| home.is_empty() || home.iter().any(|it| it == components.path(at));
        let searched = || components.sites().filter(|site| is_searched(site.0));
        let mut places: Vec<Site> =
            searched().filter(|&site| components.node(site).may_be(subject)).collect();
        if places.is_empty() {
            let shared = searched().filter(|&site| components.is_shared(site));
            places.extend(shared.filter(|&site| components.node(site).fits(subject, true)));
        }

        let mut walk = Walk::new(&components);
        let ancestors =
            Trail::common_to(places.iter().map(|&site| walk.ancestors_of_subject(site)));
        let siblings = Trail::common_to(places.iter().map(|&site| walk.siblings_of_subject(site)));
        let faults = components.files.values().flat_map(|source| &source.diagnostics);
        let mut diagnostics: Vec<_> = faults
            .map(|fault| {
                if fault.code == Code::SyntaxError {
                    fault.clone().reaching(Reach::Everything)
                } else {
                    fault.clone()
                }
            })
            .collect();
        if places.is_empty() {
            let searched = file
                .map_or("`componentFiles`".to_owned(), |it| format!("`{}`", self.view.display(it)));
            let message = format!(
                "No element in {searched} is `{subject}`, so no ancestor or sibling was added. Name the files that write it."
            );
            diagnostics.push(Diagnostic::of(Code::NotInComponents, message));
        }
        Surroundings {
            ancestors: ancestors.unwrap_or_default().relatives,
            earlier_siblings: siblings.unwrap_or_default().relatives,
            given: walk.given_to_subject(&places, subject),
            diagnostics,
        }
    }

    /// The properties that the `style` of an element sets, where that may be `subject`. With no `files`,
    /// the whole application is searched, if the subject has a class or an id to know it by.
    pub fn inline_styles(
        &self,
        subject: &Element,
        files: &[PathBuf],
    ) -> Vec<(&'static str, Location)> {
        let is_named = !subject.classes.is_empty() || subject.id.is_some();
        let files = if files.is_empty() && is_named {
            self.application.with_inline_styles.clone()
        } else {
            self.with_partners(files)
        };
        let mut styles = Vec::new();
        for file in files {
            let source = Source::read(self.view, &file);
            let nodes = source.template.nodes.iter().filter(|node| node.may_be(subject));
            styles.extend(nodes.flat_map(|node| &node.inline).map(|&(property, line)| {
                (property, Location::new(self.view.display(&file), line))
            }));
        }
        styles
    }

    /// The templates among `files`, each Angular one with its script and each script with its template.
    fn with_partners(&self, files: &[PathBuf]) -> Vec<PathBuf> {
        let pairs = self
            .application
            .graph
            .template_scripts
            .iter()
            .chain(&self.named.graph.template_scripts);
        let pairs =
            pairs.filter(|(template, script)| files.contains(template) || files.contains(script));
        let mut partners: Vec<_> =
            pairs.flat_map(|(template, script)| [template, script]).collect();
        partners.sort();
        files.iter().filter(|file| Source::can_read(file)).chain(partners).cloned().collect()
    }
}

impl<'a> Components<'a> {
    fn new(scopes: &'a Scopes<'a>, resolver: Resolver<'a>, files: Vec<PathBuf>) -> Self {
        let files = files
            .into_iter()
            .map(|path| (path.clone(), Source::read(scopes.view, &path)))
            .collect();
        let (definitions, uses) = Default::default();
        let mut components = Self { scopes, resolver, files, definitions, uses };
        let by_tag = components.definitions_by_tag();
        let defined = components.sites().filter_map(|site| {
            let definition = match &components.node(site).role {
                Role::Component(name) if components.files[site.0].bindings.contains_key(name) => {
                    components.imported(site.0, name)
                }
                Role::Component(name) => {
                    let named = || {
                        components.definition(
                            scopes.application.graph.auto_imported(name)?,
                            DEFAULT_EXPORT,
                        )
                    };
                    components.imported(site.0, name).or_else(named).or(by_tag.get(name).copied())
                }
                Role::Element(tag) => by_tag.get(tag).copied(),
                _ => None,
            };
            Some((site, definition?))
        });
        for (site, definition) in defined.collect::<Vec<_>>() {
            components.definitions.insert(site, definition);
            components.uses.entry(definition).or_default().push(site);
        }
        components
    }

    fn imported(&self, file: usize, name: &str) -> Option<Site> {
        let (path, name) = definition_of(self.scopes.view, &self.resolver, self.path(file), name)?;
        self.definition(&path, &name)
    }

    fn definition(&self, path: &Path, name: &str) -> Option<Site> {
        let (at, _, source) = self.files.get_full(path)?;
        Some((at, source.template.definition(name)?))
    }

    /// The components that need no import: Angular's by their selectors, Vue's by their files' names.
    fn definitions_by_tag(&self) -> FxHashMap<String, Site> {
        let mut by_tag = FxHashMap::default();
        for (path, source) in &self.files {
            for component in &source.components {
                let definition = match &component.template_url {
                    Some(url) => self
                        .resolver
                        .import(url, path)
                        .and_then(|it| self.definition(&it, DEFAULT_EXPORT)),
                    None => self.definition(path, &component.selector),
                };
                by_tag.extend(definition.map(|site| (component.selector.clone(), site)));
            }
            if Dialect::of(path) == Some(Dialect::Vue) {
                let name = pascal_case(&path.file_stem().unwrap_or_default().to_string_lossy());
                by_tag.extend(self.definition(path, DEFAULT_EXPORT).map(|site| (name, site)));
            }
        }
        by_tag
    }

    fn sites(&self) -> impl Iterator<Item = Site> {
        let files = self.files.values().enumerate();
        files.flat_map(|(file, source)| {
            (0..source.template.nodes.len()).map(move |node| (file, node))
        })
    }

    fn path(&self, file: usize) -> &Path {
        self.files.get_index(file).map_or(Path::new(""), |(path, _)| path)
    }

    fn node(&self, (file, node): Site) -> &Node {
        &self.files[file].template.nodes[node]
    }

    fn is_shared(&self, (file, node): Site) -> bool {
        self.files[file]
            .template
            .is_shared(node, Dialect::of(self.path(file)) == Some(Dialect::Vue))
    }

    /// The definition that a node is in.
    fn top(&self, (file, node): Site) -> Site {
        (file, self.files[file].template.above(node).last().unwrap_or(node))
    }

    /// Whether some use of its component may put other classes in the place of those at `site`.
    fn is_replaced(&self, site: Site) -> bool {
        let mut uses = self.uses.get(&self.top(site)).into_iter().flatten();
        self.node(site).classes.is_replaceable
            && uses
                .any(|&it| self.node(it).classes.is_open || !self.node(it).classes.names.is_empty())
    }

    /// All that the element at `site` always is.
    fn element(&self, site: Site) -> Element {
        let node = self.node(site);
        let mut element = Element::default();
        if let Role::Element(tag) = &node.role {
            element.tag = Some(tag.clone()).filter(|tag| !tag.is_empty());
            element.attributes.clone_from(&node.attributes);
            element.id = element
                .attributes
                .extract_if(.., |(name, _)| name == "id")
                .last()
                .map(|(_, id)| id);
        }
        self.add_written_classes(&mut element, site);
        self.scopes.host(&mut element);
        element
    }

    /// Gives `element` the classes written at `site`, and the marks of that file.
    fn add_written_classes(&self, element: &mut Element, site: Site) {
        let path = self.path(site.0);
        self.scopes.mark(element, path);
        let Classes { names, .. } = &self.node(site).classes;
        for written in names.iter().filter(|class| class.always && !self.is_replaced(site)) {
            let class = match written.module.as_deref() {
                None => Some(Class::global(&written.name)),
                Some("") => self.scopes.defined(&self.scopes.view.display(path), &written.name),
                Some(specifier) => (self.resolver.import(specifier, path)).and_then(|module| {
                    self.scopes.defined(&self.scopes.view.display(module), &written.name)
                }),
            };
            if let Some(class) = class {
                self.scopes.add_class(element, class);
            }
        }
    }
}
