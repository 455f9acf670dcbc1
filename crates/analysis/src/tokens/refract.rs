//! What refract built, as a source of tokens and classes.

use std::sync::Arc;

use indexmap::IndexMap;
use stylescope_project::Location;
use stylescope_theme::{ChangeKind, ClassChange, Theme, Token, TokenSet, Tokens, same_value};

use super::model::Part;
use crate::refract::Refract;

pub(super) fn part(refract: &Refract) -> Part {
    let set = refract.theme.as_ref().map(|theme| {
        let tokens = |mode: Option<&str>| -> Tokens {
            let token = |built: &crate::refract::Token| {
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
    Part {
        sets: set.into_iter().collect(),
        diagnostics: refract.diagnostics.clone(),
        errors: Vec::new(),
        is_stale: refract.stale,
    }
}

/// The recipes whose resolved CSS differs in a mode, each named by its whole `className` in that CSS.
pub(super) fn class_changes(sides: [Option<&Refract>; 2], mode: Option<&str>) -> Vec<ClassChange> {
    let [before, after] = sides.map(|refract| -> IndexMap<String, (String, &String)> {
        let recipes =
            refract.and_then(|it| it.theme.as_ref()).into_iter().flat_map(|it| &it.recipes);
        let entries = recipes.map(|recipe| {
            let css = mode.and_then(|mode| recipe.modes.get(mode)).unwrap_or(&recipe.resolved_css);
            let name = recipe.rendered_name.as_ref().or(recipe.class_name.as_ref());
            (recipe.id(), (name.cloned().unwrap_or_else(|| recipe.id()), css))
        });
        entries.collect()
    });
    let kept = after.iter().filter_map(|(id, (name, css))| match before.get(id) {
        None => Some(ClassChange::new(name, ChangeKind::Added)),
        Some((old_name, old_css)) if old_name == name && same_value(old_css, css) => None,
        Some(_) => Some(ClassChange::new(name, ChangeKind::Changed)),
    });
    let gone = before.iter().filter(|(id, _)| !after.contains_key(*id));
    kept.chain(gone.map(|(_, (name, _))| ClassChange::new(name, ChangeKind::Removed))).collect()
}
