//! The classes and the CSS of one refract recipe.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use stylescope_project::{Code, Diagnostic};

use super::built::{Refract, RefractRecipe, RefractTheme};
use super::config::{CONFIG_NAMES, refract_build};
use crate::{Context, Error};

/// Names a refract recipe.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct RecipeId {
    /// Such as `colors` or `components`.
    pub subsystem: String,
    /// The recipe's group in that subsystem.
    pub group: String,
    /// The recipe's name in that group.
    pub variant: String,
}

/// The classes that apply a recipe.
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct RecipeClass {
    /// The value for a `class` attribute.
    pub class_name: String,
    /// The same, class by class.
    pub class_list: Vec<String>,
    /// The target that names them.
    pub target: String,
    /// Whether this is from before an edit that broke the theme.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub stale: bool,
    /// What is wrong with the theme.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub diagnostics: Vec<Diagnostic>,
}

/// The CSS of a recipe.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct RecipeCss {
    /// Its own rules, without those of the recipes that it composes.
    pub css: String,
    /// The target that renders them.
    pub target: String,
    /// Whether this is from before an edit that broke the theme.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub stale: bool,
    /// What is wrong with the theme.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub diagnostics: Vec<Diagnostic>,
}

/// The classes that apply a refract recipe, as the project's adapter names them.
pub fn get_class(context: &Context, id: &RecipeId) -> Result<RecipeClass, Error> {
    let (theme, Refract { stale, diagnostics, .. }) = built_refract(context)?;
    let recipe = find(&theme, id, &diagnostics)?;
    let (Some(class_name), Some(target)) = (recipe.class_name.clone(), theme.class_target.clone())
    else {
        return Err(unsupported("names a class for", recipe).with_diagnostics(diagnostics));
    };
    Ok(RecipeClass {
        class_name,
        class_list: recipe.class_list.clone(),
        target,
        stale,
        diagnostics,
    })
}

/// The CSS that the project's adapter emits for a refract recipe.
pub fn render_recipe(context: &Context, id: &RecipeId) -> Result<RecipeCss, Error> {
    let (theme, Refract { stale, diagnostics, .. }) = built_refract(context)?;
    let recipe = find(&theme, id, &diagnostics)?;
    let (Some(css), Some(target)) = (recipe.css.clone(), theme.css_target.clone()) else {
        return Err(unsupported("renders", recipe).with_diagnostics(diagnostics));
    };
    Ok(RecipeCss { css, target, stale, diagnostics })
}

/// The theme, or the reason why there is none.
pub(super) fn built_refract(context: &Context) -> Result<(Arc<RefractTheme>, Refract), Error> {
    let refract = refract_build(context).ok_or_else(no_config)?;
    match (refract.theme.clone(), refract.diagnostics.split_first()) {
        (Some(theme), _) => Ok((theme, refract)),
        (None, Some((first, others))) => {
            Err(Error::from(first.clone()).with_diagnostics(others.to_vec()))
        }
        (None, None) => Err(no_config()),
    }
}

pub(super) fn no_config() -> Error {
    let names = CONFIG_NAMES.join("`, `");
    Error::of(
        Code::NoRefractConfig,
        format!(
            "There is no refract config. Put one of `{names}` at the root, or name it with `--config`."
        ),
    )
}

fn find<'a>(
    theme: &'a RefractTheme,
    id: &RecipeId,
    diagnostics: &[Diagnostic],
) -> Result<&'a RefractRecipe, Error> {
    let is_wanted = |recipe: &&RefractRecipe| {
        (&recipe.subsystem, &recipe.group, &recipe.variant)
            == (&id.subsystem, &id.group, &id.variant)
    };
    theme.recipes.iter().find(is_wanted).ok_or_else(|| {
        let name = format!("{}.{}.{}", id.subsystem, id.group, id.variant);
        Error::not_found("recipe", &name, theme.recipes.iter().map(RefractRecipe::id))
            .with_diagnostics(diagnostics.to_vec())
    })
}

fn unsupported(act: &str, recipe: &RefractRecipe) -> Error {
    let message = format!(
        "No refract target {act} `{}`. A target with the adapter of `@theme-registry/refract-css` does so for each recipe that has a class.",
        recipe.id()
    );
    Error::of(Code::UnsupportedTarget, message)
}
