//! The questions about tokens and themes.

use std::path::PathBuf;

use indexmap::IndexMap;
use serde_json::Value;
use stylescope_lint::check_values;
use stylescope_model::compare::Edit;
use stylescope_model::refract::{RawRefract, RawTrial, RecipeClass, RecipeCss, RecipeId};
use stylescope_model::themes::{
    Candidate, GetToken, ThemeItem, TokenDetail, TokenItem, get_token, reload, validate_theme,
};
use stylescope_model::{Error, compare, refract};

use super::Snapshot;
use crate::contrast::{CheckContrast, ContrastReport};
use crate::edits::{Reloaded, ThemeDiff, Validation};
use crate::listing::Listing;
use crate::themes::{GetTheme, ListThemes, SearchThemes, ThemeDetail};
use crate::token_search::SearchTokens;
use crate::tokens::ListTokens;
use crate::{contrast, themes, token_search, tokens};

impl Snapshot {
    /// The contrast of the named pairs, of an element, or else of every pairing that the project has.
    pub fn check_contrast(&self, args: &CheckContrast) -> Result<ContrastReport, Error> {
        contrast::check_contrast(&self.context, args)
    }

    /// The absolute path of the project's refract config, if it has one. Nothing is run.
    #[doc(hidden)]
    pub fn refract_config(&self) -> Option<PathBuf> {
        refract::refract_config(&self.context)
    }

    /// The project's refract theme, or its last good one, as refract's library describes it.
    #[doc(hidden)]
    pub fn raw_refract(&self) -> Result<RawRefract, Error> {
        refract::raw_refract(&self.context)
    }

    /// Runs the refract config again, and returns its path. If that fails, the last good theme stays.
    #[doc(hidden)]
    pub fn reload_refract(&self) -> Result<PathBuf, Error> {
        refract::reload_refract(&self.context)
    }

    /// Builds a raw `theme`, else the config's own, for each refract target. A `theme` needs no config.
    #[doc(hidden)]
    pub fn try_raw_refract(&self, theme: Option<&Value>) -> Result<RawTrial, Error> {
        refract::try_raw_refract(&self.context, theme)
    }

    /// The classes that apply a refract recipe, as the project's adapter names them.
    pub fn get_class(&self, id: &RecipeId) -> Result<RecipeClass, Error> {
        refract::get_class(&self.context, id)
    }

    /// The CSS that the project's adapter emits for a refract recipe.
    pub fn render_recipe(&self, id: &RecipeId) -> Result<RecipeCss, Error> {
        refract::render_recipe(&self.context, id)
    }

    /// One token: its value here and in each theme, where that comes from, and what refers to it.
    pub fn get_token(&self, args: &GetToken) -> Result<TokenDetail, Error> {
        get_token(&self.context, args)
    }

    /// The tokens, classes and pairings that a candidate would change, and the errors that it would have.
    pub fn diff_theme(&self, candidate: &Candidate) -> Result<ThemeDiff, Error> {
        let compared = compare::diff_theme(&self.context, candidate)?;
        ThemeDiff::with_elements(
            compared,
            Edit::of_tokens(&self.context, candidate)?.as_ref(),
            candidate.entry.as_deref(),
        )
    }

    /// What has happened to the theme since some files had these `earlier` texts. A file that did not exist has none.
    ///
    /// Earlier scripts are never run, so a change to a refract config is a diagnostic.
    pub fn diff_theme_since(
        &self,
        earlier: &IndexMap<String, Option<String>>,
    ) -> Result<ThemeDiff, Error> {
        compare::diff_theme_since(&self.context, earlier).map(Into::into)
    }

    /// The tokens of the project and its style dependencies, with their resolved values.
    pub fn list_tokens(&self, args: &ListTokens) -> Result<Listing<TokenItem>, Error> {
        tokens::list_tokens(&self.context, args)
    }

    /// The tokens whose name, resolved value or description matches, best first.
    pub fn search_tokens(&self, args: &SearchTokens) -> Result<Listing<TokenItem>, Error> {
        token_search::search_tokens(&self.context, args)
    }

    /// The themes of every source. Sources that use one name share that theme.
    pub fn list_themes(&self, args: &ListThemes) -> Result<Listing<ThemeItem>, Error> {
        themes::list_themes(&self.context, args)
    }

    /// The themes whose name, description or file matches, best first.
    pub fn search_themes(&self, args: &SearchThemes) -> Result<Listing<ThemeItem>, Error> {
        themes::search_themes(&self.context, args)
    }

    /// One theme, with the tokens that it sets itself.
    pub fn get_theme(&self, args: &GetTheme) -> Result<ThemeDetail, Error> {
        themes::get_theme(&self.context, args)
    }

    /// What has happened to the theme since the current branch left a git `reference`.
    pub fn diff_theme_against(&self, reference: &str) -> Result<ThemeDiff, Error> {
        let compared = compare::diff_theme_against(&self.context, reference)?;
        ThemeDiff::with_elements(compared, Some(&Edit::against(&self.context, reference)?), None)
    }

    /// Every error in the theme, or in what a candidate would make of it.
    pub fn validate_theme(&self, candidate: &Candidate) -> Result<Validation, Error> {
        let mut validated = validate_theme(&self.context, candidate)?;
        let is_whole = candidate.set.is_none()
            && candidate.files.is_none()
            && candidate.css.is_none()
            && candidate.theme.is_none();
        let edited = Edit::of_tokens(&self.context, candidate)?.map(|edit| edit.after);
        if let Some(context) = edited.as_ref().or(is_whole.then_some(&self.context)) {
            validated.add_dropped(
                check_values(context, candidate.entry.as_deref())?.into_iter().map(Into::into),
            );
        }
        Ok(validated.into())
    }

    /// Drops every cache and reads the sources of tokens again. Only a change that no file shows needs it.
    pub fn reload(&self) -> Result<Reloaded, Error> {
        reload(&self.context).map(Into::into)
    }
}
