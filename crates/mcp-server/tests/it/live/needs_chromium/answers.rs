//! What is reported of an element.

use serde_json::json;
use stylescope_testkit::{Scratch, Site};

use super::{brief, ranking};
use crate::binary::serve;

const PAGE: &str = r#"<!doctype html>
<link rel="stylesheet" href="static/css/app.css">
<style>
  .note { top: 1px }
</style>
<main><section class="pane">
  <p class="note" style="top: 2px; left: 3px">Some <a href="/">text</a><input placeholder="a"></p>
<li></section></main>"#;

const CSS: &str = "@layer one, two;
:root { --gap: var(--unit); --unit: 4px; --off: ; }
[data-theme=night] { --unit: 9px }
@layer two { .note { color: red !important; width: 1px } }
@layer one { p { color: blue !important; width: 2px } #no { color: green } }
.note { color: black; width: 300px; width: bogus; left: 1px !important }
.note { margin: var(--off) var(--gap) 0; margin-inline-end: 5px; height: var(--none) }
main { font: 20px serif; opacity: .5; & .note { right: 1px } }
@scope (.pane) { p { bottom: 1px } }
@scope (main) { p { bottom: 2px } }
.note::before { content: 'a'; padding: var(--gap) }
.pane { overflow: hidden; width: 100px; z-index: 3 }
@media (width < 500px) { .note { right: 2px !important } }
.note::first-line { color: teal }
.pane input { position: fixed; left: 500px }
li::marker { color: teal }";

fn project() -> Scratch {
    Scratch::new(&[("index.html", PAGE), ("css/app.css", CSS)])
}

#[test]
fn the_live_cascade_is_the_static_one() {
    let project = project();
    let site = Site::of(project.root());
    let mut server = serve(&project, &[]);
    let environment = json!({ "width": 400, "theme": "night" });
    let live = server.call(
        "live_resolve",
        json!({ "selector": ".note", "url": site.url("index.html"), "environment": environment }),
    );
    assert_eq!(
        ranking(&live, "color"),
        [
            "blue | p | css/app.css:5",
            "red | .note | css/app.css:4 | lower layer",
            "black | .note | css/app.css:6 | not important"
        ]
    );
    assert_eq!(
        ranking(&live, "top"),
        ["2px | element.style | index.html:7", "1px | .note | index.html:4 | inline style"]
    );
    assert_eq!(ranking(&live, "margin-top"), ["9px | .note | css/app.css:7"]);
    assert_eq!(
        live["properties"]["margin-top"]["winner"]["variableChain"].as_array().unwrap().len(),
        3
    );
    assert_eq!(live["properties"]["font"]["winner"]["inheritedFrom"], "main");
    assert_eq!(live["properties"]["font"]["confidence"], "exact");

    let arguments = json!({ "selector": ".note", "html": PAGE, "files": ["css/app.css"], "environment": environment });
    let fixed = server.call("resolve_styles", arguments);
    for property in
        ["color", "width", "height", "right", "bottom", "margin-top", "margin-right", "font"]
    {
        assert_eq!(ranking(&live, property), ranking(&fixed, property), "{property}");
    }

    assert_eq!(live["box"]["width"], 300.0);
    let ancestors = live["ancestors"].as_array().unwrap();
    let causes = ancestors.iter().flat_map(|ancestor| {
        let causes = ancestor["causes"].as_array().unwrap().iter();
        causes.map(|it| {
            format!("{} {} {}", ancestor["element"], it["effect"], brief(&it["declaration"]))
        })
    });
    let clips = r#""section.pane" "clips" hidden | .pane | css/app.css:12"#;
    assert_eq!(
        causes.collect::<Vec<_>>(),
        [clips, clips, r#""main" "stacking context" .5 | main | css/app.css:8"#]
    );
    assert!(live["summary"].as_str().unwrap().contains("past `section.pane`, which clips"));
}

#[test]
fn pseudo_elements_fixed_boxes_and_the_browsers_own_sheet() {
    let project = project();
    project.write("index.html", PAGE.replace("static/", ""));
    let mut server = serve(&project, &[]);
    let mut ask = |selector, property| {
        server.call(
            "live_resolve",
            json!({ "selector": selector, "url": "index.html", "properties": [property] }),
        )
    };

    assert_eq!(
        ranking(&ask(".note:before", "padding-left"), "padding-left"),
        ["4px | .note::before | css/app.css:11"]
    );
    assert_eq!(
        ranking(&ask(".note::first-line", "color"), "color"),
        ["teal | .note::first-line | css/app.css:14"]
    );
    assert_eq!(
        ranking(&ask("li::marker", "color"), "color"),
        ["teal | li::marker | css/app.css:16"]
    );
    assert_eq!(ask("input::placeholder", "color")["error"]["code"], "invalid_selector");
    let pane = &ask("input", "left")["ancestors"][0];
    assert_eq!((pane.get("isExceeded"), &pane["isEscaped"]), (None, &json!(true)));
    let link = ask(".note a", "color");
    assert_eq!(
        (&link["properties"], &link["computed"]),
        (&json!({}), &json!({ "color": "rgb(0, 0, 238)" }))
    );
}

#[test]
fn source_maps_and_scripts() {
    // The second mapping is from column 3 to line 3 of the source.
    let map =
        r#"{"version": 3, "sources": ["../src/a.scss"], "names": [], "mappings": "AAAA,GAEE"}"#;
    let page = "<!doctype html><link rel=stylesheet href=dist/a.css><style>\n.a { left: 1px }</style><p class=a></p><script>
        document.styleSheets[1].cssRules[0].style.left = '2px';
        const sheet = new CSSStyleSheet();
        sheet.insertRule('.a { padding: var(--no, 1px 2px) }');
        document.adoptedStyleSheets = [sheet];
        document.querySelector = alert('ignored');
        </script>";
    let project = Scratch::new(&[
        ("index.html", page),
        ("src/a.scss", ".a {\n\n  color: red;\n}"),
        ("dist/a.css", ".a{color:red}\n/*# sourceMappingURL=a.css.map */"),
        ("dist/a.css.map", map),
    ]);
    let site = Site::of(project.root());
    let arguments = json!({ "selector": ".a", "url": site.url("index.html"), "properties": ["color", "padding-left", "left"] });
    let answer = serve(&project, &[]).call("live_resolve", arguments);
    assert_eq!(ranking(&answer, "color"), ["red | .a | src/a.scss:3"]);
    assert_eq!(ranking(&answer, "padding-left"), ["2px | .a | (set by a script):1"]);
    assert_eq!(ranking(&answer, "left"), ["2px | .a | index.html:2"]);
}
