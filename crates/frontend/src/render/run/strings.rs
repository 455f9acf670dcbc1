//! Strings, and the methods of every kind of value.

use std::ops::Range;

use super::Machine;
use crate::code::tree::Name;
use crate::render::value::{Line, UNDEFINED, Value};

/// The most strings that one with conditions in it is spelt out as.
const MOST_SPELLINGS: usize = 32;

/// The part of a list or a string of some `length` that the arguments of `slice` name.
pub(super) fn range(arguments: &[Value], length: usize) -> Option<Range<usize>> {
    let bound = |at: usize, default: usize| {
        let Some(argument) = arguments.get(at) else { return Some(default) };
        let index: isize = argument.constant()?.parse().ok()?;
        Some(if index < 0 {
            length.saturating_add_signed(index)
        } else {
            length.min(index.unsigned_abs())
        })
    };
    let (start, end) = (bound(0, 0)?, bound(1, length)?);
    Some(start..end.max(start))
}

/// Where the first part of a string is written.
pub(super) fn line_of(value: &Value) -> Line {
    match value {
        Value::Text(_, line) => *line,
        Value::Join(parts) | Value::Classes(parts) => {
            parts.iter().map(line_of).find(|line| line.number > 0).unwrap_or_default()
        }
        _ => Line::default(),
    }
}

impl Machine<'_> {
    /// A string that is put together, as the choice of the plain strings that it can be. One with an unknown part stays in parts.
    pub(in crate::render) fn spelt_out(&mut self, value: &Value) -> Value {
        self.for_each_case(value, &mut |it, case| match (
            case,
            case.is_text().then(|| case.constant()).flatten(),
        ) {
            (_, Some(text)) => Value::Text(text, line_of(case)),
            (Value::Join(parts), None) => parts.iter().fold(Value::text(""), |start, part| {
                let part = it.spelt_out(part);
                if start.leaves().count() * part.leaves().count() > MOST_SPELLINGS {
                    return it.unknown();
                }
                it.for_each_case(&start, &mut |it, start| {
                    it.for_each_case(&part, &mut |_, part| {
                        let both = Value::Join([start.clone(), part.clone()].into());
                        both.constant()
                            .map_or_else(|| both.clone(), |text| Value::Text(text, line_of(&both)))
                    })
                })
            }),
            _ => case.clone(),
        })
    }

    /// Calls a member of a value that is no choice.
    pub(super) fn call_method(
        &mut self,
        receiver: &Value,
        name: &Name,
        arguments: &[Value],
    ) -> Value {
        let first = arguments.first().unwrap_or(&UNDEFINED);
        let result = match (receiver, &**name) {
            (Value::Array(_) | Value::Unknown(_), _) if !matches!(receiver, Value::Unknown(it) if it.is_export()) => {
                self.list_method(receiver, name, arguments)
            }
            (_, "concat") if receiver.is_text() => {
                Some(Value::Join([receiver].into_iter().chain(arguments).cloned().collect()))
            }
            (_, "toString" | "trim")
                if receiver.is_text() && !matches!(receiver, Value::Text(..)) =>
            {
                Some(receiver.clone())
            }
            (Value::Number(number), "toFixed") => super::numbers::to_fixed(*number, first),
            (Value::Number(_), "toString") => Some(Value::Join([receiver.clone()].into())),
            _ if receiver.is_text() => {
                let text = self.spelt_out(receiver);
                Some(self.for_each_case(&text, &mut |it, text| {
                    string_method(text, name, arguments)
                        .unwrap_or_else(|| it.unknown_result(receiver, arguments))
                }))
            }
            (Value::Builtin("Object.prototype.hasOwnProperty"), "call") => {
                Some(self.builtin("Object.hasOwn", arguments, None))
            }
            (Value::Function(_) | Value::Builtin(_), "call") => {
                Some(self.call(receiver, arguments.get(1..).unwrap_or_default()))
            }
            (Value::Function(_) | Value::Builtin(_), "apply") => {
                let spread = self.items_of(arguments.get(1).unwrap_or(&UNDEFINED));
                Some(self.call(receiver, &spread))
            }
            (Value::Function(_), "bind") if arguments.len() < 2 => Some(receiver.clone()),
            (Value::Function(_) | Value::Class(_), "$new" | "bind") => {
                Some(self.unknown_result(&UNDEFINED, arguments))
            }
            (Value::Component(_), "$new") => self
                .model_export(crate::render::models::SVELTE, "mount")
                .map(|mount| self.call(&mount, &[receiver.clone(), first.clone()])),
            (Value::Object(object), "hasOwnProperty") => {
                first.constant().map(|key| self.has(object, &key).into())
            }
            // A promise is taken for its value.
            (Value::Object(object), "then" | "catch") if object.own(name).is_some() => None,
            (Value::Module(_) | Value::Object(_) | Value::Component(_), "then") => {
                Some(self.call(first, std::slice::from_ref(receiver)))
            }
            (Value::Module(_) | Value::Object(_) | Value::Component(_), "catch") => {
                Some(receiver.clone())
            }
            _ => None,
        };
        result.unwrap_or_else(|| match self.member(receiver, name) {
            Value::Undefined(_) if !matches!(receiver, Value::Object(_)) || &**name == "$new" => {
                match receiver {
                    Value::Null | Value::Undefined(_) if &**name != "then" => receiver.clone(),
                    _ => self.unknown_result(&UNDEFINED, arguments),
                }
            }
            method => {
                if matches!(receiver, Value::Array(_)) {
                    self.escape(receiver);
                }
                self.call(&method, arguments)
            }
        })
    }
}

fn string_method(text: &Value, name: &str, arguments: &[Value]) -> Option<Value> {
    let Value::Text(text, line) = text else { return None };
    let made = |text: &str| Value::Text(text.into(), *line);
    let argument = |at: usize| arguments.get(at)?.constant();
    Some(match name {
        "toString" => made(text),
        "trim" => made(text.trim()),
        "toLowerCase" => made(&text.to_lowercase()),
        "toUpperCase" => made(&text.to_uppercase()),
        "includes" => Value::Bool(text.contains(&*argument(0)?)),
        "startsWith" => Value::Bool(text.starts_with(&*argument(0)?)),
        "endsWith" => Value::Bool(text.ends_with(&*argument(0)?)),
        "split" => Value::list(text.split(&*argument(0).filter(|it| !it.is_empty())?).map(made)),
        "replace" => made(&text.replacen(&*argument(0)?, &argument(1)?, 1)),
        "replaceAll" => made(&text.replace(&*argument(0)?, &argument(1)?)),
        "charAt" if text.is_ascii() => made(
            text.get(argument(0)?.parse().ok()?..)
                .and_then(|rest| rest.get(..1))
                .unwrap_or_default(),
        ),
        "indexOf" if text.is_ascii() => {
            text.find(&*argument(0)?).map_or(Value::Number(-1.0), Value::count)
        }
        "slice" | "substring" if text.is_ascii() => made(&text[range(arguments, text.len())?]),
        _ => return None,
    })
}
