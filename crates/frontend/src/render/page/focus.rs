//! Rendering one component otherwise than the application does, as a question asks.

use std::rc::Rc;

use indexmap::IndexSet;

use super::Page;
use crate::code::tree::Name;
use crate::render::Focus;
use crate::render::run::Machine;
use crate::render::value::{Field, FileId, Line, Object, Origin, Value};

/// Marks the props that the question gives.
const ASKED: Line = Line { file: u32::MAX, number: 0 };

/// A [`Focus`], and what has been seen of its component.
pub(in crate::render) struct Focused {
    file: FileId,
    line: u32,
    props: Vec<Field>,
    opens_props: bool,
    /// The props that the component was last given.
    given: Option<Rc<Object>>,
    /// The names that it has read from those.
    pub(in crate::render) read: IndexSet<Name>,
    /// Those of the question's props that any component has read.
    pub(in crate::render) used: IndexSet<Name>,
}

fn value_of(json: &serde_json::Value) -> Value {
    match json {
        serde_json::Value::Null => Value::Null,
        serde_json::Value::Bool(holds) => Value::Bool(*holds),
        serde_json::Value::Number(number) => Value::Number(number.as_f64().unwrap_or_default()),
        serde_json::Value::String(text) => Value::text(text),
        serde_json::Value::Array(items) => Value::list(items.iter().map(value_of)),
        serde_json::Value::Object(fields) => {
            Object::of(fields.iter().map(|(key, value)| (key.as_str(), value_of(value)))).into()
        }
    }
}

impl Focused {
    pub(in crate::render) fn new(file: FileId, focus: &Focus) -> Self {
        let props = focus.props.iter().map(|(key, value)| Field {
            key: key.as_str().into(),
            line: ASKED,
            value: value_of(value),
        });
        Self {
            file,
            line: focus.line,
            props: props.collect(),
            opens_props: focus.opens_props,
            given: None,
            read: IndexSet::new(),
            used: IndexSet::new(),
        }
    }
}

impl Page<'_> {
    pub(in crate::render) fn note_read(&mut self, object: &Object, key: &str) {
        let Some(focused) = &mut self.focused else { return };
        if focused.given.as_deref().is_some_and(|given| std::ptr::eq(given, object))
            && !key.starts_with('$')
        {
            focused.read.insert(key.into());
        }
        if object.fields.iter().any(|field| field.line == ASKED && *field.key == *key) {
            focused.used.insert(key.into());
        }
    }
}

impl Machine<'_> {
    /// The props that a component of some `file` gets for the `given` ones.
    pub(super) fn focused_props(
        &mut self,
        kind: &Value,
        file: FileId,
        mut given: Object,
    ) -> Rc<Object> {
        let holds_line = |line: u32| match kind {
            Value::Function(closure) => {
                (closure.function.lines.0..=closure.function.lines.1).contains(&line)
            }
            _ => true,
        };
        let Some(mut focused) =
            self.page.focused.take_if(|it| it.file == file && holds_line(it.line))
        else {
            return Rc::new(given);
        };
        if focused.opens_props {
            given.fields.retain(|field| matches!(&*field.key, "$scopes" | "class" | "className"));
            given.rest = Some(self.new_unknown(Origin::OpenProps, None));
        }
        focused.props.iter().for_each(|field| given.put(field.clone()));
        let given = focused.given.insert(Rc::new(given)).clone();
        self.page.focused = Some(focused);
        given
    }

    /// Renders what holds the line in focus, if the application has not.
    pub(super) fn add_focused(&mut self) {
        let Some(&Focused { file, line, given: None, .. }) = self.page.focused.as_ref() else {
            return;
        };
        let module = self.files[file].module.clone();
        let holder =
            module.definitions.iter().find(|(_, it)| (it.lines.0..=it.lines.1).contains(&line));
        let value = holder.map_or(Value::Component(file), |(name, _)| self.top_level(file, name));
        if matches!(value, Value::Function(_) | Value::Class(_) | Value::Component(_))
            || matches!(&value, Value::Object(it) if it.callable.is_some())
        {
            let props = Object {
                rest: Some(self.new_unknown(Origin::OpenProps, None)),
                ..Object::default()
            };
            let element = self.element(value, props, None);
            self.add_stray(&element, &self.adrift(Line::new(file, line)));
        } else {
            self.escape(&value);
        }
        self.add_strays();
    }
}
