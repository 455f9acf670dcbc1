//! What is reported, and what is not, beyond each rule's own examples.

use stylescope_lint::{Request, check};

use crate::project::{found, page, project};

const NONE: [&str; 0] = [];

#[test]
fn a_comment_silences_its_code_on_the_next_line() {
    let css = "p {\n  /* stylescope-ignore dropped_declaration */\n  colr: red;\n  widht: 0;\n}";
    assert_eq!(found(&page("<p>Hi</p>", css), None), ["app.css:4 dropped_declaration"]);
}

#[test]
fn one_fault_is_one_finding_however_many_elements_show_it() {
    let body = r#"<p class="a">One</p><p class="a">Two</p><div><p class="a">Three</p></div>"#;
    let project = page(body, ".a { color: #aaa; background: #fff }");
    assert_eq!(found(&project, None), ["app.css:1 low_contrast"]);
}

#[test]
fn a_sheet_that_is_not_read_may_set_any_variable() {
    let body = r#"<link rel="stylesheet" href="https://example.com/theme.css"><p>Hi</p>"#;
    assert_eq!(found(&page(body, "p { color: var(--ink) }"), None), NONE);
}

#[test]
fn the_project_sets_severities_and_is_told_of_a_code_that_does_not_exist() {
    let with = |setting: &str| {
        project(&format!("//- app.css\np {{ colr: red }}\n//- stylescope.toml\n[lint]\n{setting}"))
    };
    assert_eq!(found(&with(r#"dropped_declaration = "off""#), None), NONE);
    let failure = check(&with(r#"droped_rule = "off""#), None, &Request::default()).unwrap_err();
    assert!(failure.to_string().contains("Did you mean `dropped_rule`"), "{failure}");
}
