//! An edit that is evaluated in memory.

use std::sync::Arc;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};
use stylescope_project::limits::{Syntax, check_depth};
use stylescope_project::{Code, Diagnostic, FileKind, MemoryFiles, View};
use stylescope_theme::internal::custom_value;
use stylescope_theme::{Problem, TokenSet};

use super::model::{TokenModel, token_model_for};
use super::objects::has_theme_object;
use super::sass::with_variable;
use super::sources::{Family, TokenSources};
use super::tailwind_value::with_theme_value;
use crate::refract::{is_raw_theme, refract_with};
use crate::{Context, Error};

/// The file that errors in `css` and `theme` name.
const CANDIDATE: &str = "candidate";

/// An edit to the theme: one of `set`, `files`, `css` and `theme`. Nothing is written.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Candidate {
    /// New default values, by token name.
    pub set: Option<Map<String, Value>>,
    /// The whole new text of some files, by path.
    pub files: Option<IndexMap<String, String>>,
    /// One last stylesheet.
    pub css: Option<String>,
    /// A raw refract theme, or a token document, in place of the present one.
    pub theme: Option<Map<String, Value>>,
    /// The page, script or stylesheet to judge it in.
    pub entry: Option<String>,
}

impl Candidate {
    /// The model that the edit leads to; nothing if there is no edit.
    pub(crate) fn evaluate(&self, base: &TokenModel) -> Result<Option<TokenModel>, Error> {
        // A source that the edit breaks falls back on these, so its tokens do not seem to be removed.
        for family in Family::THEMED {
            base.part(family);
        }
        base.contracts();
        match (&self.set, &self.files, &self.css, &self.theme) {
            (None, None, None, None) => return Ok(None),
            (Some(values), None, None, None) => with_values(base, values),
            (None, Some(files), None, None) => with_file_texts(base, files),
            (None, None, Some(css), None) => with_sheet(base, css),
            (None, None, None, Some(theme)) => with_theme(base, &Value::Object(theme.clone())),
            _ => Err(Error::invalid_argument(
                "A candidate is one of `set`, `files`, `css` and `theme`. Pass only one.",
            )),
        }
        .map(Some)
    }
}

/// A model of the same files, which shares the sources of `base` until they are replaced.
fn copy_of(base: &TokenModel) -> Result<TokenModel, Error> {
    let mut model = token_model_for(base.context(), base.entry.as_deref())?;
    model.replace_refract(base.refract().cloned());
    for family in Family::THEMED {
        model.share(family, base);
    }
    Ok(model)
}

fn with_file_texts(
    base: &TokenModel,
    files: &IndexMap<String, String>,
) -> Result<TokenModel, Error> {
    for (path, text) in files {
        if FileKind::of(path) == FileKind::Script && !has_theme_object(base.context(), path) {
            let message = format!(
                "`{path}` is a script, and JavaScript from an argument is never run. \
                 Pass the new values as `set`, or a raw refract theme as `theme`."
            );
            return Err(Error::of(Code::UnsupportedCandidate, message));
        }
        base.context().check_unsaved(path, text)?;
    }
    token_model_for(&base.context().with_files(files), base.entry.as_deref())
}

fn with_sheet(base: &TokenModel, css: &str) -> Result<TokenModel, Error> {
    check_depth(css, Syntax::Css).map_err(|deep| deep.in_file(CANDIDATE))?;
    let mut model = copy_of(base)?;
    model.replace(Family::Css, Arc::new(base.part(Family::Css).with_sheet(CANDIDATE, css)));
    Ok(model)
}

fn with_theme(base: &TokenModel, theme: &Value) -> Result<TokenModel, Error> {
    let mut model = copy_of(base)?;
    if base.refract().is_some() && is_raw_theme(theme) {
        model.replace_refract(refract_with(base.context(), Some(theme), &[]));
        return Ok(model);
    }
    let view = View::from(MemoryFiles::from([(CANDIDATE, format!("{theme:#}"))]));
    let sets = TokenSet::from_files(&view, &[CANDIDATE.into()]);
    if sets.iter().all(|set| set.tokens().iter().len() == 0 && set.validate().is_empty()) {
        let message = "`theme` holds no token (an object with a `$value` or a `value`), \
                       and there is no refract config to build it as a raw theme.";
        return Err(Error::of(Code::UnsupportedCandidate, message));
    }
    model.replace(Family::Json, Arc::new(TokenSources { sets, ..TokenSources::default() }));
    Ok(model)
}

/// The new values of a `set`, by the family that has each token.
#[derive(Default)]
struct Assignments<'a> {
    refract: Vec<(String, String)>,
    css: Vec<(&'a str, &'a Value)>,
    json: Vec<(&'a str, &'a Value)>,
    sass: Vec<(&'a str, String)>,
}

fn with_values(base: &TokenModel, values: &Map<String, Value>) -> Result<TokenModel, Error> {
    let current = base.values(None)?;
    let mut new = Assignments::default();
    let mut themed = None;
    for (name, value) in values {
        let text = || value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        let own_name = current.get(name).map(|token| &*token.name);
        match own_name.and_then(|name| current.find(name)).map(|found| (found.family, found.token))
        {
            Some((Family::Refract, token)) => {
                // refract writes the text into its CSS as it is.
                custom_value(name, &text().into())?;
                new.refract.push((token.name.clone(), text()));
            }
            Some((Family::Json, _)) => new.json.push((name, value)),
            Some((Family::Sass, _)) => new.sass.push((name, text())),
            Some((Family::Css, token)) => {
                let context = themed.as_ref().unwrap_or(base.context());
                let edit =
                    |text: String| with_theme_value(context, &token.source.file, name, &text);
                match custom_value(name, value).ok().and_then(edit) {
                    Some(edited) => themed = Some(edited),
                    None => new.css.push((name, value)),
                }
            }
            None if current.unset().contains_key(name) => new.css.push((name, value)),
            None => {
                let mut error = current.not_found(name);
                error
                    .message
                    .push_str(" `set` replaces values; add a token with `css` or `files`.");
                return Err(error);
            }
        }
    }

    let mut model = if new.sass.is_empty() && themed.is_none() {
        copy_of(base)?
    } else {
        let edit =
            |context: Context, (name, value): &(&str, String)| with_variable(&context, name, value);
        let start = themed.unwrap_or_else(|| base.context().clone());
        token_model_for(&new.sass.iter().try_fold(start, edit)?, base.entry.as_deref())?
    };
    if !new.refract.is_empty() {
        model.replace_refract(refract_with(base.context(), None, &new.refract));
    }
    if !new.json.is_empty() {
        let part = assign(model.part(Family::Json), new.json)?;
        model.replace(Family::Json, Arc::new(part));
    }
    if !new.css.is_empty() {
        let part = assign_variables(model.part(Family::Css), new.css)?;
        model.replace(Family::Css, Arc::new(part));
    }
    Ok(model)
}

/// Gives each value to the first source that has its token.
fn assign(
    part: &TokenSources,
    mut values: Vec<(&str, &Value)>,
) -> Result<TokenSources, Diagnostic> {
    let mut part = part.clone();
    for set in &mut part.sets {
        let tokens = set.tokens();
        let own: Vec<_> = values.extract_if(.., |(name, _)| tokens.get(name).is_some()).collect();
        if !own.is_empty() {
            *set = Arc::new(set.with_values(own)?);
        }
    }
    Ok(part)
}

fn assign_variables(
    part: &TokenSources,
    values: Vec<(&str, &Value)>,
) -> Result<TokenSources, Diagnostic> {
    let mut errors: Vec<Problem> = Vec::new();
    let mut replaced = Vec::new();
    let mut added = Vec::new();
    for (name, value) in values {
        match custom_value(name, value) {
            Err(fault) => {
                let mut problem = Problem::from(fault);
                problem.token = Some(name.to_owned());
                errors.push(problem);
            }
            Ok(_) if part.sets.iter().any(|set| set.tokens().get(name).is_some()) => {
                replaced.push((name, value));
            }
            // With no specificity, so that the themes that set it keep their values.
            Ok(text) => added.push(format!(":where(:root) {{ {name}: {text} }}")),
        }
    }
    let mut part = assign(part, replaced)?;
    if !added.is_empty() {
        part = part.with_sheet(CANDIDATE, &added.join("\n"));
    }
    part.errors.extend(errors);
    Ok(part)
}
