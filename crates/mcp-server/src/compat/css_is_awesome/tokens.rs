//! Tokens, themes and variables.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value, json};
use stylescope_analysis::{
    Error, GetTheme, GetToken, ListThemes, ListTokens, Listing, Snapshot, ThemeItem, TokenItem,
};
use stylescope_project::Code;

use super::category::Categories;
use super::library;
use super::records::{DEFAULT_LIMIT, Record, Reshaped, json, keep, listed, stem, with};
use super::references::reads_through;
use crate::table::{NoArguments, answer};

const TOKEN_LIMIT: usize = 1000;

#[derive(Default, Deserialize, JsonSchema)]
struct TokenFilter {
    /// A group by the first word of the name, such as surface, space, radius or type.
    category: Option<String>,
    /// Only the token contract's required, or optional, tokens.
    required: Option<bool>,
    /// The start of the name.
    prefix: Option<String>,
    /// The theme whose values to give.
    theme: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
struct VariableFilter {
    /// A Sass URL: only what `@use` of it exposes.
    module: Option<String>,
}

pub(super) fn tools() -> Vec<Reshaped> {
    let lists = [
        listed("token", TOKEN_LIMIT, tokens),
        listed("theme", DEFAULT_LIMIT, |snapshot, _: &NoArguments| theme_records(snapshot)),
        listed("variable", DEFAULT_LIMIT, variables),
    ];
    let getters =
        [("get_token".to_owned(), answer(token)), ("get_theme".to_owned(), answer(theme))];
    lists.into_iter().flatten().chain(getters).collect()
}

fn dashed(name: &str) -> String {
    format!("--{}", name.trim_start_matches('-'))
}

/// The library's tokens that pass all of the filter but its category.
fn own_tokens(snapshot: &Snapshot, filter: &TokenFilter) -> Result<Listing<TokenItem>, Error> {
    let mut args = ListTokens::default();
    args.prefix = Some(dashed(filter.prefix.as_deref().unwrap_or_default()));
    args.theme.clone_from(&filter.theme);
    args.required = filter.required;
    // An application that overrides a token becomes its origin, so the contract tells whose it is.
    let mut tokens = snapshot.list_tokens(&args)?;
    args.origin = Some(library(snapshot)?.origin);
    let own = snapshot.list_tokens(&args)?.items;
    let before = tokens.items.len();
    tokens
        .items
        .retain(|token| token.required.is_some() || own.iter().any(|it| it.name == token.name));
    if tokens.items.len() < before {
        tokens.population = format!("the library's own among the {}", tokens.population);
    }
    tokens.items.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(tokens)
}

fn categories(snapshot: &Snapshot) -> Result<Categories, Error> {
    let tokens = own_tokens(snapshot, &TokenFilter::default())?.items;
    Ok(Categories::of(tokens.iter().map(|token| &*token.name)))
}

fn tokens(snapshot: &Snapshot, filter: &TokenFilter) -> Result<Listing<Record>, Error> {
    let categories = categories(snapshot)?;
    let mut records = own_tokens(snapshot, filter)?.map(|token| {
        let category = categories.get(&token.name);
        let text =
            format!("{}: {} ({category})", token.name, token.value.as_deref().unwrap_or_default());
        Record { text: text.into(), json: with(&token, json!({"category": category})) }
    });
    keep(&mut records, "category", Code::UnknownCategory, filter.category.as_deref());
    Ok(records)
}

fn token(snapshot: &Snapshot, args: &GetToken) -> Result<Value, Error> {
    let mut args = args.clone();
    args.name = dashed(&args.name);
    let token = snapshot.get_token(&args)?;

    let direct = token.referenced_by.iter().filter(|it| it.kind != "token");
    let mut callers: Vec<_> = direct.map(json).collect();
    let library = library(snapshot)?;
    let mixins = snapshot.declared_mixins(&library, None)?.items;
    let functions = snapshot.declared_functions(&library, None)?.items;
    for (kind, declared) in [("mixin", &mixins), ("function", &functions)] {
        for callable in declared.iter().map(|it| &it.callable) {
            let caller = json!({"name": callable.name, "kind": kind, "path": callable.path});
            if reads_through(&callable.body, &token.name, &functions) && !callers.contains(&caller)
            {
                callers.push(caller);
            }
        }
    }

    // A theme's own text keeps both sides of `light-dark()`.
    let mut theme_values = Map::new();
    for theme in themes(snapshot)?.items {
        let mut args = GetTheme::default();
        args.name = theme.name;
        let own = snapshot.get_theme(&args)?.tokens.swap_remove(&token.name).flatten();
        let value = own.or_else(|| token.theme_values.get(&args.name).cloned());
        theme_values.extend(value.map(|value| (args.name, value.into())));
    }
    let category = categories(snapshot)?.get(&token.name);
    Ok(with(
        &token,
        json!({"category": category, "referencedBy": callers, "themeValues": theme_values}),
    ))
}

/// The themes that the library's theme files set, or all its themes where it has no such files.
fn themes(snapshot: &Snapshot) -> Result<Listing<ThemeItem>, Error> {
    let mut args = ListThemes::default();
    args.origin = Some(library(snapshot)?.origin);
    let mut themes = snapshot.list_themes(&args)?;
    let folder = &snapshot.config()?.layout.themes;
    // `light-dark()` makes themes of the colour schemes too, but they set nothing themselves.
    let is_a_file = |theme: &ThemeItem| {
        theme.token_count > 0 && theme.path.split('/').any(|part| part == folder)
    };
    if themes.items.iter().any(is_a_file) {
        themes.items.retain(is_a_file);
    }
    Ok(themes)
}

fn theme_records(snapshot: &Snapshot) -> Result<Listing<Record>, Error> {
    Ok(themes(snapshot)?.map(|theme| {
        let source = snapshot.view().read(&theme.path);
        let text = source.map_or_else(|_| theme.description.as_str().into(), |text| text.shared());
        Record { json: with(&theme, json!({"file": stem(&theme.path)})), text }
    }))
}

fn theme(snapshot: &Snapshot, args: &GetTheme) -> Result<Value, Error> {
    let themes = themes(snapshot)?.items;
    let by_name = themes.iter().find(|theme| theme.name == args.name);
    let mut args = args.clone();
    if let Some(theme) = by_name.or_else(|| themes.iter().find(|it| stem(&it.path) == args.name)) {
        args.name.clone_from(&theme.name);
    }
    let theme = snapshot.get_theme(&args)?;
    let source = snapshot.view().read(&theme.item.path)?;
    Ok(with(&theme, json!({"file": stem(&theme.item.path), "raw_scss": &*source})))
}

fn variables(snapshot: &Snapshot, filter: &VariableFilter) -> Result<Listing<Record>, Error> {
    let library = library(snapshot)?;
    Ok(snapshot
        .declared_variables(&library, filter.module.as_deref())?
        .map(|(item, text)| Record { json: json(item), text: text.into() }))
}
