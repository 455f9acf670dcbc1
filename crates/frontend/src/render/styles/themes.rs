//! The theme objects that providers are given, and the lines that read their values.

use std::collections::BTreeSet;
use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use stylescope_project::Location;
use stylescope_project::limits::MAX_DEPTH;

use crate::code::tree::Name;
use crate::render::run::Machine;
use crate::render::value::{Line, Object, Value};

/// A theme that is an object in a script.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct ThemeObject {
    /// Its variable's or its colour scheme's name.
    pub name: String,
    /// Its strings and numbers.
    pub values: Vec<ThemeValue>,
}

/// One value of a [`ThemeObject`].
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct ThemeValue {
    /// Its path: `colors.accent`.
    pub name: String,
    /// Its text, unless that is made at run time.
    pub value: Option<String>,
    /// Where its key is written.
    pub source: Location,
    /// The project's lines that are seen to read it.
    pub uses: Vec<Location>,
}

#[derive(Default)]
pub(in crate::render) struct ThemeObjects {
    /// Each by its address, with its name. The first is the default.
    noted: IndexMap<usize, (Rc<Object>, Option<Name>)>,
    /// The lines that read each field, by its own line and key.
    reads: FxHashMap<(Line, Name), BTreeSet<(u32, u32)>>,
}

impl Machine<'_> {
    pub(super) fn note_theme(&mut self, theme: &Value, name: &Value) {
        match theme {
            Value::Choice(choice) => {
                let sides =
                    if choice.0.stands() { [&choice.1, &choice.2] } else { [&choice.2, &choice.1] };
                for side in sides {
                    self.note_theme(side, name);
                }
            }
            Value::Object(object) => {
                let name =
                    name.constant().filter(|_| name.is_text()).or_else(|| self.name_of(theme));
                self.made
                    .themes
                    .noted
                    .entry(Rc::as_ptr(object).addr())
                    .or_insert((object.clone(), name));
            }
            _ => {}
        }
    }

    /// Notes that a `key` which is written at a `line` is read from a value.
    pub(in crate::render) fn note_theme_read(&mut self, value: &Value, key: &Name, line: Line) {
        if !self.page.plan.graph.makes_styles || !self.files.is_own(line.file as usize) {
            return;
        }
        for object in value
            .leaves()
            .filter_map(|it| if let Value::Object(object) = it { Some(object) } else { None })
        {
            if let Some(field) = object.fields.iter().rfind(|it| it.key == *key && it.line != line)
            {
                self.made
                    .themes
                    .reads
                    .entry((field.line, key.clone()))
                    .or_default()
                    .insert((line.file, line.number));
            }
        }
    }

    /// The themes, each once.
    pub(in crate::render) fn theme_objects(&self) -> Vec<ThemeObject> {
        let mut themes: Vec<ThemeObject> = Vec::new();
        for (object, name) in self.made.themes.noted.values() {
            let mut values = Vec::new();
            self.add_theme_values(
                &Value::Object(object.clone()),
                &mut Vec::new(),
                Line::default(),
                &mut values,
            );
            let texts = |values: &[ThemeValue]| {
                values.iter().map(|it| (it.name.clone(), it.value.clone())).collect::<Vec<_>>()
            };
            if !values.is_empty() && themes.iter().all(|it| texts(&it.values) != texts(&values)) {
                let name = name.as_deref().filter(|name| themes.iter().all(|it| it.name != *name));
                themes.push(ThemeObject {
                    name: name.map_or_else(|| format!("theme-{}", themes.len() + 1), str::to_owned),
                    values,
                });
            }
        }
        themes
    }

    fn add_theme_values(
        &self,
        value: &Value,
        path: &mut Vec<Name>,
        line: Line,
        values: &mut Vec<ThemeValue>,
    ) {
        let parts: Vec<(Name, Line, &Value)> = match value {
            _ if path.len() > MAX_DEPTH => return,
            Value::Choice(choice) => {
                return self.add_theme_values(
                    if choice.0.stands() { &choice.1 } else { &choice.2 },
                    path,
                    line,
                    values,
                );
            }
            Value::Object(object) if object.callable.is_none() => {
                object.fields.iter().map(|it| (it.key.clone(), it.line, &it.value)).collect()
            }
            Value::Array(items) => items
                .iter()
                .enumerate()
                .map(|(at, item)| (at.to_string().into(), line, item))
                .collect(),
            _ => {
                let is_own_unknown =
                    matches!(value, Value::Unknown(_)) && self.files.is_own(line.file as usize);
                let Some(key) = path.last().filter(|_| {
                    line.number > 0
                        && (value.is_text() || is_own_unknown || matches!(value, Value::Number(_)))
                }) else {
                    return;
                };
                let reads = self.made.themes.reads.get(&(line, key.clone())).into_iter().flatten();
                let uses =
                    reads.map(|&(file, number)| self.location(Line { file, number })).collect();
                return values.push(ThemeValue {
                    name: path.join("."),
                    value: value.constant().map(|it| it.to_string()),
                    source: self.location(line),
                    uses,
                });
            }
        };
        for (key, line, part) in parts {
            path.push(key);
            self.add_theme_values(part, path, line, values);
            path.pop();
        }
    }
}
