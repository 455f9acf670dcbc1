//! The value that a variable has in the application, and the lines that decide it.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use serde::Serialize;
use stylescope_project::{Code, Diagnostic, Location};
use stylescope_scss_index::{Definition, Member};

use super::discovery::libraries;
use super::edit_at::{location_of, open_configuration, own_line};
use super::entry::{CatalogueEntry, DeclarationKey, UrlOrigin, declaration_key};
use super::graphs::{CompileStart, ModuleGraph, module_graph};
use super::probe::values_in;
use crate::{Context, Error};

/// The entries that configure one variable in different ways and are compiled for one answer.
const MOST_COMPILES: usize = 12;

/// One place that gives a variable a value.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct VariableDefinition {
    /// What `entry` compiles it to. Without an `entry`, the expression as it is written.
    pub value: String,
    /// The entry in which this definition decides the value.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub entry: Option<String>,
    /// The file, relative to the root.
    pub file: String,
    /// The line, counted from 1.
    pub line: u32,
}

/// A variable in one compile.
#[derive(Debug, Clone)]
pub(super) struct Instance {
    pub(super) graph: Arc<ModuleGraph>,
    pub(super) member: Member,
}

/// What a variable comes to.
#[derive(Debug, Default)]
pub(super) struct VariableValue {
    pub(super) value: Option<String>,
    /// The entry whose value that is.
    pub(super) entry: Option<String>,
    pub(super) definitions: Vec<VariableDefinition>,
    pub(super) edit_at: Option<Location>,
    pub(super) diagnostics: Vec<Diagnostic>,
}

impl Instance {
    pub(super) fn all(
        graphs: &[Arc<ModuleGraph>],
        place: &DeclarationKey,
    ) -> impl Iterator<Item = Self> {
        graphs.iter().filter_map(|graph| {
            Some(Self { member: graph.variable(place)?.clone(), graph: graph.clone() })
        })
    }

    /// The value, where the index proves that it is a literal which Sass would print unchanged.
    fn literal(&self) -> Option<String> {
        let definition = self.member.decided_by();
        let expression = definition.declaration().expression()?;
        let printed = plain_string(expression).map(|text| format!("\"{text}\""));
        let printed = printed.or_else(|| is_literal(expression).then(|| expression.to_owned()))?;
        let is_settled = !self.graph.is_partial
            && !self.member.definitions().iter().any(Definition::is_conditional);
        is_settled.then_some(printed)
    }
}

/// The variable as its library leaves it: under the API entry if that loads it, else in the
/// module that imports its file, else in its own.
pub(super) fn default_instance(
    context: &Context,
    entry: &CatalogueEntry,
    tries_own_module: bool,
) -> Result<Option<Instance>, Error> {
    let api = match &entry.source {
        UrlOrigin::Library(library) => library.api.as_ref().map(|api| api.path.as_path()),
        UrlOrigin::Url(_) => None,
    };
    let own = entry.host.as_ref().unwrap_or(&entry.module).path();
    let key = entry.key();
    for path in api.into_iter().chain(tries_own_module.then_some(own)) {
        let graph = module_graph(context, CompileStart::module(path))?;
        if let Some(instance) = Instance::all(&[graph], &key).next() {
            return Ok(Some(instance));
        }
    }
    Ok(None)
}

/// An instance's value. What keeps it from being known is added to `diagnostics`.
pub(super) fn value_of(
    context: &Context,
    instance: &Instance,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<String> {
    instance.literal().or_else(|| {
        let values = values_in(context, &instance.graph, &instance.member);
        let new: Vec<_> =
            values.diagnostics.iter().filter(|it| !diagnostics.contains(it)).cloned().collect();
        diagnostics.extend(new);
        values.of(&instance.member).cloned()
    })
}

/// Evaluates the instances of one variable. The first gives the value.
pub(super) fn evaluate_instances(
    context: &Context,
    instances: &[Instance],
) -> Result<VariableValue, Error> {
    let libraries = libraries(context)?;
    let mut evaluated = VariableValue::default();
    // Entries that make the value from the same lines need only one compile.
    let mut lineages = FxHashSet::default();
    let distinct = instances.iter().filter(|instance| {
        let lineage = instance.member.lineage().into_iter();
        let places: Vec<_> =
            lineage.map(|it| declaration_key(it.path(), it.declaration())).collect();
        lineages.insert(places)
            || instance.member.definitions().iter().any(Definition::is_conditional)
    });
    for (at, instance) in distinct.enumerate() {
        if at == MOST_COMPILES {
            let message = format!(
                "More than {MOST_COMPILES} entries set this variable in ways of their own, so `definitions` is partial. Pass `entry`."
            );
            evaluated.diagnostics.push(Diagnostic::of(Code::TooManyEntries, message));
            break;
        }
        let value = value_of(context, instance, &mut evaluated.diagnostics);
        let start = &instance.graph.start;
        let entry = start.is_entry.then(|| context.view.display(&start.path));
        let decider = deciding_definition(&instance.member, value.as_deref());
        let Instance { graph, member } = instance;
        let own = decider.as_ref().and_then(|it| own_line(context, &libraries, member, it));
        let own_place = own.as_ref().map(|own| own.location.clone());
        let place = match decider {
            Some(decider) => Some(own_place.unwrap_or_else(|| location_of(context, &decider))),
            None => instance
                .member
                .definitions()
                .iter()
                .rfind(|it| it.is_conditional())
                .map(|it| location_of(context, it)),
        };
        let is_new = |value: &String| {
            let is_same = |it: &VariableDefinition| {
                it.value == *value
                    && place.as_ref().is_some_and(|at| *at.file == it.file && at.line == it.line)
            };
            !evaluated.definitions.iter().any(is_same)
        };
        if let Some((value, Location { file, line, .. })) = value.clone().filter(is_new).zip(place)
        {
            evaluated.definitions.push(VariableDefinition {
                value,
                entry: entry.clone(),
                file: file.to_string(),
                line,
            });
        }
        if at == 0 {
            (evaluated.value, evaluated.entry) = (value, entry);
            if let Some(edit) =
                own.or_else(|| open_configuration(context, &libraries, graph, member))
            {
                evaluated.edit_at = Some(edit.location);
                evaluated.diagnostics.extend(edit.note);
            }
        }
    }
    for definition in instances.iter().flat_map(|instance| instance.member.definitions()) {
        let (file, line) =
            (context.view.display(definition.path()), definition.declaration().line());
        let is_listed = evaluated.definitions.iter().any(|it| it.file == file && it.line == line);
        if !is_listed && context.view.is_file(definition.path()) {
            let value = definition.declaration().expression().unwrap_or_default().to_owned();
            evaluated.definitions.push(VariableDefinition { value, entry: None, file, line });
        }
    }
    if evaluated.definitions.len() < 2 {
        evaluated.definitions.clear();
    }
    Ok(evaluated)
}

/// The definition that gave a variable its `value`, unless a conditional one leaves that open.
pub(super) fn deciding_definition(variable: &Member, value: Option<&str>) -> Option<Definition> {
    let unconditional = variable.decided_by();
    let gives_value = |it: &Definition| value.is_some() && it.declaration().expression() == value;
    let mut rivals = variable.definitions();
    rivals.retain(|it| it.is_conditional() && !it.declaration().is_configurable());
    if rivals.is_empty() || gives_value(&unconditional) {
        return Some(unconditional);
    }
    let is_excluded = |it: &Definition| it.declaration().expression().is_some_and(is_literal);
    let winner = rivals.iter().rfind(|it| gives_value(it)).cloned();
    winner.or_else(|| (value.is_some() && rivals.iter().all(is_excluded)).then_some(unconditional))
}

/// What is inside the quotes of a string that has no escape and no interpolation.
fn plain_string(expression: &str) -> Option<&str> {
    let inside =
        ['"', '\''].into_iter().find_map(|it| expression.strip_prefix(it)?.strip_suffix(it));
    inside.filter(|text| {
        text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_. ".contains(&byte))
    })
}

/// Whether an expression is a hex colour, a word, or a short number with any unit, as Sass prints it.
fn is_literal(expression: &str) -> bool {
    let is_word = |text: &str| text.bytes().all(|byte| byte.is_ascii_lowercase());
    if let Some(digits) = expression.strip_prefix('#') {
        return [3, 6].contains(&digits.len()) && digits.bytes().all(|it| it.is_ascii_hexdigit());
    }
    let unit =
        expression.trim_start_matches(|letter: char| letter.is_ascii_digit() || letter == '.');
    let number = &expression[..expression.len() - unit.len()];
    let is_as_printed = || number.parse::<f64>().is_ok_and(|parsed| parsed.to_string() == number);
    (unit == "%" || is_word(unit)) && (number.is_empty() || (number.len() < 10 && is_as_printed()))
}
