//! `search_tokens`.

use schemars::JsonSchema;
use serde::Deserialize;
use stylescope_cascade::internal::some;
use stylescope_cascade::property::Property;
use stylescope_cascade::value::is_valid;
use stylescope_model::contents::components;
use stylescope_model::sizes::{RootFont, ScaleNames, root_font};
use stylescope_model::themes::{Family, TokenItem, TokenModel, token_model};
use stylescope_model::words::{meanings, words};
use stylescope_model::{Context, Error, PROJECT_ORIGIN};
use stylescope_project::{Code, Diagnostic};
use stylescope_theme::color::Color;
use stylescope_theme::internal::is_map_entry;
use stylescope_theme::{Token, holds_color};

use crate::listing::Listing;
use crate::search::{Rank, SearchQuery, Standing};
use crate::tokens::TokenFilter;

/// The most names that a note gives.
const NAMED: usize = 6;

/// The arguments of [`Snapshot::search_tokens`](crate::Snapshot::search_tokens).
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct SearchTokens {
    /// Words of a name or value, or a colour or length in any notation.
    pub query: String,
    /// A group such as color, surface, space, radius or type.
    pub category: Option<String>,
    /// The theme whose values to search.
    pub theme: Option<String>,
    /// `project`, or a package's name.
    pub origin: Option<String>,
}

pub(crate) fn search_tokens(
    context: &Context,
    args: &SearchTokens,
) -> Result<Listing<TokenItem>, Error> {
    let model = token_model(context)?;
    let values = model.values(args.theme.as_deref())?;
    let query = TokenQuery::new(context, args.query.trim())?;
    let all = values.listed(&Family::ALL);
    let order = |token: &Token| {
        let fit = query.fit(token)?;
        let standing = Standing {
            is_deprecated: token.deprecated.is_some(),
            is_inexact: !fit.is_exact(),
            is_from_dependency: model.packages.origin_of(&token.source.file) != PROJECT_ORIGIN,
        };
        Some((standing, fit))
    };
    let mut ranked: Vec<_> = all.iter().filter_map(|it| Some((order(it)?, *it))).collect();
    ranked.sort_by_key(|(order, _)| *order);
    let tokens: Vec<&Token> = ranked.into_iter().map(|(_, token)| token).collect();

    let mut notes = Vec::from_iter(query.kindred_note(&all, &tokens));
    if tokens.is_empty() {
        notes.extend(query.theme_note(&model).filter(|_| args.theme.is_none()));
        notes.extend(query.component_note(context)?);
    }
    let filter = TokenFilter {
        counted: format!("tokens matching `{}`", args.query.trim()),
        category: args.category.as_deref(),
        theme: args.theme.as_deref(),
        origin: args.origin.as_deref(),
        is_ranked: true,
    };
    filter.list(&model, &values, tokens, notes)
}

/// What a search of tokens asks for.
struct TokenQuery {
    /// The words that a token's name or texts must have.
    words: Option<SearchQuery>,
    /// Whether it has the word `color` too, which any colour answers, whatever its name.
    wants_color: bool,
    /// The colour that the whole query is.
    color: Option<Color>,
    lengths: Option<Lengths>,
}

/// The lengths that a value must have.
struct Lengths {
    wanted: Vec<String>,
    font: RootFont,
    scale: ScaleNames,
}

/// How well a token matches. The best sorts first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[expect(clippy::struct_excessive_bools, reason = "each is one step of an ordered key")]
struct Fit {
    /// The colour or length is only one part of its value.
    is_in_part: bool,
    /// It matches by its value alone, or by its description.
    is_unnamed: bool,
    /// It is a length, but no step of the spacing scale.
    is_off_scale: bool,
    has_no_value: bool,
    is_map_entry: bool,
    rank: Option<Rank>,
    words_in_name: usize,
}

impl Fit {
    fn is_exact(self) -> bool {
        self.rank.map_or(!self.is_in_part, Rank::is_exact)
    }
}

impl TokenQuery {
    fn new(context: &Context, query: &str) -> Result<Self, Error> {
        let whole = SearchQuery::new(query)?;
        if let Ok(color) = query.parse::<Color>() {
            // `#06c` is no part of `#06ccff`, but `teal` is a part of `--teal-5`.
            let words = query.chars().all(char::is_alphabetic).then_some(whole);
            return Ok(Self { words, wants_color: false, color: Some(color), lengths: None });
        }
        let (lengths, mut words): (Vec<_>, Vec<_>) =
            query.split_whitespace().partition(|word| is_length(word));
        let is_color = |word: &&str| meanings(word) == ["color"];
        let wants_color = words.iter().any(is_color) && !words.iter().all(is_color);
        words.retain(|word| !(wants_color && is_color(word)));
        let lengths = if lengths.is_empty() {
            None
        } else {
            let wanted = lengths.into_iter().map(str::to_owned).collect();
            Some(Lengths { wanted, font: root_font(context)?, scale: ScaleNames::new(context)? })
        };
        Ok(Self {
            words: SearchQuery::new(&words.join(" ")).ok(),
            wants_color,
            color: None,
            lengths,
        })
    }

    fn fit(&self, token: &Token) -> Option<Fit> {
        let value = token.value.as_deref().unwrap_or_default();
        let [description, variable] =
            [&token.description, &token.var_name].map(|text| text.as_deref().unwrap_or_default());
        let rank = self
            .words
            .as_ref()
            .and_then(|it| it.rank(&token.name, &[value, description, variable]));
        let has_color = || self.color.is_some_and(|color| holds_color(value, color));
        let has_words = rank.is_some() || (self.words.is_none() && self.color.is_none());
        if !((has_words || has_color()) && self.has_wanted_value(token)) {
            return None;
        }
        let is_in_part = match (&self.lengths, self.color) {
            (Some(Lengths { wanted, font, .. }), _) => {
                !wanted.iter().any(|it| font.equates(value, it))
            }
            (None, Some(_)) => rank.is_none() && !is_color(token),
            (None, None) => false,
        };
        Some(Fit {
            is_in_part,
            is_unnamed: !rank.is_some_and(Rank::is_in_name),
            is_off_scale: self.lengths.as_ref().is_some_and(|it| !it.scale.has(&token.name)),
            has_no_value: token.value.is_none(),
            is_map_entry: is_map_entry(token),
            rank,
            words_in_name: if self.lengths.is_some() { words(&token.name).count() } else { 0 },
        })
    }

    /// Whether a token has the query's lengths, and is a colour if one is asked for.
    fn has_wanted_value(&self, token: &Token) -> bool {
        let value = token.value.as_deref().unwrap_or_default();
        let has_lengths =
            |it: &Lengths| it.wanted.iter().all(|length| it.font.holds(value, length));
        let says_color = || meanings(&token.name).iter().any(|word| word == "color");
        self.lengths.as_ref().is_none_or(has_lengths)
            && (!self.wants_color || is_color(token) || says_color())
    }

    /// Points to the tokens that have another word for the same purpose, if they are more general than any that was `found`.
    fn kindred_note(&self, all: &[&Token], found: &[&Token]) -> Option<Diagnostic> {
        let query = self.words.as_ref().filter(|query| query.has_kindred())?;
        let generality =
            |token: &Token| words(&token.name).count() + usize::from(is_map_entry(token));
        let named = found.iter().filter(|it| query.rank(&it.name, &[]).is_some());
        let best = named.map(|it| generality(it)).min().unwrap_or(usize::MAX);
        let is_kindred = |token: &&&Token| {
            generality(token) < best
                && token.deprecated.is_none()
                && query.is_kindred_to(&token.name)
                && self.has_wanted_value(token)
        };
        let mut kindred: Vec<_> =
            all.iter().filter(is_kindred).filter(|it| it.value.is_some()).collect();
        kindred.sort_by_key(|token| generality(token));
        let described = kindred
            .iter()
            .map(|it| format!("`{}` ({})", it.name, it.value.as_deref().unwrap_or_default()));
        let message = format!("These have another word for it: {}.", some(described, NAMED));
        (!kindred.is_empty()).then(|| Diagnostic::of(Code::RelatedNames, message))
    }

    fn theme_note(&self, model: &TokenModel) -> Option<Diagnostic> {
        let has_match = |theme: &String| {
            let values = model.values_or_default(Some(theme));
            values.in_families(&Family::THEMED).any(|token| self.fit(token).is_some())
        };
        let themes: Vec<String> = model.theme_names().into_iter().filter(has_match).collect();
        let message = format!(
            "No default value matches, but one does in the theme `{}`. Pass that as `theme`.",
            themes.join("`, `")
        );
        (!themes.is_empty()).then(|| Diagnostic::of(Code::NoMatch, message).suggesting(themes))
    }

    /// Points to the custom properties that have the words, and that components set for themselves.
    fn component_note(&self, context: &Context) -> Result<Option<Diagnostic>, Error> {
        let Some(query) = self.words.as_ref().filter(|_| self.lengths.is_none()) else {
            return Ok(None);
        };
        let all = components(context)?;
        let variables = all.collection.records.iter().flat_map(|record| {
            let owner = record.alias.as_ref().unwrap_or(&record.name);
            record.detail.variables.iter().map(move |variable| (variable, owner))
        });
        let mut found: Vec<_> =
            variables.filter_map(|it| Some((query.rank(it.0, &[])?, it))).collect();
        found.sort_by_key(|(rank, _)| *rank);
        let described =
            found.iter().map(|(_, (variable, owner))| format!("`{variable}` on `{owner}`"));
        let message = format!(
            "No token matches, but components set variables that do: {}. `get_component` lists a component's \
             `variables`, and `resolve_styles` gives their values.",
            some(described, NAMED)
        );
        Ok((!found.is_empty()).then(|| Diagnostic::of(Code::NoMatch, message)))
    }
}

fn is_color(token: &Token) -> bool {
    token.kind.as_deref() == Some("color")
}

/// Whether a word is a length or a percentage. A bare number is a word like any other.
fn is_length(word: &str) -> bool {
    let has_unit = word.parse::<f64>().is_err() && word.contains(|it: char| it.is_ascii_digit());
    has_unit
        && !word.contains('(')
        && Property::from_name("margin-top").is_some_and(|it| is_valid(it, word))
}
