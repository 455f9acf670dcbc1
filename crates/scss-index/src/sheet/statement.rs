//! The steps of a file that matter to the index, in the order in which Sass takes them.

use std::ops::Range;
use std::sync::Arc;

use super::Declaration;
use crate::{Kind, same_name};

#[derive(Debug)]
pub(crate) enum Statement {
    Use(Use),
    Forward(Forward),
    Import {
        load: Load,
        /// An import inside a block declares nothing at the top level.
        is_nested: bool,
    },
    Declare(Arc<Declaration>),
    /// A reference that is no part of a declaration.
    Refer(Reference),
}

impl Statement {
    pub(crate) fn load(&self) -> Option<&Load> {
        match self {
            Self::Use(Use { load, .. })
            | Self::Forward(Forward { load, .. })
            | Self::Import { load, .. } => Some(load),
            Self::Declare(_) | Self::Refer(_) => None,
        }
    }

    /// Its references, those in the body of a mixin or a function too.
    pub(crate) fn references(&self) -> impl Iterator<Item = &Reference> {
        let (own, declarations) = match self {
            Self::Refer(reference) => (Some(reference), &[][..]),
            Self::Declare(declaration) => (None, std::slice::from_ref(declaration)),
            _ => (None, self.load().map_or(&[][..], |load| &load.configuration)),
        };
        own.into_iter().chain(declarations.iter().flat_map(|one| &one.references))
    }

    /// Whether it declares a mixin or a function, whose references wait until that is called.
    pub(crate) fn is_deferred(&self) -> bool {
        matches!(self, Self::Declare(declaration) if declaration.kind() != Kind::Variable)
    }
}

#[derive(Debug)]
pub(crate) struct Load {
    pub(crate) url: String,
    pub(crate) span: Range<usize>,
    pub(crate) line: u32,
    /// The variables of its `with (...)`.
    pub(crate) configuration: Vec<Arc<Declaration>>,
}

impl Load {
    /// Tells this rule from every other, for as long as its sheet lives.
    pub(crate) fn identity(&self) -> usize {
        std::ptr::from_ref(self).addr()
    }
}

#[derive(Debug)]
pub(crate) struct Use {
    pub(crate) load: Load,
    /// `None` for `as *`.
    pub(crate) namespace: Option<String>,
}

#[derive(Debug)]
pub(crate) struct Forward {
    pub(crate) load: Load,
    pub(crate) prefix: String,
    /// The names after `show` or `hide`, which include the prefix.
    pub(crate) listed: Vec<Name>,
    pub(crate) shows_listed: bool,
}

impl Forward {
    /// Where `show` or `hide` lists a name.
    pub(crate) fn listing(&self, name: &str) -> Option<&Name> {
        self.listed.iter().find(|listed| same_name(&listed.text, name))
    }

    pub(crate) fn passes(&self, name: &str) -> bool {
        self.listing(name).is_some() == self.shows_listed
    }
}

/// A name where it is written. A variable's includes the `$`.
#[derive(Debug, Clone)]
pub(crate) struct Name {
    pub(crate) text: String,
    pub(crate) span: Range<usize>,
    pub(crate) line: u32,
}

/// A use of a member that is not local to a block.
#[derive(Debug)]
pub(crate) struct Reference {
    pub(crate) kind: Kind,
    pub(crate) namespace: Option<String>,
    pub(crate) name: Name,
    /// The line at which Sass reports it: that of the `@include`.
    pub(crate) line: u32,
    pub(crate) arguments: Arguments,
    pub(crate) has_content: bool,
    pub(crate) reach: Reach,
    /// Whether it only decides if a `@warn` or a `@debug` runs, and what that says.
    pub(crate) is_for_message: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Arguments {
    pub(crate) positional: usize,
    pub(crate) named: Vec<Name>,
    /// The expressions that are followed by `...`.
    pub(crate) spreads: Vec<String>,
}

/// Whether Sass evaluates a reference, from most to least sure.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Reach {
    /// Whenever the file is loaded.
    Always,
    /// Under a condition, in a loop, or in the body of something that may never be called.
    Maybe,
    /// As `Maybe`, and its absence may be foreseen: it follows a test such as `mixin-exists()`, or
    /// could be a local.
    Guarded,
}
