//! Finds a served declaration among the compiled rules of its file, which a build has spelled differently.

use std::sync::Arc;

use stylescope_cascade::Sheet;
use stylescope_project::Location;

use crate::declared::ServedDeclaration;

/// How the words start that scoping adds to a selector.
const SCOPE_MARKS: [&str; 5] = ["data-v-", "svelte-", "data-astro-cid-", "_ngcontent-", "_nghost-"];
/// The pseudo-classes that a build adds or removes.
const WRAPPERS: [&str; 8] =
    ["is", "where", "global", "local", "deep", "v-deep", "ng-deep", "slotted"];

/// The place of the declaration with the same name and selector, unless several different ones fit as well.
pub(super) fn find(declared: &ServedDeclaration, sheets: &[Arc<Sheet>]) -> Option<Location> {
    let served = words(&declared.block.selector);
    let conditions = normalized(&declared.block.conditions.concat());
    let mut fits = Vec::new();
    for sheet in sheets {
        // A CSS Module's class keeps its name inside the generated one, between `_`s.
        let is_same = |(own, served): (&&str, &&str)| {
            own == served
                || sheet.local_classes().iter().any(|class| class == own)
                    && format!("_{served}_").contains(&format!("_{own}_"))
        };
        for rule in sheet.rules() {
            let has_selector = || {
                rule.selectors().iter().map(ToString::to_string).any(|selector| {
                    let own = words(&selector);
                    own.len() == served.len() && own.iter().zip(&served).all(is_same)
                })
            };
            for own in rule
                .declarations()
                .iter()
                .filter(|own| own.name() == declared.name && has_selector())
            {
                let has_value = normalized(own.value()) == normalized(&declared.value);
                let has_conditions = normalized(&rule.conditions().concat()) == conditions;
                fits.push((
                    (has_value, own.is_important() == declared.is_important, has_conditions),
                    own.source(),
                ));
            }
        }
    }
    // Of equal declarations it is the last that applies.
    let &(best, source) = fits.iter().max_by_key(|(likeness, _)| *likeness)?;
    let (has_value, _, has_conditions) = best;
    let is_alone = fits.iter().filter(|(likeness, _)| *likeness == best).count() == 1;
    (has_value || has_conditions && is_alone).then(|| source.clone())
}

/// The names and the combinators of a selector.
fn words(selector: &str) -> Vec<&str> {
    let parts = selector.split(|c: char| c.is_whitespace() || ".#:,()[]=\"'*".contains(c));
    let is_added = |word: &str| {
        // In development, Vite's Svelte plugin marks with `s-` and twelve characters of a hash.
        let is_hash = word.strip_prefix("s-").is_some_and(|hash| hash.len() == 12);
        is_hash || WRAPPERS.contains(&word) || SCOPE_MARKS.iter().any(|mark| word.starts_with(mark))
    };
    let split = parts.flat_map(|part| part.split_inclusive(['>', '+', '~']));
    let split = split.flat_map(|part| {
        let (name, combinator) = part.split_at(part.trim_end_matches(['>', '+', '~']).len());
        [name, combinator]
    });
    split.filter(|word| !word.is_empty() && !is_added(word)).collect()
}

fn normalized(text: &str) -> String {
    text.to_lowercase()
        .replace("0.", ".")
        .replace(|c: char| c.is_whitespace() || matches!(c, '"' | '\''), "")
}

#[cfg(test)]
mod tests {
    use super::words;

    #[test]
    fn what_a_build_adds_to_a_selector_is_passed_over() {
        for selector in [".a.s-RPIztfWt1MB6 > .b", ".a[data-v-1] > .b", ".a ::v-deep > .b"] {
            assert_eq!(words(selector), ["a", ">", "b"], "{selector}");
        }
    }
}
