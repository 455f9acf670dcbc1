//! The project's entries, and the one that shows a component.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use stylescope_frontend::{Application, Build, Entries, Entry, Source, is_stylesheet};
use stylescope_project::cache::Cache;
use stylescope_project::{Code, Diagnostic};

use crate::Context;
use crate::settings::build_settings;

pub(super) fn found_entries(context: &Context) -> Arc<Entries> {
    static ENTRIES: Cache<(), Entries> = Cache::new(1);
    context.cached(&ENTRIES, &(), |context| Entries::find(&context.view))
}

/// The one application, or the one that holds or loads `component`.
pub(super) fn default_entry(context: &Context, component: Option<&PathBuf>) -> Option<Entry> {
    let entries = found_entries(context);
    let only = if let [only] = &*entries.main { Some(only) } else { None };
    let Some(component) = component else { return only.cloned() };
    let all = entries.main.iter().chain(&entries.side);
    let holders = all.filter(|entry| component.starts_with(&entry.folder));
    let shared =
        |entry: &&Entry| entry.path.iter().zip(component).take_while(|(a, b)| a == b).count();
    let nearest = holders.max_by_key(shared).or(only);
    if !may_have_styles(context, component) {
        return nearest.cloned();
    }
    let reaches = |entry: &Entry| load_application(context, entry, Vec::new()).reaches(component);
    let Some(nearest) = nearest else {
        // A workspace package belongs to the application that uses it, if only one does.
        let mut users = entries.main.iter().filter(|entry| reaches(entry));
        return users.next().filter(|_| users.next().is_none()).cloned();
    };
    if nearest.is_other_page(&context.view, component) {
        return Some(Entry::at(&context.view, component));
    }
    let siblings = entries.main.iter().filter(|it| it.folder == nearest.folder && *it != nearest);
    let mut others = siblings.cloned().chain(nearest.other_pages()).peekable();
    let is_elsewhere = others.peek().is_some() && !reaches(nearest);
    let entry = is_elsewhere.then(|| others.find(reaches)).flatten();
    let entry = entry.unwrap_or_else(|| nearest.clone());
    // Markdown pages name a layout in their front matter.
    if entry.build == Build::Astro && component.iter().any(|it| it == "layouts") && !reaches(&entry)
    {
        return Some(Entry::at(&context.view, component));
    }
    Some(on_pages_showing(context, entry, component))
}

/// An entry without the routes on which `component` never appears.
fn on_pages_showing(context: &Context, entry: Entry, component: &Path) -> Entry {
    if entry.route_pages().nth(1).is_none() {
        return entry;
    }
    let whole = load_application(context, &entry, Vec::new());
    let loading = whole.loading(component);
    entry.showing(&context.view, |route| loading.contains(route)).unwrap_or(entry)
}

/// A template in a language that is not read has no sheets that we could find.
pub(super) fn may_have_styles(context: &Context, file: &Path) -> bool {
    (Source::can_read(file) || is_stylesheet(file)) && context.view.is_file(file)
}

pub(super) fn load_application(
    context: &Context,
    entry: &Entry,
    extra: Vec<PathBuf>,
) -> Arc<Application> {
    static LOADED: Cache<(Entry, Vec<PathBuf>), Application> = Cache::new(16);
    let key = (entry.clone(), extra);
    context.cached(&LOADED, &key, |context| {
        let (view, extra) = (&context.view, &key.1);
        let settings = build_settings(context, &entry.folder);
        let mut application = Application::load(view, entry.clone(), extra, settings);
        let start = view.display(&entry.path);
        application.diagnostics.extend(extra.iter().map(|file| {
            let file = view.display(file);
            let message = format!(
                "`{start}` is not seen to load `{file}`, so its sheets are taken to come last."
            );
            Diagnostic::of(Code::NotLoaded, message).in_file(file)
        }));
        if entry.is_route {
            application.note = Some(format!(
                "The sheets are those of the route `{start}`; one that was visited before may leave its own."
            ));
        } else if entry.route_pages().nth(1).is_some() {
            let note = "The sheets of several routes count as loaded; pass a page as `entry` for its own.";
            application.note = Some(note.to_owned());
        } else if matches!(entry.build, Build::Page | Build::Astro)
            && entry.path != view.absolute("index.html")
        {
            application.note = Some(format!("The sheets are those of the page `{start}`."));
        }
        application
    })
}
