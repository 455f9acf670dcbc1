//! All the Sass variables of an application, with their values.

use std::sync::Arc;

use stylescope_project::Diagnostic;
use stylescope_project::cache::Cache;
use stylescope_scss_index::{Kind, Member, same_name};

use super::catalogue::catalogue;
use super::entry::CatalogueEntry;
use super::graphs::application_graphs;
use super::values::{Instance, default_instance, value_of};
use crate::{Context, Error, PROJECT_ORIGIN};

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
    /// What SassDoc's `@deprecated` says.
    pub(crate) deprecated: Option<String>,
    /// As the application compiles it, else as its library does.
    pub(crate) value: Option<String>,
    /// The variables in the expression that decides it.
    pub(crate) refers_to: Vec<String>,
    /// Whether the value is that of an entry in which nothing is missing or broken.
    pub(crate) is_in_entry: bool,
}

/// All the variables with their values. Each entry and each library is compiled at most once.
pub(crate) fn sass_variables(
    context: &Context,
    entry: Option<&str>,
) -> Result<Arc<SassVariables>, Error> {
    static ALL: Cache<Option<String>, Result<Arc<SassVariables>, Error>> = Cache::new(4);
    let all = context.cached(&ALL, &entry.map(str::to_owned), |context| {
        let (catalogue, graphs) = (catalogue(context)?, application_graphs(context, entry)?);
        let (mut all, mut diagnostics) = (Vec::new(), catalogue.diagnostics.clone());
        for entry in catalogue.of_kind(Kind::Variable) {
            let instance = match Instance::all(&graphs, &entry.key()).next() {
                None => default_instance(context, entry, entry.origin == PROJECT_ORIGIN)?,
                found => found,
            };
            let Some(instance) = instance else { continue };
            let value = value_of(context, &instance, &mut diagnostics);
            all.push(SassVariable::new(context, entry, Some(&instance), value));
        }
        Ok(Arc::new(SassVariables { all, diagnostics }))
    });
    (*all).clone()
}

/// The variables called `name`, with their values, and those that refer to them, without.
/// Where none has that name, it is all of them, without values.
pub(crate) fn variables_around(
    context: &Context,
    entry: Option<&str>,
    name: &str,
) -> Result<SassVariables, Error> {
    let (catalogue, graphs) = (catalogue(context)?, application_graphs(context, entry)?);
    let is_asked = |entry: &CatalogueEntry| same_name(entry.member.name(), name);
    let is_unknown = !catalogue.of_kind(Kind::Variable).any(is_asked);
    let mut diagnostics = if is_unknown { catalogue.diagnostics.clone() } else { Vec::new() };
    let mut all = Vec::new();
    for entry in catalogue.of_kind(Kind::Variable) {
        let mut instance = Instance::all(&graphs, &entry.key()).next();
        if is_asked(entry) {
            diagnostics.extend(catalogue.diagnostics_for(entry));
            if instance.is_none() {
                instance = default_instance(context, entry, entry.origin == PROJECT_ORIGIN)?;
            }
            let Some(instance) = instance else { continue };
            let value = value_of(context, &instance, &mut diagnostics);
            all.push(SassVariable::new(context, entry, Some(&instance), value));
        } else {
            let member = instance.as_ref().map_or(&entry.member, |instance| &instance.member);
            if is_unknown || variables_in(member).any(|it| it.name() == name) {
                all.push(SassVariable::new(context, entry, instance.as_ref(), None));
            }
        }
    }
    Ok(SassVariables { all, diagnostics })
}

impl SassVariable {
    fn new(
        context: &Context,
        entry: &CatalogueEntry,
        instance: Option<&Instance>,
        value: Option<String>,
    ) -> Self {
        let member = instance.map_or(&entry.member, |instance| &instance.member);
        Self {
            name: entry.member.name().to_owned(),
            file: context.view.display(entry.member.path()),
            line: entry.member.declaration().line(),
            doc: entry.member.declaration().doc().text.clone(),
            deprecated: entry.member.declaration().doc().deprecated.clone(),
            value,
            refers_to: variables_in(member).map(|it| it.name().to_owned()).collect(),
            is_in_entry: instance.is_some_and(|it| it.graph.start.is_entry && !it.graph.is_partial),
        }
    }
}

/// The variables in the expression that decides one.
fn variables_in(variable: &Member) -> impl Iterator<Item = Member> {
    let references = variable.decided_by().references().into_iter();
    references.filter(|member| member.kind() == Kind::Variable)
}
