//! One job for a child: from the cache between runs, in a child that waits, or in a new one.

use std::time::{Duration, Instant, SystemTime};

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;

use super::child::Running;
use super::deadline::Deadline;
use super::error::RunError;
use super::footprint::{Footprint, Use};
use super::idle::{Idle, Worker};
use super::protocol::Message;
use super::store::Store;
use super::transcript::{Answers, Transcript};
use crate::{Diagnostic, View, fingerprint};

const POLL: Duration = Duration::from_millis(20);
/// What no file explains, be it a failure or a result, is tried again after this long.
const RETRY: Duration = Duration::from_secs(10);
/// A job that is quicker than this is not worth a file in the cache folder.
const WORTH_STORING: Duration = Duration::from_millis(10);
/// A worker whose job took longer than this is not kept: it may hold much memory.
const QUICK: Duration = Duration::from_millis(100);
/// A job starts a process of its own after it has waited this long behind another.
const PATIENCE: Duration = Duration::from_secs(2);

/// How long a child waits for its next job.
const WAIT: Duration = Duration::from_millis(250);
/// The same, for one that is slow to start: long enough for the question after an edit.
const LONG_WAIT: Duration = Duration::from_secs(30);

/// A script's result.
#[derive(Debug)]
#[non_exhaustive]
pub struct Ran<O> {
    /// What it returned.
    pub output: O,
    /// What the confinement kept from it, without which the output may not be the build's.
    pub doubts: Vec<Diagnostic>,
}

/// Whether a child takes another job.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Reuse {
    Never,
    /// After a quick job. Jobs that come together each get a child.
    IfQuick,
    /// Always, and jobs take turns in it: the program is slow to start.
    InTurns,
}

pub(super) struct Job<'a> {
    pub(super) view: &'a View,
    pub(super) deadline: Deadline,
    /// The fingerprint of all that decides what the child does with an input.
    pub(super) program: u64,
    pub(super) reuse: Reuse,
    pub(super) start: &'a mut dyn FnMut() -> Result<Running, RunError>,
}

impl Job<'_> {
    /// The child's result for `input`, where each of its questions goes to `answer`.
    ///
    /// The child is killed at the deadline, and when the view's call is cancelled.
    pub(super) fn run<Q: DeserializeOwned, A: Serialize, O: DeserializeOwned>(
        mut self,
        input: &impl Serialize,
        mut answer: impl FnMut(Q) -> A,
    ) -> Result<Ran<O>, RunError> {
        let mut respond = |question: &RawValue| encode(&answer(decode(question.get())?));
        let outcome = self.transcript(encode(input)?, &mut Answers::new(&mut respond));
        let is_unexplained = match &outcome {
            Ok(transcript) => transcript.footprint.is_untracked,
            Err(error) => !matches!(error, RunError::Failed(_) | RunError::Stopped(_)),
        };
        if is_unexplained {
            self.view.expire_after(RETRY);
        }
        let Transcript { footprint, output, .. } = outcome?;
        let refusals = footprint.refusals.iter().filter(|refusal| refusal.matters(self.view));
        let doubts = refusals.map(|it| it.diagnostic(self.view, "The build's result may differ"));
        Ok(Ran { output: decode(output.get())?, doubts: doubts.collect() })
    }

    fn transcript(
        &mut self,
        input: Vec<u8>,
        answers: &mut Answers<'_>,
    ) -> Result<Transcript, RunError> {
        let view = self.view;
        self.check_time()?;
        let (store, key) = (Store::of(view), fingerprint(&(self.program, &input)));
        let stored = store.as_ref().and_then(|store| store.get::<Transcript>(key));
        if let Some(transcript) = stored.filter(|it| it.holds(view, answers)) {
            return Ok(transcript);
        }

        // A child that has loaded the saved scripts cannot load the earlier ones. What it stored holds for both.
        let kind = fingerprint(&(self.program, view.runs_overlay()));
        let idle = view.tables().shared::<Idle>();
        let _turn = (self.reuse == Reuse::InTurns).then(|| idle.turn(kind, PATIENCE));
        self.check_time()?;
        let start = Instant::now();
        let mut worker = match idle.take(kind).filter(|it| it.footprint.holds_in(view)) {
            Some(worker) => worker,
            None => Worker { running: (self.start)()?, footprint: Footprint::default() },
        };
        worker.running.send(input);
        let (transcript, has_thrown) = self
            .converse(&mut worker, answers)
            .map_err(|error| error.after(view, &worker.footprint.refusals))?;
        let time = start.elapsed();

        let Footprint { is_untracked, refusals, .. } = &transcript.footprint;
        let is_refused = refusals.iter().any(|it| !it.is_of_environment() && it.matters(view));
        let is_repeatable = !has_thrown && !is_untracked && !is_refused;
        let takes_another_job = match self.reuse {
            Reuse::Never => false,
            Reuse::IfQuick => time < QUICK,
            // Node remembers a module that failed to load.
            Reuse::InTurns => is_repeatable,
        };
        if takes_another_job {
            let wait = if self.reuse == Reuse::InTurns { LONG_WAIT } else { WAIT };
            idle.keep(kind, worker, wait);
        }
        let is_worth_storing = time >= WORTH_STORING || self.reuse != Reuse::IfQuick;
        let is_saved_state = !view.has_overlay() && !view.control().is_cancelled();
        if let Some(store) = store.filter(|_| is_repeatable && is_worth_storing && is_saved_state) {
            store.put(key, &transcript);
        }
        Ok(transcript)
    }

    /// Serves the child until it has a result. Also says whether that tells of an exception.
    fn converse(
        &self,
        Worker { running, footprint }: &mut Worker,
        answers: &mut Answers<'_>,
    ) -> Result<(Transcript, bool), RunError> {
        let (view, started) = (self.view, SystemTime::now());
        let (mut exchanges, mut has_thrown) = (Vec::new(), false);
        loop {
            self.check_time()?;
            let Some(line) = running.receive(POLL.min(self.deadline.remaining()))? else {
                continue;
            };
            match decode::<Message<Box<RawValue>, _>>(&String::from_utf8_lossy(&line))? {
                Message::Ask(question) => {
                    let answer = answers.answer(&question)?;
                    exchanges.push((question, fingerprint(&answer)));
                    running.send(answer);
                }
                Message::Read(path) => {
                    running.send(encode(&footprint.add_read(view, path).as_deref())?);
                }
                Message::Loaded(path) => footprint.add(view, Use::Loaded, path),
                Message::LookedUp(path) => footprint.add(view, Use::LookedUp, path),
                Message::Refused(refusal) => footprint.refusals.push(refusal),
                Message::Untracked => footprint.is_untracked = true,
                Message::Threw => has_thrown = true,
                Message::Done(output) => {
                    let footprint = footprint.clone();
                    return Ok((Transcript { started, footprint, exchanges, output }, has_thrown));
                }
                Message::Failed(reason) => return Err(RunError::Failed(reason)),
                Message::Stopped(refusal) => return Err(RunError::Stopped(refusal)),
            }
        }
    }

    fn check_time(&self) -> Result<(), RunError> {
        if self.view.control().is_cancelled() {
            return Err(RunError::Cancelled);
        }
        if self.deadline.remaining().is_zero() {
            return Err(RunError::Timeout(self.deadline.allowed));
        }
        Ok(())
    }
}

pub(super) fn encode(value: &impl Serialize) -> Result<Vec<u8>, RunError> {
    serde_json::to_vec(value)
        .map_err(|error| RunError::Failed(format!("its input cannot be sent: {error}")))
}

fn decode<T: DeserializeOwned>(json: &str) -> Result<T, RunError> {
    serde_json::from_str(json)
        .map_err(|error| RunError::Failed(format!("its reply cannot be read: {error}")))
}
