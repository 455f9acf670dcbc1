//! All the Sass variables of an application, with their values.

use std::sync::Arc;

use stylescope_project::Diagnostic;
use stylescope_project::cache::Cache;
use stylescope_scss_index::Kind;

use super::catalogue::catalogue;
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
            let (name, line) = (entry.member.name().to_owned(), entry.member.declaration().line());
            let file = context.view.display(entry.member.path());
            let references = instance.member.decided_by().references().into_iter();
            let variables = references.filter(|member| member.kind() == Kind::Variable);
            all.push(SassVariable {
                name,
                is_in_entry: instance.graph.start.is_entry && !instance.graph.is_partial,
                file,
                line,
                doc: entry.member.declaration().doc().text.clone(),
                value: value_of(context, &instance, &mut diagnostics),
                refers_to: variables.map(|member| member.name().to_owned()).collect(),
            });
        }
        Ok(Arc::new(SassVariables { all, diagnostics }))
    });
    (*all).clone()
}
