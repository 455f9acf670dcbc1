//! The words of templates that may be classes. As in Tailwind, templates are read as plain text.

use std::collections::BTreeSet;
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxBuildHasher;
use stylescope_project::cache::Cache;
use stylescope_project::{Diagnostic, FileKind, View, discovery, paths};

const TEMPLATES: &[&str] = &[
    "astro",
    "cjs",
    "clj",
    "cljs",
    "cshtml",
    "cts",
    "edge",
    "eex",
    "ejs",
    "elm",
    "erb",
    "ex",
    "gjs",
    "gohtml",
    "gts",
    "handlebars",
    "hbs",
    "heex",
    "htm",
    "html",
    "j2",
    "jinja",
    "jinja2",
    "js",
    "jsp",
    "jsx",
    "liquid",
    "marko",
    "md",
    "mdx",
    "mjs",
    "mts",
    "mustache",
    "njk",
    "php",
    "py",
    "razor",
    "rb",
    "rs",
    "svelte",
    "templ",
    "tmpl",
    "ts",
    "tsx",
    "twig",
    "vue",
];
/// The templates that write classes as a selector does: `p.flex.gap-2`.
const DOTTED_TEMPLATES: &[&str] = &["haml", "jade", "pug", "slim"];
const MAX_CLASS_BYTES: usize = 512;

/// What Tailwind is offered as classes. It ignores the words that are none of its own.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Candidates {
    /// Every word.
    pub words: BTreeSet<String>,
    /// Stands for `words` in a cache key.
    pub fingerprint: u64,
    /// The templates that could not be read.
    pub diagnostics: Vec<Diagnostic>,
}

impl Candidates {
    /// Those of the templates that git does not ignore, in and under `places`.
    pub fn under(view: &View, places: &[PathBuf]) -> Arc<Self> {
        static FOUND: Cache<Vec<PathBuf>, Candidates> = Cache::new(16);
        static IN_FILE: Cache<PathBuf, Result<BTreeSet<String>, Diagnostic>> = Cache::new(65_536);
        FOUND.get(view, &places.to_vec(), |view| {
            let mut candidates = Self::default();
            let mut files = Vec::new();
            for place in places {
                if view.is_folder(place) {
                    let found = discovery::files_under(view, place);
                    files.extend(
                        found
                            .files
                            .iter()
                            .filter(|file| is_template(file))
                            .chain(found.of_kind(|kind| kind == FileKind::Css))
                            .cloned(),
                    );
                    candidates.diagnostics.extend_from_slice(&found.diagnostics);
                } else if view.is_file(place) {
                    files.push(place.clone());
                }
            }
            let read = |path: &PathBuf| {
                IN_FILE.get(view, path, |view| {
                    let is_dotted = paths::has_extension(path, DOTTED_TEMPLATES);
                    // A sheet has no classes to offer, but Tailwind emits the theme's variables that it reads.
                    let is_sheet = FileKind::of(path) == FileKind::Css;
                    let text = view.read(path)?;
                    let found =
                        words(&text, is_dotted).filter(|word| !is_sheet || word.starts_with("--"));
                    Ok(found.map(str::to_owned).collect())
                })
            };
            let of_files: Vec<_> = files.par_iter().map(read).collect();
            let mut all = BTreeSet::new();
            for of_file in &of_files {
                match &**of_file {
                    Ok(words) => all.extend(words),
                    Err(diagnostic) => candidates.diagnostics.push(diagnostic.clone()),
                }
            }
            candidates.words = all.into_iter().cloned().collect();
            candidates.fingerprint = FxBuildHasher.hash_one(&candidates.words);
            candidates
        })
    }
}

/// Whether Tailwind reads the file at `path` for classes.
pub(crate) fn is_template(path: &Path) -> bool {
    paths::has_extension(path, TEMPLATES) || paths::has_extension(path, DOTTED_TEMPLATES)
}

pub(crate) fn words(text: &str, is_dotted: bool) -> impl Iterator<Item = &str> {
    let mut found = Vec::new();
    for chunk in text.split_whitespace() {
        let bytes = chunk.as_bytes();
        let (mut start, mut at) = (0, 0);
        while let Some(&byte) = bytes.get(at) {
            if let Some(length) = arbitrary_length(&bytes[start..at], &bytes[at..]) {
                at += length;
                continue;
            }
            let is_decimal = at > 0
                && bytes[at - 1].is_ascii_digit()
                && bytes.get(at + 1).is_some_and(u8::is_ascii_digit);
            let is_separator = b"\"'`<>{}()[],;=\\|?$#&".contains(&byte)
                || (byte == b'.' && is_dotted && !is_decimal);
            if is_separator {
                found.push(&chunk[start..at]);
                start = at + 1;
            }
            at += 1;
        }
        found.push(&chunk[start..]);
    }
    // Svelte and Angular bind a class by `class:flex` and `[class.flex]`; an object's key ends in a colon.
    let bare = |word: &'_ str| {
        let start = ["class:", "class."]
            .iter()
            .find(|prefix| word.starts_with(**prefix))
            .map_or(0, |prefix| prefix.len());
        start..word.trim_end_matches([':', '.']).len().max(start)
    };
    found
        .into_iter()
        .map(move |word| &word[bare(word)])
        .filter(|word| (1..=MAX_CLASS_BYTES).contains(&word.len()))
}

/// The length of the arbitrary value, variant or property that opens `rest`, after the class's start.
fn arbitrary_length(before: &[u8], rest: &[u8]) -> Option<usize> {
    let close = match (before.last(), rest) {
        // An array in a script, perhaps of arrays. `[[data-open]_&]:flex` is none.
        (
            None,
            [b'[', b'"' | b'\'' | b'`' | b'{', ..]
            | [b'[', b'[', b'"' | b'\'' | b'`' | b'{' | b'[', ..],
        ) => return None,
        (None, [b'[', name @ ..]) if name.starts_with(b"class.") => return None,
        (None | Some(b'-' | b':' | b'/' | b'@' | b'!'), [b'[', ..]) => b']',
        (Some(b'-' | b'/'), [b'(', ..]) => b')',
        _ => return None,
    };
    let mut depth = 0;
    let is_end = |&byte: &u8| {
        depth += i32::from(byte == rest[0]) - i32::from(byte == close);
        depth == 0
    };
    rest.iter().take(MAX_CLASS_BYTES).position(is_end).map(|at| at + 1)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::words;

    #[test]
    fn classes_are_found_in_any_syntax() {
        let cases: [(&str, bool, &[&str]); 10] = [
            ("[['flex'],'[[data-a=b]_&]:p-1']", false, &["flex", "[[data-a=b]_&]:p-1"]),
            (r#"<p class="p-1.5 hover:bg-red-500/50">"#, false, &["p-1.5", "hover:bg-red-500/50"]),
            ("cn(['flex',on&&'-mt-2'],{hidden:off})", false, &["flex", "-mt-2"]),
            ("clsx({ hidden: off })", false, &["hidden"]),
            (
                "'[&_svg:not([class*='size-'])]:size-4'",
                false,
                &["[&_svg:not([class*='size-'])]:size-4"],
            ),
            (
                "`data-[state=on]:w-[calc(1px+2%)] ${x}`",
                false,
                &["data-[state=on]:w-[calc(1px+2%)]"],
            ),
            (
                "\"bg-(--a)/(--b) *:p-1! @md:flex\"",
                false,
                &["bg-(--a)/(--b)", "*:p-1!", "@md:flex"],
            ),
            ("<p class:flex={on} [class.grid]=\"on\">", false, &["flex", "grid"]),
            ("sizes[wide?'w-8':'w-4']", false, &["w-8", "w-4"]),
            ("p.flex.gap-1.5", true, &["flex", "gap-1.5"]),
        ];
        for (text, is_dotted, classes) in cases {
            let found: Vec<_> = words(text, is_dotted).collect();
            assert!(classes.iter().all(|class| found.contains(class)), "{text} gave {found:?}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn words_of_junk_are_in_it(text in r#"(class:|[aé1\[\]()'":./ -]){0,40}"#, is_dotted: bool) {
            prop_assert!(words(&text, is_dotted).all(|word| !word.is_empty() && text.contains(word)));
        }
    }
}
