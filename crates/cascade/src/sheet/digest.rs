//! What a sheet has, at a glance, so that a search through thousands passes over most.

use std::collections::BTreeSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use super::{Declaration, Rule, Sheet};
use crate::selector::Simple;

/// What a sheet has.
#[derive(Debug, Clone, Copy)]
pub struct Digest {
    /// Whether it declares or registers a custom property.
    pub sets_variables: bool,
    /// Whether a value has the word `inherit`.
    pub has_inherit: bool,
    /// Stands for its classes, and the CSS Module that they are of.
    pub(crate) classes: u64,
}

impl Digest {
    pub(super) fn of(sheet: &Sheet) -> Self {
        let mut global = BTreeSet::new();
        for selector in sheet.rules.iter().flat_map(Rule::selectors) {
            selector.walk(&mut |simple| {
                if let Simple::Class(name, None) = simple {
                    global.insert(&**name);
                }
            });
        }
        let declarations = || sheet.rules.iter().flat_map(Rule::declarations);
        let classes = (global, &sheet.scoping, &sheet.local_classes);
        Self {
            sets_variables: !sheet.registrations.is_empty()
                || declarations().any(Declaration::is_custom),
            has_inherit: declarations().any(|it| it.value().contains("inherit")),
            classes: BuildHasherDefault::<DefaultHasher>::default().hash_one(classes),
        }
    }
}
