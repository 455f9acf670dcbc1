//! One page of a browser: commands to it, and what its events have told so far.

use std::time::{Duration, Instant};

use indexmap::IndexMap;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use url::Url;

use crate::deadline::Deadline;
use crate::error::Error;
use crate::policy::Policy;
use crate::protocol::SheetHeader;
use crate::socket::{Message, Socket};

pub(crate) struct Tab<'a> {
    socket: Socket,
    pub(crate) deadline: Deadline,
    /// The page's session, where the socket is the whole browser's.
    pub(crate) session: Option<String>,
    /// What may be requested, in a browser that we started.
    policy: Option<Policy<'a>>,
    pub(crate) main_frame: String,
    pub(crate) events: Events,
}

#[derive(Debug, Default)]
pub(crate) struct Events {
    pub(crate) sheets: IndexMap<String, SheetHeader>,
    /// The lifecycle events of the main frame's current document, such as `load`.
    pub(crate) stages: Vec<String>,
    /// The address and HTTP status of that document.
    pub(crate) document: Option<(String, u64)>,
    /// Why the main frame was kept from an address.
    pub(crate) refusal: Option<Error>,
    /// The other requests that the policy stopped.
    pub(crate) blocked: Vec<Error>,
    /// The stylesheets and scripts that their server refused, each with its HTTP status.
    pub(crate) missing: Vec<(String, u64)>,
    /// The address of each request that has not ended, by its id. Streams never do, and are left out.
    pub(crate) pending: IndexMap<String, String>,
    /// The address that was opened.
    pub(crate) opened: Option<String>,
}

impl<'a> Tab<'a> {
    pub(crate) fn new(socket: Socket, deadline: Deadline, policy: Option<Policy<'a>>) -> Self {
        Self {
            socket,
            deadline,
            session: None,
            policy,
            main_frame: String::new(),
            events: Events::default(),
        }
    }

    pub(crate) fn is_ours(&self) -> bool {
        self.policy.is_some()
    }

    /// Sends a command and waits for its answer, handling events meanwhile.
    pub(crate) fn call<T: DeserializeOwned>(
        &mut self,
        method: &str,
        params: &Value,
    ) -> Result<T, Error> {
        let id = self.socket.send(self.session.as_deref(), method, params)?;
        let refused = |cause: String| Error::Refused { method: method.to_owned(), cause };
        loop {
            let Some(answer) = self.next_answer()?.filter(|answer| answer.id == Some(id)) else {
                continue;
            };
            return match answer.error {
                Some(error) => Err(refused(text(&error["message"]))),
                None => T::deserialize(answer.result).map_err(|error| refused(error.to_string())),
            };
        }
    }

    pub(crate) fn run(&mut self, method: &str, params: &Value) -> Result<Value, Error> {
        self.call(method, params)
    }

    /// Handles events until `is_done`, for no longer than `limit`.
    pub(crate) fn wait(
        &mut self,
        limit: Duration,
        is_done: impl Fn(&Events) -> bool,
    ) -> Result<(), Error> {
        let start = Instant::now();
        while !is_done(&self.events) && start.elapsed() < limit {
            self.next_answer()?;
        }
        Ok(())
    }

    fn next_answer(&mut self) -> Result<Option<Message>, Error> {
        self.deadline.check()?;
        match self.socket.receive()? {
            Some(event) if event.id.is_none() => self.handle(&event).map(|()| None),
            answer => Ok(answer),
        }
    }

    fn handle(&mut self, event: &Message) -> Result<(), Error> {
        let params = &event.params;
        let is_main = params["frameId"] == self.main_frame.as_str();
        match event.method.as_str() {
            "CSS.styleSheetAdded" => {
                let header = SheetHeader::deserialize(&params["header"]).unwrap_or_default();
                self.events.sheets.insert(header.style_sheet_id.clone(), header);
            }
            "Page.lifecycleEvent" if is_main && params["name"] == "init" => {
                self.events.stages.clear();
            }
            "Page.lifecycleEvent" if is_main => self.events.stages.push(text(&params["name"])),
            "Network.responseReceived" if is_main => {
                let response = &params["response"];
                let (url, status) =
                    (text(&response["url"]), response["status"].as_u64().unwrap_or(0));
                if response["mimeType"] == "text/event-stream" {
                    self.events.pending.shift_remove(&text(&params["requestId"]));
                }
                match params["type"].as_str() {
                    Some("Document") => self.events.document = Some((url, status)),
                    Some("Stylesheet" | "Script") if status >= 400 => {
                        self.events.missing.push((url, status));
                    }
                    _ => {}
                }
            }
            "Network.requestWillBeSent"
                if matches!(
                    params["type"].as_str(),
                    Some("Document" | "Fetch" | "Script" | "Stylesheet" | "XHR")
                ) =>
            {
                self.events
                    .pending
                    .insert(text(&params["requestId"]), text(&params["request"]["url"]));
            }
            "Network.loadingFinished" | "Network.loadingFailed" => {
                self.events.pending.shift_remove(&text(&params["requestId"]));
            }
            "Fetch.requestPaused" => self.screen(event, is_main)?,
            "Page.javascriptDialogOpening" if self.is_ours() => {
                let dismiss = json!({ "accept": false });
                self.socket.send(
                    event.session_id.as_deref(),
                    "Page.handleJavaScriptDialog",
                    &dismiss,
                )?;
            }
            "Inspector.targetCrashed" => {
                return Err(Error::Disconnected("the page crashed".to_owned()));
            }
            _ => {}
        }
        Ok(())
    }

    /// Lets a paused request go on, if the policy allows it. Each step of a redirect is one.
    fn screen(&mut self, event: &Message, is_main: bool) -> Result<(), Error> {
        let url = text(&event.params["request"]["url"]);
        let parsed =
            Url::parse(&url).map_err(|error| Error::BadUrl { url, cause: error.to_string() });
        let verdict =
            parsed.and_then(|url| self.policy.as_ref().map_or(Ok(()), |it| it.check(&url)));
        let request = &event.params["requestId"];
        let (method, params) = match verdict {
            Ok(()) => ("Fetch.continueRequest", json!({ "requestId": request })),
            Err(error) => {
                if is_main && event.params["resourceType"] == "Document" {
                    self.events.refusal = Some(error);
                } else if is_main {
                    self.events.blocked.push(error);
                }
                (
                    "Fetch.failRequest",
                    json!({ "requestId": request, "errorReason": "BlockedByClient" }),
                )
            }
        };
        self.socket.send(event.session_id.as_deref(), method, &params).map(drop)
    }
}

pub(crate) fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}
