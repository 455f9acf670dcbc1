//! Listing, searching and choosing by name, which the four families do alike.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use stylescope_model::contents::{Collection, Record};
use stylescope_model::{Error, PROJECT_ORIGIN};
use stylescope_project::Diagnostic;

use crate::listing::Listing;
use crate::search::{SearchQuery, Standing};

/// The most namesakes that an answer names.
const NAMESAKES: usize = 10;

/// Asks for a whole family.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct ListContents {
    /// `project`, or a package's name.
    pub origin: Option<String>,
}

/// Asks for the items that match some words.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct SearchContents {
    /// Words to find.
    pub query: String,
    /// `project`, or a package's name.
    pub origin: Option<String>,
}

/// Asks for one item.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct GetContent {
    /// Its name or its path.
    pub name: String,
    /// `project`, or a package's name.
    pub origin: Option<String>,
}

impl GetContent {
    /// Asks for the first item of that name, of any origin.
    pub fn named(name: impl Into<String>) -> Self {
        Self { name: name.into(), origin: None }
    }
}

/// An item that a search found.
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Hit<T> {
    /// The item, as it is listed.
    #[serde(flatten)]
    pub item: T,
    /// Its text around the match, unless only its name matches.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub snippet: Option<String>,
    /// Of a component: its base class, and then the classes that match.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub classes: Vec<String>,
    /// Those of its `classes` that do nothing on the base class, each with some that it goes with.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub only_with: IndexMap<String, Vec<String>>,
    /// Of a component: the words of the query that it has no class for.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub missing: Vec<String>,
}

impl<T> Hit<T> {
    pub(super) fn of(item: T) -> Self {
        let (classes, only_with, missing) = Default::default();
        Self { item, snippet: None, classes, only_with, missing }
    }
}

/// The item that a name chose.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Chosen<T> {
    /// The item, in full.
    #[serde(flatten)]
    pub item: T,
    /// The paths of the first few others that have the name.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub namesakes: Vec<String>,
    /// Whether this is from before an edit that broke its source.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub stale: bool,
    /// The sources that could not be used in full.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub diagnostics: Vec<Diagnostic>,
}

pub(super) fn list_collection<L: Clone, D: Clone>(
    collection: &Collection<L, D>,
    args: &ListContents,
) -> Listing<L> {
    let items = collection.records.iter().map(|record| (&record.origin, record.listed.clone()));
    let diagnostics = collection.diagnostics.clone();
    let listing = Listing::new(&collection.counted, items, args.origin.as_deref(), diagnostics);
    Listing { stale: collection.stale, ..listing }
}

pub(super) fn search_collection<L: Clone, D: Clone>(
    collection: &Collection<L, D>,
    args: &SearchContents,
) -> Result<Listing<Hit<L>>, Error> {
    let query = SearchQuery::new(&args.query)?;
    let rank = |record: &Record<L, D>| {
        let texts: Vec<&str> = record.texts.iter().map(|text| &**text).collect();
        let rank = query.rank(&record.name, &texts)?;
        let is_from_dependency = record.origin != PROJECT_ORIGIN;
        Some((
            Standing { is_deprecated: false, is_inexact: !rank.is_exact(), is_from_dependency },
            rank,
        ))
    };
    let mut found: Vec<_> =
        collection.records.iter().filter_map(|record| Some((rank(record)?, record))).collect();
    found.sort_by_key(|(rank, _)| *rank);
    let hits = found.into_iter().map(|(_, record)| {
        let snippet = record.texts.iter().find_map(|text| snippet(text, &args.query));
        (&record.origin, Hit { snippet, ..Hit::of(record.listed.clone()) })
    });
    let counted = format!("{}, matching `{}`", collection.counted, args.query);
    let listing =
        Listing::ranked(&counted, hits, args.origin.as_deref(), collection.diagnostics.clone());
    Ok(Listing { stale: collection.stale, ..listing })
}

pub(super) fn get_collection<L: Clone, D: Clone>(
    collection: &Collection<L, D>,
    args: &GetContent,
) -> Result<Chosen<D>, Error> {
    get_collection_by(collection, args, |_| None)
}

/// As [`get_collection`], where an item can be named in other ways too. `other_ways` ranks them, from 0.
pub(super) fn get_collection_by<L: Clone, D: Clone>(
    collection: &Collection<L, D>,
    args: &GetContent,
    other_ways: impl Fn(&Record<L, D>) -> Option<usize>,
) -> Result<Chosen<D>, Error> {
    let name = args.name.as_str();
    let is_eligible =
        |record: &&Record<L, D>| args.origin.as_ref().is_none_or(|origin| *origin == record.origin);
    let closeness = |record: &Record<L, D>| {
        let alias = record.alias.as_deref() == Some(name);
        let ways = [
            record.name == name,
            alias,
            record.path == name,
            record.name.eq_ignore_ascii_case(name),
        ];
        ways.iter().position(|&holds| holds).or_else(|| Some(ways.len() + other_ways(record)?))
    };
    let eligible = || collection.records.iter().filter(is_eligible);
    let mut matches: Vec<_> =
        eligible().filter_map(|record| Some((closeness(record)?, record))).collect();
    matches.sort_by_key(|(closeness, _)| *closeness);
    let Some(((_, chosen), others)) = matches.split_first() else {
        let names = eligible().flat_map(|record| record.alias.iter().chain([&record.name]));
        let listing = list_collection(collection, &ListContents { origin: args.origin.clone() });
        return Err(
            Error::not_found(collection.noun, name, names).with_diagnostics(listing.diagnostics)
        );
    };
    let mut diagnostics = collection.diagnostics.clone();
    Diagnostic::dedup(&mut diagnostics);
    Ok(Chosen {
        item: chosen.detail.clone(),
        namesakes: others.iter().take(NAMESAKES).map(|(_, other)| other.path.clone()).collect(),
        stale: collection.stale,
        diagnostics,
    })
}

/// The words of `text` around the first match of `query`, or else of one of its words, on one line.
pub fn snippet(text: &str, query: &str) -> Option<String> {
    const AROUND: usize = 60;
    // Only this lowering keeps every offset.
    let (lower, query) = (text.to_ascii_lowercase(), query.to_ascii_lowercase());
    let mut needles = std::iter::once(query.trim()).chain(query.split_whitespace());
    let (at, length) = needles.find_map(|needle| Some((lower.find(needle)?, needle.len())))?;
    let start = text.floor_char_boundary(at.saturating_sub(AROUND));
    let end = text.ceil_char_boundary(at + length + AROUND);
    let words: Vec<&str> = text[start..end].split_whitespace().collect();
    let ellipsis = |is_cut| if is_cut { "…" } else { "" };
    Some(format!("{}{}{}", ellipsis(start > 0), words.join(" "), ellipsis(end < text.len())))
}
