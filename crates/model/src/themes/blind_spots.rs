//! What a diff cannot see, or sees but no error tells.

use rustc_hash::{FxHashMap, FxHashSet};
use stylescope_cascade::internal::some;
use stylescope_frontend::TokenConfig;
use stylescope_project::{Code, Diagnostic, FileKind, paths};
use stylescope_theme::TokenChange;
use stylescope_theme::color::{Color, ColorError};

use super::candidate::Candidate;
use super::model::TokenModel;
use super::sources::Family;
use super::stylesheets::{page_styles, scripts_setting, unloaded_sheets};
use crate::PROJECT_ORIGIN;
use crate::config::{FILE_NAME, config};
use crate::words::words;

impl TokenModel {
    /// Notes on what a candidate does that no error shows. `before` is the model that it edits.
    pub(crate) fn candidate_notes(&self, before: &Self, candidate: &Candidate) -> Vec<Diagnostic> {
        let unread = candidate.files.iter().flatten().filter_map(|(file, _)| self.unread(file));
        unread
            .chain(self.lost_colors(before, candidate))
            .chain(self.read_by_tailwind(candidate))
            .collect()
    }

    /// A note, where `set` replaces a JSON token whose file Tailwind's config reads for itself.
    fn read_by_tailwind(&self, candidate: &Candidate) -> Option<Diagnostic> {
        let (view, values) = (&self.context().view, self.values_or_default(None));
        let at_root = view.list(view.root()).ok()?;
        let config = at_root.iter().find(|entry| entry.name.starts_with("tailwind.config."))?;
        let config = view.read(&config.name).ok()?;
        let found = candidate.set.iter().flatten().filter_map(|(name, _)| values.find(name));
        let mut files =
            found.filter(|it| it.family == Family::Json).map(|it| &*it.token.source.file);
        let file = files.find(|file| config.contains(file.trim_end_matches(".json")))?;
        let message = format!(
            "Tailwind's config reads `{file}` itself, and `set` does not reach it. Pass `files` to see the utilities that change."
        );
        Some(Diagnostic::of(Code::NotRebuilt, message).in_file(file))
    }

    fn lost_colors(&self, before: &Self, candidate: &Candidate) -> Vec<Diagnostic> {
        let (old, new) = (before.values_or_default(None), self.values_or_default(None));
        let lost = |name: &String| {
            lost_color(name, &old.as_color(old.get(name)?)?, &new.as_color(new.get(name)?)?)
        };
        candidate.set.iter().flatten().filter_map(|(name, _)| lost(name)).collect()
    }

    /// A note on the project's own sheets with rules that the application does not load.
    pub fn unloaded_rules(&self) -> Option<Diagnostic> {
        let context = self.context();
        let page = self.entry.is_none().then(|| page_styles(context, None).ok())??;
        let entry = page.entry.as_ref()?;
        let files =
            unloaded_sheets(context, &page).into_iter().map(|path| context.view.display(path));
        let own: Vec<String> =
            files.filter(|file| self.packages.origin_of(file) == PROJECT_ORIGIN).collect();
        let message = format!(
            "`{entry}` does not load {}, so those rules are left out. Pass another page or sheet as `entry`.",
            some(own.iter().map(|file| format!("`{file}`")), 3)
        );
        Some(Diagnostic::of(Code::NotLoaded, message).in_file(own.first()?))
    }

    fn unread(&self, file: &str) -> Option<Diagnostic> {
        let context = self.context();
        let path = context.view.absolute(file);
        let message = if FileKind::of(&path).is_stylesheet() {
            let page = page_styles(context, self.entry.as_deref()).ok()?;
            let is_read = page.sources().any(|it| *it == path) || !page.diagnostics.is_empty();
            (!is_read).then(|| match &page.entry {
                Some(entry) => format!("`{entry}` does not load `{file}`, so its rules are not compared. If another page does, pass that as `entry`."),
                None => format!("No page loads `{file}`, so its rules are not compared."),
            })?
        } else {
            let is_read = !FileKind::of(&path).is_data()
                || TokenConfig::at(&context.view, &path).is_some()
                || path.ends_with(FILE_NAME)
                || ["package.json", "angular.json", "tsconfig.json"]
                    .contains(&paths::file_name(&path))
                || path.ends_with(&config(context).ok()?.layout.contract)
                || self.part(Family::Json).sets.iter().any(|set| set.files().contains(&path))
                || self.refract().is_some_and(|refract| refract.imports.contains(&path));
            (!is_read).then(|| {
                format!("No source of tokens reads `{file}`, so its new text changes nothing.")
            })?
        };
        Some(Diagnostic::of(Code::UnusedCandidate, message).in_file(file))
    }

    /// Notes on the changes that led from `before` to this model.
    pub(crate) fn blind_spots(&self, before: &Self, changes: &[TokenChange]) -> Vec<Diagnostic> {
        let scripts = scripts_setting(self.context(), changes.iter().map(|change| &*change.path));
        let idle = self.sheets().zip(before.sheets()).and_then(|(new, old)| {
            let names: FxHashSet<&str> = changes.iter().map(|change| &*change.path).collect();
            (!std::ptr::eq(new, old))
                .then(|| new.idle_edits(old, &self.every_theme(), |name| names.contains(name)))?
        });
        let notes = [
            changes
                .iter()
                .find_map(|it| lost_color(&it.path, it.before.as_ref()?, it.after.as_ref()?)),
            self.not_rebuilt(changes),
            idle,
        ];
        notes.into_iter().flatten().chain(scripts).collect()
    }

    /// A custom property that keeps the old value of the JSON token that it is named after.
    fn not_rebuilt(&self, changes: &[TokenChange]) -> Option<Diagnostic> {
        let key = |name: &str, skipped| {
            words(name).skip(skipped).collect::<Vec<_>>().join("-").to_lowercase()
        };
        let values = self.values_or_default(None);
        let mut variables = FxHashMap::default();
        for token in values.in_families(&[Family::Css]) {
            // A build may put a prefix before the name.
            variables.extend([0, 1].map(|skipped| (key(&token.name, skipped), token)));
        }
        if variables.is_empty() {
            return None;
        }
        let is_json = |name: &str| values.find(name).is_some_and(|it| it.family == Family::Json);
        let mut edited = changes.iter().filter(|change| is_json(&change.path));
        let (change, variable) =
            edited.find_map(|it| Some((it, *variables.get(&key(&it.path, 0))?)))?;
        let message = format!(
            "`{}` looks generated from `{}`. No build was run, so what follows for such variables and their classes is left out.",
            variable.name, change.path
        );
        let source = &variable.source;
        let is_rebuilt = changes.iter().any(|change| change.path == variable.name);
        (!is_rebuilt).then(|| Diagnostic::of(Code::NotRebuilt, message).at(source))
    }
}

/// A variable takes any value, so a slip in a colour is no error.
fn lost_color(name: &str, before: &str, after: &str) -> Option<Diagnostic> {
    let is_lost = name.starts_with(['-', '$'])
        && before.parse::<Color>().is_ok()
        && matches!(after.parse::<Color>(), Err(ColorError::Invalid(_)));
    is_lost.then(|| {
        let message = format!("`{name}` was a colour, and `{after}` is none. A browser drops it wherever a colour is needed.");
        Diagnostic::of(Code::NotAColor, message)
    })
}
