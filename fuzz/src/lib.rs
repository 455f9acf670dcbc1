//! What each fuzz target does with a text. None may panic, hang or exhaust memory.

use std::collections::BTreeSet;

use stylescope_cascade::condition::{Environment, MediaQueryList, supports};
use stylescope_cascade::property::Property;
use stylescope_cascade::value::{self, Variable};
use stylescope_cascade::{Cascade, Query};
use stylescope_frontend::{BuildSettings, Entry, Name, Scopes, SheetClasses, Site};
use stylescope_project::{MemoryFiles, View};
use stylescope_scss_index::{Index, Kind, Resolver};
use stylescope_theme::TokenSet;

/// Under `cargo fuzz`, the entry of a fuzzer. Otherwise, a program that tries its standard input.
#[macro_export]
macro_rules! target {
    ($name:ident) => {
        #[cfg(fuzzing)]
        libfuzzer_sys::fuzz_target!(|text: &str| $crate::$name(text));

        #[cfg(not(fuzzing))]
        fn main() -> std::io::Result<()> {
            std::io::read_to_string(std::io::stdin()).map(|text| $crate::$name(&text))
        }
    };
}

const MARKUP: &str =
    r#"<main id=m class="a b"><p class=a lang=en>x<a href=#>y</a></p><input disabled></main>"#;

/// A stylesheet, and each question about it.
pub fn css(text: &str) {
    let cascade = Cascade::from_css(text);
    let selectors = cascade.rules().flat_map(stylescope_cascade::Rule::selectors);
    for query in selectors.take(3).filter_map(Query::of).chain(Query::in_html(MARKUP, "a")) {
        _ = cascade.resolve(&query, &[]);
        _ = cascade.impact(&query, "color", None);
    }
    _ = cascade.trace("margin", None, 0..20);
    cascade.manifest(3);
    TokenSet::from_cascade(cascade).validate();
}

/// A selector, as a question and in a rule.
pub fn selectors(text: &str) {
    let cascade = Cascade::from_css(&format!("{text} {{ top: 0; & > &, .a & {{ top: 1px }} }}"));
    for query in [Query::new(text), Query::in_html(MARKUP, text), Query::in_html(MARKUP, "a")]
        .into_iter()
        .flatten()
    {
        _ = cascade.resolve(&query, &["top"]);
    }
}

/// The condition of an at-rule.
pub fn conditions(text: &str) {
    let mut wide = Environment::default();
    wide.width = Some(900.0);
    for environment in [Environment::default(), wide] {
        MediaQueryList::parse(text).evaluate(&environment);
    }
    supports(text, |_| true);
    let rules = ["media", "supports", "container", "scope"]
        .map(|name| format!("@{name} {text} {{ a {{ top: 0 }} }}"));
    resolve_link(&format!("a {{ top: 1px }} {}", rules.concat()));
}

/// A declaration: the name of a property, a colon and a value.
///
/// # Panics
///
/// If a value that is not valid is divided among longhands.
pub fn values(text: &str) {
    let (name, written) = text.split_once(':').unwrap_or(("background", text));
    let written = written.trim_ascii();
    if let Some(property) = Property::from_name(name) {
        assert!(value::expand(property, written).is_none() || value::is_valid(property, written));
    }
    value::substitute(written, |_| Some(Variable::Declared(written.to_owned())));
    resolve_link(&format!(
        "p {{ --a: {written}; {name}: {written} }} a {{ {name}: var(--a); color: {written} }}"
    ));
}

fn resolve_link(css: &str) {
    if let Ok(query) = Query::in_html(MARKUP, "a") {
        _ = Cascade::from_css(css).resolve(&query, &[]);
    }
}

/// A file's extension on the first line, and then a component or a template, which is rendered.
pub fn templates(text: &str) {
    const EXTENSIONS: [&str; 8] =
        ["tsx", "vue", "svelte", "astro", "html", "jinja", "html.erb", "blade.php"];
    let Some((extension, text)) = text.split_once('\n').filter(|(it, _)| EXTENSIONS.contains(it))
    else {
        return;
    };
    let file = format!("templates/a.{extension}");
    let view = View::from(MemoryFiles::from([
        ("index.html", "<script type=module src=main.js></script>"),
        ("main.js", &format!("export * from './{file}'; export {{ default }} from './{file}';")),
        (&file, text),
    ]));
    let path = view.absolute(&file);
    let entry = Entry::of_template(&view, &path)
        .unwrap_or_else(|| Entry::at(&view, &view.absolute("index.html")));
    let site = Site::load(&view, &entry, &[], BuildSettings::for_folder(&view, view.root()));
    let (application, no_classes) =
        (site.application(&view, &site.every_page()), |_: &str| Vec::new());
    let scopes = Scopes::new(&view, &application, &[], &no_classes);
    site.render(&view, None)
        .document(&scopes, &SheetClasses { names: &BTreeSet::new(), clashes: [None, None] });
    for name in [Name::Class("a"), Name::Property("--a")] {
        name.find_in(&view, &path);
    }
}

/// A Sass module, in both syntaxes, which also loads itself.
pub fn sass(text: &str) {
    let view = View::from(MemoryFiles::from([("_a.scss", text), ("_b.sass", text)]));
    let resolver = Resolver::default();
    let index = Index::new(&view, &resolver);
    for module in ["a", "b"].into_iter().filter_map(|url| index.module(url).ok()) {
        [Kind::Mixin, Kind::Function, Kind::Variable]
            .into_iter()
            .flat_map(|kind| module.members(kind))
            .for_each(|member| _ = member.signature());
    }
    index.check("app.scss", &format!("@use 'a' as *;\n{text}"));
}

/// A document of tokens, in each format.
pub fn tokens(text: &str) {
    for name in ["a.tokens.json", "a.tokens.json5", "a.tokens.yaml", "a.resolver.json"] {
        for set in
            TokenSet::from_files(&View::from(MemoryFiles::from([(name, text)])), &[name.into()])
        {
            set.validate();
            for theme in set.combinations().0.iter().take(3) {
                _ = set.tokens_in(theme);
            }
        }
    }
}

#[cfg(test)]
mod tests;
