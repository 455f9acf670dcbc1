//! A stylesheet as an application loads it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use stylescope_cascade::{Marking, Places, Scoping};
use stylescope_project::{Code, Diagnostic, FileKind, paths};

/// One sheet of an application.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Sheet {
    /// The file, or the page or component that holds the sheet.
    pub path: PathBuf,
    /// The text to use in place of the file's.
    pub embedded: Option<Embedded>,
    /// Its syntax.
    pub language: Language,
    /// What confines it to a component.
    pub scope: Option<Scoping>,
    /// How the build marks that scope.
    pub marking: Marking,
    /// The folder of the build that loads it, whose tools it goes through.
    pub built_in: Arc<Path>,
    /// Whether a bundler loads it. Otherwise the page links it as it is.
    pub is_bundled: bool,
}

/// A sheet at its place in a page.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct PlacedSheet {
    /// The sheet.
    pub sheet: Sheet,
    /// The media query under which it applies.
    pub media: Option<String>,
    /// What must have happened for the page to have it.
    pub condition: Option<String>,
    /// The order of two sheets may be a guess if both have a number here and the numbers differ.
    pub guess: Option<u32>,
    /// What can settle such a guess.
    pub places: Places,
    /// Whether it may arrive after scripts have made sheets of their own.
    pub is_late: bool,
}

impl Sheet {
    pub(crate) fn new(path: &Path, language: Language, built_in: Arc<Path>) -> Self {
        let (embedded, scope, marking) = Default::default();
        Self { path: path.into(), embedded, language, scope, marking, built_in, is_bundled: true }
    }

    /// The sheet at `path`, as this one imports it.
    #[must_use]
    pub fn importing(&self, path: PathBuf) -> Self {
        let language = Language::of(&path).unwrap_or(Language::Css);
        Self { path, language, embedded: None, ..self.clone() }
    }
}

/// The text of a sheet that is part of a file.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Embedded {
    /// The sheet.
    pub text: Arc<str>,
    /// The file's line on which it starts.
    pub line: u32,
}

/// A syntax that is modelled.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Language {
    /// CSS.
    Css,
    /// Sass with braces.
    Scss,
    /// Sass with indentation.
    Sass,
    /// Less.
    Less,
    /// Stylus.
    Stylus,
    /// No text: UnoCSS generates the sheet where a script imports it.
    Uno,
}

impl Language {
    /// The language that an extension or a `lang` attribute names.
    pub(crate) fn named(name: &str) -> Result<Self, Diagnostic> {
        match FileKind::of_extension(name) {
            FileKind::Css => Ok(Self::Css),
            FileKind::Scss => Ok(Self::Scss),
            FileKind::IndentedSass => Ok(Self::Sass),
            FileKind::Less => Ok(Self::Less),
            FileKind::Stylus => Ok(Self::Stylus),
            _ => Err(not_modelled(&format!("A sheet in the language `{name}`"))),
        }
    }

    /// The kind of a file in this language.
    pub fn kind(self) -> FileKind {
        match self {
            Self::Css | Self::Uno => FileKind::Css,
            Self::Scss => FileKind::Scss,
            Self::Sass => FileKind::IndentedSass,
            Self::Less => FileKind::Less,
            Self::Stylus => FileKind::Stylus,
        }
    }

    /// The language of a file. A browser takes a file of any other name as CSS.
    pub(crate) fn of(path: &Path) -> Result<Self, Diagnostic> {
        let extension = path.extension().and_then(|it| it.to_str()).filter(|_| is_stylesheet(path));
        Self::named(extension.unwrap_or("css"))
    }
}

/// Whether `path` names a stylesheet.
pub fn is_stylesheet(path: &Path) -> bool {
    FileKind::of(path).is_stylesheet()
}

/// Whether a bundler takes the file as a CSS Module.
pub(crate) fn is_module(path: &Path) -> bool {
    is_stylesheet(path) && paths::has_extension(&path.with_extension(""), &["module"])
}

pub(crate) fn not_modelled(what: &str) -> Diagnostic {
    let message = format!(
        "{what} is not modelled, so its rules are missing from this answer. `live_resolve` sees them."
    );
    Diagnostic::of(Code::NotModelled, message)
}
