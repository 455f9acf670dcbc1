//! `live_resolve`.

mod needs_chromium;

use serde_json::{Value, json};
use stylescope_testkit::{Scratch, Site};

use crate::binary::{Ran, command, serve};

#[track_caller]
fn assert_fails(answer: &Value, code: &str, advice: &str) {
    assert_eq!(answer["error"]["code"], code, "{answer}");
    assert!(answer["error"]["message"].as_str().unwrap().contains(advice), "{answer}");
}

#[test]
fn bad_arguments_fail_before_a_browser_starts() {
    let (project, outside) =
        (Scratch::new(&[("index.html", "")]), Scratch::new(&[("index.html", "")]));
    let site = Site::of(project.root());
    let mut server = serve(&project, &[]);
    let outside = format!("file://{}", outside.path("index.html").display());
    let failure = server.call("live_resolve", json!({ "selector": "p", "url": outside }));
    assert!(failure["error"]["message"].as_str().unwrap().contains("--allow DIR"), "{failure}");

    for (mut arguments, code, advice) in [
        (json!({}), "invalid_argument", "`url`"),
        (json!({ "url": "index.html", "port": site.port }), "invalid_argument", "only one"),
        (json!({ "url": "localhost:5173" }), "invalid_argument", "http://"),
        (
            json!({ "url": "index.html", "environment": { "width": 0 } }),
            "invalid_argument",
            "`width`",
        ),
        (json!({ "url": "index.html", "properties": ["colour"] }), "unknown_property", "color"),
        (json!({ "url": site.foreign_url("") }), "host_not_allowed", "--allow-host 0.0.0.0"),
        (json!({ "port": site.port }), "connection_failed", "no debugger"),
    ] {
        arguments["selector"] = "p".into();
        assert_fails(&server.call("live_resolve", arguments), code, advice);
    }
    let port = site.close();
    let answer = server.call("live_resolve", json!({ "selector": "p", "port": port }));
    assert_fails(&answer, "connection_failed", &format!("--remote-debugging-port={port}"));
}

#[test]
fn a_browser_that_is_missing_or_broken_is_named() {
    let project = Scratch::new(&[("index.html", "")]);
    for (program, code) in [("no-such-browser", "browser_not_found"), ("false", "browser_failed")] {
        let ran =
            Ran::of(command(&project).args(["live", "p", "index.html"]).env("CHROMIUM", program));
        assert_fails(&ran.json(), code, "CHROMIUM");
    }
}
