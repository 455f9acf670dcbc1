//! Finding things in a library that has no layout of ours.

use serde_json::{Value, json};
use stylescope_testkit::Scratch;

use crate::binary::serve;
use crate::contents::each;

const SHEET: &str = "
:root { --kit-space-4: 1rem; --kit-tracking: 0.16px; --kit-error-text: #b00; --kit-error: #a00 }
.kit-btn { --kit-btn-pad: 4px; padding: var(--kit-btn-pad) }
.kit-btn--secondary { color: gray }
.kit-btn.is-small { font-size: 12px }
.kit-btn__icon { width: 1em }
.kit-card { border: 0 }
.kit-card-title { margin: 0 }
.kit-gap-1 { gap: 1px }
.kit-gap-2 { gap: 2px }
.kit-gap-3 { gap: 3px }";

fn ask(sheet: &str, tool: &str, arguments: Value) -> Value {
    let project = Scratch::new(&[
        ("package.json", r#"{"dependencies": {"kit": "1"}}"#),
        ("node_modules/kit/package.json", r#"{"name": "kit", "style": "kit.css"}"#),
        ("node_modules/kit/kit.css", sheet),
        ("README.md", "# Shop\n\n## Sizes\n\nFour.\n\n### Small\n\nTwo.\n\n## Colours\n\nNone."),
    ]);
    serve(&project, &[]).call(tool, arguments)
}

#[test]
fn blocks_are_components_and_scales_are_not() {
    assert_eq!(each(&ask(SHEET, "list_components", json!({}))["items"], "name"), ["btn", "card"]);
    let button = ask(SHEET, "get_component", json!({"name": "btn"}));
    assert_eq!(
        button["classes"],
        json!([".kit-btn", ".kit-btn--secondary", ".kit-btn__icon", ".is-small"])
    );
    assert_eq!(button["variables"], json!(["--kit-btn-pad"]));
}

#[test]
fn a_search_gives_the_classes_that_match_in_any_order() {
    let found = ask(SHEET, "search_components", json!({"query": "small secondary button"}));
    let classes = found["items"][0]["classes"].as_array().unwrap();
    assert!(
        [".is-small", ".kit-btn--secondary"].iter().all(|it| classes.contains(&json!(it))),
        "{found}"
    );
}

#[test]
fn a_library_with_no_blocks_says_so() {
    let listed = ask(":root { --a: 1 } p { top: 0 }", "list_components", json!({}));
    assert!(each(&listed["diagnostics"], "code").contains(&"no_components"), "{listed}");
}

#[test]
fn a_token_search_ranks_and_understands_lengths() {
    let names = |query| {
        each(&ask(SHEET, "search_tokens", json!({"query": query}))["items"], "name").join(" ")
    };
    assert_eq!(names("16px"), "--kit-space-4");
    assert_eq!(names("error"), "--kit-error --kit-error-text");
    let own = ask(SHEET, "search_tokens", json!({"query": "btn pad"}));
    assert!(own["diagnostics"].to_string().contains("--kit-btn-pad"), "{own}");
}

#[test]
fn a_document_gives_a_section_or_its_outline() {
    let section = |name| ask(SHEET, "get_doc", json!({"name": "README.md", "section": name}));
    assert_eq!(
        section("sizes")["body"].as_str().map(str::trim),
        Some("## Sizes\n\nFour.\n\n### Small\n\nTwo.")
    );
    let unknown = section("Shapes");
    assert!(unknown["error"].to_string().contains("Colours"), "{unknown}");
}
