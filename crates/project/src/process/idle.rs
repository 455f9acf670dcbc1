//! Children that wait for another job. An application may have thousands of small ones,
//! each far quicker than the start of a process.

use std::sync::{Arc, Condvar, Mutex, PoisonError, Weak};
use std::thread;
use std::time::{Duration, Instant};

use rustc_hash::FxHashSet;

use super::child::Running;
use super::footprint::Footprint;
use crate::lock;

const MOST: usize = 4;
/// How often the waiting children are looked over.
const TICK: Duration = Duration::from_millis(250);

/// A child, and what it has used so far.
pub(super) struct Worker {
    pub(super) running: Running,
    pub(super) footprint: Footprint,
}

/// The waiting children of one project, each under the fingerprint of its program. They end with the project.
#[derive(Default)]
pub(super) struct Idle {
    waiting: Mutex<Waiting>,
    /// The programs whose turn is taken.
    busy: Mutex<FxHashSet<u64>>,
    freed: Condvar,
}

#[derive(Default)]
struct Waiting {
    /// Each with the end of its wait.
    workers: Vec<(u64, Worker, Instant)>,
    is_watched: bool,
}

/// The right to use the one process of a program.
pub(super) struct Turn<'a>(&'a Idle, u64);

impl Idle {
    pub(super) fn take(&self, program: u64) -> Option<Worker> {
        let workers = &mut lock(&self.waiting).workers;
        let at = workers.iter().rposition(|(own, ..)| *own == program)?;
        Some(workers.remove(at).1)
    }

    pub(super) fn keep(self: &Arc<Self>, program: u64, worker: Worker, wait: Duration) {
        let (mut waiting, idle) = (lock(&self.waiting), Arc::downgrade(self));
        waiting.is_watched = waiting.is_watched
            || thread::Builder::new().spawn(move || end_the_unused(&idle)).is_ok();
        if waiting.is_watched && waiting.workers.len() < MOST {
            waiting.workers.push((program, worker, Instant::now() + wait));
        }
    }

    /// Waits for the program's turn. It gives up once no job has ended for `patience`.
    pub(super) fn turn(&self, program: u64, patience: Duration) -> Option<Turn<'_>> {
        let mut busy = lock(&self.busy);
        while !busy.insert(program) {
            let (guard, waited) =
                self.freed.wait_timeout(busy, patience).unwrap_or_else(PoisonError::into_inner);
            if waited.timed_out() {
                return None;
            }
            busy = guard;
        }
        Some(Turn(self, program))
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        lock(&self.0.busy).remove(&self.1);
        self.0.freed.notify_all();
    }
}

fn end_the_unused(idle: &Weak<Idle>) {
    loop {
        thread::sleep(TICK);
        let Some(idle) = idle.upgrade() else { return };
        let mut waiting = lock(&idle.waiting);
        waiting.workers.retain(|(.., end)| Instant::now() < *end);
        waiting.is_watched = !waiting.workers.is_empty();
        if !waiting.is_watched {
            return;
        }
    }
}
