//! What some rules say of each class that they name.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};
use stylescope_cascade::{Declaration, Rule, Selector};

use crate::words::words;

/// The fewest selectors among which one class can be told to be on most of them by design.
const FEWEST_FOR_MARKER: usize = 1000;

/// One way in which a rule matches.
pub(super) struct ClassPath<'r> {
    /// The classes of each element, from the outermost to the subject.
    pub(super) elements: Vec<Vec<&'r str>>,
    pub(super) rule: &'r Rule,
}

/// The classes of some rules.
pub(super) struct Classes<'r> {
    /// In the order of their first mention.
    pub(super) facts: IndexMap<&'r str, ClassFacts<'r>, FxBuildHasher>,
    /// Without the `marker`.
    pub(super) paths: Vec<ClassPath<'r>>,
    /// A class that most selectors start with, such as the `.ui` of `.ui.button`.
    pub(super) marker: Option<&'r str>,
}

/// How one class is styled.
pub(super) struct ClassFacts<'r> {
    /// The first rule that needs no other class, or else the first that names it.
    pub(super) rule: &'r Rule,
    /// Whether some rule needs no other class.
    pub(super) stands_alone: bool,
    /// Whether some selector adds a class to it on the same element, as `.tab.is-open` does to `tab`.
    pub(super) is_modified: bool,
    /// The properties that it sets alone, less the `!important` ones, which mark a utility.
    properties: IndexSet<&'r str, FxBuildHasher>,
}

impl<'r> Classes<'r> {
    pub(super) fn of(rules: impl IntoIterator<Item = &'r Rule>) -> Self {
        let of_rule = |rule: &'r Rule| {
            let paths = rule.selectors().iter().flat_map(Selector::class_paths);
            paths.map(move |elements| ClassPath { elements, rule })
        };
        let mut paths: Vec<_> = rules.into_iter().flat_map(of_rule).collect();
        let marker = marker_of(&paths);
        for path in paths.iter_mut().filter(|_| marker.is_some()) {
            path.elements.retain_mut(|classes| {
                classes.retain(|class| Some(*class) != marker);
                !classes.is_empty()
            });
        }
        let mut facts = IndexMap::default();
        for ClassPath { elements, rule } in &paths {
            for classes in elements {
                for (at, class) in classes.iter().enumerate() {
                    let facts: &mut ClassFacts<'_> =
                        facts.entry(*class).or_insert_with(|| ClassFacts::new(rule));
                    let is_alone = classes.iter().all(|other| other == class);
                    facts.is_modified |= at == 0 && !is_alone;
                    if is_alone && elements.len() == 1 {
                        facts.add_own_rule(rule);
                    }
                }
            }
        }
        Self { facts, paths, marker }
    }
}

fn marker_of<'r>(paths: &[ClassPath<'r>]) -> Option<&'r str> {
    let mut counts: FxHashMap<&str, usize> = FxHashMap::default();
    for class in paths.iter().filter_map(|path| path.elements.first()?.first()) {
        *counts.entry(class).or_default() += 1;
    }
    let (class, _) = counts.into_iter().find(|(_, count)| count * 2 > paths.len())?;
    (paths.len() >= FEWEST_FOR_MARKER).then_some(class)
}

impl<'r> ClassFacts<'r> {
    fn new(rule: &'r Rule) -> Self {
        Self { rule, stands_alone: false, is_modified: false, properties: IndexSet::default() }
    }

    fn add_own_rule(&mut self, rule: &'r Rule) {
        // A reset that lists many classes is not where any of them is defined.
        if !self.stands_alone || (self.rule.selectors().len() > 1 && rule.selectors().len() == 1) {
            self.rule = rule;
        }
        self.stands_alone = true;
        let plain = rule.declarations().iter().filter(|it| !it.is_important());
        self.properties.extend(plain.map(Declaration::name));
    }

    /// The aspects of an element that it sets alone. `font-size` and `font-weight` are one.
    pub(super) fn aspects(&self) -> IndexSet<&'r str> {
        self.properties.iter().map(|property| aspect_of(property)).collect()
    }

    /// Whether it sets a custom property that is named after it, as `.accordion` does `--bs-accordion-bg`.
    pub(super) fn has_own_variable(&self, class: &str) -> bool {
        self.names_a_property(class, true)
    }

    /// Whether all that it sets is `!important`, or is the one thing that its name says, as with `.border`.
    pub(super) fn is_utility(&self, class: &str) -> bool {
        match self.aspects().len() {
            0 => true,
            1 => self.names_a_property(class, false),
            _ => false,
        }
    }

    fn names_a_property(&self, class: &str, is_custom: bool) -> bool {
        let last = words(class).last().unwrap_or(class);
        let mut names = self.properties.iter().filter(|name| name.starts_with("--") == is_custom);
        names.any(|name| words(name).any(|word| word.eq_ignore_ascii_case(last)))
    }
}

fn aspect_of(property: &str) -> &str {
    if property.starts_with("--") {
        return "--";
    }
    let unprefixed = property.strip_prefix('-').and_then(|rest| Some(rest.split_once('-')?.1));
    match unprefixed.unwrap_or(property).split('-').next().unwrap_or_default() {
        "top" | "right" | "bottom" | "left" | "inset" | "z" => "position",
        "height" | "min" | "max" | "inline" | "block" => "width",
        aspect => aspect,
    }
}
