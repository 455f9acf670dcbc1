//! Custom properties as tokens: what a browser computes on the root, bare or marked as a theme.

mod blocks;
mod computed;
mod functions;
mod ineffective;
mod readings;
mod rules;

use std::sync::OnceLock;

use stylescope_cascade::condition::{ColorScheme, Environment};
use stylescope_cascade::{Cascade, Link, PageRoots, Query, Style, value};
use stylescope_project::Diagnostic;

use self::readings::Readings;
pub use self::rules::{RuleComparison, StyledRule};
use crate::color::{Color, Scheme};
use crate::{Problem, Token, Tokens, problem};

/// What `light-dark()` depends on, as if it were a variable.
const COLOR_SCHEME: &str = "color-scheme";

/// The stylesheets behind a [`TokenSet`](crate::TokenSet).
#[derive(Debug)]
pub struct Sheets {
    cascade: Cascade,
    /// These sheets after others that the page does not load, which answer for what these lack.
    wider: Option<Box<Sheets>>,
    readings: OnceLock<Readings>,
}

impl Sheets {
    pub(crate) fn new(cascade: Cascade) -> Self {
        Self { cascade, wider: None, readings: OnceLock::new() }
    }

    /// The sheets of a page, and `others` that it does not load.
    pub fn with_others(loaded: Vec<Link>, others: &[Link], page: &PageRoots) -> Self {
        let of = |links: Vec<Link>| Self::new(Cascade::new(links).on_page(page.clone()));
        let wider = (!others.is_empty()).then(|| Box::new(of([others, &loaded].concat())));
        Self { wider, ..of(loaded) }
    }

    /// These sheets, and then one more.
    #[must_use]
    pub fn followed_by(&self, last: &Link) -> Self {
        let cascade = self.cascade.followed_by([last.clone()]);
        Self {
            wider: self.wider.as_ref().map(|wider| Box::new(wider.followed_by(last))),
            ..Self::new(cascade)
        }
    }

    /// All the sheets, in order.
    pub fn cascade(&self) -> &Cascade {
        &self.widest().cascade
    }

    fn widest(&self) -> &Self {
        self.wider.as_deref().unwrap_or(self)
    }

    fn has_theme(&self, name: &str) -> bool {
        self.cascade.themes().iter().any(|theme| theme.name == name)
    }

    /// The sheets that speak for a theme: the page's, unless only the others have it.
    fn of_theme(&self, theme: Option<&str>) -> &Self {
        let is_theirs =
            |wider: &&Self| parts(theme).any(|it| wider.has_theme(it) && !self.has_theme(it));
        self.wider.as_deref().filter(is_theirs).unwrap_or(self)
    }

    /// The side of `light-dark()` that the page takes in a theme.
    pub fn scheme(&self, theme: Option<&str>) -> Scheme {
        let holders = self.of_theme(theme).token_elements(theme).unwrap_or_default();
        holders.last().map_or(Scheme::Light, |innermost| scheme_of(innermost, theme))
    }

    /// Only `dark` prefers dark. A name that is no theme of these sheets marks nothing.
    fn environment(&self, theme: Option<&str>) -> Environment {
        let mut environment = Environment::default();
        environment.color_scheme = Some(ColorScheme::of_theme(theme));
        let own: Vec<&str> = parts(theme)
            .filter(|name| self.has_theme(name) || matches!(*name, "light" | "dark"))
            .collect();
        environment.theme = (!own.is_empty()).then(|| own.join("+"));
        environment
    }

    /// The themes that the page has once `theme` has replaced its own on their axes.
    fn in_force<'a>(&'a self, theme: Option<&'a str>) -> Vec<&'a str> {
        let themes = self.cascade.themes();
        let is_replaced = |axis| {
            parts(theme).any(|name| themes.iter().any(|it| it.name == name && it.axis == axis))
        };
        let own = self.cascade.themes_of_page().filter(|it| !is_replaced(it.axis));
        parts(theme).chain(own.map(|it| &*it.name)).collect()
    }

    /// The elements that have the tokens, of which the first with a name gives its value: the root,
    /// and the body if a rule gives it any. A theme that is set on the body has only that.
    fn token_elements(&self, theme: Option<&str>) -> Result<Vec<Style<'_>>, Diagnostic> {
        let (mut has_root, mut has_body) = (true, false);
        let in_force = self.in_force(theme);
        for needed in &self.readings().on_body {
            has_body = true;
            has_root &= needed.is_empty() || !needed.iter().all(|name| in_force.contains(&&**name));
        }
        let body = has_body.then(|| Query::new("body")).transpose()?;
        let style =
            |query: Query| self.cascade.style(&query.with_environment(self.environment(theme)));
        has_root.then(Query::root).into_iter().chain(body).map(style).collect()
    }

    pub(crate) fn evaluate(&self, theme: Option<&str>) -> Tokens {
        let sheets = self.of_theme(theme);
        let own = sheets.compute(theme);
        let Some(wider) = sheets.wider.as_ref().map(|wider| wider.compute(theme)) else {
            return own;
        };
        let is_own = |name: &str| own.value(name).is_some() || wider.get(name).is_none();
        let tokens = (own.iter().filter(|token| is_own(&token.name)))
            .chain(wider.iter().filter(|token| !is_own(&token.name)));
        let is_own = |problem: &&Problem| problem.token.as_deref().is_none_or(is_own);
        let problems = (own.problems().iter().filter(is_own))
            .chain(wider.problems().iter().filter(|problem| !is_own(problem)));
        tokens.cloned().collect::<Tokens>().with_problems(problems.cloned())
    }

    pub(crate) fn with_values(
        &self,
        values: &[(&Token, &serde_json::Value)],
    ) -> Result<Self, Diagnostic> {
        let mut edited: Option<Self> = None;
        for (token, new) in values {
            let text = custom_value(&token.name, new)?;
            let current = edited.as_ref().unwrap_or(self);
            let winner = current
                .token_elements(None)?
                .iter()
                .find_map(|it| it.value(&token.name)?.declaration);
            if let Some(cascade) = winner.map(|winner| current.cascade.with_value(winner, &text)) {
                edited = Some(Self::new(cascade));
            }
        }
        let cascade = edited.map_or_else(|| self.cascade.copy(), |it| it.cascade);
        let wider = self.wider.as_ref().map(|wider| wider.with_values(values)).transpose()?;
        Ok(Self { wider: wider.map(Box::new), ..Self::new(cascade) })
    }
}

/// The themes that a name such as `sea+dark` combines.
fn parts(theme: Option<&str>) -> impl Iterator<Item = &str> {
    theme.into_iter().flat_map(|name| name.split('+')).map(str::trim)
}

/// The text of a new value for the custom property `name`, if a browser would accept it.
pub fn custom_value(name: &str, new: &serde_json::Value) -> Result<String, Diagnostic> {
    let text = match new {
        serde_json::Value::String(text) => Some(text.trim().to_owned()),
        serde_json::Value::Number(number) => Some(number.to_string()),
        _ => None,
    };
    let why = "it must be one CSS value, with no `;` and with its brackets paired";
    text.filter(|text| value::is_valid_custom(text)).ok_or_else(|| problem::invalid(name, why))
}

/// The DTCG type that some CSS text plainly has.
pub fn kind_of(text: &str) -> Option<&'static str> {
    let number =
        text.trim_end_matches(|letter: char| letter.is_ascii_alphabetic() || letter == '%');
    if number.parse::<f64>().is_err() {
        return text.parse::<Color>().is_ok().then_some("color");
    }
    Some(match &text[number.len()..] {
        "" => "number",
        "ms" | "s" => "duration",
        _ => "dimension",
    })
}

/// The side of `light-dark()` that an element takes in a theme.
pub fn scheme_of(style: &Style<'_>, theme: Option<&str>) -> Scheme {
    let supported = style.value(COLOR_SCHEME).and_then(|it| it.value.ok()).unwrap_or_default();
    let supports = |name| supported.split_whitespace().any(|word| word.eq_ignore_ascii_case(name));
    let is_dark = supports("dark")
        && (ColorScheme::of_theme(theme) == ColorScheme::Dark || !supports("light"));
    if is_dark { Scheme::Dark } else { Scheme::Light }
}
