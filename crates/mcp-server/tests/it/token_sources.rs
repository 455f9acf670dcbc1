//! Tokens in each format and place that teams keep them in.

use serde_json::json;
use stylescope_testkit::{Client, Scratch};

use crate::binary::serve;

/// A token's value and place.
fn token(server: &mut Client, name: &str, theme: Option<&str>) -> String {
    let token = server.call("get_token", json!({"name": name, "theme": theme}));
    let value = token["value"].as_str().unwrap_or_else(|| panic!("{token}"));
    format!("{value} at {}:{}", token["source"]["file"].as_str().unwrap(), token["source"]["line"])
}

#[test]
fn a_config_names_json5_and_yaml_in_its_order() {
    let project = Scratch::new(&[
        (
            "config.json",
            r#"{"include": ["design/core/*.json5"], "source": ["design/*.{yml,yaml}"], "platforms": {}}"#,
        ),
        (
            "design/core/a.json5",
            "// Shared\n{ ink: { $value: '#111' },\n link: { $value: '{ink}' }, }",
        ),
        (
            "design/b.yaml",
            "\u{feff}base: &base\r\n  $value: 16px\r\nink:\r\n  $value: '#222'\r\ncard:\r\n  <<: *base\r\n",
        ),
        ("design/drafts/c.json5", "{ trial: { $value: 1 } }"),
    ]);
    let server = &mut serve(&project, &[]);
    assert_eq!(token(server, "link", None), "#222 at design/core/a.json5:3");
    assert_eq!(token(server, "card", None), "16px at design/b.yaml:5");
    assert_eq!(server.call("get_token", json!({"name": "trial"}))["error"]["code"], "not_found");
    assert_eq!(
        server.call("validate_theme", json!({})),
        json!({"summary": "No errors in 1 target.", "ok": true, "perTarget": [{"target": "tokens", "ok": true, "errors": []}]})
    );
    project.write("design/b.yaml", "ink:\n  $value: [\n");
    let error = &server.call("validate_theme", json!({}))["perTarget"][0]["errors"][0];
    assert_eq!((&error["code"], &error["file"]), (&json!("syntax_error"), &json!("design/b.yaml")));
}

#[test]
fn modes_come_from_extensions_and_from_a_file_for_each() {
    let project = Scratch::new(&[
        ("tokens/Roles.Dark.json", r##"{"text": {"$value": "#fff"}}"##),
        ("tokens/Roles.Light.json", r##"{"text": {"$value": "#000"}}"##),
        (
            "tokens/size.json",
            "{\"gap\": {\"$value\": \"8px\",\n\"$extensions\": {\"mode\": {\"compact\": \"4px\", \"loop\": \"{gap}\"}}}}",
        ),
    ]);
    let server = &mut serve(&project, &[]);
    assert_eq!(token(server, "text", None), "#000 at tokens/Roles.Light.json:1");
    assert_eq!(token(server, "text", Some("Dark+compact")), "#fff at tokens/Roles.Dark.json:1");
    assert_eq!(token(server, "gap", Some("compact")), "4px at tokens/size.json:2");
    let definitions = &server.call("get_token", json!({"name": "text"}))["definitions"];
    assert_eq!([&definitions[0]["theme"], &definitions[1]["theme"]], ["Dark", "Light"]);
    let error = &server.call("validate_theme", json!({}))["perTarget"][0]["errors"][0];
    assert_eq!((&error["code"], &error["theme"]), (&json!("circular_reference"), &json!("loop")));
}

#[test]
fn a_declared_package_and_a_linked_folder_give_tokens() {
    let project = Scratch::new(&[
        ("package.json", r#"{"dependencies": {"brand": "1"}}"#),
        ("node_modules/brand/package.json", r#"{"name": "brand", "main": "all.json"}"#),
        ("node_modules/brand/all.json", r##"{"sea": {"$value": "#058"}}"##),
        ("design/a.json", r#"{"fill": {"$root": {"$value": "{sea}"}}}"#),
    ]);
    project.link("tokens", "design");
    assert_eq!(token(&mut serve(&project, &[]), "fill.$root", None), "#058 at design/a.json:1");
}

#[test]
fn a_wrong_type_or_unit_is_an_error_and_a_nested_token_is_named() {
    let project = Scratch::new(&[
        (
            "a.tokens.json",
            r##"{"ink": {"$type": "colour", "$value": "#123"}, "gap": {"$type": "dimension", "$value": {"value": 4, "unit": "pxx"}}}"##,
        ),
        ("b.tokens.json", r#"{"moss": {"value": "1px", "pale": {"value": "2px"}}}"#),
    ]);
    let answer = serve(&project, &[]).call("validate_theme", json!({}));
    let errors = &answer["perTarget"][0]["errors"];
    assert_eq!([&errors[0]["token"], &errors[1]["token"]], ["ink", "gap"]);
    assert_eq!(answer["diagnostics"][0]["code"], "nested_token");
}

mod needs_node {

    use serde_json::json;
    use stylescope_testkit::Scratch;

    use super::token;
    use crate::binary::{run, serve};
    use crate::builds::vite_project;
    use crate::token_edits::git;

    fn commit(project: &Scratch) {
        project.write(".gitignore", "node_modules");
        for arguments in ["init -q", "add .", "commit -qm a"] {
            git(project.root(), arguments);
        }
    }

    #[test]
    fn scripts_are_run_now_and_as_git_has_them() {
        let space = |step: u8| {
            format!(
                "export default {{\n  space: Object.fromEntries([3].map((at) => [at, {{ value: `${{at * {step}}}px` }}])) }};"
            )
        };
        let ink = |value: &str| format!("module.exports = {{\n  ink: {{ value: '{value}' }} }};");
        let project = Scratch::new(&[
            ("sd.config.mjs", "export default { source: ['design'].map((it) => `${it}/*js`) };"),
            ("design/space.mjs", &space(4)),
            ("design/ink.cjs", &ink("red")),
        ]);
        assert_eq!(token(&mut serve(&project, &[]), "space.3", None), "12px at design/space.mjs:2");
        commit(&project);
        project.write("design/space.mjs", space(5));
        project.write("design/ink.cjs", ink("blue"));
        let diff = run(&project, &["diff", "--against", "HEAD"]).json();
        let tokens = &diff["diff"]["tokens"];
        assert_eq!(
            [&tokens[0]["before"], &tokens[1]["before"], &tokens[1]["after"]],
            ["red", "12px", "15px"],
            "{diff}"
        );
        project.write("design/ink.cjs", "module.exports = {};\nthrow new Error('no ink');");
        let answer = run(&project, &["validate"]).json();
        assert_eq!(
            (&answer["ok"], &answer["diagnostics"][0]["line"]),
            (&json!(false), &json!(2)),
            "{answer}"
        );
    }

    #[test]
    fn a_tailwind_config_gives_tokens_and_its_edit_is_compared() {
        let config = |color: &str| {
            format!(
                "module.exports = {{ content: ['./*.html'], theme: {{ extend: {{ colors: {{\n brand: {{ DEFAULT: '{color}' }} }} }} }} }};"
            )
        };
        let project = Scratch::new(&[
            ("tailwind.config.cjs", &config("#058")),
            ("a.css", "@tailwind utilities;"),
            ("index.html", "<link rel=stylesheet href=a.css><p class=bg-brand>"),
        ]);
        project.install(&["tailwindcss@3.4.19"]);
        assert_eq!(
            token(&mut serve(&project, &[]), "colors.brand", None),
            "#058 at tailwind.config.cjs:2"
        );
        commit(&project);
        project.write("tailwind.config.cjs", config("#ff0"));
        let diff = run(&project, &["diff", "--against", "HEAD"]).json();
        assert_eq!(
            [&diff["diff"]["tokens"][0]["before"], &diff["diff"]["classes"][0]["name"]],
            ["#058", "bg-brand"],
            "{diff}"
        );
        assert_eq!(diff["ok"], true);
    }

    #[test]
    fn an_uno_config_gives_tokens() {
        let project = vite_project(
            &["unocss@66.13.0"],
            &[("uno.config.js", "export default { theme: {\n colors: { brand: '#058' } } };")],
        );
        assert_eq!(
            token(&mut serve(&project, &[]), "colors.brand", None),
            "#058 at uno.config.js:2"
        );
    }
}
