//! Media queries as Boolean formulas over numeric features, and whether some device satisfies one.

use std::sync::Arc;

use super::{ColorScheme, Environment, Medium, Truth};

/// The most partial devices that one search looks at.
const MAX_STEPS: usize = 2000;

/// Chromium lets a length be this far past an inclusive bound.
const LENGTH_TOLERANCE: f64 = 1.0 / 64.0;

#[derive(Debug, Clone)]
pub(super) enum Formula {
    Test(Test),
    Not(Box<Formula>),
    All(Vec<Formula>),
    Any(Vec<Formula>),
}

/// A comparison of a feature with a number. The keywords of a feature are numbered from 0.
#[derive(Debug, Clone)]
pub(super) struct Test {
    pub(super) feature: Arc<str>,
    /// How many values the feature has, if they are keywords.
    pub(super) keywords: Option<u8>,
    pub(super) comparison: Comparison,
    pub(super) value: f64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Comparison {
    Less,
    AtMost,
    Equal,
    AtLeast,
    Greater,
}

impl Test {
    fn holds(&self, actual: f64, tolerance: f64) -> bool {
        match self.comparison {
            Comparison::Less => actual < self.value,
            Comparison::AtMost => actual <= self.value + tolerance,
            Comparison::Equal => (actual - self.value).abs() <= tolerance,
            Comparison::AtLeast => actual >= self.value - tolerance,
            Comparison::Greater => actual > self.value,
        }
    }

    fn in_environment(&self, environment: &Environment) -> Option<bool> {
        let size = environment.width.zip(environment.height);
        let actual = match &*self.feature {
            "width" => return Some(self.holds(environment.width?, LENGTH_TOLERANCE)),
            "height" => return Some(self.holds(environment.height?, LENGTH_TOLERANCE)),
            "aspect-ratio" => size.map(|(width, height)| width / height)?,
            "orientation" => size.map(|(width, height)| width > height)?.into(),
            "print" => (environment.media == Some(Medium::Print)).into(),
            "prefers-color-scheme" => (environment.color_scheme? == ColorScheme::Dark).into(),
            "prefers-reduced-motion" => environment.reduced_motion?.into(),
            _ => return None,
        };
        Some(self.holds(actual, 0.0))
    }
}

impl Formula {
    pub(super) fn constant(holds: bool) -> Self {
        if holds { Self::All(Vec::new()) } else { Self::Any(Vec::new()) }
    }

    pub(super) fn negated_if(self, is_negated: bool) -> Self {
        if is_negated { Self::Not(Box::new(self)) } else { self }
    }

    pub(super) fn tests(&self) -> Vec<&Test> {
        match self {
            Self::Test(test) => vec![test],
            Self::Not(inner) => inner.tests(),
            Self::All(parts) | Self::Any(parts) => parts.iter().flat_map(Self::tests).collect(),
        }
    }

    /// Whether it holds on every device that `environment` describes, on none, or on some.
    pub(super) fn evaluate(&self, environment: &Environment) -> Truth {
        let mut search = Search { formula: self, environment, device: Vec::new(), steps: 0 };
        search.run()
    }
}

/// Tries each value of an unknown feature that the formula can tell from the others.
struct Search<'a> {
    formula: &'a Formula,
    environment: &'a Environment,
    device: Vec<(&'a str, f64)>,
    steps: usize,
}

impl Search<'_> {
    fn run(&mut self) -> Truth {
        let truth = self.truth_of(self.formula);
        self.steps += 1;
        if truth != Truth::Unknown || self.steps > MAX_STEPS {
            return truth;
        }
        let tests = self.formula.tests();
        self.steps += tests.len() / 16;
        let Some(open) = tests.iter().find(|test| self.outcome(test).is_none()) else {
            return truth;
        };
        let mut common = None;
        for value in distinguishing_values(open, &tests) {
            self.device.push((&open.feature, value));
            let truth = self.run();
            self.device.pop();
            if truth == Truth::Unknown || *common.get_or_insert(truth) != truth {
                return Truth::Unknown;
            }
        }
        common.unwrap_or(Truth::Unknown)
    }

    fn outcome(&self, test: &Test) -> Option<bool> {
        test.in_environment(self.environment).or_else(|| {
            let (_, value) = self.device.iter().find(|(feature, _)| *feature == &*test.feature)?;
            Some(test.holds(*value, 0.0))
        })
    }

    fn truth_of(&self, formula: &Formula) -> Truth {
        match formula {
            Formula::Test(test) => self.outcome(test).map_or(Truth::Unknown, Truth::from),
            Formula::Not(inner) => !self.truth_of(inner),
            Formula::All(parts) => {
                parts.iter().fold(Truth::True, |all, it| all & self.truth_of(it))
            }
            Formula::Any(parts) => {
                parts.iter().fold(Truth::False, |any, it| any | self.truth_of(it))
            }
        }
    }
}

/// Each keyword of the feature of `open`, or a number at and between each of its bounds.
fn distinguishing_values(open: &Test, tests: &[&Test]) -> Vec<f64> {
    if let Some(count) = open.keywords {
        return (0..count).map(f64::from).collect();
    }
    let own = tests.iter().filter(|test| test.feature == open.feature);
    let mut bounds: Vec<f64> = own.map(|test| test.value.max(0.0)).chain([0.0, f64::MAX]).collect();
    bounds.sort_by(f64::total_cmp);
    bounds.dedup();
    bounds.windows(2).flat_map(|pair| [pair[0], pair[0].midpoint(pair[1])]).collect()
}
