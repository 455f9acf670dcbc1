//! The words that names are made of, and which of them mean the same.

/// The abbreviations and spellings that are common in stylesheets, each with the word that it stands for.
const SPELLINGS: [(&str, &str); 19] = [
    ("bg", "background"),
    ("btn", "button"),
    ("centre", "center"),
    ("col", "column"),
    ("colour", "color"),
    ("dialogue", "dialog"),
    ("fg", "foreground"),
    ("grey", "gray"),
    ("img", "image"),
    ("l", "large"),
    ("lg", "large"),
    ("m", "medium"),
    ("md", "medium"),
    ("msg", "message"),
    ("nav", "navigation"),
    ("s", "small"),
    ("sm", "small"),
    ("spacer", "space"),
    ("spacing", "space"),
];

/// The words that design systems choose between for one purpose, as [`meaning`] gives them.
const KINDRED: [&[&str]; 7] = [
    &["error", "danger", "critical", "negative", "destructive", "invalid", "alert"],
    &["success", "positive", "valid"],
    &["warning", "caution", "attention"],
    &["brand", "primary", "accent"],
    &["space", "gap", "gutter"],
    &["small", "compact", "dense"],
    &["modal", "dialog"],
];

/// The words of `--bs-body-bg` or `color.bgMuted`.
pub fn words(name: &str) -> impl Iterator<Item = &str> {
    name.split(|letter: char| !letter.is_alphanumeric()).flat_map(|mut rest| {
        std::iter::from_fn(move || {
            let bytes = rest.as_bytes();
            let hump = bytes
                .windows(2)
                .position(|it| it[0].is_ascii_lowercase() && it[1].is_ascii_uppercase());
            let word;
            (word, rest) = rest.split_at(hump.map_or(rest.len(), |at| at + 1));
            (!word.is_empty()).then_some(word)
        })
    })
}

/// One form for all the ways to write a word: `btn`, `Buttons` and `button` give `button`.
fn meaning(word: &str) -> String {
    let mut word = word.to_lowercase();
    if word.len() > 3 && word.ends_with('s') && !word.ends_with("ss") {
        let is_sibilant = ["xes", "sses", "ches", "shes"].iter().any(|end| word.ends_with(end));
        word.truncate(word.len() - if is_sibilant { 2 } else { 1 });
    }
    SPELLINGS.iter().find(|(short, _)| *short == word).map_or(word, |(_, long)| (*long).to_owned())
}

/// Each word of a name, in one form for all its spellings. A single letter is a size only at the end: not in `.m-auto`.
pub fn meanings(name: &str) -> Vec<String> {
    let last = words(name).count().saturating_sub(1);
    let of = |(at, word): (usize, &str)| {
        if word.len() == 1 && at != last { word.to_lowercase() } else { meaning(word) }
    };
    words(name).enumerate().map(of).collect()
}

/// The other words that a library may have for one of [`meanings`]: `danger` for `error`.
pub fn kindred(meaning: &str) -> impl Iterator<Item = &'static str> {
    let group = KINDRED.into_iter().find(|group| group.contains(&meaning));
    group.unwrap_or_default().iter().copied().filter(move |word| *word != meaning)
}

#[cfg(test)]
mod tests {
    use super::meanings;

    #[test]
    fn abbreviations_plurals_and_humps_do_not_count() {
        assert_eq!(meanings(".btn--sm"), meanings("ButtonsSmall"));
        assert_eq!(meanings("$text_colours"), ["text", "color"]);
        assert_eq!(meanings("checkboxes progress"), ["checkbox", "progress"]);
    }
}
