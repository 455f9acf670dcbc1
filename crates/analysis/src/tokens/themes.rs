//! `list_themes`, `get_theme` and `search_themes`.

use std::path::PathBuf;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use stylescope_project::{Diagnostic, FileKind, discovery};
use stylescope_scss_index::Sheet;
use stylescope_theme::Theme;

use super::Model;
use crate::{Error, Listing, PROJECT_ORIGIN, Snapshot, search};

/// The arguments of [`Snapshot::list_themes`].
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ListThemes {
    /// `project`, or a package's name.
    pub origin: Option<String>,
}

/// The arguments of [`Snapshot::get_theme`].
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct GetTheme {
    /// The theme's name, such as `dark`.
    pub name: String,
}

/// The arguments of [`Snapshot::search_themes`].
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct SearchThemes {
    /// Words to look for.
    pub query: String,
    /// `project`, or a package's name.
    pub origin: Option<String>,
}

/// A theme in a list.
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ThemeItem {
    /// The name to pass as `theme`.
    pub name: String,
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

/// One theme.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct ThemeDetail {
    /// What a list says of it.
    #[serde(flatten)]
    pub item: ThemeItem,
    /// What its own block or files set, with `light-dark()` kept.
    pub tokens: IndexMap<String, Option<String>>,
    /// Whether a broken source is represented by its last good tokens.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub stale: bool,
    /// The sources that could not be used in full.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub diagnostics: Vec<Diagnostic>,
}

impl Snapshot {
    /// The themes of every source. Sources that use one name share that theme.
    pub fn list_themes(&self, args: &ListThemes) -> Result<Listing<ThemeItem>, Error> {
        let model = self.token_model()?;
        Ok(model.theme_listing("themes", model.theme_items(), args.origin.as_deref()))
    }

    /// The themes whose name, description or file matches, best first.
    pub fn search_themes(&self, args: &SearchThemes) -> Result<Listing<ThemeItem>, Error> {
        let model = self.token_model()?;
        let query = search::Query::new(&args.query)?;
        let rank = |item: ThemeItem| {
            let file = item.path.rsplit('/').next().unwrap_or_default();
            Some((query.rank(&item.name, &[&item.description, file])?, item))
        };
        let mut ranked: Vec<_> = model.theme_items().into_iter().filter_map(rank).collect();
        ranked.sort_by_key(|(rank, _)| *rank);
        let items = ranked.into_iter().map(|(_, item)| item).collect();
        let counted = format!("themes matching `{}`", args.query);
        Ok(model.theme_listing(&counted, items, args.origin.as_deref()))
    }

    /// One theme, with the tokens that it sets itself.
    pub fn get_theme(&self, args: &GetTheme) -> Result<ThemeDetail, Error> {
        let model = self.token_model()?;
        let Some((item, tokens)) = model.theme(&args.name) else {
            let error = Error::not_found("theme", &args.name, model.theme_names());
            return Err(error.with_diagnostics(model.diagnostics()));
        };
        Ok(ThemeDetail { item, tokens, stale: model.is_stale(), diagnostics: model.diagnostics() })
    }
}

impl Model {
    fn theme_items(&self) -> Vec<ThemeItem> {
        self.theme_names().iter().filter_map(|name| Some(self.theme(name)?.0)).collect()
    }

    fn theme_listing(
        &self,
        counted: &str,
        items: Vec<ThemeItem>,
        origin: Option<&str>,
    ) -> Listing<ThemeItem> {
        // A theme that several origins add to is each one's.
        let origin_of = |item: &ThemeItem| {
            let sheets = self.sheets().into_iter().flat_map(|sheets| sheets.sheets_of(&item.name));
            let mut origins = sheets.map(|file| self.packages.origin_of(file));
            origins
                .find(|it| Some(*it) == origin)
                .unwrap_or(self.packages.origin_of(&item.path))
                .to_owned()
        };
        let items = items.into_iter().map(|item| (origin_of(&item), item));
        let mut listing = Listing::new(counted, items, origin, self.diagnostics());
        listing.stale = self.is_stale();
        listing
    }

    /// The project's Sass file of a theme's name in `folder`, where its sheets have only the built CSS.
    fn source_of_built(&self, theme: &Theme, folder: &str) -> Option<String> {
        let (view, built) = (&self.snapshot().view, &*theme.source.file);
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

    fn theme(&self, name: &str) -> Option<(ThemeItem, IndexMap<String, Option<String>>)> {
        let sources: Vec<_> = self.themes().filter(|(_, theme)| theme.is_named(name)).collect();
        let &(set, theme) = sources.first()?;
        let tokens: IndexMap<_, _> =
            sources.iter().filter_map(|(set, _)| set.own_values(name)).flatten().collect();

        // A mixin may write the block, so the file is that of the sheet, where the theme has one of its own.
        let folder = self.snapshot().config().ok()?.layout.themes.clone();
        let is_own_file = |file: &&str| file.split('/').any(|part| part == folder);
        let own_file =
            set.sheets().and_then(|sheets| sheets.sheets_of(name).filter(is_own_file).last());
        let view = &self.snapshot().view;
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
            path: path.to_owned(),
            description,
            supports_light_dark: tokens.values().flatten().any(|it| it.contains("light-dark(")),
            token_count: tokens.len(),
            changed_token_count: tokens.is_empty().then(changed).flatten(),
        };
        Some((item, tokens))
    }
}
