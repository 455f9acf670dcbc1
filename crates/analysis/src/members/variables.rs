//! `list_`, `get_` and `search_` for Sass variables, and all of them with their values.

use std::path::PathBuf;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use stylescope_project::cache::Cache;
use stylescope_project::{Code, Diagnostic, FileKind, Location};
use stylescope_scss_index::{Definition, Kind};

use super::callables::{access, deprecation};
use super::catalogue::place;
use super::lookup::counted;
use super::values::{Instance, Outcome, decider};
use super::{Catalogue, Entry, SearchMembers, VariableDefinition};
use crate::{Error, Listing, PROJECT_ORIGIN, Snapshot};

/// The arguments of `list_variables`.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ListVariables {
    /// A Sass URL: only what `@use` of it exposes.
    pub module: Option<String>,
    /// `project`, or a package's name.
    pub origin: Option<String>,
}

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

/// A variable in a list.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct VariableItem {
    /// Its name, with the `$`.
    pub name: String,
    /// The file that declares it.
    pub path: String,
    /// The line of its declaration.
    pub line: u32,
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

/// Every variable that the application, or a library's API entry, loads.
#[derive(Debug, Default)]
pub(crate) struct SassVariables {
    pub(crate) all: Vec<SassVariable>,
    pub(crate) diagnostics: Vec<Diagnostic>,
}

#[derive(Debug, Clone)]
pub(crate) struct SassVariable {
    pub(crate) name: String,
    pub(crate) file: String,
    pub(crate) line: u32,
    pub(crate) doc: String,
    /// As the application compiles it, else as its library does.
    pub(crate) value: Option<String>,
    /// The variables in the expression that decides it.
    pub(crate) refers_to: Vec<String>,
    /// Whether the value is that of an entry in which nothing is missing or broken.
    pub(crate) is_in_entry: bool,
}

impl Snapshot {
    /// The public variables of the project and its Sass dependencies, or of one module.
    pub fn list_variables(&self, args: &ListVariables) -> Result<Listing<VariableItem>, Error> {
        let catalogue = self.catalogue_of(args.module.as_deref())?;
        Ok(Listing::new(
            &counted(Kind::Variable, args.module.as_deref()),
            catalogue.of_kind(Kind::Variable).map(|it| (&it.origin, self.variable_item(it))),
            args.origin.as_deref(),
            catalogue.diagnostics.clone(),
        ))
    }

    /// The variables whose name or doc has every word of the query, best first.
    pub fn search_variables(&self, args: &SearchMembers) -> Result<Listing<VariableItem>, Error> {
        self.search_members(Kind::Variable, args, Self::variable_item)
    }

    /// One variable, with the value that the application compiles.
    pub fn get_variable(&self, args: &GetVariable) -> Result<Variable, Error> {
        let catalogue = self.catalogue_of(args.module.as_deref())?;
        let mut diagnostics = Vec::new();
        let (entry, instances) = self.find_variable(&catalogue, args, &mut diagnostics)?;
        let mut outcome = self.outcome(&instances)?;
        if outcome.value.is_none() && args.module.is_some() && args.entry.is_none() {
            outcome = self.outcome_in_library(entry)?.unwrap_or(outcome);
        }
        diagnostics.extend(catalogue.diagnostics_for(entry).into_iter().chain(outcome.diagnostics));
        Diagnostic::dedup(&mut diagnostics);
        let declaration = entry.member.declaration();
        let expression = declaration.expression().unwrap_or_default().to_owned();
        Ok(Variable {
            name: entry.member.name().to_owned(),
            // Sass's own constants are in no compile.
            value: if instances.is_empty() { Some(expression.clone()) } else { outcome.value },
            expression,
            entry: outcome.entry,
            configurable: declaration.is_configurable(),
            doc: declaration.doc().text.clone(),
            deprecated: deprecation(declaration.doc()),
            access: access(declaration.doc()),
            module: self.load_for(entry)?.url,
            path: self.view.display(entry.member.path()),
            line: declaration.line(),
            definitions: outcome.definitions,
            edit_at: outcome.edit_at,
            diagnostics,
        })
    }

    /// The default of a variable whose module compiles only after others of its library.
    fn outcome_in_library(&self, entry: &Entry) -> Result<Option<Outcome>, Error> {
        let catalogue = self.catalogue()?;
        let Some(in_library) = catalogue.twin_of(entry) else { return Ok(None) };
        let outcome = self.outcome(self.default_instance(in_library, true)?.as_slice())?;
        Ok(Some(outcome).filter(|outcome| outcome.value.is_some()))
    }

    fn variable_item(&self, Entry { member, .. }: &Entry) -> VariableItem {
        let (path, line) = (self.view.display(member.path()), member.declaration().line());
        VariableItem { name: member.name().to_owned(), path, line }
    }

    /// The declaration that a name stands for, and its instances, the one to answer with first.
    fn find_variable<'a>(
        &self,
        catalogue: &'a Catalogue,
        args: &GetVariable,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Result<(&'a Entry, Vec<Instance>), Error> {
        let contexts = match (&args.module, &args.entry) {
            (Some(_), None) => Arc::default(),
            (_, entry) => self.application_contexts(entry.as_deref())?,
        };
        let candidates = catalogue.candidates(Kind::Variable, &args.name)?.into_iter();
        let instances = |entry: &Entry| Instance::all(&contexts, &entry.place()).collect();
        let mut found: Vec<(&Entry, Vec<Instance>)> =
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
        let entries: Vec<&Entry> = found.iter().map(|(entry, _)| *entry).collect();
        let mut foreign = found.iter().filter(|(entry, _)| entry.origin != PROJECT_ORIGIN);
        let (entry, mut instances) = match (foreign.next(), foreign.next()) {
            (Some((entry, instances)), None)
                if found.len() == 1 || self.is_configured(instances)? =>
            {
                (*entry, instances.clone())
            }
            (Some(_), _) => return Err(self.ambiguous(&entries)),
            (None, _) => return self.merge(found, diagnostics),
        };
        if instances.is_empty() {
            instances.extend(self.default_instance(entry, true)?);
        }
        Ok((entry, instances))
    }

    /// Whether the project sets a library's variable, so that its own of that name is no rival.
    fn is_configured(&self, instances: &[Instance]) -> Result<bool, Error> {
        let libraries = self.libraries()?;
        let mut definitions = instances.iter().flat_map(|instance| instance.member.definitions());
        Ok(definitions.any(|definition| libraries.is_own(&self.view, definition.path())))
    }

    /// The project's own declarations of one name as one variable, those that it compiles first.
    fn merge<'a>(
        &self,
        mut found: Vec<(&'a Entry, Vec<Instance>)>,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Result<(&'a Entry, Vec<Instance>), Error> {
        found.sort_by_key(|(_, instances)| std::cmp::Reverse(instances.len()));
        for (entry, instances) in found.iter_mut().filter(|(_, instances)| instances.is_empty()) {
            instances.extend(self.default_instance(entry, true)?);
        }
        let first = found.iter().find_map(|(_, instances)| instances.first());
        let is_first = |entry: &Entry| {
            let definitions = first.map(|first| first.member.definitions()).unwrap_or_default();
            definitions.iter().any(|it| place(it.path(), it.declaration()) == entry.place())
        };
        let described = first.map(|first| place(first.member.path(), first.member.declaration()));
        let entries: Vec<&Entry> = found.iter().map(|(entry, _)| *entry).collect();
        if !entries.iter().all(|entry| is_first(entry)) && entries.len() > 1 {
            diagnostics.push(self.ambiguous(&entries).into());
        }
        let entry =
            entries.iter().find(|entry| Some(entry.place()) == described).or(entries.first());
        let entry = *entry.ok_or_else(|| self.ambiguous(&entries))?;
        Ok((entry, found.into_iter().flat_map(|(_, instances)| instances).collect()))
    }

    /// All the variables with their values. Each entry and each library is compiled at most once.
    pub(crate) fn sass_variables(&self, entry: Option<&str>) -> Result<Arc<SassVariables>, Error> {
        static ALL: Cache<Option<String>, Result<Arc<SassVariables>, Error>> = Cache::new(4);
        let all = self.cached(&ALL, &entry.map(str::to_owned), |snapshot| {
            let (catalogue, contexts) =
                (snapshot.catalogue()?, snapshot.application_contexts(entry)?);
            let (mut all, mut diagnostics) = (Vec::new(), catalogue.diagnostics.clone());
            for entry in catalogue.of_kind(Kind::Variable) {
                let instance = match Instance::all(&contexts, &entry.place()).next() {
                    None => snapshot.default_instance(entry, entry.origin == PROJECT_ORIGIN)?,
                    found => found,
                };
                let Some(instance) = instance else { continue };
                let VariableItem { name, path: file, line } = snapshot.variable_item(entry);
                let references = instance.member.decided_by().references().into_iter();
                let variables = references.filter(|member| member.kind() == Kind::Variable);
                all.push(SassVariable {
                    name,
                    is_in_entry: instance.context.start.is_entry && !instance.context.is_partial,
                    file,
                    line,
                    doc: entry.member.declaration().doc().text.clone(),
                    value: snapshot.value_of(&instance, &mut diagnostics),
                    refers_to: variables.map(|member| member.name().to_owned()).collect(),
                });
            }
            Ok(Arc::new(SassVariables { all, diagnostics }))
        });
        (*all).clone()
    }

    /// The file that decides a variable, with another expression in that place.
    pub(crate) fn variable_overlay(
        &self,
        name: &str,
        expression: &str,
    ) -> Result<(PathBuf, String), Error> {
        let catalogue = self.catalogue()?;
        let (_, instances) =
            self.find_variable(&catalogue, &GetVariable::new(name), &mut Vec::new())?;
        let edited = instances.first().and_then(|instance| {
            let variable = &instance.member;
            let has_rivals = variable.definitions().iter().any(Definition::is_conditional);
            let value = has_rivals.then(|| self.value_of(instance, &mut Vec::new())).flatten();
            let definition =
                decider(variable, value.as_deref()).unwrap_or_else(|| variable.decided_by());
            let path = Some(definition.path())
                .filter(|path| FileKind::of(path).is_sass() && self.view.is_file(path))?;
            Some((path.to_path_buf(), definition.declaration().with_expression(expression)?))
        });
        edited.ok_or_else(|| {
            let message = format!(
                "No stylesheet decides `{name}`, so it cannot be set. Pass `files` instead."
            );
            Error::of(Code::UnsupportedCandidate, message)
        })
    }
}
