//! Questions about the cascade.

mod arguments;
mod questions;

pub use self::arguments::{ImpactPreview, ResolveStyles, Sheets, StyleManifest, TraceProperty};
pub use self::questions::{Answered, Asked};
pub(crate) use self::questions::{
    impact_preview, resolve_styles, style_manifest, trace_property, with_cascade,
};
