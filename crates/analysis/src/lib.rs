//! The styles of one project, as a synchronous library: one typed method for each question.
//!
//! An [`Analysis`] owns the caches and lives as long as the project is open. Each question is put to
//! a [`Snapshot`] of it, which sees the files as they are at that moment.
//!
//! ```
//! use stylescope_analysis::{Analysis, MemoryFiles, Options, ResolveStyles};
//!
//! // `Analysis::open` takes a folder instead.
//! let files = MemoryFiles::from([
//!     ("_colors.scss", "$ink: navy;"),
//!     ("main.scss", "@use 'colors'; .note { color: colors.$ink; }"),
//! ]);
//! let snapshot = Analysis::new(files, Options::default()).snapshot();
//!
//! let mut question = ResolveStyles::default();
//! question.selector = ".note".to_owned();
//! let unsaved = snapshot.with_files([("_colors.scss", "$ink: teal;")]);
//! for (snapshot, color) in [(snapshot, "navy"), (unsaved, "teal")] {
//!     let found = snapshot.resolve_styles(&question)?.answer;
//!     assert_eq!(found.properties["color"].winner.as_ref().map(|it| &*it.value), Some(color));
//! }
//! # Ok::<(), stylescope_analysis::Error>(())
//! ```

mod application;
mod check;
mod config;
mod contents;
mod contrast;
mod error;
mod listing;
mod live;
mod loading;
mod members;
mod options;
mod refract;
mod sass;
mod search;
mod sheets;
mod snapshot;
mod styles;
mod survey;
mod tailwind;
mod tokens;
mod usages;

pub use check::{CheckScss, Finding, ScssCheck};
pub(crate) use config::{Layout, SassEngine};
pub use contents::{
    Animation, AnimationDetail, AssemblePrompt, AssembledPrompt, Chosen, Component,
    ComponentDetail, ComponentMixin, Document, DocumentDetail, GetContent, Hit, ListContents,
    Recipe, RecipeDetail, RecipeKind, ResolveSize, SearchContents, Size,
};
pub use contrast::{CheckContrast, ContrastReport, Level, MinWcag, Pair, Pairing};
pub use error::Error;
pub use listing::{Listing, PROJECT_ORIGIN};
pub use live::LiveResolve;
pub use members::{
    Callable, CallableItem, GetMember, GetVariable, ListCallables, ListVariables, SearchMembers,
    Variable, VariableDefinition, VariableItem,
};
pub use options::Options;
pub use refract::{RecipeClass, RecipeCss, RecipeId};
pub use sass::run_sass_worker;
pub use snapshot::{Analysis, Snapshot};
pub use styles::{
    Answered, Asked, ImpactPreview, ResolveStyles, Sheets, StyleManifest, TraceProperty,
};
pub use stylescope_browser::{Ancestor, Bounds, Cause, Effect, Live};
pub use stylescope_cascade as cascade;
pub use stylescope_project::{
    Code, Control, Diagnostic, Files, Location, Location as SourceLine, MemoryFiles,
};
pub use stylescope_scss_index::{ForwardedParam, Param};
pub use stylescope_theme::color::Color;
pub use stylescope_theme::{ChangeKind, ClassChange, Problem, TokenChange};
pub use tokens::{
    Candidate, Changes, ContrastChange, ContrastFigures, GetTheme, GetToken, ListThemes,
    ListTokens, Referrer, Reloaded, SearchThemes, SearchTokens, TargetVerdict, ThemeChange,
    ThemeDetail, ThemeDiff, ThemeItem, TokenDefinition, TokenDetail, TokenItem, Validation,
};
pub use usages::{FindUsages, Usage, Usages};

/// What the binary and `verify` need beyond the questions. Like every hidden method, it may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::config::{Config, Layout, SassConfig, SassEngine, SizeConfig, VerifyConfig};
    pub use crate::contents::{DeclaredCallable, Intent, MainLibrary, snippet};
    pub use crate::refract::{RawRefract, RawToken, RawTrial, RawVerdict};
    pub use crate::survey::{Area, Survey};
}
