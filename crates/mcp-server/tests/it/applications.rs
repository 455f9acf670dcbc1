//! Whole applications: the entry, scoped styles, the component graph and `find_usages`.

use serde_json::{Value, json};
use stylescope_testkit::Scratch;

use crate::binary::{run, serve};

/// What builds the fixture applications.
pub(crate) const VITE_PACKAGES: [&str; 9] = [
    "@sveltejs/vite-plugin-svelte@7.4.0",
    "@vitejs/plugin-react@6.4.0",
    "@vitejs/plugin-vue@6.1.2",
    "react@19.3.1",
    "react-dom@19.3.1",
    "sass@1.109.0",
    "svelte@5.63.0",
    "vite@8.4.5",
    "vue@3.5.48",
];

pub(crate) fn places(list: &Value) -> Vec<String> {
    let place = |it: &Value| format!("{}:{}", it["file"].as_str().unwrap(), it["line"]);
    list.as_array().unwrap().iter().map(place).collect()
}

fn angular_project() -> Scratch {
    let build = r#"{"options": {"browser": "src/main.ts", "styles": ["src/styles.css"]}}"#;
    Scratch::new(&[
        (
            "angular.json",
            &format!(r#"{{"projects": {{"web": {{"architect": {{"build": {build}}}}}}}}}"#),
        ),
        ("src/styles.css", "p.note { color: gray; top: 1px }"),
        ("src/main.ts", "import './card'; import './menu';"),
        (
            "src/menu.ts",
            "@Component({ selector: 'app-menu', template: '', styles: '.note { color: red }' }) class Menu {}",
        ),
        (
            "src/card.ts",
            "@Component({ selector: 'app-card', templateUrl: './card.html', styleUrl: './card.scss' }) class Card {}",
        ),
        ("src/card.html", "<section class='body'><p class='note'></p></section>"),
        (
            "src/card.scss",
            ":host { display: grid }\n.note { color: teal }\n.body .note { top: 2px }",
        ),
    ])
}

#[test]
fn angular_styles_stay_in_their_component() {
    let project = angular_project();
    let mut server = serve(&project, &[]);
    for (arguments, property, value) in [
        (json!({"selector": "p.note"}), "color", "gray"),
        (json!({"selector": "p.note", "file": "src/card.html"}), "color", "teal"),
        (
            json!({"selector": "p.note", "file": "src/card.ts", "projectRoot": "src"}),
            "color",
            "teal",
        ),
        (json!({"selector": "p.note", "file": "src/card.ts"}), "top", "1px"),
        (
            json!({"selector": "p.note", "file": "src/card.ts", "componentFiles": ["src/card.ts"]}),
            "top",
            "2px",
        ),
        (json!({"selector": "app-card", "file": "src/card.ts"}), "display", "grid"),
    ] {
        let answer = server.call("resolve_styles", arguments.clone());
        assert_eq!(
            answer["properties"][property]["winner"]["value"], value,
            "{arguments}: {answer}"
        );
    }
}

#[test]
fn the_manifest_names_the_entry_and_each_scope() {
    let manifest = run(&angular_project(), &["manifest"]).json();
    assert_eq!(manifest["query"]["application"], "src/main.ts (Angular)");
    assert!(manifest["sheets"][1]["scope"].to_string().contains("src/card.ts"), "{manifest}");
}

#[test]
fn among_several_applications_the_file_chooses() {
    let project = Scratch::new(&[
        ("a/index.html", "<style>p { color: red }</style>"),
        ("b/index.html", "<link rel=stylesheet href=b.css>"),
        ("b/b.css", "p { color: blue }"),
    ]);
    let mut server = serve(&project, &[]);
    let summary = server.call("resolve_styles", json!({"selector": "p"}))["summary"].to_string();
    assert!(
        summary.contains("several") && summary.contains("`a/index.html`, `b/index.html`"),
        "{summary}"
    );

    let answer = server.call("resolve_styles", json!({"selector": "p", "file": "a/index.html"}));
    assert_eq!(answer["properties"]["color"]["winner"]["value"], "red");
    let failure = server.call("resolve_styles", json!({"selector": "p", "entry": "b/indx.html"}));
    assert_eq!(failure["error"]["suggestions"][0], "b/index.html");
}

#[track_caller]
fn check_color(files: &[(&str, &str)], cases: &[(&str, &str)]) {
    let project = Scratch::new(files);
    let mut server = serve(&project, &[]);
    for (file, color) in cases {
        let answer = server.call("resolve_styles", json!({"selector": "p", "file": file}));
        assert_eq!(answer["properties"]["color"]["winner"]["value"], *color, "{file}: {answer}");
        assert!(answer["diagnostics"].is_null(), "{file}: {answer}");
    }
}

#[test]
fn a_file_has_the_sheets_of_the_route_or_page_that_loads_it() {
    check_color(
        &[
            ("next.config.js", ""),
            ("app/(shop)/layout.js", "import './shop.css'"),
            ("app/(shop)/shop.css", "p { color: red }"),
            ("app/(shop)/page.js", "import '../../Price'"),
            ("app/(shop)/sale/page.js", "import './sale.css'"),
            ("app/(shop)/sale/sale.css", "p { color: gold }"),
            ("app/(till)/layout.js", "import './till.css'; import '../../Drawer'"),
            ("app/(till)/till.css", "p { color: blue }"),
            ("Price.js", ""),
            ("Drawer.js", ""),
        ],
        &[
            ("app/(shop)/page.js", "red"),
            ("app/(shop)/sale/page.js", "gold"),
            ("Drawer.js", "blue"),
        ],
    );
    check_color(
        &[
            ("astro.config.mjs", ""),
            ("src/pages/index.astro", "<style is:global>p { color: red !important }</style>"),
            ("src/pages/post.astro", "---\nimport Post from '../Post.astro';\n---\n<Post />"),
            ("src/Post.astro", "<p /><style>p { color: blue }</style>"),
        ],
        &[("src/Post.astro", "blue")],
    );
    check_color(
        &[
            ("apps/a/index.html", "<style>p { color: red }</style>"),
            (
                "apps/b/index.html",
                "<style>p { color: blue }</style><script src=../../ui/note.js></script>",
            ),
            ("ui/note.js", ""),
        ],
        &[("ui/note.js", "blue")],
    );
}

#[test]
fn a_generated_site_has_the_sheets_that_its_templates_do_not_name() {
    check_color(
        &[
            ("_config.yml", ""),
            ("_sass/_base.scss", "p { color: teal }"),
            ("assets/site.scss", "---\n---\n@use 'base';"),
            ("index.html", "---\nlayout: home\n---\n<style>p { top: 0 }</style>"),
        ],
        &[("index.html", "teal")],
    );
    check_color(
        &[("index.html", "<style>p { color: teal }</style>"), ("note.haml", "p { color: red }")],
        &[("note.haml", "teal")],
    );
}

#[test]
fn a_library_uses_the_variable_that_the_project_sets() {
    for entry in ["$ink: red;\n@import 'kit';", "@use 'kit' with ($ink: red);"] {
        let project = Scratch::new(&[
            ("site.scss", entry),
            ("node_modules/kit/package.json", r#"{"name": "kit", "sass": "index.scss"}"#),
            ("node_modules/kit/index.scss", "$ink: blue !default;\np { color: $ink }"),
        ]);
        let uses = places(&run(&project, &["usages", "$ink"]).json()["items"]);
        assert_eq!(uses.last().unwrap(), "node_modules/kit/index.scss:2", "{entry}");
    }
}

#[test]
fn a_vue_root_may_have_its_parents_mark() {
    let project = Scratch::of_fixture("apps/vue-board");
    project.write(
        "src/Board.vue",
        project.read("src/Board.vue") + "<style scoped>.row { top: 0 }</style>",
    );
    let answer = serve(&project, &[])
        .call("resolve_styles", json!({"selector": ".row", "file": "src/TrainRow.vue"}));
    assert_eq!(answer["properties"]["top"]["confidence"], "possible", "{answer}");
}

#[test]
fn usages_are_found_in_sheets_scripts_and_tokens() {
    let project = Scratch::of_fixture("apps/react-shop");
    project.write("ink.tokens.json", "{\"ink\": {\"$type\": \"color\",\n\"dark\": {\"$value\": \"#111\"},\n\"text\": {\"$value\": \"{ink.dark}\"}}}");
    project.write("src/styles/sizes.scss", "@each $size in s, l {\n  .pot-#{$size} { top: 0 }\n}");
    project.write("src/main.tsx", project.read("src/main.tsx") + "import '@styles/sizes.scss';");
    let mut server = serve(&project, &[]);
    let cases: [(&str, &[&str], &[&str]); 5] = [
        (".variety", &[], &["src/packet.tsx:5", "src/styles/shop.scss:23"]),
        (".pot-l", &["src/styles/sizes.scss:2"], &[]),
        ("--price", &["src/styles/shop.scss:2"], &["src/styles/shop.scss:16"]),
        ("$soil", &["src/styles/_palette.scss:2"], &["src/styles/shop.scss:11"]),
        ("ink.dark", &["ink.tokens.json:2"], &["ink.tokens.json:3"]),
    ];
    for (name, definitions, uses) in cases {
        let answer = server.call("find_usages", json!({"name": name}));
        assert_eq!(places(&answer["definitions"]), definitions, "{answer}");
        assert_eq!(places(&answer["items"]), uses, "{answer}");
    }

    let page = run(&project, &["usages", ".variety", "--limit", "1"]).json();
    assert_eq!((&page["total"], &page["nextOffset"]), (&json!(2), &json!(1)));
    assert_eq!(page["items"][0]["text"], r#"<h2 className="variety">{name}</h2>"#);
    assert_eq!(
        server.call("find_usages", json!({"name": ".varity"}))["error"]["suggestions"][0],
        ".variety"
    );
}

#[test]
fn a_limit_keeps_hundreds_of_definitions_from_an_answer() {
    let project = Scratch::new(&[("a.css", &".root { top: 0 }\n".repeat(250))]);
    let count = |flags: &[&str]| {
        let answer = run(&project, &[&["usages", ".root"], flags].concat()).json();
        (answer["definitions"].as_array().unwrap().len(), answer["definitionsTotal"].as_u64())
    };
    assert_eq!([count(&["--limit", "1"]), count(&[])], [(200, Some(250)), (250, None)]);
}

mod needs_node {
    mod needs_chromium {
        use std::process::Command;

        use serde_json::{Value, json};
        use stylescope_testkit::{Scratch, chromium};

        use crate::applications::VITE_PACKAGES;
        use crate::binary::serve;

        /// Gives, for each case, the value that the page computes and the one that ours computes to.
        const COMPARE: &str = "
            const frame = document.body.appendChild(document.createElement('iframe'));
            await new Promise((loaded) => Object.assign(frame, { onload: loaded, src: input.page }));
            const find = (id) => frame.contentDocument.getElementById(id);
            for (let tries = 0; tries < 2000 && !input.cases.every(({ id }) => find(id)); tries++) {
              await new Promise((done) => setTimeout(done, 20));
            }
            return input.cases.map(({ id, property, value }) => {
              const read = () => frame.contentWindow.getComputedStyle(find(id)).getPropertyValue(property);
              const built = read();
              find(id).style.setProperty(property, value, 'important');
              const ours = read();
              find(id).style.removeProperty(property);
              return [built, ours];
            });";

        /// Each case is an element's id, its selector, the file that writes it, and some properties.
        fn check(fixture: &str, components: &[&str], cases: &[(&str, &str, &str, &[&str])]) {
            let project = Scratch::of_fixture(fixture);
            project.install(&VITE_PACKAGES);
            let mut server = serve(&project, &[]);
            let mut asked = Vec::new();
            for (id, selector, file, properties) in cases {
                let arguments =
                    json!({"selector": selector, "file": file, "componentFiles": components});
                let answer = server.call("resolve_styles", arguments);
                assert!(answer["diagnostics"].is_null(), "{answer}");
                for property in *properties {
                    let winner = &answer["properties"][property]["winner"];
                    let value = winner.get("resolvedValue").unwrap_or(&winner["value"]);
                    assert!(value.is_string(), "{selector} has no {property}: {answer}");
                    asked.push(json!({"id": id, "property": property, "value": value}));
                }
            }

            let vite = ["node_modules/vite/bin/vite.js", "build", "--base", "./"];
            let built =
                Command::new("node").args(vite).current_dir(project.root()).output().unwrap();
            assert!(built.status.success(), "{}", String::from_utf8_lossy(&built.stderr));
            let page = format!("file://{}", project.path("dist/index.html").display());
            let seen = chromium::evaluate(COMPARE, &json!({"page": page, "cases": asked}));
            let seen: Vec<[Value; 2]> = serde_json::from_value(seen).unwrap();
            assert_eq!(seen.len(), asked.len());
            for (case, [built, ours]) in asked.iter().zip(seen) {
                assert_eq!(ours, built, "{case}");
            }
        }

        #[test]
        fn react_agrees_with_its_build() {
            check(
                "apps/react-shop",
                &["src/shop.tsx", "src/shelf.tsx", "src/packet.tsx"],
                &[
                    ("shelf", ".shelf", "src/shelf.tsx", &["padding-top", "padding-left"]),
                    ("packet", ".packet", "src/packet.tsx", &["margin-top", "padding-left"]),
                    ("price", ".price", "src/packet.tsx", &["color", "font-weight", "margin-top"]),
                    ("sum", ".sum", "src/basket.tsx", &["color", "font-weight"]),
                ],
            );
        }

        #[test]
        fn vue_agrees_with_its_build() {
            check(
                "apps/vue-board",
                &["src/Board.vue", "src/TrainRow.vue"],
                &[
                    ("due", "time.due", "src/TrainRow.vue", &["color", "font-size", "font-weight"]),
                    ("train", ".train", "src/Board.vue", &["color"]),
                    ("notice", ".notice", "src/Board.vue", &["font-size"]),
                ],
            );
        }

        #[test]
        fn svelte_agrees_with_its_build() {
            check(
                "apps/svelte-notes",
                &["src/Desk.svelte", "src/Note.svelte"],
                &[
                    ("desk", ".desk", "src/Desk.svelte", &["color", "padding-top"]),
                    ("line", "p.line", "src/Note.svelte", &["color", "font-size"]),
                ],
            );
        }
    }
}

#[test]
fn a_mixins_line_defines_no_class_that_includes_it() {
    let project = Scratch::new(&[
        ("_clear.scss", "@mixin clear {\n  &::after { content: '' }\n}"),
        ("a.scss", "@use 'clear';\n.pane { top: 0; @include clear.clear; }"),
    ]);
    assert_eq!(places(&run(&project, &["usages", ".pane"]).json()["definitions"]), ["a.scss:2"]);
}
