//! A run as it is kept for later processes: its result, and all that the result follows from.
//!
//! A child's result follows from its program, its input, the files that it used and the answers
//! that it got. So the same result holds wherever the files are the same and the same questions get
//! the same answers. Asking them again also gives the caller whatever it learns by answering.

use std::collections::VecDeque;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::error::RunError;
use super::footprint::Footprint;
use crate::{View, fingerprint};

/// Gives the answer to a question, both as JSON.
pub(super) type Respond<'a> = dyn FnMut(&RawValue) -> Result<Vec<u8>, RunError> + 'a;

#[derive(Serialize, Deserialize)]
pub(super) struct Transcript {
    pub(super) started: SystemTime,
    pub(super) footprint: Footprint,
    /// Each question, and the fingerprint of its answer.
    pub(super) exchanges: Vec<(Box<RawValue>, u64)>,
    pub(super) output: Box<RawValue>,
}

/// The answers of one job. A caller may answer a repeated question differently, as Sass's loader
/// sends a text only once, so what a failed replay has drawn from it is kept for the real child.
pub(super) struct Answers<'a> {
    respond: &'a mut Respond<'a>,
    drawn: VecDeque<(Box<RawValue>, Vec<u8>)>,
}

impl<'a> Answers<'a> {
    pub(super) fn new(respond: &'a mut Respond<'a>) -> Self {
        Self { respond, drawn: VecDeque::new() }
    }

    /// The answer to a question of a real child.
    pub(super) fn answer(&mut self, question: &RawValue) -> Result<Vec<u8>, RunError> {
        let at = self.drawn.iter().position(|(asked, _)| asked.get() == question.get());
        match at.and_then(|at| self.drawn.remove(at)) {
            Some((_, answer)) => Ok(answer),
            None => (self.respond)(question),
        }
    }
}

impl Transcript {
    /// Whether a child would give this output now.
    pub(super) fn holds(&self, view: &View, answers: &mut Answers<'_>) -> bool {
        let is_repeated = |(question, expected): &(Box<RawValue>, u64)| {
            let Ok(answer) = (answers.respond)(question) else { return false };
            let is_same = fingerprint(&answer) == *expected;
            answers.drawn.push_back((question.clone(), answer));
            is_same
        };
        view.tables().cleared_at().is_none_or(|cleared| cleared < self.started)
            && self.footprint.holds_in(view)
            && self.exchanges.iter().all(is_repeated)
    }
}
