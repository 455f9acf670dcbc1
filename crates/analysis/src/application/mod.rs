//! The project's application: its entry, its sheets, and where an element sits in it.

mod place;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use stylescope_frontend::{
    Application, Build, BuildSettings, Entries, Entry, Source, VariableWrite, is_stylesheet,
};
use stylescope_project::cache::Cache;
use stylescope_project::{Code, FileKind, discovery, paths};

use crate::{Diagnostic, Error, Snapshot};

/// How many entries a note names.
const NAMED_ENTRIES: usize = 6;

impl Snapshot {
    /// What the build is told about the files of `folder`. `stylescope.toml` goes first.
    pub(crate) fn build_settings(&self, folder: &Path) -> Arc<BuildSettings> {
        static SETTINGS: Cache<PathBuf, BuildSettings> = Cache::new(16_384);
        self.cached(&SETTINGS, &folder.to_path_buf(), |snapshot| {
            if snapshot.options().is_dependency {
                return BuildSettings::default();
            }
            let mut settings = (*BuildSettings::for_folder(&snapshot.view, folder)).clone();
            // A broken configuration fails the question elsewhere.
            let config = snapshot.config().unwrap_or_default();
            settings.override_with(
                config.aliases.clone(),
                config.sass.load_paths.clone(),
                config.sass.additional_data.clone(),
            );
            settings
        })
    }

    /// The application that starts at `entry`; without one, the project's own, or else every sheet.
    pub(crate) fn application(&self, entry: Option<&str>) -> Result<Arc<Application>, Error> {
        self.application_with(entry, &[])
    }

    /// As [`application`](Self::application), for a question about `components`. They choose among
    /// several applications or pages, and their sheets count even if nothing imports them.
    pub(crate) fn application_with(
        &self,
        entry: Option<&str>,
        components: &[PathBuf],
    ) -> Result<Arc<Application>, Error> {
        let start = match entry {
            Some(entry) => Some(Entry::at(&self.view, &self.named_file("entry", entry)?)),
            None => self.default_entry(components.first()),
        };
        let Some(start) = start else { return self.every_sheet(components) };
        let whole = self.loaded(&start, Vec::new());
        // A page that loads nothing says nothing of the sheets beside it.
        if entry.is_none() && whole.sheets.is_empty() && whole.diagnostics.is_empty() {
            return self.every_sheet(components);
        }
        let is_extra = |file: &&PathBuf| self.may_have_styles(file) && !whole.reaches(file);
        let extra: Vec<_> = components.iter().filter(is_extra).cloned().collect();
        Ok(if extra.is_empty() { whole } else { self.loaded(&start, extra) })
    }

    /// The sheets that `files` are or hold.
    pub(crate) fn sheets_of(&self, files: &[PathBuf], is_guessed: bool) -> Application {
        let folder = files.first().and_then(|file| file.parent()).unwrap_or(self.view.root());
        Application::of_files(&self.view, files, is_guessed, self.build_settings(folder))
    }

    /// Every place where the project's scripts and templates set a custom property.
    pub(crate) fn variable_writes(&self) -> Arc<Vec<VariableWrite>> {
        static WRITES: Cache<(), Vec<VariableWrite>> = Cache::new(1);
        self.cached(&WRITES, &(), |snapshot| {
            let view = &snapshot.view;
            let runs_in_page = |file: &&PathBuf| {
                let kind = file.with_extension("");
                Source::can_read(file)
                    && !paths::has_extension(&kind, &["config", "d", "spec", "test"])
            };
            let may_write = |file: &&PathBuf| {
                let signs = ["--", "setProperty", "v-bind(", "define:vars"];
                view.read(file).is_ok_and(|text| signs.iter().any(|sign| text.contains(sign)))
            };
            let found = discovery::files_under(view, view.root());
            let sources = found.files.par_iter().filter(runs_in_page).filter(may_write);
            sources.flat_map_iter(|file| Source::read(view, file).variable_writes.clone()).collect()
        })
    }

    /// The file that an argument names.
    fn named_file(&self, argument: &str, file: &str) -> Result<PathBuf, Error> {
        let path = self.view.absolute(file);
        if self.view.is_folder(&path) {
            let message = format!("`{argument}` names the folder `{file}`, and must name a file.");
            return Err(Error::invalid_argument(message));
        }
        self.view.read(&path).map_err(|error| self.with_namesakes(error.into(), &path))?;
        Ok(path)
    }

    fn entries(&self) -> Arc<Entries> {
        static ENTRIES: Cache<(), Entries> = Cache::new(1);
        self.cached(&ENTRIES, &(), |snapshot| Entries::find(&snapshot.view))
    }

    /// The one application, or the one that holds or loads `component`.
    fn default_entry(&self, component: Option<&PathBuf>) -> Option<Entry> {
        let entries = self.entries();
        let only = if let [only] = &*entries.main { Some(only) } else { None };
        let Some(component) = component else { return only.cloned() };
        let all = entries.main.iter().chain(&entries.side);
        let holders = all.filter(|entry| component.starts_with(&entry.folder));
        let shared =
            |entry: &&Entry| entry.path.iter().zip(component).take_while(|(a, b)| a == b).count();
        let nearest = holders.max_by_key(shared).or(only);
        if !self.may_have_styles(component) {
            return nearest.cloned();
        }
        let reaches = |entry: &Entry| self.loaded(entry, Vec::new()).reaches(component);
        let Some(nearest) = nearest else {
            // A workspace package belongs to the application that uses it, if only one does.
            let mut users = entries.main.iter().filter(|entry| reaches(entry));
            return users.next().filter(|_| users.next().is_none()).cloned();
        };
        if nearest.is_other_page(&self.view, component) {
            return Some(Entry::at(&self.view, component));
        }
        let siblings =
            entries.main.iter().filter(|it| it.folder == nearest.folder && *it != nearest);
        let mut others = siblings.cloned().chain(nearest.other_pages()).peekable();
        let is_elsewhere = others.peek().is_some() && !reaches(nearest);
        let entry = is_elsewhere.then(|| others.find(reaches)).flatten();
        let entry = entry.unwrap_or_else(|| nearest.clone());
        // Markdown pages name a layout in their front matter.
        if entry.build == Build::Astro
            && component.iter().any(|it| it == "layouts")
            && !reaches(&entry)
        {
            return Some(Entry::at(&self.view, component));
        }
        Some(self.on_pages_showing(entry, component))
    }

    /// An entry without the routes on which `component` never appears.
    fn on_pages_showing(&self, entry: Entry, component: &Path) -> Entry {
        if entry.route_pages().nth(1).is_none() {
            return entry;
        }
        let whole = self.loaded(&entry, Vec::new());
        let loading = whole.loading(component);
        entry.showing(&self.view, |route| loading.contains(route)).unwrap_or(entry)
    }

    /// A template in a language that is not read has no sheets that we could find.
    fn may_have_styles(&self, file: &Path) -> bool {
        (Source::can_read(file) || is_stylesheet(file)) && self.view.is_file(file)
    }

    fn loaded(&self, entry: &Entry, extra: Vec<PathBuf>) -> Arc<Application> {
        static LOADED: Cache<(Entry, Vec<PathBuf>), Application> = Cache::new(16);
        let key = (entry.clone(), extra);
        self.cached(&LOADED, &key, |snapshot| {
            let (view, extra) = (&snapshot.view, &key.1);
            let settings = snapshot.build_settings(&entry.folder);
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

    /// Every stylesheet, and the `<style>` elements of the pages among `components`.
    fn every_sheet(&self, components: &[PathBuf]) -> Result<Arc<Application>, Error> {
        static ALL: Cache<Vec<PathBuf>, Result<Arc<Application>, Error>> = Cache::new(8);
        let is_page =
            |file: &&PathBuf| FileKind::of(file) == FileKind::Html && self.view.is_file(file);
        let pages: Vec<_> = components.iter().filter(is_page).cloned().collect();
        let all = self.cached(&ALL, &pages, |snapshot| {
            let mut application = snapshot.sheets_under(".", &pages)?;
            let entries = snapshot.entries();
            application.diagnostics.extend_from_slice(&entries.diagnostics);

            let cause = match entries.main.len() {
                ..=1 => "No application was found",
                _ => "There are several applications",
            };
            application.note = Some(format!(
                "{cause}, so every stylesheet that git does not ignore is used, in a guessed order. {}",
                snapshot.entry_advice(&entries)
            ));
            Ok(Arc::new(application))
        });
        (*all).clone()
    }

    fn entry_advice(&self, entries: &Entries) -> String {
        let view = &self.view;
        let mut likely: Vec<_> =
            entries.main.iter().chain(&entries.side).map(|it| it.path.clone()).collect();
        if likely.is_empty() {
            let is_likely = |file: &&PathBuf| {
                let stem = file.file_stem().unwrap_or_default();
                let links = || view.read(file).is_ok_and(|text| text.contains("stylesheet"));
                (FileKind::of(file) == FileKind::Html && links())
                    || (["app", "index", "main", "style", "styles"].iter().any(|it| stem == *it)
                        && (Source::can_read(file) || FileKind::of(file).is_css_or_sass()))
            };
            likely.extend(
                discovery::files_under(view, view.root()).files.iter().filter(is_likely).cloned(),
            );
            likely.sort_by_key(|file| file.iter().count());
        }
        let named: Vec<_> =
            likely.iter().take(NAMED_ENTRIES).map(|it| format!("`{}`", view.display(it))).collect();
        if named.is_empty() {
            return "Pass `files` or `entry` for the real order.".to_owned();
        }
        format!("Pass `entry` for the real order; likely entries: {}.", named.join(", "))
    }
}
