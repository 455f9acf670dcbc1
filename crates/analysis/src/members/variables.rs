//! `list_variables` and `search_variables`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use stylescope_model::library::{CatalogueEntry, catalogue_of};
use stylescope_model::{Context, Error};
use stylescope_scss_index::Kind;

use super::search::{SearchMembers, population, search_members};
use crate::listing::Listing;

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
    /// Whether SassDoc marks it `@deprecated`.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub deprecated: bool,
}

pub(crate) fn list_variables(
    context: &Context,
    args: &ListVariables,
) -> Result<Listing<VariableItem>, Error> {
    let catalogue = catalogue_of(context, args.module.as_deref())?;
    Ok(Listing::new(
        &population(Kind::Variable, args.module.as_deref()),
        catalogue.of_kind(Kind::Variable).map(|it| (&it.origin, variable_item(context, it))),
        args.origin.as_deref(),
        catalogue.diagnostics.clone(),
    ))
}

pub(crate) fn search_variables(
    context: &Context,
    args: &SearchMembers,
) -> Result<Listing<VariableItem>, Error> {
    search_members(context, Kind::Variable, args, variable_item)
}

pub(crate) fn variable_item(
    context: &Context,
    CatalogueEntry { member, .. }: &CatalogueEntry,
) -> VariableItem {
    let (path, line) = (context.view.display(member.path()), member.declaration().line());
    let deprecated = member.declaration().doc().deprecated.is_some();
    VariableItem { name: member.name().to_owned(), path, line, deprecated }
}
