//! Conditions on what is not known of a program, as ordered decision trees.

use std::hash::BuildHasher;
use std::sync::Arc;

use rustc_hash::FxBuildHasher;

/// One thing that is either so or not.
pub(super) type Test = u32;

/// A combination that is larger than this becomes one test of its own.
const LARGEST: u32 = 96;
/// Marks such a test.
const OPAQUE: Test = 1 << 31;

/// Equal conditions have equal trees.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) enum Condition {
    Always,
    Never,
    Split(Arc<Split>),
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub(super) struct Split {
    test: Test,
    size: u32,
    yes: Condition,
    no: Condition,
}

impl From<bool> for Condition {
    fn from(holds: bool) -> Self {
        if holds { Self::Always } else { Self::Never }
    }
}

impl Condition {
    pub(super) fn of(test: Test) -> Self {
        Self::split(test, Self::Always, Self::Never)
    }

    /// A condition about which nothing is known, but that it is the same for the same `subject`.
    pub(super) fn opaque(subject: impl std::hash::Hash) -> Self {
        Self::of(OPAQUE | Test::try_from(FxBuildHasher.hash_one(subject) >> 33).unwrap_or_default())
    }

    fn split(test: Test, yes: Self, no: Self) -> Self {
        if yes == no {
            yes
        } else {
            Self::Split(Arc::new(Split { test, size: yes.size() + no.size() + 1, yes, no }))
        }
    }

    fn top(&self) -> Option<&Split> {
        if let Self::Split(split) = self { Some(split) } else { None }
    }

    fn size(&self) -> u32 {
        self.top().map_or(0, |split| split.size)
    }

    /// `yes` where this holds, and `no` elsewhere.
    pub(super) fn choose(&self, yes: &Self, no: &Self) -> Self {
        match (self, yes, no) {
            (Self::Always, ..) => yes.clone(),
            (Self::Never, ..) => no.clone(),
            (_, Self::Always, Self::Never) => self.clone(),
            _ if yes == no => yes.clone(),
            _ if self.size() + yes.size() + no.size() > LARGEST => Self::opaque((self, yes, no)),
            _ => {
                let test = [self, yes, no]
                    .into_iter()
                    .filter_map(Self::top)
                    .map(|it| it.test)
                    .min()
                    .unwrap_or_default();
                let side = |holds| {
                    self.side(test, holds).choose(yes.side(test, holds), no.side(test, holds))
                };
                Self::split(test, side(true), side(false))
            }
        }
    }

    fn side(&self, test: Test, holds: bool) -> &Self {
        self.top()
            .filter(|it| it.test == test)
            .map_or(self, |it| if holds { &it.yes } else { &it.no })
    }

    pub(super) fn not(&self) -> Self {
        self.top().map_or_else(
            || (*self == Self::Never).into(),
            |it| Self::split(it.test, it.yes.not(), it.no.not()),
        )
    }

    pub(super) fn and(&self, other: &Self) -> Self {
        self.choose(other, &Self::Never)
    }

    pub(super) fn or(&self, other: &Self) -> Self {
        self.choose(&Self::Always, other)
    }

    /// What is left of it where the outcomes of some tests are `known`.
    pub(super) fn given(&self, known: &impl Fn(Test) -> Option<bool>) -> Self {
        let Some(split) = self.top() else { return self.clone() };
        match known(split.test) {
            Some(holds) => self.side(split.test, holds).given(known),
            None if split.size == 1 => self.clone(),
            None => Self::split(split.test, split.yes.given(known), split.no.given(known)),
        }
    }

    /// The outcomes that its first tests must have for it to hold.
    pub(super) fn needs(&self) -> impl Iterator<Item = (Test, bool)> {
        let mut rest = self;
        std::iter::from_fn(move || {
            let split = rest.top().filter(|it| it.yes == Self::Never || it.no == Self::Never)?;
            let holds = split.no == Self::Never;
            rest = rest.side(split.test, holds);
            Some((split.test, holds))
        })
    }

    /// Whether it holds as things stand, which is where no test does.
    pub(super) fn stands(&self) -> bool {
        self.top().map_or(*self == Self::Always, |it| it.no.stands())
    }

    /// The outcomes of one way in which it holds.
    pub(super) fn example(&self) -> impl Iterator<Item = (Test, bool)> {
        let mut rest = self;
        std::iter::from_fn(move || {
            let split = rest.top()?;
            let holds = split.yes != Self::Never;
            rest = rest.side(split.test, holds);
            Some((split.test, holds))
        })
    }

    pub(super) fn add_tests_to(&self, tests: &mut Vec<Test>) {
        if let Some(split) = self.top() {
            tests.push(split.test);
            split.yes.add_tests_to(tests);
            split.no.add_tests_to(tests);
        }
    }

    /// The same, with each test called by its place among some sorted `tests`.
    pub(super) fn numbered_by(&self, tests: &[Test]) -> Self {
        let Some(split) = self.top() else { return self.clone() };
        let place =
            Test::try_from(tests.partition_point(|it| *it < split.test)).unwrap_or_default();
        Self::split(place, split.yes.numbered_by(tests), split.no.numbered_by(tests))
    }
}
