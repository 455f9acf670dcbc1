//! The utilities that Tailwind has generated.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use stylescope_cascade::Sheet;
use stylescope_frontend::tailwind::Generated;
use stylescope_project::Location;

/// The utilities in some sheets.
#[derive(Debug, Default)]
pub struct Utilities {
    pub(super) generated: Vec<Arc<Generated>>,
    /// The `@tailwind` lines that they are generated at.
    pub directives: Vec<Location>,
}

impl Utilities {
    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.generated.iter().flat_map(|generated| generated.names())
    }

    /// Those whose CSS passes a `test`.
    pub(crate) fn having(&self, test: impl Fn(&str) -> bool) -> BTreeSet<String> {
        let all = self.generated.iter().flat_map(|generated| generated.utilities());
        all.filter(|(_, css)| test(css)).map(|(name, _)| name.to_owned()).collect()
    }

    /// The utility that each generated selector belongs to.
    pub(crate) fn by_selector(&self) -> FxHashMap<String, String> {
        let mut names = FxHashMap::default();
        for (name, css) in self.generated.iter().flat_map(|generated| generated.utilities()) {
            for rule in Sheet::parse(name, &css).rules() {
                names.extend(
                    rule.selectors().iter().map(|selector| (selector.to_string(), name.to_owned())),
                );
            }
        }
        names
    }
}
