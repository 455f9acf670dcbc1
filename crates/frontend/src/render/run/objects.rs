//! Reading, writing and spreading the fields of objects.

use std::rc::Rc;

use super::unknowns::Relation;
use super::{Machine, builtins};
use crate::code::tree::Name;
use crate::render::condition::Condition;
use crate::render::value::{ABSENT, Field, Line, Object, Origin, UNDEFINED, Value};

/// The most fields or items of which an unknown key may choose one.
const MOST_CHOICES: usize = 32;

/// The props that choose an element or its styles. Props that are left open have none of them.
const NEVER_OPEN: [&str; 7] =
    ["as", "classes", "component", "ownerState", "slotProps", "slots", "sx"];

impl Machine<'_> {
    /// A field as it is kept, which may be absent.
    fn kept_field(&mut self, object: &Object, key: &str) -> Value {
        match (object.own(key), &object.rest) {
            (Some(value), _) => value.clone(),
            (None, Some(rest))
                if matches!(rest.origin, Origin::OpenProps) && NEVER_OPEN.contains(&key) =>
            {
                ABSENT
            }
            (None, Some(rest)) => self.unknown_member(rest, &key.into()),
            (None, None) if object.loose.is_empty() => ABSENT,
            (None, None) => self.unknown(),
        }
    }

    pub(in crate::render) fn field(&mut self, object: &Object, key: &str) -> Value {
        self.page.note_read(object, key);
        self.kept_field(object, key).read()
    }

    pub(super) fn has(&mut self, object: &Object, key: &Name) -> Condition {
        match (object.own(key), &object.rest) {
            (Some(value), _) => value.presence(),
            (None, Some(rest)) => self.test(rest, Relation::Has(key.clone())),
            (None, None) if object.loose.is_empty() => Condition::Never,
            (None, None) => self.any_condition(),
        }
    }

    pub(in crate::render) fn member(&mut self, value: &Value, key: &Name) -> Value {
        match (value, &**key) {
            (Value::Choice(_), _) => {
                self.for_each_case(value, &mut |it, case| it.member(case, key))
            }
            (Value::Unknown(unknown), _) => self.unknown_member(unknown, key),

            (Value::Object(object), _) => match &object.callable {
                Some(callable) if object.own(key).is_none() && object.own("$indexed").is_some() => {
                    self.call(callable, &[Value::Text(key.clone(), Line::default())])
                }
                Some(callable) if object.own(key).is_none() => self.member(callable, key),
                _ => self.field(object, key),
            },
            (Value::Array(items), "length") if items.iter().all(Value::is_one_item) => {
                Value::count(items.len())
            }
            (Value::Array(items), _) if let Ok(at) = key.parse::<usize>() => {
                if items.iter().take(at + 1).all(Value::is_one_item) {
                    items.get(at).cloned().unwrap_or(UNDEFINED)
                } else {
                    self.any_item(items)
                }
            }
            (Value::Text(text, _), "length") => Value::count(text.encode_utf16().count()),
            (Value::Module(file), _) => {
                self.export(*file, key, 0).unwrap_or_else(|| self.unknown())
            }
            (Value::Sheet(file), _) => {
                Value::Local(*file, Rc::new(Value::Text(key.clone(), Line::default())))
            }
            (Value::Class(class), _)
                if let Some(written) = class.0.iter().find_map(|it| it.value_for(key)) =>
            {
                self.evaluate(written, class.1)
            }
            (Value::Computed(getter), "value") => self.call(getter, &[]),
            (Value::Builtin(name), _)
                if let Some(member) = builtins::named(&format!("{name}.{key}")) =>
            {
                member
            }
            (Value::Element(element), "props") => Value::Object(element.props.clone()),
            (Value::Element(element), "type") => element.kind.clone(),
            (Value::Function(_), "displayName" | "name" | "length" | "prototype")
            | (Value::Element(_), "key" | "$$typeof") => self.unknown(),
            (
                Value::Function(_)
                | Value::Element(_)
                | Value::Undefined(_)
                | Value::Absent(_)
                | Value::Null
                | Value::Bool(_),
                _,
            ) => UNDEFINED,
            (Value::Text(..) | Value::Number(_), _) if key.parse::<usize>().is_err() => UNDEFINED,
            _ => self.unknown_result(value, &[]),
        }
    }

    pub(super) fn any_item(&mut self, items: &[Value]) -> Value {
        if items.len() > MOST_CHOICES {
            return self.unknown_result(&UNDEFINED, items);
        }
        self.one_of(&[items, &[UNDEFINED]].concat()).read()
    }

    /// The member whose name is a value.
    pub(super) fn member_at(&mut self, value: &Value, key: &Value) -> Value {
        match (value, key) {
            (Value::Sheet(file), _) => return Value::Local(*file, Rc::new(key.clone())),
            (_, Value::Text(key, line)) => {
                self.note_theme_read(value, key, *line);
                return self.member(value, key);
            }
            _ => {}
        }
        let key = self.spelt_out(key);
        self.for_each_case(&key, &mut |it, key| match key.constant() {
            Some(key) => it.member(value, &key),
            None => it.for_each_case(value, &mut |it, value| match value {
                Value::Object(object)
                    if object.fields.len() <= MOST_CHOICES
                        && object.loose.is_empty()
                        && object.rest.is_none() =>
                {
                    let tests: Vec<Condition> = object
                        .fields
                        .iter()
                        .map(|field| it.same(key, &Value::Text(field.key.clone(), field.line)))
                        .collect();
                    object.fields.iter().zip(tests).rfold(UNDEFINED, |rest, (field, test)| {
                        Value::choice(test, field.value.read(), rest)
                    })
                }
                Value::Array(items) => it.any_item(items),
                Value::Undefined(_) | Value::Null => UNDEFINED,
                Value::Unknown(_) => it.unknown_result(value, &[]),
                _ => it.unknown_result(&UNDEFINED, std::slice::from_ref(value)),
            }),
        })
    }

    /// A value as an object that can take more fields.
    #[expect(clippy::unused_self, reason = "it reads as the other questions about a value do")]
    pub(super) fn as_object(&self, value: &Value) -> Option<Object> {
        match value {
            Value::Object(object) => Some((**object).clone()),
            Value::Unknown(unknown) => Some(Object {
                rest: Some(unknown.clone()),
                callable: Some(value.clone()),
                ..Object::default()
            }),
            Value::Function(_) | Value::Class(_) | Value::Component(_) => {
                Some(Object { callable: Some(value.clone()), ..Object::default() })
            }
            _ => None,
        }
    }

    pub(super) fn put(&mut self, object: &mut Object, key: &Value, value: Value) {
        match self.spelt_out(key) {
            Value::Text(key, line) => object.put(Field { key, line, value }),
            Value::Choice(choice) if self.step() => {
                let [mut yes, mut no] = [object.clone(), object.clone()];
                self.put(&mut yes, &choice.1, value.clone());
                self.put(&mut no, &choice.2, value);
                *object = self.either_object(&choice.0, &yes, &no);
            }
            key => match key.constant() {
                Some(key) => object.set(&key, value),
                None => object.loose.push((key, value)),
            },
        }
    }

    pub(in crate::render) fn spread(&mut self, target: &mut Object, source: &Value) {
        match source {
            Value::Choice(choice) => match self.decided(&choice.0) {
                Condition::Always => self.spread(target, &choice.1),
                Condition::Never => self.spread(target, &choice.2),
                open @ Condition::Split(_) => {
                    let [mut yes, mut no] = [target.clone(), target.clone()];
                    self.spread(&mut yes, &choice.1);
                    self.spread(&mut no, &choice.2);
                    *target = self.either_object(&open, &yes, &no);
                }
            },
            Value::Object(source)
                if target.fields.is_empty() && target.loose.is_empty() && target.rest.is_none() =>
            {
                *target = Object { callable: target.callable.take(), ..(**source).clone() };
            }
            Value::Object(source) => {
                for at in (0..target.fields.len()).filter(|_| source.is_open()) {
                    let key = target.fields[at].key.clone();
                    if source.own(&key).is_none() {
                        let (is_replaced, new) =
                            (self.has(source, &key), self.kept_field(source, &key));
                        target.fields[at].value =
                            Value::choice(is_replaced, new, target.fields[at].value.clone());
                    }
                }
                for field in &source.fields {
                    let mut field = field.clone();
                    if field.value.presence() != Condition::Always {
                        let old = self.kept_field(target, &field.key);
                        field.value = field.value.map_leaves(&|new| {
                            if let Value::Absent(marks) = new {
                                old.marked(marks)
                            } else {
                                new.clone()
                            }
                        });
                    }
                    target.put(field);
                }
                target.loose.extend_from_slice(&source.loose);
                target.rest = match (target.rest.take(), &source.rest) {
                    (Some(own), Some(other)) if own.id != other.id => Some(
                        self.new_unknown(Origin::None, other.marks.clone().or(own.marks.clone())),
                    ),
                    (own, other) => other.clone().or(own),
                };
            }
            Value::Unknown(unknown) => self.spread(
                target,
                &Object { rest: Some(unknown.clone()), ..Object::default() }.into(),
            ),
            Value::Module(_) | Value::Sheet(_) | Value::Computed(_) => {
                let open = self.open_object();
                self.spread(target, &open.into());
            }
            _ => {}
        }
    }

    pub(in crate::render) fn either_object(
        &mut self,
        condition: &Condition,
        yes: &Object,
        no: &Object,
    ) -> Object {
        let mut either = Object {
            callable: yes.callable.clone(),
            rest: yes.rest.clone().or(no.rest.clone()),
            ..Object::default()
        };
        for field in
            yes.fields.iter().chain(no.fields.iter().filter(|field| yes.own(&field.key).is_none()))
        {
            let value = Value::choice(
                condition.clone(),
                self.kept_field(yes, &field.key),
                self.kept_field(no, &field.key),
            );
            either.fields.push(Field { value, ..field.clone() });
        }
        let shared = yes
            .loose
            .iter()
            .zip(&no.loose)
            .take_while(|(one, other)| one.0.is(&other.0) && one.1.is(&other.1))
            .count();
        either.loose = yes.loose[..shared].to_vec();
        for (side, condition) in [(yes, condition.clone()), (no, condition.not())] {
            either.loose.extend(side.loose[shared..].iter().map(|(key, value)| {
                (key.clone(), Value::choice(condition.clone(), value.clone(), ABSENT))
            }));
        }
        either
    }

    /// What a variable is after a branch. What both sides share is kept once, so that many branches make no large tree.
    pub(super) fn either(&mut self, condition: &Condition, yes: Value, no: Value) -> Value {
        let optional = |condition: &Condition, value: &Value, otherwise| {
            Value::choice(condition.clone(), value.clone(), otherwise)
        };
        match (&yes, &no) {
            _ if yes.is(&no) => yes,
            (Value::Object(one), Value::Object(other))
                if one.callable.is_none()
                    && other.callable.is_none()
                    && one.rest.is_some() == other.rest.is_some() =>
            {
                self.either_object(condition, one, other).into()
            }
            (Value::Array(one), Value::Array(other)) => {
                let shared =
                    one.iter().zip(other.iter()).take_while(|(one, other)| one.is(other)).count();
                if shared < one.len().min(other.len()) {
                    return Value::choice(condition.clone(), yes, no);
                }
                let (longer, condition) = if one.len() > shared {
                    (one, condition.clone())
                } else {
                    (other, condition.not())
                };
                Value::list(
                    longer[..shared]
                        .iter()
                        .cloned()
                        .chain(longer[shared..].iter().map(|it| optional(&condition, it, ABSENT))),
                )
            }
            (Value::Join(parts), _) if parts.len() == 2 && parts[0].is(&no) => {
                Value::Join([no.clone(), optional(condition, &parts[1], Value::text(""))].into())
            }
            _ => Value::choice(condition.clone(), yes, no),
        }
    }

    /// What `entry` makes of each key of an object and its value.
    pub(super) fn entries(&mut self, value: &Value, entry: fn(Value, Value) -> Value) -> Value {
        self.for_each_case(value, &mut |it, value| {
            let Value::Object(object) = value else {
                return it.unknown_result(&UNDEFINED, std::slice::from_ref(value));
            };
            let known = object
                .fields
                .iter()
                .filter(|field| field.value.presence() != Condition::Never)
                .map(|field| {
                    Value::choice(
                        field.value.presence(),
                        entry(Value::Text(field.key.clone(), field.line), field.value.read()),
                        ABSENT,
                    )
                });
            let loose = object.loose.iter().map(|(key, value)| {
                Value::choice(value.presence(), entry(key.clone(), value.read()), ABSENT)
            });
            let others = object
                .rest
                .is_some()
                .then(|| Value::Repeated(Rc::new(entry(it.unknown(), it.unknown()))));
            Value::list(known.chain(loose).chain(others))
        })
    }
}
