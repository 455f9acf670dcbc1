//! One theme, from all the sources that have it.

use std::path::PathBuf;

use indexmap::IndexMap;
use serde::Serialize;
use stylescope_project::{FileKind, discovery};
use stylescope_scss_index::Sheet;
use stylescope_theme::Theme;

use super::model::TokenModel;
use super::sources::Family;
use crate::config::config;
use crate::{Error, PROJECT_ORIGIN};

/// The name of the values that hold where no theme is asked for, unless a theme has it.
pub(super) const DEFAULT: &str = "default";

/// A theme in a list.
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ThemeItem {
    /// The name to pass as `theme`.
    pub name: String,
    /// The themes on one axis exclude one another, and `a+b` combines two of different axes. It is left out where there is one axis.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub axis: Option<String>,
    /// Whether it is in force when no theme is asked for.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub default: bool,
    /// The file that defines it.
    pub path: String,
    /// The opening comment of a file of its own, or its modifier's description.
    pub description: String,
    /// Whether it has values for both colour schemes, through `light-dark()`.
    pub supports_light_dark: bool,
    /// How many tokens it sets itself.
    pub token_count: usize,
    /// Where it sets none, how many it changes all the same, as through `color-scheme`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub changed_token_count: Option<usize>,
}

impl TokenModel {
    /// Every theme, as it is listed.
    pub fn theme_items(&self) -> Vec<ThemeItem> {
        self.theme_names().iter().filter_map(|name| Some(self.theme(name)?.0)).collect()
    }

    /// The project's Sass file of a theme's name in `folder`, where its sheets have only the built CSS.
    fn source_of_built(&self, theme: &Theme, folder: &str) -> Option<String> {
        let (view, built) = (&self.context().view, &*theme.source.file);
        if self.packages.origin_of(built) != PROJECT_ORIGIN || FileKind::of(built) != FileKind::Css
        {
            return None;
        }
        let is_source = |file: &&PathBuf| {
            let stem = file.file_stem().unwrap_or_default().to_string_lossy();
            stem.trim_start_matches('_') == theme.name
                && file.parent().is_some_and(|it| it.ends_with(folder))
        };
        let found = discovery::files_under(view, view.root());
        found.of_kind(FileKind::is_sass).find(is_source).map(|file| view.display(file))
    }

    /// A theme or a combination of themes, with the values that it sets itself. `default` is what no theme changes.
    pub fn theme_or_combination(
        &self,
        name: &str,
    ) -> Result<(ThemeItem, IndexMap<String, Option<String>>), Error> {
        if let Some(theme) = self.theme(name) {
            return Ok(theme);
        }
        let (default, values) =
            (self.values(None)?, self.values(Some(name).filter(|it| *it != DEFAULT))?);
        let own = values.in_families(&Family::THEMED).filter(|it| {
            name == DEFAULT || default.get(&it.name).is_none_or(|other| other.value != it.value)
        });
        let own: Vec<_> = own.collect();
        let item = ThemeItem {
            name: name.to_owned(),
            axis: None,
            default: name == DEFAULT,
            path: own.first().map(|token| token.source.file.to_string()).unwrap_or_default(),
            description: String::new(),
            supports_light_dark: false,
            token_count: own.len(),
            changed_token_count: None,
        };
        Ok((item, own.into_iter().map(|token| (token.name.clone(), token.value.clone())).collect()))
    }

    /// One theme, with the values that it sets itself.
    fn theme(&self, name: &str) -> Option<(ThemeItem, IndexMap<String, Option<String>>)> {
        let sources: Vec<_> = self.themes().filter(|(_, theme)| theme.is_named(name)).collect();
        let &(set, theme) = sources.first()?;
        let tokens: IndexMap<_, _> =
            sources.iter().filter_map(|(set, _)| set.own_values(name)).flatten().collect();

        // A mixin may write the block, so the file is that of the sheet, where the theme has one of its own.
        let folder = config(self.context()).ok()?.layout.themes.clone();
        let is_own_file = |file: &&str| file.split('/').any(|part| part == folder);
        let own_file =
            set.sheets().and_then(|sheets| sheets.sheets_of(name).filter(is_own_file).last());
        let view = &self.context().view;
        let source_file =
            own_file.is_none().then(|| self.source_of_built(theme, &folder)).flatten();
        let path = own_file.or(source_file.as_deref()).unwrap_or(&theme.source.file);
        let description = match set.sheets() {
            Some(_) => Sheet::read(view, &view.absolute(path)).description().to_owned(),
            None => theme.description.clone(),
        };
        let changed = || {
            let themed = set.tokens_in(name).ok()?;
            Some(stylescope_theme::diff(set.tokens().iter(), themed.iter()).len())
        };
        let item = ThemeItem {
            name: theme.name.clone(),
            axis: set.axis_of(theme),
            default: theme.is_default(),
            path: path.to_owned(),
            description,
            supports_light_dark: tokens.values().flatten().any(|it| it.contains("light-dark(")),
            token_count: tokens.len(),
            changed_token_count: tokens.is_empty().then(changed).flatten(),
        };
        Some((item, tokens))
    }
}
