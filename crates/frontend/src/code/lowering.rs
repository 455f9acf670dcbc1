//! A file as it is lowered, and the state of that work.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use stylescope_project::Diagnostic;
use stylescope_project::lines::Lines;

use super::tree::{Expr, Function, Name, Pattern, Position, Statement};
use crate::markup::Dialect;
use crate::script::Excerpt;

/// One script, page or component.
#[derive(Debug, Default)]
pub(crate) struct Module {
    pub(crate) dialect: Option<Dialect>,
    /// For each local name, the specifier and the name there.
    pub(crate) imports: FxHashMap<Name, (Name, Name)>,
    /// For each export, the specifier, which is empty for this file, and the name there.
    pub(crate) exports: FxHashMap<Name, (Name, Name)>,
    /// The specifiers of `export *`.
    pub(crate) forwards: Vec<Name>,
    pub(crate) definitions: IndexMap<Name, Definition, FxBuildHasher>,
    /// The statements at its top that declare nothing.
    pub(crate) effects: Vec<Statement>,
    /// The names that those, and its template, mention.
    pub(crate) mentions: FxHashSet<Name>,
    /// For a page or a component, what renders it.
    pub(crate) template: Option<std::sync::Arc<Function>>,
    pub(crate) angular: Vec<AngularTemplate>,
    /// The custom elements that it defines, each with its class.
    pub(crate) custom_elements: Vec<(Name, Expr)>,
    pub(crate) tags: Vec<WrittenTag>,
    /// The classes that it adds to the root, or else to the body.
    pub(crate) page_classes: Vec<(bool, Expr)>,
    /// Why it could not be read.
    pub(crate) fault: Option<Diagnostic>,
}

/// A name at the top of a script.
#[derive(Debug, Default, Clone)]
pub(crate) struct Definition {
    /// Its declaration, and then the assignments to its parts. There are none if something else changes it.
    pub(crate) statements: Vec<Statement>,
    pub(crate) mentions: FxHashSet<Name>,
    pub(crate) lines: (u32, u32),
}

#[derive(Debug)]
pub(crate) struct AngularTemplate {
    pub(crate) selector: Name,
    /// The template, or its URL.
    pub(crate) template: Result<std::sync::Arc<Function>, Name>,
    /// What it gives its own element.
    pub(crate) host: Expr,
}

/// Where a tag is.
#[derive(Debug, Clone)]
pub(crate) struct WrittenTag {
    pub(crate) name: Name,
    pub(crate) start: Position,
    /// The end of its element.
    pub(crate) end: Position,
}

/// The variables of a function that is being lowered.
#[derive(Default)]
pub(super) struct Frame {
    declared: FxHashSet<Name>,
    changed: FxHashSet<Name>,
    pub(super) reassigned: Vec<Name>,
    /// Those that an inner function changes.
    pub(super) changed_later: FxHashSet<Name>,
    pub(super) has_tags: bool,
}

pub(super) struct Lowering<'t> {
    pub(super) text: &'t str,
    pub(super) lines: &'t Lines,
    /// The script or the expression that is being read.
    pub(super) excerpt: Excerpt<'t>,
    pub(super) module: Module,
    pub(super) frames: Vec<Frame>,
    pub(super) mentions: FxHashSet<Name>,
    /// What some names stand for: the markup inside an Astro expression.
    pub(super) stand_ins: FxHashMap<String, Expr>,
    /// The props that each local type declares, as `defineProps` takes them.
    pub(super) types: FxHashMap<String, Vec<super::tree::Field>>,
    names: FxHashSet<Name>,
}

impl<'t> Lowering<'t> {
    pub(super) fn new(text: &'t str, lines: &'t Lines, dialect: Option<Dialect>) -> Self {
        let (mentions, stand_ins, types, names) = Default::default();
        let (module, excerpt) =
            (Module { dialect, ..Module::default() }, Excerpt::whole(text, lines));
        Self {
            text,
            lines,
            excerpt,
            module,
            frames: vec![Frame::default()],
            mentions,
            stand_ins,
            types,
            names,
        }
    }

    pub(super) fn name(&mut self, text: &str) -> Name {
        self.names.get(text).cloned().unwrap_or_else(|| {
            let name = Name::from(text);
            self.names.insert(name.clone());
            name
        })
    }

    pub(super) fn position(&self, offset: usize) -> Position {
        let before = self.text.get(..offset).unwrap_or_default();
        // A minified line would cost its whole length for each tag.
        let line = before.chars().rev().take(4096).take_while(|it| *it != '\n');
        (self.lines.line_of(offset), u32::try_from(line.count() + 1).unwrap_or(u32::MAX))
    }

    pub(super) fn frame(&mut self) -> &mut Frame {
        let last = self.frames.len() - 1;
        &mut self.frames[last]
    }

    pub(super) fn declare(&mut self, pattern: &Pattern) {
        pattern.each_name(&mut |name| _ = self.frame().declared.insert(name.clone()));
    }

    pub(super) fn note_change(&mut self, name: &Name) {
        self.frame().changed.insert(name.clone());
    }

    /// Notes a tag, and gives its start.
    pub(super) fn note_tag(&mut self, name: &Name, extent: std::ops::Range<usize>) -> Position {
        let (start, end) = (self.position(extent.start), self.position(extent.end));
        self.frame().has_tags = true;
        self.module.tags.push(WrittenTag { name: name.clone(), start, end });
        start
    }

    /// Lowers a function. One that `is_inline` is called where it is written, as that of `forEach` is.
    pub(super) fn function_of(
        &mut self,
        is_inline: bool,
        lower: impl FnOnce(&mut Self) -> Function,
    ) -> Function {
        self.frames.push(Frame::default());
        let function = lower(self);
        function.parameters.iter().for_each(|pattern| self.declare(pattern));
        let Frame { mut declared, changed, reassigned, changed_later, has_tags } =
            self.frames.pop().unwrap_or_default();
        declared.extend(function.rest.clone());
        let changes: Vec<Name> = changed.difference(&declared).cloned().collect();
        let outer = self.frame();
        outer.has_tags |= has_tags;
        outer.reassigned.extend(reassigned.iter().filter(|it| !declared.contains(*it)).cloned());
        outer.changed_later.extend(changed_later.difference(&declared).cloned());
        if is_inline { &mut outer.changed } else { &mut outer.changed_later }
            .extend(changes.iter().cloned());
        Function {
            volatile: changed_later.intersection(&declared).cloned().collect(),
            changes,
            reassigns: reassigned,
            has_tags,
            ..function
        }
    }
}
