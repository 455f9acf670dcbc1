//! The headings of a Markdown document, and the sections under them.

use std::fmt;
use std::ops::Range;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use stylescope_project::{Code, suggest};

use crate::Error;

/// The most headings that a failure lists.
const MOST_LISTED: usize = 150;

/// A heading. It displays as Markdown: `## Sizes`.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Heading {
    /// From 1 to 6.
    pub level: usize,
    /// Its text, without any markup.
    pub text: String,
    /// The texts of the headings that it is under, outermost first.
    pub parents: Vec<String>,
    /// Its bytes in the document: up to the next heading of its level or a higher one.
    pub section: Range<usize>,
}

impl fmt::Display for Heading {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", "#".repeat(self.level), self.text)
    }
}

pub(super) fn outline(markdown: &str) -> Vec<Heading> {
    let options = Options::ENABLE_YAML_STYLE_METADATA_BLOCKS | Options::ENABLE_HEADING_ATTRIBUTES;
    let mut headings: Vec<Heading> = Vec::new();
    // The headings whose sections have not ended, outermost first.
    let mut open: Vec<usize> = Vec::new();
    let mut is_in_heading = false;
    for (event, range) in Parser::new_ext(markdown, options).into_offset_iter() {
        let current = headings.last_mut().filter(|_| is_in_heading);
        match (event, current) {
            (Event::Start(Tag::Heading { level, .. }), _) => {
                let level = level as usize;
                while let Some(ended) = open.pop_if(|at| headings[*at].level >= level) {
                    headings[ended].section.end = range.start;
                }
                let parents = open.iter().map(|&at| headings[at].text.clone()).collect();
                open.push(headings.len());
                let section = range.start..markdown.len();
                headings.push(Heading { level, text: String::new(), parents, section });
                is_in_heading = true;
            }
            (Event::End(TagEnd::Heading(_)), Some(heading)) => {
                heading.text = heading.text.trim().to_owned();
                is_in_heading = false;
            }
            (Event::Text(text) | Event::Code(text), Some(heading)) => heading.text.push_str(&text),
            (Event::SoftBreak | Event::HardBreak, Some(heading)) => heading.text.push(' '),
            _ => {}
        }
    }
    headings
}

/// The headings that `wanted` names. There is at least one.
pub(super) fn find_sections(
    path: &str,
    all: &[Heading],
    wanted: &str,
) -> Result<Vec<Heading>, Error> {
    let same = |one: &str, other: &str| plain(one) == plain(other);
    let ways: [&dyn Fn(&Heading) -> bool; 3] = [
        &|it| same(&it.text, wanted) || same(&it.to_string(), wanted),
        &|it| {
            let (above, own) = wanted.rsplit_once('>').unwrap_or_default();
            let mut parents = it.parents.iter();
            !own.is_empty()
                && same(&it.text, own)
                && above.split('>').all(|step| parents.any(|parent| same(parent, step)))
        },
        // As in a link's anchor, or without an emoji.
        &|it| !letters(wanted).is_empty() && letters(&it.text) == letters(wanted),
    ];
    let mut found = ways.iter().map(|way| all.iter().filter(|it| way(it)).cloned().collect());
    found.find(|found: &Vec<_>| !found.is_empty()).ok_or_else(|| unknown(path, all, wanted))
}

fn plain(text: &str) -> String {
    text.replace('`', "").split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase()
}

fn letters(text: &str) -> String {
    text.to_lowercase().replace(|letter: char| !letter.is_alphanumeric(), "")
}

fn unknown(path: &str, all: &[Heading], wanted: &str) -> Error {
    if all.is_empty() {
        let message =
            format!("`{path}` has no headings, so no section `{wanted}`. Leave out `section`.");
        return Error::of(Code::NotFound, message);
    }
    let near = suggest::nearest(wanted, all.iter().map(|it| &it.text));
    let lines: Vec<String> =
        Heading::abridge(all, MOST_LISTED).iter().map(ToString::to_string).collect();
    let part = if lines.len() < all.len() { "The top of its outline" } else { "Its outline" };
    let message = format!(
        "`{path}` has no section `{wanted}`.{} {part}:\n{}",
        suggest::did_you_mean(&near),
        lines.join("\n")
    );
    Error::of(Code::NotFound, message).suggesting(near)
}

impl Heading {
    /// At most `most` of an outline: its deepest levels go first, but two stay, and then its end.
    #[doc(hidden)]
    pub fn abridge(all: &[Self], most: usize) -> Vec<&Self> {
        let within = |depth: usize| all.iter().filter(move |it| it.parents.len() <= depth);
        let depth = (1..6).rev().find(|&depth| within(depth).count() <= most).unwrap_or(1);
        within(depth).take(most).collect()
    }
}
