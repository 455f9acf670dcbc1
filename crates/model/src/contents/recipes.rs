//! Recipes: Markdown patterns to follow, Sass files to load, and refract's.

use std::path::Path;
use std::sync::Arc;

use serde::Serialize;
use stylescope_project::cache::Cache;
use stylescope_project::{FileKind, paths};
use stylescope_scss_index::Sheet;

use super::collection::{Collection, Record};
use super::files::{library_files, partial_stem};
use crate::config::{Layout, config};
use crate::front_matter::Markdown;
use crate::library::{Library, use_rule_of};
use crate::refract::{RefractRecipe, refract_build};
use crate::{Context, Error, PROJECT_ORIGIN};

/// A recipe, as it is listed.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Recipe {
    /// The `name` of its front matter, else its file's. refract's are `subsystem.group.variant`.
    pub name: String,
    /// What it is written in.
    #[serde(flatten)]
    pub kind: RecipeKind,
    /// What it is for.
    pub description: String,
    /// The `category` of its front matter.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub category: Option<String>,
    /// The `complexity` of its front matter.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub complexity: Option<String>,
    /// Its file, or the refract config.
    pub path: String,
}

/// What a recipe is written in.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
#[non_exhaustive]
pub enum RecipeKind {
    /// A pattern to follow.
    Md,
    /// A Sass file to load.
    Scss,
    /// Classes that refract generates.
    Refract {
        /// Such as `colors` or `components`.
        subsystem: String,
        /// The group in that subsystem.
        group: String,
        /// The name in that group.
        variant: String,
    },
}

/// A recipe with its text.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct RecipeDetail {
    /// What it is.
    #[serde(flatten)]
    pub recipe: Recipe,
    /// The `@use` line of a Sass recipe, or the `class` attribute of refract's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub usage: Option<String>,
    /// Its Markdown after the front matter, its Sass, or the CSS that refract emits.
    pub body: Arc<str>,
}

type Recipes = Collection<Recipe, RecipeDetail>;

/// The recipes of the project and its libraries.
pub fn recipes(context: &Context) -> Result<Arc<Recipes>, Error> {
    static RECIPES: Cache<(), Result<Arc<Recipes>, Error>> = Cache::new(1);
    (*context.cached(&RECIPES, &(), |context| find_recipes(context).map(Arc::new))).clone()
}

fn find_recipes(context: &Context) -> Result<Recipes, Error> {
    let (owned, config) = (library_files(context)?, config(context)?);
    let counted = format!("Markdown and Sass files in a `{}` folder", config.layout.recipes);
    let mut recipes = Collection::new("recipe", counted, owned.diagnostics);
    if let Some(refract) = refract_build(context) {
        recipes.counted = format!("refract recipes, and {}", recipes.counted);
        recipes.stale = refract.stale;
        let all = refract.theme.iter().flat_map(|theme| &theme.recipes);
        let details = all.map(|recipe| of_refract(recipe, &refract.file));
        recipes.records.extend(details.map(|detail| record(PROJECT_ORIGIN, None, detail)));
        recipes.diagnostics.extend(refract.diagnostics);
    }
    for (library, files) in &owned.libraries {
        for file in files.iter().filter(|file| is_recipe(file, library, &config.layout)) {
            let text = match context.view.read(file) {
                Ok(text) => text.shared(),
                Err(error) => {
                    recipes.diagnostics.push(error.into());
                    continue;
                }
            };
            let (name, path) = (partial_stem(file).to_owned(), context.view.display(file));
            let detail = if paths::has_extension(file, &["md"]) {
                of_markdown(name, path, &text)
            } else {
                let sheet = Sheet::read(&context.view, file);
                recipes.diagnostics.extend(sheet.problem().cloned());
                let recipe =
                    Recipe::new(name, RecipeKind::Scss, sheet.description().to_owned(), path);
                let usage = format!("@use \"{}\";", use_rule_of(context, library, file)?.url);
                RecipeDetail { recipe, usage: Some(usage), body: text }
            };
            recipes.records.push(record(&library.origin, Some(partial_stem(file)), detail));
        }
    }
    Ok(recipes)
}

impl Recipe {
    fn new(name: String, kind: RecipeKind, description: String, path: String) -> Self {
        Self { name, kind, description, category: None, complexity: None, path }
    }
}

pub(super) fn is_recipe(file: &Path, library: &Library, layout: &Layout) -> bool {
    let name = paths::file_name(file);
    let is_pattern = paths::has_extension(file, &["md"])
        && !name.starts_with('_')
        && !name.eq_ignore_ascii_case("README.md");
    let is_sass = FileKind::of(file).is_sass() && partial_stem(file) != "index";
    let within = file.strip_prefix(&library.folder).unwrap_or(file);
    (is_pattern || is_sass) && within.ancestors().any(|folder| folder.ends_with(&layout.recipes))
}

fn of_markdown(stem: String, path: String, text: &str) -> RecipeDetail {
    let markdown = Markdown::new(text);
    let name = markdown.field("name").unwrap_or(stem);
    let recipe = Recipe {
        category: markdown.field("category"),
        complexity: markdown.field("complexity"),
        ..Recipe::new(name, RecipeKind::Md, markdown.description(), path)
    };
    RecipeDetail { recipe, usage: None, body: markdown.body.into() }
}

fn of_refract(recipe: &RefractRecipe, config: &str) -> RecipeDetail {
    let RefractRecipe { subsystem, group, variant, .. } = recipe;
    let description = format!("The `{variant}` variant of `{group}`, in refract's `{subsystem}`.");
    let kind = RecipeKind::Refract {
        subsystem: subsystem.clone(),
        group: group.clone(),
        variant: variant.clone(),
    };
    RecipeDetail {
        recipe: Recipe::new(recipe.id(), kind, description, config.to_owned()),
        usage: recipe.class_name.as_ref().map(|classes| format!("class=\"{classes}\"")),
        body: recipe.css.as_deref().unwrap_or(&recipe.resolved_css).into(),
    }
}

fn record(origin: &str, alias: Option<&str>, detail: RecipeDetail) -> Record<Recipe, RecipeDetail> {
    let listed = detail.recipe.clone();
    let category = listed.category.as_deref().unwrap_or_default();
    Record {
        origin: origin.to_owned(),
        name: listed.name.clone(),
        alias: alias.map(str::to_owned),
        path: listed.path.clone(),
        texts: vec![listed.description.as_str().into(), category.into(), detail.body.clone()],
        listed,
        detail,
    }
}
