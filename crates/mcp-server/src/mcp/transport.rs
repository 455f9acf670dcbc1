//! Lines of JSON-RPC on standard input and output.
//!
//! rmcp's own transport leaves a request that nests too deep without a reply, takes no batches
//! (which revision 2025-03-26 has), and does not tell when the input ends.

use std::io::{self, BufRead, Read, Write};
use std::sync::mpsc::{Sender, channel};
use std::thread;
use std::time::Duration;

use rmcp::RoleServer;
use rmcp::model::{ClientJsonRpcMessage, ErrorData, RequestId, ServerJsonRpcMessage, ServerResult};
use rmcp::transport::Transport;
use serde::Deserialize;
use serde_json::value::RawValue;
use stylescope_analysis::Error;
use stylescope_project::Code;
use stylescope_project::limits::{self, MAX_BYTES, MAX_MEGABYTES};
use tokio::sync::{mpsc, oneshot};

use super::server::failure;

/// Room for an argument at the limit even if JSON escapes every byte of it.
pub(super) const MAX_MESSAGE_BYTES: usize = 8 * MAX_BYTES;

/// The transport, a signal for the end of the input, and the output.
pub(super) fn stdio() -> io::Result<(Stdio, oneshot::Receiver<()>, Output)> {
    let (incoming, received) = mpsc::channel(16);
    let (events, outgoing) = channel();
    let (input_open, input_ended) = oneshot::channel();
    let output = Output(events);
    let replies = output.clone();
    thread::Builder::new().spawn(move || write_lines(outgoing, io::stdout()))?;
    thread::Builder::new().spawn(move || {
        read_lines(io::stdin().lock(), &incoming, &replies);
        drop(input_open);
    })?;
    Ok((Stdio { received, output: output.clone() }, input_ended, output))
}

pub(super) struct Stdio {
    received: mpsc::Receiver<ClientJsonRpcMessage>,
    output: Output,
}

impl Transport<RoleServer> for Stdio {
    type Error = io::Error;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        self.output.send(Event::Message(Box::new(message)));
        std::future::ready(Ok(()))
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        self.received.recv().await
    }

    async fn close(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// The way to the thread that writes.
#[derive(Clone)]
pub(super) struct Output(Sender<Event>);

enum Event {
    Message(Box<ServerJsonRpcMessage>),
    /// The replies to these requests go out together.
    Batch(Vec<RequestId>),
    /// This request will get no reply.
    Cancelled(RequestId),
    Flush(Sender<()>),
}

impl Output {
    fn send(&self, event: Event) {
        // The writer ends only when the client has stopped reading.
        _ = self.0.send(event);
    }

    /// Waits until all that was sent is written, or `patience` runs out.
    pub(super) fn flush(&self, patience: Duration) {
        let (written, done) = channel();
        self.send(Event::Flush(written));
        _ = done.recv_timeout(patience);
    }
}

fn write_lines(events: impl IntoIterator<Item = Event>, mut output: impl Write) -> io::Result<()> {
    let mut write =
        |json: &[u8]| output.write_all(&[json, b"\n"].concat()).and_then(|()| output.flush());
    // For each open batch, the requests that it waits for and the replies that it has.
    let mut batches: Vec<(Vec<RequestId>, Vec<ServerJsonRpcMessage>)> = Vec::new();
    for event in events {
        match event {
            Event::Batch(ids) => batches.push((ids, Vec::new())),
            Event::Cancelled(id) => {
                for (awaited, _) in &mut batches {
                    awaited.retain(|other| *other != id);
                }
            }
            Event::Flush(written) => drop(written),
            Event::Message(message) => {
                let id = match &*message {
                    ServerJsonRpcMessage::Response(response) => Some(response.id.clone()),
                    ServerJsonRpcMessage::Error(error) => error.id.clone(),
                    _ => None,
                };
                match batches
                    .iter_mut()
                    .find(|(awaited, _)| id.as_ref().is_some_and(|id| awaited.contains(id)))
                {
                    Some((awaited, replies)) => {
                        awaited.retain(|other| Some(other) != id.as_ref());
                        replies.push(*message);
                    }
                    None => write(&serde_json::to_vec(&message)?)?,
                }
            }
        }
        for (_, replies) in batches
            .extract_if(.., |(awaited, _)| awaited.is_empty())
            .filter(|(_, replies)| !replies.is_empty())
        {
            write(&serde_json::to_vec(&replies)?)?;
        }
    }
    Ok(())
}

fn read_lines(
    mut input: impl BufRead,
    incoming: &mpsc::Sender<ClientJsonRpcMessage>,
    output: &Output,
) {
    loop {
        let mut bytes = Vec::new();
        if !input
            .by_ref()
            .take(MAX_MESSAGE_BYTES as u64)
            .read_until(b'\n', &mut bytes)
            .is_ok_and(|length| length > 0)
        {
            return;
        }
        if bytes.len() == MAX_MESSAGE_BYTES && !bytes.ends_with(b"\n") {
            _ = input.skip_until(b'\n');
            let error = ErrorData::invalid_request(
                format!("too_large: an argument may have {MAX_MEGABYTES} MB at most."),
                None,
            );
            output.send(Event::Message(Box::new(ServerJsonRpcMessage::error(error, None))));
            continue;
        }
        let line = String::from_utf8_lossy(&bytes);
        let line = line.trim_start_matches('\u{feff}').trim();
        let texts =
            match line.starts_with('[').then(|| serde_json::from_str::<Vec<&RawValue>>(line)) {
                Some(Ok(batch)) => {
                    let texts: Vec<&str> = batch.into_iter().map(RawValue::get).collect();
                    output.send(Event::Batch(
                        texts.iter().filter_map(|text| Some(Request::read(text)?.id)).collect(),
                    ));
                    texts
                }
                _ => vec![line],
            };
        for message in texts.into_iter().filter_map(|text| decode(text, output)) {
            if incoming.blocking_send(message).is_err() {
                return;
            }
        }
    }
}

/// What can be read of a request whatever its parameters are.
#[derive(Deserialize)]
struct Request {
    id: RequestId,
    method: String,
}

impl Request {
    fn read(text: &str) -> Option<Self> {
        serde_json::from_str(text).ok()
    }
}

/// The message in `text`. A request that cannot be read is refused here; anything else is passed over.
fn decode(text: &str, output: &Output) -> Option<ClientJsonRpcMessage> {
    let cause = match serde_json::from_str(text) {
        // This server sends no requests, and rmcp ends on a reply that comes before the handshake.
        Ok(ClientJsonRpcMessage::Response(_) | ClientJsonRpcMessage::Error(_)) => return None,
        Ok(message) => {
            if let ClientJsonRpcMessage::Notification(notice) = &message
                && let rmcp::model::ClientNotification::CancelledNotification(cancelled) =
                    &notice.notification
                && let Some(id) = cancelled.params.request_id.clone()
            {
                output.send(Event::Cancelled(id));
            }
            return Some(message);
        }
        Err(cause) => cause.to_string(),
    };
    let Request { id, method } = Request::read(text)?;
    let reply = if method == "tools/call" && cause.contains("recursion limit") {
        let error = Error::of(
            Code::TooDeep,
            format!(
                "The arguments nest deeper than {} levels, so they were not read.",
                limits::MAX_DEPTH
            ),
        );
        ServerJsonRpcMessage::response(ServerResult::CallToolResult(failure(&error, false)), id)
    } else {
        ServerJsonRpcMessage::error(
            ErrorData::invalid_request(
                format!("The `{method}` request cannot be read: {cause}."),
                None,
            ),
            Some(id),
        )
    };
    output.send(Event::Message(Box::new(reply)));
    None
}
