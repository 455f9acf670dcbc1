//! Scripts and templates in one small language, which keeps only what decides the elements of a page.

use std::sync::Arc;

pub(crate) type Name = Arc<str>;

#[derive(Debug, Clone)]
pub(crate) enum Expr {
    /// Something that is not followed, with the words to call it by.
    Unknown(Name),
    Undefined,
    Null,
    Bool(bool),
    Number(f64),
    /// A string, and its line.
    Text(Name, u32),
    /// Strings put together.
    Join(Vec<Expr>),
    Name(Name),
    Array(Vec<Item>),
    Object(Vec<Field>),
    Member(Box<Expr>, Box<Expr>),
    Call(Box<Expr>, Vec<Item>),
    Not(Box<Expr>),
    TypeOf(Box<Expr>),
    Binary(Operator, Box<[Expr; 2]>),
    Logical(Logic, Box<[Expr; 2]>),
    /// A test, and the value for each of its outcomes.
    If(Box<[Expr; 3]>),
    Function(Arc<Function>),
    /// A class, by its methods and fields.
    Class(Arc<[Field]>),
    Change(Box<Change>),
    Sequence(Vec<Expr>),
    /// `import()`.
    Import(Name),
    Tag(Arc<Tag>),
    /// What a function gives for each item of a list or each entry of an object.
    Each(Box<Expr>, Arc<Function>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Same,
    Equal,
    Less,
    Greater,
    In,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Logic {
    And,
    Or,
    Otherwise,
}

#[derive(Debug, Clone)]
pub(crate) enum Item {
    One(Expr),
    Spread(Expr),
}

#[derive(Debug, Clone)]
pub(crate) enum Field {
    Keyed(Expr, Expr),
    Spread(Expr),
}

/// An assignment to a variable, or to a part of one.
#[derive(Debug, Clone)]
pub(crate) struct Change {
    pub(crate) variable: Name,
    pub(crate) kind: ChangeKind,
    pub(crate) value: Expr,
}

#[derive(Debug, Clone)]
pub(crate) enum ChangeKind {
    Whole,
    Key(Expr),
    Delete(Expr),
    Push,
}

#[derive(Debug, Clone)]
pub(crate) enum Pattern {
    Name(Name),
    /// Each key with its pattern, and the name for the rest.
    Object(Vec<(Expr, Pattern)>, Option<Name>),
    Array(Vec<Option<Pattern>>, Option<Name>),
    WithDefault(Box<Pattern>, Expr),
}

#[derive(Debug, Clone)]
pub(crate) enum Statement {
    Declare(Pattern, Expr),
    Do(Expr),
    Return(Expr),
    Throw,
    /// `break` or `continue`.
    Leave,
    If(Expr, Vec<Statement>, Vec<Statement>),
    Block(Vec<Statement>),
    /// A block that `break` leaves.
    Switch(Vec<Statement>),
}

#[derive(Debug, Default)]
pub(crate) struct Function {
    pub(crate) parameters: Vec<Pattern>,
    pub(crate) rest: Option<Name>,
    pub(crate) body: Vec<Statement>,
    /// Its variables that something changes at a time that is not known, such as an event's handler.
    pub(crate) volatile: Vec<Name>,
    /// The variables around it that it changes.
    pub(crate) changes: Vec<Name>,
    /// The variables that it gives new values, and does not only change a part of.
    pub(crate) reassigns: Vec<Name>,
    /// Whether it, or a function in it, has a tag.
    pub(crate) has_tags: bool,
    /// The lines that it spans.
    pub(crate) lines: (u32, u32),
}

/// A line and a column, both from 1.
pub(crate) type Position = (u32, u32);

/// An element, or the use of a component.
#[derive(Debug)]
pub(crate) struct Tag {
    /// As it is written.
    pub(crate) name: Name,
    /// A string for an element.
    pub(crate) kind: Expr,
    /// Its children are among them, as `children` or `$slots`.
    pub(crate) props: Vec<Field>,
    pub(crate) start: Position,
}

impl Expr {
    pub(crate) fn text(text: &str) -> Self {
        Self::Text(text.into(), 0)
    }

    pub(crate) fn name(name: &str) -> Self {
        Self::Name(name.into())
    }

    pub(crate) fn unknown() -> Self {
        Self::Unknown(Name::default())
    }

    pub(crate) fn member(self, key: &str) -> Self {
        Self::Member(Box::new(self), Box::new(Self::text(key)))
    }

    pub(crate) fn call(self, arguments: impl IntoIterator<Item = Self>) -> Self {
        Self::Call(Box::new(self), arguments.into_iter().map(Item::One).collect())
    }

    pub(crate) fn list(items: impl IntoIterator<Item = Self>) -> Self {
        Self::Array(items.into_iter().map(Item::One).collect())
    }

    pub(crate) fn choose(self, yes: Self, no: Self) -> Self {
        Self::If(Box::new([self, yes, no]))
    }
}

impl Field {
    pub(crate) fn named(key: &str, value: Expr) -> Self {
        Self::Keyed(Expr::text(key), value)
    }

    /// Its value, if it has this key.
    pub(crate) fn value_for(&self, key: &str) -> Option<&Expr> {
        match self {
            Self::Keyed(Expr::Text(own, _), value) if **own == *key => Some(value),
            _ => None,
        }
    }
}

impl Pattern {
    pub(crate) fn each_name(&self, visit: &mut impl FnMut(&Name)) {
        match self {
            Self::Name(name) => visit(name),
            Self::Object(fields, rest) => {
                for (_, pattern) in fields {
                    pattern.each_name(visit);
                }
                rest.iter().for_each(visit);
            }
            Self::Array(items, rest) => {
                items.iter().flatten().for_each(|pattern| pattern.each_name(visit));
                rest.iter().for_each(visit);
            }
            Self::WithDefault(pattern, _) => pattern.each_name(visit),
        }
    }
}
