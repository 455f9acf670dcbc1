//! Pages that a server or a site generator completes: Django, Jinja, Twig, Liquid, Hugo and the like.

/// The tags that bring in the markup of another file.
const INCLUSIONS: [&str; 8] =
    ["extends", "include", "layout", "partial", "partialCached", "render", "template", ">"];

/// Whether `text` is a template that is put into another, which has the page's head.
pub(crate) fn is_fragment(text: &str) -> bool {
    let is_template = text.starts_with("---")
        || ["<%", "{{ $", "@extends("].iter().any(|sign| text.contains(sign))
        || tags(text).any(|(at, word)| word == "define" || text[at..].starts_with("{%"));
    is_template && !is_document(text)
}

fn is_document(text: &str) -> bool {
    let lower = text.to_ascii_lowercase();
    ["<!doctype", "<html", "<head>"].iter().any(|tag| lower.contains(tag))
}

/// Where `text` first takes in another file, or is itself taken in.
pub(crate) fn first_inclusion(text: &str) -> Option<usize> {
    let tag = tags(text).find(|(_, word)| INCLUSIONS.contains(word)).map(|(at, _)| at);
    tag.or_else(|| text.find("<!--#include")).or(is_fragment(text).then_some(0))
}

/// Each `{% word ...` and `{{ word ...` that has arguments.
fn tags(text: &str) -> impl Iterator<Item = (usize, &str)> {
    text.match_indices('{').filter_map(|(at, _)| {
        let inside = text[at + 1..].strip_prefix(['%', '{'])?.trim_start_matches(['-', ' ']);
        let (word, rest) = inside.split_at(inside.find([' ', '{', '\n'])?);
        (!rest.trim_start().starts_with('}')).then_some((at, word))
    })
}

/// The end of the path of the sheet that a computed URL names: `css/a.css` in `{% static 'css/a.css' %}`.
pub(crate) fn sheet_in(url: &str) -> Option<&str> {
    let words = url.split(|letter: char| !letter.is_alphanumeric() && !"/._-@".contains(letter));
    let mut ways = words.filter(|word| word.rsplit_once('.').is_some_and(|(_, end)| end == "css"));
    let way = ways.next().filter(|_| ways.next().is_none())?.trim_start_matches('/');
    Some(way).filter(|way| way.starts_with(char::is_alphanumeric))
}
