//! What stylescope's other crates share with this one. None of it is a stable API.

use serde::Serialize;

pub use crate::cascade::Stretch;
pub use crate::query::QueryBuilder;
pub use crate::question::gate::{doubts_on, may_set};
pub use crate::question::prose::{count, some};
pub use crate::question::report::part_of;
pub use crate::sheet::{Digest, excerpt};
pub use crate::style::MinimalStyles;
use crate::{Cascade, Diagnostic};

/// Fails for a name that is no property, with the nearest that are.
pub fn check_property(name: &str) -> Result<(), Diagnostic> {
    crate::question::property_named(name).map(drop)
}

/// An attribute, or a class, to put on or take off the root or the body.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ThemeMark {
    attribute: String,
    value: String,
    is_on_body: bool,
    is_wanted: bool,
}

/// The changes, in order, that switch a page to one of the cascade's themes.
pub fn theme_marks(cascade: &Cascade, name: &str) -> Result<Vec<ThemeMark>, Diagnostic> {
    let [lost, gained] = cascade.known_themes().switches(name)?;
    let others = lost.into_iter().flat_map(|mark| [(mark, false, false), (mark, true, false)]);
    let own = gained.into_iter().map(|mark| (mark, mark.is_on_body, true));
    let marks = others.chain(own).map(|(mark, is_on_body, is_wanted)| ThemeMark {
        attribute: mark.attribute.clone(),
        value: mark.value.clone(),
        is_on_body,
        is_wanted,
    });
    Ok(marks.collect())
}
