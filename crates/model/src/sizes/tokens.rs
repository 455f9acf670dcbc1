//! Which tokens are steps of a spacing scale.

use crate::library::libraries;
use crate::words::{meanings, words};
use crate::{Context, Error};

/// The words for a step, as `meanings` has them.
const STEP_WORDS: [&str; 9] =
    ["base", "unit", "small", "medium", "large", "default", "normal", "tiny", "scale"];

/// The words that may come before `space` without making it one component's.
const GENERAL_WORDS: [&str; 7] = ["size", "base", "global", "core", "sys", "system", "theme"];

/// Tells the general scale (`--ui-space-4`, `$spacer`) from one component's spacing (`$card-spacer`).
#[derive(Debug)]
pub struct ScaleNames {
    /// The words of the libraries' names, which may be prefixes.
    brands: Vec<String>,
}

impl ScaleNames {
    /// For the project's Sass libraries.
    pub fn new(context: &Context) -> Result<Self, Error> {
        let libraries = libraries(context)?;
        Ok(Self { brands: libraries.all.iter().flat_map(|it| meanings(&it.name)).collect() })
    }

    /// Whether a token of this name is a step of the general scale.
    pub fn has(&self, name: &str) -> bool {
        let meanings = meanings(name);
        let Some(at) = meanings.iter().position(|word| word == "space") else { return false };
        let is_prefix = |(word, meaning): (&str, &String)| {
            (word.len() <= 3 && !name.starts_with('$'))
                || GENERAL_WORDS.contains(&&**meaning)
                || self.brands.contains(meaning)
        };
        let is_step = |(word, meaning): (&str, &String)| {
            let is_size = word.chars().all(|it| it.is_ascii_digit() || "xsmlXSML".contains(it));
            STEP_WORDS.contains(&&**meaning) || (is_size && meaning != "x")
        };
        let pairs = || words(name).zip(&meanings);
        pairs().take(at).all(is_prefix) && pairs().skip(at + 1).all(is_step)
    }
}
