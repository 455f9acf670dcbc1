//! One evaluation of all the sources of tokens.

use std::cell::OnceCell;
use std::path::PathBuf;
use std::sync::Arc;

use indexmap::IndexSet;
use stylescope_project::{Code, Diagnostic};
use stylescope_theme::internal::Sheets;
use stylescope_theme::{Problem, Theme, TokenSet};

use super::contract::Contracts;
use super::discovery::Packages;
use super::validate::counted;
use crate::refract::Refract;
use crate::{Error, Snapshot};

/// A kind of source. Where two have a token of one name, the earlier answers.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Family {
    Refract,
    Css,
    Json,
    Sass,
}

impl Family {
    pub(super) const ALL: [Self; 4] = [Self::Refract, Self::Css, Self::Json, Self::Sass];
    pub(super) const THEMED: [Self; 3] = [Self::Refract, Self::Css, Self::Json];

    /// The families whose names can start with `prefix`.
    pub(super) fn with_prefix(prefix: &str) -> &'static [Self] {
        match prefix.as_bytes() {
            [] => &Self::ALL,
            [b'$', ..] => &[Self::Sass],
            [b'-', ..] => &[Self::Css, Self::Json],
            _ if prefix.contains(".$") => &[Self::Json, Self::Sass],
            _ => &[Self::Refract, Self::Json],
        }
    }
}

/// The sources of one family.
#[derive(Debug, Clone, Default)]
pub(super) struct Part {
    pub(super) sets: Vec<Arc<TokenSet>>,
    /// What reading them found, beyond what the sets say themselves.
    pub(super) diagnostics: Vec<Diagnostic>,
    /// The errors among that, which fail a validation.
    pub(super) errors: Vec<Problem>,
    pub(super) is_stale: bool,
}

/// The tokens of the project, or of a candidate. Each family is loaded when it is first needed.
#[derive(Debug)]
pub(crate) struct Model {
    snapshot: Snapshot,
    /// The application whose values count, where it is not the root's one.
    pub(super) entry: Option<String>,
    pub(super) packages: Arc<Packages>,
    parts: [OnceCell<Arc<Part>>; 4],
    refract: OnceCell<Option<Refract>>,
    contracts: OnceCell<Arc<Contracts>>,
}

impl Snapshot {
    pub(crate) fn token_model(&self) -> Result<Model, Error> {
        self.token_model_for(None)
    }

    pub(crate) fn token_model_for(&self, entry: Option<&str>) -> Result<Model, Error> {
        self.config()?;
        if entry.is_some() {
            self.page_styles(entry)?;
        }
        Ok(Model {
            snapshot: self.clone(),
            entry: entry.map(str::to_owned),
            packages: self.style_packages(),
            parts: Default::default(),
            refract: OnceCell::new(),
            contracts: OnceCell::new(),
        })
    }
}

impl Model {
    /// The files that it was made from, which for a candidate have its overlay.
    pub(crate) fn snapshot(&self) -> &Snapshot {
        &self.snapshot
    }

    pub(crate) fn refract(&self) -> Option<&Refract> {
        self.refract.get_or_init(|| self.snapshot.refract()).as_ref()
    }

    pub(super) fn contracts(&self) -> &Contracts {
        self.contracts.get_or_init(|| self.snapshot.contracts())
    }

    pub(super) fn part(&self, family: Family) -> &Arc<Part> {
        let entry = self.entry.as_deref();
        self.parts[family as usize].get_or_init(|| match family {
            Family::Refract => {
                Arc::new(self.refract().map(super::refract::part).unwrap_or_default())
            }
            Family::Css => self.snapshot.stylesheet_tokens(entry),
            Family::Json => Arc::new(self.json_part()),
            Family::Sass => self.snapshot.sass_tokens(entry),
        })
    }

    fn json_part(&self) -> Part {
        let found = self.snapshot.token_files();
        let mut files = found.files.clone();
        // What a refract config imports is read only through it.
        if let Some(refract) = (!files.is_empty()).then(|| self.refract()).flatten() {
            files.retain(|path| !refract.imports.contains(path));
        }
        let sets = TokenSet::from_files(&self.snapshot.view, &files);
        let is_read = |path: &&PathBuf| {
            sets.iter().any(|set| set.files().contains(path))
                || self.refract().is_some_and(|refract| refract.imports.contains(path))
        };
        let unread: Vec<&PathBuf> = found.other_formats.iter().filter(|it| !is_read(it)).collect();
        let note = unread.first().map(|first| {
            let file = self.snapshot.view.display(first);
            let count = counted(unread.len(), "file", "files");
            let message = format!(
                "Tokens in JSON5 and YAML are not read, which leaves out {count}, such as `{file}`."
            );
            Diagnostic::of(Code::UnsupportedFormat, message).in_file(file)
        });
        Part { sets, diagnostics: note.into_iter().collect(), ..Part::default() }
    }

    /// Puts a candidate's sources in place of the project's.
    pub(super) fn replace(&mut self, family: Family, part: Arc<Part>) {
        self.parts[family as usize] = OnceCell::from(part);
    }

    pub(super) fn replace_refract(&mut self, refract: Option<Refract>) {
        self.refract = OnceCell::from(refract);
        self.parts[Family::Refract as usize].take();
    }

    /// Takes a family over from the model that this one is an edit of.
    pub(super) fn share(&mut self, family: Family, base: &Self) {
        self.replace(family, base.part(family).clone());
    }

    pub(crate) fn sheets(&self) -> Option<&Sheets> {
        self.part(Family::Css).sets.first()?.sheets()
    }

    /// Each theme with the source that has it. Several sources may have one name.
    pub(super) fn themes(&self) -> impl Iterator<Item = (&TokenSet, &Theme)> {
        let sets = Family::THEMED.into_iter().flat_map(|family| &self.part(family).sets);
        sets.flat_map(|set| set.themes().iter().map(move |theme| (&**set, theme)))
    }

    pub(crate) fn theme_names(&self) -> Vec<String> {
        let names: IndexSet<&String> = self.themes().map(|(_, theme)| &theme.name).collect();
        names.into_iter().cloned().collect()
    }

    /// The choices of several themes at once, and a note if there are more than are tried.
    pub(crate) fn combinations(&self) -> (Vec<String>, Option<Diagnostic>) {
        let all: Vec<_> =
            self.part(Family::Json).sets.iter().map(|set| set.combinations()).collect();
        let message = "Not every combination of themes was checked, as there are too many. Name one as `theme`, such as `dark+compact`.";
        let note = all
            .iter()
            .any(|(_, is_cut)| *is_cut)
            .then(|| Diagnostic::of(Code::TooManyThemes, message));
        (all.into_iter().flat_map(|(names, _)| names).collect(), note)
    }

    /// The stylesheets, with the part of a theme's name that is theirs.
    pub(crate) fn sheets_in<'t>(
        &self,
        theme: Option<&'t str>,
    ) -> Option<(&Sheets, Option<&'t str>)> {
        let set = self.part(Family::Css).sets.first()?;
        Some((set.sheets()?, theme.and_then(|name| set.theme_in(name))))
    }

    fn loaded(&self) -> impl Iterator<Item = &Arc<Part>> {
        self.parts.iter().filter_map(OnceCell::get)
    }

    /// What could not be read of the sources that have been used so far.
    pub(crate) fn diagnostics(&self) -> Vec<Diagnostic> {
        let mut diagnostics = self.packages.diagnostics.clone();
        for part in self.loaded() {
            diagnostics.extend(part.diagnostics.iter().cloned());
            diagnostics.extend(part.sets.iter().flat_map(|set| set.diagnostics()));
        }
        diagnostics.extend(self.contracts.get().iter().flat_map(|it| it.diagnostics()));
        Diagnostic::dedup(&mut diagnostics);
        diagnostics
    }

    /// Whether a source that has been used so far is represented by its last good tokens.
    pub(crate) fn is_stale(&self) -> bool {
        self.loaded().any(|part| part.is_stale || part.sets.iter().any(|set| set.is_stale()))
            || self.contracts.get().is_some_and(|contracts| contracts.is_stale)
    }
}
