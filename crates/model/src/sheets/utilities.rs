//! The utilities that Tailwind or UnoCSS has generated.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use stylescope_cascade::Sheet;
use stylescope_frontend::Sheet as Wanted;
use stylescope_frontend::toolchain::Utility;
use stylescope_project::Location;

use super::tools::BuiltSheet;

/// The utilities in some sheets.
#[derive(Debug, Default)]
pub struct Utilities {
    sheets: Vec<(Wanted, Arc<BuiltSheet>)>,
    /// The classes of the question that no template has.
    extra: BTreeSet<String>,
    /// The `@tailwind` lines and the imports that they are generated at.
    pub directives: Vec<Location>,
}

impl Utilities {
    pub(super) fn new(sheets: Vec<(Wanted, Arc<BuiltSheet>)>, extra: BTreeSet<String>) -> Self {
        Self {
            directives: sheets.iter().flat_map(|(_, built)| &built.directives).cloned().collect(),
            sheets,
            extra,
        }
    }

    fn all(&self) -> impl Iterator<Item = &Utility> {
        self.sheets.iter().flat_map(|(_, built)| &built.utilities)
    }

    /// Whether any sheet has utilities generated into it.
    pub fn are_generated(&self) -> bool {
        !self.sheets.is_empty()
    }

    /// The first sheet that they are generated into.
    pub(crate) fn sheet(&self) -> Option<&Wanted> {
        self.sheets.first().map(|(wanted, _)| wanted)
    }

    /// Every word that may be a class, whether or not it has a rule.
    pub(crate) fn candidates(&self) -> BTreeSet<&str> {
        let words = self
            .sheets
            .iter()
            .filter_map(|(_, built)| built.candidates.as_ref())
            .flat_map(|it| &it.words);
        words.chain(&self.extra).map(String::as_str).collect()
    }

    /// Stands for the [`candidates`](Self::candidates) in a cache key.
    pub(crate) fn fingerprint(&self) -> (Vec<u64>, BTreeSet<String>) {
        (
            self.sheets
                .iter()
                .filter_map(|(_, built)| Some(built.candidates.as_ref()?.fingerprint))
                .collect(),
            self.extra.clone(),
        )
    }

    /// What a summary should say of the utilities that only the question has.
    pub(super) fn note(&self) -> Option<String> {
        let new =
            self.extra.iter().find(|class| self.all().any(|utility| utility.name == **class))?;
        Some(format!(
            "No template has `{new}` yet, so its rule is the one that the build would then make."
        ))
    }

    /// Those whose CSS passes a `test`.
    pub(crate) fn having(&self, test: impl Fn(&str) -> bool) -> BTreeSet<String> {
        self.all()
            .filter(|utility| test(&utility.css))
            .map(|utility| utility.name.clone())
            .collect()
    }

    /// The utility that each generated selector belongs to.
    pub(crate) fn by_selector(&self) -> FxHashMap<String, String> {
        let mut names = FxHashMap::default();
        for Utility { name, css, .. } in self.all() {
            for rule in Sheet::parse(name, css).rules() {
                names.extend(
                    rule.selectors().iter().map(|selector| (selector.to_string(), name.clone())),
                );
            }
        }
        names
    }
}
