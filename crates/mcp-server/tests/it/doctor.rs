//! `stylescope doctor`.

use serde_json::{Value, json};
use stylescope_testkit::{Scratch, fixture};

use crate::binary::{Ran, command, run, run_readable};

fn area<'a>(survey: &'a Value, name: &str) -> &'a Value {
    survey["areas"].as_array().unwrap().iter().find(|area| area["name"] == name).unwrap()
}

#[test]
fn it_names_what_there_is() {
    let project = Scratch::new(&[
        ("package.json", r#"{"dependencies": {"harbor-ui": "1"}}"#),
        ("site.css", ":root { --own: 1px }"),
    ]);
    project.copy(&fixture("harbor-ui"), "node_modules/harbor-ui");
    run(&project, &["init", "cursor"]);

    let shown = run_readable(&project, &["doctor"]);
    assert_eq!(shown.status, 0, "{shown:?}");
    for found in [
        "sheets     site.css",
        "from harbor-ui",
        "midnight",
        "sasso",
        "agents     .cursor/mcp.json",
    ] {
        assert!(shown.stdout.contains(found), "no {found} in\n{}", shown.stdout);
    }
}

#[test]
fn it_finds_the_dart_sass_of_a_package_below_the_root() {
    let project = Scratch::new(&[
        ("ui/package.json", r#"{"devDependencies": {"sass": "1"}}"#),
        ("ui/node_modules/sass/package.json", r#"{"version": "1.54.4"}"#),
    ]);
    let engines = area(&run(&project, &["doctor"]).json(), "engines").clone();
    assert_eq!(engines["found"][0], "the project's sass 1.54.4, in ui/node_modules/sass");
    assert_eq!(engines["advice"], Value::Null);
}

#[test]
fn a_missing_program_gets_advice_and_is_no_failure() {
    let project = Scratch::new(&[]);
    let ran = Ran::of(command(&project).arg("doctor").env("PATH", "").env("CHROMIUM", "absent"));
    assert_eq!(ran.status, 0, "{ran:?}");
    for name in ["sheets", "libraries", "tokens", "node", "chromium", "agents"] {
        let area = area(&ran.json(), name).clone();
        assert!(area["found"] == json!([]) && area["advice"].is_string(), "{area}");
    }
}

#[test]
fn a_source_that_cannot_be_used_is_a_failure() {
    for (file, text, advice) in [
        ("package.json", r#"{"dependencies": {"bootstrap": "5"}}"#, "npm install"),
        ("tokens.json", "{", "tokens.json"),
        ("site.scss", "a { top: $gone }", "site.scss"),
    ] {
        let ran = run(&Scratch::new(&[(file, text)]), &["doctor"]);
        assert!(
            ran.status == 1 && ran.json()["diagnostics"].to_string().contains(advice),
            "{ran:?}"
        );
    }
}
