//! A theme as the text of a file.

use indexmap::IndexSet;
use schemars::JsonSchema;
use serde::Deserialize;
use stylescope_theme::Token;
use stylescope_theme::internal::{Format, custom_property_of, export};

use super::candidate::Candidate;
use super::model::{TokenModel, token_model_for};
use super::sources::Family;
use super::theme::DEFAULT;
use crate::{Context, Error};

/// A language that a theme can be written in.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[expect(missing_docs, reason = "a doc on a variant would be part of the tool's schema")]
pub enum ThemeFormat {
    Css,
    Scss,
    Tailwind,
    Dtcg,
}

/// A theme as a file.
#[derive(Debug)]
pub struct Exported {
    /// The file's text.
    pub text: String,
    /// The tokens that a contract requires, and that the text lacks.
    pub missing: Vec<String>,
}

impl TokenModel {
    /// The tokens of the project, or those that a candidate would give it.
    pub fn of_candidate(context: &Context, candidate: &Candidate) -> Result<Self, Error> {
        let model = token_model_for(context, candidate.entry.as_deref())?;
        Ok(candidate.evaluate(&model)?.unwrap_or(model))
    }

    /// All the values that the sources of a theme have in it.
    pub fn export(&self, name: &str, format: ThemeFormat) -> Result<Exported, Error> {
        let theme = Some(name)
            .filter(|name| *name != DEFAULT || self.theme_names().iter().any(|it| it == name));
        let values = self.values(theme)?;
        let mut tokens: Vec<&Token> = Vec::new();
        let mut names = IndexSet::new();
        // Tailwind brings its own defaults wherever the text goes.
        let is_wanted = |token: &Token| {
            token.value.is_some() && self.packages.origin_of(&token.source.file) != "tailwindcss"
        };
        for family in Family::THEMED {
            let sources = self.part(family).sets.iter().zip(values.of(family));
            let own = sources.filter(|(set, _)| theme.is_none_or(|theme| set.has_theme(theme)));
            tokens.extend(
                own.flat_map(|(_, all)| all.iter())
                    .filter(|it| is_wanted(it) && names.insert(&it.name)),
            );
        }
        let selector = theme.map_or_else(|| ":root".to_owned(), |theme| self.selector_of(theme));
        let text = export(
            &tokens,
            match format {
                ThemeFormat::Css => Format::Css(&selector),
                ThemeFormat::Scss => Format::Scss,
                ThemeFormat::Tailwind => Format::Tailwind,
                ThemeFormat::Dtcg => Format::Dtcg,
            },
        );
        let written: IndexSet<String> =
            tokens.iter().map(|token| custom_property_of(token)).collect();
        let contracts = self.contracts();
        let lacked = contracts
            .tokens()
            .map(|(name, _)| name)
            .filter(|name| contracts.is_required(name) == Some(true) && !written.contains(*name));
        Ok(Exported {
            text,
            missing: lacked.collect::<IndexSet<_>>().into_iter().map(str::to_owned).collect(),
        })
    }

    /// What the sheets select a theme by; for one that they do not have, `data-theme`.
    fn selector_of(&self, theme: &str) -> String {
        let known = self.sheets().map(|sheets| sheets.cascade().themes()).unwrap_or_default();
        let of_part = |name: &str| known.iter().find(|it| it.name == name.trim())?.selector();
        let selectors: Option<String> = theme.split('+').map(of_part).collect();
        selectors.unwrap_or_else(|| format!("[data-theme={}]", serde_json::Value::from(theme)))
    }
}
