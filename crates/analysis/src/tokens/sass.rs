//! Sass variables as tokens, and Sass entries as targets.

use std::sync::Arc;
use std::thread;

use indexmap::IndexMap;
use rustc_hash::FxHashSet;
use stylescope_project::cache::{Cache, LastGood};
use stylescope_project::{Code, Diagnostic, FileKind, Location};
use stylescope_scss_index::Input;
use stylescope_theme::{Problem, Token, TokenSet, same_value, sass_tokens};

use super::detail::unit_of;
use super::model::Part;
use super::{Model, Referrer, TokenDefinition, TokenDetail};
use crate::members::SassVariable;
use crate::{Error, GetVariable, Snapshot, Variable};

/// The codes of the diagnostics that say a Sass file does not parse or compile.
const FAILURES: [&str; 7] = [
    "syntax_error",
    "compile_failed",
    "module_not_found",
    "timeout",
    "too_deep",
    "too_large",
    "unreadable",
];

/// As much as a tool's own thread has.
const STACK_BYTES: usize = 16 << 20;

/// Does some work while threads fill the caches with each model's Sass variables, which take a compile of their own.
pub(super) fn while_evaluating_variables<T>(models: [&Model; 2], work: impl FnOnce() -> T) -> T {
    thread::scope(|scope| {
        let snapshots = models.map(Model::snapshot);
        let is_edited = snapshots.iter().any(|it| it.view.has_overlay());
        for snapshot in snapshots.into_iter().filter(|_| is_edited) {
            // What a thread that cannot start would have evaluated is evaluated later.
            _ = thread::Builder::new()
                .stack_size(STACK_BYTES)
                .spawn_scoped(scope, || drop(snapshot.sass_variables(None)));
        }
        work()
    })
}

pub(super) fn is_failure(diagnostic: &Diagnostic) -> bool {
    FAILURES.contains(&&*diagnostic.code)
}

impl Snapshot {
    pub(super) fn sass_tokens(&self, entry: Option<&str>) -> Arc<Part> {
        static PARTS: Cache<Option<String>, Part> = Cache::new(4);
        static LAST_GOOD: LastGood<Option<String>, IndexMap<String, SassVariable>> =
            LastGood::new(4);
        let key = entry.map(str::to_owned);
        self.cached(&PARTS, &key, |snapshot| {
            let (mut variables, diagnostics) = match snapshot.sass_variables(entry) {
                Ok(all) => (by_name(&all.all), all.diagnostics.clone()),
                Err(error) => (IndexMap::new(), vec![Diagnostic::from(error)]),
            };
            let failures: Vec<_> = diagnostics.iter().filter(|it| is_failure(it)).collect();
            let earlier = LAST_GOOD.recall(&snapshot.view, &key).filter(|_| !failures.is_empty());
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
            let is_stale = !lost.is_empty() && !snapshot.view.has_overlay();
            variables.extend(lost);
            let all = variables.iter().flat_map(|(name, variable)| {
                let source = Location::new(&*variable.file, variable.line);
                let mut token = Token::new(name, variable.value.clone(), source);
                token.references.clone_from(&variable.refers_to);
                token.description = Some(variable.doc.clone()).filter(|doc| !doc.is_empty());
                sass_tokens(token)
            });
            let set = TokenSet::from_resolved(all.collect(), Vec::new());
            LAST_GOOD.keep(&snapshot.view, key.clone(), Arc::new(variables));
            Part { sets: vec![Arc::new(set)], diagnostics, errors: Vec::new(), is_stale }
        })
    }

    /// Each Sass entry of the project, with the error that stops it from compiling.
    pub(super) fn sass_targets(&self) -> Vec<(String, Vec<Problem>)> {
        let target = |entry: &std::path::PathBuf| {
            let compiled = self.compile_sass(&Input::file(entry.clone()));
            let error = compiled.as_ref().as_ref().err().map(|error| as_problem(&error.diagnostic));
            (self.view.display(entry), error.into_iter().collect())
        };
        self.sass_entries(self.view.root()).iter().map(target).collect()
    }

    /// The project as it would be if a Sass variable had another expression.
    pub(super) fn with_variable(&self, name: &str, expression: &str) -> Result<Self, Error> {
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
        Ok(self.with_files([self.variable_overlay(name, expression)?]))
    }

    pub(super) fn members_mentioning(&self, name: &str) -> Vec<Referrer> {
        let Some(Ok(catalogue)) = name.starts_with(['-', '$']).then(|| self.catalogue()) else {
            return Vec::new();
        };
        let referrers = catalogue.mentioning(name).map(|entry| Referrer {
            name: entry.member.name().to_owned(),
            kind: entry.member.kind().to_string(),
            path: self.view.display(entry.member.path()),
        });
        referrers.collect()
    }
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

/// A failed compile, under the code that validation gives its cause.
pub(super) fn as_problem(diagnostic: &Diagnostic) -> Problem {
    let message = diagnostic.message.to_lowercase();
    let code = match diagnostic.code.as_str() {
        "module_not_found" => "unknown_reference",
        "compile_failed" if message.contains("undefined") && !message.contains("operation") => {
            "unknown_reference"
        }
        "compile_failed"
            if message.contains("loop") || message.contains("already being loaded") =>
        {
            "circular_reference"
        }
        "compile_failed" if message.contains("expected") || message.contains("unmatched") => {
            "syntax_error"
        }
        "compile_failed" => "invalid_value",
        other => other,
    };
    let mut problem = Problem::from(diagnostic.clone());
    code.clone_into(&mut problem.code);
    problem
}

impl Model {
    /// What `get_variable` says of a name, if it is a variable's. It fails if several libraries have it.
    pub(super) fn sass_variable(&self, name: &str) -> Result<Option<Variable>, Error> {
        if !name.starts_with('$') || name.contains('.') {
            return Ok(None);
        }
        let args = GetVariable { entry: self.entry.clone(), ..GetVariable::new(name) };
        match self.snapshot().get_variable(&args) {
            Err(error) if error.code == Code::NotFound => Ok(None),
            answer => answer.map(Some),
        }
    }

    /// Moves a place from the head of a Sass map to the line of the entry that a token is.
    pub(super) fn at_map_entry(&self, name: &str, place: &mut Location) {
        let Some((_, keys)) = name.split_once('$').and_then(|(_, rest)| rest.split_once('.'))
        else {
            return;
        };
        let Ok(text) = self.snapshot().view.read(&*place.file) else { return };
        let mut lines =
            text.lines().zip(1..).skip(place.line.saturating_sub(1) as usize).peekable();
        for key in keys.split('.') {
            let has_key = |line: &str| {
                let mut clauses = line.split(['(', ',']).filter_map(|it| it.split_once(':'));
                clauses.any(|(own, _)| own.trim().trim_matches(['"', '\'']) == key)
            };
            while lines.next_if(|(line, _)| !has_key(line) && !line.contains(';')).is_some() {}
            match lines.peek() {
                Some((line, number)) if has_key(line) => place.line = *number,
                _ => return,
            }
        }
    }

    /// The project's line that sets the Sass variable behind a library's custom property:
    /// one with the same value and the same name, less the library's prefix.
    pub(super) fn configured_at(&self, token: &Token) -> Option<Location> {
        let is_compiled = FileKind::of(&*token.source.file).is_sass();
        let name = token.name.strip_prefix("--").filter(|_| is_compiled)?;
        let mut names = [name].into_iter().chain(name.split_once('-').map(|(_, rest)| rest));
        names.find_map(|name| {
            let variable = self.sass_variable(&format!("${name}")).ok()??;
            let place = variable.edit_at?;
            same_value(&variable.value?, token.value.as_ref()?).then_some(place)
        })
    }
}

/// A variable that no entry loads, and that is therefore in no list of tokens.
pub(super) fn token(variable: &Variable) -> Token {
    let source = Location::new(&*variable.path, variable.line);
    let token = Token::new(&variable.name, variable.value.clone(), source);
    sass_tokens(token).swap_remove(0)
}

/// Adds what is known of a variable in its application.
pub(super) fn describe(detail: &mut TokenDetail, variable: Variable, is_stale: bool) {
    if !is_stale {
        detail.value = token(&variable).value.or(detail.value.take());
    }
    detail.unit = detail.value.as_deref().and_then(unit_of).map(str::to_owned);
    detail.deprecated = variable.deprecated;
    detail.edit_at = variable.edit_at;
    let definitions = variable.definitions.into_iter().map(|definition| TokenDefinition {
        value: Some(definition.value),
        selector: None,
        entry: definition.entry,
        source: Location::new(definition.file, definition.line),
    });
    detail.definitions = definitions.collect();
    detail.diagnostics.extend(variable.diagnostics);
}
