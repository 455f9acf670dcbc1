//! Which properties each kind of doubt reaches.

use stylescope_cascade::{Confidence, Resolution};
use stylescope_model::Context;
use stylescope_model::elements::{ElementQuestion, place_element};

use crate::project::application;

const ASKED: [&str; 3] = ["color", "margin-top", "padding"];
const SHEET: &str = "
//- a.css
:root { --ink: red }
.note { color: var(--ink); margin: 0 }
.other { color: blue; margin: 0 }
";

fn resolve(context: &Context, selector: &str, properties: &[&str]) -> Resolution {
    let question = ElementQuestion { selector: selector.to_owned(), ..ElementQuestion::default() };
    place_element(context, &question).unwrap().resolve(properties).unwrap()
}

/// Checks which of the asked properties of `selector` are in doubt, and for which codes.
#[track_caller]
fn check(files: &str, selector: &str, doubted: &str, codes: &str) {
    let answer = resolve(&application(&format!("{SHEET}{files}")), selector, &ASKED);
    let in_doubt = answer.properties.iter().filter(|(_, outcome)| outcome.doubt.is_some());
    assert!(in_doubt.clone().all(|(_, outcome)| outcome.confidence == Confidence::Possible));
    let names: Vec<&str> = in_doubt.map(|(name, _)| name.as_str()).collect();
    let found: Vec<&str> = answer.diagnostics.iter().map(|it| it.code.as_str()).collect();
    assert_eq!((&*names.join(" "), &*found.join(" ")), (doubted, codes), "{answer:#?}");
    assert_eq!(answer.summary.contains("may be"), !doubted.is_empty(), "{}", answer.summary);
}

const ALL: &str = "color margin-top padding";

#[test]
fn a_missing_package_reaches_what_it_could_style() {
    let with = |script: &str| {
        let manifest = r#"{"dependencies": {"kit": "1", "date-fns": "1", "react": "1", "@fontsource/inter": "1"}}"#;
        format!("//- package.json\n{manifest}\n//- main.jsx\nimport './a.css';\n{script}")
    };
    check(&with("import 'kit/kit.css';"), ".note", ALL, "not_installed");
    check(&with("import { format } from 'date-fns'; import React from 'react';"), ".note", "", "");
    check(&with("import '@fontsource/inter';"), ".note", "", "");
    let rendered =
        with("import { Card } from 'kit'; <Card className='note'><p className='other' /></Card>;");
    check(&rendered, ".note", ALL, "not_installed");
    check(&rendered, ".other", "", "");
}

#[test]
fn a_sheet_that_does_not_compile_reaches_the_rules_in_its_text() {
    let with = |sass: &str| {
        format!(
            "//- main.jsx\nimport './a.css'; import './b.scss';\n//- b.scss\n{sass}\n.x {{ top: $lost }}"
        )
    };
    let failed = "compile_failed";
    check(&with(".note { margin-block: 1px }"), ".note", "margin-top", failed);
    check(&with(".no { &te { padding-left: 1px } }"), ".note", "padding", failed);
    check(&with(".note { margin-left: 1px }"), ".note", "", "");
    check(&with(".note { @include lost }"), ".note", ALL, failed);
    check(&with(".note { @include lost }"), ".other", "", "");
    check(&with("@include lost;"), ".other", ALL, failed);
    check(&with("@mixin unused { .note { color: red } }"), ".note", "", "");
    // An ancestor that the selector does not name could set the variable.
    check(&with(".panel { --ink: green }"), ".note", "color", failed);
    check(&with(".panel { --ink: green }"), ".other", "", "");
    check(&with("@use 'c';\n//- _c.scss\n.note { color: red }"), ".note", "color", failed);
}

#[test]
fn a_remote_sheet_reaches_everything_unless_it_holds_fonts() {
    let with = |url: &str| {
        format!("//- main.jsx\nimport './a.css'; import './b.css';\n//- b.css\n@import '{url}';")
    };
    check(&with("https://example.com/kit.css"), ".note", ALL, "remote_import");
    check(&with("https://fonts.googleapis.com/css2?family=Inter"), ".note", "", "");
}

#[test]
fn a_script_reaches_the_values_behind_its_variable() {
    let files = "//- main.jsx\nimport './a.css'; document.body.style.setProperty('--ink', pick());";
    check(files, ".note", "color", "set_by_script");
    check(files, ".other", "", "");
}

#[test]
fn a_style_attribute_reaches_the_properties_that_it_sets() {
    let with = |style: &str| {
        format!("//- main.jsx\nimport './a.css'; <p className='note' style={{{style}}} />;")
    };
    check(&with("{ marginTop: gap }"), ".note", "margin-top", "inline_style");
    check(&with("{ marginTop: gap }"), ".other", "", "");
    check(&with("{ top: 0 }"), ".note", "", "");
    check(&with("{ ...given }"), ".note", ALL, "inline_style");
}

#[test]
fn a_library_that_makes_css_reaches_its_own_elements() {
    let with = |script: &str| {
        let library = "//- node_modules/styled-components/index.js\n";
        format!(
            "{library}//- main.jsx\nimport './a.css'; import styled from 'styled-components';\n{script}"
        )
    };
    let boxed = with(
        "const Box = styled.p`top: 0`; <div><Box className='note' /><p className='other' /></div>;",
    );
    check(&boxed, ".note", ALL, "not_modelled");
    check(&boxed, ".other", "", "");
    check(
        &with("styled.div`.other { color: red }`; <p className='other' />;"),
        ".other",
        ALL,
        "not_modelled",
    );
    let global = with(
        "import { globalStyle } from '@vanilla-extract/css'; <p className='other' />;\n//- node_modules/@vanilla-extract/css/index.js\n",
    );
    check(&global, ".other", ALL, "not_modelled");
}

#[test]
fn a_script_that_does_not_parse_still_loads_its_sheets() {
    let files = "//- main.jsx\nimport './a.css';\nconst = ;";
    check(files, ".note", "", "");
    let answer = resolve(&application(&format!("{SHEET}{files}")), ".other", &["color"]);
    assert_eq!(answer.properties["color"].winner.as_ref().unwrap().value, "blue");
}

#[test]
fn a_manifest_that_does_not_parse_reaches_everything() {
    check(
        "//- main.jsx\nimport './a.css';\n//- package.json\n{\n<<<<<<< HEAD\n}",
        ".note",
        ALL,
        "syntax_error",
    );
}

#[test]
fn what_a_browser_drops_too_is_no_doubt() {
    check(
        "//- main.jsx\nimport './a.css'; import './b.css';\n//- b.css\n.note:hovr { color: red }",
        ".note",
        "",
        "syntax_error",
    );
}

#[test]
fn an_at_rule_that_needs_a_build_reaches_the_rules_that_hold_it() {
    let files = "//- main.jsx\nimport './a.css'; import './b.css';\n//- b.css\n.x { @mixin a; } .note { @mixin b; }";
    check(files, ".note", ALL, "not_modelled");
    check(files, ".other", "", "");
}

#[test]
fn a_guessed_order_reaches_the_contests_that_it_decides() {
    let context = crate::project::project(
        "//- a.css\n:root { --gap: 1px } .note { color: red; margin-top: var(--gap); padding: 0 }\n\
         //- b.css\n:root { --gap: 2px } .note { color: blue }",
    );
    let answer = resolve(&context, ".note", &ASKED);
    let doubted = answer.properties.values().map(|outcome| outcome.doubt.is_some());
    assert_eq!(doubted.collect::<Vec<_>>(), [true, true, false]);
    assert!(answer.diagnostics.iter().all(|it| it.code == "order_guessed"));
}

#[test]
fn a_property_that_only_unread_rules_set_is_listed() {
    let files = "//- main.jsx\nimport './a.css'; <p className='note' style={{ top: y }} />;";
    let answer = resolve(&application(&format!("{SHEET}{files}")), ".note", &[]);
    let top = &answer.properties["top"];
    assert!(top.winner.is_none() && top.doubt.is_some());
    assert!(answer.properties["margin"].doubt.is_none());
}

#[test]
fn an_accepted_doubt_is_passed_over_and_an_unknown_name_is_reported() {
    let with = |name: &str| {
        format!(
            "//- main.jsx\nimport './a.css'; import './old/b.scss';\n//- old/b.scss\n@include lost;\n//- stylescope.toml\n[doubts]\naccept = ['{name}']"
        )
    };
    check(&with("old/b.scss"), ".note", "", "");
    check(&with("./old/"), ".note", "", "");
    check(&with("old/c.scss"), ".note", ALL, "unknown_accept compile_failed");
}

#[test]
fn naive_ui_styles_the_body() {
    check(
        "//- main.jsx\nimport './a.css'; import { NButton } from 'naive-ui';\n//- node_modules/naive-ui/index.js\n",
        "body",
        "margin-top",
        "not_modelled",
    );
}
