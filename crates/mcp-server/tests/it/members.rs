//! The mixin, function and variable tools, and the commands over them.

use serde_json::{Value, json};
use stylescope_testkit::{Client, Scratch};

use crate::binary::{run, run_readable, serve};

const KIT: [(&str, &str); 5] = [
    ("package.json", r#"{"dependencies": {"kit": "1"}}"#),
    ("node_modules/kit/package.json", r#"{"name": "kit", "sass": "_index.scss"}"#),
    ("node_modules/kit/README.md", "Start with `@use 'kit' as k;`."),
    (
        "node_modules/kit/_index.scss",
        "@forward 'icon' as icon-*;\n$primary: #00f !default;\n$link: $primary !default;\n$gap: 2px * 2 !default;\n",
    ),
    (
        "node_modules/kit/_icon.scss",
        "/// A square for a glyph.\n@mixin box($size) { width: $size; }\n",
    ),
];

fn project(files: &[(&str, &str)]) -> (Scratch, Client) {
    let project = Scratch::new(&[&KIT[..], files].concat());
    let client = serve(&project, &[]);
    (project, client)
}

fn names(listing: &Value) -> Vec<&str> {
    listing["items"].as_array().unwrap().iter().map(|item| item["name"].as_str().unwrap()).collect()
}

#[test]
fn the_project_comes_first_and_a_library_under_its_api_names() {
    let (_project, mut client) = project(&[("src/_own.scss", "@mixin own {} @mixin _hidden {}")]);
    assert_eq!(names(&client.call("list_mixins", json!({}))), ["own", "icon-box"]);
    assert_eq!(names(&client.call("list_mixins", json!({"origin": "kit"}))), ["icon-box"]);
    assert_eq!(names(&client.call("list_mixins", json!({"module": "kit/icon"}))), ["box"]);
    assert_eq!(names(&client.call("search_mixins", json!({"query": "GLYPH"}))), ["icon-box"]);
    let misfiled = client.call("list_mixins", json!({"category": "icons"}));
    assert_eq!(misfiled["diagnostics"][0]["suggestions"], json!(["icon"]));
}

#[test]
fn a_usage_takes_the_namespace_of_the_project_else_of_the_readme() {
    let (project, mut client) = project(&[]);
    let mut usage = || client.call("get_mixin", json!({"name": "icon-box"}))["usage"].clone();
    let expected =
        "@use \"kit\" as k;\n\n@mixin example($size) {\n  @include k.icon-box($size);\n}\n";
    assert_eq!(usage(), expected);
    project.write("app.scss", "@use 'pkg:kit' as ui;");
    assert!(usage().as_str().unwrap().starts_with("@use \"pkg:kit\" as ui;"));
}

#[test]
fn a_usage_imports_what_an_imported_file_counts_on() {
    let (_project, mut client) = project(&[
        ("css/main.scss", "@import 'sizes', 'unrelated', 'card';"),
        ("css/_sizes.scss", "$pad: 3px;"),
        ("css/_unrelated.scss", "a { top: 0; }"),
        ("css/_card.scss", "@mixin card { padding: $pad; }"),
    ]);
    for arguments in [json!({"name": "card"}), json!({"name": "card", "module": "./css/card"})] {
        let usage = client.call("get_mixin", arguments)["usage"].clone();
        let check = client.call("check_scss", json!({"source": usage}));
        assert_eq!(check["css"].as_str().map(str::trim), Some(".example {\n  padding: 3px;\n}"));
    }
}

#[test]
fn a_usage_imports_the_functions_that_a_module_counts_on() {
    let (_project, mut client) = project(&[
        ("main.scss", "@import 'units', 'card';"),
        ("_units.scss", "@function rem($px) { @return 1rem; }"),
        ("_card.scss", "@mixin card { top: rem(16px); }"),
    ]);
    let mixin = client.call("get_mixin", json!({"name": "card", "module": "./card"}));
    assert!(mixin["usage"].as_str().unwrap().starts_with("@import \"./units\";"), "{mixin}");
}

#[test]
fn a_module_that_counts_on_others_still_has_defaults() {
    let (_project, mut client) = project(&[
        ("main.scss", "$unit: 2px; @import 'sizes';"),
        ("_sizes.scss", "$pad: $unit * 2;"),
    ]);
    assert_eq!(
        client.call("get_variable", json!({"name": "$pad", "module": "./sizes"}))["value"],
        "4px"
    );
}

#[test]
fn a_shared_name_lists_its_modules() {
    let (_project, mut client) = project(&[("_own.scss", "@mixin icon-box {}")]);
    let error = &client.call("get_mixin", json!({"name": "icon-box"}))["error"];
    assert_eq!(error["code"], "ambiguous_name");
    assert_eq!(error["suggestions"], json!(["./own", "kit"]));
}

#[test]
fn a_missing_package_is_never_an_empty_list() {
    let project = Scratch::new(&KIT[..1]);
    let mut client = serve(&project, &[]);
    assert_eq!(client.call("list_mixins", json!({}))["diagnostics"][0]["code"], "not_installed");
    assert_eq!(
        client.call("list_mixins", json!({"module": "kit"}))["error"]["code"],
        "not_installed"
    );
}

#[test]
fn a_variable_has_the_value_that_the_application_compiles() {
    let setups: [&[(&str, &str)]; 4] = [
        &[("app.scss", "\n@use 'kit' with ($primary: #639);")],
        &[("app.scss", "\n$primary: #639;\n@import 'kit';")],
        &[
            ("app.scss", "@use 'kit' with (\n$primary: #639);\n@use 'page';"),
            ("_page.scss", "@use 'kit';"),
        ],
        &[
            ("app.scss", "\n$primary: $brand;\n@import 'kit';"),
            ("stylescope.toml", "[sass]\nadditional_data = '$brand: #639;'"),
        ],
    ];
    for files in setups {
        let (_project, mut client) = project(files);
        for name in ["$primary", "link"] {
            let variable = client.call("get_variable", json!({"name": name}));
            assert_eq!(variable["value"], "#639", "{variable}");
            assert_eq!(variable["editAt"], json!({"file": "app.scss", "line": 2}), "{variable}");
            assert_eq!(variable["path"], "node_modules/kit/_index.scss");
        }
        let default = client.call("get_variable", json!({"name": "$link", "module": "kit"}));
        assert_eq!((&default["value"], &default["editAt"]), (&json!("#00f"), &Value::Null));
    }
}

#[test]
fn a_style_block_of_the_application_configures_a_library() {
    let (_project, mut client) = project(&[
        ("index.html", r#"<script type="module" src="/main.js"></script>"#),
        ("main.js", "import './App.vue';"),
        (
            "App.vue",
            "<template><p /></template>\n<style lang=\"scss\">\n@use 'kit' with ($primary: #639);\n</style>",
        ),
        ("unused.scss", "@use 'kit'; $a: 1; $b: 2; $c: 3;"),
    ]);
    let link = client.call("get_variable", json!({"name": "$link"}));
    assert_eq!(link["value"], "#639", "{link}");
    assert_eq!(link["editAt"], json!({"file": "App.vue", "line": 3}));
}

#[test]
fn each_entry_has_its_own_value() {
    let (_project, mut client) =
        project(&[("a.scss", "@use 'kit' with ($gap: 1px + 1px);"), ("b.scss", "@use 'kit';")]);
    let definitions = &client.call("get_variable", json!({"name": "$gap"}))["definitions"];
    let expected = json!([
        {"value": "2px", "entry": "a.scss", "file": "a.scss", "line": 1},
        {"value": "4px", "entry": "b.scss", "file": "node_modules/kit/_index.scss", "line": 4},
    ]);
    assert_eq!(*definitions, expected);
    assert_eq!(
        client.call("get_variable", json!({"name": "$gap", "entry": "b.scss"}))["value"],
        "4px"
    );
}

#[test]
fn a_conditional_assignment_is_the_line_to_edit_only_if_it_ran() {
    for (dark, value, line) in [(true, "black", 3), (false, "white", 2)] {
        let source = format!("$dark: {dark};\n$page: white;\n@if $dark {{ $page: black; }}");
        let (_project, mut client) = project(&[("app.scss", &source)]);
        let page = client.call("get_variable", json!({"name": "$page"}));
        assert_eq!((&page["value"], &page["editAt"]["line"]), (&json!(value), &json!(line)));
    }
}

#[test]
fn a_value_that_does_not_compile_is_left_out_with_the_cause() {
    let (_project, mut client) = project(&[("app.scss", "$a: 1px + 1s;")]);
    let variable = client.call("get_variable", json!({"name": "$a"}));
    assert_eq!(variable["value"], Value::Null);
    assert_eq!(variable["diagnostics"][0]["file"], "app.scss");
}

#[test]
fn a_check_gives_each_error_and_warning_at_its_line() {
    let library =
        "@mixin fail { @error 'No.'; } @mixin old { @warn 'Old.'; } @mixin wrap { @content; }
        @mixin all($all...) { top: $all; } @function shade($c) { @return $c; }";
    let (_project, mut client) = project(&[("_lib.scss", library)]);
    let cases: [(&str, &[&str], &[&str]); 9] = [
        ("top: 0;", &[], &[]),
        ("@include lib.nope;\ntop: $nope;", &["2 unknown_mixin", "3 unknown_variable"], &[]),
        ("@include lib.fail;\ntop: $nope;", &["2 compile_failed", "3 unknown_variable"], &[]),
        ("@include lib.wrap {\n@include lib.odl; }", &["2 unknown_mixin"], &[]),
        ("@include lib.wrap {\n@include lib.all(1, $x: 1); }", &["2 unknown_argument"], &[]),
        ("@if false {\n@include lib.all(1, $x: 1); }", &[], &["3 unknown_argument"]),
        ("\n@include lib.old;", &[], &["3 sass_warning"]),
        (
            "top: calc(1px + var(--a));\ncolor: shade(red); content: 'f()';",
            &[],
            &["2 undefined_variable", "3 unknown_function"],
        ),
        ("--a: lib.shade(red);", &[], &["2 unknown_function"]),
    ];
    for (body, errors, warnings) in cases {
        let check =
            client.call("check_scss", json!({"source": format!("@use 'lib';\na {{ {body} }}")}));
        let spelled = |field: &str| -> Vec<String> {
            let findings = check[field].as_array().into_iter().flatten();
            findings.map(|it| format!("{} {}", it["line"], it["code"].as_str().unwrap())).collect()
        };
        assert_eq!(check["ok"], errors.is_empty(), "{check}");
        assert_eq!(spelled("diagnostics"), errors, "{check}");
        assert_eq!(spelled("warnings"), warnings, "{check}");
    }
}

#[test]
fn an_imported_file_is_checked_as_a_part_of_its_entry() {
    let (_project, mut client) = project(&[
        (
            "main.scss",
            "$gap: 3px; @warn 'Old.'; p { top: made-up(); } @import 'tools', 'card'; b { top: $card; }",
        ),
        ("_tools.scss", "@mixin pad { padding: $gap; }"),
        ("_card.scss", "$card: 0;"),
    ]);
    let mut check =
        |source: &str| client.call("check_scss", json!({"source": source, "file": "_card.scss"}));

    let right = check("$card: 1px;\na { @include pad }");
    assert_eq!(right["css"], "a {\n  padding: 3px;\n}", "{right}");
    assert_eq!((&right["entry"], &right["warnings"]), (&json!("main.scss"), &Value::Null));

    let wrong = check("a { @include pda;\ntop: $gpa; }");
    let errors = wrong["diagnostics"].as_array().unwrap().iter();
    let errors: Vec<_> = errors.map(|it| json!([it["line"], it["suggestions"][0]])).collect();
    assert_eq!(errors, [json!([1, "pad"]), json!([2, "$gap"])], "{wrong}");

    let fragment = check("a { top: 0; }");
    assert_eq!(
        (&fragment["ok"], &fragment["warnings"][0]["code"]),
        (&json!(true), &json!("entry_fails"))
    );
    for broken in ["$card: 0; /* open", "$card: 0; a {"] {
        assert_eq!(check(broken)["ok"], false, "{broken}");
    }
}

#[test]
fn a_used_module_gets_no_additional_data() {
    let (_project, mut client) = project(&[
        ("stylescope.toml", "[sass]\nadditional_data = '@use \"sizes\" as *;'"),
        ("main.scss", "@use 'card';"),
        ("_sizes.scss", "$gap: 0;"),
        ("_card.scss", ""),
    ]);
    let mut is_ok = |file: &str, source: &str| {
        client.call("check_scss", json!({"source": source, "file": file}))["ok"] == true
    };
    assert!(is_ok("_sizes.scss", "$gap: 1px;"));
    assert!(is_ok("main.scss", "a { top: $gap; }"));
    assert!(!is_ok("_card.scss", "a { top: $gap; }"));
}

#[test]
fn the_root_sees_the_packages_and_the_build_of_an_application_below_it() {
    let project = Scratch::new(&[
        ("ui/package.json", KIT[0].1),
        ("ui/tsconfig.json", r#"{"compilerOptions": {"paths": {"@/*": ["./src/*"]}}}"#),
        ("ui/src/_sizes.scss", "$gap: 1px * 2;"),
        ("ui/src/_card.scss", "@use '@/sizes'; $pad: sizes.$gap; @mixin card { top: $pad; }"),
        ("web/package.json", KIT[0].1),
    ]);
    for (name, text) in &KIT[1..] {
        project.write(&format!("node_modules/.pnpm/kit@1/{name}"), text);
    }
    for package in ["ui", "web"] {
        let real = project.path("node_modules/.pnpm/kit@1/node_modules/kit");
        project.link(&format!("{package}/node_modules/kit"), real);
    }
    let mut client = serve(&project, &[]);
    assert_eq!(names(&client.call("list_mixins", json!({}))), ["card", "icon-box"]);
    for (name, module) in [("icon-box", "kit"), ("card", "./ui/src/card")] {
        let mixin = client.call("get_mixin", json!({"name": name}));
        assert_eq!(mixin["module"], module);
        assert_eq!(client.call("check_scss", json!({"source": mixin["usage"]}))["ok"], true);
    }
    let pad = client.call("get_variable", json!({"name": "$pad", "module": "./ui/src/card"}));
    assert_eq!((&pad["value"], &pad["diagnostics"]), (&json!("2px"), &Value::Null));
}

#[test]
fn a_package_may_keep_its_sass_in_dist() {
    let project = Scratch::new(&[KIT[0], ("node_modules/kit/dist/kit.sass", "=pad\n  top: 0\n")]);
    assert_eq!(run(&project, &["mixin", "pad"]).json()["module"], "kit/dist/kit");
}

#[test]
fn the_check_command_shows_an_error_in_its_source() {
    let files = [
        ("good.scss", "a { top: 0; }"),
        ("bad.scss", "@use 'kit';\na { @include kit.icon-bx(1px); }\n"),
    ];
    let project = Scratch::new(&[&KIT[..], &files].concat());
    let ran = run_readable(&project, &["check", "good.scss", "bad.scss"]);
    let expected = "\
error[unknown_mixin]: `kit` has no mixin `icon-bx`. Did you mean `icon-box`?
 --> bad.scss:2:18
  |
2 | a { @include kit.icon-bx(1px); }
  |                  ^^^^^^^

1 of 2 files compile.
";
    assert_eq!((ran.status, ran.stdout.as_str()), (1, expected));
    assert_eq!(run(&project, &["check", "good.scss"]).json()["ok"], true);
}

#[test]
fn the_search_command_asks_every_family() {
    let project = Scratch::new(&KIT);
    let found = run(&project, &["search", "box"]).json();
    assert_eq!(names(&found["mixins"]), ["icon-box"]);
    assert_eq!(found["variables"]["total"], 0);
    assert!(
        run_readable(&project, &["mixin", "icon-box"])
            .stdout
            .starts_with("@mixin icon-box($size)\n")
    );
}
