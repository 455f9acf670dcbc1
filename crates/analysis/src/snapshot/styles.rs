//! The questions about the cascade.

use stylescope_browser::Live;
use stylescope_cascade::{Cascade, Manifest, Preview, Resolution, Trace};
use stylescope_model::Error;

use super::Snapshot;
use crate::live::LiveResolve;
use crate::styles::{Answered, ImpactPreview, ResolveStyles, Sheets, StyleManifest, TraceProperty};
use crate::{live, styles};

impl Snapshot {
    /// The declarations that a real browser applies to an element, its box, and the ancestors that confine it.
    pub fn live_resolve(&self, args: &LiveResolve) -> Result<Answered<Live, LiveResolve>, Error> {
        live::live_resolve(&self.context, args)
    }

    /// The declarations that apply to an element, those that lose, and those that could win instead.
    pub fn resolve_styles(
        &self,
        args: &ResolveStyles,
    ) -> Result<Answered<Resolution, ResolveStyles>, Error> {
        styles::resolve_styles(&self.context, args)
    }

    /// Every declaration of a property, and where they compete.
    pub fn trace_property(
        &self,
        args: &TraceProperty,
    ) -> Result<Answered<Trace, TraceProperty>, Error> {
        styles::trace_property(&self.context, args)
    }

    /// What an edit to one declaration would change. Nothing is written.
    pub fn impact_preview(
        &self,
        args: &ImpactPreview,
    ) -> Result<Answered<Preview, ImpactPreview>, Error> {
        styles::impact_preview(&self.context, args)
    }

    /// An overview of the sheets: their order, layers, breakpoints, variables and trouble spots.
    pub fn style_manifest(
        &self,
        args: &StyleManifest,
    ) -> Result<Answered<Manifest, StyleManifest>, Error> {
        styles::style_manifest(&self.context, args)
    }

    /// Calls `read` with the cascade of some sheets and their names, for questions that have no method here.
    #[doc(hidden)]
    pub fn with_cascade<T>(
        &self,
        sheets: &Sheets,
        read: impl FnOnce(&Cascade, &[String]) -> T,
    ) -> Result<T, Error> {
        styles::with_cascade(&self.context, sheets, read)
    }
}
