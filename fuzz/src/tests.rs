//! The inputs that once broke a target.

use super::css;

#[test]
fn a_selector_may_put_the_root_inside_the_body() {
    let cascade = stylescope_cascade::Cascade::from_css("body :root { top: 0 } :root { top: 1px }");
    let answer =
        cascade.resolve(&stylescope_cascade::Query::new("body :root").unwrap(), &["top"]).unwrap();
    assert_eq!(answer.properties["top"].winner.as_ref().unwrap().value, "1px");
    css("body :root { top: 0 }");
}
