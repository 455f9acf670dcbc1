//! An application's sheets in stretches, so that an edit to one costs the work on its stretch alone.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::sync::Arc;

use stylescope_frontend::{Application, PlacedSheet};
use stylescope_project::cache::Cache;

use crate::Context;
use crate::application::Choice;

const SHEETS_IN_STRETCH: usize = 256;

/// Values that are each made from one stretch and from a `K`.
pub(super) type StretchCache<K, V> = Cache<(u64, usize, K), V>;

/// The sheets that a question has chosen.
pub(super) struct Chosen<'a> {
    choice: &'a Choice,
    pub(super) application: Arc<Application>,
    /// Stands for the choice, which may name thousands of files.
    fingerprint: u64,
}

/// One stretch of them.
#[derive(Clone, Copy)]
pub(super) struct ChosenStretch<'a> {
    chosen: &'a Chosen<'a>,
    number: usize,
    pub(super) sheets: &'a [PlacedSheet],
}

impl<'a> Chosen<'a> {
    /// `application` is that of the `choice`.
    pub(super) fn new(choice: &'a Choice, application: Arc<Application>) -> Self {
        let fingerprint = BuildHasherDefault::<DefaultHasher>::default().hash_one(choice);
        Self { choice, application, fingerprint }
    }

    pub(super) fn stretches(&self) -> impl Iterator<Item = ChosenStretch<'_>> {
        let all = self.application.sheets.chunks(SHEETS_IN_STRETCH).enumerate();
        all.map(|(number, sheets)| ChosenStretch { chosen: self, number, sheets })
    }
}

impl ChosenStretch<'_> {
    /// [`Context::cached`]. An application's only stretch is not kept, as it would last no longer than the whole.
    pub(super) fn cached<K, V>(
        self,
        context: &Context,
        cache: &'static StretchCache<K, V>,
        key: K,
        compute: impl FnOnce(&Context) -> V,
    ) -> Arc<V>
    where
        K: Clone + Eq + Hash + Send + 'static,
        V: Send + Sync + 'static,
    {
        if self.sheets.len() == self.chosen.application.sheets.len() {
            return Arc::new(compute(context));
        }
        context.cached(cache, &(self.chosen.fingerprint, self.number, key), |context| {
            // The value depends on what the application loads, which its key does not hold.
            _ = self.chosen.choice.application(context);
            compute(context)
        })
    }
}
