//! A worker that is written in Rust: how its parent runs it, and its own side.

use std::io::{self, Write};
use std::path::Path;
use std::process::Command;
use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;
use std::{process, thread};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::child::Running;
use super::deadline::Deadline;
use super::error::RunError;
use super::job::{Job, Reuse};
use super::protocol::{MARK, Message};
use super::store::version_of;
use crate::limits::MAX_CHILD_BYTES;
use crate::{View, fingerprint, lock};

/// Runs the worker `command` on `input` and returns its result, giving each of its questions to `answer`.
///
/// The worker takes one input after another, so one that has just answered may be used again. It is
/// killed at the deadline, and when the view's call is cancelled.
pub fn run_reusing<Q: DeserializeOwned, A: Serialize, O: DeserializeOwned>(
    command: &mut Command,
    view: &View,
    deadline: Deadline,
    input: &impl Serialize,
    answer: impl FnMut(Q) -> A,
) -> Result<O, RunError> {
    let version = version_of(Path::new(command.get_program()));
    let program = fingerprint(&(format!("{command:?}"), version));
    let start = &mut || Running::start(command, Command::spawn);
    let job = Job { view, deadline, program, reuse: Reuse::IfQuick, start };
    Ok(job.run(input, answer)?.output)
}

/// A worker's line to the process that started it with [`run_reusing`].
#[derive(Debug)]
pub struct Parent(Mutex<Receiver<String>>);

impl Parent {
    /// Takes over standard input and output, and reads the input.
    ///
    /// From here on the process exits by itself when its parent is gone or it passes the memory limit.
    pub fn connect<I: DeserializeOwned>() -> io::Result<(Self, I)> {
        let (lines, received) = mpsc::channel();
        thread::Builder::new().spawn(move || {
            _ = io::stdin().lines().map_while(Result::ok).try_for_each(|line| lines.send(line));
            process::exit(1)
        })?;
        thread::Builder::new().spawn(|| {
            while memory_stats::memory_stats()
                .is_none_or(|used| used.physical_mem < MAX_CHILD_BYTES)
            {
                thread::sleep(Duration::from_millis(10));
            }
            _ = writeln!(io::stderr(), "it used more than {} GB of memory", MAX_CHILD_BYTES >> 30);
            process::exit(1)
        })?;
        let input = receive(&received)?;
        Ok((Self(Mutex::new(received)), input))
    }

    /// Puts a question to the parent and waits for the answer.
    pub fn ask<A: DeserializeOwned>(&self, question: &impl Serialize) -> io::Result<A> {
        let received = lock(&self.0);
        send(&Message::<_, ()>::Ask(question))?;
        receive(&received)
    }

    /// Waits for another input, from a parent that uses [`run_reusing`].
    pub fn next_input<I: DeserializeOwned>(&self) -> io::Result<I> {
        receive(&lock(&self.0))
    }

    /// Sends the result.
    pub fn finish(&self, output: &impl Serialize) -> io::Result<()> {
        send(&Message::<(), _>::Done(output))
    }
}

fn send(message: &impl Serialize) -> io::Result<()> {
    let mut line = vec![MARK];
    serde_json::to_writer(&mut line, message)?;
    line.push(b'\n');
    io::stdout().lock().write_all(&line)
}

fn receive<T: DeserializeOwned>(received: &Receiver<String>) -> io::Result<T> {
    Ok(serde_json::from_str(&received.recv().map_err(io::Error::other)?)?)
}
