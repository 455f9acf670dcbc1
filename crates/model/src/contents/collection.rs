//! The items of one kind, from all libraries.

use std::sync::Arc;

use stylescope_project::Diagnostic;

/// One item of a family: `L` as it is listed, and `D` in full.
#[derive(Debug)]
pub struct Record<L, D> {
    /// `project`, or a package's name.
    pub origin: String,
    /// Its name.
    pub name: String,
    /// Another name by which it can be got.
    pub alias: Option<String>,
    /// Its file.
    pub path: String,
    /// What a search reads beside the name, the most telling first.
    pub texts: Vec<Arc<str>>,
    /// The item, as it is listed.
    pub listed: L,
    /// The item, in full.
    pub detail: D,
}

/// A family. The project's own items come first.
#[derive(Debug)]
pub struct Collection<L, D> {
    /// What one item is called.
    pub noun: &'static str,
    /// What counts as one, in the plural.
    pub counted: String,
    /// The items.
    pub records: Vec<Record<L, D>>,
    /// Whether a broken source is represented by its last good items.
    pub stale: bool,
    /// The sources that could not be used in full.
    pub diagnostics: Vec<Diagnostic>,
}

impl<L, D> Collection<L, D> {
    pub(super) fn new(noun: &'static str, counted: String, diagnostics: Vec<Diagnostic>) -> Self {
        Self { noun, counted, records: Vec::new(), stale: false, diagnostics }
    }
}
