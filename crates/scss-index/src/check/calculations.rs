//! A `+` or a `-` without its spaces in a CSS math function. dart-sass refuses it, and sasso does
//! only inside `calc()`.
//!
//! See <https://sass-lang.com/documentation/values/calculations/#operations>.

use crate::name::is_name_byte;

const FUNCTIONS: [&str; 20] = [
    "abs", "acos", "asin", "atan", "atan2", "clamp", "cos", "exp", "hypot", "log", "max", "min",
    "mod", "pow", "rem", "round", "sign", "sin", "sqrt", "tan",
];

/// Whether a call of `name` is a calculation that has such an operator. `rest` follows the name.
pub(super) fn has_unspaced_operator(name: &str, rest: &str) -> bool {
    FUNCTIONS.iter().any(|it| it.eq_ignore_ascii_case(name)) && scan(rest.as_bytes()) == Some(true)
}

/// It is `None` where the brackets hold more than numbers, names, calls and `+ - * /`, since
/// Sass may then call a function of its own.
fn scan(mut rest: &[u8]) -> Option<bool> {
    let (mut depth, mut is_unspaced) = (0, false);
    let (mut follows_operand, mut follows_space) = (false, false);
    loop {
        let length = match rest {
            [byte, ..] if byte.is_ascii_whitespace() => {
                (rest, follows_space) = (&rest[1..], true);
                continue;
            }
            [b'+' | b'-', next, ..] if follows_operand => {
                let precedes_space = next.is_ascii_whitespace();
                // `1 -a` is a list.
                if rest[0] == b'-' && follows_space && !precedes_space {
                    return None;
                }
                is_unspaced |= !(follows_space && precedes_space);
                0
            }
            [b')', ..] if depth == 1 => return Some(is_unspaced),
            [b')', ..] => {
                depth -= 1;
                1
            }
            [b'(', ..] => {
                depth += 1;
                0
            }
            [b',' | b'*' | b'/', ..] => 0,
            _ => operand_length(rest)?,
        };
        (rest, follows_operand, follows_space) = (&rest[length.max(1)..], length > 0, false);
    }
}

fn operand_length(text: &[u8]) -> Option<usize> {
    let run = |from: usize, is_part: fn(u8) -> bool| {
        from + text[from..].iter().take_while(|byte| is_part(**byte)).count()
    };
    match text {
        [b'0'..=b'9' | b'.', ..] | [b'+' | b'-', b'0'..=b'9' | b'.', ..] => {
            let digits = run(1, |byte| byte.is_ascii_digit() || byte == b'.');
            match &text[digits..] {
                [b'%', ..] => Some(digits + 1),
                [b'e' | b'E', b'+' | b'-' | b'0'..=b'9', ..] => None,
                _ => Some(run(digits, |byte| byte.is_ascii_alphabetic())),
            }
        }
        [first, ..] if *first == b'$' || first.is_ascii_alphabetic() => {
            let name = run(1, |byte| is_name_byte(byte) || matches!(byte, b'.' | b'$'));
            if text.get(name) != Some(&b'(') {
                return Some(name);
            }
            let mut open = 0;
            let closes = |byte: &u8| {
                open += i32::from(*byte == b'(') - i32::from(*byte == b')');
                open == 0
            };
            Some(name + text[name..].iter().position(closes)? + 1)
        }
        _ => None,
    }
}
