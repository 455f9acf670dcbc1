//! Where the project's own compiler writes other CSS than sasso does.
//!
//! The releases are those of <https://github.com/sass/dart-sass/blob/main/CHANGELOG.md>.

use std::ops::Range;

use indexmap::IndexSet;
use rustc_hash::FxHashMap;
use stylescope_project::doubt::{Reach, Target};

use super::{Compiled, Place};

/// The major and the minor version of dart-sass.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Release(u32, u32);

/// From here on, a colour's channels are not rounded.
const EXACT_COLORS: Release = Release(1, 79);
/// From here on, a declaration stays below the nested rules that precede it.
const SOURCE_ORDER: Release = Release(1, 92);
/// Earlier releases write or convert colours in other ways, and Sass 2 reads `/` in another way.
const AS_SASSO: Range<Release> = Release(1, 103)..Release(2, 0);

impl Release {
    /// LibSass differs from sasso in each way that the first dart-sass does.
    pub(super) const LIBSASS: Self = Self(1, 0);

    pub(super) fn of(version: &str) -> Self {
        let mut numbers = version.split('.').map(|number| number.parse().unwrap_or(0));
        Self(numbers.next().unwrap_or(0), numbers.next().unwrap_or(0))
    }

    /// Whether sasso writes the CSS that this release writes.
    pub(super) fn agrees_with_sasso(self) -> bool {
        AS_SASSO.contains(&self)
    }

    /// What could be different, had this release made the CSS that sasso has `compiled`.
    pub(super) fn reach_over(self, compiled: &Compiled) -> Reach {
        if self >= AS_SASSO.end {
            return Reach::Everything;
        }
        let mut properties = IndexSet::new();
        let mut rules = Rules::default();
        for (text, line) in compiled.css.lines().zip(1..) {
            let (indent, text) = (text.len() - text.trim_start().len(), text.trim());
            if text.starts_with('@') {
                rules.at_rule_count += 1;
            } else if text.ends_with('{') {
                rules.open(text, indent, compiled.lines.origin(line));
            } else if let Some((property, value)) = text.split_once(": ")
                && ((self < SOURCE_ORDER && rules.is_resumed)
                    || (self < EXACT_COLORS && has_fractional_color(value)))
            {
                properties.insert(property);
            }
        }
        if properties.is_empty() {
            Reach::Nothing
        } else {
            Reach::properties(Target::Any, properties)
        }
    }
}

/// The style rules of some CSS, in order.
#[derive(Default)]
struct Rules<'a> {
    /// The indent at which each was last written, and the at-rules that had come by then.
    seen: FxHashMap<(&'a str, Option<&'a Place>), (usize, usize)>,
    at_rule_count: usize,
    last: Option<&'a Place>,
    /// Whether the last one may be the rest of a rule, after a rule that is nested in it.
    is_resumed: bool,
}

impl<'a> Rules<'a> {
    fn open(&mut self, selector: &'a str, indent: usize, origin: Option<&'a Place>) {
        let goes_back = origin
            .zip(self.last)
            .is_some_and(|(origin, last)| origin.file == last.file && origin.line < last.line);
        let earlier = self.seen.insert((selector, origin), (indent, self.at_rule_count));
        // A rule is also written again inside each at-rule that is nested in it.
        let goes_on = earlier.is_some_and(|(deeper, at_rule_count)| {
            indent < deeper
                || (indent == deeper && (indent == 0 || at_rule_count == self.at_rule_count))
        });
        self.is_resumed = goes_on || goes_back;
        self.last = origin;
    }
}

/// sasso writes a colour whose channels are no whole numbers with percentages, or as `hsl()`.
fn has_fractional_color(value: &str) -> bool {
    let starts = value.match_indices("rgb").chain(value.match_indices("hsl"));
    starts.filter_map(|(at, _)| value[at..].split(')').next()).any(|color| color.contains('%'))
}
