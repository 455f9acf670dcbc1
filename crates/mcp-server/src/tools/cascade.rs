//! The tools that answer from the cascade.

use stylescope_analysis::Snapshot;

use crate::render::styles;
use crate::table::{Tool, answer};

pub(super) fn tools() -> Vec<Tool> {
    vec![
        Tool::new(
            "style_manifest",
            "An overview: the sheets in order, layers, breakpoints, themes, variables, and where overrides and !important gather.",
            answer(Snapshot::style_manifest),
        )
        .command("manifest", &["files"])
        .narrowed_by("Pass a smaller `maxSelectors`."),
        Tool::new(
            "resolve_styles",
            "Which declaration wins each property of an element, with the line to edit and the `computed` value. Name the element by `at` (`src/Card.tsx:12`), \
             else by `selector`. Also what loses, and under `conditional`, what wins in another state, place or viewport. Trust a value with no `conditional`, `computedIf` or `doubt`.",
            answer(Snapshot::resolve_styles).layout(|resolved, _| styles::resolution(&resolved.answer)),
        )
        .command("resolve", &["selector", "files"])
        .narrowed_by("Pass `properties` to get fewer, in full."),
        Tool::new(
            "trace_property",
            "Every declaration that sets a property, shorthands included, and the groups of them that compete for one element.",
            answer(Snapshot::trace_property).layout(|traced, _| styles::trace(&traced.answer, &traced.query.arguments.property)),
        )
        .command("trace", &["property", "files"])
        .narrowed_by("Pass `selector`, or a smaller `limit`."),
        Tool::new(
            "impact_preview",
            "Before editing a declaration or variable: which selectors would change, through variables and inheritance too, and which are shielded.",
            answer(Snapshot::impact_preview),
        )
        .command("impact", &["selector", "property", "files"]),
    ]
}
