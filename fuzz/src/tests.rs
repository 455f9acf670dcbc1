//! The inputs that once broke a target.

use stylescope_scss_index::Sheet;

use super::{css, sass};

#[test]
fn a_selector_may_put_the_root_inside_the_body() {
    let cascade = stylescope_cascade::Cascade::from_css("body :root { top: 0 } :root { top: 1px }");
    let answer =
        cascade.resolve(&stylescope_cascade::Query::new("body :root").unwrap(), &["top"]).unwrap();
    assert_eq!(answer.properties["top"].winner.as_ref().unwrap().value, "1px");
    css("body :root { top: 0 }");
}

#[test]
fn sass_that_leaves_many_brackets_open_is_refused_at_the_first() {
    for part in ["var(--a, ", "--b: var(--a;\n"] {
        let text = format!("a {{\n  top: {} }}", part.repeat(60));
        assert_eq!(Sheet::parse("a.scss", &text).problem().unwrap().line, Some(2));
        sass(&text);
    }
}

#[test]
fn sass_may_nest_selectors_that_look_like_declarations() {
    let (open, close) = ("a:hover { ".repeat(60), "}".repeat(60));
    assert!(Sheet::parse("a.scss", &format!("{open} top: 0 {close}")).problem().is_none());
    assert!(Sheet::parse("a.scss", &format!("{open} top: @ ( {close}")).problem().is_some());
}
