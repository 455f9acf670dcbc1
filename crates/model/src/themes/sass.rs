//! Sass variables as tokens, and Sass entries as targets.

use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxHashSet;
use stylescope_project::cache::{Cache, LastGood};
use stylescope_project::{Code, Diagnostic, Location};
use stylescope_scss_index::{Input, Sheet};
use stylescope_theme::{Problem, Token, TokenSet, sass_tokens};

use super::failures::{as_problem, is_failure};
use super::sources::TokenSources;
use crate::library::{SassVariable, sass_variables, variable_overlay};
use crate::sass::{compile_sass, sass_entries};
use crate::{Context, Error};

pub(super) fn sass_sources(context: &Context, entry: Option<&str>) -> Arc<TokenSources> {
    static PARTS: Cache<Option<String>, TokenSources> = Cache::new(4);
    static LAST_GOOD: LastGood<Option<String>, IndexMap<String, SassVariable>> = LastGood::new(4);
    let key = entry.map(str::to_owned);
    context.cached(&PARTS, &key, |context| {
        let (mut variables, diagnostics) = match sass_variables(context, entry) {
            Ok(all) => (by_name(&all.all), all.diagnostics.clone()),
            Err(error) => (IndexMap::new(), vec![Diagnostic::from(error)]),
        };
        let failures: Vec<_> = diagnostics.iter().filter(|it| is_failure(it)).collect();
        let earlier = LAST_GOOD.recall(&context.view, &key).filter(|_| !failures.is_empty());
        let is_lost = |(name, old): &(&String, &SassVariable)| match variables.get(*name) {
            // A variable that a broken entry no longer configures falls back on its default.
            Some(new) => {
                new.value != old.value
                    && (new.value.is_none() || (old.is_in_entry && !new.is_in_entry))
            }
            None => failures.iter().any(|it| it.file.as_ref() == Some(&old.file)),
        };
        let lost = earlier.iter().flat_map(|it| it.iter()).filter(is_lost);
        let lost: Vec<_> = lost.map(|(name, old)| (name.clone(), old.clone())).collect();
        let is_stale = !lost.is_empty() && !context.view.has_overlay();
        variables.extend(lost);
        let all = variables.iter().flat_map(|(name, variable)| {
            let source = Location::new(&*variable.file, variable.line);
            let mut token = Token::new(name, variable.value.clone(), source);
            token.references.clone_from(&variable.refers_to);
            token.description = Some(variable.doc.clone()).filter(|doc| !doc.is_empty());
            sass_tokens(token)
        });
        let set = TokenSet::from_resolved(all.collect(), Vec::new());
        LAST_GOOD.keep(&context.view, key.clone(), Arc::new(variables));
        TokenSources { sets: vec![Arc::new(set)], diagnostics, errors: Vec::new(), is_stale }
    })
}

/// Each Sass entry of the project, with the error that stops it from compiling.
pub(super) fn sass_targets(context: &Context) -> Vec<(String, Vec<Problem>)> {
    let target = |entry: &std::path::PathBuf| {
        let compiled = compile_sass(context, &Input::file(entry.clone()));
        let error = compiled.as_ref().as_ref().err().map(|error| as_problem(&error.diagnostic));
        (context.view.display(entry), error.into_iter().collect())
    };
    sass_entries(context, context.view.root()).iter().map(target).collect()
}

/// The project as it would be if a Sass variable had another expression.
pub(super) fn with_variable(
    context: &Context,
    name: &str,
    expression: &str,
) -> Result<Context, Error> {
    if !name.starts_with('$') {
        let message =
            format!("`{name}` shares its name with another variable. Pass `files` to edit it.");
        return Err(Error::of(Code::UnsupportedCandidate, message));
    }
    if let Some((map, _)) = name.split_once('.') {
        let message =
            format!("`{name}` is an entry of a map. Set all of `{map}`, or pass `files`.");
        return Err(Error::of(Code::UnsupportedCandidate, message));
    }
    if !is_one_value(expression) {
        let message = format!(
            "The value of `{name}` must be one Sass expression, with no `;`, comment or flag after it. Pass `files` for a wider edit."
        );
        return Err(Error::of(Code::InvalidValue, message));
    }
    Ok(context.with_files([variable_overlay(context, name, expression.trim())?]))
}

/// Whether an assignment of `expression` would hold all of it, and nothing would follow as a statement.
fn is_one_value(expression: &str) -> bool {
    let sheet = Sheet::parse("value.scss", &format!("$value: {};", expression.trim()));
    if sheet.problem().is_some() {
        // The compiler words a mere error better, and knows newer syntax.
        return !expression.contains([';', '{', '}', '\n'])
            && !expression.contains("//")
            && !expression.contains("/*");
    }
    let without_it = sheet.declarations().next().and_then(|it| it.with_expression(""));
    without_it.is_some_and(|rest| rest == "$value: ;")
}

/// The variables by the names of their tokens. A namesake with another value is `module.$name`.
fn by_name(variables: &[SassVariable]) -> IndexMap<String, SassVariable> {
    let mut named: IndexMap<String, SassVariable> = IndexMap::new();
    let differs = |named: &IndexMap<String, SassVariable>, name: &str, variable: &SassVariable| {
        named.get(name).is_some_and(|first| first.value != variable.value)
    };
    for variable in variables {
        named.entry(variable.name.clone()).or_insert_with(|| variable.clone());
    }
    // The namesakes of one file stay together, so that they pair with one another.
    let rivals = variables.iter().filter(|it| it.value.is_some() && differs(&named, &it.name, it));
    let files: FxHashSet<&str> = rivals.map(|it| &*it.file).collect();
    for variable in variables.iter().filter(|it| files.contains(&*it.file)) {
        if named.get(&variable.name).is_some_and(|first| first.file != variable.file) {
            let way = variable.file.rsplit_once('.').map_or(&*variable.file, |(way, _)| way);
            let module =
                way.rsplit('/').map(|it| it.trim_start_matches('_')).find(|it| *it != "index");
            let short = format!("{}.{}", module.unwrap_or(way), variable.name);
            let name = if differs(&named, &short, variable) {
                format!("{way}.{}", variable.name)
            } else {
                short
            };
            named.entry(name).or_insert_with(|| variable.clone());
        }
    }
    named
}
