//! Truth, equality and arithmetic.

use super::Machine;
use super::unknowns::Relation;
use crate::code::tree::Operator;
use crate::render::condition::Condition;
use crate::render::value::{Marks, Origin, Unknown, Value};

/// The global objects that every browser has.
const BROWSER: [&str; 4] = ["globalThis", "navigator", "self", "window"];

impl Machine<'_> {
    /// The condition that `test` gives for whichever case a value is.
    fn holds(
        &mut self,
        value: &Value,
        test: &mut dyn FnMut(&mut Self, &Value) -> Condition,
    ) -> Condition {
        let Value::Choice(choice) = value else { return test(self, value) };
        match self.decided(&choice.0) {
            Condition::Always => self.holds(&choice.1, test),
            Condition::Never => self.holds(&choice.2, test),
            _ if !self.step() => self.any_condition(),
            open @ Condition::Split(_) => {
                open.choose(&self.holds(&choice.1, test), &self.holds(&choice.2, test))
            }
        }
    }

    pub(in crate::render) fn truth(&mut self, value: &Value) -> Condition {
        self.holds(value, &mut |it, case| match case {
            Value::Undefined(_) | Value::Absent(_) | Value::Null => Condition::Never,
            Value::Bool(holds) => (*holds).into(),
            Value::Number(number) => (number.abs() > 0.0).into(),
            Value::Text(text, _) => (!text.is_empty()).into(),
            Value::Join(parts) => parts.iter().fold(Condition::Never, |any, part| {
                let has_text = it.holds(part, &mut |it, part| {
                    if part.is_text() || matches!(part, Value::Unknown(_)) {
                        it.truth(part)
                    } else {
                        Condition::Always
                    }
                });
                any.or(&has_text)
            }),
            Value::Classes(parts) => parts.iter().fold(Condition::Never, |any, part| {
                if any == Condition::Always { any } else { any.or(&it.truth(part)) }
            }),
            Value::Merged(inner, _) => it.truth(inner),
            Value::Unknown(unknown) if !is_there(unknown) => it.test(unknown, Relation::IsTruthy),
            _ => Condition::Always,
        })
    }

    /// Where a value is not `undefined`.
    pub(in crate::render) fn is_given(&mut self, value: &Value) -> Condition {
        self.holds(value, &mut |it, case| match case {
            Value::Undefined(_) | Value::Absent(_) => Condition::Never,
            Value::Unknown(unknown) if !is_there(unknown) => it.test(unknown, Relation::IsGiven),
            _ => Condition::Always,
        })
    }

    /// Where a value is neither `undefined` nor `null`.
    pub(super) fn is_set(&mut self, value: &Value) -> Condition {
        self.holds(value, &mut |it, case| match case {
            Value::Undefined(_) | Value::Absent(_) | Value::Null => Condition::Never,
            Value::Unknown(unknown) if !is_there(unknown) => it.test(unknown, Relation::IsSet),
            _ => Condition::Always,
        })
    }

    /// The uses whose class a value holds.
    #[expect(clippy::unused_self, reason = "it reads as the other questions about a value do")]
    pub(in crate::render) fn marks_of(&self, value: &Value) -> Marks {
        let mut marks = Vec::new();
        value.add_marks_to(&mut marks);
        (!marks.is_empty()).then(|| marks.into())
    }

    pub(super) fn same(&mut self, left: &Value, right: &Value) -> Condition {
        let [left, right] = [left, right].map(|it| self.spelt_out(it));
        self.holds(&left, &mut |it, left| {
            it.holds(&right, &mut |it, right| it.same_case(left, right))
        })
    }

    fn same_case(&mut self, left: &Value, right: &Value) -> Condition {
        match (left, right) {
            _ if left.is(right) => Condition::Always,
            (Value::Undefined(_) | Value::Absent(_), other)
            | (other, Value::Undefined(_) | Value::Absent(_)) => self.is_given(other).not(),
            (Value::Unknown(unknown), other) | (other, Value::Unknown(unknown)) => {
                match (other, other.constant()) {
                    (Value::Null, _) => self
                        .is_set(&unknown.clone().into())
                        .not()
                        .and(&self.test(unknown, Relation::IsGiven)),
                    (Value::Unknown(_), _) => self.any_condition(),
                    (_, Some(_)) if is_there(unknown) => Condition::Never,
                    (Value::Text(..), Some(text)) => {
                        self.test(unknown, Relation::Equals(format!("{text:?}").into()))
                    }
                    (_, Some(text)) => self.test(unknown, Relation::Equals(text)),
                    _ if unknown.is_export() => {
                        self.in_package(unknown).is_some_and(|it| it.is(other)).into()
                    }
                    _ => self.any_condition(),
                }
            }
            _ if left.is_text()
                && right.is_text()
                && (left.constant().is_none() || right.constant().is_none()) =>
            {
                self.any_condition()
            }
            // A change to an object makes a new one here.
            (Value::Object(_), Value::Object(_) | Value::Function(_))
            | (Value::Function(_), Value::Object(_)) => {
                let code = |value: &Value| {
                    if let Value::Object(it) = value {
                        it.callable.clone()
                    } else {
                        Some(value.clone())
                    }
                };
                code(left).zip(code(right)).is_some_and(|(left, right)| left.is(&right)).into()
            }
            _ => Condition::Never,
        }
    }

    pub(super) fn binary(&mut self, operator: Operator, left: &Value, right: &Value) -> Value {
        match (operator, left, right) {
            (Operator::Equal, Value::Null | Value::Undefined(_), other)
            | (Operator::Equal, other, Value::Null | Value::Undefined(_)) => {
                self.is_set(other).not().into()
            }
            (Operator::Same | Operator::Equal, ..) => self.same(left, right).into(),
            (Operator::In, ..) => self
                .holds(right, &mut |it, object| match (object, left.constant()) {
                    (Value::Object(object), Some(key)) => it.has(object, &key),
                    _ => it.any_condition(),
                })
                .into(),
            (Operator::Add, ..)
                if left.leaves().all(Value::is_text) || right.leaves().all(Value::is_text) =>
            {
                Value::Join([left.clone(), right.clone()].into())
            }
            _ => self.for_each_case(left, &mut |it, left| {
                it.for_each_case(right, &mut |it, right| it.arithmetic(operator, left, right))
            }),
        }
    }

    fn arithmetic(&mut self, operator: Operator, left: &Value, right: &Value) -> Value {
        match (operator, left, right) {
            (Operator::Add, Value::Number(left), Value::Number(right)) => {
                Value::Number(left + right)
            }
            (Operator::Subtract, Value::Number(left), Value::Number(right)) => {
                Value::Number(left - right)
            }
            (Operator::Multiply, Value::Number(left), Value::Number(right)) => {
                Value::Number(left * right)
            }
            (Operator::Divide, Value::Number(left), Value::Number(right)) => {
                Value::Number(left / right)
            }
            (Operator::Less, Value::Number(left), Value::Number(right)) => {
                Value::Bool(left < right)
            }
            (Operator::Greater, Value::Number(left), Value::Number(right)) => {
                Value::Bool(left > right)
            }
            (Operator::Add, ..) if left.is_text() || right.is_text() => {
                Value::Join([left.clone(), right.clone()].into())
            }
            (Operator::Less | Operator::Greater, Value::Unknown(unknown), Value::Number(bound)) => {
                let sign = if operator == Operator::Less { '<' } else { '>' };
                self.test(unknown, Relation::Compares(format!("{sign} {bound}").into())).into()
            }
            (Operator::Less | Operator::Greater, ..) => self.any_condition().into(),
            _ => self.unknown_result(left, std::slice::from_ref(right)),
        }
    }

    pub(super) fn type_of(&mut self, value: &Value) -> Value {
        Value::text(match value {
            Value::Undefined(_) | Value::Absent(_) => "undefined",
            Value::Bool(_) => "boolean",
            Value::Number(_) => "number",
            _ if value.is_text() => "string",
            Value::Function(_) | Value::Builtin(_) | Value::Class(_) => "function",
            Value::Object(object) if object.callable.is_some() => "function",
            Value::Unknown(unknown)
                if matches!(unknown.origin, Origin::Global) && is_there(unknown) =>
            {
                "object"
            }
            Value::Unknown(unknown) => return self.unknown_member(unknown, &"typeof".into()),
            _ => "object",
        })
    }
}

/// Whether something is known to be an object or a function: a package's component, or a part of the browser.
fn is_there(unknown: &Unknown) -> bool {
    match (&unknown.origin, unknown.name.get()) {
        (Origin::Import(..), Some(name)) => {
            name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase)
        }
        (Origin::Global, Some(name)) => BROWSER.contains(&&**name),
        _ => false,
    }
}
