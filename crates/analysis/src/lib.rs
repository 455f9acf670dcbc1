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

mod check;
mod contents;
mod contrast;
mod edits;
mod lint;
mod listing;
mod live;
mod loading;
mod members;
mod search;
mod snapshot;
mod styles;
mod survey;
mod themes;
mod token_search;
mod tokens;
mod usages;

pub use crate::check::{CheckScss, Finding, ScssCheck};
pub use crate::contents::{
    AssemblePrompt, AssembledPrompt, Chosen, GetContent, Hit, ListContents, ResolveSize,
    SearchContents, Size,
};
pub use crate::contrast::{CheckContrast, ContrastReport, MinWcag};
pub use crate::edits::{Reloaded, ThemeDiff, Validation};
pub use crate::lint::{CheckStyles, Counts, StyleCheck};
pub use crate::listing::Listing;
pub use crate::live::LiveResolve;
pub use crate::members::{
    Callable, CallableItem, GetMember, ListCallables, ListVariables, SearchMembers, VariableItem,
};
pub use crate::snapshot::{Analysis, Snapshot};
pub use crate::styles::{
    Answered, Asked, ImpactPreview, ResolveStyles, Sheets, StyleManifest, TraceProperty,
};
pub use crate::themes::{GetTheme, ListThemes, SearchThemes, ThemeDetail};
pub use crate::token_search::SearchTokens;
pub use crate::tokens::ListTokens;
pub use crate::usages::{FindUsages, Usages};
pub use stylescope_browser::{Ancestor, Bounds, Cause, Effect, Live};
pub use stylescope_cascade as cascade;
pub use stylescope_lint::{Finding as StyleFinding, Related, Severity};
pub use stylescope_model::compare::{
    Changes, ContrastChange, ContrastFigures, Restyled, StyleChange, ThemeChange,
};
pub use stylescope_model::contents::{
    Animation, AnimationDetail, Component, ComponentDetail, ComponentMixin, Document,
    DocumentDetail, Heading, Recipe, RecipeDetail, RecipeKind,
};
pub use stylescope_model::contrast::{Pair, Pairing};
#[doc(hidden)]
pub use stylescope_model::elements::is_at;
pub use stylescope_model::library::{GetVariable, Variable, VariableDefinition};
pub use stylescope_model::names::Usage;
pub use stylescope_model::refract::{RecipeClass, RecipeCss, RecipeId};
pub use stylescope_model::sass::run_sass_worker;
pub use stylescope_model::themes::{
    Candidate, GetToken, Referrer, TargetVerdict, ThemeFormat, ThemeItem, TokenDefinition,
    TokenDetail, TokenItem,
};
pub use stylescope_model::{Error, Options, PROJECT_ORIGIN};
pub use stylescope_project::{
    Code, Control, Diagnostic, Files, Location, Location as SourceLine, MemoryFiles,
};
pub use stylescope_scss_index::{ForwardedParam, Param};
pub use stylescope_theme::color::Color;
pub use stylescope_theme::contrast::Level;
pub use stylescope_theme::{ChangeKind, ClassChange, Problem, TokenChange};

/// What the binary and `verify` need beyond the questions. Like every hidden method, it may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use stylescope_model::compare::{may_bear_on_styles, path_in_repository, text_at_head};
    pub use stylescope_model::config::{
        Config, ContrastConfig, DoubtsConfig, Layout, SassConfig, SassEngine, SizeConfig,
        VerifyConfig,
    };
    pub use stylescope_model::refract::{RawRefract, RawToken, RawTrial, RawVerdict};

    pub use crate::contents::{DeclaredCallable, Intent, MainLibrary, snippet};
    pub use crate::survey::{Area, Survey};
}
