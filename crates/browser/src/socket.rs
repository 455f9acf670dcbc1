//! Messages of the [DevTools protocol](https://chromedevtools.github.io/devtools-protocol/), over loopback.

use std::io::{self, ErrorKind, Read, Write};
use std::net::{Ipv4Addr, TcpStream};

use serde::Deserialize;
use serde_json::{Value, json};
use stylescope_project::limits::MAX_BYTES;
use tungstenite::protocol::WebSocketConfig;
use tungstenite::{HandshakeError, WebSocket};

use crate::deadline::{Deadline, TICK};
use crate::error::Error;

/// The answer to a command, or an event.
#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Message {
    pub(crate) id: Option<u64>,
    pub(crate) result: Value,
    pub(crate) error: Option<Value>,
    pub(crate) method: String,
    pub(crate) params: Value,
    pub(crate) session_id: Option<String>,
}

pub(crate) struct Socket {
    socket: WebSocket<TcpStream>,
    last_id: u64,
}

impl Socket {
    pub(crate) fn connect(port: u16, path: &str, deadline: &Deadline) -> Result<Self, Error> {
        let limit = Some(8 * MAX_BYTES);
        let config = WebSocketConfig::default().max_frame_size(limit).max_message_size(limit);
        let address = format!("ws://127.0.0.1:{port}{path}");
        let mut attempt =
            tungstenite::client::client_with_config(address, connect(port)?, Some(config));
        loop {
            deadline.check()?;
            attempt = match attempt {
                Ok((socket, _)) => return Ok(Self { socket, last_id: 0 }),
                Err(HandshakeError::Interrupted(rest)) => rest.handshake(),
                Err(HandshakeError::Failure(error)) => {
                    return Err(Error::NoDebugger { port, cause: error.to_string() });
                }
            };
        }
    }

    /// Sends a command, and returns the id that its answer will have.
    pub(crate) fn send(
        &mut self,
        session: Option<&str>,
        method: &str,
        params: &Value,
    ) -> Result<u64, Error> {
        self.last_id += 1;
        let mut command = json!({ "id": self.last_id, "method": method, "params": params });
        if let Some(session) = session {
            command["sessionId"] = session.into();
        }
        let sent = self.socket.send(command.to_string().into());
        sent.map(|()| self.last_id).map_err(|error| Error::Disconnected(error.to_string()))
    }

    /// The next message, if one comes within a [`TICK`].
    pub(crate) fn receive(&mut self) -> Result<Option<Message>, Error> {
        match self.socket.read() {
            Ok(tungstenite::Message::Text(text)) => {
                serde_json::from_str(&without_lone_surrogates(&text))
                    .map_err(|error| Error::Disconnected(error.to_string()))
            }
            Ok(_) => Ok(None),
            Err(tungstenite::Error::Io(error)) if is_pause(&error) => Ok(None),
            Err(error) => Err(Error::Disconnected(error.to_string())),
        }
    }
}

/// A page's strings may hold half of a surrogate pair, which JSON escapes and Rust refuses.
fn without_lone_surrogates(json: &str) -> String {
    let unit = |text: &str| u16::from_str_radix(text.strip_prefix("\\u")?.get(..4)?, 16).ok();
    let mut clean = String::with_capacity(json.len());
    let mut rest = json;
    while let Some(at) = rest.find('\\') {
        clean.push_str(&rest[..at]);
        rest = &rest[at..];
        let (text, length) = match (unit(rest), rest.get(6..).and_then(unit)) {
            (Some(0xD800..0xDC00), Some(0xDC00..0xE000)) => (&rest[..12], 12),
            (Some(0xD800..0xE000), _) => ("\\ufffd", 6),
            _ => rest.get(..2).map_or(("\\", 1), |escape| (escape, 2)),
        };
        clean.push_str(text);
        rest = &rest[length..];
    }
    clean + rest
}

/// The body of the answer to `GET path`. A debugger's answers always state their length.
pub(crate) fn get(port: u16, path: &str, deadline: &Deadline) -> Result<String, Error> {
    let failed = |cause: String| Error::NoDebugger { port, cause };
    let mut stream = connect(port)?;
    let request =
        format!("GET {path} HTTP/1.1\r\nHost: 127.0.0.1:{port}\r\nConnection: close\r\n\r\n");
    stream.write_all(request.as_bytes()).map_err(|error| failed(error.to_string()))?;
    let mut response = Vec::new();
    let mut buffer = [0; 1 << 14];
    while response.len() < 1 << 22 {
        deadline.check()?;
        match stream.read(&mut buffer) {
            Ok(0) => break,
            Ok(count) => response.extend(&buffer[..count]),
            Err(error) if is_pause(&error) => continue,
            Err(error) => return Err(failed(error.to_string())),
        }
        if let Some((head, body)) = String::from_utf8_lossy(&response).split_once("\r\n\r\n") {
            let head = head.to_ascii_lowercase();
            let length = head
                .lines()
                .find_map(|line| line.strip_prefix("content-length:")?.trim().parse().ok());
            if body.len() >= length.unwrap_or(0) {
                return Ok(body.to_owned());
            }
        }
    }
    Err(failed("what listens there is no debugger".to_owned()))
}

fn connect(port: u16) -> Result<TcpStream, Error> {
    let open = || {
        let stream = TcpStream::connect((Ipv4Addr::LOCALHOST, port))?;
        stream.set_nodelay(true)?;
        stream.set_read_timeout(Some(TICK))?;
        Ok(stream)
    };
    open().map_err(|error: io::Error| Error::NoDebugger { port, cause: error.kind().to_string() })
}

fn is_pause(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut | ErrorKind::Interrupted)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::without_lone_surrogates;

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn any_utf16_is_read_as_it_would_be_decoded(units in prop::collection::vec(0xD7F0..0xE010_u16, 0..6)) {
            let escapes: Vec<_> = units.iter().map(|unit| format!("\\u{unit:04x}")).collect();
            let json = without_lone_surrogates(&format!("\"\\\\ud800{}\"", escapes.concat()));
            let expected = format!("\\ud800{}", String::from_utf16_lossy(&units));
            prop_assert_eq!(serde_json::from_str::<String>(&json).unwrap(), expected);
        }
    }
}
