//! Reading HTML and the template languages that extend it.
//!
//! An HTML parser would lower the case of components, ignore `/>` and break on `{a > b}`.

mod attributes;
mod blocks;
pub(crate) mod server;
pub(crate) mod tokens;
mod tree;

use stylescope_project::FileKind;

pub(crate) use self::tree::{ends_implicitly, is_void, read};

/// A template language. Angular's is read as HTML, since its files are named so.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Dialect {
    Html,
    Vue,
    Svelte,
    Astro,
}

impl Dialect {
    pub(crate) fn of(path: &std::path::Path) -> Option<Self> {
        match FileKind::of(path) {
            FileKind::Html => Some(Self::Html),
            FileKind::Vue => Some(Self::Vue),
            FileKind::Svelte => Some(Self::Svelte),
            FileKind::Astro => Some(Self::Astro),
            _ => None,
        }
    }

    /// Whether `{...}` holds an expression.
    pub(crate) fn has_braces(self) -> bool {
        matches!(self, Self::Svelte | Self::Astro)
    }
}

/// The name of the component that the tag `user-card` stands for.
pub(crate) fn pascal_case(tag: &str) -> String {
    crate::settings::camel_case(&format!("-{tag}"))
}
