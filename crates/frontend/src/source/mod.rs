//! One script, page or component: what it loads, renders and sets.

pub(crate) mod angular;
pub(crate) mod classes;
mod effects;
pub(crate) mod imports;
mod jsx;
mod markdown;
pub(crate) mod template;
pub(crate) mod variables;

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use oxc_ast_visit::Visit;
use rustc_hash::FxHashMap;
use stylescope_cascade::ScopeKind;
use stylescope_project::cache::Cache;
use stylescope_project::doubt::Reach;
use stylescope_project::lines::Lines;
use stylescope_project::{Diagnostic, FileKind, View};

use self::angular::AngularComponent;
use self::classes::ClassName;
use self::effects::Effects;
use self::imports::NAMESPACE;
use self::template::{DEFAULT_EXPORT, Template};
use crate::markup;
use crate::markup::Dialect;
use crate::script::literal::Constants;
use crate::script::{Excerpt, Flavor};
use crate::sheet::{Embedded, is_stylesheet, not_modelled};
use crate::style_libraries::style_library;

pub use self::variables::VariableWrite;

/// Something that a file brings into the page.
#[derive(Debug)]
pub(crate) enum Load {
    Import(Import),
    /// Every module that the patterns match.
    Glob {
        patterns: Vec<String>,
        is_lazy: bool,
        /// Whether the bundler puts it above the imports.
        is_hoisted: bool,
    },
    /// A `<script src>`.
    Script {
        url: String,
        line: u32,
    },
    Style(Style),
}

#[derive(Debug)]
pub(crate) struct Import {
    pub(crate) specifier: String,
    pub(crate) line: u32,
    pub(crate) is_lazy: bool,
    /// Whether it binds no name, and so is there for its effects.
    pub(crate) is_bare: bool,
    /// Whether no value of it is used, so that TypeScript drops it unless told not to.
    pub(crate) is_unused: bool,
}

impl Import {
    fn new(specifier: &str, line: u32) -> Self {
        Self {
            specifier: specifier.to_owned(),
            line,
            is_lazy: false,
            is_bare: false,
            is_unused: false,
        }
    }
}

/// A sheet that a page or a component declares.
#[derive(Debug)]
pub(crate) struct Style {
    pub(crate) content: Content,
    /// As `lang` names it.
    pub(crate) language: String,
    pub(crate) media: Option<String>,
    pub(crate) scope: Option<ScopeKind>,
    /// The place in the file of the Angular component that it belongs to.
    pub(crate) component: Option<usize>,
    pub(crate) position: Position,
    pub(crate) line: u32,
}

/// Where the element that has a sheet ends up.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Position {
    /// The build takes it out of its component.
    Extracted,
    Head,
    Body,
    /// It stays, wherever its component is rendered.
    Unknown,
}

#[derive(Debug)]
pub(crate) enum Content {
    Text(Embedded),
    /// A file, named as a script would import it.
    Import(String),
    /// A file, named by the URL that a browser fetches.
    Link(String),
}

impl Style {
    fn new(content: Content, line: u32) -> Self {
        let language = "css".to_owned();
        Self {
            content,
            language,
            media: None,
            scope: None,
            component: None,
            position: Position::Extracted,
            line,
        }
    }
}

/// A name in another module, or in this one if `specifier` is empty.
#[derive(Debug, Clone)]
pub(crate) struct Binding {
    pub(crate) specifier: String,
    pub(crate) name: String,
}

impl Binding {
    fn new(specifier: &str, name: &str) -> Self {
        Self { specifier: specifier.to_owned(), name: name.to_owned() }
    }
}

/// What one script, page or component says about styles.
#[derive(Debug, Default)]
pub struct Source {
    /// The custom properties that it sets at run time.
    pub variable_writes: Vec<VariableWrite>,
    /// What could not be read, or is not modelled.
    pub diagnostics: Vec<Diagnostic>,
    /// The custom properties that it reads outside its sheets, each with its line.
    pub(crate) variable_reads: Vec<(String, u32)>,
    /// In the order in which they take effect.
    pub(crate) loads: Vec<Load>,
    /// The imports, by their local names.
    pub(crate) bindings: FxHashMap<String, Binding>,
    /// The exports whose local names differ, or that come from other modules.
    pub(crate) exports: FxHashMap<String, Binding>,
    /// The specifiers of `export *`.
    pub(crate) forwards: Vec<String>,
    pub(crate) template: Template,
    pub(crate) components: Vec<AngularComponent>,
    /// The classes that are named away from any element.
    pub(crate) loose_classes: Vec<ClassName>,
    /// The components that Vue is asked for by name.
    pub(crate) resolved_components: Vec<String>,
    /// Whether it starts with `"use client"`.
    pub(crate) is_client: bool,
    /// Where the strings of its scripts are.
    pub(crate) strings: Vec<Range<usize>>,
    /// Where its embedded sheets are.
    pub(crate) blocks: Vec<Range<usize>>,
}

impl Source {
    /// Whether `path` names a script, a page or a component.
    pub fn can_read(path: &Path) -> bool {
        FileKind::of(path) == FileKind::Script || Dialect::of(path).is_some()
    }

    /// The file at an absolute `path`. One that cannot be read has only diagnostics.
    pub fn read(view: &View, path: &Path) -> Arc<Self> {
        static SOURCES: Cache<PathBuf, Source> = Cache::new(65_536);
        SOURCES.get(view, &path.to_path_buf(), |view| match view.read(path) {
            Ok(text) => Self::parse(&text, path, || view.display(path)),
            Err(error) => Self { diagnostics: vec![error.into()], ..Self::default() },
        })
    }

    fn parse(text: &str, path: &Path, file: impl Fn() -> String) -> Self {
        let lines = Lines::new(text);
        let excerpt = Excerpt::whole(text, &lines);
        let mut source = Self::default();
        match Dialect::of(path) {
            Some(dialect) => markup::read(excerpt, dialect, None, &mut source),
            None if FileKind::of(path) == FileKind::Markdown => {
                return Self {
                    loads: markdown::imports(text, path).map(Load::Import).collect(),
                    ..source
                };
            }
            None => source.read_script(excerpt, Flavor::of(path), false),
        }
        let reads = variables::reads_in(text)
            .filter(|(at, _)| source.blocks.iter().all(|block| !block.contains(at)));
        source.variable_reads = reads.map(|(at, name)| (name, lines.line_of(at))).collect();
        let warnings = source.variable_writes.iter_mut().map(|write| &mut write.diagnostic);
        for diagnostic in source.diagnostics.iter_mut().chain(warnings) {
            diagnostic.file = Some(file());
        }
        source
    }

    /// Adds a script. If it `has_markup` beside it, an import may be used there alone.
    pub(crate) fn read_script(&mut self, excerpt: Excerpt<'_>, flavor: Flavor, has_markup: bool) {
        let read = excerpt.parse(flavor, |program| {
            let constants = Constants::of(program);
            self.is_client |= program.directives.iter().any(|it| it.directive == "use client");
            imports::read(program, excerpt, flavor != Flavor::Jsx && !has_markup, self);
            let mut effects =
                Effects { excerpt, constants: &constants, source: self, made_styles: Vec::new() };
            effects.visit_program(program);
            effects.finish();
            if flavor != Flavor::Ts && ["/>", "</"].iter().any(|end| excerpt.text.contains(end)) {
                jsx::read(program, excerpt, &constants, self);
            }
        });
        if let Err(fault) = read {
            self.recover(excerpt, fault);
        }
    }

    /// Takes from a script that does not parse the imports and the variables that its text shows.
    fn recover(&mut self, excerpt: Excerpt<'_>, fault: Diagnostic) {
        let text = excerpt.text;
        self.loads.extend(imports::by_text(excerpt).map(Load::Import));
        self.variable_writes.extend(VariableWrite::all_in(text, excerpt.line_at(0)));
        let may_style = [
            "<style",
            "@Component",
            "setProperty",
            "insertRule",
            "style=",
            "import.meta.glob",
            "stylesheet",
        ];
        let is_contained = !may_style.iter().any(|sign| text.contains(sign));
        self.diagnostics.push(if is_contained { fault.reaching(Reach::Names) } else { fault });
    }

    /// Whether it imports a library whose CSS is made by JavaScript, and is not read.
    pub fn imports_style_library(&self) -> bool {
        self.bindings.values().any(|it| {
            style_library(&it.specifier).is_some() && !crate::render::makes_styles(&it.specifier)
        })
    }

    pub(crate) fn styles(&self) -> impl Iterator<Item = &Style> {
        self.loads
            .iter()
            .filter_map(|load| if let Load::Style(it) = load { Some(it) } else { None })
    }

    /// The class of a CSS Module that `name` is imported as, for a use of it at `line`.
    pub(crate) fn class_bound_to(&self, name: &str, line: u32) -> Option<ClassName> {
        let module = Some(self.sheet_bound_to(name)?.to_owned());
        let name = self.bindings.get(name)?.name.clone();
        (name != DEFAULT_EXPORT && name != NAMESPACE).then_some(ClassName {
            name,
            module,
            line,
            always: true,
            is_prefix: false,
        })
    }

    /// The specifier of the sheet that `name` is imported from; empty for Vue's `$style`.
    pub(crate) fn sheet_bound_to(&self, name: &str) -> Option<&str> {
        if name == "$style" {
            return Some("");
        }
        let specifier = &self.bindings.get(name)?.specifier;
        is_stylesheet(Path::new(specifier)).then_some(specifier)
    }
}
