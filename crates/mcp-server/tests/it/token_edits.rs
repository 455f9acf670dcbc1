//! `validate_theme`, `diff_theme` and their commands.

use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};
use stylescope_testkit::Scratch;

use crate::binary::{run, run_readable, serve};
use crate::tokens::{CONFIGURED, column};

const SHEET: &str = "
:root { --ink: #000; --fill: #fff; --on-fill: var(--ink); --gap: 4px }
.dark { --fill: #111; --on-fill: #fff; --gap: calc(var(--step) * 2); --step: 3px }
.note { color: var(--on-fill); background: var(--fill) }
.row { --inner: var(--gap); padding: var(--inner) }
.fixed { --gap: 1px; margin: var(--gap) }
@media print { .sheet { margin: var(--gap) } }
";

/// Each change as `list name`, and then its theme if it has one.
fn changes(answer: &Value) -> Vec<String> {
    let lists =
        [("tokens", "path"), ("classes", "name"), ("contrast", "label"), ("themes", "name")];
    let lines = lists.into_iter().flat_map(|(list, field)| {
        let entries = &answer["diff"][list];
        let named = column(entries, field).into_iter().zip(column(entries, "theme"));
        named.map(move |(name, theme)| format!("{list} {name} {theme}").trim_end().to_owned())
    });
    lines.collect()
}

/// Each error as `target code token`.
fn errors(targets: &Value) -> Vec<String> {
    let lines = targets.as_array().unwrap().iter().flat_map(|target| {
        let all =
            column(&target["errors"], "code").into_iter().zip(column(&target["errors"], "token"));
        let name = target["target"].as_str().unwrap();
        all.map(move |(code, token)| format!("{name} {code} {token}").trim_end().to_owned())
    });
    lines.collect()
}

#[test]
fn a_diff_follows_an_edit_to_tokens_classes_and_contrast() {
    let project = Scratch::new(&[("a.css", SHEET)]);
    let mut server = serve(&project, &[]);
    for (candidate, expected) in [
        (json!({"set": {"--ink": "black"}}), &[][..]),
        (json!({"set": {"--gap": "5px"}}), &["tokens --gap", "classes .row", "classes .sheet"]),
        (
            json!({"set": {"--ink": "#999"}}),
            &[
                "tokens --ink",
                "tokens --on-fill",
                "classes .note",
                "contrast --on-fill on --fill",
                "contrast .note",
            ],
        ),
        (
            json!({"css": ".dark { --step: 9px }"}),
            &[
                "tokens --gap dark",
                "tokens --step dark",
                "classes .row dark",
                "classes .sheet dark",
            ],
        ),
        (json!({"set": {"--step": "1px"}}), &["tokens --step"]),
        (json!({"files": {"b.css": ".theme-x { --new: 1 }"}}), &["tokens --new x", "themes x"]),
    ] {
        let answer = server.call("diff_theme", candidate.clone());
        assert_eq!(changes(&answer), expected, "{candidate}");
        assert_eq!(answer["ok"], true, "{answer}");
    }
}

#[test]
fn a_later_rule_that_reads_alike_hides_no_change() {
    let title = |color: &str| format!(".title {{ color: {color}; background: #fff }}");
    let layered =
        |color: &str| format!(".a {{ color: {color} }} @layer base {{ .a {{ color: tan }} }}");
    let project = Scratch::new(&[
        ("a.module.css", &title("#000")),
        ("b.module.css", &title("#111")),
        ("c.css", &layered("red")),
    ]);
    let mut server = serve(&project, &[]);
    for (candidate, expected) in [
        (
            json!({"files": {"a.module.css": title("#ccc")}}),
            &["classes .title", "contrast .title"][..],
        ),
        (json!({"files": {"c.css": layered("blue")}}), &["classes .a"]),
        (json!({"css": "@layer late { .a { color: blue } }"}), &[]),
    ] {
        assert_eq!(changes(&server.call("diff_theme", candidate.clone())), expected, "{candidate}");
    }
}

#[test]
fn a_sass_variable_is_set_by_compiling_again() {
    let project = Scratch::new(&CONFIGURED);
    let mut server = serve(&project, &[]);
    let answer = server.call("diff_theme", json!({"set": {"$brand": "teal"}}));
    let expected =
        ["tokens --kit-brand", "tokens --own", "tokens $brand", "tokens $link", "classes .cta"];
    assert_eq!(changes(&answer), expected);

    let broken = server.call("diff_theme", json!({"set": {"$brand": "$nothing"}}));
    assert_eq!(errors(&broken["targets"]), ["app.scss unknown_reference"]);
    assert_eq!(changes(&broken), [""; 0]);
    assert_eq!(server.call("get_token", json!({"name": "$brand"}))["value"], "#800000");
}

#[test]
fn validation_names_what_a_candidate_breaks() {
    let contract = r#"{"required": ["--ink"]}"#;
    let project = Scratch::new(&[("a.css", SHEET), ("scripts/theme-contract.json", contract)]);
    let mut server = serve(&project, &[]);
    let without = |text: &str| json!({"files": {"a.css": SHEET.replace(text, "")}});
    for (candidate, expected) in [
        (json!({}), &[][..]),
        (
            without("--ink: #000;"),
            &["tokens unknown_reference --on-fill", "tokens missing_required --ink"],
        ),
        (without("--inner: var(--gap);"), &["tokens unknown_reference"]),
        (json!({"set": {"--gap": "1px; top: 0"}}), &["tokens invalid_value --gap"]),
        (json!({"css": "a:: { top: 0 }"}), &["tokens syntax_error"]),
        (json!({"files": {"new.scss": ".a { top: (; }"}}), &["new.scss syntax_error"]),
        (json!({"theme": {"a": {"$value": "{b}"}}}), &["tokens unknown_reference a"]),
    ] {
        let answer = server.call("validate_theme", candidate.clone());
        assert_eq!(errors(&answer["perTarget"]), expected, "{candidate}");
        assert_eq!(answer["ok"], expected.is_empty());
    }
}

#[test]
fn a_candidate_that_cannot_be_evaluated_is_a_failure() {
    let project = Scratch::new(&[("a.css", SHEET)]);
    let mut server = serve(&project, &[]);
    for (candidate, code) in [
        (json!({}), "invalid_argument"),
        (json!({"css": "", "set": {}}), "invalid_argument"),
        (json!({"set": {"--inc": "red"}}), "not_found"),
        (json!({"files": {"theme.config.ts": ""}}), "unsupported_candidate"),
        (json!({"theme": {"colors": {"ink": "red"}}}), "unsupported_candidate"),
        (json!({"files": {"../elsewhere.css": ""}}), "outside_root"),
    ] {
        assert_eq!(
            server.call("diff_theme", candidate.clone())["error"]["code"],
            code,
            "{candidate}"
        );
    }
}

#[test]
fn a_diff_says_what_it_cannot_see() {
    let project = Scratch::new(&[
        ("tokens.json", r#"{"color": {"inkDark": {"$value": "red"}}}"#),
        ("built.css", ":root { --ds-color-ink-dark: red; --tint: tan }"),
    ]);
    let mut server = serve(&project, &[]);
    for (candidate, code) in [
        (json!({"set": {"color.inkDark": "blue"}}), "not_rebuilt"),
        (json!({"set": {"--tint": "tna"}}), "not_a_color"),
        (json!({"css": "@media (width > 40em) { :root { --tint: red } }"}), "not_compared"),
        (json!({"css": "html { --tint: red }"}), "not_compared"),
        (json!({"files": {"token.json": "{}"}}), "unused_candidate"),
    ] {
        assert_eq!(column(&server.call("diff_theme", candidate)["diagnostics"], "code"), [code]);
    }
}

pub(crate) fn git(folder: &Path, arguments: &str) {
    let identity = "-c user.name=Test -c user.email=test@example.invalid -c commit.gpgsign=false";
    let output = Command::new("git")
        .current_dir(folder)
        .args(identity.split(' '))
        .args(arguments.split(' '))
        .output();
    assert!(output.unwrap().status.success(), "git {arguments}");
}

#[test]
fn diff_against_a_ref_sees_into_a_submodule_and_any_kind_of_sheet() {
    let project = Scratch::new(&[
        ("index.html", "<link rel=stylesheet href=kit/a.css><link rel=stylesheet href=b.pcss>"),
        ("kit/a.css", ":root { --brand: red }"),
        ("b.pcss", ":root { --gap: 1px }"),
    ]);
    for folder in ["kit", "."] {
        for step in ["init -b trunk", "add .", "commit -m first"] {
            git(&project.path(folder), step);
        }
    }
    project.write("kit/a.css", ":root { --brand: blue }");
    project.write("b.pcss", ":root { --gap: 2px }");
    git(&project.path("kit"), "commit --all -m second");
    let answer = run(&project, &["diff", "--against", "trunk"]).json();
    assert_eq!(column(&answer["diff"]["tokens"], "after"), ["blue", "2px"]);
    assert_eq!(answer["ok"], true);
}

#[test]
fn diff_against_a_ref_says_what_the_branch_does() {
    let project = Scratch::new(&[
        ("a.css", SHEET),
        ("old.tokens.json", r#"{"old": {"$value": 1}}"#),
        ("b.scss", "@use 'part';"),
        ("_part.scss", ":root { --part: 0 }"),
    ]);
    let git = |arguments: &str| git(project.root(), arguments);
    git("init -b trunk");
    git("add .");
    git("commit -m first");
    project.write("a.css", SHEET.replace("--gap: 4px", "--gap: 6px"));
    project.write("new.tokens.json", r#"{"new": {"$value": 1}}"#);
    project.remove("old.tokens.json");
    git("mv _part.scss part.scss");

    let answer = run(&project, &["diff", "--against", "trunk"]).json();
    assert_eq!(
        changes(&answer),
        ["tokens --gap", "tokens new", "tokens old", "classes .row", "classes .sheet"]
    );
    assert_eq!(column(&answer["diff"]["tokens"], "kind"), ["changed", "added", "removed"]);
    let readable = run_readable(&project, &["diff", "--against", "trunk"]);
    assert!(readable.stdout.contains("~ --gap  4px -> 6px"), "{readable:?}");
    assert_eq!(run(&project, &["diff", "--against", "none"]).json()["error"]["code"], "git_failed");
}

#[test]
fn a_validation_names_what_looks_like_a_slip() {
    let project = Scratch::new(&[("a.css", SHEET)]);
    let mut server = serve(&project, &[]);
    for (candidate, code) in [
        (json!({"set": {"--ink": "#ggg"}}), "not_a_color"),
        (json!({"files": {"token.json": "{"}}), "unused_candidate"),
    ] {
        assert_eq!(server.call("validate_theme", candidate)["diagnostics"][0]["code"], code);
    }
}

#[test]
fn another_page_is_named_and_can_be_asked_about() {
    let project = Scratch::new(&[
        ("index.html", "<link rel=stylesheet href=a.css>"),
        ("admin.html", "<link rel=stylesheet href=b.css>"),
        ("a.css", SHEET),
        ("b.css", ":root { --ink: #222 } p { color: var(--ink); background: #000 }"),
    ]);
    let mut server = serve(&project, &[]);
    assert_eq!(server.call("check_contrast", json!({}))["diagnostics"][0]["file"], "b.css");
    assert_eq!(server.call("check_contrast", json!({"entry": "admin.html"}))["ok"], false);
    let listed = server.call("list_tokens", json!({"entry": "admin.html"}));
    assert_eq!(column(&listed["items"], "value"), ["#222"]);
    let diff = server.call("diff_theme", json!({"entry": "admin.html", "set": {"--ink": "#fff"}}));
    assert_eq!(changes(&diff), ["tokens --ink", "classes p", "contrast p"]);
}

#[test]
fn an_emptied_token_file_keeps_its_last_good_tokens() {
    let project = Scratch::new(&[("tokens.json", r#"{"gap": {"$value": 1}}"#)]);
    let mut server = serve(&project, &[]);
    server.call("reload", json!({}));
    project.write("tokens.json", "");
    assert_eq!(server.call("get_token", json!({"name": "gap"}))["stale"], true);
}

#[test]
fn a_search_names_the_theme_that_has_a_match() {
    let project = Scratch::new(&[("a.css", SHEET)]);
    let found = serve(&project, &[]).call("search_tokens", json!({"query": "#111"}));
    assert_eq!(found["diagnostics"][0]["suggestions"], json!(["dark"]));
}

#[test]
fn the_commands_exit_by_the_verdict() {
    let project = Scratch::new(&[("a.css", SHEET)]);
    for (arguments, status) in [
        (&["validate"][..], 0),
        (&["diff", "--set", "--ink=red"], 0),
        (&["diff", "--set", "--ink=var(--ink)"], 1),
        (&["validate", "--set", "--ink=var(--ink)"], 1),
        (&["diff"], 2),
    ] {
        assert_eq!(run(&project, arguments).status, status, "{arguments:?}");
    }
}

#[test]
fn a_combination_of_themes_is_checked() {
    let modifier = |name: &str, tokens: Value| json!({"contexts": {format!("not-{name}"): [], name: [tokens]}});
    let color = |value: &str| json!({"$type": "color", "$value": value});
    let resolver = |tone: &str| {
        json!({
            "sets": {"base": {"sources": [{"fill": color("#fff"), "on-fill": color("#000"), "tone": color("#eee")}]}},
            "modifiers": {"a": modifier("toned", json!({"fill": color("{tone}")})), "b": modifier("deep", json!({"tone": color(tone)}))},
            "resolutionOrder": [{"$ref": "#/sets/base"}, {"$ref": "#/modifiers/a"}, {"$ref": "#/modifiers/b"}],
        })
        .to_string()
    };
    let project = Scratch::new(&[("a.resolver.json", &resolver("#111"))]);
    let mut server = serve(&project, &[]);
    let worst = server.call("check_contrast", json!({"theme": "*"}))["pairings"][0].take();
    assert_eq!((&worst["theme"], &worst["pass"]), (&json!("toned+deep"), &json!(false)));
    let cyclic =
        server.call("validate_theme", json!({"files": {"a.resolver.json": resolver("{fill}")}}));
    assert_eq!(cyclic["perTarget"][0]["errors"][0]["code"], "circular_reference");
}

#[test]
fn a_whole_colour_is_no_value_for_channels() {
    let sheet = ":root { --fill: 0 0% 0%; --on-fill: 0 0% 100% } p { color: hsl(var(--on-fill)); background: hsl(var(--fill)) }";
    let project = Scratch::new(&[("a.css", sheet)]);
    let mut server = serve(&project, &[]);
    let diff = server.call("diff_theme", json!({"set": {"--fill": "#111"}}));
    assert_eq!(diff["diagnostics"][0]["code"], "not_a_color", "{diff}");
    project.write("a.css", sheet.replace("0 0% 0%", "#111"));
    assert_eq!(server.call("check_contrast", json!({}))["ok"], false);
}

#[test]
fn tokens_studio_is_known_without_its_themes() {
    let set =
        r#"{"a": {"type": "spacing", "value": "8"}, "b": {"type": "spacing", "value": "{a}*2"}}"#;
    let project = Scratch::new(&[("tokens.json", set)]);
    let mut server = serve(&project, &[]);
    assert_eq!(server.call("get_token", json!({"name": "b"}))["value"], "16px");
    project.write("tokens.json", format!(r#"{{"day": {set}, "night": {set}, "$themes": []}}"#));
    assert_eq!(server.call("list_tokens", json!({}))["diagnostics"][0]["code"], "duplicate_token");
}
