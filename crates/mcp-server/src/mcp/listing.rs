//! Which tools the project has a use for, and noticing when that changes.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use stylescope_analysis::Control;
use tokio::sync::Notify;

use crate::session::Session;
use crate::table::{Need, Tool};

/// How long after a call the project is looked at, so that a run of calls shares one look.
const DELAY: Duration = Duration::from_millis(250);

#[derive(Default)]
pub(super) struct Listing {
    /// What the project had at the last look. Nothing, before the first listing.
    met: Mutex<Option<Vec<Need>>>,
    is_look_due: AtomicBool,
    /// Wakes those who subscribe to changes.
    pub(super) changed: Notify,
}

fn needs_met(session: &Session) -> Vec<Need> {
    if session.table.tools.iter().all(|tool| tool.needs.is_empty()) {
        return Vec::new();
    }
    session
        .ask_without_scripts(Control::default(), |snapshot| Ok(Need::met_in(snapshot)))
        .unwrap_or_default()
}

impl Listing {
    fn replace(&self, met: Vec<Need>) -> Option<Vec<Need>> {
        self.met.lock().unwrap_or_else(PoisonError::into_inner).replace(met)
    }

    pub(super) fn tools<'s>(
        &self,
        session: &'s Session,
    ) -> impl Iterator<Item = &'s Tool> + use<'s> {
        let met = needs_met(session);
        self.replace(met.clone());
        session.table.tools.iter().filter(move |tool| {
            tool.needs.is_empty() || tool.needs.iter().any(|need| met.contains(need))
        })
    }

    /// Whether the tools are soon found to differ from those that were listed.
    pub(super) async fn has_changed(&self, session: Arc<Session>) -> bool {
        let was_listed = self.met.lock().is_ok_and(|met| met.is_some());
        if !was_listed || self.is_look_due.swap(true, Ordering::Relaxed) {
            return false;
        }
        tokio::time::sleep(DELAY).await;
        self.is_look_due.store(false, Ordering::Relaxed);
        let Ok(met) = tokio::task::spawn_blocking(move || needs_met(&session)).await else {
            return false;
        };
        let has_changed = self.replace(met.clone()) != Some(met);
        if has_changed {
            self.changed.notify_waiters();
        }
        has_changed
    }
}
