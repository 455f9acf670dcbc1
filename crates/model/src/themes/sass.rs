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
use crate::library::{SassVariable, sass_variables, variable_overlay, variables_around};
use crate::sass::{compile_sass, sass_entries};
use crate::{Context, Error};

/// The variables of each entry as they last compiled.
static LAST_GOOD: LastGood<Option<String>, IndexMap<String, SassVariable>> = LastGood::new(4);

pub(super) fn sass_sources(context: &Context, entry: Option<&str>) -> Arc<TokenSources> {
    static PARTS: Cache<Option<String>, TokenSources> = Cache::new(4);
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
        let sets = vec![token_set(&variables)];
        LAST_GOOD.keep(&context.view, key.clone(), context.view.root(), Arc::new(variables));
        TokenSources { sets, diagnostics, errors: Vec::new(), is_stale }
    })
}

/// As much of the Sass tokens as a question about the variable `name` needs: no other is evaluated.
/// There are none where a broken file has taken its value, for which the last good one then stands.
pub(super) fn sass_sources_around(
    context: &Context,
    entry: Option<&str>,
    name: &str,
) -> Option<Arc<TokenSources>> {
    static AROUND: Cache<(Option<String>, String), Option<Arc<TokenSources>>> = Cache::new(256);
    let key = (entry.map(str::to_owned), name.to_owned());
    let sources = context.cached(&AROUND, &key, |context| {
        let found = variables_around(context, entry, name).ok()?;
        let variables = by_name(&found.all);
        let asked = variables.get(name);
        let mut kept = LAST_GOOD.recall(&context.view, &key.0).unwrap_or_default();
        let is_as_good = |old: &SassVariable| {
            asked.is_some_and(|new| new.value.is_some() && new.is_in_entry >= old.is_in_entry)
        };
        if found.diagnostics.iter().any(is_failure)
            && kept.get(name).is_some_and(|old| !is_as_good(old))
        {
            return None;
        }
        if let Some(asked) = asked.filter(|asked| asked.value.is_some()) {
            Arc::make_mut(&mut kept).insert(name.to_owned(), asked.clone());
            LAST_GOOD.keep(&context.view, key.0.clone(), context.view.root(), kept);
        }
        let sets = vec![token_set(&variables)];
        Some(Arc::new(TokenSources {
            sets,
            diagnostics: found.diagnostics,
            ..TokenSources::default()
        }))
    });
    (*sources).clone()
}

fn token_set(variables: &IndexMap<String, SassVariable>) -> Arc<TokenSet> {
    let all = variables.iter().flat_map(|(name, variable)| {
        let source = Location::new(&*variable.file, variable.line);
        let mut token = Token::new(name, variable.value.clone(), source);
        token.references.clone_from(&variable.refers_to);
        token.description = Some(variable.doc.clone()).filter(|doc| !doc.is_empty());
        token.deprecated.clone_from(&variable.deprecated);
        sass_tokens(token)
    });
    Arc::new(TokenSet::from_resolved(all.collect(), Vec::new()))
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
