//! What refract built, as a source of tokens and classes.

use std::sync::Arc;

use stylescope_project::Location;
use stylescope_theme::{Theme, Token, TokenSet, Tokens};

use super::sources::TokenSources;
use crate::refract::{Refract, RefractToken};

pub(super) fn refract_sources(refract: &Refract) -> TokenSources {
    let set = refract.theme.as_ref().map(|theme| {
        let tokens = |mode: Option<&str>| -> Tokens {
            let token = |built: &RefractToken| {
                let value = mode.and_then(|mode| built.modes.get(mode)).unwrap_or(&built.value);
                let source = Location::new(&*built.file, built.line);
                let mut token = Token::new(&built.name, Some(value.clone()), source);
                token.kind.clone_from(&built.kind);
                token.var_name.clone_from(&built.var_name);
                token.references.extend(built.derived_from.clone());
                token
            };
            theme.tokens.iter().map(token).collect()
        };
        let mode = |name: &String| {
            (Theme::new(name, Location::new(&*refract.file, 1)), tokens(Some(name)))
        };
        Arc::new(TokenSet::from_resolved(tokens(None), theme.modes.iter().map(mode).collect()))
    });
    TokenSources {
        sets: set.into_iter().collect(),
        diagnostics: refract.diagnostics.clone(),
        errors: Vec::new(),
        is_stale: refract.stale,
    }
}
