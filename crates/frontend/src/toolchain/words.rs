//! The words of a template that may be classes, where no scanner of the project's is there to say.

use std::path::Path;

use stylescope_project::paths;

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

/// Whether Tailwind reads the file at `path` for classes.
pub(crate) fn is_template(path: &Path) -> bool {
    paths::has_extension(path, TEMPLATES) || paths::has_extension(path, DOTTED_TEMPLATES)
}

/// The words of the file at `path`.
pub(super) fn words_of_file<'t>(
    path: &Path,
    text: &'t str,
) -> impl Iterator<Item = &'t str> + use<'t> {
    words(text, paths::has_extension(path, DOTTED_TEMPLATES))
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
