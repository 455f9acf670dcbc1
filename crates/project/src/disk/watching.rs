//! When a watcher starts, and when it is replaced.

use std::path::Path;
use std::sync::Mutex;

use super::watcher::Watcher;
use crate::{Changes, lock};

#[derive(Debug, Default)]
pub(super) struct Watching(Mutex<State>);

#[derive(Debug, Default)]
enum State {
    #[default]
    Off,
    /// The first answer does not wait for watches, as there may be no second question.
    BeforeFirstView,
    Starting,
    On(Watcher),
}

impl Watching {
    pub(super) fn turn_on(&self) {
        *lock(&self.0) = State::BeforeFirstView;
    }

    pub(super) fn watch(&self, path: &Path) -> bool {
        if let State::On(watcher) = &mut *lock(&self.0) { watcher.watch(path) } else { false }
    }

    pub(super) fn changes(&self) -> Changes {
        let mut state = lock(&self.0);
        let changes = match &mut *state {
            State::Off => Changes::Unwatched,
            State::BeforeFirstView => {
                *state = State::Starting;
                Changes::Unwatched
            }
            State::Starting => Changes::Unknown,
            State::On(watcher) => watcher.changes(),
        };
        if changes == Changes::Unknown {
            *state = Watcher::start().map_or(State::Off, State::On);
        }
        changes
    }
}
