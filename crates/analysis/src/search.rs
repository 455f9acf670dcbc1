//! How well an item answers a search. Case does not count, and `_` and `-` are one.

use stylescope_model::Error;

/// What is searched for.
pub(crate) struct SearchQuery {
    phrase: String,
    words: Vec<String>,
}

/// How good a match is. The best sorts first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Rank(Closeness, usize);

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Closeness {
    WholeName,
    StartOfName,
    WordsOfName,
    InName,
    PhraseInText,
    WordsAnywhere,
}

impl SearchQuery {
    /// Fails on a query with nothing in it.
    pub(crate) fn new(query: &str) -> Result<Self, Error> {
        let phrase = fold(query.trim());
        if phrase.is_empty() {
            return Err(Error::invalid_argument("`query` is empty. Give a word to search for."));
        }
        Ok(Self { words: phrase.split_whitespace().map(str::to_owned).collect(), phrase })
    }

    /// The rank of an item that has every word of the query in its `name` or its other `texts`.
    pub(crate) fn rank(&self, name: &str, texts: &[&str]) -> Option<Rank> {
        let name = fold(name);
        let (bare, wanted) = (without_sigil(&name), self.words.join("-"));
        let wanted = without_sigil(&wanted);
        let is_word = |word: &String| bare.split(['-', '.']).any(|part| part == word);
        let found = if bare == wanted {
            Closeness::WholeName
        } else if bare.starts_with(wanted) {
            Closeness::StartOfName
        } else if self.words.iter().all(is_word) {
            Closeness::WordsOfName
        } else if self.words.iter().all(|word| name.contains(word)) {
            Closeness::InName
        } else {
            let text = fold(&texts.join("\n"));
            if let Some(at) = text.find(&self.phrase) {
                return Some(Rank(Closeness::PhraseInText, at));
            }
            let has = |word: &String| name.contains(word) || text.contains(word);
            self.words.iter().all(has).then_some(Closeness::WordsAnywhere)?
        };
        Some(Rank(found, name.len()))
    }
}

fn fold(text: &str) -> String {
    text.to_lowercase().replace('_', "-")
}

fn without_sigil(name: &str) -> &str {
    Some(name.trim_start_matches(['$', '-'])).filter(|bare| !bare.is_empty()).unwrap_or(name)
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
