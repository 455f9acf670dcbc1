//! Evaluating the templates, objects and functions that a library is given as styles.

use super::items::{Item, Kind, either};
use super::parse::{Piece, declaration, parse, spelt};
use crate::render::condition::Condition;
use crate::render::page::{dashed, with_unit};
use crate::render::run::Machine;
use crate::render::value::{Line, Object, Value};

/// What some styles are read with.
#[derive(Clone, Copy)]
struct Reading<'v> {
    /// What their functions are given.
    props: &'v Value,
    /// Whether each item of a list ends its last declaration, as in Emotion.
    ends_items: bool,
}

impl Machine<'_> {
    pub(super) fn items_in(
        &mut self,
        styles: &Value,
        props: &Value,
        ends_items: bool,
    ) -> Vec<Item> {
        self.read_items(styles, Reading { props, ends_items }, Line::default())
    }

    fn read_items(&mut self, styles: &Value, reading: Reading<'_>, line: Line) -> Vec<Item> {
        parse(&self.pieces(styles, reading), line)
    }

    /// What `read` gives on each side of a condition that is still open, or else on its only side.
    fn sides<T>(
        &mut self,
        (condition, yes, no): &(Condition, Value, Value),
        mut read: impl FnMut(&mut Self, &Value) -> Vec<T>,
        join: impl FnOnce(Condition, Vec<T>, Vec<T>) -> Vec<T>,
    ) -> Vec<T> {
        match self.decided(condition) {
            Condition::Always => read(self, yes),
            Condition::Never => read(self, no),
            open @ Condition::Split(_) => {
                let yes = self.assuming(&open, |it| read(it, yes));
                let no = self.assuming(&open.not(), |it| read(it, no));
                join(open, yes, no)
            }
        }
    }

    fn pieces(&mut self, value: &Value, reading: Reading<'_>) -> Vec<Piece> {
        match value {
            _ if !self.step() => vec![Piece::Hole],
            _ if value.is_nothing() => vec![Piece::Gap],
            Value::Text(text, line) => vec![Piece::Text(text.clone(), *line)],
            Value::Number(number) => vec![Piece::Text(number.to_string().into(), Line::default())],
            Value::Choice(choice) => self.sides(
                choice,
                |it, side| it.pieces(side, reading),
                |open, yes, no| vec![Piece::Choice(open, yes, no)],
            ),
            Value::Join(parts) => {
                parts.iter().flat_map(|part| self.pieces(part, reading)).collect()
            }
            // This is what `join(" ")` gives.
            Value::Classes(parts) => parts
                .iter()
                .flat_map(|part| [vec![Piece::text(" ")], self.pieces(part, reading)].concat())
                .collect(),
            Value::Array(items) => {
                let end = Vec::from_iter(reading.ends_items.then(|| Piece::text(";")));
                items
                    .iter()
                    .flat_map(|item| [self.pieces(item, reading), end.clone()].concat())
                    .collect()
            }
            Value::Repeated(item) => {
                vec![Piece::Choice(self.any_condition(), self.pieces(item, reading), Vec::new())]
            }
            Value::Object(object)
                if let Some(selector) =
                    object.own("selector").filter(|_| object.callable.is_some()) =>
            {
                self.pieces(selector, reading)
            }
            // This is what Emotion's compiler makes of a template.
            Value::Object(object)
                if let Some(styles) =
                    object.own("styles").filter(|_| object.own("name").is_some()) =>
            {
                [self.pieces(styles, reading), vec![Piece::text(";")]].concat()
            }
            Value::Object(object) if object.callable.is_none() => {
                vec![Piece::Items(self.object_items(object, reading))]
            }
            Value::Function(_) | Value::Object(_) => {
                let result = self.call(value, std::slice::from_ref(reading.props));
                self.deeper(|it| it.pieces(&result, reading)).unwrap_or_else(|| vec![Piece::Hole])
            }
            Value::Unknown(unknown)
                if unknown.is_export()
                    && let Some(found) =
                        self.in_package(unknown).filter(|it| !matches!(it, Value::Unknown(_))) =>
            {
                self.pieces(&found, reading)
            }
            _ => vec![Piece::Hole],
        }
    }

    fn object_items(&mut self, object: &Object, reading: Reading<'_>) -> Vec<Item> {
        let mut items = Vec::new();
        for (at, field) in object.fields.iter().enumerate() {
            if &*field.key != "label"
                && object.fields[at + 1..].iter().all(|later| later.key != field.key)
            {
                items.extend(self.entry(&field.key, field.line, &field.value, reading));
            }
        }
        for (key, value) in &object.loose {
            let key = self.pieces(key, reading);
            items.extend(spelt(&key, Line::default(), &mut |key, line, _| {
                self.entry(key, line, value, reading)
            }));
        }
        let is_open = object.rest.as_ref().is_some_and(|rest| !rest.is_open_styling());
        items.extend(is_open.then(|| {
            Item::new(Kind::Unknown, object.fields.first().map(|it| it.line).unwrap_or_default())
        }));
        items
    }

    /// What one field of an object says.
    fn entry(&mut self, key: &str, line: Line, value: &Value, reading: Reading<'_>) -> Vec<Item> {
        let is_property = key
            .chars()
            .all(|it| it.is_alphanumeric() || "-_".contains(it) || it == crate::render::page::HOLE);
        let is_plain = |it: &Value| {
            it.leaves().all(|it| it.is_text() || it.is_nothing() || matches!(it, Value::Number(_)))
        };
        match value {
            _ if value.is_nothing() => Vec::new(),
            Value::Choice(choice) => self.sides(
                choice,
                |it, side| it.entry(key, line, side, reading),
                |open, yes, no| either(&open, &yes, &no),
            ),
            Value::Function(_) => {
                let result = self.call(value, std::slice::from_ref(reading.props));
                self.deeper(|it| it.entry(key, line, &result, reading)).unwrap_or_default()
            }
            // Each is a fallback for the next.
            Value::Array(values) if is_property && values.iter().all(is_plain) => {
                values.iter().flat_map(|it| self.entry(key, line, it, reading)).collect()
            }
            _ if !is_property || matches!(value, Value::Object(_) | Value::Array(_)) => {
                vec![Item::new(
                    Kind::Block(key.trim().to_owned(), self.read_items(value, reading, line)),
                    line,
                )]
            }
            Value::Number(number) => {
                declaration(&dashed(key), &with_unit(&dashed(key), *number), line, false)
            }
            _ => spelt(&self.pieces(value, reading), line, &mut |value, _, has_gap| {
                declaration(&dashed(key), value, line, has_gap)
            }),
        }
    }
}
