//! `list_tokens`.

use rustc_hash::{FxHashMap, FxHashSet};
use schemars::JsonSchema;
use serde::Deserialize;
use stylescope_model::config::config;
use stylescope_model::themes::{
    Family, ThemeValues, TokenItem, TokenModel, abridge, category_names, no_tokens, token_model_for,
};
use stylescope_model::{Context, Error};
use stylescope_project::{Code, Diagnostic};
use stylescope_theme::Token;

use crate::listing::Listing;

/// The arguments of [`Snapshot::list_tokens`](crate::Snapshot::list_tokens).
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ListTokens {
    /// The start of the name: `color.`, `--bs-`, `$`.
    pub prefix: Option<String>,
    /// A group such as color, surface, space, radius or type.
    pub category: Option<String>,
    /// Only the token contract's required, or optional, tokens.
    pub required: Option<bool>,
    /// The theme whose values to give.
    pub theme: Option<String>,
    /// The page, script or stylesheet whose values to give.
    pub entry: Option<String>,
    /// `project`, or a package's name.
    pub origin: Option<String>,
}

/// What a list and a search of tokens ask beside their own test.
pub(crate) struct TokenFilter<'a> {
    pub(crate) counted: String,
    pub(crate) category: Option<&'a str>,
    pub(crate) theme: Option<&'a str>,
    pub(crate) origin: Option<&'a str>,
    /// Whether the tokens come in the order of a search, which is then kept.
    pub(crate) is_ranked: bool,
}

pub(crate) fn list_tokens(
    context: &Context,
    args: &ListTokens,
) -> Result<Listing<TokenItem>, Error> {
    let model = token_model_for(context, args.entry.as_deref())?;
    let values = model.values(args.theme.as_deref())?;
    let prefix = args.prefix.as_deref().unwrap_or_default();
    let mut tokens = values.listed(Family::with_prefix(prefix));
    tokens.retain(|token| token.name.starts_with(prefix));
    let mut counted = match args.required {
        Some(true) => "tokens that a contract requires",
        Some(false) => "optional tokens of a contract",
        None => "tokens",
    }
    .to_owned();
    let mut notes = Vec::new();
    if let Some(required) = args.required {
        tokens.retain(|token| model.contracts().is_required(&token.name) == Some(required));
        if model.contracts().is_empty() {
            let name = &config(context)?.layout.contract;
            let message =
                format!("No token is required or optional: there is no token contract (`{name}`).");
            notes.push(Diagnostic::of(Code::NoContract, message));
        }
    }
    if !prefix.is_empty() {
        counted = format!("{counted} whose names start with `{prefix}`");
        if tokens.is_empty() && args.required.is_none() {
            let near = values.not_found(prefix).suggestions;
            let next = stylescope_project::suggest::did_you_mean(&near);
            let message = format!("No token's name starts with `{prefix}`.{next}");
            notes.push(Diagnostic::of(Code::NoMatch, message).suggesting(near));
        }
    }
    let (category, theme, origin) =
        (args.category.as_deref(), args.theme.as_deref(), args.origin.as_deref());
    TokenFilter { counted, category, theme, origin, is_ranked: false }
        .list(&model, &values, tokens, notes)
}

impl TokenFilter<'_> {
    pub(crate) fn list(
        mut self,
        model: &TokenModel,
        values: &ThemeValues<'_>,
        tokens: Vec<&Token>,
        mut notes: Vec<Diagnostic>,
    ) -> Result<Listing<TokenItem>, Error> {
        if let Some(wanted) = self.category {
            if category_names().all(|known| known != wanted) {
                let known = category_names().collect::<Vec<_>>().join("`, `");
                let message = format!("There is no `category` `{wanted}`. Tokens have `{known}`.");
                let near = stylescope_project::suggest::nearest(wanted, category_names());
                return Err(Error::of(Code::NotFound, message).suggesting(near));
            }
            self.counted = format!("{} in the category `{wanted}`", self.counted);
        }
        if let Some(theme) = self.theme {
            self.counted = format!("{}, as the theme `{theme}` has them", self.counted);
        }
        let tokens = distinct(tokens, &mut notes);
        let items: Vec<(&str, TokenItem)> = (tokens.iter())
            .map(|token| (model.packages.origin_of(&token.source.file), model.item(token)))
            .filter(|(_, item)| self.category.is_none_or(|wanted| item.category == wanted))
            .collect();
        if items.iter().any(|(_, item)| item.value.is_none()) {
            self.counted.push_str(" (a null value is unset here, or broken)");
        }
        if items.is_empty() && values.listed(&Family::ALL).is_empty() {
            // A search's notes point to what there is instead.
            notes.retain(|_| self.is_ranked);
            notes.push(no_tokens());
        }

        let mut diagnostics = model.diagnostics();
        if values.problems().next().is_some() {
            let names: FxHashSet<&str> = items.iter().map(|(_, item)| &*item.name).collect();
            let has_gaps = items.iter().any(|(_, item)| item.value.is_none());
            let is_listed = |name: &str| has_gaps || names.contains(name);
            diagnostics.extend(abridge(
                values.problems().filter(|it| it.token.as_deref().is_none_or(is_listed)),
            ));
        }
        diagnostics.extend(notes);
        let list = if self.is_ranked { Listing::ranked } else { Listing::new };
        let mut listing = list(&self.counted, items, self.origin, diagnostics);
        listing.stale = model.is_stale();
        Ok(listing)
    }
}

/// The first token of each name, with a note if sources disagree.
fn distinct<'a>(mut tokens: Vec<&'a Token>, notes: &mut Vec<Diagnostic>) -> Vec<&'a Token> {
    let mut first = FxHashMap::with_capacity_and_hasher(tokens.len(), rustc_hash::FxBuildHasher);
    let mut clash = None;
    tokens.retain(|&token| {
        let earlier: &Token = first.entry(token.name.as_str()).or_insert(token);
        if earlier.value != token.value {
            clash.get_or_insert((earlier, token));
        }
        std::ptr::eq(earlier, token)
    });
    notes.extend(clash.map(|(used, other)| {
        let message = format!(
            "Separate sources give some tokens different values, such as `{}`, and that of `{}` is listed. \
             `get_token` gives all the `definitions`.",
            used.name, used.source.file
        );
        Diagnostic::of(Code::DuplicateToken, message).at(&other.source)
    }));
    tokens
}
