//! How well an item answers a search. Case does not count, nor how a word is spelled or joined to the next.

use stylescope_model::Error;
use stylescope_model::words::{kindred, meanings};

/// What is searched for.
pub(crate) struct SearchQuery {
    phrase: String,
    words: Vec<QueryWord>,
}

/// What stands between two spaces in a query.
pub(crate) struct QueryWord {
    text: String,
    meanings: Vec<String>,
}

/// How good a match is. The best sorts first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Rank(Closeness, usize);

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Closeness {
    WholeName,
    /// In another order or spelling.
    AllWordsOfName,
    StartOfName,
    WordsOfName,
    InName,
    PhraseInText,
    WordsAnywhere,
}

/// What orders the results of a search before their ranks do. The best sorts first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Standing {
    pub(crate) is_deprecated: bool,
    pub(crate) is_inexact: bool,
    pub(crate) is_from_dependency: bool,
}

impl Rank {
    pub(crate) fn is_exact(self) -> bool {
        self.0 == Closeness::WholeName
    }

    pub(crate) fn is_in_name(self) -> bool {
        self.0 <= Closeness::InName
    }
}

impl SearchQuery {
    /// Fails on a query with nothing in it.
    pub(crate) fn new(query: &str) -> Result<Self, Error> {
        let word = |word| QueryWord { text: fold(word), meanings: meanings(word) };
        let words: Vec<_> = query.split_whitespace().map(word).collect();
        if words.is_empty() {
            return Err(Error::invalid_argument("`query` is empty. Give a word to search for."));
        }
        Ok(Self { words, phrase: fold(query.trim()) })
    }

    pub(crate) fn words(&self) -> &[QueryWord] {
        &self.words
    }

    /// The meanings of all its words.
    pub(crate) fn meanings(&self) -> Vec<&String> {
        self.words.iter().flat_map(|word| &word.meanings).collect()
    }

    /// Whether it is this very name, with or without its `$`, `--` or dot.
    pub(crate) fn is_exactly(&self, name: &str) -> bool {
        without_sigil(&fold(name)) == without_sigil(&self.joined())
    }

    fn joined(&self) -> String {
        self.words.iter().map(QueryWord::text).collect::<Vec<_>>().join("-")
    }

    /// The rank of an item that has every word of the query in its `name` or its other `texts`.
    pub(crate) fn rank(&self, name: &str, texts: &[&str]) -> Option<Rank> {
        let (words, name, joined) = (meanings(name), fold(name), self.joined());
        let (bare, wanted) = (without_sigil(&name), without_sigil(&joined));
        let has_words = self.words.iter().all(|word| word.is_word_of(&words));
        let is_in_name = |word: &QueryWord| word.is_word_of(&words) || name.contains(&word.text);
        let found = if bare == wanted {
            Closeness::WholeName
        } else if has_words && words.len() == self.meanings().len() {
            Closeness::AllWordsOfName
        } else if bare.starts_with(wanted) {
            Closeness::StartOfName
        } else if has_words {
            Closeness::WordsOfName
        } else if self.words.iter().all(is_in_name) {
            Closeness::InName
        } else {
            let text = fold(&texts.join("\n"));
            if let Some(at) = text.find(&self.phrase) {
                return Some(Rank(Closeness::PhraseInText, at));
            }
            let has = |word: &QueryWord| is_in_name(word) || text.contains(&word.text);
            self.words.iter().all(has).then_some(Closeness::WordsAnywhere)?
        };
        Some(Rank(found, name.len()))
    }

    /// Whether design systems have other words for one of its words.
    pub(crate) fn has_kindred(&self) -> bool {
        self.words.iter().any(|word| word.kindred().next().is_some())
    }

    /// Whether a name has every word of the query, but only if another of the same purpose counts.
    pub(crate) fn is_kindred_to(&self, name: &str) -> bool {
        let words = meanings(name);
        let mut lacking = self.words.iter().filter(|word| !word.is_word_of(&words)).peekable();
        lacking.peek().is_some() && lacking.all(|word| word.is_kindred_to(&words))
    }
}

impl QueryWord {
    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    /// Whether it is among the [`meanings`] of a name.
    pub(crate) fn is_word_of(&self, name: &[String]) -> bool {
        !self.meanings.is_empty() && name.windows(self.meanings.len()).any(|it| it == self.meanings)
    }

    /// Whether another word for the same purpose is among the [`meanings`] of a name.
    pub(crate) fn is_kindred_to(&self, name: &[String]) -> bool {
        self.kindred().any(|other| name.iter().any(|word| word == other))
    }

    /// Whether it is anywhere in a text, if only as a part of a word.
    pub(crate) fn is_in(&self, text: &str) -> bool {
        fold(text).contains(&self.text)
    }

    fn kindred(&self) -> impl Iterator<Item = &'static str> {
        self.meanings.iter().filter(|_| self.meanings.len() == 1).flat_map(|word| kindred(word))
    }
}

fn fold(text: &str) -> String {
    text.to_lowercase().replace('_', "-")
}

fn without_sigil(name: &str) -> &str {
    Some(name.trim_start_matches(['$', '-', '.'])).filter(|bare| !bare.is_empty()).unwrap_or(name)
}

#[cfg(test)]
mod tests {
    use super::SearchQuery;

    #[test]
    fn names_rank_before_texts_and_whole_words_before_parts() {
        let best_first = [
            ("$Ring", ""),
            ("ring-width", ""),
            ("focus_ring", ""),
            ("string", ""),
            ("halo", "Ring around a control"),
            ("glow", "A softer ring"),
        ];
        let query = SearchQuery::new("ring").unwrap();
        let ranks = best_first.map(|(name, doc)| query.rank(name, &[doc]).unwrap());
        assert!(ranks.is_sorted_by(|a, b| a < b), "{ranks:?}");
        assert_eq!(query.rank("stack", &["Piles children"]), None);
    }

    #[test]
    fn every_word_must_be_somewhere() {
        let query = SearchQuery::new("keyboard ring").unwrap();
        assert!(query.rank("focus-ring", &["For keyboard users"]).is_some());
        assert_eq!(query.rank("focus-ring", &["For pointers"]), None);
    }
}
