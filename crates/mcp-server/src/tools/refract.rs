//! The tools for refract's recipes.

use stylescope_analysis::Snapshot;

use crate::table::{Need, Tool, answer};

const RECIPE_ID: &[&str] = &["subsystem", "group", "variant"];

pub(super) fn tools() -> Vec<Tool> {
    vec![
        Tool::new(
            "get_class",
            "Get the real class names of a refract recipe. `list_recipes` names the recipes.",
            answer(Snapshot::get_class),
        )
        .command("class", RECIPE_ID)
        .listed_with(&[Need::Refract]),
        Tool::new(
            "render_recipe",
            "Get the CSS that refract emits for a recipe.",
            answer(Snapshot::render_recipe),
        )
        .command("render", RECIPE_ID)
        .listed_with(&[Need::Refract]),
    ]
}
