//! Whether two CSS values mean the same, however they are written.

use std::cell::OnceCell;

use cssparser::{ParseError, Parser, ParserInput, Token};
use stylescope_cascade::value::in_canonical_unit;
use stylescope_cascade::value::math::{self, Context, Quantity, Type};
use stylescope_project::limits::{Syntax, check_depth};

use crate::color::Color;

enum Atom {
    Color(Color),
    /// In the canonical unit, where there is one.
    Quantity(f64, String),
    /// A name, a string's content, or punctuation.
    Word(String),
}

/// Whether two values differ at most in notation: of colours and numbers, in spacing and in quotes.
///
/// ```
/// use stylescope_theme::same_value;
///
/// assert!(same_value("0 .5px #F00", "0px 0.5px rgb(255 0 0)"));
/// assert!(same_value("calc(.25rem * 4)", "1rem"));
/// assert!(!same_value("1rem", "16px"));
/// ```
pub fn same_value(one: &str, other: &str) -> bool {
    if one == other {
        return true;
    }
    let (Some(one), Some(other)) = (atoms(one), atoms(other)) else { return false };
    one.len() == other.len()
        && one.iter().zip(&other).all(|pair| match pair {
            (Atom::Color(one), Atom::Color(other)) => one.same_as(*other),
            (Atom::Quantity(one, unit), Atom::Quantity(other, other_unit)) => {
                let is_bare_zero =
                    *one == 0.0 && [unit, other_unit].iter().any(|unit| unit.is_empty());
                (one - other).abs() <= one.abs() * 1e-12 && (unit == other_unit || is_bare_zero)
            }
            (Atom::Word(one), Atom::Word(other)) => one == other,
            _ => false,
        })
}

/// Whether a value is a colour, or has it among its parts, in any notation.
pub fn holds_color(value: &str, color: Color) -> bool {
    let is_it = |atom: &Atom| matches!(atom, Atom::Color(found) if found.same_as(color));
    atoms(value).is_some_and(|atoms| atoms.iter().any(is_it))
}

fn atoms(text: &str) -> Option<Vec<Atom>> {
    check_depth(text, Syntax::Css).ok()?;
    let mut atoms = Vec::new();
    read(&mut Parser::new(&mut ParserInput::new(text)), &mut atoms);
    Some(atoms)
}

fn quantity(number: f64, unit: &str) -> Atom {
    let (number, unit) = in_canonical_unit(number, unit).unwrap_or((number, unit));
    Atom::Quantity(number, unit.to_ascii_lowercase())
}

/// The result of a math function, if all of its terms can be put in one unit.
fn calculation(written: &str) -> Option<Atom> {
    let context = OneUnit::default();
    let result = math::evaluate(written, &context).filter(|result| result.value.is_finite())?;
    match result.unit {
        Type::NUMBER => Some(quantity(result.value, "")),
        Type::LENGTH => Some(quantity(result.value, context.0.get()?)),
        _ => None,
    }
}

/// Counts in the first unit that it meets, as if that were a length, and refuses any other.
#[derive(Default)]
struct OneUnit(OnceCell<String>);

impl Context for OneUnit {
    fn dimension(&self, number: f64, unit: &str) -> Option<Quantity> {
        let (value, unit) = in_canonical_unit(number, unit).unwrap_or((number, unit));
        let is_same = self.0.get_or_init(|| unit.to_owned()).eq_ignore_ascii_case(unit);
        is_same.then_some(Quantity { value, unit: Type::LENGTH })
    }

    fn percentage(&self, value: f64) -> Option<Quantity> {
        self.dimension(value, "%")
    }
}

fn read(parser: &mut Parser<'_, '_>, atoms: &mut Vec<Atom>) {
    loop {
        parser.skip_whitespace();
        let start = parser.position();
        let Ok(token) = parser.next().cloned() else { return };
        let mut inside = Vec::new();
        let opener = match &token {
            Token::Function(name) => Some(format!("{}(", name.to_ascii_lowercase())),
            Token::ParenthesisBlock | Token::SquareBracketBlock | Token::CurlyBracketBlock => {
                Some(parser.slice_from(start).to_owned())
            }
            _ => None,
        };
        if opener.is_some() {
            _ = parser.parse_nested_block(|parser| {
                read(parser, &mut inside);
                Ok::<_, ParseError<'_, ()>>(())
            });
        }
        let written = parser.slice_from(start);
        let number = || match &token {
            Token::Number { value, .. } => {
                Some(quantity(written.parse().unwrap_or(f64::from(*value)), ""))
            }
            Token::Dimension { value, unit, .. } => {
                let digits = written.strip_suffix(&**unit).and_then(|digits| digits.parse().ok());
                Some(quantity(digits.unwrap_or(f64::from(*value)), unit))
            }
            Token::Percentage { .. } => {
                Some(quantity(written.strip_suffix('%')?.parse().ok()?, "%"))
            }
            Token::Function(_) => calculation(written),
            _ => None,
        };
        if let Some(number) = number() {
            atoms.push(number);
        } else if let Ok(color) = written.parse::<Color>()
            && !written.contains("light-dark(")
        {
            atoms.push(Atom::Color(color));
        } else if let Some(opener) = opener {
            atoms.push(Atom::Word(opener));
            atoms.append(&mut inside);
            atoms.push(Atom::Word(")".to_owned()));
        } else if let Token::QuotedString(text) = &token {
            atoms.push(Atom::Word(text.to_string()));
        } else {
            atoms.push(Atom::Word(written.to_owned()));
        }
    }
}
