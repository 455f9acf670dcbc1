//! The project's own ways to write a length. Each is evaluated before it is offered.

use stylescope_project::Diagnostic;
use stylescope_scss_index::Kind;
use stylescope_theme::Token;
use stylescope_theme::internal::is_map_entry;

use super::functions::{Scale, as_argument, candidates};
use super::pixels::{RootFont, rounded, same};
use super::probe::{configuring_rule, evaluate};
use super::tokens::ScaleNames;
use crate::library::{Catalogue, CatalogueEntry, rules_and_name};
use crate::themes::{Family, ThemeValues};
use crate::{Context, Error};

/// Some Sass or CSS that gives a length.
#[derive(Debug, Clone)]
pub struct Written {
    /// The call, variable or `var()`.
    pub text: String,
    /// The Sass rules that it needs.
    pub rules: Vec<String>,
    /// Whether it is a step of the project's scale, and not a mere conversion.
    pub is_step: bool,
}

/// A step of the project's scale.
#[derive(Debug, Clone)]
pub struct Step {
    /// How it is written.
    pub written: Written,
    /// What it gives.
    pub px: f64,
}

/// The spacing function and tokens of a project.
pub struct Spacing<'a> {
    context: &'a Context,
    catalogue: &'a Catalogue,
    font: &'a RootFont,
    tokens: &'a ThemeValues<'a>,
    names: ScaleNames,
    scale: Option<Scale<'a>>,
    /// Why a function could not be evaluated as the application has it.
    pub diagnostics: Vec<Diagnostic>,
}

impl<'a> Spacing<'a> {
    /// Finds the spacing function, if there is one.
    pub fn new(
        context: &'a Context,
        catalogue: &'a Catalogue,
        font: &'a RootFont,
        tokens: &'a ThemeValues<'a>,
    ) -> Result<Self, Error> {
        let keys = |map: &str| {
            let entries = tokens.in_families(&[Family::Sass]).filter(|it| it.value.is_some());
            let keys = entries.filter_map(|it| it.name.strip_prefix(map)?.strip_prefix('.'));
            keys.map(str::to_owned).collect()
        };
        let mut diagnostics = Vec::new();
        let scales = candidates(catalogue).into_iter();
        let mut scales = scales.map(|it| Scale::of(context, font, it, &keys, &mut diagnostics));
        let scale = scales.find_map(Result::transpose).transpose()?;
        Ok(Self {
            context,
            catalogue,
            font,
            tokens,
            names: ScaleNames::new(context)?,
            scale,
            diagnostics,
        })
    }

    /// The best way to write `px`: a step of the function, `px()`, a token, or on the grid half a step.
    pub fn write(&mut self, px: f64, is_on_grid: bool) -> Result<Option<Written>, Error> {
        if let Some(call) = self.step(px, 1.0)? {
            return Ok(Some(call));
        }
        if let Some(call) = self.converted(px)? {
            return Ok(Some(call));
        }
        match self.token(px)? {
            None if is_on_grid => self.step(px, 0.5),
            token => Ok(token),
        }
    }

    /// The step that is nearest to `px`, of the function or else of the tokens.
    pub fn nearest(&self, px: f64) -> Result<Option<Step>, Error> {
        let mut sizes: Vec<f64> = match &self.scale {
            Some(scale) => scale.steps.iter().map(|(_, px)| *px).collect(),
            None => self.scale_tokens().into_iter().map(|(_, px)| px).collect(),
        };
        sizes.sort_by(|one, other| (one - px).abs().total_cmp(&(other - px).abs()));
        let Some(&px) = sizes.first() else { return Ok(None) };
        let written = if self.scale.is_some() { self.step(px, 1.0)? } else { self.token(px)? };
        Ok(written.map(|written| Step { written, px: rounded(px) }))
    }

    fn step(&self, px: f64, fraction: f64) -> Result<Option<Written>, Error> {
        let Some(scale) = &self.scale else { return Ok(None) };
        let argument = scale.argument_for(px, fraction);
        argument.map(|argument| self.call(scale.function, &argument, true)).transpose()
    }

    fn converted(&mut self, px: f64) -> Result<Option<Written>, Error> {
        let functions =
            self.catalogue.of_kind(Kind::Function).filter(|it| it.member.name() == "px");
        let Some(function) = functions.min_by_key(|it| !it.is_api) else { return Ok(None) };
        let scale = Scale::of_converter(self.context, self.font, function, &mut self.diagnostics)?;
        scale.gives(px, px).then(|| self.call(function, &px.to_string(), false)).transpose()
    }

    fn call(
        &self,
        function: &CatalogueEntry,
        argument: &str,
        is_step: bool,
    ) -> Result<Written, Error> {
        let (rule, name) = rules_and_name(self.context, function)?;
        Ok(Written { text: format!("{name}({argument})"), rules: vec![rule], is_step })
    }

    /// The tokens of the general scale, with their pixels. The entries of maps come last.
    fn scale_tokens(&self) -> Vec<(&'a Token, f64)> {
        let tokens = self.tokens.in_families(&Family::ALL);
        let steps = tokens.filter(|it| it.deprecated.is_none() && self.names.has(&it.name));
        let mut steps: Vec<_> =
            steps.filter_map(|it| Some((it, self.font.pixels(it.value.as_ref()?)?))).collect();
        steps.sort_by_key(|(token, _)| {
            // Where one custom property names another, that is the one meant for use.
            let is_raw = token.name.starts_with("--") && token.references.is_empty();
            (!token.name.starts_with("--"), is_map_entry(token), is_raw)
        });
        steps
    }

    fn token(&self, px: f64) -> Result<Option<Written>, Error> {
        for (token, _) in self.scale_tokens().into_iter().filter(|it| same(it.1, px)) {
            let property = token.name.starts_with("--").then_some(&token.name);
            if let Some(property) = property.or(token.var_name.as_ref()) {
                let text = format!("var({property})");
                return Ok(Some(Written { text, rules: Vec::new(), is_step: true }));
            }
            if let Some(written) = self.variable(&token.name, px)? {
                return Ok(Some(written));
            }
        }
        Ok(None)
    }

    /// A Sass variable or an entry of one, if it is `px` after the rules that load it.
    fn variable(&self, token: &str, px: f64) -> Result<Option<Written>, Error> {
        let (wanted, key) =
            token.split_once('.').map_or((token, None), |(map, key)| (map, Some(key)));
        let mut variables = self.catalogue.of_kind(Kind::Variable);
        let Some(variable) = variables.find(|it| it.member.name() == wanted) else {
            return Ok(None);
        };
        let (rule, name) = rules_and_name(self.context, variable)?;
        // `@import` gives a copy that the application has not configured.
        let is_copy = rule.starts_with("@import");
        let (mut rules, mut text) = (vec![rule], name);
        if let Some(key) = key {
            rules.insert(0, "@use \"sass:map\";".to_owned());
            text = format!("map.get({text}, {})", as_argument(key));
        }
        if is_copy || key.is_some() {
            let application = if is_copy {
                None
            } else {
                configuring_rule(self.context, variable.member.owner())?
            };
            let all = application.iter().chain(&rules).cloned().collect::<Vec<_>>().join("\n");
            let values =
                evaluate(self.context, &all, std::slice::from_ref(&text)).unwrap_or_default();
            if !values.first().is_some_and(|value| self.font.measures(value, px)) {
                return Ok(None);
            }
        }
        Ok(Some(Written { text, rules, is_step: true }))
    }
}
