//! `stylescope lint`: git, the exit status and the formats.

use serde_json::json;
use stylescope_testkit::Scratch;

use crate::binary::{Ran, command, run, serve};
use crate::token_edits::git;

pub(crate) const PAGE: &str =
    "<!doctype html><link rel=stylesheet href=app.css>\n<p class=note>Hello</p>";
pub(crate) const SHEET: &str = ":root { --gap: 4px }\n.note { margin-top: var(--gap) }\n";

/// A repository whose one commit has a page in `web`.
pub(crate) fn repository() -> Scratch {
    let project = Scratch::new(&[("web/index.html", PAGE), ("web/app.css", SHEET)]);
    for arguments in ["init --initial-branch main", "add .", "commit --message First"] {
        git(project.root(), arguments);
    }
    project
}

fn lint_in(project: &Scratch, folder: &str, arguments: &[&str]) -> Ran {
    Ran::of(command(project).current_dir(project.path(folder)).arg("lint").args(arguments))
}

#[test]
fn a_change_is_checked_below_the_top_of_a_worktree() {
    let project = repository();
    git(project.root(), "worktree add tree");
    project.write("tree/web/app.css", SHEET.replace("4px", "8px") + ".note { colr: red }");

    let ran = lint_in(&project, "tree/web", &["--against", "main"]);
    let answer = ran.json();
    assert_eq!((ran.status, &answer["counts"]["error"]), (1, &json!(1)), "{answer}");
    let cause = json!({"file": "app.css", "line": 1});
    let change = json!({"property": "margin-top", "before": "4px", "after": "8px", "cause": cause});
    assert_eq!(
        answer["restyled"],
        json!([{"file": "index.html", "line": 2, "column": 1, "element": "<p>", "changes": [change]}])
    );

    let github = lint_in(&project, "tree/web", &["--against", "main", "--format", "github"]);
    assert!(github.stdout.starts_with("::error file=web/app.css,line=3,"), "{github:?}");
    let sarif = lint_in(&project, "tree/web", &["--format", "sarif"]).json();
    let result = &sarif["runs"][0]["results"][0];
    assert_eq!(result["ruleId"], "dropped_declaration");
    assert_eq!(
        result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"],
        "web/app.css"
    );
}

#[test]
fn a_ref_that_cannot_be_read_says_what_to_do() {
    let message = |ran: Ran| ran.json()["error"]["message"].as_str().unwrap().to_owned();
    let unknown = message(run(&repository(), &["lint", "--against", "trunk"]));
    assert!(unknown.contains("`trunk`"), "{unknown}");
    let outside = message(run(&Scratch::new(&[("a.css", "")]), &["lint", "--against", "main"]));
    assert!(outside.contains("git repository"), "{outside}");

    let project = repository();
    git(project.root(), "commit --allow-empty --message Second");
    git(project.root(), &format!("clone --depth 1 file://{} clone", project.root().display()));
    let shallow = message(lint_in(&project, "clone", &["--against", "HEAD~1"]));
    assert!(shallow.contains("git fetch"), "{shallow}");
}

#[test]
fn fail_on_moves_the_status_and_not_the_verdict() {
    let project = Scratch::new(&[
        ("index.html", PAGE),
        ("app.css", ".note { color: #aaa; background: #fff }"),
    ]);
    assert_eq!(run(&project, &["lint"]).status, 0);
    let strict = run(&project, &["lint", "--fail-on", "warning"]);
    assert_eq!((strict.status, &strict.json()["ok"]), (1, &json!(true)));
}

#[test]
fn source_stays_text_in_every_format() {
    let css = ".note { color: \"<script>alert(1)</script>|\\a::error::x\" }";
    let project = Scratch::new(&[("index.html", PAGE), ("app.css", css)]);
    for format in ["html", "markdown"] {
        let ran = run(&project, &["lint", "--format", format]);
        assert_eq!(ran.status, 1);
        assert!(ran.stdout.contains("alert(1)") && !ran.stdout.contains("<script>"), "{ran:?}");
    }
    let github = run(&project, &["lint", "--format", "github"]).stdout;
    assert_eq!(github.lines().filter(|line| line.starts_with("::")).count(), 1, "{github}");
}

#[test]
fn a_candidate_is_checked_and_not_saved() {
    let project = Scratch::new(&[("index.html", PAGE), ("app.css", SHEET)]);
    let files = json!({"app.css": SHEET.replacen("--gap", "--space", 1)});
    let answer = serve(&project, &[]).call("check_styles", json!({"files": files}));
    assert_eq!(answer["ok"], false);
    assert_eq!(answer["findings"][0]["code"], "undefined_variable", "{answer}");
    assert_eq!(project.read("app.css"), SHEET);
}

#[test]
fn a_component_that_the_entry_only_exports_is_restyled() {
    let component = |name: &str| {
        format!(
            "import s from './{name}.module.css';\nexport const {name} = () => <p className={{s.root}} />;"
        )
    };
    let project = Scratch::new(&[
        ("index.html", "<script type=module src=main.js></script>"),
        ("main.js", "export * as kit from './kit.js';"),
        ("kit.js", "export * from './Card.jsx'; export * from './Tag.jsx';"),
        ("Card.jsx", &component("Card")),
        ("Card.module.css", ".root { top: 1px }"),
        ("Tag.jsx", &component("Tag")),
        ("Tag.module.css", ".root { top: 1px } .root.wide { top: 3px }"),
    ]);
    let mut server = serve(&project, &[]);
    let check =
        server.call("check_styles", json!({"files": {"Card.module.css": ".root { top: 2px }"}}));
    assert_eq!(crate::applications::places(&check["restyled"]), ["Card.jsx:2"], "{check}");

    // Another module's class of the same name is not this element's.
    let card = server.call("resolve_styles", json!({"at": "Card.jsx:2"}));
    assert!(card["related"].is_null(), "{card}");
}

#[test]
fn a_variable_that_something_else_may_set_is_no_error() {
    let font = "import { Inter } from 'next/font/google'; export const inter = Inter({ variable: '--font-inter' });";
    for (css, other) in [
        (":root { --sans: var(--font-inter) }", ("src/font.config.js", font)),
        (
            ":root { --sans: var(--font-inter) }",
            ("src/main.js", "document.head.append(document.createElement('style'));"),
        ),
        ("@theme inline {\n--sans: var(--sans);\n}\n.dark { --sans: serif }", ("src/main.js", "")),
    ] {
        let page = format!("{PAGE}<script type=module src={}></script>", other.0);
        let project = Scratch::new(&[("index.html", &page), ("app.css", css), other]);
        let answer = run(&project, &["lint"]).json();
        assert_eq!(answer["counts"]["error"], 0, "{css}: {answer}");
    }
}

#[test]
fn a_raw_string_keeps_its_backslashes() {
    let script = r"export const Note = () => <p className={String.raw`a\_b`} />;";
    let project = Scratch::new(&[("a.css", "p { top: 0 }"), ("Note.jsx", script)]);
    let answer = run(&project, &["resolve", "Note.jsx:1"]).json();
    assert_eq!(answer["element"]["classes"], json!([r"a\_b"]), "{answer}");
}

#[test]
fn the_cause_of_a_change_under_a_condition_is_the_variable() {
    let sheet = ":root { --gap: 4px }\n.note:hover { margin-top: var(--gap) }";
    let project = Scratch::new(&[("index.html", PAGE), ("app.css", sheet)]);
    let files = json!({"app.css": sheet.replace("4px", "8px")});
    let check = serve(&project, &[]).call("check_styles", json!({"files": files}));
    assert_eq!(check["restyled"][0]["changes"][0]["cause"]["line"], 1, "{check}");
}
