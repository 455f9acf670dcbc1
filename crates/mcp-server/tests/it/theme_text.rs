//! A theme as a file, which reads back to the same values.

use serde_json::json;
use stylescope_testkit::Scratch;

use crate::binary::serve;

const PALETTE: &str = r#":root { --sky: #7dd3fc; --font: "A #{b}", serif; --lead: 12px/1.5; --half: rgb(0 0 0 / 50%) }
.theme-dusk { --sky: #7dd3fd; --link: var(--sky); --gutter: 12px }"#;

#[test]
fn each_format_reads_back() {
    for (format, file) in
        [("css", "a.css"), ("scss", "a.scss"), ("tailwind", "a.css"), ("dtcg", "a.tokens.json")]
    {
        let source = Scratch::new(&[("a.css", PALETTE)]);
        let answer =
            serve(&source, &[]).call("get_theme", json!({"name": "dusk", "format": format}));
        let copy = Scratch::new(&[(file, answer["text"].as_str().unwrap())]);
        let tokens = serve(&copy, &[])
            .call("list_tokens", json!({"theme": (format == "css").then_some("dusk")}));
        for (name, value) in [
            ("link", "#7dd3fd"),
            ("gutter", "12px"),
            ("lead", "12px/1.5"),
            ("font", "\"A #{b}\", serif"),
        ] {
            let item = tokens["items"]
                .as_array()
                .unwrap()
                .iter()
                .find(|it| it["name"].as_str().unwrap().ends_with(name));
            assert_eq!(item.map(|it| &it["value"]), Some(&json!(value)), "{format}: {answer}");
        }
    }
}

#[test]
fn a_candidate_is_written_with_what_the_contract_still_needs() {
    let project = Scratch::new(&[
        (
            "scripts/theme-contract.json",
            r#"{"required": ["--ink", "--ring"], "optional": ["--glow"]}"#,
        ),
        ("a.css", "[data-theme=day] { --ink: #111; --ring: blue }"),
    ]);
    let asked =
        json!({"name": "sand", "format": "css", "css": "[data-theme=sand] { --ink: #420 }"});
    let answer = serve(&project, &[]).call("get_theme", asked);
    assert_eq!(answer["text"], "[data-theme=\"sand\"] {\n  --ink: #420;\n}\n");
    assert_eq!(answer["missing"], json!(["--ring"]));
}
