//! Asking from the command line: progress, output and the exit status.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use serde::Serialize;
use serde_json::Value;
use stylescope_analysis::{Control, Error, Snapshot};

use crate::render::{self, escapes};
use crate::session::Session;
use crate::table::{self, Arguments, Tool};

/// A session, for a person at a terminal or a program at the end of a pipe.
pub(crate) struct Console<'a> {
    session: &'a Session,
    /// Whether the output is laid out for reading, and not JSON.
    is_readable: bool,
}

impl<'a> Console<'a> {
    pub(crate) fn new(session: &'a Session) -> Self {
        // `CLICOLOR_FORCE` asks for the terminal's layout in a pager or a CI log.
        let is_forced = std::env::var_os("CLICOLOR_FORCE")
            .is_some_and(|value| !value.is_empty() && value != "0");
        Self {
            session,
            is_readable: !session.flags.json && (io::stdout().is_terminal() || is_forced),
        }
    }

    /// Runs a tool and prints its result.
    pub(crate) fn call(&self, tool: &Tool, arguments: Arguments) -> ExitCode {
        self.finish(self.ask(|snapshot| {
            let reply =
                tool.call(snapshot, arguments, self.session.flags.max_bytes.unwrap_or(0))?;
            let own = || {
                reply
                    .whole?
                    .layout(snapshot)
                    .map(|layout| layout + &render::diagnostics(&reply.json))
            };
            let text = self.is_readable.then(|| own().unwrap_or_else(|| render::any(&reply.json)));
            Ok((reply.json, text))
        }))
    }

    /// Puts a question of a command's own, and prints the answer: as JSON, or as `layout` gives it, diagnostics and all.
    pub(crate) fn answer<R: Serialize>(
        &self,
        question: impl FnOnce(&Snapshot) -> Result<R, Error>,
        layout: impl FnOnce(&R, &Snapshot) -> String,
    ) -> ExitCode {
        self.finish(self.ask(|snapshot| {
            let answer = question(snapshot)?;
            Ok((serde_json::json!(answer), self.is_readable.then(|| layout(&answer, snapshot))))
        }))
    }

    /// As [`answer`](Self::answer), for a command that needs no open project.
    pub(crate) fn report<R: Serialize>(
        &self,
        answer: Result<R, Error>,
        layout: impl FnOnce(&R) -> String,
    ) -> ExitCode {
        self.finish(
            answer.map(|answer| {
                (serde_json::json!(answer), self.is_readable.then(|| layout(&answer)))
            }),
        )
    }

    /// Asks, and shows on standard error what is taking so long.
    fn ask<T>(&self, question: impl FnOnce(&Snapshot) -> Result<T, Error>) -> Result<T, Error> {
        let control = Control::default();
        if !io::stderr().is_terminal() {
            return self.session.ask(control, question);
        }
        thread::scope(|scope| {
            let (working, ended) = mpsc::channel::<()>();
            let watched = control.clone();
            scope.spawn(move || {
                let mut seconds = 0;
                while ended.recv_timeout(Duration::from_secs(1)) == Err(RecvTimeoutError::Timeout) {
                    seconds += 1;
                    _ = write!(
                        io::stderr(),
                        "\r\x1b[K{} ({seconds} s)",
                        escapes::shown(
                            watched.activity().as_deref().unwrap_or("reading the project")
                        )
                    );
                }
                if seconds > 0 {
                    _ = write!(io::stderr(), "\r\x1b[K");
                }
            });
            let answer = self.session.ask(control, question);
            drop(working);
            answer
        })
    }

    fn finish(&self, outcome: Result<(Value, Option<String>), Error>) -> ExitCode {
        let (json, text) = match outcome {
            Ok(answer) => answer,
            Err(error) if self.is_readable => {
                return complain(render::failure(&error), ExitCode::FAILURE);
            }
            Err(error) => (table::failure(&error), None),
        };
        let status =
            if json["ok"] == false || json["incomplete"] == true || json["error"].is_object() {
                ExitCode::FAILURE
            } else {
                ExitCode::SUCCESS
            };
        print(&text.unwrap_or_else(|| escapes::in_json(&json.to_string())), status)
    }
}

/// Prints `text` and a line end, and returns `status`. A closed pipe is no failure.
pub(crate) fn print(text: &str, status: ExitCode) -> ExitCode {
    let line = escapes::printable(text.trim_end()) + "\n";
    // JSON holds no escape byte, and is long: it need not be searched for colours to strip.
    let written = if line.contains('\x1b') {
        anstream::stdout().write_all(line.as_bytes())
    } else {
        io::stdout().write_all(line.as_bytes())
    };
    match written {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => complain(
            format_args!("error: the answer cannot be written: {error}"),
            ExitCode::FAILURE,
        ),
        _ => status,
    }
}

/// Prints `message` on standard error, and returns `status`.
pub(crate) fn complain(message: impl Display, status: ExitCode) -> ExitCode {
    _ = writeln!(anstream::stderr(), "{}", escapes::printable(message.to_string().trim_end()));
    status
}
