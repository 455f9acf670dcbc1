//! Gathering all that is known of one token.

use indexmap::{IndexMap, IndexSet};
use stylescope_project::doubt::{Doubt, Reach};
use stylescope_project::{Code, Diagnostic, Location};
use stylescope_theme::{Token, same_value};

use super::failures::is_failure;
use super::model::{TokenModel, token_model_around};
use super::sources::Family;
use super::stylesheets::{page_styles, scripts_setting};
use super::token::{GetToken, Referrer, TokenDefinition, TokenDetail, unit_of};
use super::values::{FoundToken, ThemeValues, abridge};
use super::variables::{add_variable_facts, members_mentioning, variable_token};
use crate::{Context, Error, PROJECT_ORIGIN, doubts};

/// One token: its value here and in each theme, where that comes from, and what refers to it.
pub fn get_token(context: &Context, args: &GetToken) -> Result<TokenDetail, Error> {
    let model = token_model_around(context, args.entry.as_deref(), &args.name)?;
    let theme = args.theme.as_deref();
    let values = model.values(theme)?;
    let variable = model.sass_variable(&args.name)?;
    let token = &match (values.get(&args.name), &variable) {
        (Some(token), _) => token.clone(),
        (None, Some(variable)) => variable_token(variable),
        (None, None) => model.unset_token(&values, &args.name)?,
    };
    let (name, found) = (&*token.name, values.find(&token.name));
    let item = model.item(token);
    let mut detail = TokenDetail {
        name: item.name,
        value: token.value.clone(),
        var_name: token.var_name.clone().or_else(|| name.starts_with("--").then(|| name.into())),
        unit: token.value.as_deref().and_then(unit_of).map(str::to_owned),
        derived_from: token.references.first().cloned(),
        kind: item.kind,
        category: item.category,
        required: item.required,
        description: token.description.clone(),
        deprecated: token.deprecated.clone(),
        other_parts: token.other_parts.clone(),
        theme_values: IndexMap::new(),
        referenced_by: Vec::new(),
        source: item.source,
        definitions: model.definitions(&values, name, theme),
        edit_at: found.as_ref().and_then(|found| model.edit_at(found)),
        doubt: None,
        stale: false,
        diagnostics: Vec::new(),
    };
    model.add_including_block(&mut detail, theme);
    model.add_themes_and_referrers(&mut detail);
    if let Some(variable) = variable {
        add_variable_facts(&mut detail, variable, model.part(Family::Sass).is_stale);
    }
    if found.as_ref().is_some_and(|found| found.family == Family::Sass) {
        for place in detail.edit_at.iter_mut().chain([&mut detail.source]) {
            model.at_map_entry(name, place);
        }
    }
    detail.diagnostics.extend(model.guessed_order(&detail));
    if detail.definitions.len() < 2 {
        detail.definitions.clear();
    }

    if let Some(FoundToken { all, .. }) = found {
        detail.diagnostics.extend(abridge(all.problems_behind(name)));
        detail.diagnostics.extend(scripts_setting(context, all.behind(name)));
    }
    if detail.value.is_none() && detail.diagnostics.is_empty() {
        detail.diagnostics.push(values.why_unset(token));
        detail.diagnostics.extend(scripts_setting(context, [name]));
    }
    let own = doubts(context).with(std::mem::take(&mut detail.diagnostics));
    let is_on_value = |doubt: &Doubt<'_>| {
        Code::is_among(&doubt.diagnostic.code, &[Code::OrderGuessed, Code::SetByScript])
    };
    let mut on_value: Vec<Diagnostic> =
        values.doubts_on(token).into_iter().filter(|it| it.code != Code::SetByScript).collect();
    on_value.extend(own.iter().filter(is_on_value).map(|it| it.diagnostic.clone()));
    detail.doubt = on_value.first().and_then(Doubt::of).map(Doubt::sentence);
    // Its themes, its definitions and what refers to it come from all the sources.
    let others = model.doubts().reaching(|doubt| {
        matches!(doubt.reach, Reach::Everything | Reach::Themes | Reach::Tokens)
            || is_failure(doubt.diagnostic)
    });
    detail.diagnostics = own.with(on_value).with(others.into_diagnostics()).into_diagnostics();
    detail.stale = model.is_stale();
    Ok(detail)
}

impl TokenModel {
    /// A token that has no value here, though a contract lists it or another theme sets it.
    fn unset_token(&self, values: &ThemeValues<'_>, name: &str) -> Result<Token, Error> {
        if name.starts_with('$') {
            return Err(values.not_found(name));
        }
        let listed = || name.starts_with("--").then(|| values.unset().get(name).cloned())?;
        let themed = || {
            let source = self.themes().find_map(|(set, theme)| {
                Some(set.tokens_in(&theme.name).ok()?.get(name)?.source.clone())
            });
            Some(Token::new(name, None, source?))
        };
        listed().or_else(themed).ok_or_else(|| values.not_found(name))
    }

    fn definitions(
        &self,
        values: &ThemeValues<'_>,
        name: &str,
        theme: Option<&str>,
    ) -> Vec<TokenDefinition> {
        let mut definitions = Vec::new();
        for &family in Family::with_prefix(name) {
            for (set, tokens) in self.part(family).sets.iter().zip(values.of(family)) {
                let written = set.definitions(name, theme);
                let resolved = tokens.get(name).filter(|_| written.is_empty());
                definitions.extend(resolved.map(|token| TokenDefinition {
                    value: token.value.clone(),
                    selector: None,
                    theme: None,
                    entry: None,
                    source: token.source.clone(),
                }));
                definitions.extend(written.into_iter().map(TokenDefinition::from));
            }
        }
        definitions
    }

    fn add_themes_and_referrers(&self, detail: &mut TokenDetail) {
        let name = &*detail.name;
        let mut referrers = IndexSet::new();
        for set in Family::with_prefix(name).iter().flat_map(|&family| &self.part(family).sets) {
            let themed = set
                .themes()
                .iter()
                .filter_map(|it| Some((Some(it), set.tokens_in(&it.name).ok()?)));
            let combined = set
                .combinations()
                .0
                .into_iter()
                .filter_map(|name| Some((None, set.tokens_in(&name).ok()?)));
            for (theme, tokens) in [(None, set.tokens())].into_iter().chain(themed).chain(combined)
            {
                if let Some((theme, value)) = theme.zip(tokens.value(name)) {
                    detail
                        .theme_values
                        .entry(theme.name.clone())
                        .or_insert_with(|| value.to_owned());
                }
                let users =
                    tokens.iter().filter(|token| token.references.iter().any(|it| it == name));
                for user in users {
                    if referrers.insert(user.name.clone()) {
                        let (name, path) = (user.name.clone(), user.source.file.to_string());
                        detail.referenced_by.push(Referrer {
                            name,
                            kind: "token".to_owned(),
                            path,
                        });
                    }
                }
            }
        }
        detail.referenced_by.extend(members_mentioning(self.context(), name));
    }

    /// Where a library's mixin writes the token into a rule of the project's, that rule is what to edit.
    fn add_including_block(&self, detail: &mut TokenDetail, theme: Option<&str>) {
        let is_open = detail.edit_at.is_none() && detail.name.starts_with("--");
        let block = is_open
            .then(|| self.sheets_in(theme))
            .flatten()
            .and_then(|(sheets, theme)| sheets.block_of(&detail.name, theme.as_deref()));
        if let Some(block) = block.filter(|it| self.packages.origin_of(&it.file) == PROJECT_ORIGIN)
        {
            let message = format!(
                "A library's mixin writes `{}` into the rule at `editAt`. Change the arguments of that `@include`, or set it after that.",
                detail.name
            );
            detail.diagnostics.push(Diagnostic::of(Code::SetByMixin, message).at(&block));
            detail.edit_at = Some(block);
        }
    }

    /// A note, where the order of sheets that nothing orders may be what decides a custom property.
    fn guessed_order(&self, detail: &TokenDetail) -> Option<Diagnostic> {
        let winner = detail.definitions.iter().rfind(|it| it.source == detail.source)?;
        let selectors: Vec<&str> = winner.selector.as_ref()?.split(", ").collect();
        let is_rival = |other: &&TokenDefinition| {
            let mut theirs = other.selector.iter().flat_map(|list| list.split(", "));
            other.source.file != winner.source.file
                && other.value != winner.value
                && theirs.any(|selector| selectors.contains(&selector))
        };
        let rival = detail.definitions.iter().rfind(is_rival)?;
        let page = page_styles(self.context(), self.entry.as_deref()).ok()?;
        let message = format!(
            "`{}` sets `{}` too, and no application says which sheet comes last. Pass `entry` to settle it.",
            rival.source.file, detail.name
        );
        let note = Diagnostic::of(Code::OrderGuessed, message);
        page.entry.is_none().then(|| note.at(&rival.source))
    }

    /// The token's own line, else that of what it is an alias of, where that is the project's.
    fn edit_at(&self, found: &FoundToken<'_>) -> Option<Location> {
        let value = found.token.value.as_deref().unwrap_or_default();
        let is_alike =
            |token: &&Token| token.value.as_deref().is_some_and(|it| same_value(it, value));
        let others =
            found.all.behind(&found.token.name).skip(1).filter_map(|name| found.all.get(name));
        let aliases: Vec<&Token> =
            [found.token].into_iter().chain(others.filter(is_alike)).collect();
        let own = aliases
            .iter()
            .find(|token| self.packages.origin_of(&token.source.file) == PROJECT_ORIGIN);
        own.map(|token| token.source.clone()).or_else(|| self.configured_at(aliases.last()?))
    }
}
