//! The stylesheets that a README tells its readers to load.

use stylescope_project::FileKind;
use stylescope_scss_index::LoadRule;

/// What comes before a package's name in a path or a URL that bypasses `exports`.
const DIRECT_PREFIXES: [&str; 3] = ["node_modules/", "unpkg.com/", "jsdelivr.net/npm/"];

/// How READMEs spell Sass's load paths, in lower case and without separators.
const LOAD_PATH_WORDS: [&str; 3] = ["loadpath", "includepath", "sasspath"];

/// Words that mark a path as an example to fill in: `themes/your-theme.css`.
const PLACEHOLDER_WORDS: &str =
    "bar baz component custom example file filename foo my name path some xxx your";

#[derive(Debug, Default)]
pub(crate) struct Readme {
    pub(crate) mentions: Vec<Mention>,
    /// Whether it has its readers set Sass's load paths, which need no `exports`.
    pub(crate) sets_load_paths: bool,
    /// Whether it configures a Sass module with `with`, so that others may not compile alone.
    pub(crate) configures_modules: bool,
}

/// A place where a README names one of its package's stylesheets.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Mention {
    /// What follows the package's name and its `/`. It is empty for the name alone.
    pub(crate) path: String,
    pub(crate) way: Way,
    /// The stylesheet's rule that loads it, which may leave out an extension or a partial's `_`.
    pub(crate) rule: Option<LoadRule>,
}

/// How a mention reaches its file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Way {
    /// A bare specifier, which a bundler looks up in `exports`.
    Bundler,
    /// A `pkg:` URL, which Sass looks up in `exports` and then on disk.
    PackageImporter,
    /// A path into `node_modules`, or a URL of a CDN.
    Direct,
    /// A name in a sentence, which may be about an older release.
    Prose,
}

impl Readme {
    pub(crate) fn parse(text: &str, name: &str, version: &str) -> Self {
        let mut mentions = Vec::new();
        // A line that a `diff` block removes shows what not to write.
        for line in text.lines().filter(|line| !is_removed(line)) {
            for (at, _) in line.match_indices(name) {
                let found = Mention::at(&line[..at], &line[at + name.len()..], version);
                mentions.extend(found.filter(|mention| !mentions.contains(mention)));
            }
        }
        let words = text.to_lowercase().replace(['-', '_', ' '], "");
        Self {
            mentions,
            sets_load_paths: LOAD_PATH_WORDS.iter().any(|word| words.contains(word)),
            configures_modules: words.contains("with("),
        }
    }
}

fn is_removed(line: &str) -> bool {
    let code = line.strip_prefix('-').map(str::trim_start);
    code.is_some_and(|code| ["@", "import ", "<link"].iter().any(|start| code.starts_with(start)))
}

impl Mention {
    /// The mention, if it is one, of a package whose name stands between `before` and `after`.
    fn at(before: &str, after: &str, version: &str) -> Option<Self> {
        let rule =
            [("@use", LoadRule::Use), ("@forward", LoadRule::Use), ("@import", LoadRule::Import)]
                .into_iter()
                .find_map(|(keyword, rule)| before.contains(keyword).then_some(rule));
        let is_quoted = before.trim_end_matches('~').ends_with(['"', '\'', '(']);
        let way = if DIRECT_PREFIXES.iter().any(|prefix| before.ends_with(prefix)) {
            Way::Direct
        } else if before.ends_with("pkg:") {
            Way::PackageImporter
        } else if is_quoted
            && (before.contains("import") || before.contains("require") || rule.is_some())
        {
            Way::Bundler
        } else if is_quoted || before.ends_with('`') {
            Way::Prose
        } else {
            return None;
        };

        let after = after
            .split(|letter: char| "\"'`)]>,;?#| \t".contains(letter))
            .next()?
            .trim_end_matches('.');
        let (pinned, path) = after.split_once('/').unwrap_or((after, ""));
        let is_this_release = match pinned.strip_prefix('@') {
            Some(pinned) => {
                let pinned = pinned.trim_start_matches(['^', '~']);
                pinned == "latest" || format!("{version}.").starts_with(&format!("{pinned}."))
            }
            None => pinned.is_empty(),
        };
        let is_pattern = path.contains(['<', '[', '{', '*', '$', '…'])
            || path.contains("..")
            || path.ends_with('/');
        let is_sheet = FileKind::of(path).is_stylesheet() || rule.is_some() && way != Way::Prose;
        (is_this_release && is_sheet && !is_pattern).then(|| Self {
            path: path.to_owned(),
            way,
            rule,
        })
    }

    /// Whether the path reads as an example, with a part for the reader to fill in.
    pub(crate) fn looks_like_a_placeholder(&self) -> bool {
        self.path.split(|letter: char| !letter.is_alphanumeric()).any(|word| {
            word.len() > 1 && word.chars().all(|letter| letter.is_ascii_uppercase())
                || PLACEHOLDER_WORDS.split(' ').any(|placeholder| placeholder == word)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::{Readme, Way};

    #[test]
    fn mentions_are_told_from_other_text() {
        for (line, expected) in [
            ("@use 'kit/scss/grid' as g;", Some(("scss/grid", Way::Bundler))),
            ("@import \"~kit\";", Some(("", Way::Bundler))),
            ("@import url(kit/a.css);", Some(("a.css", Way::Bundler))),
            ("@use \"pkg:kit/grid\";", Some(("grid", Way::PackageImporter))),
            ("import sheet from 'kit/a.css?inline'", Some(("a.css", Way::Bundler))),
            ("@import '../node_modules/kit/scss/grid';", Some(("scss/grid", Way::Direct))),
            ("<link href=\"https://unpkg.com/kit@2/a.css\">", Some(("a.css", Way::Direct))),
            (
                "[https://unpkg.com/kit/a.css](https://unpkg.com/kit/a.css)",
                Some(("a.css", Way::Direct)),
            ),
            ("Load `kit/a.css` first.", Some(("a.css", Way::Prose))),
            ("<link href=\"https://unpkg.com/kit@2.1/a.css\">", None),
            ("import { open } from 'kit/dialog';", None),
            ("@use 'kit-icons/all';", None),
            ("@use '@other/kit/all';", None),
            ("@import 'kit/themes/<name>.css';", None),
            ("- @import 'kit/old.css';", None),
            ("https://github.com/acme/kit/blob/main/a.css", None),
        ] {
            let readme = Readme::parse(line, "kit", "2.10.0");
            let found = readme.mentions.first().map(|it| (it.path.as_str(), it.way));
            assert_eq!(found, expected, "{line}");
        }
    }
}
