//! The values that are not known, and the tests on them.

use std::cell::OnceCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Machine;
use crate::code::tree::Name;
use crate::render::condition::{Condition, Test};
use crate::render::value::{ABSENT, Marks, Origin, Unknown, Value};

/// What a test asks of a value.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Relation {
    IsTruthy,
    /// It is not `undefined`.
    IsGiven,
    /// It is neither that nor `null`.
    IsSet,
    Equals(Name),
    /// With the operator and the other operand.
    Compares(Name),
    Has(Name),
}

#[derive(Default)]
pub(super) struct Unknowns {
    count: usize,
    /// The same member of the same value is the same value.
    members: FxHashMap<(usize, Name), Rc<Unknown>>,
    tests: Vec<Option<(Rc<Unknown>, Relation)>>,
    asked: FxHashMap<(usize, Relation), Condition>,
}

impl Unknowns {
    pub(super) fn test_count(&self) -> usize {
        self.tests.len()
    }

    fn add_test(&mut self, meaning: Option<(Rc<Unknown>, Relation)>) -> Condition {
        self.tests.push(meaning);
        Condition::of(Test::try_from(self.tests.len() - 1).unwrap_or_default())
    }
}

impl Machine<'_> {
    pub(in crate::render) fn new_unknown(&mut self, origin: Origin, marks: Marks) -> Rc<Unknown> {
        self.unknowns.count += 1;
        Rc::new(Unknown { id: self.unknowns.count, origin, name: OnceCell::new(), marks })
    }

    pub(in crate::render) fn unknown(&mut self) -> Value {
        self.new_unknown(Origin::None, None).into()
    }

    pub(in crate::render) fn named_unknown(&mut self, name: &Name, origin: Origin) -> Value {
        let unknown = self.new_unknown(origin, None);
        if !name.is_empty() {
            unknown.name.get_or_init(|| name.clone());
        }
        unknown.into()
    }

    /// What something that is not followed makes of some values, which it may also render.
    pub(super) fn unknown_result(&mut self, callee: &Value, arguments: &[Value]) -> Value {
        let mut marks = Vec::new();
        callee.add_marks_to(&mut marks);
        for argument in arguments {
            argument.add_marks_to(&mut marks);
            self.escape(argument);
        }
        let origin = if let Value::Unknown(callee) = callee {
            Origin::Result(callee.clone())
        } else {
            Origin::None
        };
        self.new_unknown(origin, (!marks.is_empty()).then(|| marks.into())).into()
    }

    pub(super) fn unknown_member(&mut self, parent: &Rc<Unknown>, key: &Name) -> Value {
        if let Origin::Import(_, specifier, name) = &parent.origin
            && matches!(&**name, "default" | "*")
            && let Some(modelled) = self.modelled_export(specifier, key)
        {
            return modelled;
        }
        if let Some(known) = self.unknowns.members.get(&(parent.id, key.clone())) {
            return known.clone().into();
        }
        let member =
            self.new_unknown(Origin::Member(parent.clone(), key.clone()), parent.marks.clone());
        self.unknowns.members.insert((parent.id, key.clone()), member.clone());
        member.into()
    }

    /// A condition that has nothing to do with any other.
    pub(in crate::render) fn any_condition(&mut self) -> Condition {
        self.unknowns.add_test(None)
    }

    pub(super) fn test(&mut self, unknown: &Rc<Unknown>, relation: Relation) -> Condition {
        let key = (unknown.id, relation);
        if let Some(known) = self.unknowns.asked.get(&key) {
            return known.clone();
        }
        let condition = self.unknowns.add_test(Some((unknown.clone(), key.1.clone())));
        self.unknowns.asked.insert(key, condition.clone());
        condition
    }

    /// Words for a test, where the source has some.
    pub(in crate::render) fn words_for(&self, test: Test) -> Option<String> {
        let (unknown, relation) = self.unknowns.tests.get(test as usize)?.as_ref()?;
        let label = Some(unknown.label()).filter(|it| !it.is_empty())?;
        Some(match relation {
            Relation::IsTruthy | Relation::IsGiven | Relation::IsSet => label,
            Relation::Equals(other) => format!("{label} === {other}"),
            Relation::Compares(rest) => format!("{label} {rest}"),
            Relation::Has(key) => format!("{label}.{key}"),
        })
    }

    /// Any one of some items.
    pub(in crate::render) fn one_of(&mut self, items: &[Value]) -> Value {
        match items {
            [] => ABSENT,
            [only] => only.map_leaves(&|leaf| {
                if let Value::Repeated(item) = leaf { (**item).clone() } else { leaf.clone() }
            }),
            _ => {
                let (condition, (first, second)) =
                    (self.any_condition(), items.split_at(items.len() / 2));
                Value::choice(condition, self.one_of(second), self.one_of(first))
            }
        }
    }
}
