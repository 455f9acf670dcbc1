//! `resolve_size`: a size in pixels, as the project writes it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use stylescope_model::config::config;
use stylescope_model::{Context, Error};
use stylescope_project::Diagnostic;

use super::lengths::{REM, rounded, same};
use super::spacing::Spacing;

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
    let (exact, rem) = (same(snapped, px), rounded(snapped / REM));

    let mut spacing = Spacing::new(context)?;
    let on_grid = spacing.on_grid(snapped)?;
    let (scss_call, alternative, mut notes) = if exact {
        (
            on_grid.clone(),
            None,
            format!("{px}px ({rem}rem) is on the {base}px grid. Write {on_grid}."),
        )
    } else {
        let call = spacing.off_grid(px)?;
        let notes = format!(
            "{px}px ({}rem) is off the {base}px grid. Prefer {on_grid}, which snaps it to {snapped}px ({rem}rem). \
             Write {call} only where the design needs the very size.",
            rounded(px / REM)
        );
        (call, Some(format!("{on_grid}  // snaps to {snapped}px ({rem}rem)")), notes)
    };
    let (rules, diagnostics) = spacing.finish();
    if !rules.is_empty() {
        notes = format!("{notes} The stylesheet needs: {}", rules.join(" "));
    }
    Ok(Size { px, base, step, exact, rem, scss_call, alternative, notes, diagnostics })
}

/// Writes a whole number with no `.0`.
#[expect(clippy::trivially_copy_pass_by_ref, reason = "serde passes a reference")]
fn tidy<S: serde::Serializer>(number: &f64, serializer: S) -> Result<S::Ok, S::Error> {
    match number.to_string().parse() {
        Ok(whole) => serializer.serialize_i64(whole),
        Err(_) => serializer.serialize_f64(*number),
    }
}
