//! The answer of every `list_` and `search_` question.

use indexmap::IndexMap;
use serde::Serialize;
use stylescope_model::{Error, PROJECT_ORIGIN};
use stylescope_project::{Code, Diagnostic, suggest};

use crate::search::SearchQuery;

/// All the items that match a question.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Listing<T> {
    /// What was counted, in words, and how many come from where.
    pub population: String,
    /// The project's own items first. A search puts exact matches before those, and deprecated ones last.
    pub items: Vec<T>,
    /// Whether a broken source is represented by its last good items.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub stale: bool,
    /// The sources that could not be used in full.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub diagnostics: Vec<Diagnostic>,
}

impl<T> Listing<T> {
    /// The same listing, with each item in another shape.
    pub fn map<U>(self, reshape: impl FnMut(T) -> U) -> Listing<U> {
        let Self { population, items, stale, diagnostics } = self;
        Listing { population, items: items.into_iter().map(reshape).collect(), stale, diagnostics }
    }

    /// Keeps the items whose name or text, as `read` gives them, matches `query`, best first.
    #[doc(hidden)]
    pub fn search(self, query: &str, read: impl Fn(&T) -> (&str, &str)) -> Result<Self, Error> {
        let words = SearchQuery::new(query)?;
        let ranked = self.items.into_iter().filter_map(|item| {
            let (name, text) = read(&item);
            Some((words.rank(name, &[text])?, item))
        });
        let mut ranked: Vec<_> = ranked.collect();
        ranked.sort_by_key(|(rank, _)| *rank);
        let population = format!("those matching `{query}` among the {}", self.population);
        Ok(Self { population, items: ranked.into_iter().map(|(_, item)| item).collect(), ..self })
    }

    /// Lists the `items` of the `wanted` origin, if one is given. The project's own go first; the
    /// order is otherwise kept. `counted` says what they are: `public mixins matching "btn"`.
    pub(crate) fn new<O: AsRef<str>>(
        counted: &str,
        items: impl IntoIterator<Item = (O, T)>,
        wanted: Option<&str>,
        diagnostics: Vec<Diagnostic>,
    ) -> Self {
        let mut items: Vec<(O, T)> = items.into_iter().collect();
        items.sort_by_key(|(origin, _)| origin.as_ref() != PROJECT_ORIGIN);
        Self::ranked(counted, items, wanted, diagnostics)
    }

    /// As [`new`](Self::new), for the results of a search, whose order is kept.
    pub(crate) fn ranked<O: AsRef<str>>(
        counted: &str,
        items: impl IntoIterator<Item = (O, T)>,
        wanted: Option<&str>,
        mut diagnostics: Vec<Diagnostic>,
    ) -> Self {
        let items: Vec<(O, T)> = items.into_iter().collect();
        let mut counts: IndexMap<&str, usize> = IndexMap::new();
        for (origin, _) in &items {
            *counts.entry(origin.as_ref()).or_default() += 1;
        }
        let share = |(origin, count): (&&str, &usize)| {
            format!(
                "{count} from {}",
                if *origin == PROJECT_ORIGIN { "the project" } else { origin }
            )
        };
        let shares = if counts.is_empty() {
            "none".to_owned()
        } else {
            counts.iter().map(share).collect::<Vec<_>>().join(", ")
        };
        let population = match wanted {
            None => format!("{counted}: {shares}"),
            Some(origin) => {
                let near = suggest::nearest(origin, counts.keys().chain([&PROJECT_ORIGIN]));
                if origin != PROJECT_ORIGIN && !counts.contains_key(origin) {
                    let message = format!(
                        "Nothing here has the origin `{origin}`.{}",
                        suggest::did_you_mean(&near)
                    );
                    diagnostics.push(Diagnostic::of(Code::UnknownOrigin, message).suggesting(near));
                }
                format!("{counted}, with the origin `{origin}` only; in all: {shares}")
            }
        };
        Diagnostic::dedup(&mut diagnostics);
        let is_wanted = |origin: &O| wanted.is_none_or(|wanted| wanted == origin.as_ref());
        let items = items
            .into_iter()
            .filter(|(origin, _)| is_wanted(origin))
            .map(|(_, item)| item)
            .collect();
        Self { population, items, stale: false, diagnostics }
    }
}
