//! A parsed stylesheet: its rules in order, each with its text and its lines.

mod at_rule;
mod declaration;
mod digest;
mod group;
mod parse;

use std::fmt;
use std::sync::{Arc, OnceLock};

use stylescope_project::{Diagnostic, Location};

pub use declaration::Declaration;
pub use digest::Digest;
pub(crate) use group::{Group, GroupKind, Scope, hold_for_the_page, media_of, open_media};
pub use parse::excerpt;

use crate::condition::{self, Environment, Truth};
use crate::selector::{List, Marking, Scoping, Selector};
use crate::value::Syntax;

/// A stylesheet, read as a browser reads it: what cannot be parsed is left out, with a diagnostic.
#[derive(Debug, Clone, Default)]
pub struct Sheet {
    name: Arc<str>,
    pub(crate) rules: Vec<Rule>,
    pub(crate) layers: Vec<LayerMention>,
    pub(crate) registrations: Vec<Registration>,
    pub(crate) scoping: Option<Scoping>,
    imports: Vec<Import>,
    keyframes: Vec<Keyframes>,
    local_classes: Vec<String>,
    diagnostics: Vec<Diagnostic>,
    faults: Vec<Diagnostic>,
    digest: OnceLock<Digest>,
    /// Whether it sets no token and, alone, names no theme.
    pub(crate) is_themeless: OnceLock<bool>,
}

/// How to read a sheet.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct ParseOptions<'a> {
    /// What confines the sheet to one component.
    pub scoping: Option<Scoping>,
    /// How its build departs from the usual marks of that scope.
    #[doc(hidden)]
    pub marking: Marking,
    /// For CSS that was compiled or embedded: where each of its lines comes from.
    pub origin: Option<&'a dyn Fn(u32) -> Option<Location>>,
}

/// Selectors and the declarations that they share. Nesting is flattened: a nested rule, and the
/// declarations that follow one, are rules of their own.
#[derive(Debug, Clone)]
pub struct Rule {
    pub(crate) selectors: List,
    pub(crate) declarations: Vec<Declaration>,
    /// The innermost at-rule around it.
    pub(crate) group: Option<Arc<Group>>,
    /// An index into the sheet's layers.
    pub(crate) layer: Option<usize>,
    source: Location,
}

/// An `@import` rule that takes effect.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Import {
    /// The URL, as written.
    pub url: String,
    /// Where the rule is.
    pub source: Location,
    pub(crate) group: Option<Arc<Group>>,
    pub(crate) layer: Option<usize>,
    /// How many of the sheet's layers are mentioned before the imported ones.
    pub(crate) layers_before: usize,
}

/// A `@keyframes` rule.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Keyframes {
    /// The name that `animation-name` refers to.
    pub name: String,
    /// Where the rule starts.
    pub source: Location,
    /// The text between its braces.
    #[doc(hidden)]
    pub body: Box<str>,
}

/// One mention of a layer. The first that applies gives the layer its place.
#[derive(Debug, Clone)]
pub(crate) struct LayerMention {
    /// An earlier mention.
    pub(crate) parent: Option<usize>,
    /// Nothing for an anonymous layer.
    pub(crate) name: Option<Arc<str>>,
    pub(crate) group: Option<Arc<Group>>,
}

/// A valid `@property` rule.
#[derive(Debug, Clone)]
pub(crate) struct Registration {
    pub(crate) name: Arc<str>,
    pub(crate) syntax: Arc<Syntax>,
    pub(crate) inherits: bool,
    pub(crate) initial: Option<String>,
    /// The innermost at-rule around it.
    pub(crate) group: Option<Arc<Group>>,
    /// An index into the sheet's layers.
    pub(crate) layer: Option<usize>,
    pub(crate) source: Location,
}

impl Sheet {
    /// Parses CSS. `name` is the file that answers give as its source.
    pub fn parse(name: &str, css: &str) -> Self {
        Self::parse_with(name, css, &ParseOptions::default())
    }

    /// Parses CSS that is scoped, compiled or embedded.
    pub fn parse_with(name: &str, css: &str, options: &ParseOptions<'_>) -> Self {
        parse::sheet(name, css, options)
    }

    /// The name that it was parsed under.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The rules that declare something, in order. Tailwind's `@theme` is a `:root` rule.
    pub fn rules(&self) -> &[Rule] {
        &self.rules
    }

    /// The sheets that it loads, in order.
    pub fn imports(&self) -> &[Import] {
        &self.imports
    }

    /// Its animations, in order.
    pub fn keyframes(&self) -> &[Keyframes] {
        &self.keyframes
    }

    /// The classes that it defines as a CSS Module, sorted.
    #[doc(hidden)]
    pub fn local_classes(&self) -> &[String] {
        &self.local_classes
    }

    /// What confines it to one component.
    pub fn scoping(&self) -> Option<&Scoping> {
        self.scoping.as_ref()
    }

    /// All that a browser drops as malformed, of which the diagnostics have only the first few.
    #[doc(hidden)]
    pub fn faults(&self) -> &[Diagnostic] {
        &self.faults
    }

    /// The custom properties that its `@property` rules register.
    #[doc(hidden)]
    pub fn registered(&self) -> impl Iterator<Item = &str> {
        self.registrations.iter().map(|it| &*it.name)
    }

    /// What it has, at a glance.
    #[doc(hidden)]
    pub fn digest(&self) -> Digest {
        *self.digest.get_or_init(|| Digest::of(self))
    }

    /// Replaces the declaration at an `index` of a `rule`, or adds one just past its end.
    pub(crate) fn with_declaration(
        &self,
        rule: usize,
        index: usize,
        declaration: Declaration,
    ) -> Self {
        let mut sheet =
            Self { digest: OnceLock::new(), is_themeless: OnceLock::new(), ..self.clone() };
        let declarations = &mut sheet.rules[rule].declarations;
        match declarations.get_mut(index) {
            Some(replaced) => *replaced = declaration,
            None => declarations.push(declaration),
        }
        sheet
    }

    /// What was left out.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }
}

impl Import {
    /// Whether it has no layer and no condition.
    #[doc(hidden)]
    pub fn is_plain(&self) -> bool {
        self.group.is_none() && self.layer.is_none()
    }
}

impl Rule {
    /// The members of its selector list.
    pub fn selectors(&self) -> &[Selector] {
        &self.selectors
    }

    /// Its declarations, in order, whether or not a browser keeps them.
    pub fn declarations(&self) -> &[Declaration] {
        &self.declarations
    }

    /// Where its selectors start.
    pub fn source(&self) -> &Location {
        &self.source
    }

    /// The at-rules around it but for `@layer`, outermost first: `@media (width > 40em)`.
    pub fn conditions(&self) -> Vec<String> {
        let mut texts: Vec<String> = self.groups().map(|group| group.text.clone()).collect();
        texts.reverse();
        texts
    }

    /// Whether its conditions hold. Those that depend on the element, such as `@container`, are unknown.
    pub fn applies_in(&self, environment: &Environment) -> Truth {
        self.groups().fold(
            condition::evaluate_all(&media_of(self.groups()), environment),
            |truth, group| match group.kind {
                GroupKind::Media(_) | GroupKind::Supports(true) => truth,
                GroupKind::Supports(false) => Truth::False,
                GroupKind::Container
                | GroupKind::Loading
                | GroupKind::StartingStyle
                | GroupKind::Scope(_) => truth & Truth::Unknown,
            },
        )
    }

    /// The at-rules around it, innermost first.
    pub(crate) fn groups(&self) -> impl Iterator<Item = &Group> + Clone {
        Group::outward(self.group.as_deref())
    }
}

impl fmt::Debug for ParseOptions<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ParseOptions").field("scoping", &self.scoping).finish_non_exhaustive()
    }
}
