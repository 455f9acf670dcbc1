//! `resolve_size`: a size in pixels, as the project writes it.

use indexmap::IndexSet;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use stylescope_model::config::config;
use stylescope_model::library::catalogue;
use stylescope_model::sizes::{RootFont, Spacing, Written, root_font, rounded, same};
use stylescope_model::themes::token_model;
use stylescope_model::{Context, Error};
use stylescope_project::Diagnostic;

const MAX_PIXELS: f64 = 1e9;

/// Asks how to write a size.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct ResolveSize {
    /// The size in pixels.
    pub px: f64,
    /// The grid's step in pixels. Default: 4, or `size.grid`.
    pub base: Option<f64>,
}

/// A size, held against the grid.
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Size {
    /// The size that was asked about.
    #[serde(serialize_with = "tidy")]
    pub px: f64,
    /// One step of the grid, in pixels.
    #[serde(serialize_with = "tidy")]
    pub base: f64,
    /// The nearest whole number of steps.
    #[serde(serialize_with = "tidy")]
    pub step: f64,
    /// Whether the size is on the grid.
    pub exact: bool,
    /// The size of those steps, in rem.
    #[serde(serialize_with = "tidy")]
    pub rem: f64,
    /// What to write for the very size.
    pub scss_call: String,
    /// Off the grid, what to write for the nearest step.
    pub alternative: Option<String>,
    /// The choice, in words.
    pub notes: String,
    /// The sources that could not be used in full.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub diagnostics: Vec<Diagnostic>,
}

pub(crate) fn resolve_size(context: &Context, args: &ResolveSize) -> Result<Size, Error> {
    let (px, base) = (args.px, args.base.unwrap_or(config(context)?.size.grid));
    if !(-MAX_PIXELS..=MAX_PIXELS).contains(&px) {
        return Err(Error::invalid_argument(format!(
            "`px` must be a size within {MAX_PIXELS} pixels."
        )));
    }
    if !(MAX_PIXELS.recip()..=MAX_PIXELS).contains(&base) {
        return Err(Error::invalid_argument("`base` must be a positive number of pixels."));
    }
    let step = rounded((px / base).round());
    let snapped = rounded(step * base);
    let (catalogue, font, model) =
        (catalogue(context)?, root_font(context)?, token_model(context)?);
    let (exact, rem) = (same(snapped, px), rounded(snapped / font.px));

    let tokens = model.values(None)?;
    let mut spacing = Spacing::new(context, &catalogue, &font, &tokens)?;
    let very = spacing.write(px, exact)?;
    let on_grid = if exact { very.clone() } else { spacing.write(snapped, true)? };
    let is_step = |written: &Option<Written>| written.as_ref().is_some_and(|it| it.is_step);
    let nearest = if is_step(&very) || is_step(&on_grid) { None } else { spacing.nearest(px)? };

    let (scss_call, snapped_call) =
        (text_of(very.as_ref(), px, &font), text_of(on_grid.as_ref(), snapped, &font));
    let size = format!("{px}px ({}rem)", rounded(px / font.px));
    let mut notes = vec![if exact {
        format!("{size} is on the {base}px grid. Write {scss_call}.")
    } else if is_step(&very) {
        format!(
            "{size} is off the {base}px grid, but is a step of the project's own scale. Write {scss_call}. \
             On the grid, {snapped_call} is {snapped}px."
        )
    } else {
        format!(
            "{size} is off the {base}px grid. Prefer {snapped_call}, which snaps it to {snapped}px ({rem}rem). \
             Write {scss_call} only where the design needs the very size."
        )
    }];
    notes.extend(nearest.iter().map(|step| {
        format!(
            "The project's scale has no such step; its nearest is {}, {}px.",
            step.written.text, step.px
        )
    }));
    notes.extend(font_note(&font));
    let written = very.iter().chain(&on_grid).chain(nearest.iter().map(|step| &step.written));
    let rules: IndexSet<&str> = written.flat_map(|it| &it.rules).map(String::as_str).collect();
    if !rules.is_empty() {
        notes.push(format!("The stylesheet needs: {}", Vec::from_iter(rules).join(" ")));
    }

    let sources =
        [&catalogue.diagnostics, &font.diagnostics, &spacing.diagnostics, &model.diagnostics()];
    let mut diagnostics: Vec<_> = sources.into_iter().flatten().cloned().collect();
    Diagnostic::dedup(&mut diagnostics);
    let alternative =
        (!exact).then(|| format!("{snapped_call}  // snaps to {snapped}px ({rem}rem)"));
    Ok(Size {
        px,
        base,
        step,
        exact,
        rem,
        scss_call,
        alternative,
        notes: notes.join(" "),
        diagnostics,
    })
}

/// What to write for a size. Where the project has no way of its own, `rem`, if that is one size.
fn text_of(written: Option<&Written>, px: f64, font: &RootFont) -> String {
    match written {
        Some(written) => written.text.clone(),
        None if font.is_fixed => format!("{}rem", rounded(px / font.px)),
        None => format!("{px}px"),
    }
}

fn font_note(font: &RootFont) -> Option<String> {
    let px = rounded(font.px);
    if !font.is_fixed {
        return Some(format!(
            "The root's font size is not fixed; 1rem is taken as {px}px, and may differ."
        ));
    }
    (!font.is_default()).then(|| format!("The root's font size makes 1rem {px}px."))
}

/// Writes a whole number with no `.0`.
#[expect(clippy::trivially_copy_pass_by_ref, reason = "serde passes a reference")]
fn tidy<S: serde::Serializer>(number: &f64, serializer: S) -> Result<S::Ok, S::Error> {
    match number.to_string().parse() {
        Ok(whole) => serializer.serialize_i64(whole),
        Err(_) => serializer.serialize_f64(*number),
    }
}
