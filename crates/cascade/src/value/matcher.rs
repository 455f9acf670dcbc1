//! Matches components against a grammar.
//!
//! Each term maps the positions where it may start to those where it may end, so nothing is tried twice and
//! a long list needs no stack.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::{ptr, slice};

use cssparser::{Token, match_ignore_ascii_case};
use rustc_hash::{FxHashMap, FxHashSet};

use super::WideKeyword;
use super::component::Component;
use super::grammar::{self, Numeric, Primitive, Term};
use super::math::{Calculator, Context, Quantity, Type};
use super::unit::{self, Dimension};

/// Whether `term` matches all of `items`.
pub(crate) fn matches(term: &Term, items: &[Component<'_>]) -> bool {
    Matcher::new(term).matches(term, items)
}

/// The lengths of the prefixes of `items` that `term` matches, in ascending order.
pub(crate) fn prefixes(term: &Term, items: &[Component<'_>]) -> Vec<usize> {
    Matcher::new(term).ends(term, items, &[0])
}

struct Matcher<'t> {
    root: &'t Term,
    /// The keywords that stand for numbers in the function being matched.
    channels: &'static [&'static str],
    /// Whether a function's arguments matched, by the addresses of the term and the function.
    calls: FxHashMap<(usize, usize), bool>,
}

impl<'t> Matcher<'t> {
    fn new(root: &'t Term) -> Self {
        Self { root, channels: &[], calls: FxHashMap::default() }
    }

    fn matches(&mut self, term: &Term, items: &[Component<'_>]) -> bool {
        self.ends(term, items, &[0]).last() == Some(&items.len())
    }

    fn ends(&mut self, term: &Term, items: &[Component<'_>], starts: &[usize]) -> Vec<usize> {
        let mut ends = Vec::new();
        if !starts.is_empty() {
            self.advance(term, items, starts, &mut ends);
        }
        ends.sort_unstable();
        ends.dedup();
        ends
    }

    fn advance(
        &mut self,
        term: &Term,
        items: &[Component<'_>],
        starts: &[usize],
        ends: &mut Vec<usize>,
    ) {
        match term {
            Term::Type(index) => self.advance(grammar::of_type(*index), items, starts, ends),
            Term::Property(property) => {
                self.advance(grammar::of_item(*property), items, starts, ends);
            }
            Term::OneOf(terms) => {
                for term in terms {
                    self.advance(term, items, starts, ends);
                }
            }
            Term::Sequence(terms) => {
                let reached =
                    terms.iter().fold(starts.to_vec(), |at, term| self.ends(term, items, &at));
                ends.extend(reached);
            }
            Term::AnyOf(terms) => ends.extend(self.in_any_order(terms, false, items, starts)),
            Term::AllOf(terms) => ends.extend(self.in_any_order(terms, true, items, starts)),
            Term::Repeat { term, times, has_commas } => {
                ends.extend(self.repeated(term, times, *has_commas, items, starts));
            }
            Term::NotEmpty(term) => ends.extend(self.ends_past(term, items, starts)),
            Term::Comma => ends.extend(starts.iter().filter_map(|&at| past_comma(items, at))),
            Term::Primitive(Primitive::CalcSum) => {
                for &start in starts {
                    let sum = items[start..].split(Component::is_comma).next().unwrap_or_default();
                    // Only the second argument of `calc-size()` may use `size`.
                    let context = TypeCheck {
                        percent: Type::LENGTH,
                        channels: self.channels,
                        has_size: start > 0,
                    };
                    let allows_anchor = |call: &Component<'_>| self.allows_anchor(call);
                    let calculator =
                        Calculator { context: &context, allows_anchor: &allows_anchor };
                    if calculator.sum(sum).is_some_and(|sum| sum.unit == Type::LENGTH) {
                        ends.push(start + sum.len());
                    }
                }
            }
            single => {
                for &start in starts {
                    if items.get(start).is_some_and(|item| self.accepts(single, item)) {
                        ends.push(start + 1);
                    }
                }
            }
        }
    }

    /// The ends of the matches that are not empty.
    fn ends_past(&mut self, term: &Term, items: &[Component<'_>], starts: &[usize]) -> Vec<usize> {
        let mut ends = Vec::new();
        for &start in starts.iter().filter(|&&start| start < items.len()) {
            ends.extend(self.ends(term, items, &[start]).into_iter().filter(|&end| end > start));
        }
        ends
    }

    fn in_any_order(
        &mut self,
        terms: &[Term],
        needs_all: bool,
        items: &[Component<'_>],
        starts: &[usize],
    ) -> Vec<usize> {
        let all = (1_u32 << terms.len()) - 1;
        let mut ends = Vec::new();
        // The positions reached with each set of terms. A set comes after all of its subsets.
        let mut pending = BTreeMap::from([(0_u32, starts.to_vec())]);
        while let Some((used, mut reached)) = pending.pop_first() {
            reached.sort_unstable();
            reached.dedup();
            for (index, term) in
                terms.iter().enumerate().filter(|(index, _)| used >> index & 1 == 0)
            {
                let further = self.ends(term, items, &reached);
                if !further.is_empty() {
                    pending.entry(used | 1 << index).or_default().extend(further);
                }
            }
            if if needs_all { used == all } else { used != 0 } {
                ends.extend(reached);
            }
        }
        ends
    }

    fn repeated(
        &mut self,
        term: &Term,
        times: &RangeInclusive<usize>,
        has_commas: bool,
        items: &[Component<'_>],
        starts: &[usize],
    ) -> Vec<usize> {
        let mut ends = if *times.start() == 0 { starts.to_vec() } else { Vec::new() };
        let mut seen = FxHashSet::default();
        let mut reached = self.ends(term, items, starts);
        for count in 1.. {
            if count >= *times.start() {
                if *times.end() == usize::MAX {
                    reached.retain(|&at| seen.insert(at));
                }
                ends.extend(&reached);
            }
            if has_commas {
                reached.retain(|&at| items.get(at).is_some_and(Component::is_comma));
                for at in &mut reached {
                    *at += 1;
                }
            }
            if reached.is_empty() || count == *times.end() {
                break;
            }
            reached = self.ends(term, items, &reached);
        }
        ends
    }

    fn accepts(&mut self, term: &Term, item: &Component<'_>) -> bool {
        match term {
            Term::Keyword(keyword) => item.is(keyword),
            Term::Slash => item.is_delim('/'),
            Term::Numeric(numeric, range) => self.is_numeric(*numeric, range, item),
            Term::Primitive(primitive) => is_primitive(*primitive, item),
            Term::Ident { is_custom, except } => item.ident().is_some_and(|name| {
                let is_reserved = item.is("default") || WideKeyword::from_ident(name).is_some();
                !(*is_custom && is_reserved || except.split(',').any(|keyword| item.is(keyword)))
            }),
            Term::Function(name, arguments) => item.is_call(name) && self.call(arguments, item),
            Term::Brackets(contents) => {
                item.token == Token::SquareBracketBlock && self.matches(contents, &item.children)
            }
            _ => false,
        }
    }

    fn call(&mut self, arguments: &Term, function: &Component<'_>) -> bool {
        let key = (ptr::from_ref(arguments).addr(), ptr::from_ref(function).addr());
        if let Some(&known) = self.calls.get(&key) {
            return known;
        }
        let outer = std::mem::replace(&mut self.channels, channels(function));
        let is_match = self.matches(arguments, &function.children);
        self.channels = outer;
        self.calls.insert(key, is_match);
        is_match
    }

    /// `anchor()` may be in a calculation wherever it may stand alone.
    fn allows_anchor(&self, call: &Component<'_>) -> bool {
        matches(self.root, slice::from_ref(call))
    }

    /// Whether `function` is a math function whose result has the `wanted` type.
    fn calculates(&self, wanted: Numeric, function: &Component<'_>) -> bool {
        let (wanted, percent) = match wanted {
            Numeric::Integer | Numeric::Number => (Type::NUMBER, Type::PERCENT),
            Numeric::Of(dimension) => (Type::of(dimension), Type::PERCENT),
            Numeric::OrPercentage(dimension) => (Type::of(dimension), Type::of(dimension)),
        };
        let context = TypeCheck { percent, channels: self.channels, has_size: false };
        let allows_anchor = |call: &Component<'_>| self.allows_anchor(call);
        let calculator = Calculator { context: &context, allows_anchor: &allows_anchor };
        calculator.value(function).is_some_and(|result| result.unit == wanted)
    }

    fn is_numeric(
        &self,
        numeric: Numeric,
        range: &RangeInclusive<f64>,
        item: &Component<'_>,
    ) -> bool {
        use Numeric::{Integer, Number, Of, OrPercentage};
        let value = match (&item.token, numeric) {
            (Token::Number { value, .. }, Number)
            | (Token::Number { value, int_value: Some(_), .. }, Integer)
            | (
                Token::Number { value: value @ 0.0, .. },
                Of(Dimension::Length) | OrPercentage(Dimension::Length),
            ) => f64::from(*value),
            (Token::Percentage { unit_value, .. }, Of(Dimension::Percent) | OrPercentage(_)) => {
                f64::from(unit_value * 100.0)
            }
            (Token::Dimension { value, unit, .. }, Of(wanted) | OrPercentage(wanted)) => {
                match unit::lookup(unit) {
                    Some((found, size)) if found == wanted => {
                        f64::from(*value) * size.unwrap_or(1.0)
                    }
                    _ => return false,
                }
            }
            (Token::Ident(_), Number) => return item.is_any(self.channels),
            // The range of a calculation is not checked: its result is clamped.
            (Token::Function(_), _) => return self.calculates(numeric, item),
            _ => return false,
        };
        range.contains(&value)
    }
}

/// Gives each part of a calculation its type, and a value that means nothing.
struct TypeCheck {
    /// What percentages resolve against.
    percent: Type,
    channels: &'static [&'static str],
    /// Whether the `size` of `calc-size()` is allowed.
    has_size: bool,
}

impl Context for TypeCheck {
    fn dimension(&self, _: f64, unit: &str) -> Option<Quantity> {
        Quantity::stand_in(unit)
    }

    fn percentage(&self, value: f64) -> Option<Quantity> {
        Some(Quantity { value, unit: self.percent })
    }

    fn keyword(&self, name: &str) -> Option<Quantity> {
        if self.has_size && name.eq_ignore_ascii_case("size") {
            return Quantity::stand_in("px");
        }
        self.channels.iter().any(|it| it.eq_ignore_ascii_case(name)).then(|| Quantity::number(1.0))
    }

    fn page_function(&self, _: &str) -> Option<f64> {
        Some(1.0)
    }
}

fn past_comma(items: &[Component<'_>], at: usize) -> Option<usize> {
    if at == 0 || at == items.len() || items[at - 1].is_comma() {
        return Some(at);
    }
    (items[at].is_comma() && at + 1 < items.len()).then_some(at + 1)
}

fn is_primitive(primitive: Primitive, item: &Component<'_>) -> bool {
    match (primitive, &item.token) {
        (Primitive::String, Token::QuotedString(_))
        | (Primitive::Url, Token::UnquotedUrl(_))
        | (Primitive::Zero, Token::Number { value: 0.0, .. }) => true,
        (Primitive::Url, Token::Function(_)) => {
            let is_modifier = |modifier: &Component<'_>| {
                ["cross-origin", "integrity", "referrer-policy"]
                    .iter()
                    .any(|it| modifier.is_call(it))
            };
            let parts = item.children.split_first().filter(|_| item.is_call("url"));
            parts.is_some_and(|(url, rest)| url.string().is_some() && rest.iter().all(is_modifier))
        }
        (Primitive::HexColor, Token::Hash(digits) | Token::IDHash(digits)) => {
            matches!(digits.len(), 3 | 4 | 6 | 8) && digits.bytes().all(|it| it.is_ascii_hexdigit())
        }
        (Primitive::DashedIdent, Token::Ident(name)) => name.starts_with("--"),
        (Primitive::OpenTypeTag, Token::QuotedString(tag)) => {
            tag.len() == 4 && tag.bytes().all(|byte| matches!(byte, b' '..=b'~'))
        }
        _ => false,
    }
}

/// The channel keywords of a [relative colour](https://drafts.csswg.org/css-color-5/#relative-colors).
fn channels(function: &Component<'_>) -> &'static [&'static str] {
    if !function.children.first().is_some_and(|first| first.is("from")) {
        return &[];
    }
    let is_xyz =
        function.children.get(2).is_some_and(|it| it.is_any(&["xyz", "xyz-d50", "xyz-d65"]));
    match_ignore_ascii_case! { function.function().unwrap_or_default(),
        "color" if is_xyz => &["x", "y", "z", "alpha"],
        "rgb" | "rgba" | "color" => &["r", "g", "b", "alpha"],
        "hsl" | "hsla" => &["h", "s", "l", "alpha"],
        "hwb" => &["h", "w", "b", "alpha"],
        "lab" | "oklab" => &["l", "a", "b", "alpha"],
        "lch" | "oklch" => &["l", "c", "h", "alpha"],
        "alpha" => &["alpha"],
        _ => &[],
    }
}
