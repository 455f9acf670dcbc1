//! refract projects, with the real refract.

use serde_json::json;
use stylescope_testkit::Scratch;

use crate::binary::{Ran, command, serve};

const CONFIG: &str = r#"import { createCssAdapter } from "@theme-registry/refract-css";
import colors from "./tokens/colors";
import layout from "./tokens/layout.json";

export default {
  raw: {
    colors,
    layout,
    components: { recipes: { button: { solid: { colors: "fill.ink", css: { cursor: "pointer" } } } } },
  },
  targets: [{ name: "web", adapter: createCssAdapter({ prefix: "q" }), outDir: "dist" }],
};
"#;

fn colors(ink: &str) -> String {
    format!(
        r##"const colors: object = {{
  paper: {{ base: "#ffffff", text: "#222222", modes: [{{ mode: "dark", base: "#111111" }}] }},
  ink: {{
    base: "{ink}",
    text: "#ffffff",
  }},
  recipes: {{ fill: {{ ink: {{ background: "ink", color: "ink.text" }} }} }},
}};
export default colors;
"##
    )
}

fn bare_project() -> Scratch {
    Scratch::new(&[
        ("theme.config.ts", CONFIG),
        ("tokens/colors.ts", &colors("#000080")),
        ("tokens/layout.json", r#"{"spacing": {"base": 4, "ratio": 2, "steps": ["s", "m"]}}"#),
    ])
}

fn button() -> serde_json::Value {
    json!({"subsystem": "components", "group": "button", "variant": "solid"})
}

#[test]
fn no_exec_is_named() {
    let answer = serve(&bare_project(), &["--no-exec"]).call("get_class", button());
    assert_eq!(answer["error"]["code"], "no_exec");
}

#[test]
fn a_missing_node_is_named() {
    let arguments = ["call", "get_class", &button().to_string()];
    let ran = Ran::of(command(&bare_project()).args(arguments).env("PATH", ""));
    assert_eq!(ran.json()["error"]["code"], "node_not_found");
}

#[test]
fn another_tools_theme_config_is_left_alone() {
    let project = Scratch::new(&[("theme.config.js", "export default { logo: 'Docs' };")]);
    let answer = serve(&project, &["--compat", "refract"]).call("listTokens", json!({}));
    assert!(answer.as_str().unwrap().starts_with("There is no refract config"), "{answer}");
}

mod needs_node {
    use serde_json::Value;

    use super::*;

    const PACKAGES: [&str; 3] = [
        "@theme-registry/refract@0.1.18",
        "@theme-registry/refract-css@0.1.18",
        "typescript@5.9.3",
    ];

    fn project() -> Scratch {
        let project = bare_project();
        project.install(&PACKAGES);
        project
    }

    fn name(name: &str) -> Value {
        json!({"name": name})
    }

    #[test]
    fn a_diff_names_classes_as_the_target_that_renders_them() {
        let project = bare_project();
        project.install(&[&PACKAGES[..], &["@theme-registry/refract-scss@0.1.18"]].concat());
        let sass_first = CONFIG.replace(
            "targets: [",
            r#"targets: [{ adapter: createScssAdapter(), outDir: "sass" }, "#,
        );
        let import = r#"import { createScssAdapter } from "@theme-registry/refract-scss";"#;
        project.write("theme.config.ts", format!("{import}\n{sass_first}"));
        let answer =
            serve(&project, &[]).call("diff_theme", json!({"set": {"colors.ink": "#800000"}}));
        assert_eq!(answer["diff"]["classes"][0]["name"], "q-colors-fill-ink", "{answer}");
    }

    #[test]
    fn a_config_split_over_folders_gives_what_ships() {
        let project = project();
        let mut server = serve(&project, &[]);
        let class = server.call("get_class", button());
        assert_eq!(class["className"], "q-colors-fill-ink q-components-button-solid");
        let css = server.call("render_recipe", button());
        assert_eq!(css["css"], ".q-components-button-solid {\n  cursor: pointer;\n}");

        let ink = server.call("get_token", name("colors.ink.text"));
        assert_eq!(ink["varName"], "--q-colors-ink-text");
        assert_eq!(ink["source"], json!({"file": "tokens/colors.ts", "line": 5}));
        assert_eq!(server.call("get_token", name("layout.spacing.m"))["value"], "8px");
        let dark = server.call("get_token", json!({"name": "colors.paper", "theme": "dark"}));
        assert_eq!(dark["value"], "rgb(17, 17, 17)");

        let wrong = json!({"subsystem": "components", "group": "button", "variant": "soild"});
        assert_eq!(
            server.call("get_class", wrong)["error"]["suggestions"][0],
            "components.button.solid"
        );
    }

    #[test]
    fn only_an_edit_to_an_import_runs_the_config_again() {
        let project = project();
        let counted =
            format!("import fs from 'node:fs';\nfs.appendFileSync('../runs', '.');\n{CONFIG}");
        project.write("theme.config.ts", counted);
        let mut server = serve(&project, &["--trust"]);
        let mut ink = || server.call("get_token", name("colors.ink"));
        assert_eq!(ink()["value"], "rgb(0, 0, 128)");
        project.write("dist/bundle.js", "");
        project.write("tokens/unused.ts", "");
        ink();
        assert_eq!(project.read("../runs"), ".");

        project.write("tokens/colors.ts", colors("#008000"));
        assert_eq!(ink()["value"], "rgb(0, 128, 0)");
        assert_eq!(project.read("../runs"), "..");
    }

    #[test]
    fn a_broken_edit_keeps_the_last_good_theme_and_says_where() {
        let project = project();
        let mut server = serve(&project, &[]);
        let good = server.call("get_class", button());
        let breaks = [(colors("no-colour"), 4), ("\nexport default {;".to_owned(), 2)];
        for (text, line) in breaks {
            project.write("tokens/colors.ts", text);
            let answer = server.call("get_class", button());
            assert_eq!(
                (&answer["className"], &answer["stale"]),
                (&good["className"], &json!(true))
            );
            let cause = &answer["diagnostics"][0];
            assert_eq!(
                (&cause["file"], &cause["line"]),
                (&json!("tokens/colors.ts"), &json!(line)),
                "{answer}"
            );
        }
        project.remove("tokens/colors.ts");
        assert_eq!(server.call("get_class", button())["stale"], true);
        project.write("tokens/colors/index.ts", colors("#000080"));
        assert_eq!(server.call("get_class", button()), good);
    }

    #[test]
    fn a_module_that_does_not_parse_is_named() {
        let config = "import raw from './raw.mjs';\nexport default { raw, targets: [] };";
        let project =
            Scratch::new(&[("theme.config.mjs", config), ("raw.mjs", "\nexport default {;")]);
        let answer = serve(&project, &[]).call("get_class", button());
        assert!(answer["error"]["message"].as_str().unwrap().starts_with("raw.mjs:2:"), "{answer}");
    }

    #[test]
    fn a_missing_refract_is_named_until_it_is_installed() {
        let config = "import '@theme-registry/refract';\nexport default { raw: {}, targets: [] };";
        let project = Scratch::new(&[("theme.config.mjs", config)]);
        let mut server = serve(&project, &[]);
        let error = &server.call("get_class", button())["error"];
        assert_eq!(error["code"], "not_installed");
        assert!(error["message"].as_str().unwrap().contains("npm install"), "{error}");
        project.install(&PACKAGES);
        assert_eq!(server.call("get_class", button())["error"]["code"], "not_found");
    }

    #[test]
    fn candidates_are_built_by_refract() {
        let project = project();
        let mut server = serve(&project, &[]);
        let mut changes = |candidate: Value, list: &str, field: &str| {
            let answer = server.call("diff_theme", candidate);
            let entries =
                answer["diff"][list].as_array().unwrap_or_else(|| panic!("{answer}")).iter();
            entries
                .filter(|entry| entry["theme"].is_null())
                .map(|entry| entry[field].clone())
                .collect::<Vec<_>>()
        };
        let classes = changes(json!({"set": {"colors.ink": "#ffff00"}}), "classes", "name");
        assert_eq!(classes, ["q-colors-fill-ink", "q-colors-fill-ink q-components-button-solid"]);
        assert!(
            changes(json!({"set": {"layout.spacing": "5px"}}), "tokens", "after")
                .contains(&json!("10px"))
        );
        let wider = r#"{"spacing": {"base": 4, "ratio": 3, "steps": ["s", "m"]}}"#;
        assert_eq!(
            changes(json!({"files": {"tokens/layout.json": wider}}), "tokens", "after"),
            ["12px"]
        );
    }

    #[test]
    fn the_drop_in_mode_keeps_refracts_quirks() {
        let project = project();
        let mut server = serve(&project, &["--compat", "refract"]);
        let token = server.call("resolveToken", json!({"path": "layout.spacing"}));
        let expected = json!({"path": "layout.spacing", "value": "4", "varName": "--q-layout-spacing", "unit": "px"});
        assert_eq!(token, expected);
        let dark = server.call("resolveToken", json!({"path": "colors.ink.dark"}));
        assert_eq!(dark["derivedFrom"], "colors.ink darken(10)");
        let verdict =
            server.call("validateTheme", json!({"theme": {"colors": {"a": "no-colour"}}}));
        assert_eq!(
            (&verdict["ok"], &verdict["perTarget"][0]["target"]),
            (&json!(false), &json!("web"))
        );
        let guide = server.request("resources/read", &json!({"uri": "refract://llms.txt"}));
        assert!(
            guide["result"]["contents"][0]["text"].as_str().unwrap().contains("q-colors-fill-ink")
        );
    }

    #[test]
    fn a_candidate_is_validated_without_a_config() {
        let project = Scratch::new(&[]);
        project.install(&PACKAGES);
        let mut server = serve(&project, &["--compat", "refract"]);
        let verdict = server.call("validateTheme", json!({"theme": {"colors": {"a": "#123456"}}}));
        assert_eq!(
            verdict,
            json!({"ok": true, "perTarget": [{"target": "core", "ok": true, "errors": []}]})
        );
    }
}
