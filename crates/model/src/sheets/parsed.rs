//! Parsing a sheet, under its scope.

use std::sync::{Arc, Mutex};
use std::thread;

use stylescope_cascade::{ParseOptions, Sheet};
use stylescope_frontend::Sheet as Wanted;
use stylescope_project::cache::Cache;

use super::custom_media::CustomMedia;
use super::text::{SheetText, sheet_text};
use crate::Context;

const MOST_THREADS: usize = 4;
pub(crate) const STACK_BYTES: usize = 16 << 20;

/// A sheet, and the text that it was parsed from.
#[derive(Debug, Clone)]
pub(super) struct ParsedSheet {
    pub(super) sheet: Arc<Sheet>,
    pub(super) text: Arc<SheetText>,
}

/// A sheet that no tool but its compiler changes, with the definitions of `media` in place of their names.
pub(super) fn parsed_sheet(
    context: &Context,
    wanted: &Wanted,
    media: &CustomMedia,
) -> Arc<ParsedSheet> {
    static PARSED: Cache<(Wanted, CustomMedia), ParsedSheet> = Cache::new(16_384);
    context.cached(&PARSED, &(wanted.clone(), media.clone()), |context| {
        ParsedSheet::new(
            &context.view.display(&wanted.path),
            wanted,
            sheet_text(context, wanted),
            media,
        )
    })
}

impl ParsedSheet {
    pub(super) fn new(
        name: &str,
        wanted: &Wanted,
        text: Arc<SheetText>,
        media: &CustomMedia,
    ) -> Self {
        let (mut options, origin) = (ParseOptions::default(), |line| text.origins.of(line));
        (options.scoping, options.marking) = (wanted.scope.clone(), wanted.marking);
        options.origin = Some(&origin);
        let sheet = Arc::new(Sheet::parse_with(name, &media.put_into(&text.css), &options));
        Self { sheet, text }
    }
}

/// Does some `work` on many sheets side by side. A compile waits for a process, so it is no job for a pool.
pub(super) fn work_ahead(context: &Context, sheets: &[&Wanted], work: &(dyn Fn(&Wanted) + Sync)) {
    let threads = thread::available_parallelism().map_or(1, |cores| cores.get().min(MOST_THREADS));
    if sheets.len() < 4 * MOST_THREADS || threads == 1 {
        return;
    }
    let waiting = Mutex::new(sheets.iter().copied());
    let next = || waiting.lock().ok()?.next().filter(|_| !context.view.control().is_cancelled());
    thread::scope(|scope| {
        for _ in 0..threads {
            // What a thread that cannot start would have done is done later.
            _ = thread::Builder::new()
                .stack_size(STACK_BYTES)
                .spawn_scoped(scope, || std::iter::from_fn(next).for_each(work));
        }
    });
}
