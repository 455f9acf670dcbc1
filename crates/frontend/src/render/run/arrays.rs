//! Lists, some of whose items may be missing or repeated.

use std::rc::Rc;

use super::Machine;
use crate::code::tree::Name;
use crate::render::condition::Condition;
use crate::render::value::{ABSENT, UNDEFINED, Value};

/// The items of a longer list are taken as one unknown item that repeats.
const MOST_ITEMS: usize = 200;

/// What is done with an item and its index.
type Visit<'v, 'a> = &'v mut dyn FnMut(&mut Machine<'a>, &Value, &Value) -> Value;

impl<'a> Machine<'a> {
    /// The items that spreading a value gives.
    pub(in crate::render) fn items_of(&mut self, list: &Value) -> Vec<Value> {
        self.flattened(list, &mut |it, case| match case {
            Value::Array(items) => items.to_vec(),
            Value::Undefined(_) | Value::Absent(_) | Value::Null => Vec::new(),
            _ => vec![Value::Repeated(Rc::new(it.unknown_result(case, &[])))],
        })
    }

    /// The items that `split` gives for whichever case a value is.
    pub(super) fn flattened(
        &mut self,
        value: &Value,
        split: &mut dyn FnMut(&mut Self, &Value) -> Vec<Value>,
    ) -> Vec<Value> {
        let Value::Choice(choice) = value else { return split(self, value) };
        match self.decided(&choice.0) {
            Condition::Always => self.flattened(&choice.1, split),
            Condition::Never => self.flattened(&choice.2, split),
            open @ Condition::Split(_) => {
                let (yes, no) =
                    (self.flattened(&choice.1, split), self.flattened(&choice.2, split));
                let item = |side: &[Value], at: usize| side.get(at).cloned().unwrap_or(ABSENT);
                (0..yes.len().max(no.len()))
                    .map(|at| Value::choice(open.clone(), item(&yes, at), item(&no, at)))
                    .collect()
            }
        }
    }

    /// The items of nested lists, to some `depth`.
    pub(in crate::render) fn flat(&mut self, value: &Value, depth: usize) -> Vec<Value> {
        self.flattened(value, &mut |it, case| match case {
            Value::Array(items) if depth > 0 => {
                items.iter().flat_map(|item| it.flat(item, depth - 1)).collect()
            }
            Value::Repeated(item) => it
                .flat(item, depth)
                .into_iter()
                .map(|item| Value::Repeated(Rc::new(item)))
                .collect(),
            Value::Unknown(_) if depth > 0 => vec![Value::Repeated(Rc::new(case.clone()))],
            _ => vec![case.clone()],
        })
    }

    /// What a loop gives, as `v-for` has it: for the items of a list, the numbers up to one, or the fields of an object.
    pub(super) fn each(&mut self, list: &Value, function: &Value) -> Value {
        let items = match list {
            Value::Number(count) if *count <= 200.0 => (1..=MOST_ITEMS)
                .map(Value::count)
                .take_while(|it| matches!(it, Value::Number(it) if it <= count))
                .collect(),
            Value::Object(object) if object.rest.is_none() => {
                let entries = self.entries(list, |key, value| Value::list([value, key]));
                let entries = self.items_of(&entries);
                return Value::list(self.map(&entries, function, &mut |it, entry, at| {
                    let arguments = [it.items_of(entry), vec![at.clone()]].concat();
                    it.call(function, &arguments)
                }));
            }
            _ => self.items_of(list),
        };
        Value::list(self.map(&items, function, &mut |it, item, at| {
            it.call(function, &[item.clone(), at.clone(), list.clone()])
        }))
    }

    /// What `visit`, which calls `function`, gives for each item.
    fn map(&mut self, items: &[Value], function: &Value, visit: Visit<'_, 'a>) -> Vec<Value> {
        if items.len() > MOST_ITEMS {
            let any = Value::Repeated(Rc::new(self.unknown_result(&UNDEFINED, items)));
            return self.map(&[any], function, visit);
        }
        let known = items.iter().take_while(|item| item.is_one_item()).count();
        let visit_item = |(at, item): (usize, &Value)| {
            let index = if at < known { Value::count(at) } else { self.unknown() };
            self.visit_item(item, &index, function, visit)
        };
        items.iter().enumerate().map(visit_item).collect()
    }

    fn visit_item(
        &mut self,
        item: &Value,
        index: &Value,
        function: &Value,
        visit: Visit<'_, 'a>,
    ) -> Value {
        match item {
            _ if item.is_one_item() => visit(self, item, index),
            Value::Repeated(item) => {
                self.repeat(function, |it| it.visit_item(item, index, function, visit))
            }
            Value::Choice(choice) => self.fork(&choice.0, |it, holds| {
                it.visit_item(if holds { &choice.1 } else { &choice.2 }, index, function, visit)
            }),
            _ => ABSENT,
        }
    }

    /// Runs a `function` any number of times. A list that it adds to gets repeated items, and what else it changes is not known.
    fn repeat(&mut self, function: &Value, run: impl FnOnce(&mut Self) -> Value) -> Value {
        let slots = match function {
            Value::Function(closure) => closure
                .function
                .changes
                .iter()
                .filter_map(|name| self.slot(closure.scope, name))
                .collect(),
            _ => Vec::new(),
        };
        let before: Vec<Value> = slots.iter().map(|slot| self.get(*slot)).collect();
        for (slot, old) in
            slots.iter().zip(&before).filter(|(_, old)| !matches!(old, Value::Array(_)))
        {
            let unknown = self.unknown_result(old, std::slice::from_ref(old));
            self.set(*slot, unknown);
        }
        let result = run(self);
        for (slot, old) in slots.into_iter().zip(before) {
            let after = match (old, self.get(slot)) {
                (Value::Array(old), Value::Array(new))
                    if old.len() <= new.len()
                        && old.iter().zip(new.iter()).all(|(old, new)| old.is(new)) =>
                {
                    Value::list(old.iter().cloned().chain(
                        new[old.len()..].iter().map(|it| Value::Repeated(Rc::new(it.clone()))),
                    ))
                }
                (old, new) => self.unknown_result(&UNDEFINED, &[old, new]),
            };
            self.set(slot, after);
        }
        Value::Repeated(Rc::new(result))
    }

    /// The items for which a function is truthy.
    fn filter(&mut self, list: &Value, items: &[Value], function: &Value) -> Vec<Value> {
        let mut kept = self.map(items, function, &mut |it, item, at| {
            let verdict = it.call(function, &[item.clone(), at.clone(), list.clone()]);
            let (truth, marks) = (it.truth(&verdict), it.marks_of(item));
            // The place of a class that was not given stays, as an empty one.
            it.fork(&truth, |it, is_kept| {
                if is_kept {
                    it.settled(item)
                } else if marks.is_some() && !matches!(item, Value::Object(_)) {
                    Value::text("").marked(&marks)
                } else {
                    ABSENT
                }
            })
        });
        kept.retain(|item| item.presence() != Condition::Never);
        kept
    }

    /// Where a list has any item.
    fn has_items(&mut self, items: &[Value]) -> Condition {
        let repeats = |item: &Value| item.leaves().any(|it| matches!(it, Value::Repeated(_)));
        items.iter().fold(Condition::Never, |any, item| {
            any.or(&if repeats(item) {
                item.presence().and(&self.any_condition())
            } else {
                item.presence()
            })
        })
    }

    fn join(&mut self, items: &[Value], separator: &Value) -> Value {
        match (separator.constant().as_deref(), items.iter().all(Value::is_one_item)) {
            (Some(" "), _) => Value::Classes(items.into()),
            (Some(_), true) => Value::Join(
                items.iter().flat_map(|item| [separator.clone(), item.clone()]).skip(1).collect(),
            ),
            _ => self.unknown_result(&UNDEFINED, items),
        }
    }

    /// A method of a list, or of something unknown that may be one.
    pub(super) fn list_method(
        &mut self,
        list: &Value,
        name: &Name,
        arguments: &[Value],
    ) -> Option<Value> {
        let (first, items) = (arguments.first().unwrap_or(&UNDEFINED), self.items_of(list));
        let is_exact = items.iter().all(Value::is_one_item);
        Some(match &**name {
            "map" | "forEach" => self.each(list, first),
            "flatMap" => {
                let nested = self.each(list, first);
                Value::list(self.flat(&nested, 2))
            }
            _ if matches!(list, Value::Unknown(_)) => return None,
            "flat" => {
                Value::list(self.flat(list, if arguments.is_empty() { 2 } else { MOST_ITEMS }))
            }
            "filter" => Value::list(self.filter(list, &items, first)),
            "find" => {
                let kept = self.filter(list, &items, first);
                kept.iter().rfold(UNDEFINED, |later, item| {
                    let found = self.has_items(std::slice::from_ref(item));
                    Value::choice(found, self.one_of(std::slice::from_ref(item)).read(), later)
                })
            }
            "some" | "every" | "includes" => {
                let against = self.map(&items, first, &mut |it, item, at| {
                    let verdict = if &**name == "includes" {
                        it.same(item, first).into()
                    } else {
                        it.call(first, &[item.clone(), at.clone()])
                    };
                    let truth = it.truth(&verdict);
                    Value::choice(
                        if &**name == "every" { truth.not() } else { truth },
                        Value::Null,
                        ABSENT,
                    )
                });
                let any = self.has_items(&against);
                if &**name == "every" { any.not() } else { any }.into()
            }
            "reduce"
                if items.len() <= MOST_ITEMS
                    && arguments.len() == 2
                    && items
                        .iter()
                        .flat_map(Value::leaves)
                        .all(|it| !matches!(it, Value::Repeated(_))) =>
            {
                items.iter().enumerate().fold(arguments[1].clone(), |total, (at, item)| {
                    let index = if is_exact { Value::count(at) } else { self.unknown() };
                    let next = self.fork(&item.presence(), |it, is_there| {
                        if is_there {
                            it.call(first, &[total.clone(), item.read(), index.clone()])
                        } else {
                            total.clone()
                        }
                    });
                    if let Value::Choice(choice) = &next {
                        self.either(&choice.0, choice.1.clone(), choice.2.clone())
                    } else {
                        next
                    }
                })
            }
            "join" => {
                self.join(&items, &arguments.first().cloned().unwrap_or_else(|| Value::text(",")))
            }
            "concat" => Value::list(
                items.into_iter().chain(arguments.iter().flat_map(|more| self.flat(more, 1))),
            ),
            "slice"
                if let Some(range) =
                    super::strings::range(arguments, items.len()).filter(|_| is_exact) =>
            {
                Value::Array(items[range].into())
            }
            "slice" | "sort" | "toReversed" | "toSorted" => {
                Value::list([Value::Repeated(Rc::new(self.one_of(&items)))])
            }
            "indexOf" if is_exact => {
                items.iter().enumerate().rfold(Value::Number(-1.0), |later, (at, item)| {
                    Value::choice(self.same(item, first), Value::count(at), later)
                })
            }
            "at" => self.any_item(&items),
            _ => return None,
        })
    }
}
