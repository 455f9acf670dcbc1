//! Nested CSS, each part of which holds under a condition.

use crate::render::condition::Condition;
use crate::render::value::Line;

#[derive(Clone)]
pub(super) struct Item {
    pub(super) kind: Kind,
    pub(super) line: Line,
    pub(super) when: Condition,
}

#[derive(Clone)]
pub(super) enum Kind {
    /// A property and its values. The first always holds, and each later one replaces it at times.
    Declaration(String, Vec<Alternative>),
    /// A selector or an at-rule, and what is inside it.
    Block(String, Vec<Item>),
    /// An at-rule with no block.
    Statement(String),
    /// Any declarations.
    Unknown,
}

#[derive(Clone)]
pub(super) struct Alternative {
    pub(super) value: String,
    pub(super) line: Line,
    pub(super) when: Condition,
}

impl Item {
    pub(super) fn new(kind: Kind, line: Line) -> Self {
        Self { kind, line, when: Condition::Always }
    }

    pub(super) fn head(&self) -> Option<&str> {
        if let Kind::Block(head, _) = &self.kind { Some(head) } else { None }
    }

    pub(super) fn under(&self, condition: &Condition) -> Self {
        Self { when: self.when.and(condition), ..self.clone() }
    }

    /// Whether one item can stand for both.
    fn pairs_with(&self, other: &Self) -> bool {
        let is_important = |values: &[Alternative]| values[0].value.contains('!');
        self.when == other.when
            && match (&self.kind, &other.kind) {
                (Kind::Declaration(one, ones), Kind::Declaration(other, others)) => {
                    one == other && is_important(ones) == is_important(others)
                }
                (Kind::Block(one, _), Kind::Block(other, _)) => one == other,
                _ => false,
            }
    }

    /// This item, but `other` where a `condition` holds.
    fn or(&self, condition: &Condition, other: &Self) -> Self {
        let is_same = |one: &Alternative, other: &Alternative| {
            (&one.value, &one.when) == (&other.value, &other.when)
        };
        let kind = match (&self.kind, &other.kind) {
            (Kind::Block(head, own), Kind::Block(_, others)) => {
                Kind::Block(head.clone(), either(condition, others, own))
            }
            (Kind::Declaration(property, own), Kind::Declaration(_, others))
                if own.len() != others.len()
                    || !own.iter().zip(others).all(|(one, other)| is_same(one, other)) =>
            {
                let later = others
                    .iter()
                    .map(|it| Alternative { when: it.when.and(condition), ..it.clone() });
                Kind::Declaration(property.clone(), own.iter().cloned().chain(later).collect())
            }
            (kind, _) => kind.clone(),
        };
        Self { kind, line: self.line, when: self.when.clone() }
    }
}

/// The items `yes` where a condition holds, and `no` elsewhere. What both set is always set.
pub(super) fn either(condition: &Condition, yes: &[Item], no: &[Item]) -> Vec<Item> {
    if condition.stands() {
        return either(&condition.not(), no, yes);
    }
    let start = no.iter().zip(yes).take_while(|(one, other)| one.pairs_with(other)).count();
    let ends = no[start..].iter().rev().zip(yes[start..].iter().rev());
    let end = ends.take_while(|(one, other)| one.pairs_with(other)).count();
    let paired = |own: &[Item], others: &[Item]| -> Vec<Item> {
        own.iter().zip(others).map(|(one, other)| one.or(condition, other)).collect()
    };
    let mut items = paired(&no[..start], &yes[..start]);
    items.extend(no[start..no.len() - end].iter().map(|it| it.under(&condition.not())));
    items.extend(yes[start..yes.len() - end].iter().map(|it| it.under(condition)));
    items.extend(paired(&no[no.len() - end..], &yes[yes.len() - end..]));
    items
}
