//! The values of a program of which only a part is known.

use std::cell::{Cell, OnceCell};
use std::rc::Rc;
use std::sync::Arc;

use super::condition::Condition;
use super::styles::Styled;
use crate::code::tree::{Field as WrittenField, Function, Name, Position};

pub(super) type FileId = usize;
pub(super) type ScopeId = usize;
/// One rendering of a component's use.
pub(super) type UseId = usize;
/// The uses whose class a value is, or would be if they gave one.
pub(super) type Marks = Option<Rc<[UseId]>>;

/// Where a string is written. Line 0 is nowhere.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Line {
    pub(super) file: u32,
    pub(super) number: u32,
}

/// Where a tag starts.
pub(super) type TagSite = (FileId, Position);

#[derive(Clone)]
pub(super) enum Value {
    Undefined(Marks),
    /// A field or an item that is not there.
    Absent(Marks),
    Null,
    Bool(bool),
    Number(f64),
    Text(Name, Line),
    /// Values that are written one after another.
    Join(Rc<[Value]>),
    /// The classes in some values, as `clsx` finds them.
    Classes(Rc<[Value]>),
    /// Classes after `tailwind-merge`, and whether the project gives that rules of its own.
    Merged(Rc<Value>, bool),
    /// A class of a CSS Module, by its name.
    Local(FileId, Rc<Value>),
    /// A class that a library generates for some styles.
    Styled(Rc<Styled>),
    Unknown(Rc<Unknown>),
    /// One value where a condition holds, and another elsewhere.
    Choice(Rc<(Condition, Value, Value)>),
    Array(Rc<[Value]>),
    /// Any number of items like this one.
    Repeated(Rc<Value>),
    Object(Rc<Object>),
    Function(Rc<Closure>),
    /// A function of ours, by its name.
    Builtin(&'static str),
    Class(Rc<(Arc<[WrittenField]>, ScopeId)>),
    /// A function that is called whenever its `value` is read.
    Computed(Rc<Value>),
    Element(Rc<Element>),
    /// What passes a value down to the components inside it.
    Context(usize),
    /// The exports of a script.
    Module(FileId),
    /// The classes of a CSS Module.
    Sheet(FileId),
    /// A component that is a file.
    Component(FileId),
}

pub(super) struct Unknown {
    pub(super) id: usize,
    pub(super) origin: Origin,
    /// What the source calls it.
    pub(super) name: OnceCell<Name>,
    pub(super) marks: Marks,
}

pub(super) enum Origin {
    None,
    /// A name that nothing declares.
    Global,
    /// The props that a question leaves open. They add no attribute.
    OpenProps,
    /// An export of a package: the file that imports it, the specifier and the name.
    Import(FileId, Name, Name),
    Member(Rc<Unknown>, Name),
    Result(Rc<Unknown>),
    /// The element of the page that this selector finds.
    Found(Value),
    /// A component's state, which starts as this.
    State(Value),
}

#[derive(Clone, Default)]
pub(super) struct Object {
    /// A later one hides an earlier one of its name.
    pub(super) fields: Vec<Field>,
    /// The keys that are no known string, with their values.
    pub(super) loose: Vec<(Value, Value)>,
    /// What has all its other fields.
    pub(super) rest: Option<Rc<Unknown>>,
    /// The function or the component that has these fields.
    pub(super) callable: Option<Value>,
}

#[derive(Clone)]
pub(super) struct Field {
    pub(super) key: Name,
    pub(super) line: Line,
    pub(super) value: Value,
}

pub(super) struct Closure {
    pub(super) function: Arc<Function>,
    pub(super) scope: ScopeId,
    pub(super) owner: Option<Rc<Owner>>,
}

#[derive(Clone)]
pub(super) struct Element {
    pub(super) kind: Value,
    pub(super) props: Rc<Object>,
    /// Its name and its place, if it is a tag.
    pub(super) tag: Option<(Name, TagSite)>,
    pub(super) owner: Option<Rc<Owner>>,
    /// Its copies share this.
    pub(super) is_rendered: Rc<Cell<bool>>,
}

/// The component that was running when something was made.
pub(super) struct Owner {
    /// The address of its code.
    pub(super) code: usize,
    pub(super) is_installed: bool,
    /// How many open conditions it is rendered under.
    pub(super) branches: usize,
    pub(super) trail: Option<Arc<Trail>>,
    pub(super) parent: Option<Rc<Owner>>,
}

/// The uses in the project's own files that lead to a component, nearest first.
#[derive(Debug)]
pub(super) struct Trail {
    pub(super) site: TagSite,
    pub(super) outer: Option<Arc<Trail>>,
}

/// Marks a value that may hold a class which a library generates. It is no use's.
pub(super) const STYLED: UseId = UseId::MAX;

pub(super) const UNDEFINED: Value = Value::Undefined(None);
pub(super) const ABSENT: Value = Value::Absent(None);

impl Line {
    pub(super) fn new(file: FileId, number: u32) -> Self {
        Self { file: u32::try_from(file).unwrap_or_default(), number }
    }
}

impl From<Object> for Value {
    fn from(object: Object) -> Self {
        Self::Object(Rc::new(object))
    }
}

impl From<Condition> for Value {
    fn from(condition: Condition) -> Self {
        Self::choice(condition, Self::Bool(true), Self::Bool(false))
    }
}

impl Value {
    pub(super) fn text(text: &str) -> Self {
        Self::Text(text.into(), Line::default())
    }

    pub(super) fn count(count: usize) -> Self {
        Self::Number(u32::try_from(count).map_or(f64::INFINITY, f64::from))
    }

    pub(super) fn list(items: impl IntoIterator<Item = Self>) -> Self {
        Self::Array(items.into_iter().collect())
    }

    pub(super) fn choice(condition: Condition, yes: Self, no: Self) -> Self {
        match condition {
            Condition::Always => yes,
            Condition::Never => no,
            Condition::Split(_) if yes.is(&no) => yes,
            Condition::Split(_) => Self::Choice(Rc::new((condition, yes, no))),
        }
    }

    /// Whether it is known to be the very same value.
    pub(super) fn is(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Undefined(one), Self::Undefined(other))
            | (Self::Absent(one), Self::Absent(other)) => one == other,
            (Self::Null, Self::Null) => true,
            (Self::Bool(one), Self::Bool(other)) => one == other,
            (Self::Number(one), Self::Number(other)) => one.total_cmp(other).is_eq(),
            (Self::Text(one, _), Self::Text(other, _)) => one == other,
            (Self::Join(one), Self::Join(other))
            | (Self::Classes(one), Self::Classes(other))
            | (Self::Array(one), Self::Array(other)) => Rc::ptr_eq(one, other),
            (Self::Merged(one, _), Self::Merged(other, _))
            | (Self::Local(_, one), Self::Local(_, other))
            | (Self::Repeated(one), Self::Repeated(other))
            | (Self::Computed(one), Self::Computed(other)) => Rc::ptr_eq(one, other),
            (Self::Unknown(one), Self::Unknown(other)) => one.id == other.id,
            (Self::Choice(one), Self::Choice(other)) => Rc::ptr_eq(one, other),
            (Self::Object(one), Self::Object(other)) => Rc::ptr_eq(one, other),
            (Self::Function(one), Self::Function(other)) => Rc::ptr_eq(one, other),
            (Self::Styled(one), Self::Styled(other)) => Rc::ptr_eq(one, other),
            (Self::Builtin(one), Self::Builtin(other)) => one == other,
            (Self::Class(one), Self::Class(other)) => Rc::ptr_eq(one, other),
            (Self::Element(one), Self::Element(other)) => Rc::ptr_eq(one, other),
            (Self::Context(one), Self::Context(other))
            | (Self::Module(one), Self::Module(other))
            | (Self::Sheet(one), Self::Sheet(other))
            | (Self::Component(one), Self::Component(other)) => one == other,
            _ => false,
        }
    }

    /// Whether it renders nothing.
    pub(super) fn is_nothing(&self) -> bool {
        matches!(self, Self::Undefined(_) | Self::Absent(_) | Self::Null | Self::Bool(_))
    }

    pub(super) fn is_text(&self) -> bool {
        matches!(
            self,
            Self::Text(..) | Self::Join(_) | Self::Classes(_) | Self::Merged(..) | Self::Local(..)
        )
    }

    /// The string that it always is.
    pub(super) fn constant(&self) -> Option<Name> {
        match self {
            Self::Text(text, _) => Some(text.clone()),
            Self::Number(number) => Some(number.to_string().into()),
            Self::Bool(holds) => Some(holds.to_string().into()),
            Self::Null => Some("null".into()),
            Self::Undefined(_) | Self::Absent(_) => Some("undefined".into()),
            Self::Join(parts) => {
                Some(parts.iter().map(Self::constant).collect::<Option<Vec<_>>>()?.concat().into())
            }
            Self::Classes(parts) => {
                let words = parts
                    .iter()
                    .filter(|it| !matches!(it, Self::Undefined(_) | Self::Null | Self::Bool(_)));
                Some(words.map(Self::constant).collect::<Option<Vec<_>>>()?.join(" ").into())
            }
            _ => None,
        }
    }

    /// The condition under which a field or an item is there.
    pub(super) fn presence(&self) -> Condition {
        match self {
            Self::Absent(_) => Condition::Never,
            Self::Choice(choice) => choice.0.choose(&choice.1.presence(), &choice.2.presence()),
            _ => Condition::Always,
        }
    }

    /// Whether it is exactly one item of a list.
    pub(super) fn is_one_item(&self) -> bool {
        self.leaves().all(|it| !matches!(it, Self::Absent(_) | Self::Repeated(_)))
    }

    /// Each value that it may be.
    pub(super) fn leaves(&self) -> impl Iterator<Item = &Self> {
        let (mut next, mut waiting) = (Some(self), Vec::new());
        std::iter::from_fn(move || {
            let mut value = next.take().or_else(|| waiting.pop())?;
            while let Self::Choice(choice) = value {
                waiting.push(&choice.2);
                value = &choice.1;
            }
            Some(value)
        })
    }

    pub(super) fn map_leaves(&self, change: &impl Fn(&Self) -> Self) -> Self {
        match self {
            Self::Choice(choice) => Self::choice(
                choice.0.clone(),
                choice.1.map_leaves(change),
                choice.2.map_leaves(change),
            ),
            leaf => change(leaf),
        }
    }

    /// The value that reading a field or an item gives.
    pub(super) fn read(&self) -> Self {
        if self.presence() == Condition::Always {
            return self.clone();
        }
        self.map_leaves(&|leaf| {
            if let Self::Absent(marks) = leaf {
                Self::Undefined(marks.clone())
            } else {
                leaf.clone()
            }
        })
    }

    /// The same value, as the class of some uses too.
    pub(super) fn marked(&self, marks: &Marks) -> Self {
        let Some(marks) = marks else { return self.clone() };
        let with = |own: &Marks| {
            Some(own.iter().flat_map(|it| it.iter()).chain(marks.iter()).copied().collect())
        };
        self.map_leaves(&|leaf| match leaf {
            Self::Undefined(own) => Self::Undefined(with(own)),
            Self::Absent(own) => Self::Absent(with(own)),
            _ if leaf.is_text()
                || matches!(
                    leaf,
                    Self::Unknown(_) | Self::Array(_) | Self::Object(_) | Self::Bool(false)
                ) =>
            {
                Self::Classes([leaf.clone(), Self::Undefined(with(&None))].into())
            }
            _ => leaf.clone(),
        })
    }

    /// Adds the uses whose class it holds.
    pub(super) fn add_marks_to(&self, found: &mut Vec<UseId>) {
        for leaf in self.leaves() {
            match leaf {
                Self::Undefined(marks) | Self::Absent(marks) => {
                    found.extend(marks.iter().flat_map(|it| it.iter()));
                }
                Self::Unknown(unknown) => {
                    found.extend(unknown.marks.iter().flat_map(|it| it.iter()));
                }
                Self::Join(parts) | Self::Classes(parts) | Self::Array(parts) => {
                    parts.iter().for_each(|part| part.add_marks_to(found));
                }
                Self::Merged(inner, _) => inner.add_marks_to(found),
                Self::Styled(_) => found.push(STYLED),
                Self::Object(object) => ["class", "className"]
                    .iter()
                    .filter_map(|key| object.own(key))
                    .for_each(|it| it.add_marks_to(found)),
                _ => {}
            }
        }
    }
}

impl Object {
    pub(super) fn of<'k>(fields: impl IntoIterator<Item = (&'k str, Value)>) -> Self {
        let fields = fields.into_iter().map(|(key, value)| Field {
            key: key.into(),
            line: Line::default(),
            value,
        });
        Self { fields: fields.collect(), ..Self::default() }
    }

    pub(super) fn own(&self, key: &str) -> Option<&Value> {
        self.fields.iter().rfind(|field| *field.key == *key).map(|field| &field.value)
    }

    pub(super) fn put(&mut self, field: Field) {
        match self.fields.iter_mut().rfind(|own| own.key == field.key) {
            Some(own) => *own = field,
            None => self.fields.push(field),
        }
    }

    pub(super) fn set(&mut self, key: &str, value: Value) {
        self.put(Field { key: key.into(), line: Line::default(), value });
    }

    pub(super) fn remove(&mut self, key: &str) {
        self.fields.retain(|field| *field.key != *key);
        if self.rest.is_some() {
            self.set(key, ABSENT);
        }
    }

    /// Whether it may have fields that are not known.
    pub(super) fn is_open(&self) -> bool {
        !self.loose.is_empty()
            || self.rest.as_ref().is_some_and(|rest| !matches!(rest.origin, Origin::OpenProps))
    }
}

impl Unknown {
    /// It and what it comes from, nearest first.
    pub(super) fn lineage(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |it| match &it.origin {
            Origin::Member(parent, _) | Origin::Result(parent) => Some(parent),
            _ => None,
        })
    }

    /// The specifier of the package that it comes from.
    pub(super) fn specifier(&self) -> Option<&Name> {
        self.lineage().find_map(|it| {
            if let Origin::Import(_, specifier, _) = &it.origin { Some(specifier) } else { None }
        })
    }

    /// Whether it is an export of a package, or a member of one.
    pub(super) fn is_export(&self) -> bool {
        self.lineage().all(|it| matches!(it.origin, Origin::Import(..) | Origin::Member(..)))
    }

    /// Whether it is the class or the style of props that are left open, which have neither.
    pub(super) fn is_open_styling(&self) -> bool {
        matches!(&self.origin, Origin::Member(parent, key) if matches!(parent.origin, Origin::OpenProps) && matches!(&**key, "class" | "className" | "style"))
    }

    pub(super) fn key(&self) -> Option<&str> {
        if let Origin::Member(_, key) = &self.origin { Some(key) } else { None }
    }

    /// Words for it, which may be none.
    pub(super) fn label(&self) -> String {
        let after = |parent: &Self, end: &str| {
            Some(parent.label()).filter(|it| !it.is_empty()).map(|start| start + end)
        };
        match (self.name.get(), &self.origin) {
            (Some(name), _) => name.to_string(),
            (None, Origin::Member(parent, key)) => {
                after(parent, &format!(".{key}")).unwrap_or_else(|| key.to_string())
            }
            (None, Origin::Result(parent)) => after(parent, "()").unwrap_or_default(),
            (None, _) => String::new(),
        }
    }
}
