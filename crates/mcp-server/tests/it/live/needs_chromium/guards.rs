//! What a browser may open, and what it leaves behind.

use std::thread::sleep;
use std::time::Duration;

use serde_json::json;
use stylescope_testkit::{Client, Scratch, Site};

use super::ranking;
use crate::binary::{Ran, command, serve};
use crate::live::assert_fails;

#[test]
fn redirects_and_resources_keep_to_the_allowed_hosts() {
    let project = Scratch::new(&[("a.css", "p { top: 1px }")]);
    let site = Site::of(project.root());
    project.write(
        "index.html",
        format!("<link rel=stylesheet href={}><p>", site.foreign_url("a.css")),
    );
    let mut server = serve(&project, &[]);
    let away = json!({ "selector": "p", "url": site.url("away") });
    assert_fails(
        &server.call("live_resolve", away.clone()),
        "host_not_allowed",
        "--allow-host 0.0.0.0",
    );
    let answer =
        server.call("live_resolve", json!({ "selector": "p", "url": site.url("index.html") }));
    assert_eq!(
        (&answer["properties"], &answer["diagnostics"][0]["code"]),
        (&json!({}), &json!("host_not_allowed"))
    );
    assert!(!site.was_asked("0.0.0.0"));

    let answer = serve(&project, &["--allow-host", "0.0.0.0"]).call("live_resolve", away);
    assert_eq!(ranking(&answer, "top"), ["1px | p | a.css:1"]);
}

#[test]
fn a_file_loads_only_files_that_may_be_read() {
    let outside = Scratch::new(&[("a.css", "p { top: 1px }")]);
    let page =
        format!("<link rel=stylesheet href='file://{}'><p>", outside.path("a.css").display());
    let project = Scratch::new(&[("index.html", &page)]);
    let answer =
        serve(&project, &[]).call("live_resolve", json!({ "selector": "p", "url": "index.html" }));
    assert_eq!(answer["properties"], json!({}));
    assert!(
        answer["diagnostics"][0]["message"].as_str().unwrap().contains("--allow DIR"),
        "{answer}"
    );
}

#[test]
fn a_selector_is_data() {
    let project = Scratch::new(&[("index.html", "<p>")]);
    let site = Site::of(project.root());
    let arguments =
        json!({ "selector": "p'\"`); fetch('/ran'); ('", "url": site.url("index.html") });
    assert_fails(
        &serve(&project, &[]).call("live_resolve", arguments),
        "invalid_selector",
        "selector",
    );
    assert!(!site.was_asked("/ran"));
}

#[test]
fn a_page_that_does_not_load_is_named() {
    let project = Scratch::new(&[("index.html", "<img src=never><p>")]);
    let site = Site::of(project.root());
    let url = site.url("index.html");
    let ran =
        Ran::of(command(&project).args(["live", "p", &url]).env("STYLESCOPE_TIMEOUT_MS", "4000"));
    assert_fails(&ran.json(), "timeout", "STYLESCOPE_TIMEOUT_MS");
    site.close();
    assert_fails(
        &Ran::of(command(&project).args(["live", "p", &url])).json(),
        "page_not_loaded",
        &url,
    );
}

#[cfg(target_os = "linux")]
#[test]
#[expect(clippy::disallowed_methods, reason = "it looks for what is left on the machine")]
fn nothing_is_left_after_a_cancellation_or_a_kill() {
    let eventually = |holds: &dyn Fn() -> bool| {
        (0..600).any(|_| holds() || (sleep(Duration::from_millis(50)), false).1)
    };
    for is_killed in [false, true] {
        let (project, temporary) = (Scratch::new(&[]), Scratch::new(&[]));
        let site = Site::of(project.root());
        let mut server =
            Client::spawn(command(&project).arg("serve").env("TMPDIR", temporary.root()));
        server.initialize("2025-06-18");
        let call = json!({ "name": "live_resolve", "arguments": { "selector": "p", "url": site.url("never") } });
        let id = server.start("tools/call", &call);
        assert!(eventually(&|| site.was_asked("/never")));

        let is_running = || {
            let lines = std::fs::read_dir("/proc")
                .unwrap()
                .flatten()
                .filter_map(|it| std::fs::read(it.path().join("cmdline")).ok());
            lines.into_iter().any(|line| {
                String::from_utf8_lossy(&line).contains(temporary.root().to_str().unwrap())
            })
        };
        assert!(is_running());
        if is_killed {
            let kill = format!("kill -KILL {}", server.id());
            assert!(
                std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success()
            );
        } else {
            server.send(json!({ "jsonrpc": "2.0", "method": "notifications/cancelled", "params": { "requestId": id } }).to_string());
        }
        assert!(eventually(&|| !is_running()));
        assert_eq!(std::fs::read_dir(temporary.root()).unwrap().count(), 0);
    }
}
