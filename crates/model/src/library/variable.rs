//! One Sass variable: its declaration, its value, and the line that decides it.

use std::path::PathBuf;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use stylescope_project::{Code, Diagnostic, FileKind, Location};
use stylescope_scss_index::{Definition, Kind};

use super::catalogue::{Catalogue, catalogue, catalogue_of};
use super::discovery::libraries;
use super::doc_tags::{access, deprecation};
use super::entry::{CatalogueEntry, declaration_key};
use super::graphs::application_graphs;
use super::lookup::ambiguous;
use super::usage::use_rule_for;
use super::values::{
    Instance, VariableDefinition, VariableValue, deciding_definition, default_instance,
    evaluate_instances, value_of,
};
use crate::{Context, Error, PROJECT_ORIGIN};

/// The arguments of `get_variable`.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct GetVariable {
    /// Its name, such as `$primary`.
    pub name: String,
    /// A Sass URL. Without `entry`, the value is then the module's default.
    pub module: Option<String>,
    /// The page, script or stylesheet whose value is wanted.
    pub entry: Option<String>,
}

impl GetVariable {
    /// Asks for the variable of this name, as the application compiles it.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }
}

/// All about one variable.
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Variable {
    /// Its name, with the `$`.
    pub name: String,
    /// What its declaration assigns, without `!default`.
    pub expression: String,
    /// What it compiles to. A diagnostic says why there is none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<String>,
    /// The entry whose value that is. Without one, it is the library's default.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub entry: Option<String>,
    /// Whether its declaration has `!default`.
    pub configurable: bool,
    /// The comment above it.
    pub doc: String,
    /// What SassDoc's `@deprecated` says.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deprecated: Option<String>,
    /// `private`, where SassDoc says so although Sass lets it be read.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub access: Option<&'static str>,
    /// The URL of the module that exposes it.
    pub module: String,
    /// The file that declares it.
    pub path: String,
    /// The line of its declaration.
    pub line: u32,
    /// All that gives it a value, where there are several. Those that decide come first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub definitions: Vec<VariableDefinition>,
    /// The project's own line that decides the value.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub edit_at: Option<Location>,
    /// The sources that could not be used in full.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub diagnostics: Vec<Diagnostic>,
}

/// One variable, with the value that the application compiles.
pub fn get_variable(context: &Context, args: &GetVariable) -> Result<Variable, Error> {
    let catalogue = catalogue_of(context, args.module.as_deref())?;
    let mut diagnostics = Vec::new();
    let (entry, instances) = find_variable(context, &catalogue, args, &mut diagnostics)?;
    let mut evaluated = evaluate_instances(context, &instances)?;
    if evaluated.value.is_none() && args.module.is_some() && args.entry.is_none() {
        evaluated = value_in_library(context, entry)?.unwrap_or(evaluated);
    }
    diagnostics.extend(catalogue.diagnostics_for(entry).into_iter().chain(evaluated.diagnostics));
    Diagnostic::dedup(&mut diagnostics);
    let declaration = entry.member.declaration();
    let expression = declaration.expression().unwrap_or_default().to_owned();
    Ok(Variable {
        name: entry.member.name().to_owned(),
        // Sass's own constants are in no compile.
        value: if instances.is_empty() { Some(expression.clone()) } else { evaluated.value },
        expression,
        entry: evaluated.entry,
        configurable: declaration.is_configurable(),
        doc: declaration.doc().text.clone(),
        deprecated: deprecation(declaration.doc()),
        access: access(declaration.doc()),
        module: use_rule_for(context, entry)?.url,
        path: context.view.display(entry.member.path()),
        line: declaration.line(),
        definitions: evaluated.definitions,
        edit_at: evaluated.edit_at,
        diagnostics,
    })
}

/// The default of a variable whose module compiles only after others of its library.
fn value_in_library(
    context: &Context,
    entry: &CatalogueEntry,
) -> Result<Option<VariableValue>, Error> {
    let catalogue = catalogue(context)?;
    let Some(in_library) = catalogue.twin_of(entry) else { return Ok(None) };
    let evaluated =
        evaluate_instances(context, default_instance(context, in_library, true)?.as_slice())?;
    Ok(Some(evaluated).filter(|evaluated| evaluated.value.is_some()))
}

/// The declaration that a name stands for, and its instances, the one to answer with first.
fn find_variable<'a>(
    context: &Context,
    catalogue: &'a Catalogue,
    args: &GetVariable,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<(&'a CatalogueEntry, Vec<Instance>), Error> {
    let graphs = match (&args.module, &args.entry) {
        (Some(_), None) => Arc::default(),
        (_, entry) => application_graphs(context, entry.as_deref())?,
    };
    let candidates = catalogue.candidates(Kind::Variable, &args.name)?.into_iter();
    let instances = |entry: &CatalogueEntry| Instance::all(&graphs, &entry.key()).collect();
    let mut found: Vec<(&CatalogueEntry, Vec<Instance>)> =
        candidates.map(|it| (it, instances(it))).collect();
    if let Some(entry) = &args.entry {
        if found.iter().any(|(_, instances)| !instances.is_empty()) {
            found.retain(|(_, instances)| !instances.is_empty());
        } else {
            let message = format!(
                "`{entry}` does not load this variable, so the value is its module's default."
            );
            diagnostics.push(Diagnostic::of(Code::NotLoaded, message));
        }
    }
    let entries: Vec<&CatalogueEntry> = found.iter().map(|(entry, _)| *entry).collect();
    let mut foreign = found.iter().filter(|(entry, _)| entry.origin != PROJECT_ORIGIN);
    let (entry, mut instances) = match (foreign.next(), foreign.next()) {
        (Some((entry, instances)), None)
            if found.len() == 1 || is_configured(context, instances)? =>
        {
            (*entry, instances.clone())
        }
        (Some(_), _) => return Err(ambiguous(context, &entries)),
        (None, _) => return merge_namesakes(context, found, diagnostics),
    };
    if instances.is_empty() {
        instances.extend(default_instance(context, entry, true)?);
    }
    Ok((entry, instances))
}

/// Whether the project sets a library's variable, so that its own of that name is no rival.
fn is_configured(context: &Context, instances: &[Instance]) -> Result<bool, Error> {
    let libraries = libraries(context)?;
    let mut definitions = instances.iter().flat_map(|instance| instance.member.definitions());
    Ok(definitions.any(|definition| libraries.is_own(&context.view, definition.path())))
}

/// The project's own declarations of one name as one variable, those that it compiles first.
fn merge_namesakes<'a>(
    context: &Context,
    mut found: Vec<(&'a CatalogueEntry, Vec<Instance>)>,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<(&'a CatalogueEntry, Vec<Instance>), Error> {
    found.sort_by_key(|(_, instances)| std::cmp::Reverse(instances.len()));
    for (entry, instances) in found.iter_mut().filter(|(_, instances)| instances.is_empty()) {
        instances.extend(default_instance(context, entry, true)?);
    }
    let first = found.iter().find_map(|(_, instances)| instances.first());
    let is_first = |entry: &CatalogueEntry| {
        let definitions = first.map(|first| first.member.definitions()).unwrap_or_default();
        definitions.iter().any(|it| declaration_key(it.path(), it.declaration()) == entry.key())
    };
    let described =
        first.map(|first| declaration_key(first.member.path(), first.member.declaration()));
    let entries: Vec<&CatalogueEntry> = found.iter().map(|(entry, _)| *entry).collect();
    if !entries.iter().all(|entry| is_first(entry)) && entries.len() > 1 {
        diagnostics.push(ambiguous(context, &entries).into());
    }
    let entry = entries.iter().find(|entry| Some(entry.key()) == described).or(entries.first());
    let entry = *entry.ok_or_else(|| ambiguous(context, &entries))?;
    Ok((entry, found.into_iter().flat_map(|(_, instances)| instances).collect()))
}

/// The file that decides a variable, with another expression in that place.
pub(crate) fn variable_overlay(
    context: &Context,
    name: &str,
    expression: &str,
) -> Result<(PathBuf, String), Error> {
    let catalogue = catalogue(context)?;
    let (_, instances) =
        find_variable(context, &catalogue, &GetVariable::new(name), &mut Vec::new())?;
    let edited = instances.first().and_then(|instance| {
        let variable = &instance.member;
        let has_rivals = variable.definitions().iter().any(Definition::is_conditional);
        let value = has_rivals.then(|| value_of(context, instance, &mut Vec::new())).flatten();
        let definition = deciding_definition(variable, value.as_deref())
            .unwrap_or_else(|| variable.decided_by());
        let path = Some(definition.path())
            .filter(|path| FileKind::of(path).is_sass() && context.view.is_file(path))?;
        Some((path.to_path_buf(), definition.declaration().with_expression(expression)?))
    });
    edited.ok_or_else(|| {
        let message =
            format!("No stylesheet decides `{name}`, so it cannot be set. Pass `files` instead.");
        Error::of(Code::UnsupportedCandidate, message)
    })
}
