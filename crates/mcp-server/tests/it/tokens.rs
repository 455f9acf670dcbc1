//! The token and theme families, over every kind of source.

use serde_json::{Value, json};
use stylescope_testkit::{Scratch, fixture};

use crate::binary::{Ran, command, run_readable, serve};

/// One field of each member of a list.
pub(crate) fn column<'a>(list: &'a Value, field: &str) -> Vec<&'a str> {
    list.as_array().into_iter().flatten().map(|item| item[field].as_str().unwrap_or("")).collect()
}

/// A Sass library whose custom property follows a variable, and a project that configures it.
pub(crate) const CONFIGURED: [(&str, &str); 4] = [
    ("package.json", r#"{"dependencies": {"kit": "1"}}"#),
    ("node_modules/kit/package.json", r#"{"name": "kit", "sass": "kit.scss"}"#),
    (
        "node_modules/kit/kit.scss",
        "$brand: #000080 !default;\n$link: $brand !default;\n$gaps: (s: 2px * 2, l: 8px);\n\
         @mixin tinted { color: $brand; }\n:root { --kit-brand: #{$brand}; }\n.cta { color: $link; }\n",
    ),
    (
        "app.scss",
        "// The shop.\n@use \"kit/kit\" with ($brand: #800000);\n:root { --own: var(--kit-brand); }\n",
    ),
];

fn harbor_consumer() -> Scratch {
    let project = Scratch::new(&[("package.json", r#"{"dependencies": {"harbor-ui": "1"}}"#)]);
    project.copy(&fixture("harbor-ui"), "node_modules/harbor-ui");
    project
}

#[test]
fn sass_variables_have_the_values_that_the_project_compiles() {
    let project = Scratch::new(&CONFIGURED);
    let mut server = serve(&project, &[]);
    let listed = server.call("list_tokens", json!({"prefix": "$"}));
    assert_eq!(column(&listed["items"], "name"), ["$brand", "$link", "$gaps.s", "$gaps.l"]);
    assert_eq!(column(&listed["items"], "type"), ["color", "color", "dimension", "dimension"]);
    assert_eq!(server.call("get_token", json!({"name": "$gaps.s"}))["value"], "4px");

    let configured = json!({"file": "app.scss", "line": 2});
    for name in ["$link", "--kit-brand"] {
        let token = server.call("get_token", json!({"name": name}));
        assert_eq!((&token["value"], &token["editAt"]), (&json!("#800000"), &configured), "{name}");
    }
    let brand = server.call("get_token", json!({"name": "$brand"}));
    assert_eq!(column(&brand["referencedBy"], "name"), ["$link", "tinted"]);
    let found = server.call("search_tokens", json!({"query": "rgb(128 0 0)", "origin": "project"}));
    assert_eq!(column(&found["items"], "name"), ["--own"]);
}

#[test]
fn a_token_from_a_mixin_is_edited_in_the_rule_that_includes_it() {
    let project = Scratch::new(&[
        CONFIGURED[0],
        CONFIGURED[1],
        (
            "node_modules/kit/kit.scss",
            "@mixin theme($ink) { --kit-ink: light-dark(#{$ink}, tan); }",
        ),
        (
            "app.scss",
            "@use \"kit/kit\";\nhtml {\n  @include kit.theme(red);\n}\n.theme-dark { color-scheme: dark; }",
        ),
    ]);
    let mut server = serve(&project, &[]);
    let token = server.call("get_token", json!({"name": "--kit-ink"}));
    assert_eq!(token["editAt"], json!({"file": "app.scss", "line": 2}));
    assert_eq!(column(&token["diagnostics"], "code"), ["set_by_mixin"]);
    let dark = server.call("get_theme", json!({"name": "dark"}));
    assert_eq!([&dark["tokenCount"], &dark["changedTokenCount"]], [0, 1]);
}

#[test]
fn a_sass_file_that_breaks_keeps_its_last_good_tokens() {
    let good = |size: u8| format!("$size: {size}px * 2;\n:root {{ --size: #{{$size}}; }}\n");
    let project = Scratch::new(&[("a.scss", &good(1))]);
    let mut server = serve(&project, &[]);
    for (text, value, is_stale) in
        [(good(1), "2px", false), ("$size: (;".to_owned(), "2px", true), (good(2), "4px", false)]
    {
        project.write("a.scss", text);
        for name in ["$size", "--size"] {
            let token = server.call("get_token", json!({"name": name}));
            assert_eq!(
                (&token["value"], token["stale"] == true),
                (&json!(value), is_stale),
                "{token}"
            );
            assert_eq!(column(&token["diagnostics"], "file").contains(&"a.scss"), is_stale);
        }
        assert_eq!(server.call("validate_theme", json!({}))["ok"], !is_stale);
        assert_eq!(server.call("diff_theme", json!({"css": ".a { top: 0 }"}))["ok"], !is_stale);
    }
}

#[test]
fn a_dependency_brings_its_themes_and_its_contract() {
    let project = harbor_consumer();
    let mut server = serve(&project, &[]);
    let themes = server.call("list_themes", json!({"origin": "harbor-ui"}));
    let mut names = column(&themes["items"], "name");
    names.sort_unstable();
    assert_eq!(names, ["buoy", "dark", "daylight", "light", "midnight"]);
    let buoy = server.call("get_theme", json!({"name": "buoy"}));
    assert_eq!(buoy["path"], "node_modules/harbor-ui/scss/themes/buoy.scss");
    assert_eq!(buoy["tokens"]["--hb-surface"], "light-dark(#fffaf5, #1c130c)");

    let optional = server.call("list_tokens", json!({"required": false}));
    assert_eq!(column(&optional["items"], "name"), ["--hb-focus", "--hb-shadow", "--hb-duration"]);
    let unset = server.call("get_token", json!({"name": "--hb-duration"}));
    assert_eq!(
        (&unset["value"], column(&unset["diagnostics"], "code")),
        (&Value::Null, vec!["unset"])
    );

    project.remove("node_modules/harbor-ui/scripts/theme-contract.json");
    let listed = server.call("list_tokens", json!({}));
    assert_eq!(column(&listed["diagnostics"], "code"), ["missing_contract"]);
}

#[test]
fn the_application_decides_and_other_sheets_only_add() {
    let project = Scratch::new(&[
        ("index.html", r#"<link rel="stylesheet" href="a.css"><script src="a.js"></script>"#),
        ("a.js", r#"document.documentElement.style.setProperty("--base", "red");"#),
        ("a.css", ":root { --base: 1; --alias: var(--base); --plain: 1 }"),
        ("z.css", "html:root { --base: 2; --extra: 2 } .theme-alt { --plain: 3 }"),
    ]);
    let mut server = serve(&project, &[]);
    for (arguments, value, files) in [
        (json!({"name": "--alias"}), "1", vec!["a.js"]),
        (json!({"name": "--extra"}), "2", vec![]),
        (json!({"name": "--plain"}), "1", vec![]),
        (json!({"name": "--base", "entry": "z.css"}), "2", vec!["a.js"]),
    ] {
        let token = server.call("get_token", arguments);
        assert_eq!(
            (&token["value"], column(&token["diagnostics"], "file")),
            (&json!(value), files)
        );
    }
}

#[test]
fn an_empty_or_doubtful_answer_says_why() {
    let sheets = [
        ("a.css", ":root { --a: 1 }"),
        ("b.css", ":root { --a: 2 } .dark { --b: 1 } .x { --c: 1 }"),
    ];
    for (files, tool, arguments, codes) in [
        (&[][..], "list_tokens", json!({}), &["no_tokens"][..]),
        (
            &[("tokens/a.toml", "a.value = 1")],
            "list_tokens",
            json!({}),
            &["unsupported_format", "no_tokens"],
        ),
        (
            &[("package.json", r#"{"dependencies": {"kit": "1"}}"#)],
            "list_themes",
            json!({}),
            &["not_installed"],
        ),
        (&sheets, "list_tokens", json!({"required": true}), &["no_contract"]),
        (&sheets, "list_tokens", json!({"prefix": "a"}), &["no_match"]),
        (&sheets, "get_token", json!({"name": "--a"}), &["order_guessed"]),
        (&sheets, "get_token", json!({"name": "--b"}), &["unset"]),
    ] {
        let project = Scratch::new(files);
        let answer = serve(&project, &[]).call(tool, arguments);
        assert_eq!(column(&answer["diagnostics"], "code"), codes, "{answer}");
    }
    let project = Scratch::new(&sheets);
    let local = serve(&project, &[]).call("get_token", json!({"name": "--c"}));
    assert!(local["error"]["message"].as_str().unwrap().contains("`.x`"), "{local}");
}

#[test]
fn a_theme_spans_the_sources_that_have_it() {
    let resolver = r#"{"resolutionOrder": [
        {"name": "scheme", "contexts": {"day": [{"ink": {"$value": 1}}], "dark": [{"ink": {"$value": 2}}]}},
        {"name": "size", "contexts": {"small": [], "large": [{"pad": {"$value": 9}}]}}]}"#;
    let project = Scratch::new(&[
        ("a.resolver.json", resolver),
        ("a.css", ":root { --a: 1 } .dark { --a: 2 }"),
    ]);
    let mut server = serve(&project, &[]);
    let listed = server.call("list_tokens", json!({"theme": "dark+large"}));
    assert_eq!(column(&listed["items"], "value"), ["2", "2", "9"]);
    assert_eq!(
        server.call("get_token", json!({"name": "pad"}))["themeValues"],
        json!({"large": "9"})
    );
    for (theme, code) in [("dark+lagre", "not_found"), ("dark+day", "invalid_argument")] {
        assert_eq!(server.call("list_tokens", json!({"theme": theme}))["error"]["code"], code);
    }
}

#[test]
fn a_terminal_shows_swatches_unless_colours_are_off() {
    let project = Scratch::new(&[("a.css", ":root { --ink: #102030; --gap: 4px }")]);
    let coloured = Ran::of(command(&project).arg("tokens").env("CLICOLOR_FORCE", "1"));
    assert!(coloured.stdout.contains("\x1b[48;2;16;32;48m"), "{coloured:?}");
    let plain = run_readable(&project, &["tokens"]);
    assert!(plain.stdout.starts_with("--ink     #102030\n--gap  4px\n"), "{plain:?}");
}
