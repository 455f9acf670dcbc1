//! Tabs of a browser that is already running.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

use serde_json::json;
use stylescope_testkit::{Scratch, Site, chromium};

use super::ranking;
use crate::binary::serve;
use crate::live::assert_fails;

struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

#[test]
fn an_open_tab_is_read_as_it_is() {
    let page = "<style>p { top: 1px }</style><p><script>document.querySelector('p').style.top = '2px'; fetch('ready')</script>";
    let (project, profile) = (Scratch::new(&[("index.html", page)]), Scratch::new(&[]));
    let site = Site::of(project.root());
    let mut command = Command::new(chromium::find().expect(chromium::INSTALL_HINT));
    command.args(["--headless", "--no-sandbox", "--disable-gpu", "--remote-debugging-port=0"]);
    command.args([
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
    ]);
    command.arg("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
    command
        .arg(format!("--user-data-dir={}", profile.root().display()))
        .arg(site.url("index.html"));
    let mut browser =
        Running(command.env("TMPDIR", profile.root()).stderr(Stdio::piped()).spawn().unwrap());
    let mut log = BufReader::new(browser.0.stderr.take().unwrap()).lines().map_while(Result::ok);
    let port: u16 = log
        .find_map(|line| line.split_once("ws://127.0.0.1:")?.1.split('/').next()?.parse().ok())
        .unwrap();
    for _ in (0..600).take_while(|_| !site.was_asked("/ready")) {
        sleep(Duration::from_millis(50));
    }
    // A reload would now find no element.
    project.write("index.html", "<style>p { top: 1px }</style>");

    let mut server = serve(&project, &[]);
    let arguments = json!({ "selector": "p", "port": port, "tabUrl": "index", "environment": { "width": 300 } });
    let answer = server.call("live_resolve", arguments);
    assert_eq!(
        ranking(&answer, "top"),
        ["2px | element.style | (set by a script):1", "1px | p | index.html:1 | inline style"]
    );
    assert_eq!(answer["diagnostics"][0]["code"], "environment_ignored");
    assert_fails(
        &server.call("live_resolve", json!({ "selector": "p", "port": port, "tabUrl": "cart" })),
        "not_found",
        "`cart`",
    );
    assert_fails(
        &server.call("live_resolve", json!({ "selector": "nav", "port": port })),
        "not_found",
        "`nav`",
    );
}
