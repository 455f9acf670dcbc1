//! The tokens of all sources under one theme.

use std::cell::OnceCell;
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use stylescope_cascade::value::{self, Variable};
use stylescope_project::doubt::Doubt;
use stylescope_project::{Code, Diagnostic};
use stylescope_theme::color::{Color, Scheme};
use stylescope_theme::internal::{Sheets, is_map};
use stylescope_theme::{Problem, Token, TokenSet, Tokens};

use super::model::TokenModel;
use super::sources::Family;
use crate::Error;

/// The tokens of a model under one theme. A source without that theme gives its default values.
#[derive(Debug)]
pub struct ThemeValues<'m> {
    model: &'m TokenModel,
    theme: Option<String>,
    families: [OnceCell<Vec<Arc<Tokens>>>; 4],
    unset: OnceCell<IndexMap<String, Token>>,
}

impl TokenModel {
    /// Fails if no source has the theme, or one of those that it combines.
    pub fn values(&self, theme: Option<&str>) -> Result<ThemeValues<'_>, Error> {
        if let Some(theme) = theme {
            let is_known = |name: &str| self.themes().any(|(_, known)| known.is_named(name));
            let mut parts = theme.split('+').map(str::trim);
            if let Some(wrong) = parts.find(|part| !is_known(part)).filter(|_| !is_known(theme)) {
                let error = Error::not_found("theme", wrong, self.theme_names());
                return Err(error.with_diagnostics(self.diagnostics()));
            }
            let sets = Family::THEMED.into_iter().flat_map(|family| &self.part(family).sets);
            for set in sets.filter(|set| set.has_theme(theme)) {
                set.tokens_in(theme)?;
            }
        }
        Ok(self.values_or_default(theme))
    }

    /// The tokens under a theme, which no source need have.
    pub fn values_or_default(&self, theme: Option<&str>) -> ThemeValues<'_> {
        let (families, unset) = Default::default();
        ThemeValues { model: self, theme: theme.map(str::to_owned), families, unset }
    }
}

impl ThemeValues<'_> {
    /// The tokens of each source of a family.
    pub(super) fn of(&self, family: Family) -> &[Arc<Tokens>] {
        self.families[family as usize].get_or_init(|| {
            let evaluate = |set: &Arc<TokenSet>| {
                let themed = self.theme.as_deref().filter(|theme| set.has_theme(theme));
                themed.and_then(|theme| set.tokens_in(theme).ok()).unwrap_or_else(|| set.tokens())
            };
            self.model.part(family).sets.iter().map(evaluate).collect()
        })
    }

    /// The custom properties that have no value here: a contract lists them, or only another theme or a condition sets them.
    pub(super) fn unset(&self) -> &IndexMap<String, Token> {
        self.unset.get_or_init(|| {
            let declared = self.model.sheets().into_iter().flat_map(Sheets::declared);
            let mut unset = IndexMap::new();
            for (name, source) in declared.chain(self.model.contracts().tokens()) {
                if self.find_in(Family::with_prefix(name), name).is_none() {
                    unset.entry(name.to_owned()).or_insert_with(|| Token::new(name, None, source));
                }
            }
            unset
        })
    }

    fn find_in(&self, families: &[Family], name: &str) -> Option<FoundToken<'_>> {
        families.iter().find_map(|&family| {
            self.of(family)
                .iter()
                .find_map(|all| Some(FoundToken { family, all, token: all.get(name)? }))
        })
    }

    /// Reads only the families that can have the name.
    pub(super) fn find(&self, name: &str) -> Option<FoundToken<'_>> {
        self.find_in(Family::with_prefix(name), name)
    }

    /// A token by its name, or by the custom property that refract gives it.
    pub(crate) fn get(&self, name: &str) -> Option<&Token> {
        let by_variable = || {
            let mut tokens = self.in_families(&[Family::Refract]);
            tokens.find(|token| token.var_name.as_deref() == Some(name))
        };
        self.find(name)
            .map(|found| found.token)
            .or_else(|| name.starts_with("--").then(by_variable)?)
    }

    /// A token that has a value.
    pub(crate) fn require(&self, name: &str) -> Result<&Token, Error> {
        match self.get(name).or_else(|| self.unset().get(name)) {
            Some(token) if token.value.is_some() => Ok(token),
            Some(token) => Err(self.why_unset(token).into()),
            None => Err(self.not_found(name)),
        }
    }

    /// The failure for a name that is no token, with the nearest that are.
    pub fn not_found(&self, name: &str) -> Error {
        // Where a Sass variable has a near name, no sheet is compiled to look for more.
        if name.starts_with('$') {
            let variables = self.in_families(&[Family::Sass]).map(|token| &token.name);
            let error = Error::not_found("token", name, variables);
            if !error.suggestions.is_empty() {
                return error.with_diagnostics(self.model.diagnostics());
            }
        }
        let names = self.iter().chain(self.unset().values()).map(|token| &token.name);
        let mut error = Error::not_found("token", name, names);
        let mut rules = self.model.sheets().into_iter().flat_map(|sheets| sheets.cascade().rules());
        let setter = rules.find(|rule| rule.declarations().iter().any(|it| it.name() == name));
        if let Some(selector) =
            setter.filter(|_| name.starts_with("--")).and_then(|it| it.selectors().first())
        {
            error.message = format!(
                "`{name}` is no token: neither the root nor a theme sets it. Rules such as `{selector}` do; ask `resolve_styles` or `trace_property`."
            );
        }
        error.with_diagnostics(self.model.diagnostics())
    }

    pub(super) fn why_unset(&self, token: &Token) -> Diagnostic {
        let found = self.find(&token.name);
        if let Some(problem) = found.and_then(|it| it.all.problems_behind(&token.name).next()) {
            return problem.clone().into();
        }
        let place = match &self.theme {
            Some(theme) => format!("in the theme `{theme}`"),
            None => "by default".to_owned(),
        };
        let sets = self.model.part(Family::Css).sets.iter();
        let elsewhere = sets
            .flat_map(|set| set.definitions(&token.name, None))
            .find_map(|it| Some(format!(" `{}` sets it to `{}`.", it.selector?, it.value)));
        let message =
            format!("`{}` has no value {place}.{}", token.name, elsewhere.unwrap_or_default());
        Diagnostic::of(Code::Unset, message).at(&token.source)
    }

    /// The tokens of some families. A Sass map is there by its entries, and not whole.
    pub fn in_families<'a>(&'a self, families: &'a [Family]) -> impl Iterator<Item = &'a Token> {
        let all = families.iter().flat_map(|&family| self.of(family));
        all.flat_map(|tokens| tokens.iter()).filter(|token| !is_map(token))
    }

    /// The tokens of every source.
    pub(crate) fn iter(&self) -> impl Iterator<Item = &Token> {
        Family::ALL.iter().flat_map(|&family| self.of(family)).flat_map(|tokens| tokens.iter())
    }

    /// The doubts that could change the value of a token, or of one that it is made from.
    pub(crate) fn doubts_on(&self, token: &Token) -> Vec<Diagnostic> {
        let Some(found) = self.find(&token.name) else { return Vec::new() };
        let variables = self.variables_in(token).into_iter().filter_map(|name| self.get(&name));
        let of_variables: Vec<Diagnostic> = variables.flat_map(|it| self.doubts_on(it)).collect();
        let names: Vec<&str> = found.all.behind(&token.name).collect();
        let reaches = |doubt: &Doubt<'_>| names.iter().any(|name| doubt.reach.sets_variable(name));
        self.model
            .doubts_of(found.family)
            .iter()
            .filter(reaches)
            .map(|it| it.diagnostic.clone())
            .chain(of_variables)
            .collect()
    }

    /// The custom properties that a Sass variable or a file's token leaves to the browser.
    fn variables_in(&self, token: &Token) -> Vec<String> {
        let value = token.value.as_deref().filter(|it| {
            it.contains("var(") && self.model.sheets().is_some() && !token.name.starts_with("--")
        });
        value.map(value::references).unwrap_or_default()
    }

    /// The side of `light-dark()` that the root takes.
    pub(crate) fn scheme(&self) -> Scheme {
        let sheets = self.model.sheets_in(self.theme.as_deref());
        sheets.map_or(Scheme::Light, |(sheets, theme)| sheets.scheme(theme.as_deref()))
    }

    /// A token's value, with any `var()` filled in, and in the colour function that the sheets put it in as channels.
    pub(crate) fn as_color(&self, token: &Token) -> Option<String> {
        let value = token.value.as_deref()?;
        if !self.variables_in(token).is_empty() {
            let lookup = |name: &str| self.get(name)?.value.clone().map(Variable::Computed);
            return value::substitute(value, lookup).value.ok();
        }
        let sheets = self.model.sheets().filter(|_| token.name.starts_with("--"));
        let wrapped = sheets.and_then(|sheets| {
            let wrapped = format!("{}({value})", sheets.color_function_of(&token.name)?);
            (wrapped.parse::<Color>().is_ok() || !sheets.reads_bare(&token.name)).then_some(wrapped)
        });
        wrapped.or_else(|| Some(value.to_owned()))
    }

    /// What is wrong with the tokens that have been used so far.
    pub fn problems(&self) -> impl Iterator<Item = &Problem> {
        self.families.iter().filter_map(OnceCell::get).flatten().flat_map(|all| all.problems())
    }
}

/// A token, with the others of its source.
pub(super) struct FoundToken<'v> {
    pub(super) family: Family,
    pub(super) all: &'v Tokens,
    pub(super) token: &'v Token,
}

/// The first few problems of each kind, and a count of the others.
pub fn abridge<'a>(problems: impl Iterator<Item = &'a Problem>) -> Vec<Diagnostic> {
    const SHOWN: usize = 10;
    let mut counts: FxHashMap<&str, usize> = FxHashMap::default();
    let mut diagnostics = Vec::new();
    let mut others = 0;
    for problem in problems {
        let count = counts.entry(&problem.code).or_default();
        *count += 1;
        if *count <= SHOWN {
            diagnostics.push(problem.clone().into());
        } else {
            others += 1;
        }
    }
    if others > 0 {
        let message =
            format!("{others} more tokens have such problems. `validate_theme` lists them all.");
        diagnostics.push(Diagnostic::of(Code::MoreProblems, message));
    }
    diagnostics
}

impl ThemeValues<'_> {
    /// The tokens of some families, and the custom properties that are unset.
    pub fn listed<'a>(&'a self, families: &'a [Family]) -> Vec<&'a Token> {
        let unset = families.contains(&Family::Css).then(|| self.unset().values());
        self.in_families(families).chain(unset.into_iter().flatten()).collect()
    }
}
