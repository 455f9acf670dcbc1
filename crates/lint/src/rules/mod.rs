//! The findings, one file each: what it finds, what it leaves alone, the check and its examples.

mod browsers;
mod class_not_generated;
mod compile_failed;
mod deprecated;
mod dropped_declaration;
mod dropped_rule;
mod hard_coded_color;
mod low_contrast;
mod never_wins;
mod no_effect;
mod order_dependent;
mod packages;
mod undefined_animation;
mod undefined_variable;
mod unknown_class;
mod unsupported_feature;
mod unused_class;
mod unused_token;

use stylescope_project::Code;

pub(crate) use self::browsers::unread_browsers;
pub(crate) use self::packages::is_published;
use crate::checked::Checked;
use crate::finding::Finding;

/// One kind of finding.
#[derive(Debug)]
#[non_exhaustive]
pub struct Rule {
    /// Its code, which has its default severity.
    pub code: Code,
    /// What it finds, and why that matters.
    pub finds: &'static str,
    /// What it leaves alone.
    pub silent_for: &'static str,
    /// A project in which it is found.
    pub fails: Example,
    /// A near miss.
    pub passes: Example,
    pub(crate) check: fn(&Checked<'_>) -> Vec<Finding>,
}

/// Some files, by their names. `body.html` is what the body of a page has that links each `style.*`.
pub type Example = &'static [(&'static str, &'static str)];

/// Every rule, the gravest first.
pub const RULES: [&Rule; 16] = [
    &compile_failed::RULE,
    &dropped_declaration::RULE,
    &dropped_rule::RULE,
    &undefined_variable::RULE,
    &undefined_animation::RULE,
    &unknown_class::RULE,
    &class_not_generated::RULE,
    &never_wins::RULE,
    &no_effect::RULE,
    &order_dependent::RULE,
    &low_contrast::RULE,
    &deprecated::RULE,
    &unsupported_feature::RULE,
    &unused_class::RULE,
    &unused_token::RULE,
    &hard_coded_color::RULE,
];

/// Those that `validate_theme` and `check_scss` apply too.
pub(crate) const OF_VALUES: [&Rule; 2] = [&dropped_declaration::RULE, &undefined_variable::RULE];

/// The other codes under which a source that does not build is reported.
const OF_SOURCES: [Code; 5] = [
    Code::SyntaxError,
    Code::UnknownReference,
    Code::CircularReference,
    Code::InvalidValue,
    Code::MissingRequired,
];

impl Rule {
    /// The codes of its findings.
    pub fn codes(&self) -> impl Iterator<Item = Code> {
        [self.code]
            .into_iter()
            .chain(OF_SOURCES.into_iter().filter(|_| self.code == Code::CompileFailed))
    }
}

/// Whether a code says that a source, or a token in it, does not build.
pub(crate) fn is_of_tokens(code: &str) -> bool {
    compile_failed::RULE.codes().any(|it| it.as_str() == code)
}
