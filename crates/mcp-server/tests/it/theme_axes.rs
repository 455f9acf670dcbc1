//! Themes with axes, the page's own, and contrast in all of them. The values are Chromium's.

use serde_json::{Value, json};
use stylescope_testkit::Scratch;

use crate::binary::serve;

const PALETTES: &str = r#"[data-theme="sea"] { --note: #fff; --note-foreground: #222 }
[data-theme="sea"].dark { --note: #111; --note-foreground: #333 }
[data-theme="sand"] { --note: #ffe; --note-foreground: #321 }
[data-theme="sand"].dark { --note: #210; --note-foreground: #fed }
:root { --text: var(--note-foreground) }
.note { color: var(--text); background-color: var(--note) }"#;

fn page(root: &str, css: &str) -> Scratch {
    let html = format!("<html {root}><link rel=stylesheet href=a.css><p class=note>a</p></html>");
    Scratch::new(&[("index.html", &html), ("a.css", css)])
}

fn names(css: &str) -> Vec<Value> {
    let themes = serve(&page("", css), &[]).call("list_themes", json!({}));
    themes["items"].as_array().unwrap().iter().map(|it| it["name"].clone()).collect()
}

/// Each pairing below AA, as its label, theme, condition and ratio.
fn failing(report: &Value) -> Vec<String> {
    let pairings = report["pairings"].as_array().unwrap().iter().filter(|it| it["pass"] == false);
    let row = |it: &Value| {
        let words = ["label", "theme", "when"].into_iter().filter_map(|key| it[key].as_str());
        format!("{} {:.2}", words.collect::<Vec<_>>().join(" "), it["ratio"].as_f64().unwrap())
    };
    pairings.map(row).collect()
}

#[test]
fn the_page_chooses_the_default_and_a_theme_replaces_it_on_its_axis() {
    let project = page("data-theme=sea", PALETTES);
    let mut server = serve(&project, &[]);
    for (theme, value) in [
        (None, "#222"),
        (Some("dark"), "#333"),
        (Some("sand"), "#321"),
        (Some("sand+dark"), "#fed"),
    ] {
        assert_eq!(
            server.call("get_token", json!({"name": "--text", "theme": theme}))["value"],
            value
        );
        let asked =
            json!({"selector": ".note", "properties": ["color"], "environment": {"theme": theme}});
        assert_eq!(
            server.call("resolve_styles", asked)["properties"]["color"]["winner"]["resolvedValue"],
            value
        );
    }
    assert_eq!(server.call("validate_theme", json!({}))["ok"], true);
    assert_eq!(
        server.call("list_tokens", json!({"theme": "sea+sand"}))["error"]["code"],
        "invalid_argument"
    );
    assert_eq!(
        server.call("list_tokens", json!({"theme": "sand+drak"}))["error"]["suggestions"],
        json!(["dark"])
    );
}

#[test]
fn every_theme_covers_the_combinations_and_nothing_unset_is_measured() {
    let project = page("", PALETTES);
    let mut server = serve(&project, &[]);
    let report = server.call("check_contrast", json!({"selector": ".note", "theme": "*"}));
    assert_eq!(
        (failing(&report), &report["diagnostics"]),
        (vec![".note sea+dark 1.49".to_owned()], &Value::Null)
    );
    let bare = server.call("check_contrast", json!({"selector": ".note"}));
    assert_eq!(
        (&bare["pairings"], &bare["diagnostics"][0]["code"]),
        (&json!([]), &json!("unknown_contrast"))
    );
    let diff =
        server.call("diff_theme", json!({"files": {"a.css": PALETTES.replace("#fed", "#fec")}}));
    assert_eq!(diff["diff"]["tokens"][0]["theme"], "sand+dark");
}

#[test]
fn a_page_that_starts_dark_has_a_light_theme() {
    let project = page("class=dark", ":root { --ink: red } .dark { --ink: blue }");
    let token = serve(&project, &[]).call("get_token", json!({"name": "--ink"}));
    assert_eq!(
        (&token["value"], &token["themeValues"]),
        (&json!("blue"), &json!({"dark": "blue", "light": "red"}))
    );
}

#[test]
fn a_theme_is_known_by_what_it_sets() {
    let root = ":root { --ink: #111; --paper: #fff }";
    for (css, themes) in [
        (":root:where(.kit-theme-mist) { --ink: #ccc }", &["mist"][..]),
        (".cds--g100 { --ink: #eee; --paper: #000; color: var(--ink) }", &["cds--g100"]),
        ("[data-density=compact] { --ink: #000 }", &["compact"]),
        (".theme-toggle svg { height: 1rem } .theme-icon { --size: 1px; display: block }", &[]),
        (".alert { --ink: red; --paper: pink } .alert { padding: 1px }", &[]),
        (".card { --card-ink: red; --card-paper: pink }", &[]),
    ] {
        assert_eq!(names(&format!("{root} {css}")), themes, "{css}");
    }
}

#[test]
fn axes_that_do_not_meet_are_not_multiplied() {
    let axis = |name: usize| {
        (0..9)
            .map(|at| format!("[data-a{name}=v{name}{at}] {{ --s{name}: {at}px }}"))
            .collect::<Vec<_>>()
            .concat()
    };
    let css = format!(
        ":root {{ --s0: 0px; --s1: 0px; --s2: 0px; --on-a: #000; --a: #fff }} {}",
        [0, 1, 2].map(axis).concat()
    );
    assert_eq!(
        serve(&page("", &css), &[]).call("check_contrast", json!({"theme": "*"}))["ok"],
        true
    );
}

#[test]
fn the_dark_side_of_a_palette_is_a_combination() {
    let css = ":root { --a: #fff; --on-a: #000 } [data-theme=dark] { --a: #000; --on-a: #fff }
:root[data-theme=fern] { color-scheme: light dark; --a: light-dark(#fff, #111); --on-a: light-dark(#000, #222) }";
    let report = serve(&page("", css), &[]).call("check_contrast", json!({"theme": "*"}));
    assert_eq!(failing(&report), ["--on-a on --a fern+dark 1.19"]);
}

#[test]
fn contrast_is_what_a_person_sees() {
    let project = page("", ".wide { color: #111; background: #fff } @media (min-width: 600px) { .wide { color: #ddd } }
.wide:disabled { color: #999; background: #eee }
.cta { position: relative; z-index: 0; color: #fff }
.cta::before { content: ''; position: absolute; inset: 0; z-index: -1; background: #000 }
.link { position: relative } .link::after { content: ''; position: absolute; inset: auto 0 0; height: 1px; background: #000 }
.axis { fill: #ddd }");
    let mut server = serve(&project, &[]);
    assert_eq!(
        failing(&server.call("check_contrast", json!({}))),
        [".wide @media (min-width: 600px) 1.36"]
    );
    for (selector, ratio) in [(".cta", "21.00"), (".link", "21.00"), ("text.axis", "1.36")] {
        let report = server.call("check_contrast", json!({"selector": selector}));
        assert_eq!(
            format!("{:.2}", report["pairings"][0]["ratio"].as_f64().unwrap()),
            ratio,
            "{selector}"
        );
    }
}

#[test]
fn declared_pairs_and_sass_variables_that_hold_a_var_are_measured() {
    let project = Scratch::new(&[
        ("stylescope.toml", "[contrast]\npairs = [[\"$hint\", \"--panel\"]]"),
        (
            "a.scss",
            "$hint: var(--hint, red); :root { --hint: #4b5563; --panel: #fff } .dark { --panel: #0f172a }",
        ),
    ]);
    let report = serve(&project, &[]).call("check_contrast", json!({"theme": "*"}));
    assert_eq!(failing(&report), ["$hint on --panel dark 2.36"]);
}

#[test]
fn a_style_element_in_the_markup_takes_part() {
    let project = page("", "p { color: red }");
    let asked = json!({"selector": "p", "properties": ["color"], "html": "<style>\np { color: blue }</style><p>"});
    let color = &serve(&project, &[]).call("resolve_styles", asked)["properties"]["color"];
    assert_eq!(
        (&color["winner"]["value"], &color["winner"]["source"]["line"]),
        (&json!("blue"), &json!(2))
    );
    assert_eq!(color["confidence"], "certain");
}
