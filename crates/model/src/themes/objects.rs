//! The theme objects of styled-components, Emotion and MUI as tokens, named by their paths: `palette.primary.main`.

use std::sync::Arc;

use stylescope_frontend::{Rendering, ThemeObject, ThemeValue};
use stylescope_project::package::Package;
use stylescope_project::{Code, Diagnostic, Location, paths};
use stylescope_theme::internal::kind_of;
use stylescope_theme::{Theme, Token, TokenSet, Tokens};

use super::sources::TokenSources;
use crate::Context;
use crate::application::found_entries;
use crate::sheets::Scene;

/// The packages whose providers take a theme.
const LIBRARIES: [&str; 4] =
    ["@emotion/react", "@emotion/styled", "@mui/material", "styled-components"];

/// The renderings of the applications that may have a theme object. No other is rendered for its tokens.
fn themed(context: &Context) -> Vec<Arc<Rendering>> {
    let entries = found_entries(context);
    let declaring = entries.main.iter().filter(|entry| {
        Package::holding(&context.view, &entry.folder)
            .is_some_and(|package| LIBRARIES.iter().any(|it| package.declares(it)))
    });
    let scenes =
        declaring.map(|entry| Scene { entry: entry.clone(), extra: Vec::new(), focus: None });
    scenes.filter(|it| it.makes_styles(context)).map(|it| it.rendering(context)).collect()
}

/// Adds a source for each application.
pub(super) fn theme_objects(context: &Context, part: &mut TokenSources) {
    for rendering in themed(context) {
        let Some(default) = rendering.themes.first() else { continue };
        let theme = |it: &ThemeObject| {
            Some((Theme::new(&it.name, own_first(it).next()?.source.clone()), tokens(it)))
        };
        let themes = rendering
            .themes
            .iter()
            .filter(|_| rendering.themes.len() > 1)
            .filter_map(theme)
            .collect();
        part.sets.push(Arc::new(TokenSet::from_resolved(tokens(default), themes)));
        let unknown = rendering
            .themes
            .iter()
            .flat_map(|it| &it.values)
            .find(|it| it.value.is_none() && !is_installed(it));
        part.diagnostics.extend(unknown.map(|it| Diagnostic::of(Code::NotModelled, format!("`{}` is made at run time, so it is missing from the tokens, as are any others like it.", it.name)).at(&it.source)));
    }
}

fn is_installed(value: &ThemeValue) -> bool {
    paths::is_installed((*value.source.file).as_ref())
}

fn own_first(theme: &ThemeObject) -> impl Iterator<Item = &ThemeValue> {
    [false, true]
        .into_iter()
        .flat_map(|wanted| theme.values.iter().filter(move |it| is_installed(it) == wanted))
}

fn tokens(theme: &ThemeObject) -> Tokens {
    let token = |written: &ThemeValue| {
        let value = written.value.as_ref()?;
        let mut token = Token::new(&written.name, Some(value.clone()), written.source.clone());
        token.kind = kind_of(value).map(str::to_owned);
        Some(token)
    };
    own_first(theme).filter_map(token).collect()
}

/// The lines that are seen to read the value of a `name` from a theme object.
pub(crate) fn theme_reads(context: &Context, name: &str) -> Vec<Location> {
    let renderings = themed(context);
    let values = renderings.iter().flat_map(|it| &it.themes).flat_map(|it| &it.values);
    values.filter(|it| it.name == name).flat_map(|it| it.uses.iter().cloned()).collect()
}

/// Whether a script writes a value of a theme object. Such a script is read, and never run.
pub(super) fn has_theme_object(context: &Context, file: &str) -> bool {
    let (renderings, file) = (themed(context), context.view.display(file));
    renderings
        .iter()
        .flat_map(|it| &it.themes)
        .flat_map(|it| &it.values)
        .any(|it| *it.source.file == file)
}
