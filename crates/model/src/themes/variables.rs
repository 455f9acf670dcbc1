//! What Sass knows of a token beyond its value.

use stylescope_project::{Code, FileKind, Location};
use stylescope_theme::{Token, same_value, sass_tokens};

use super::model::TokenModel;
use super::token::{Referrer, TokenDefinition, TokenDetail, unit_of};
use crate::library::{GetVariable, Variable, catalogue, get_variable};
use crate::{Context, Error};

pub(super) fn members_mentioning(context: &Context, name: &str) -> Vec<Referrer> {
    let Some(Ok(catalogue)) = name.starts_with(['-', '$']).then(|| catalogue(context)) else {
        return Vec::new();
    };
    let referrers = catalogue.mentioning(name).map(|entry| Referrer {
        name: entry.member.name().to_owned(),
        kind: entry.member.kind().to_string(),
        path: context.view.display(entry.member.path()),
    });
    referrers.collect()
}

impl TokenModel {
    /// What `get_variable` says of a name, if it is a variable's. It fails if several libraries have it.
    pub(super) fn sass_variable(&self, name: &str) -> Result<Option<Variable>, Error> {
        if !name.starts_with('$') || name.contains('.') {
            return Ok(None);
        }
        let args = GetVariable { entry: self.entry.clone(), ..GetVariable::new(name) };
        match get_variable(self.context(), &args) {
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
        let Ok(text) = self.context().view.read(&*place.file) else { return };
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
pub(super) fn variable_token(variable: &Variable) -> Token {
    let source = Location::new(&*variable.path, variable.line);
    let token = Token::new(&variable.name, variable.value.clone(), source);
    sass_tokens(token).swap_remove(0)
}

/// Adds what is known of a variable in its application.
pub(super) fn add_variable_facts(detail: &mut TokenDetail, variable: Variable, is_stale: bool) {
    if !is_stale {
        detail.value = variable_token(&variable).value.or(detail.value.take());
    }
    detail.unit = detail.value.as_deref().and_then(unit_of).map(str::to_owned);
    detail.deprecated = variable.deprecated;
    detail.edit_at = variable.edit_at;
    let definitions = variable.definitions.into_iter().map(|definition| TokenDefinition {
        value: Some(definition.value),
        selector: None,
        theme: None,
        entry: definition.entry,
        source: Location::new(definition.file, definition.line),
    });
    detail.definitions = definitions.collect();
    detail.diagnostics.extend(variable.diagnostics);
}
