//! `serve --http`.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use stylescope_testkit::Scratch;

use crate::binary::{Ran, command};

const HELLO: &str = r#"{"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}}"#;

struct Server {
    child: Child,
    address: String,
}

impl Server {
    fn start(project: &Scratch, token: &str) -> Self {
        let mut child = command(project)
            .args(["serve", "--http", "127.0.0.1:0"])
            .env("STYLESCOPE_TOKEN", token)
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let line = BufReader::new(child.stderr.take().unwrap()).lines().next().unwrap().unwrap();
        Self {
            child,
            address: line.split_once("http://").unwrap().1.trim_end_matches("/mcp").to_owned(),
        }
    }

    /// The whole response to a request with some more `headers`.
    fn post(&self, headers: &str, body: &str) -> String {
        let host = if headers.contains("Host:") {
            String::new()
        } else {
            format!("Host: {}\r\n", self.address)
        };
        let usual = "Content-Type: application/json\r\nAccept: application/json, text/event-stream\r\nConnection: close";
        let (mut stream, mut response) =
            (TcpStream::connect(&self.address).unwrap(), String::new());
        // A server that refuses a body need not read it.
        _ = write!(
            stream,
            "POST /mcp HTTP/1.1\r\n{host}{headers}{usual}\r\nContent-Length: {}\r\n\r\n{body}",
            body.len()
        );
        _ = stream.read_to_string(&mut response);
        response
    }

    fn status(&self, headers: &str, body: &str) -> String {
        self.post(headers, body).split(' ').nth(1).unwrap_or_default().to_owned()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

#[test]
fn a_session_answers_a_call() {
    let project = Scratch::new(&[("a.css", ".a { color: teal }")]);
    let server = Server::start(&project, "");
    let hello = server.post("", HELLO);
    let session =
        format!("{}\r\n", hello.lines().find(|line| line.starts_with("mcp-session-id")).unwrap());
    server.post(&session, r#"{"jsonrpc": "2.0", "method": "notifications/initialized"}"#);
    let call = r#"{"jsonrpc": "2.0", "id": 2, "method": "tools/call", "params": {"name": "resolve_styles", "arguments": {"selector": ".a", "properties": ["color"]}}}"#;
    let answer = server.post(&session, call);
    assert!(answer.contains("color: teal"), "{answer}");
}

#[test]
fn what_is_foreign_unsigned_or_too_large_is_refused_and_the_server_lives_on() {
    let project = Scratch::new(&[]);
    let (server, signed) = (Server::start(&project, "secret"), "Authorization: Bearer secret\r\n");
    assert_eq!(server.status("", HELLO), "401");
    assert_eq!(server.status("Authorization: Bearer secre\r\n", HELLO), "401");
    assert_eq!(server.status(&format!("{signed}Origin: https://example.com\r\n"), HELLO), "403");
    assert_eq!(server.status(&format!("{signed}Host: example.com\r\n"), HELLO), "403");
    let padded = " ".repeat(8 * stylescope_project::limits::MAX_BYTES) + HELLO;
    assert_eq!(server.status(signed, &padded), "413");
    assert_eq!(server.status(&format!("{signed}Origin: http://localhost:5173\r\n"), HELLO), "200");
}

#[test]
fn an_address_beyond_loopback_needs_a_token() {
    let project = Scratch::new(&[]);
    let ran = Ran::of(
        command(&project).args(["serve", "--http", "0.0.0.0:0"]).env_remove("STYLESCOPE_TOKEN"),
    );
    assert!(ran.status == 1 && ran.stderr.contains("STYLESCOPE_TOKEN"), "{ran:?}");
}
