//! `list_themes`, `get_theme` and `search_themes`.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use stylescope_model::themes::{
    Candidate, Family, ThemeFormat, ThemeItem, TokenModel, abridge, token_model,
};
use stylescope_model::{Context, Error};
use stylescope_project::Diagnostic;

use crate::listing::Listing;
use crate::search::SearchQuery;

/// The arguments of [`Snapshot::list_themes`](crate::Snapshot::list_themes).
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ListThemes {
    /// `project`, or a package's name.
    pub origin: Option<String>,
}

/// The arguments of [`Snapshot::get_theme`](crate::Snapshot::get_theme).
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct GetTheme {
    /// The theme's name, such as `dark`, `sea+dark` or `default`.
    pub name: String,
    /// Adds `text`: all its values as a file.
    pub format: Option<ThemeFormat>,
    /// An edit, after which the theme is read.
    #[serde(flatten)]
    pub candidate: Candidate,
}

/// The arguments of [`Snapshot::search_themes`](crate::Snapshot::search_themes).
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct SearchThemes {
    /// Words to look for.
    pub query: String,
    /// `project`, or a package's name.
    pub origin: Option<String>,
}

/// One theme.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct ThemeDetail {
    /// What a list says of it.
    #[serde(flatten)]
    pub item: ThemeItem,
    /// What its own block or files set, with `light-dark()` kept.
    pub tokens: IndexMap<String, Option<String>>,
    /// With `format`, all the values that it has, as a file that reads back to the same.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    /// With `format`, the tokens that a contract requires and that `text` lacks.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub missing: Vec<String>,
    /// Whether a broken source is represented by its last good tokens.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub stale: bool,
    /// The sources that could not be used in full.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub diagnostics: Vec<Diagnostic>,
}

pub(crate) fn list_themes(
    context: &Context,
    args: &ListThemes,
) -> Result<Listing<ThemeItem>, Error> {
    let model = token_model(context)?;
    Ok(theme_listing(&model, "themes", model.theme_items(), args.origin.as_deref()))
}

pub(crate) fn search_themes(
    context: &Context,
    args: &SearchThemes,
) -> Result<Listing<ThemeItem>, Error> {
    let model = token_model(context)?;
    let query = SearchQuery::new(&args.query)?;
    let rank = |item: ThemeItem| {
        let file = item.path.rsplit('/').next().unwrap_or_default();
        Some((query.rank(&item.name, &[&item.description, file])?, item))
    };
    let mut ranked: Vec<_> = model.theme_items().into_iter().filter_map(rank).collect();
    ranked.sort_by_key(|(rank, _)| *rank);
    let items = ranked.into_iter().map(|(_, item)| item).collect();
    let counted = format!("themes matching `{}`", args.query);
    Ok(theme_listing(&model, &counted, items, args.origin.as_deref()))
}

pub(crate) fn get_theme(context: &Context, args: &GetTheme) -> Result<ThemeDetail, Error> {
    let model = TokenModel::of_candidate(context, &args.candidate)?;
    let (item, tokens) = model.theme_or_combination(&args.name)?;
    let exported = args.format.map(|format| model.export(&args.name, format)).transpose()?;
    let mut diagnostics = model.diagnostics();
    let (text, missing) = exported.map(|it| (Some(it.text), it.missing)).unwrap_or_default();
    if text.is_some() {
        // A token with no value is not in the text.
        let values = model.values_or_default(Some(&args.name));
        values.in_families(&Family::THEMED).for_each(drop);
        diagnostics.extend(abridge(values.problems()));
    }
    Ok(ThemeDetail { item, tokens, text, missing, stale: model.is_stale(), diagnostics })
}

fn theme_listing(
    model: &TokenModel,
    counted: &str,
    items: Vec<ThemeItem>,
    origin: Option<&str>,
) -> Listing<ThemeItem> {
    // A theme that several origins add to is each one's.
    let origin_of = |item: &ThemeItem| {
        let sheets = model.sheets().into_iter().flat_map(|sheets| sheets.sheets_of(&item.name));
        let mut origins = sheets.map(|file| model.packages.origin_of(file));
        origins
            .find(|it| Some(*it) == origin)
            .unwrap_or(model.packages.origin_of(&item.path))
            .to_owned()
    };
    let items = items.into_iter().map(|item| (origin_of(&item), item));
    let mut listing = Listing::new(counted, items, origin, model.diagnostics());
    listing.stale = model.is_stale();
    listing
}
