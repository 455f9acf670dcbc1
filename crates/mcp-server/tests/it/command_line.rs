//! The command line takes what people type.

use stylescope_testkit::Scratch;

use crate::binary::run;

fn project() -> Scratch {
    Scratch::new(&[
        ("index.html", r#"<!doctype html><link rel="stylesheet" href="a.css">"#),
        (
            "a.css",
            ":root { --hint: #767676; --paper: #fff } .dark { --hint: #fff } .chip, .chip-list { top: 0 }
             body { color: #222; background: #fff }",
        ),
        ("scss/_good.scss", "@mixin good {}"),
        ("scss/deep/bad.scss", "a { @include absent; }"),
        ("empty/notes.txt", ""),
    ])
}

#[test]
fn names_with_dashes_mix_with_flags() {
    let project = project();
    for (line, status, text) in [
        ("contrast --hint --paper", 0, r#""ratio":4.54"#),
        ("--json contrast --hint --paper --theme dark", 1, r#""ratio":1.0"#),
        ("contrast --min-wcag=AAA --hint white --hint black", 1, "2 of 2"),
        ("contrast -- --hint --paper", 0, r#""ratio":4.54"#),
        ("search --paper --limit 1", 0, r#""name":"--paper""#),
        ("contrast --hint --help", 0, "Usage:"),
    ] {
        let ran = run(&project, &line.split(' ').collect::<Vec<_>>());
        assert!(ran.status == status && ran.stdout.contains(text), "{line}: {ran:?}");
    }
}

#[test]
fn what_is_no_element_does_not_pass_as_one() {
    let project = project();
    for (subject, status, text) in [
        ("#ccc", 2, "needs its background"),
        ("white", 2, "needs its background"),
        ("--hint", 2, "needs its background"),
        ("--selector=#ccc", 1, "No rule has the id `#ccc`"),
        ("buton", 1, "`button`"),
        ("chip", 1, "`.chip`"),
        ("chip-list", 1, "`.chip-list`"),
        ("my-card", 0, "passes"),
        ("h2", 0, "passes"),
    ] {
        let ran = run(&project, &["contrast", subject]);
        assert!(
            ran.status == status && (ran.stdout.clone() + &ran.stderr).contains(text),
            "{ran:?}"
        );
    }
    assert!(run(&project, &["resolve", "chip"]).stdout.contains("write `.chip`"));
}

#[test]
fn check_takes_a_folder() {
    let project = project();
    let answer = run(&project, &["check", "scss", "scss/_good.scss"]).json();
    let files = answer["files"].as_array().unwrap().iter();
    let verdicts: Vec<_> =
        files.map(|it| (it["file"].as_str().unwrap(), it["ok"] == true)).collect();
    assert_eq!(verdicts, [("scss/_good.scss", true), ("scss/deep/bad.scss", false)]);
    assert_eq!(run(&project, &["check", "empty"]).json()["error"]["code"], "no_stylesheets");
}
