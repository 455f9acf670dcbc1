//! Tailwind projects, with the real Tailwind 4 and 3, tailwind-merge and Chromium.

use serde_json::{Value, json};
use stylescope_testkit::{Client, Scratch};

use crate::binary::serve;

const PAGE: &str =
    r#"<link rel="stylesheet" href="app.css"><p class="p-2 pt-4 bg-brand md:flex"></p>"#;

const SHEET_4: &str = r#"@import "tailwindcss";
@theme inline {
  --color-brand: #123456;
}
@layer components {
  .card {
    @apply p-3;
  }
}
"#;

fn bare_project(sheet: &str) -> Scratch {
    Scratch::new(&[("index.html", PAGE), ("app.css", sheet)])
}

fn resolve(server: &mut Client, selector: &str, property: &str) -> Value {
    server.call("resolve_styles", json!({"selector": selector, "properties": [property]}))
}

fn diagnostic<'a>(answer: &'a Value, code: &str) -> &'a Value {
    let mut all = answer["diagnostics"].as_array().into_iter().flatten();
    all.find(|it| it["code"] == code).unwrap_or_else(|| panic!("no {code} in {answer}"))
}

#[test]
fn a_missing_tailwind_is_named_and_the_plain_rules_still_answer() {
    let project = bare_project("@tailwind utilities;\n.note { top: 0 }");
    let answer = resolve(&mut serve(&project, &[]), ".note", "top");
    let message = diagnostic(&answer, "not_installed")["message"].as_str().unwrap();
    assert!(message.contains("npm install --save-dev tailwindcss"), "{message}");
    assert_eq!(answer["properties"]["top"]["winner"]["value"], "0");
}

mod needs_node {
    use super::*;

    const TAILWIND_4: &str = "tailwindcss@4.3.5";
    const SHEET_3: &str = "@import './card.css';\n@tailwind components;\n@tailwind utilities;\n";

    fn project_4() -> Scratch {
        let project = bare_project(SHEET_4);
        project.install(&[TAILWIND_4]);
        project
    }

    fn project_3() -> Scratch {
        let project = bare_project(SHEET_3);
        project.write("card.css", "@layer components {\n  .card {\n    @apply p-3;\n  }\n}\n");
        project.write("brand.ts", "export const brand: string = '#123456';");
        let config = "import { brand } from './brand';\nexport default { theme: { extend: { colors: { brand } } } };";
        project.write("tailwind.config.ts", config);
        project.install(&["tailwindcss@3.4.17"]);
        project
    }

    fn winner(server: &mut Client, selector: &str, property: &str) -> Value {
        let answer = resolve(server, selector, property);
        assert!(answer["diagnostics"].is_null(), "{answer}");
        answer["properties"][property]["winner"].clone()
    }

    fn value(entry: &Value) -> &str {
        entry["resolvedValue"].as_str().or(entry["value"].as_str()).unwrap_or_default()
    }

    fn changed(server: &mut Client, candidate: Value) -> Vec<String> {
        let answer = server.call("diff_theme", candidate);
        let classes = answer["diff"]["classes"].as_array().unwrap_or_else(|| panic!("{answer}"));
        classes.iter().map(|class| class["name"].as_str().unwrap().to_owned()).collect()
    }

    #[test]
    fn version_4_gives_utilities_and_the_line_of_an_apply() {
        let project = project_4();
        let mut server = serve(&project, &[]);
        let brand = winner(&mut server, ".bg-brand", "background-color");
        assert_eq!((value(&brand), &brand["layer"]), ("#123456", &json!("utilities")));
        assert_eq!(value(&winner(&mut server, r".w-\[13px\]", "width")), "13px");
        assert_eq!(
            winner(&mut server, ".card", "padding")["source"],
            json!({"file": "app.css", "line": 7})
        );
        let note = resolve(&mut server, ".p-2", "padding")["agentNote"].to_string();
        assert!(note.contains("change the class") && !note.contains("installed"), "{note}");
        let edit = json!({"selector": ".p-2", "property": "padding"});
        let note = server.call("impact_preview", edit)["agentNote"].to_string();
        assert!(note.contains("change the class") && !note.contains("installed"), "{note}");
    }

    #[test]
    fn a_variable_is_used_where_a_utility_depends_on_it() {
        let project = project_4();
        let sheet = "@import 'tailwindcss';\n@theme inline { --color-a: var(--ink) }\n@theme { --color-b: var(--ink) }\n:root { --ink: red }\n.note { @apply bg-a/50 }";
        project.write("app.css", sheet);
        project.write(
            "card.jsx",
            "<p className='hover:bg-a/90' />;\n<p className='p-2' />;\ncn('text-b');",
        );
        let answer = serve(&project, &[]).call("find_usages", json!({"name": "--ink"}));
        let place = |it: &Value| format!("{}:{}", it["file"].as_str().unwrap(), it["line"]);
        let places: Vec<_> = answer["items"].as_array().unwrap().iter().map(place).collect();
        assert_eq!(places, ["app.css:2", "app.css:3", "app.css:5", "card.jsx:1", "card.jsx:3"]);
    }

    #[test]
    fn version_3_follows_its_config_and_what_that_imports() {
        let project = project_3();
        let mut server = serve(&project, &[]);
        assert_eq!(
            value(&winner(&mut server, ".bg-brand", "background-color")),
            "rgb(18 52 86 / 1)"
        );
        assert_eq!(
            winner(&mut server, ".card", "padding")["source"],
            json!({"file": "card.css", "line": 3})
        );
        project.write("brand.ts", "export const brand = '#000001';");
        assert_eq!(value(&winner(&mut server, ".bg-brand", "background-color")), "rgb(0 0 1 / 1)");
    }

    #[test]
    fn a_component_applies_utilities_by_reference() {
        let project = project_4();
        let component = "<template><p class=\"tag\" /></template>\n<style>\n@reference './app.css';\n.tag { @apply bg-brand; }\n</style>";
        project.write("Tag.vue", component);
        let arguments = json!({"selector": ".tag", "projectRoot": "."});
        let answer = serve(&project, &[]).call("resolve_styles", arguments);
        let winner = &answer["properties"]["background-color"]["winner"];
        assert_eq!(
            (value(winner), &winner["source"]),
            ("#123456", &json!({"file": "Tag.vue", "line": 4}))
        );
    }

    #[test]
    fn new_classes_share_one_process_and_leave_no_trace() {
        let project = project_4();
        project.write("app.css", format!("{SHEET_4}@plugin './count.mjs';"));
        project.write("count.mjs", "import fs from 'node:fs';\nfs.appendFileSync('../runs', '.');\nexport default () => {};");
        let mut server = serve(&project, &["--trust"]);
        let first = resolve(&mut server, ".mt-7", "margin-top");
        resolve(&mut server, r".\*\:mt-9", "margin-top");
        assert_eq!(project.read("../runs"), ".");
        assert_eq!(resolve(&mut server, ".mt-7", "margin-top"), first);
        resolve(&mut server, r".mt-7.\*\:mt-9", "margin-top");
        resolve(&mut server, ".p-2.pt-4", "padding-top");
        assert_eq!(project.read("../runs"), ".");
    }

    #[test]
    fn the_theme_gives_tokens_and_diffs_name_utilities() {
        let project = project_4();
        project.write(".gitignore", "out\n");
        project.write("out/old.html", r#"<p class="text-brand">"#);
        let mut server = serve(&project, &[]);
        assert_eq!(server.call("get_token", json!({"name": "--radius-lg"}))["value"], "0.5rem");
        assert_eq!(changed(&mut server, json!({"set": {"--color-brand": "red"}})), ["bg-brand"]);
        assert_eq!(changed(&mut server, json!({"set": {"--breakpoint-md": "50rem"}})), ["md:flex"]);
        assert_eq!(
            changed(&mut server, json!({"set": {"--spacing": "5px"}})),
            ["p-2", "pt-4", ".card"]
        );
        let redder = SHEET_4.replace("#123456", "red");
        assert_eq!(changed(&mut server, json!({"files": {"app.css": redder}})), ["bg-brand"]);

        project.write(
            "app.css",
            SHEET_4.replace("--color-brand", "--color-*: initial; --color-brand"),
        );
        let colors = server.call("list_tokens", json!({"prefix": "--color-"}));
        assert_eq!(colors["total"], 1, "{colors}");
    }

    #[test]
    fn contrast_is_measured_for_classes_that_no_template_has() {
        let arguments =
            json!({"selector": "p", "html": "<div class='bg-black'><p class='text-white'>"});
        let answer = serve(&project_4(), &[]).call("check_contrast", arguments);
        assert_eq!(answer["pairings"][0]["ratio"].as_f64().map(f64::round), Some(21.0), "{answer}");
    }

    #[test]
    fn a_config_that_throws_is_named_with_its_line() {
        let project = project_4();
        project.write("app.css", "@import 'tailwindcss';\n@config './old.mjs';");
        project.write("old.mjs", "\nthrow new Error('no theme today');");
        let mut server = serve(&project, &[]);
        let answer = resolve(&mut server, ".p-2", "padding");
        let cause = diagnostic(&answer, "compile_failed");
        assert_eq!((&cause["file"], &cause["line"]), (&json!("old.mjs"), &json!(2)), "{cause}");
        project.write("old.mjs", "export default {};");
        assert_eq!(winner(&mut server, ".p-2", "padding")["selector"], ".p-2");
    }

    #[test]
    fn an_unknown_class_in_an_apply_is_named_with_its_line() {
        for (project, file, line) in [(project_4(), "app.css", 7), (project_3(), "card.css", 3)] {
            project.write(file, project.read(file).replace("p-3", "p-trois"));
            let answer = resolve(&mut serve(&project, &[]), ".card", "padding");
            let cause = diagnostic(&answer, "compile_failed");
            assert_eq!((&cause["file"], &cause["line"]), (&json!(file), &json!(line)), "{cause}");
        }
    }

    #[test]
    fn without_exec_nothing_is_safe_to_change() {
        let project = project_4();
        let arguments =
            json!({"selector": ":root", "property": "--color-brand", "newValue": "red"});
        let answer = serve(&project, &["--no-exec"]).call("impact_preview", arguments);
        diagnostic(&answer, "tailwind_not_run");
        assert_eq!(answer["safeToChange"], false);
    }

    #[test]
    fn a_merge_removes_what_the_file_puts_first() {
        let project = project_4();
        project.install(&["tailwind-merge@3.7.3"]);
        let uses = "import { cn } from './cn'; import { Button } from './ui';";
        let files = [
            ("cn.js", "import { twMerge } from 'tailwind-merge';\nexport const cn = (...all) => twMerge(all);".to_owned()),
            ("ui/index.js", "export { Button } from './button';".to_owned()),
            (
                "ui/button.jsx",
                "import { cn } from '../cn'; import { cva } from 'class-variance-authority';
                 const looks = cva('px-4', { variants: { size: { tall: 'h-9' } } });
                 export const Button = ({ size, className }) => <button className={cn(looks({ size, className }))} />;"
                    .to_owned(),
            ),
            ("search.jsx", format!("{uses} export const A = () => <Button className='h-8 p-2' />;")),
            ("own.jsx", format!("{uses} export const A = () => <i className={{cn('h-9', 'h-8')}} />;")),
            ("last.jsx", format!("{uses} export const A = ({{ className }}) => <i className={{cn(className, 'h-9')}} />;")),
            ("plain.jsx", "export const A = () => <i className='h-9 h-8' />;".to_owned()),
        ];
        for (name, text) in files {
            project.write(name, text);
        }
        let cases = [
            (Some("search.jsx"), ".h-9.h-8", "height", ".h-8", "merged away", None),
            (Some("search.jsx"), ".px-4.p-2", "padding-left", ".p-2", "merged away", None),
            (Some("ui/button.jsx"), ".h-9.h-8", "height", ".h-8", "merged away", None),
            (Some("own.jsx"), ".h-9.h-8", "height", ".h-8", "merged away", None),
            (Some("last.jsx"), ".h-9.h-8", "height", ".h-9", "merged away", None),
            (Some("plain.jsx"), ".h-9.h-8", "height", ".h-9", "earlier in source order", None),
            (None, ".h-9.h-8", "height", ".h-9", "earlier in source order", Some(".h-8")),
        ];
        let mut server = serve(&project, &[]);
        for (file, selector, property, wins, reason, conditional) in cases {
            let mut arguments = json!({"selector": selector, "properties": [property]});
            if let Some(file) = file {
                arguments["file"] = file.into();
            }
            let answer = server.call("resolve_styles", arguments);
            let outcome = &answer["properties"][property];
            let found = [
                &outcome["winner"]["selector"],
                &outcome["overridden"][0]["reason"],
                &outcome["conditional"][0]["selector"],
            ];
            assert_eq!(
                found.map(Value::as_str),
                [Some(wins), Some(reason), conditional],
                "{answer}"
            );
        }
    }

    mod needs_chromium {
        use std::process::Command;

        use stylescope_testkit::chromium;

        use super::*;

        const CLASSES: &str = "p-2 pt-4 px-1 card bg-brand text-sm leading-9 w-[calc(2px+3px)] border-2 border-t-4 ring-2 shadow-md -mt-1 md:flex hidden";

        /// Prints the CSS that Tailwind builds by itself.
        const BUILD: &str = r#"
            const fs = require("fs"), css = fs.readFileSync("app.css", "utf8"), classes = process.argv[1];
            const tailwind = require("tailwindcss");
            const loadStylesheet = async () => ({ base: ".", content: fs.readFileSync("node_modules/tailwindcss/index.css", "utf8") });
            const config = () => ({ ...require("tailwindcss/loadConfig")(process.cwd() + "/tailwind.config.ts"), content: [{ raw: classes }] });
            const postcss = () => require("module").createRequire(require.resolve("tailwindcss"))("postcss");
            const built = tailwind.compile
              ? tailwind.compile(css, { loadStylesheet }).then((compiler) => compiler.build(classes.split(" ")))
              : postcss()([tailwind(config())]).process(css, { from: "app.css" }).then((result) => result.css);
            built.then(console.log);"#;

        /// The properties that change when the element is given the value that was answered.
        const COMPARE: &str = r#"
            document.head.appendChild(document.createElement("style")).textContent = input.css;
            const element = document.body.appendChild(document.createElement("p"));
            element.className = input.classes;
            return Object.entries(input.values).filter(([property, value]) => {
              element.style = "";
              const built = getComputedStyle(element).getPropertyValue(property);
              element.style.setProperty(property, value);
              return !element.style.length || built !== getComputedStyle(element).getPropertyValue(property);
            });"#;

        #[test]
        fn both_versions_agree_with_their_builds() {
            const PROPERTIES: [&str; 10] = [
                "padding-top",
                "padding-left",
                "padding-bottom",
                "background-color",
                "line-height",
                "width",
                "border-top-width",
                "border-left-width",
                "box-shadow",
                "margin-top",
            ];
            let older = project_3();
            older.write(
                "app.css",
                format!(
                    "@tailwind base;\n@tailwind components;\n@tailwind utilities;\n{}",
                    older.read("card.css")
                ),
            );
            for project in [project_4(), older] {
                let mut node = Command::new("node");
                let built = node
                    .args(["--eval", BUILD, CLASSES])
                    .current_dir(project.root())
                    .output()
                    .unwrap();
                assert!(built.status.success(), "{built:?}");
                let html = format!("<p class='{CLASSES}'>");
                let arguments = json!({"selector": "p", "html": html, "properties": PROPERTIES});
                let answer =
                    serve(&project, &["--max-bytes", "0"]).call("resolve_styles", arguments);
                let won = |name: &str| {
                    (name.to_owned(), value(&answer["properties"][name]["winner"]).into())
                };
                let values: serde_json::Map<_, _> = PROPERTIES.into_iter().map(won).collect();
                let input = json!({"css": String::from_utf8(built.stdout).unwrap(), "classes": CLASSES, "values": values});
                assert_eq!(chromium::evaluate(COMPARE, &input), json!([]));
            }
        }
    }
}
