//! Searching the Sass members of one kind.

use schemars::JsonSchema;
use serde::Deserialize;
use stylescope_model::library::{Catalogue, CatalogueEntry, catalogue_of};
use stylescope_model::{Context, Error, PROJECT_ORIGIN};
use stylescope_scss_index::Kind;

use crate::listing::Listing;
use crate::search::{SearchQuery, Standing};

/// The arguments of `search_mixins`, `search_functions` and `search_variables`.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct SearchMembers {
    /// Words to find.
    pub query: String,
    /// A Sass URL: only what `@use` of it exposes.
    pub module: Option<String>,
    /// `project`, or a package's name.
    pub origin: Option<String>,
}

pub(super) fn search_members<T>(
    context: &Context,
    kind: Kind,
    args: &SearchMembers,
    item: fn(&Context, &CatalogueEntry) -> T,
) -> Result<Listing<T>, Error> {
    let catalogue = catalogue_of(context, args.module.as_deref())?;
    let found = matching_entries(catalogue.as_ref(), kind, &args.query)?;
    Ok(Listing::ranked(
        &format!("{}, matching `{}`", population(kind, args.module.as_deref()), args.query),
        found.into_iter().map(|entry| (&entry.origin, item(context, entry))),
        args.origin.as_deref(),
        catalogue.diagnostics.clone(),
    ))
}

/// The members that match a query, best first.
fn matching_entries<'a>(
    catalogue: &'a Catalogue,
    kind: Kind,
    query: &str,
) -> Result<Vec<&'a CatalogueEntry>, Error> {
    let query = SearchQuery::new(query)?;
    let ranked = catalogue.of_kind(kind).filter_map(|entry| {
        let declaration = entry.member.declaration();
        let rank = query.rank(entry.member.name(), &[&declaration.doc().text])?;
        let standing = Standing {
            is_deprecated: declaration.doc().deprecated.is_some(),
            is_inexact: !rank.is_exact(),
            is_from_dependency: entry.origin != PROJECT_ORIGIN,
        };
        Some(((standing, declaration.doc().is_private, rank, !entry.is_api), entry))
    });
    let mut ranked: Vec<_> = ranked.collect();
    ranked.sort_by_key(|(rank, _)| *rank);
    Ok(ranked.into_iter().map(|(_, entry)| entry).collect())
}

/// What a listing counts, in words.
pub(super) fn population(kind: Kind, module: Option<&str>) -> String {
    match module {
        Some(url) => format!("{kind}s that `@use \"{url}\"` exposes"),
        None => format!("public Sass {kind}s of the project and its Sass dependencies"),
    }
}
