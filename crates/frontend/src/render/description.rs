//! What the templates say of one element, before the sheets are known.

use std::ops::Range;

use stylescope_project::Diagnostic;

use super::condition::Condition;
use super::value::{FileId, Line};
use crate::code::tree::Name;

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Description {
    /// Nothing, for the element of a component that is not read.
    pub(super) tag: Option<Name>,
    /// The nearest line of the project's own that leads to it.
    pub(super) line: Line,
    /// Whether its own tag is in an installed package.
    pub(super) is_of_package: bool,
    pub(super) words: Vec<Word>,
    /// The words that pass through `tailwind-merge` together, innermost first, and whether that has rules of the project's own.
    pub(super) merges: Vec<(Range<usize>, bool)>,
    /// What the source calls each test of the words' conditions.
    pub(super) tests: Vec<Option<String>>,
    pub(super) attributes: Vec<(String, String)>,
    pub(super) unsettled_attributes: Vec<String>,
    pub(super) inline: Vec<(String, Line)>,
    pub(super) unknown_classes: Option<Diagnostic>,
    pub(super) unknown_styles: Vec<(Vec<String>, Diagnostic)>,
    pub(super) unknown_wrappers: Option<Diagnostic>,
    /// The files whose scoped sheets mark it.
    pub(super) scopes: Vec<FileId>,
    pub(super) slotted_into: Option<FileId>,
    /// The selector of the Angular component whose host it is.
    pub(super) hosts: Option<Name>,
    pub(super) is_in_shadow_tree: bool,
    /// The owner of the styles of the shadow tree that it is in, where that is Lit's.
    pub(super) shadow: Option<Name>,
    /// The same for its own shadow tree.
    pub(super) hosts_shadow: Option<Name>,
}

/// A class, or a pattern for one.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) struct Word {
    /// All of it, or what precedes its unknown part.
    pub(super) start: Name,
    /// What follows its unknown part, if it has one.
    pub(super) end: Option<Name>,
    /// The CSS Module that it is a member of.
    pub(super) module: Option<FileId>,
    pub(super) line: Line,
    pub(super) is_own: bool,
    /// Whether a library generates it.
    pub(super) is_generated: bool,
    pub(super) when: Condition,
}

impl Description {
    pub(super) fn of_tag(tag: &str) -> Self {
        Self { tag: Some(tag.into()), ..Self::default() }
    }

    /// Makes it describe the root or the body of either of two pages.
    pub(super) fn widen(&mut self, other: &Self) {
        if self.words != other.words {
            let is_shared = |word: &Word| {
                [&*self, other].iter().all(|it| {
                    it.words
                        .iter()
                        .any(|own| own.start == word.start && own.when == Condition::Always)
                })
            };
            let widened = |word: &Word| Word {
                when: if is_shared(word) {
                    Condition::Always
                } else {
                    Condition::opaque(&word.start)
                },
                ..word.clone()
            };
            let mut words: Vec<Word> = Vec::new();
            for word in self.words.iter().chain(&other.words) {
                words.extend(words.iter().all(|it| it.start != word.start).then(|| widened(word)));
            }
            (self.words, self.merges) = (words, Vec::new());
        }
        let is_shared = |attribute: &&(String, String)| {
            self.attributes.contains(attribute) && other.attributes.contains(attribute)
        };
        let differing = self
            .attributes
            .iter()
            .chain(&other.attributes)
            .filter(|it| !is_shared(it))
            .map(|(name, _)| name);
        let unsettled: Vec<String> =
            differing.chain(&other.unsettled_attributes).cloned().collect();
        self.unsettled_attributes.extend(unsettled);
        self.unsettled_attributes.sort();
        self.unsettled_attributes.dedup();
        self.unknown_classes = self.unknown_classes.take().or(other.unknown_classes.clone());
        let new: Vec<_> = other
            .unknown_styles
            .iter()
            .filter(|it| !self.unknown_styles.contains(it))
            .cloned()
            .collect();
        self.unknown_styles.extend(new);
        self.scopes.retain(|scope| other.scopes.contains(scope));
    }
}
