//! `check_scss` and `usage` under the project's own build.

use serde_json::{Value, json};
use stylescope_testkit::{Client, Scratch};

use crate::binary::serve;

const KIT: [(&str, &str); 6] = [
    (
        "node_modules/kit/package.json",
        r#"{"sass": "_index.scss", "exports": {".": {"sass": "./_index.scss"}, "./core": "./parts/core/_index.scss", "./grid": "./parts/_grid.scss"}}"#,
    ),
    ("node_modules/kit/_index.scss", "@forward 'parts/core';\n@use 'parts/reset';"),
    ("node_modules/kit/parts/core/_index.scss", "@function step($n) { @return $n * 8px; }"),
    (
        "node_modules/kit/parts/_grid.scss",
        "@mixin stack { display: grid; }\n@function column($n) { @return $n * 1%; }",
    ),
    (
        "node_modules/kit/parts/_reset.scss",
        "%quiet { outline: 0; }\n.link { top: 0; }\n@for $n from 1 through 200 { .kit-#{$n} { order: $n; } }",
    ),
    ("src/app.scss", ""),
];

/// A project that has `kit`, and a server for it.
fn project(script: Option<&str>, files: &[(&str, &str)]) -> (Scratch, Client) {
    let project = Scratch::new(&[&KIT, files].concat());
    let manifest = json!({"dependencies": {"kit": "1"}, "scripts": {"build": script}});
    project.write("package.json", manifest.to_string());
    let server = serve(&project, &[]);
    (project, server)
}

fn check(server: &mut Client, file: &str, source: &str) -> Value {
    server.call("check_scss", json!({"source": source, "file": file}))
}

const VITE: (&str, &str) = ("vite.config.js", "export default {};");

#[test]
fn a_url_that_the_build_refuses_is_an_error_with_the_one_that_works() {
    let cases: [(Option<&str>, &[_], &str, Option<&str>); 9] = [
        (None, &[], "~kit/parts/core", None),
        (None, &[VITE], "kit/core", None),
        (None, &[VITE], "~kit/core", Some("kit/core")),
        (None, &[VITE], "pkg:kit/core", Some("kit/core")),
        (None, &[VITE], "kit/parts/core", Some("kit/core")),
        (Some("sass -I node_modules src:dist"), &[], "kit/parts/core", None),
        (Some("sass -I node_modules/kit/parts src:dist"), &[], "core", None),
        (Some("sass --pkg-importer=node src:dist"), &[], "kit/core", Some("pkg:kit/core")),
        (Some("sass --pkg-importer=node src:dist"), &[VITE], "pkg:kit/core", None),
    ];
    for (script, files, url, better) in cases {
        let (_project, mut server) = project(script, files);
        let answer = check(&mut server, "src/app.scss", &format!("@use '{url}' as kit;"));
        assert_eq!(answer["ok"], better.is_none(), "{url} under {script:?}: {answer}");
        assert_eq!(answer["diagnostics"][0]["suggestions"][0].as_str(), better, "{answer}");
    }
}

#[test]
fn a_new_partial_gets_additional_data_only_where_its_neighbours_are_imported() {
    let config =
        "export default {css: {preprocessorOptions: {scss: {additionalData: '$gap: 4px;'}}}}";
    for (rule, is_given) in [("@use", false), ("@import", true)] {
        let entry = format!("{rule} 'card';");
        let files = [("vite.config.js", config), ("src/main.scss", &entry), ("src/_card.scss", "")];
        let (_project, mut server) = project(None, &files);
        let answer = check(&mut server, "src/_tag.scss", "a { top: $gap }");
        assert_eq!(answer["ok"], is_given, "{answer}");
        assert_eq!(answer.to_string().contains("additionalData"), !is_given, "{answer}");
        assert_eq!(check(&mut server, "src/tag.scss", "a { top: $gap }")["ok"], true);
    }
}

#[test]
fn own_css_is_what_the_source_adds_and_cuts_the_rest() {
    let (_project, mut server) = project(None, &[]);
    for (source, own) in [
        ("@use 'kit';\na { gap: kit.step(2) }", Some("a {\n  gap: 16px;\n}")),
        ("a { top: 0 }\n@import 'kit';", Some("a {\n  top: 0;\n}")),
        ("@use 'kit';\na { @extend .link }", Some(".link, a {\n  top: 0;\n}")),
        ("@use 'kit';", Some("")),
        ("@use 'kit/grid';\na { @include grid.stack }", None),
    ] {
        let answer = server.call("check_scss", json!({"source": source}));
        assert_eq!(answer["ownCss"].as_str(), own, "{source}");
        assert_eq!(answer["truncated"].is_string(), own.is_some(), "{source}");
        assert!(answer["css"].as_str().unwrap().len() <= 2048, "{source}");
    }
    let whole = server.call("check_scss", json!({"source": "@use 'kit';", "maxBytes": 0}));
    assert!(whole["css"].as_str().unwrap().contains(".kit-200"));
}

#[test]
fn a_member_of_a_module_that_is_not_loaded_gets_its_rule() {
    let (_project, mut server) = project(None, &[VITE, ("src/tools/_ink.scss", "$ink: red;")]);
    for (source, advice) in [
        (
            "@use 'kit'; a { @include kit.stack }",
            r#"`@use "kit/grid" as grid;` gives `grid.stack`"#,
        ),
        ("a { @include grid.stack }", r#"`@use "kit/grid" as grid;` gives `grid.stack`"#),
        ("a { width: column(2) }", r#"`@use "kit/grid" as grid;` gives `grid.column`"#),
        ("a { color: $ink }", r#"`@use "./tools/ink" as ink;` gives `ink.$ink`"#),
    ] {
        let answer = check(&mut server, "src/app.scss", source);
        let findings =
            if answer["ok"] == true { &answer["warnings"] } else { &answer["diagnostics"] };
        assert!(findings[0]["message"].as_str().unwrap().contains(advice), "{answer}");
    }
}

#[test]
fn a_usage_loads_as_the_project_does_and_writes_no_css() {
    for (script, own, url) in [
        (None, "@use 'kit';", "kit/core"),
        (None, "", "pkg:kit/core"),
        (None, "@use '~kit';", "~kit/core"),
        (Some("sass --pkg-importer=node src:dist"), "", "pkg:kit/core"),
        (Some("sass -I node_modules/kit/parts src:dist"), "@use 'grid';", "core"),
    ] {
        let (_project, mut server) = project(script, &[("src/site.scss", own)]);
        let usage = server.call("get_function", json!({"name": "step"}))["usage"].clone();
        assert!(usage.as_str().unwrap().starts_with(&format!("@use \"{url}\"")), "{usage}");
        assert_eq!(server.call("check_scss", json!({"source": usage}))["css"], "");
    }
}

#[test]
fn an_operator_without_spaces_is_an_error_where_it_runs() {
    let (_project, mut server) = project(None, &[]);
    for (source, is_valid) in [
        ("a { width: min(100%-2rem, 60rem) }", false),
        ("$a: 1px; a { width: max(1px, $a+ 1px) }", false),
        ("a { width: min(100% - 2rem, -60rem, 1e-3px, var(--a-b)) }", true),
        ("$a: 1px; a { width: min(-$a, 1px+2px) }", true),
        ("@mixin never { width: min(100%-2rem, 60rem) }", true),
    ] {
        assert_eq!(check(&mut server, "src/app.scss", source)["ok"], is_valid, "{source}");
    }
}

#[test]
fn nothing_is_ok_where_the_compiler_that_builds_it_was_not_asked() {
    let old = Scratch::new(&[("package.json", r#"{"devDependencies": {"node-sass": "9"}}"#)]);
    let mut server = serve(&old, &[]);
    let modules = check(&mut server, "a.scss", "\n@use 'sass:math';");
    assert_eq!(
        (&modules["incomplete"], &modules["diagnostics"][0]["line"]),
        (&Value::Null, &json!(2))
    );
    let plain = check(&mut server, "a.scss", "a { top: 0 }");
    assert_eq!((&plain["ok"], &plain["incomplete"]), (&json!(false), &json!(true)));

    for (version, is_ok) in [("1.60.0", false), ("1.109.0", true)] {
        let project = Scratch::new(&[
            ("package.json", r#"{"devDependencies": {"sass": "1"}}"#),
            ("node_modules/sass/package.json", &json!({"version": version}).to_string()),
        ]);
        let answer = check(&mut serve(&project, &["--no-exec"]), "a.scss", "a { top: 0 }");
        assert_eq!(
            (&answer["ok"], &answer["diagnostics"][0]["code"]),
            (&json!(is_ok), &json!("no_exec"))
        );
    }
}

#[test]
fn the_line_to_edit_is_one_that_decides() {
    let library =
        "$tone: teal !default;\n$link: $tone !default;\n$round: true !default;\n$fixed: 1px;";
    for (entry, name, line, note) in [
        ("\n@use 'lib' with (\n$round: false);", "$tone", Some(2), Some("not_configured")),
        ("\n@use 'lib' with (\n$round: false);", "$fixed", None, None),
        ("\n@use 'lib' with (\n$tone: red);", "$link", Some(3), Some("computed_from")),
        ("$tone: red;\n@import 'lib';", "$link", Some(1), Some("computed_from")),
        ("@import 'lib';\n$tone: red;", "$link", None, None),
        ("@import 'lib';\n$tone: red;", "$tone", Some(2), Some("late_override")),
    ] {
        let project = Scratch::new(&[
            ("main.scss", entry),
            ("node_modules/lib/_index.scss", library),
            ("node_modules/lib/package.json", "{}"),
        ]);
        let answer = serve(&project, &[]).call("get_variable", json!({"name": name}));
        assert_eq!(answer["editAt"]["line"].as_u64(), line, "{name} in {entry}: {answer}");
        assert_eq!(answer["diagnostics"][0]["code"].as_str(), note, "{name} in {entry}: {answer}");
    }
}

#[test]
fn a_token_is_evaluated_without_the_css_or_the_other_entries() {
    let endless = "@while true { a { top: 0 } }";
    let project = Scratch::new(&[
        ("main.scss", &format!("$unit: 4px;\n$gap: $unit * 2;\n{endless}")),
        ("other.scss", "$broken: 1px + 1em;"),
    ]);
    let token = serve(&project, &[]).call("get_token", json!({"name": "$gap"}));
    assert_eq!((&token["value"], &token["diagnostics"]), (&json!("8px"), &Value::Null));
}
