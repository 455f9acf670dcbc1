//! What every tool shares: the listing, argument checks, pages and the size of answers.

use serde_json::{Value, json};
use stylescope_testkit::{Client, Scratch};

use crate::binary::{Ran, command, run, serve};

fn listed(project: &Scratch, flags: &[&str]) -> Vec<Value> {
    serve(project, flags).request("tools/list", &json!({}))["result"]["tools"]
        .as_array()
        .unwrap()
        .clone()
}

fn names(project: &Scratch, flags: &[&str]) -> Vec<String> {
    listed(project, flags).iter().map(|tool| tool["name"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn the_listing_is_small_read_only_and_portable() {
    let tools = listed(&Scratch::new(&[("theme.config.mjs", "")]), &[]);
    let text = json!(tools).to_string();
    assert!(tools.len() <= 42, "{} tools", tools.len());
    assert!(text.len() <= 30_000, "{} bytes", text.len());
    for keyword in ["$ref", "$schema", "oneOf", "anyOf", "allOf", "format", "outputSchema"] {
        // An argument may be called `format`. The keyword has a text as its value.
        let written = format!("\"{keyword}\":{}", if keyword == "format" { "\"" } else { "" });
        assert!(!text.contains(&written), "{keyword}");
    }
    assert!(tools.iter().all(|tool| tool["annotations"]["readOnlyHint"] == true
        && tool["inputSchema"]["type"] == "object"));
}

#[test]
fn toolsets_and_the_project_choose_the_tools() {
    let project = Scratch::new(&[]);
    let cascade = [
        "style_manifest",
        "resolve_styles",
        "trace_property",
        "impact_preview",
        "check_styles",
        "find_usages",
        "live_resolve",
    ];
    assert_eq!(names(&project, &["--toolsets", "cascade"]), cascade);
    let has =
        |flags: &[&str], name: &str| names(&project, flags).iter().any(|listed| listed == name);
    assert!(
        has(&["--toolsets", "library"], "get_token") && has(&["--toolsets", "theme"], "get_token")
    );
    assert!(
        !has(&["--toolsets", "library,cascade"], "diff_theme")
            && !has(&["--toolsets", "theme"], "get_mixin")
    );
    assert!(!has(&[], "get_class"));
    project.write("theme.config.mjs", "export default { targets: [] };");
    assert!(has(&[], "get_class"));
}

#[test]
fn a_bad_argument_is_named() {
    let project = Scratch::new(&[]);
    let mut client = serve(&project, &[]);
    let cases = [
        (json!({}), "missing_argument", "pass `at`"),
        (json!({"selector": null}), "missing_argument", "`selector`"),
        (json!({"selector": 1}), "invalid_argument", "`selector` must be a string, not 1"),
        (json!({"selector": "a", "files": ["a.css", 2]}), "invalid_argument", "`files[1]`"),
        (
            json!({"selector": "a", "propertys": []}),
            "unknown_argument",
            "Did you mean `properties`?",
        ),
        (
            json!({"selector": "a", "environment": {"media": "paper"}}),
            "invalid_argument",
            "`environment.media` must be one of `screen`, `print`",
        ),
        (
            json!({"selector": "a", "environment": {"widht": 1}}),
            "unknown_argument",
            "`environment` has no argument `widht`",
        ),
        (
            json!({"selector": "a", "maxBytes": -1}),
            "invalid_argument",
            "a whole number of 0 or more",
        ),
    ];
    for (arguments, code, words) in cases {
        let error = &client.call("resolve_styles", arguments)["error"];
        assert_eq!(error["code"], code, "{error}");
        assert!(error["message"].as_str().unwrap().contains(words), "{error}");
    }
}

fn many_variables() -> Scratch {
    Scratch::new(&[(
        "_scale.scss",
        &(0..900).map(|n| format!("$step-{n}: {n}px;\n")).collect::<Vec<_>>().concat(),
    )])
}

#[test]
fn pages_that_fit_add_up_to_the_whole_list() {
    let project = many_variables();
    let mut client = serve(&project, &["--max-bytes", "5000"]);
    let whole = client.call("list_variables", json!({"maxBytes": 0}));
    assert_eq!(whole["items"].as_array().unwrap().len(), 900);

    let (mut items, mut offset) = (Vec::new(), json!(0));
    while !offset.is_null() {
        let page = client.call("list_variables", json!({"offset": offset}));
        assert!(page.to_string().len() <= 5000 && page["truncated"].is_null());
        assert_eq!(page["total"], 900);
        items.extend_from_slice(page["items"].as_array().unwrap());
        offset = page["nextOffset"].clone();
    }
    assert_eq!(json!(items), whole["items"]);

    let cut = client.call("list_variables", json!({"limit": 800.0}));
    assert!(
        cut["truncated"].as_str().unwrap().contains(&format!("`offset: {}`", cut["nextOffset"]))
    );
}

#[test]
fn the_command_line_has_three_statuses() {
    let project = many_variables();
    let cases: [(&[&str], i32); _] = [
        (&["variable", "$step-1"], 0),
        (&["call", "list_variables"], 0),
        (&["variable", "$stpe-1"], 1),
        (&["call", "check_scss", r#"{"source": "a { b: $none }"}"#], 1),
        (&["call", "list_variable"], 2),
        (&["call", "list_variables", "[1"], 2),
        (&["variables", "--limits", "1"], 2),
        (&["paint"], 2),
    ];
    for (arguments, status) in cases {
        let ran = run(&project, arguments);
        assert_eq!(ran.status, status, "{arguments:?}: {ran:?}");
        assert_eq!(
            (ran.stdout.is_empty(), ran.stderr.is_empty()),
            (status == 2, status != 2),
            "{arguments:?}: {ran:?}"
        );
    }
    assert_eq!(
        run(&project, &["variables", "--offset", "5", "--limit", "1"]).json()["items"][0]["name"],
        "$step-5"
    );
}

#[test]
fn a_closed_pipe_ends_a_command_quietly() {
    let project = many_variables();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let ran = Ran::of(command(&project).arg("variables").stdout(writer));
    assert_eq!((ran.status, ran.stderr.as_str()), (0, ""));
}

#[test]
fn the_root_is_the_flag_then_the_variable_and_never_a_defaulted_home() {
    let project = Scratch::new(&[("_a.scss", "$here: 1;"), ("../other/_a.scss", "$there: 1;")]);
    let ask = |variable: &str, folder: &str, flags: &[&str]| {
        Ran::of(command(&project).arg("variables").args(flags).env(variable, project.path(folder)))
            .json()
    };
    assert_eq!(ask("CLAUDE_PROJECT_DIR", "../other", &[])["items"][0]["name"], "$there");
    assert_eq!(
        ask("CLAUDE_PROJECT_DIR", "../other", &["--root", "."])["items"][0]["name"],
        "$here"
    );
    let home = if cfg!(windows) { "USERPROFILE" } else { "HOME" };
    assert_eq!(ask(home, ".", &[])["error"]["code"], "no_root");
    assert_eq!(ask(home, ".", &["--root", "."])["total"], 1);
}

#[test]
fn a_project_that_cannot_be_opened_fails_each_call_and_not_the_server() {
    let project = Scratch::new(&[]);
    let mut client = Client::spawn(command(&project).args(["serve", "--root", "absent"]));
    client.initialize("2025-11-25");
    assert!(
        client.call("list_mixins", json!({}))["error"]["message"]
            .as_str()
            .unwrap()
            .contains("`absent`")
    );
}

#[test]
fn an_unknown_configuration_key_is_named_until_it_is_mended() {
    let project = Scratch::new(&[("stylescope.toml", "[sass]\nloadpaths = [\"src\"]\n")]);
    let mut client = serve(&project, &[]);
    let error = &client.call("list_mixins", json!({}))["error"];
    assert_eq!(error["code"], "invalid_config");
    assert!(
        error["message"]
            .as_str()
            .unwrap()
            .starts_with("stylescope.toml:2: unknown key `loadpaths`"),
        "{error}"
    );
    project.write("stylescope.toml", "[sass]\nload_paths = [\"src\"]\n");
    assert_eq!(client.call("list_mixins", json!({}))["total"], 0);
}

#[test]
fn the_list_follows_the_project_and_a_change_is_announced() {
    let project = Scratch::new(&[("app.css", ".a { color: teal }")]);
    let mut client = serve(&project, &[]);
    let count = |client: &mut Client| {
        client.request("tools/list", &json!({}))["result"]["tools"].as_array().unwrap().len()
    };
    assert_eq!(count(&mut client), 16);
    assert_eq!(client.call("check_scss", json!({"source": "a { top: 0 }"}))["ok"], true);
    project.write("_mixins.scss", "@mixin card { top: 0 }");
    client.start("tools/call", &json!({"name": "style_manifest"}));
    while client.receive()["method"] != "notifications/tools/list_changed" {}
    assert_eq!(count(&mut client), 40);
}
