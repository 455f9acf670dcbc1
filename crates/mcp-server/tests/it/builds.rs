//! A small Vite application, and short forms of what is asked about its build.

use serde_json::{Value, json};
use stylescope_testkit::{Client, Scratch};

/// The application loads `src/main.js`. `files` may replace its Vite config.
pub(crate) fn vite_project(packages: &[&str], files: &[(&str, &str)]) -> Scratch {
    let base = [
        ("index.html", "<script type=module src=/src/main.js></script>"),
        ("vite.config.js", "export default {};"),
        ("package.json", r#"{"type": "module"}"#),
    ];
    let project = Scratch::new(&[&base, files].concat());
    project.install(packages);
    project
}

pub(crate) fn resolve(server: &mut Client, selector: &str, property: &str, more: &Value) -> Value {
    let mut arguments = json!({"selector": selector, "properties": [property]});
    arguments.as_object_mut().unwrap().extend(more.as_object().cloned().unwrap_or_default());
    server.call("resolve_styles", arguments)
}

/// `VALUE at FILE:LINE` for a winner with no doubt, or `unset`.
#[track_caller]
pub(crate) fn winner_with(
    server: &mut Client,
    selector: &str,
    property: &str,
    more: &Value,
) -> String {
    let answer = resolve(server, selector, property, more);
    let outcome = &answer["properties"][property];
    assert!(
        answer["error"].is_null() && outcome["doubt"].is_null() && outcome["conditional"].is_null(),
        "{answer}"
    );
    let winner = &outcome["winner"];
    let Some(value) = winner["resolvedValue"].as_str().or(winner["value"].as_str()) else {
        return "unset".to_owned();
    };
    format!(
        "{value} at {}:{}",
        winner["source"]["file"].as_str().unwrap(),
        winner["source"]["line"]
    )
}

#[track_caller]
pub(crate) fn winner(server: &mut Client, selector: &str, property: &str) -> String {
    winner_with(server, selector, property, &Value::Null)
}

/// The one diagnostic of an answer, as `CODE FILE:LINE MESSAGE`.
#[track_caller]
pub(crate) fn diagnostic(answer: &Value) -> String {
    let all = answer["diagnostics"].as_array().or(answer["error"]["diagnostics"].as_array());
    let [only] = all.map_or(&[][..], Vec::as_slice) else { panic!("{answer}") };
    let text = |key: &str| only[key].as_str().unwrap_or_default();
    format!(
        "{} {}:{} {}",
        text("code"),
        text("file"),
        only["line"].as_u64().unwrap_or_default(),
        text("message")
    )
}

#[track_caller]
pub(crate) fn assert_starts(text: &str, start: &str) {
    assert!(text.starts_with(start), "{text}");
}
