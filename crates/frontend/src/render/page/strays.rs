//! The elements that the program makes, and that are not seen to reach the page.
//!
//! One that is handed to code that is not followed may be rendered anywhere. So may what an event's
//! handler makes. They are added under the body, inside ancestors that are not known.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxHashMap, FxHashSet};
use stylescope_project::Code;

use super::Place;
use crate::code::tree::{Function, Name};
use crate::markup::pascal_case;
use crate::render::run::{Files, Machine};
use crate::render::value::{FileId, Line, Object, ScopeId, Value};

/// The most arguments that a function which is not seen to be called gets.
const ARGUMENTS: usize = 4;

#[derive(Default)]
pub(in crate::render) struct Strays {
    /// Each with whether the project's own code let it go.
    escaped: Vec<(Value, bool)>,
    /// The lists and objects that have been searched, by address. They are kept so that no other gets it.
    searched: FxHashMap<usize, Value>,
    /// The first closure of each function with tags, by the address of its code.
    made: IndexMap<usize, Value>,
    called: FxHashSet<usize>,
    /// The functions and the files that have been added as strays.
    added: FxHashSet<usize>,
    /// The definitions whose mentions have been followed. A file's other statements have no name.
    swept: FxHashSet<(FileId, Name)>,
}

/// Calls `visit` with all in a value that could render something.
fn search(value: &Value, searched: &mut FxHashMap<usize, Value>, visit: &mut dyn FnMut(&Value)) {
    let mut is_new = |address: usize| searched.insert(address, value.clone()).is_none();
    match value {
        Value::Element(_) | Value::Function(_) | Value::Class(_) | Value::Component(_) => {
            visit(value);
        }
        Value::Repeated(item) => search(item, searched, visit),
        Value::Choice(choice) if is_new(std::rc::Rc::as_ptr(choice).addr()) => {
            for it in [&choice.1, &choice.2] {
                search(it, searched, visit);
            }
        }
        Value::Array(items) if is_new(items.as_ptr().addr()) => {
            items.iter().for_each(|it| search(it, searched, visit));
        }
        Value::Object(object) if is_new(std::rc::Rc::as_ptr(object).addr()) => {
            let values = object
                .fields
                .iter()
                .map(|it| &it.value)
                .chain(object.loose.iter().map(|(_, it)| it));
            values.chain(&object.callable).for_each(|it| search(it, searched, visit));
        }
        _ => {}
    }
}

/// Makes the elements in some props count as not yet rendered.
pub(super) fn mark_unrendered(props: &Object) {
    for field in &props.fields {
        search(&field.value, &mut FxHashMap::default(), &mut |value| {
            if let Value::Element(element) = value {
                element.is_rendered.set(false);
            }
        });
    }
}

impl Strays {
    pub(in crate::render) fn note_function(&mut self, function: &Arc<Function>, closure: &Value) {
        self.made.entry(Arc::as_ptr(function).addr()).or_insert_with(|| closure.clone());
    }

    pub(super) fn note_class(&mut self, code: usize) {
        self.called.insert(code);
    }

    pub(in crate::render) fn note_call(&mut self, function: &Arc<Function>) {
        self.called.insert(Arc::as_ptr(function).addr());
    }

    /// What some props hold that has not been rendered or called. Handlers render nothing there.
    pub(super) fn in_props(
        &self,
        props: &Object,
        files: &Files<'_>,
        file_of: impl Fn(ScopeId) -> FileId,
    ) -> Vec<Value> {
        let (mut found, mut searched) = (Vec::new(), FxHashMap::default());
        let is_handler = |key: &str| {
            key.strip_prefix("on").is_some_and(|event| event.starts_with(char::is_uppercase))
        };
        for field in props.fields.iter().filter(|it| !is_handler(&it.key)) {
            search(&field.value, &mut searched, &mut |value| {
                let is_lost = match value {
                    Value::Element(element) => !element.is_rendered.get(),
                    Value::Function(it) => {
                        files.is_own(file_of(it.scope))
                            && (&*field.key == "$slots" || it.function.has_tags)
                            && (&*field.key == "$slots"
                                || !self.called.contains(&Arc::as_ptr(&it.function).addr()))
                    }
                    _ => false,
                };
                found.extend(
                    (is_lost && !found.iter().any(|it: &Value| it.is(value)))
                        .then(|| value.clone()),
                );
            });
        }
        found
    }
}

impl Machine<'_> {
    /// Notes that code which is not followed has a value.
    pub(in crate::render) fn escape(&mut self, value: &Value) {
        let is_by_project = self.owner.as_ref().is_none_or(|it| !it.is_installed);
        let Strays { escaped, searched, .. } = &mut self.page.strays;
        search(value, searched, &mut |found| escaped.push((found.clone(), is_by_project)));
    }

    /// Calls the project's functions that the start of the application has handed on, as one may mount it.
    pub(super) fn call_starters(&mut self) {
        let functions: Vec<Value> =
            self.page.strays.escaped.iter().map(|(it, _)| it.clone()).collect();
        for function in &functions {
            let Value::Function(closure) = function else { continue };
            let file = self.file_of(closure.scope);
            if self.files.is_own(file) && self.page.plan.starts.contains(&self.files.path(file)) {
                let result = self.call_blindly(function, file);
                self.escape(&result);
            }
        }
    }

    fn call_blindly(&mut self, function: &Value, file: FileId) -> Value {
        let arguments: Vec<Value> = (0..ARGUMENTS).map(|_| self.unknown()).collect();
        self.allowing(file, |it| it.call(function, &arguments))
    }

    pub(super) fn add_stray(&mut self, stray: &Value, place: &Place) {
        self.page.is_adrift = true;
        let rendered = match stray {
            Value::Element(element) if element.is_rendered.get() => return,
            Value::Function(closure) => self.call_blindly(stray, self.file_of(closure.scope)),
            Value::Class(_) | Value::Component(_) => {
                let props = self.open_object();
                self.element(stray.clone(), props, None)
            }
            other => other.clone(),
        };
        self.expand(&rendered, place);
    }

    pub(super) fn adrift(&self, line: Line) -> Place {
        let doubt = self.doubt(
            Code::UnknownAncestors,
            "Where the application renders this is not seen, so its ancestors are unknown.",
            line,
        );
        Place::in_body().behind(doubt, None)
    }

    /// Adds all that the application may render besides what it was seen to.
    pub(super) fn add_strays(&mut self) {
        let (mut escaped, mut made) = (0, 0);
        while !self.is_cut_short {
            let strays = &self.page.strays;
            let (stray, is_wanted_anyway) =
                if let Some((mounted, container)) = self.page.mounts.pop() {
                    if container.as_deref() == Some("body") {
                        self.expand(&mounted, &Place::in_body().through_portal());
                        continue;
                    }
                    (mounted, true)
                } else if let Some((next, is_by_project)) = strays.escaped.get(escaped).cloned() {
                    escaped += 1;
                    let is_component = is_by_project && self.is_component(&next);
                    (next, is_component)
                } else if let Some((_, next)) = strays.made.get_index(made) {
                    made += 1;
                    if self.is_component(next) {
                        continue;
                    }
                    (next.clone(), false)
                } else if let Some(host) = self.unrendered_host() {
                    (host, true)
                } else if self.escape_mentions() || self.escape_lazy_modules() {
                    continue;
                } else {
                    return;
                };
            if let Some(line) = self.claim(&stray, is_wanted_anyway) {
                self.add_stray(&stray, &self.adrift(line));
            }
        }
    }

    /// Whether a value is a function that a file defines under a component's name.
    fn is_component(&self, value: &Value) -> bool {
        let Value::Function(closure) = value else { return false };
        let mut definitions = self.files[self.file_of(closure.scope)].module.definitions.iter();
        closure.owner.is_none()
            && definitions.any(|(name, it)| {
                it.lines.1 == closure.function.lines.1
                    && (name.starts_with(char::is_uppercase) || &**name == "default")
            })
    }

    /// The line of a stray that is still to be added.
    fn claim(&mut self, stray: &Value, is_wanted_anyway: bool) -> Option<Line> {
        let (code, file, line) = match stray {
            Value::Element(element) => {
                return Some(self.line_of(element)).filter(|line| {
                    is_wanted_anyway || (line.number > 0 && self.own_site(element).is_some())
                });
            }
            Value::Function(it) if it.function.has_tags => {
                (Arc::as_ptr(&it.function).addr(), self.file_of(it.scope), it.function.lines.0)
            }
            Value::Class(it) if it.0.iter().any(|field| field.value_for("render").is_some()) => {
                (it.0.as_ptr().addr(), self.file_of(it.1), 1)
            }
            Value::Component(file) => (*file, *file, 1),
            _ => return None,
        };
        let strays = &mut self.page.strays;
        (self.files.is_own(file)
            && (is_wanted_anyway || !strays.called.contains(&code))
            && strays.added.insert(code))
        .then(|| Line::new(file, line))
    }

    fn is_live(&self, file: FileId) -> bool {
        let module = &self.files[file].module;
        self.page.instantiated.contains(&file)
            || module.definitions.keys().any(|name| self.is_evaluated(file, name))
    }

    /// Lets go of what running code names and has not needed, as a handler does. Says whether there was any.
    fn escape_mentions(&mut self) -> bool {
        let before = self.page.strays.swept.len();
        for file in (0..self.files.count()).filter(|it| self.files.is_own(*it)).collect::<Vec<_>>()
        {
            let module = self.files[file].module.clone();
            let is_run =
                self.is_live(file) || (module.template.is_none() && !module.effects.is_empty());
            let definitions = module
                .definitions
                .iter()
                .filter(|(name, _)| self.is_evaluated(file, name))
                .map(|(name, it)| (name.clone(), &it.mentions));
            let mut live: Vec<_> =
                definitions.chain(is_run.then(|| (Name::default(), &module.mentions))).collect();
            live.retain(|(name, _)| self.page.strays.swept.insert((file, name.clone())));
            for name in live.into_iter().flat_map(|(_, mentions)| mentions) {
                // A tag that was not reached is in a branch that is never taken.
                let is_tag = || {
                    module.tags.iter().any(|tag| {
                        pascal_case(tag.name.split('.').next().unwrap_or_default()) == **name
                    })
                };
                if (module.imports.contains_key(name) || module.definitions.contains_key(name))
                    && !self.is_evaluated(file, name)
                    && !is_tag()
                {
                    let value = self.top_level(file, name);
                    self.escape(&value);
                }
            }
        }
        self.page.strays.swept.len() > before
    }

    /// Lets go of the exports of one module that is loaded on demand, and that nothing has needed.
    fn escape_lazy_modules(&mut self) -> bool {
        for (importer, path) in &self.page.plan.lazy {
            let (importer, file) = (
                (!importer.as_os_str().is_empty()).then(|| self.files.add(importer)),
                self.files.add(path),
            );
            let is_loaded = importer
                .is_none_or(|it| self.is_live(it) || !self.files[it].module.effects.is_empty());
            if is_loaded
                && self.files.is_own(file)
                && !self.is_live(file)
                && self.page.strays.swept.insert((file, "*".into()))
            {
                self.escape_exports(file);
                return true;
            }
        }
        false
    }

    /// Adds the components that the starting scripts export and nothing has rendered: they are a library's.
    pub(super) fn add_published(&mut self) {
        let mut files: IndexSet<FileId> =
            self.page.plan.starts.iter().map(|path| self.files.add(path)).collect();
        let (mut at, before) = (0, self.page.strays.escaped.len());
        while let Some(&file) = files.get_index(at) {
            at += 1;
            let module = self.files[file].module.clone();
            if !self.files.is_own(file) {
                continue;
            }
            files.extend(
                module.forwards.iter().filter_map(|specifier| self.files.near(file, specifier)),
            );
            for name in module.exports.keys() {
                match self.export(file, name, 0) {
                    Some(Value::Module(inner)) => _ = files.insert(inner),
                    Some(Value::Component(inner)) if self.page.instantiated.contains(&inner) => {}
                    Some(exported) => {
                        let Strays { escaped, searched, .. } = &mut self.page.strays;
                        search(&exported, searched, &mut |found| {
                            escaped.push((found.clone(), false));
                        });
                    }
                    None => {}
                }
            }
        }
        if self.page.strays.escaped.len() > before {
            self.add_strays();
        }
    }

    pub(super) fn escape_exports(&mut self, file: FileId) {
        let module = self.files[file].module.clone();
        for name in
            module.exports.keys().cloned().chain(module.template.iter().map(|_| "default".into()))
        {
            if let Some(exported) = self.export(file, &name, 0) {
                self.escape(&exported);
            }
        }
    }
}
