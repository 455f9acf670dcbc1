//! Sheets that are confined to a component, and the places that templates give an element.

use stylescope_cascade::internal::QueryBuilder;
use stylescope_cascade::{
    Cascade, Element, ParseOptions, Query, Relative, ScopeKind, Scoping, Sheet,
};

use crate::resolve::brief;

fn scoped(kind: ScopeKind, owner: &str, css: &str) -> Sheet {
    let mut options = ParseOptions::default();
    options.scoping = Some(Scoping { kind, owner: owner.to_owned() });
    Sheet::parse_with(owner, css, &options)
}

fn in_component(selector: &str, owner: &str) -> Query {
    let mut query = Query::new(selector).unwrap();
    let mark = |element: &mut Element| element.scopes.push(owner.to_owned());
    query = QueryBuilder::new(query).describing_each(mark).with_known_scopes().build();
    query
}

#[test]
fn scoping_adds_the_specificity_that_the_build_adds() {
    for (kind, selector, expected) in [
        (ScopeKind::Module, ".x :global(.y)", "(0,0,2,0)"),
        (ScopeKind::Vue, ".x p", "(0,0,2,1)"),
        (ScopeKind::Vue, ":deep(p)", "(0,0,1,1)"),
        (ScopeKind::Vue, ".x >>> p", "(0,0,2,1)"),
        (ScopeKind::Vue, ".x :global(p)", "(0,0,0,1)"),
        (ScopeKind::Vue, ":global(p) .other", "(0,0,0,1)"),
        (ScopeKind::Svelte, ".x p", "(0,0,2,1)"),
        (ScopeKind::Svelte, ":global(.x p)", "(0,0,1,1)"),
        (ScopeKind::Astro, "body .x p", "(0,0,3,2)"),
        (ScopeKind::Angular, ":host(.x) p", "(0,0,3,1)"),
        (ScopeKind::Angular, ".x ::ng-deep p", "(0,0,2,1)"),
    ] {
        let sheet = scoped(kind, "Own", &format!("{selector} {{ top: 0 }}"));
        assert_eq!(
            sheet.rules()[0].selectors()[0].specificity().to_string(),
            expected,
            "{kind:?} {selector}"
        );
    }
}

#[test]
fn a_global_block_stands_for_no_ancestor() {
    let cascade = Cascade::new([scoped(ScopeKind::Svelte, "Own", ":global { html { top: 1px } }")]);
    assert_eq!(brief(&cascade.resolve(&Query::new("html").unwrap(), &[]).unwrap()), "top: 1px");
}

#[test]
fn a_scoped_rule_needs_its_component() {
    let own = || scoped(ScopeKind::Vue, "Own", "p { top: 1px }");
    let both = Cascade::new([
        own(),
        scoped(ScopeKind::Vue, "Other", "p { left: 1px } nav :deep(p) { right: 1px }"),
    ]);
    let on = |cascade: &Cascade, query: Query| brief(&cascade.resolve(&query, &[]).unwrap());

    assert_eq!(on(&both, in_component("p", "Own")), "top: 1px; right: ?1px (inside nav of Other)");
    assert_eq!(
        on(&both, Query::new("p").unwrap()),
        "left: ?1px (in Other); right: ?1px (inside nav of Other); top: ?1px (in Own)"
    );
    assert_eq!(on(&Cascade::new([own()]), Query::new("p").unwrap()), "top: 1px");
}

#[test]
fn a_modules_class_is_not_the_global_one() {
    let module = scoped(
        ScopeKind::Module,
        "own.css",
        ".x { composes: y; top: 1px } :global .y .z { left: 1px }",
    );
    assert_eq!(module.local_classes(), ["x"]);
    let mut query = in_component(".x", "own.css");
    query = QueryBuilder::new(query)
        .describing_each(|element| element.classes[0].module = Some("own.css".to_owned()))
        .build();
    let cascade = Cascade::new([module, Sheet::parse("global.css", ".x { top: 2px }")]);
    assert_eq!(brief(&cascade.resolve(&query, &[]).unwrap()), "top: 1px");
}

#[test]
fn a_templates_relatives_count_as_named() {
    let relative = |tag: &str| {
        let mut element = Element::default();
        element.tag = Some(tag.to_owned());
        Relative { element, adjacent: true }
    };
    let cascade = Cascade::from_css("main nav > h1 + p { top: 1px } main ul p { left: 1px }");
    for (selector, expected) in [
        ("nav p", "top: 1px; left: ?1px (inside main ul)"),
        ("ul p", "left: 1px; top: ?1px (directly after main nav > h1)"),
    ] {
        let mut query = Query::new(selector).unwrap();
        query = QueryBuilder::new(query)
            .among(vec![relative("nav"), relative("main")], vec![relative("h1")])
            .build();
        assert_eq!(brief(&cascade.resolve(&query, &[]).unwrap()), expected);
    }
}
