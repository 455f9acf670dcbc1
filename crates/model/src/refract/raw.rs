//! refract's own answers, quirks included, for clients that were written for its server.

use std::path::PathBuf;
use std::sync::Arc;

use serde::Serialize;
use serde_json::Value;

use super::built::{RawToken, RefractTheme};
use super::config::{refract_build, refract_config};
use super::recipes::{RecipeId, built_refract, no_config};
use super::run::{ThemeEdit, run_refract};
use crate::{Context, Error};

/// A refract theme as its own library describes it.
#[derive(Debug, Clone)]
pub struct RawRefract(Arc<RefractTheme>);

impl RawRefract {
    /// Every token, and the settings that refract keeps among them.
    pub fn tokens(&self) -> &[RawToken] {
        &self.0.own.tokens
    }

    /// Every recipe.
    pub fn recipes(&self) -> impl Iterator<Item = RecipeId> {
        self.0.recipes.iter().map(|recipe| RecipeId {
            subsystem: recipe.subsystem.clone(),
            group: recipe.group.clone(),
            variant: recipe.variant.clone(),
        })
    }

    /// The result of refract's `audit` for a `minWcag` of `AAA`, `AA` or `AA-large`.
    pub fn audit(&self, min_wcag: &str) -> Option<&Value> {
        self.0.own.audits.get(min_wcag)
    }

    /// The text of the guide's `llms.txt` or `manifest.json`.
    pub fn guide(&self, file: &str) -> Option<&str> {
        self.0.own.guide.get(file).map(String::as_str)
    }
}

/// What refract says of a raw theme.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct RawTrial {
    /// One for each target.
    pub verdicts: Vec<RawVerdict>,
    /// The result of `diffThemes`, if both the config's theme and the candidate build.
    pub diff: Option<Value>,
}

/// Whether one target builds.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct RawVerdict {
    /// The target's name.
    pub target: String,
    /// Whether it builds.
    pub ok: bool,
    /// The code of what refract threw.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub code: Option<String>,
    /// The text of each failure.
    pub errors: Vec<String>,
}

/// The project's refract theme, or its last good one, as refract's library describes it.
pub fn raw_refract(context: &Context) -> Result<RawRefract, Error> {
    Ok(RawRefract(built_refract(context)?.0))
}

/// Runs the refract config again, and returns its path. If that fails, the last good theme stays.
pub fn reload_refract(context: &Context) -> Result<PathBuf, Error> {
    let context = context.afresh();
    let refract = refract_build(&context).ok_or_else(no_config)?;
    match refract.targets.iter().flat_map(|target| &target.errors).next() {
        Some(cause) => Err(cause.clone().into()),
        None => Ok(context.view.absolute(refract.file)),
    }
}

/// Builds a raw `theme`, else the config's own, for each refract target. A `theme` needs no config.
pub fn try_raw_refract(context: &Context, theme: Option<&Value>) -> Result<RawTrial, Error> {
    let config = refract_config(context);
    if config.is_none() && theme.is_none() {
        return Err(no_config());
    }
    let run = run_refract(
        context,
        config.as_deref(),
        &ThemeEdit { theme: theme.cloned(), set: Vec::new() },
    );
    let mut errors = run.targets.iter().flat_map(|target| &target.errors);
    if let Some(cause) = errors.next().filter(|_| !run.has_run) {
        return Err(cause.clone().into());
    }
    let verdicts = run.targets.iter().map(|target| RawVerdict {
        target: target.name.clone(),
        ok: target.errors.is_empty(),
        code: target.errors.first().map(|error| error.code.clone()),
        errors: target.errors.iter().map(|error| error.message.clone()).collect(),
    });
    Ok(RawTrial { verdicts: verdicts.collect(), diff: run.diff.clone() })
}
