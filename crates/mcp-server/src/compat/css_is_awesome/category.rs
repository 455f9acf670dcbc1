//! That server's groups of tokens, which go by the first word of a name.

/// The first words that share a group. Any other word is a group of its own.
const GROUPS: [(&str, &[&str]); 4] = [
    ("motion", &["duration", "ease", "easing", "transition"]),
    ("type", &["font", "leading", "letter", "line", "tracking"]),
    ("surface", &["background", "bg", "paper"]),
    ("space", &["gap", "spacing"]),
];

/// How the tokens of one library are grouped.
pub(super) struct Categories {
    /// `--`, and the library's own prefix if every token has one: `--hb-`.
    prefix: String,
}

impl Categories {
    pub(super) fn of<'a>(mut names: impl Iterator<Item = &'a str>) -> Self {
        let first = names.next().and_then(|name| name.strip_prefix("--")?.split_once('-'));
        let own = first.map(|(word, _)| format!("--{word}-"));
        let shared = own.filter(|own| names.all(|name| name.starts_with(own)));
        Self { prefix: shared.unwrap_or_else(|| "--".to_owned()) }
    }

    pub(super) fn get<'a>(&self, name: &'a str) -> &'a str {
        let rest = name.strip_prefix(&self.prefix).unwrap_or(name.trim_start_matches('-'));
        let word = rest.split('-').next().unwrap_or_default();
        GROUPS.iter().find(|(_, words)| words.contains(&word)).map_or(word, |(group, _)| group)
    }
}
