//! A name in text whose language is not known.

use stylescope_cascade::Confidence;

use super::Name;
use crate::source::variables::is_name_letter;
use crate::toolchain::words::words;

/// How far back the attribute or the comment that holds a name is sought.
const LOOK_BACK: usize = 2048;
/// What follows the fixed start of a name that is built, in the common template languages.
const HOLES: [&str; 6] = ["{", "${", "#{", "@{", "<%", "<?"];
/// What Vue's and React's transition components append to a name.
const STAGES: [&str; 5] = ["-appear", "-enter", "-exit", "-leave", "-move"];
/// The calls and properties that take class names.
const CLASS_USERS: [&str; 7] =
    ["classList", "className", "addClass", "removeClass", "toggleClass", "hasClass", "ByClassName"];

/// Where `word` stands in `text` with no more of a name on either side.
pub(super) fn whole_words<'a>(text: &'a str, word: &'a str) -> impl Iterator<Item = usize> + 'a {
    let starts = text.match_indices(word).map(|(at, _)| at);
    starts.filter(move |&at| {
        let joins_start = word.starts_with(is_name_letter) && text[..at].ends_with(is_name_letter);
        !joins_start && !text[at + word.len()..].starts_with(is_name_letter)
    })
}

/// Where a start of `name` is followed by something computed: `bg-{{tone}}`, `"bg-" + tone`.
pub(super) fn prefixes<'a>(text: &'a str, name: &'a str) -> impl Iterator<Item = usize> + 'a {
    let ends = name.match_indices(['-', '_']).map(|(at, _)| &name[..=at]);
    ends.filter(|prefix| prefix.contains(char::is_alphanumeric)).flat_map(move |prefix| {
        let is_built = move |&at: &usize| {
            let rest = &text[at + prefix.len()..];
            let appended = rest.strip_prefix(['"', '\'']).map(str::trim_start);
            !text[..at].ends_with(is_name_letter)
                && (HOLES.iter().any(|hole| rest.starts_with(hole))
                    || appended.is_some_and(|rest| rest.starts_with(['+', '~', '.', '|'])))
        };
        text.match_indices(prefix).map(|(at, _)| at).filter(is_built)
    })
}

/// Where a transition component is given the name that it makes `class` from: `fade` for `fade-enter-active`.
fn transitions<'a>(text: &'a str, class: &'a str) -> impl Iterator<Item = usize> + 'a {
    let names =
        STAGES.iter().filter_map(|stage| Some(&class[..class.rfind(stage).filter(|at| *at > 0)?]));
    names.flat_map(|name| whole_words(text, name)).filter(|&at| {
        let start = before(text, at).trim_end_matches(['"', '\'', '{']);
        let tag = start.rsplit('<').next().unwrap_or_default();
        (start.ends_with("name=") || start.ends_with("classNames=")) && tag.contains("ransition")
    })
}

/// Where a class ends in `end`, as `hover:bg-brand/50` ends in `-brand`.
pub(super) fn utilities<'a>(text: &'a str, end: &'a str) -> impl Iterator<Item = usize> + 'a {
    text.match_indices(end).map(|(at, _)| at).filter(move |&at| {
        let start = text[..at].trim_end_matches(is_name_letter).len();
        start < at
            && !text[start..].starts_with("--")
            && !text[at + end.len()..].starts_with(is_name_letter)
    })
}

/// The offsets at which `name` is or may be used. `in_string` knows the strings of a parsed script.
pub(super) fn search(
    name: Name<'_>,
    text: &str,
    in_string: &dyn Fn(usize) -> bool,
) -> Vec<(usize, Confidence)> {
    let built = |name| prefixes(text, name).map(|at| (at, Confidence::Possible));
    let mut found: Vec<_> = match name {
        Name::Class(class) => {
            let judged = |at| Some((at, as_class(text, at, class.len(), in_string(at))?));
            whole_words(text, class)
                .filter_map(judged)
                .chain(built(class))
                .chain(transitions(text, class).map(|at| (at, Confidence::Likely)))
                .collect()
        }
        Name::Property(property) => whole_words(text, property)
            .map(|at| (at, Confidence::Certain))
            .chain(built(property))
            .collect(),
        Name::Token(path) => {
            whole_words(text, path).filter_map(|at| Some((at, as_token(text, at, path)?))).collect()
        }
        Name::UtilityEnd(end) => {
            utilities(text, end).map(|at| (at, Confidence::Possible)).collect()
        }
        Name::Utilities(classes) => {
            let judged = |class: &str| {
                let at = class.as_ptr().addr() - text.as_ptr().addr();
                let confidence = match class {
                    _ if is_in_class_attribute(before(text, at)) => Confidence::Certain,
                    _ if class.contains(['-', ':']) => Confidence::Likely,
                    _ => Confidence::Possible,
                };
                (at, confidence)
            };
            words(text, false).filter(|word| classes.contains(*word)).map(judged).collect()
        }
        Name::Member(_) => Vec::new(),
    };
    found.retain(|&(at, _)| {
        before(text, at).rsplit_once("<!--").is_none_or(|(_, comment)| comment.contains("-->"))
    });
    found
}

fn before(text: &str, at: usize) -> &str {
    &text[text.ceil_char_boundary(at.saturating_sub(LOOK_BACK))..at]
}

fn as_token(text: &str, at: usize, path: &str) -> Option<Confidence> {
    let rest = &text[at + path.len()..];
    let rest =
        [".value", ".$value", ".$root"].iter().find_map(|it| rest.strip_prefix(it)).unwrap_or(rest);
    if text[..at].ends_with('{') && rest.starts_with('}') {
        return Some(Confidence::Certain);
    }
    // A name of one word is in too many texts, and a longer path is another token's.
    (path.contains('.') && !rest.strip_prefix('.').is_some_and(|it| it.starts_with(is_name_letter)))
        .then_some(Confidence::Likely)
}

fn as_class(text: &str, at: usize, length: usize, in_string: bool) -> Option<Confidence> {
    let (before, after) = (before(text, at), &text[at + length..]);
    let line = before.rsplit('\n').next().unwrap_or(before);
    // A path, or a Tailwind variant, which is another class.
    if before.ends_with(['/', ':', '#', '@'])
        || after.starts_with('/')
        || line.ends_with("from \"")
        || line.ends_with("from '")
    {
        return None;
    }
    let is_quoted = in_string || line.matches(['"', '\'']).count() % 2 == 1;
    let is_selector = before.ends_with('.');
    if is_in_class_attribute(before) {
        Some(Confidence::Certain)
    } else if is_quoted && CLASS_USERS.iter().any(|user| line.contains(user)) {
        Some(Confidence::Likely)
    } else if is_selector {
        // A selector in a string, or the start of a line in Pug, Haml or Slim.
        let is_shorthand = !line.trim_start().contains(' ');
        let is_bare = line.trim_end_matches('.').ends_with(['"', '\'', '`', ' ', '>']);
        (is_quoted && is_bare)
            .then_some(Confidence::Likely)
            .or((is_quoted || is_shorthand).then_some(Confidence::Possible))
    } else {
        is_quoted.then_some(Confidence::Possible)
    }
}

/// Whether the text ends inside the quotes of `class="..."`, `class: "..."` or the like.
fn is_in_class_attribute(before: &str) -> bool {
    let Some(start) = before.rfind("class").max(before.rfind("Class")) else { return false };
    let rest = before[start..].trim_start_matches(|it: char| it.is_alphabetic() || it == ']');
    let Some(value) = rest.trim_start().strip_prefix(['=', ':']).map(str::trim_start) else {
        return false;
    };
    let Some(quote) = value.chars().next().filter(|it| matches!(it, '"' | '\'')) else {
        return false;
    };
    // The quotes inside an interpolation do not end the attribute.
    let mut depth = 0_usize;
    !value[1..].replace("%>", "}").replace("?>", "}").chars().any(|letter| {
        match letter {
            '{' | '<' => depth += 1,
            '}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        letter == quote && depth == 0
    })
}
