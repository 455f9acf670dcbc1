//! The `<script>`, `<style>` and `<link>` elements of a page or a component.

use stylescope_cascade::ScopeKind;

use super::Dialect;
use super::tokens::{Tag, closing_bracket};
use crate::script::{Excerpt, Flavor};
use crate::sheet::Embedded;
use crate::source::{Content, Load, Position, Source, Style, VariableWrite};

/// Where a tag stands in its file.
pub(super) struct Place {
    pub(super) offset: usize,
    pub(super) in_head: bool,
    pub(super) in_body: bool,
    /// Whether no element holds it.
    pub(super) is_top: bool,
}

pub(super) fn read_script(
    tag: &Tag<'_>,
    offset: usize,
    excerpt: Excerpt<'_>,
    dialect: Dialect,
    source: &mut Source,
) {
    let kind = tag.get("type").unwrap_or_default();
    let is_code =
        matches!(kind, "" | "module") || kind.ends_with("script") || kind.ends_with("babel");
    let Some(content) = tag.raw.clone().filter(|_| tag.is("script") && is_code) else { return };
    if let Some(url) = tag.get("src") {
        return source
            .loads
            .push(Load::Script { url: url.to_owned(), line: excerpt.line_at(offset) });
    }
    let flavor = match tag.get("lang") {
        Some("tsx") => Flavor::Tsx,
        Some("ts" | "typescript") => Flavor::Ts,
        _ if dialect == Dialect::Astro => Flavor::Ts,
        _ => Flavor::Jsx,
    };
    let script = excerpt.slice(content);
    // A page that a server fills in has scripts that are not yet JavaScript.
    let is_filled_in = ["{{", "{%", "<%", "<?"].iter().any(|mark| script.text.contains(mark));
    let faults = source.diagnostics.len();
    source.read_script(script, flavor, true);
    if dialect == Dialect::Html && is_filled_in {
        source.diagnostics.truncate(faults);
    }
}

pub(super) fn read_sheet(
    tag: &Tag<'_>,
    place: &Place,
    excerpt: Excerpt<'_>,
    dialect: Dialect,
    source: &mut Source,
) {
    let line = excerpt.line_at(place.offset);
    let relations = tag.get("rel").unwrap_or_default().to_ascii_lowercase();
    let is_related = |relation| relations.split_whitespace().any(|it| it == relation);
    let is_preloaded = is_related("preload") && tag.get("as") == Some("style") && tag.has("onload");
    let content = if tag.is("link") && (is_related("stylesheet") || is_preloaded) {
        let is_off = is_related("alternate") || tag.has("disabled");
        let Some(url) = tag.get("href").filter(|_| !is_off) else { return };
        Content::Link(url.to_owned())
    } else if let Some(range) = tag.raw.clone().filter(|_| tag.is("style")) {
        match tag.get("src") {
            Some(specifier) => Content::Import(specifier.to_owned()),
            None => Content::Text(embed(excerpt.slice(range), dialect, source)),
        }
    } else {
        return;
    };
    let variables = tag.get("define:vars").unwrap_or_default();
    for entry in variables.split([',', '{', '}']).filter_map(|entry| entry.split(':').next()) {
        let name = entry.trim().trim_matches(['"', '\'']);
        if !name.is_empty() {
            source.variable_writes.push(VariableWrite::new(format!("--{name}"), line));
        }
    }
    let is_block = tag.is("style");
    let scope = match dialect {
        Dialect::Vue if tag.has("module") => Some(ScopeKind::Module),
        Dialect::Vue if tag.has("scoped") => Some(ScopeKind::Vue),
        Dialect::Svelte if is_block && place.is_top && !tag.has("global") => {
            Some(ScopeKind::Svelte)
        }
        Dialect::Astro if is_block && !tag.has("is:global") && !tag.has("is:inline") => {
            Some(ScopeKind::Astro)
        }
        _ => None,
    };
    let is_extracted = is_block
        && match dialect {
            Dialect::Html => false,
            Dialect::Vue => true,
            Dialect::Svelte => place.is_top,
            Dialect::Astro => !tag.has("is:inline"),
        };
    let position = match (is_extracted, place.in_body) {
        (true, _) => Position::Extracted,
        (_, true) => Position::Body,
        _ if dialect == Dialect::Html || place.in_head => Position::Head,
        _ => Position::Unknown,
    };
    let declared = tag.get("type").map(|kind| kind.trim_start_matches("text/"));
    let language = tag.get("lang").filter(|_| dialect != Dialect::Html).or(declared);
    // `media="print" onload="this.media='all'"` only keeps a sheet from blocking the page.
    let is_deferred = tag.get("onload").is_some_and(|script| script.contains("media"));
    source.loads.push(Load::Style(Style {
        content,
        language: language.filter(|it| !it.is_empty()).unwrap_or("css").to_ascii_lowercase(),
        media: tag.get("media").filter(|it| !it.is_empty() && !is_deferred).map(str::to_owned),
        scope,
        component: None,
        position,
        line,
    }));
}

/// The text of a block. Vue's `v-bind(x)` becomes a variable that a script sets, as in its build.
fn embed(block: Excerpt<'_>, dialect: Dialect, source: &mut Source) -> Embedded {
    source.blocks.push(block.extent());
    let mut text = String::new();
    let mut rest = block.text;
    while let Some((before, after)) = rest.split_once("v-bind(").filter(|_| dialect == Dialect::Vue)
        && let Some(end) = closing_bracket(after)
    {
        let words = after[..end].split(|letter: char| !letter.is_alphanumeric());
        let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
        let name = format!("--v-bind-{}", words.join("-"));
        text.extend([before, "var(", &name, ")"]);
        text.extend(after[..end].matches('\n'));
        let line = block.line_at(block.text.len() - after.len());
        source.variable_writes.push(VariableWrite::new(name, line));
        rest = &after[end + 1..];
    }
    Embedded { text: (text + rest).into(), line: block.line_at(0) }
}
