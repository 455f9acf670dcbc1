//! The questions that a cascade answers.

mod advice;
pub(crate) mod computed;
mod effect;
pub(crate) mod gate;
mod impact;
mod manifest;
mod places;
mod preview;
pub(crate) mod prose;
mod readers;
mod related;
mod relative;
pub(crate) mod report;
mod resolve;
pub mod survey;
mod trace;

use stylescope_project::{Code, Diagnostic, suggest};

pub use manifest::{
    Breakpoint, Contested, ContestedProperty, ContestedSelector, Count, Important, Manifest,
    SheetSummary, SpecificSelector, VariableSummary, Variables,
};
pub use preview::{BlastRadius, Change, Impact, ImpactKind, Preview, RiskLevel};
pub use trace::{CompetingGroup, Trace};

use crate::cascade::Name;
use crate::property;
use crate::sheet::excerpt;

/// A property that a question names.
pub(crate) fn property_named(name: &str) -> Result<Name, Diagnostic> {
    Name::parse(name.trim()).ok_or_else(|| {
        let near = suggest::nearest(name, property::names());
        let message = format!(
            "`{}` is no CSS property that Chromium knows.{}",
            excerpt(name),
            suggest::did_you_mean(&near)
        );
        Diagnostic::of(Code::UnknownProperty, message).suggesting(near)
    })
}
