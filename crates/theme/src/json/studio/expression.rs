//! Tokens Studio's expressions: `(4px + 2) * 1.5`.
//!
//! They are not CSS's `calc()`. A length in `px` counts as a plain number, one other unit may take
//! part, signs need no spaces, and there are `^` and `roundTo()`.

use stylescope_project::limits::MAX_DEPTH;

/// The number that `expression` comes to, and its unit.
pub(super) fn evaluate(expression: &str) -> Option<(f64, &str)> {
    let mut parser = Parser { rest: expression, unit: "", depth: 0 };
    let result = parser.sum()?;
    (parser.rest.trim().is_empty() && result.number.is_finite())
        .then_some((result.number, parser.unit))
}

#[derive(Clone, Copy)]
struct Operand {
    number: f64,
    /// Whether it has a unit other than `px`.
    has_unit: bool,
}

struct Parser<'a> {
    rest: &'a str,
    unit: &'a str,
    depth: usize,
}

impl<'a> Parser<'a> {
    fn eat(&mut self, signs: &[char]) -> Option<char> {
        let rest = self.rest.trim_start();
        self.rest = rest.strip_prefix(signs)?;
        rest.chars().next()
    }

    fn take(&mut self, belongs: fn(char) -> bool) -> &'a str {
        let length = self.rest.find(|letter| !belongs(letter)).unwrap_or(self.rest.len());
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        taken
    }

    fn sum(&mut self) -> Option<Operand> {
        let mut left = self.product()?;
        while let Some(sign) = self.eat(&['+', '-']) {
            let right = self.product().filter(|right| right.has_unit == left.has_unit)?;
            left.number += if sign == '+' { right.number } else { -right.number };
        }
        Some(left)
    }

    fn product(&mut self) -> Option<Operand> {
        let mut left = self.signed()?;
        while let Some(sign) = self.eat(&['*', '/']) {
            let right = self.signed()?;
            left.number =
                if sign == '*' { left.number * right.number } else { left.number / right.number };
            left.has_unit |= right.has_unit;
        }
        Some(left)
    }

    fn signed(&mut self) -> Option<Operand> {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return None;
        }
        let operand = match self.eat(&['+', '-']) {
            Some('-') => {
                self.signed().map(|operand| Operand { number: -operand.number, ..operand })
            }
            Some(_) => self.signed(),
            None => self.power(),
        };
        self.depth -= 1;
        operand
    }

    fn power(&mut self) -> Option<Operand> {
        let mut base = self.atom()?;
        if self.eat(&['^']).is_some() {
            base.number = base.number.powf(self.signed()?.number);
        }
        Some(base)
    }

    fn atom(&mut self) -> Option<Operand> {
        self.rest = self.rest.trim_start();
        let digits = self.take(|letter| letter.is_ascii_digit() || letter == '.');
        let word = self.take(|letter| letter.is_ascii_alphabetic() || letter == '%');
        if digits.is_empty() {
            return self.call(word);
        }
        match (self.unit, word) {
            ("", _) => self.unit = word,
            (_, "" | "px") => {}
            ("px", _) => self.unit = word,
            (known, _) if known == word => {}
            _ => return None,
        }
        Some(Operand { number: digits.parse().ok()?, has_unit: !matches!(word, "" | "px") })
    }

    /// A function's call; with no name, a pair of brackets.
    fn call(&mut self, name: &str) -> Option<Operand> {
        self.eat(&['('])?;
        let first = self.sum()?;
        let mut numbers = vec![first.number];
        while self.eat(&[',']).is_some() {
            let is_alike = |next: &Operand| name == "roundTo" || next.has_unit == first.has_unit;
            numbers.push(self.sum().filter(is_alike)?.number);
        }
        self.eat(&[')'])?;
        // JavaScript rounds a half upwards.
        let round = |number: f64| (number + 0.5).floor();
        let number = match (name, numbers.as_slice()) {
            ("" | "calc", [number]) => *number,
            ("round" | "roundTo", [number]) => round(*number),
            ("roundTo", [number, digits]) => {
                round(number * 10f64.powf(*digits)) / 10f64.powf(*digits)
            }
            ("floor", [number]) => number.floor(),
            ("ceil", [number]) => number.ceil(),
            ("trunc", [number]) => number.trunc(),
            ("abs", [number]) => number.abs(),
            ("sqrt", [number]) => number.sqrt(),
            ("pow", [base, exponent]) => base.powf(*exponent),
            ("min", _) => numbers.iter().copied().fold(f64::INFINITY, f64::min),
            ("max", _) => numbers.iter().copied().fold(f64::NEG_INFINITY, f64::max),
            _ => return None,
        };
        Some(Operand { number, ..first })
    }
}
