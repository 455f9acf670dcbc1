//! The combinations of themes that a source tells apart.
//!
//! Two axes are combined only where they meet: in a token that both can change, or in colours, any
//! two of which may be text and its background.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Theme, TokenSet};

/// The most combinations that are tried.
const MOST: usize = 256;

/// Some axes that meet, and what they can change.
#[derive(Default)]
struct Meeting<'s> {
    /// The themes that are no defaults.
    themes: Vec<&'s Theme>,
    tokens: FxHashSet<String>,
    has_colors: bool,
}

/// The first choices of two or more themes that are not their axes' defaults, and whether there are more.
pub(crate) fn of(set: &TokenSet) -> (Vec<String>, bool) {
    let others: Vec<&Theme> = set.themes().iter().filter(|theme| !theme.is_default()).collect();
    if others.iter().all(|theme| theme.excludes(others[0])) {
        return (Vec::new(), false);
    }
    let mut names = Vec::new();
    for meeting in meetings(set, &others) {
        let mut choices: Vec<Vec<&Theme>> = Vec::new();
        for theme in meeting.themes {
            let fitting = choices.iter().filter(|it| it.iter().all(|other| !other.excludes(theme)));
            let longer: Vec<_> = fitting
                .take(MOST + 1 - names.len())
                .map(|it| [it, &[theme][..]].concat())
                .collect();
            names.extend(longer.iter().map(|it| name_of(it)));
            choices.extend(longer.into_iter().chain([vec![theme]]));
        }
    }
    let is_cut = names.len() > MOST;
    names.truncate(MOST);
    (names, is_cut)
}

/// The mode comes last, as in `sea+dark`.
fn name_of(choice: &[&Theme]) -> String {
    let mut names: Vec<&str> = choice.iter().map(|theme| &*theme.name).collect();
    names.sort_by_key(|name| matches!(*name, "light" | "dark"));
    names.join("+")
}

fn meetings<'s>(set: &TokenSet, others: &[&'s Theme]) -> Vec<Meeting<'s>> {
    let mut readers: FxHashMap<String, FxHashSet<String>> = FxHashMap::default();
    let mut colors = FxHashSet::default();
    for tokens in
        others.iter().filter_map(|theme| set.tokens_in(&theme.name).ok()).chain([set.tokens()])
    {
        for token in tokens.iter() {
            for name in &token.references {
                readers.entry(name.clone()).or_default().insert(token.name.clone());
            }
            if !matches!(
                token.kind.as_deref(),
                Some("dimension" | "duration" | "typography" | "fontFamily" | "fontWeight")
            ) && !colors.contains(&token.name)
            {
                colors.insert(token.name.clone());
            }
        }
    }
    let mut meetings: Vec<Meeting<'s>> = Vec::new();
    for &theme in others {
        let mut own = Meeting { themes: vec![theme], ..Meeting::default() };
        // A theme also changes what only the default of its axis sets.
        let replaced = set.themes().iter().filter(|it| it.is_default() && it.axis == theme.axis);
        let mut pending: Vec<String> =
            replaced.chain([theme]).flat_map(|it| set.names_set_by(it)).collect();
        while let Some(name) = pending.pop() {
            if !own.tokens.contains(&name) {
                pending.extend(readers.get(&name).into_iter().flatten().cloned());
                own.tokens.insert(name);
            }
        }
        own.has_colors =
            theme.styles_elements || theme.is_preference || !own.tokens.is_disjoint(&colors);
        let meets = |other: &mut Meeting<'_>| {
            (own.has_colors && other.has_colors) || !own.tokens.is_disjoint(&other.tokens)
        };
        for other in meetings.extract_if(.., meets).collect::<Vec<_>>().into_iter().rev() {
            own.themes.splice(..0, other.themes);
            own.tokens.extend(other.tokens);
            own.has_colors |= other.has_colors;
        }
        meetings.push(own);
    }
    meetings
}
