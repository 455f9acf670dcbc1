//! `at`: the element at a file and line, and its computed values.

use serde_json::{Value, json};
use stylescope_testkit::Scratch;

use crate::binary::{run, run_readable, serve};

const CSS: &str = ".panel { font-size: 20px; color: navy }
.button { padding-top: 0.5em; width: 10px }
.button.ghost { color: teal }
.button:hover { opacity: 0.5 }
.quiet { opacity: 0.25 }";

const BUTTON: &str = r#"export function Button({ variant = "solid", className, ...rest }) {
  return <span className={`button ${variant} ${className ?? ""}`} {...rest} />;
}"#;

const APP: &str = r#"import { Button } from "./Button";
const Tree = ({ depth }) => <ul className="panel">{depth < history.length && <Tree depth={depth + 1} />}</ul>;
export default function App() {
  return (
    <main className="panel">
      <Button variant="ghost">One</Button>
      <Button style={{ marginTop: 3 }}>Two</Button>
      <p className={location.hash ? "quiet" : ""}>Three</p>
      <Tree depth={0} />
    </main>
  );
}"#;

fn application() -> Scratch {
    Scratch::new(&[
        ("package.json", r#"{"dependencies": {"react": "19", "react-dom": "19"}}"#),
        ("vite.config.js", "export default {};"),
        (
            "index.html",
            r#"<!doctype html><div id="root"></div><script type="module" src="/main.jsx"></script>"#,
        ),
        (
            "main.jsx",
            "import { createRoot } from 'react-dom/client';\nimport './app.css';\nimport App from './App';\ncreateRoot(document.getElementById('root')).render(<App />);",
        ),
        ("app.css", CSS),
        ("Button.jsx", BUTTON),
        ("App.jsx", APP),
        ("Spare.jsx", "export default () => <p className='panel' />;"),
    ])
}

fn resolve(arguments: Value) -> Value {
    serve(&application(), &[]).call("resolve_styles", arguments)
}

#[test]
fn a_use_of_a_component_is_the_element_that_it_renders_there() {
    let answer = resolve(json!({"at": "App.jsx:6", "properties": ["color", "padding-top"]}));
    assert_eq!(answer["element"]["tag"], "span");
    assert_eq!(answer["element"]["classes"], json!(["button", "ghost"]));
    assert_eq!(answer["computed"], json!({"color": "rgb(0, 128, 128)", "padding-top": "10px"}));
    assert!(answer["computedIf"].is_null(), "{answer}");
}

#[test]
fn a_style_attribute_is_edited_in_the_template() {
    let answer = resolve(json!({"at": "App.jsx:7", "properties": ["margin-top", "color"]}));
    assert_eq!(answer["computed"], json!({"margin-top": "3px", "color": "rgb(0, 0, 128)"}));
    assert_eq!(
        answer["properties"]["margin-top"]["winner"]["writtenAt"],
        json!({"file": "App.jsx", "line": 7})
    );
}

#[test]
fn what_is_open_is_conditional_until_it_is_settled() {
    let is_open = |answer: &Value, name: &str| answer["properties"][name]["conditional"].is_array();
    assert!(is_open(&resolve(json!({"at": "App.jsx:8"})), "opacity"));
    assert!(is_open(&resolve(json!({"at": "Button.jsx:2"})), "color"));

    let (props, environment) = (json!({"variant": "ghost"}), json!({"state": ["hover"]}));
    let settled =
        resolve(json!({"at": "Button.jsx:2", "props": props, "environment": environment}));
    assert!(!is_open(&settled, "color") && !is_open(&settled, "opacity"), "{settled}");
    assert_eq!(settled["computed"]["opacity"], "0.5");
}

#[test]
fn a_winner_that_does_nothing_says_why() {
    let answer = resolve(json!({"at": "App.jsx:6", "properties": ["width"]}));
    let cause = answer["properties"]["width"]["winner"]["inactive"].as_str().unwrap();
    assert!(cause.contains("inline") && cause.contains("`display`"), "{cause}");
}

#[test]
fn a_component_that_renders_itself_ends() {
    let answer = resolve(json!({"at": "App.jsx:2", "properties": ["font-size"]}));
    assert_eq!(answer["computed"]["font-size"], "20px", "{answer}");
}

#[test]
fn bad_input_says_what_there_is() {
    for (arguments, advice) in [
        (json!({"at": "App.jsx:1"}), "<ul>"),
        (json!({"at": "Button.jsx:2", "props": {"kind": "ghost"}}), "variant"),
        (json!({"at": "Spare.jsx:1"}), "not_loaded"),
    ] {
        let answer = resolve(arguments).to_string();
        assert!(answer.contains(advice), "{answer}");
    }
}

#[test]
fn the_command_line_takes_a_file_and_line_for_a_selector() {
    let project = application();
    assert_eq!(run(&project, &["resolve", "App.jsx:6:7"]).json()["element"]["tag"], "span");
    let shown = run_readable(&project, &["resolve", "App.jsx:6", "--properties", "color"]).stdout;
    assert!(shown.contains("span") && shown.contains("app.css:3"), "{shown}");
    let contrast = run(&project, &["contrast", "App.jsx:6"]).json();
    assert!((contrast["pairings"][0]["ratio"].as_f64().unwrap() - 4.77).abs() < 0.01, "{contrast}");
}

mod needs_chromium {
    use super::*;
    use crate::applications::VITE_PACKAGES;
    use crate::vouched::check_vite_build;

    #[test]
    fn what_is_vouched_for_is_what_the_build_computes() {
        for fixture in ["apps/react-shop", "apps/vue-board", "apps/svelte-notes"] {
            let project = Scratch::of_fixture(fixture);
            project.install(&VITE_PACKAGES);
            check_vite_build(&project, 75);
        }
    }
}

#[test]
fn the_parts_of_a_drawing_have_their_own_defaults_and_an_ancestor_a_short_name() {
    let page = "<!doctype html><style>.a { color: teal }</style><p class='a b c d e'><svg>\n<title>Map</title>\n<mask width=54></mask></svg></p>";
    let project = Scratch::new(&[("index.html", page)]);
    let mut server = serve(&project, &[]);
    let mut ask = |at: &str, name: &str| {
        server.call("resolve_styles", json!({"at": at, "properties": [name]}))
    };
    assert_eq!(ask("index.html:2", "display")["computed"]["display"], "inline");
    assert_eq!(ask("index.html:3", "width")["computed"]["width"], "54px");
    assert_eq!(
        ask("index.html:3", "color")["properties"]["color"]["winner"]["inheritedFrom"],
        "p.a.b.c.d…"
    );
}

#[test]
fn a_package_with_too_many_parts_doubts_its_own_children_alone() {
    let parts = (0..14).map(|at| {
        format!("const P{at} = (p) => <i><P{0} {{...p}} /><P{0} {{...p}} /></i>;", at + 1)
    });
    let kit = parts.collect::<Vec<_>>().concat()
        + "const P14 = (p) => <b>{p.children}</b>; export const Grid = P0;";
    let project = Scratch::new(&[
        ("package.json", r#"{"dependencies": {"kit": "1", "preact": "10"}}"#),
        ("node_modules/kit/package.json", r#"{"name": "kit", "main": "index.jsx"}"#),
        ("node_modules/kit/index.jsx", &kit),
        ("node_modules/preact/package.json", r#"{"name": "preact"}"#),
        ("node_modules/preact/index.js", ""),
        (
            "index.html",
            "<style>p { top: 1px } u p { top: 2px }</style><script type=module src=main.jsx></script>",
        ),
        (
            "main.jsx",
            "import { render } from 'preact'; import { Grid } from 'kit'; render(<><Grid>\n<p /></Grid>\n<p /></>, document.body);",
        ),
    ]);
    let mut server = serve(&project, &[]);
    let mut is_settled = |at: &str| {
        let answer = server.call("resolve_styles", json!({"at": at, "properties": ["top"]}));
        ["doubt", "conditional"].iter().all(|key| answer["properties"]["top"][key].is_null())
    };
    assert_eq!([is_settled("main.jsx:2"), is_settled("main.jsx:3")], [false, true]);
}

#[test]
fn a_winner_that_a_condition_can_take_away_is_not_vouched_for() {
    let project = application();
    project.write(
        "app.css",
        "[hidden] { display: none } .tight { --gap: 1px; font-size: 9px } b { top: var(--gap, 0px) }",
    );
    project.write(
        "App.jsx",
        "export default () => <main className={window.wide ? '' : 'tight'}>\n<p hidden={!window.open} />\n<b />\n</main>;",
    );
    let mut server = serve(&project, &[]);
    let mut ask = |at: &str, property: &str| {
        server.call("resolve_styles", json!({"at": at, "properties": [property]}))
    };
    for (at, property) in [("App.jsx:2", "display"), ("App.jsx:3", "font-size")] {
        let answer = ask(at, property);
        assert_eq!(answer["properties"][property]["conditional"][0]["value"], "revert", "{answer}");
    }
    let answer = ask("App.jsx:3", "top");
    assert_eq!(
        answer["computedIf"]["top"],
        "`main.tight` has no `--gap` if .tight stops matching."
    );
}
