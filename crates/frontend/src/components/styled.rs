//! Whether a package whose CSS is not read could style an element.

use std::path::{Path, PathBuf};

use stylescope_cascade::Element;
use stylescope_project::doubt::is_at_or_under;
use stylescope_project::{View, paths};

use super::names::definition_of;
use crate::resolve::Resolver;
use crate::scoping::Scopes;
use crate::source::Source;
use crate::source::template::{Node, Role};

/// How many components a class is followed through.
const MOST_COMPONENTS: usize = 8;

impl Scopes<'_> {
    /// Whether one of some `packages` could style `subject`, which `files` or else the application write.
    ///
    /// A package that `makes_css` also styles the project's own elements, through the classes
    /// that scripts compute and through nested selectors.
    pub fn may_be_styled_by(
        &self,
        subject: &Element,
        files: &[PathBuf],
        packages: &[String],
        makes_css: bool,
    ) -> bool {
        if matches!(subject.tag.as_deref(), Some("html" | "body")) {
            return false;
        }
        let is_named = !subject.classes.is_empty() || subject.id.is_some();
        if files.is_empty() && !is_named {
            return true;
        }
        let search = PackageReach { view: self.view, packages, makes_css };
        let files = if files.is_empty() {
            self.application.sources.clone()
        } else {
            self.with_partners(files)
        };
        let mut is_written = false;
        for file in &files {
            let source = Source::read(self.view, file);
            for node in source.template.nodes.iter().filter(|node| node.may_be(subject)) {
                is_written = true;
                let parent = node
                    .parent
                    .map(|id| &source.template.nodes[id])
                    .filter(|it| makes_css && matches!(it.role, Role::Component(_)));
                if (makes_css && node.classes.is_open)
                    || [node].into_iter().chain(parent).any(|it| search.styles(file, it, 0))
                {
                    return true;
                }
            }
        }
        !is_written
            || (makes_css && self.application.sources.iter().any(|it| search.selects(it, subject)))
    }
}

struct PackageReach<'a> {
    view: &'a View,
    packages: &'a [String],
    makes_css: bool,
}

impl PackageReach<'_> {
    fn has(&self, specifier: &str) -> bool {
        self.packages.iter().any(|name| is_at_or_under(specifier, name))
    }

    /// Whether a node is the package's, or hands its classes on to one that is.
    fn styles(&self, file: &Path, node: &Node, depth: usize) -> bool {
        match &node.role {
            _ if node.has_style_prop || depth == MOST_COMPONENTS => true,
            Role::Component(name) => self.styles_component(file, name, depth),
            // A custom element, or one with a directive such as `mat-button`.
            Role::Element(tag) => {
                let is_directive = |name: &str| {
                    name.starts_with("mat")
                        || (name.contains('-')
                            && !name.starts_with("data-")
                            && !name.starts_with("aria-"))
                };
                tag.contains('-')
                    || node
                        .attributes
                        .iter()
                        .any(|(name, value)| value.is_empty() && is_directive(name))
            }
            _ => false,
        }
    }

    fn styles_component(&self, file: &Path, name: &str, depth: usize) -> bool {
        let source = Source::read(self.view, file);
        let binding = source.bindings.get(name.split('.').next().unwrap_or(name));
        if binding.is_some_and(|it| self.has(&it.specifier)) {
            return true;
        }
        let resolver = Resolver::for_file(self.view, file);
        let Some((home, name)) = definition_of(self.view, &resolver, file, name) else {
            let imported = binding.and_then(|it| resolver.import(&it.specifier, file));
            return self.makes_css || !imported.is_some_and(|it| paths::is_installed(&it));
        };
        let template = &Source::read(self.view, &home).template;
        let definition = template.definition(&name);
        let receives = |&id: &usize| {
            template.above(id).last() == definition
                && (template.nodes[id].classes.is_open || template.is_sole_root(id))
        };
        (0..template.nodes.len())
            .filter(receives)
            .any(|id| self.styles(&home, &template.nodes[id], depth + 1))
    }

    /// Whether a script that imports the package has a string that selects `subject` by a class.
    fn selects(&self, file: &Path, subject: &Element) -> bool {
        let source = Source::read(self.view, file);
        let text = source
            .bindings
            .values()
            .any(|it| self.has(&it.specifier))
            .then(|| self.view.read(file).ok())
            .flatten();
        text.is_some_and(|text| {
            let mut strings = source.strings.iter().filter_map(|range| text.get(range.clone()));
            strings.any(|string| {
                subject.classes.iter().any(|class| string.contains(&format!(".{}", class.name)))
            })
        })
    }
}
