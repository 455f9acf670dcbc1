//! `calc()` and the other [math functions](https://drafts.csswg.org/css-values/#math): their type and their value.
//!
//! ```
//! use stylescope_cascade::value::math::{self, Context, Quantity, Type};
//!
//! struct FontSize(f64);
//!
//! impl Context for FontSize {
//!     fn dimension(&self, number: f64, unit: &str) -> Option<Quantity> {
//!         match unit {
//!             "em" => Some(Quantity { value: number * self.0, unit: Type::LENGTH }),
//!             _ => Quantity::absolute(number, unit),
//!         }
//!     }
//! }
//!
//! let length = math::evaluate("max(1.5em + 2px, 1pc)", &FontSize(20.0)).unwrap();
//! assert_eq!((length.value, length.unit), (32.0, Type::LENGTH));
//! ```

use std::f64::consts::{E, PI};

use cssparser::Token;

use super::component::{self, Component};
use super::unit::{self, Dimension};

const CONSTANTS: [(&str, f64); 5] = [
    ("e", E),
    ("pi", PI),
    ("infinity", f64::INFINITY),
    ("-infinity", f64::NEG_INFINITY),
    ("nan", f64::NAN),
];

type Rounding = fn(f64) -> f64;

const ROUNDINGS: [(&str, Rounding); 4] =
    [("nearest", nearest), ("up", f64::ceil), ("down", f64::floor), ("to-zero", f64::trunc)];

/// The [type](https://drafts.csswg.org/css-values/#calc-type-checking) of a quantity: the power of
/// each base type in it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Type([i32; 7]);

impl Type {
    /// A plain number.
    pub const NUMBER: Self = Self([0; 7]);
    /// A percentage that resolves against nothing.
    pub const PERCENT: Self = Self::of(Dimension::Percent);
    /// An angle, in `deg`.
    pub const ANGLE: Self = Self::of(Dimension::Angle);
    /// A length, in `px`.
    pub const LENGTH: Self = Self::of(Dimension::Length);

    pub(crate) const fn of(dimension: Dimension) -> Self {
        let mut powers = [0; 7];
        powers[dimension as usize] = 1;
        Self(powers)
    }

    fn times(self, other: Self, power: i32) -> Self {
        Self(std::array::from_fn(|index| self.0[index] + other.0[index] * power))
    }
}

/// A number in the canonical unit of its type.
#[derive(Debug, Clone, Copy)]
pub struct Quantity {
    /// It may be infinite, or not a number.
    pub value: f64,
    /// What it measures.
    pub unit: Type,
}

impl Quantity {
    /// A plain number.
    pub fn number(value: f64) -> Self {
        Self { value, unit: Type::NUMBER }
    }

    /// Nothing, unless the unit has a fixed size.
    pub fn absolute(number: f64, unit: &str) -> Option<Self> {
        let (dimension, size) = unit::lookup(unit)?;
        Some(Self { value: number * size?, unit: Type::of(dimension) })
    }

    /// A quantity of the right type whose value means nothing, for a unit whose size is not known.
    pub fn stand_in(unit: &str) -> Option<Self> {
        Some(Self { value: 1.0, unit: Type::of(unit::lookup(unit)?.0) })
    }
}

/// What the parts of a calculation stand for where it is used. Each method gives nothing to refuse one.
pub trait Context {
    /// A number with a unit.
    fn dimension(&self, number: f64, unit: &str) -> Option<Quantity> {
        Quantity::absolute(number, unit)
    }

    /// A percentage: 50 for `50%`.
    fn percentage(&self, value: f64) -> Option<Quantity> {
        Some(Quantity { value, unit: Type::PERCENT })
    }

    /// A keyword that is no constant, such as a channel of a relative colour.
    fn keyword(&self, _name: &str) -> Option<Quantity> {
        None
    }

    /// The value of a well-formed call that only a page can answer, such as `sibling-index()`.
    fn page_function(&self, _name: &str) -> Option<f64> {
        None
    }
}

/// A literal, a keyword of the context or a math function. Nothing if it is invalid or refused.
pub fn evaluate(text: &str, context: &dyn Context) -> Option<Quantity> {
    match component::parse(text)?.as_slice() {
        [only] => Calculator::new(context).value(only),
        _ => None,
    }
}

/// The number as it was written: the tokenizer's `0.1_f32` would widen to 0.10000000149.
pub fn decimal(value: f32) -> f64 {
    value.to_string().parse().unwrap_or_else(|_| value.into())
}

pub(crate) struct Calculator<'a> {
    pub(crate) context: &'a dyn Context,
    /// Whether a call of `anchor()` or `anchor-size()` is allowed.
    pub(crate) allows_anchor: &'a dyn Fn(&Component<'_>) -> bool,
}

impl<'a> Calculator<'a> {
    pub(crate) fn new(context: &'a dyn Context) -> Self {
        Self { context, allows_anchor: &|_| false }
    }

    /// What may stand outside a math function too.
    pub(crate) fn value(&self, item: &Component<'_>) -> Option<Quantity> {
        match &item.token {
            Token::Number { value, .. } => Some(Quantity::number(decimal(*value))),
            Token::Percentage { unit_value, .. } => {
                self.context.percentage(decimal(*unit_value) * 100.0)
            }
            Token::Dimension { value, unit, .. } => self.context.dimension(decimal(*value), unit),
            Token::Ident(name) => self.context.keyword(name),
            Token::Function(name) => self.call(&name.to_ascii_lowercase(), &item.children),
            _ => None,
        }
    }

    /// The inside of a `calc()`.
    pub(crate) fn sum(&self, items: &[Component<'_>]) -> Option<Quantity> {
        let is_sign = |item: &Component<'_>| item.is_delim('+') || item.is_delim('-');
        // A sign needs white space on both sides.
        if items.windows(2).any(|pair| pair.iter().any(is_sign) && !pair[1].follows_space) {
            return None;
        }
        let mut terms = items.split(is_sign).map(|product| self.product(product));
        let first = terms.next()??;
        items.iter().filter(|item| is_sign(item)).zip(terms).try_fold(first, |sum, (sign, term)| {
            let term = term.filter(|term| term.unit == sum.unit)?.value;
            Some(Quantity {
                value: sum.value + if sign.is_delim('+') { term } else { -term },
                ..sum
            })
        })
    }

    fn product(&self, items: &[Component<'_>]) -> Option<Quantity> {
        let (first, rest) = items.split_first()?;
        rest.chunks(2).try_fold(self.operand(first)?, |product, step| {
            let operand = self.operand(step.get(1)?)?;
            let (value, power) = match step[0].token {
                Token::Delim('*') => (product.value * operand.value, 1),
                Token::Delim('/') => (product.value / operand.value, -1),
                _ => return None,
            };
            Some(Quantity { value, unit: product.unit.times(operand.unit, power) })
        })
    }

    fn operand(&self, item: &Component<'_>) -> Option<Quantity> {
        if item.token == Token::ParenthesisBlock {
            self.sum(&item.children)
        } else if item.is_call("anchor") || item.is_call("anchor-size") {
            self.page_function(
                item.function().filter(|_| (self.allows_anchor)(item))?,
                Type::LENGTH,
            )
        } else if let Some((_, constant)) = CONSTANTS.iter().find(|(name, _)| item.is(name)) {
            Some(Quantity::number(*constant))
        } else {
            self.value(item)
        }
    }

    fn page_function(&self, name: &str, unit: Type) -> Option<Quantity> {
        Some(Quantity { value: self.context.page_function(name)?, unit })
    }

    fn call(&self, name: &str, inside: &[Component<'_>]) -> Option<Quantity> {
        if matches!(name, "sibling-index" | "sibling-count") && inside.is_empty() {
            return self.page_function(name, Type::NUMBER);
        }
        let mut arguments: Vec<_> = inside.split(Component::is_comma).collect();
        let is_keyword =
            |argument: &[Component<'_>], keyword| matches!(argument, [only] if only.is(keyword));
        let rounding =
            ROUNDINGS.iter().find(|(it, _)| name == "round" && is_keyword(arguments[0], it));
        if rounding.is_some() || name == "random" && arguments[0].first().is_some_and(is_random_key)
        {
            arguments.remove(0);
        }
        // A bound of `clamp()` that is `none` is an infinite one, of any type.
        let no_bound = |at: usize, argument| match (name, at) {
            ("clamp", 0) if is_keyword(argument, "none") => Some(f64::NEG_INFINITY),
            ("clamp", 2) if is_keyword(argument, "none") => Some(f64::INFINITY),
            _ => None,
        };
        let (mut values, mut unit) = (Vec::new(), None);
        for (at, argument) in arguments.into_iter().enumerate() {
            values.push(match no_bound(at, argument) {
                Some(infinite) => infinite,
                None => {
                    self.sum(argument).filter(|it| it.unit == *unit.get_or_insert(it.unit))?.value
                }
            });
        }
        if name == "random" && matches!(values.len(), 2 | 3) {
            return self.page_function(name, unit?);
        }
        apply(name, &values, unit?, rounding.map_or(nearest, |(_, rounding)| *rounding))
    }
}

fn is_random_key(item: &Component<'_>) -> bool {
    item.ident().is_some_and(|name| name.starts_with("--") || name.ends_with("-scoped"))
        || item.is_any(&["auto", "fixed"])
}

/// A function's result for arguments of one type. Nothing for a wrong name, count or type.
fn apply(name: &str, values: &[f64], unit: Type, round: Rounding) -> Option<Quantity> {
    const NUMBER: Type = Type::NUMBER;
    const ANGLE: Type = Type::ANGLE;
    let radians = |angle: f64| if unit == ANGLE { angle.to_radians() } else { angle };
    let (value, unit) = match (name, values, unit) {
        ("calc" | "-webkit-calc", &[value], _) => (value, unit),
        ("min", _, _) => (values.iter().copied().reduce(f64::min)?, unit),
        ("max", _, _) => (values.iter().copied().reduce(f64::max)?, unit),
        ("clamp", &[low, value, high], _) => (value.min(high).max(low), unit),
        ("round", &[value], NUMBER) => (round(value), unit),
        ("round", &[value, step], _) => (round(value / step.abs()) * step.abs(), unit),
        ("mod", &[value, step], _) => (value - step * (value / step).floor(), unit),
        ("rem", &[value, step], _) => (value % step, unit),
        ("abs", &[value], _) => (value.abs(), unit),
        ("hypot", _, _) => (values.iter().copied().fold(0.0, f64::hypot), unit),
        ("sign", &[value], _) => (if value == 0.0 { value } else { value.signum() }, NUMBER),
        ("progress", &[value, start, end], _) => {
            (((value - start) / (end - start)).clamp(0.0, 1.0), NUMBER)
        }
        ("sin", &[angle], NUMBER | ANGLE) => (radians(angle).sin(), NUMBER),
        ("cos", &[angle], NUMBER | ANGLE) => (radians(angle).cos(), NUMBER),
        ("tan", &[angle], NUMBER | ANGLE) => (radians(angle).tan(), NUMBER),
        ("asin", &[value], NUMBER) => (value.asin().to_degrees(), ANGLE),
        ("acos", &[value], NUMBER) => (value.acos().to_degrees(), ANGLE),
        ("atan", &[value], NUMBER) => (value.atan().to_degrees(), ANGLE),
        ("atan2", &[y, x], _) => (y.atan2(x).to_degrees(), ANGLE),
        ("pow", &[base, power], NUMBER) => (base.powf(power), NUMBER),
        ("sqrt", &[value], NUMBER) => (value.sqrt(), NUMBER),
        ("exp", &[value], NUMBER) => (value.exp(), NUMBER),
        ("log", &[value], NUMBER) => (value.ln(), NUMBER),
        ("log", &[value, base], NUMBER) => (value.log(base), NUMBER),
        _ => return None,
    };
    Some(Quantity { value, unit })
}

/// CSS rounds a half upwards, not away from zero.
fn nearest(value: f64) -> f64 {
    (value + 0.5).floor()
}
