//! Front matter, and the little of Markdown and YAML that describes a document.

use stylescope_project::lines::Lines;

/// A Markdown text, split at the end of its front matter.
pub(crate) struct Markdown<'a> {
    front_matter: &'a str,
    pub(super) body: &'a str,
}

impl<'a> Markdown<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        let (front_matter, body) = split_front_matter(text).unwrap_or(("", text));
        Self {
            front_matter,
            body: if body.len() < text.len() {
                body.trim_start_matches(['\r', '\n'])
            } else {
                body
            },
        }
    }
}

/// What stands between the opening `---` lines of a text, and what follows them.
fn split_front_matter(text: &str) -> Option<(&str, &str)> {
    let mut lines = text.split_inclusive('\n');
    let start = lines.next().filter(|line| line.trim_end() == "---")?.len();
    let mut end = start;
    for line in lines {
        if matches!(line.trim_end(), "---" | "...") {
            return Some((&text[start..end], &text[end + line.len()..]));
        }
        end += line.len();
    }
    None
}

/// What follows the front matter that a site generator removes, and the line on which it starts.
pub(crate) fn after_front_matter(text: &str) -> Option<(&str, u32)> {
    let (_, rest) = split_front_matter(text)?;
    Some((rest, Lines::new(text).line_of(text.len() - rest.len())))
}

impl Markdown<'_> {
    /// The text of a top-level key, on one line.
    pub(super) fn field(&self, key: &str) -> Option<String> {
        let mut lines = self.front_matter.lines();
        let first =
            lines.find_map(|line| line.strip_prefix(key)?.trim_start().strip_prefix(':'))?;
        let more = lines.take_while(|line| line.is_empty() || line.starts_with([' ', '\t']));
        let is_block = first.trim_start().starts_with(['|', '>']);
        let parts = (!is_block).then_some(first).into_iter().chain(more);
        let value = parts.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ");
        let quoted = |quote| Some(value.strip_prefix(quote)?.rsplit_once(quote)?.0);
        let text = match (quoted('"'), quoted('\'')) {
            _ if is_block => value.clone(),
            (Some(inner), _) => {
                serde_json::from_str(&format!("\"{inner}\"")).unwrap_or_else(|_| inner.to_owned())
            }
            (_, Some(inner)) => inner.replace("''", "'"),
            _ => value.split(" #").next().unwrap_or_default().to_owned(),
        };
        Some(text).filter(|text| !text.is_empty())
    }

    /// Its `title`, else its first heading.
    pub(super) fn title(&self) -> Option<String> {
        let heading = |line: &str| {
            Some(
                line.strip_prefix('#')?
                    .trim_start_matches('#')
                    .strip_prefix(' ')?
                    .trim()
                    .to_owned(),
            )
        };
        self.field("title").or_else(|| self.before_code().find_map(heading))
    }

    /// Its `description`, else its first paragraph.
    pub(super) fn description(&self) -> String {
        self.field("description").unwrap_or_else(|| {
            let is_prose = |line: &&str| !line.trim().is_empty() && !line.starts_with(['#', '<']);
            let paragraph =
                self.before_code().skip_while(|line| !is_prose(line)).take_while(is_prose);
            paragraph.map(str::trim).collect::<Vec<_>>().join(" ")
        })
    }

    fn before_code(&self) -> impl Iterator<Item = &str> {
        self.body.lines().take_while(|line| !line.starts_with("```"))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::Markdown;

    #[test]
    fn a_description_is_read_in_each_style() {
        for (text, description) in [
            ("---\ndescription: Plain: text # note\n---\n", "Plain: text"),
            ("---\r\ndescription: \"A \\\"b\\\" #1\"\r\n---\r\n", "A \"b\" #1"),
            ("---\ndescription: 'It''s'\n---", "It's"),
            ("---\ndescription: >-\n  Two\n  lines\nname: x\n---\n", "Two lines"),
            (
                "---\ndescriptions: no\n---\n# Title\n\nFirst\nparagraph.\n\nSecond.",
                "First paragraph.",
            ),
            ("# Title\n```\ncode\n```", ""),
        ] {
            assert_eq!(Markdown::new(text).description(), description, "{text}");
        }
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Config::default() })]

        #[test]
        fn the_body_ends_any_text(text in "(---\n)?(---|\n|\r|title|description|:| |#|\"|'|>|é|\\\\){0,24}") {
            let markdown = Markdown::new(&text);
            prop_assert!(text.ends_with(markdown.body));
            prop_assert!(!markdown.description().contains('\n'));
            prop_assert!(markdown.title().is_none_or(|title| !title.contains('\n')));
        }
    }
}
