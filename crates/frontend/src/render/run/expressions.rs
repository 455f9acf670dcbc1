//! Evaluating expressions.

use std::rc::Rc;
use std::sync::Arc;

use super::Machine;
use super::unknowns::Relation;
use crate::code::tree::{Change, ChangeKind, Expr, Field, Function, Item, Logic, Tag};
use crate::render::value::{Closure, Line, Object, Origin, ScopeId, UNDEFINED, Value};

impl Machine<'_> {
    pub(in crate::render) fn evaluate(&mut self, expression: &Expr, scope: ScopeId) -> Value {
        if !self.step() {
            return self.unknown();
        }
        match expression {
            Expr::Unknown(label) => self.named_unknown(label, Origin::None),
            Expr::Undefined => UNDEFINED,
            Expr::Null => Value::Null,
            Expr::Bool(holds) => Value::Bool(*holds),
            Expr::Number(number) => Value::Number(*number),
            Expr::Text(text, line) => Value::Text(text.clone(), self.line_in(scope, *line)),
            Expr::Join(parts) => {
                Value::Join(parts.iter().map(|part| self.evaluate(part, scope)).collect())
            }
            Expr::Name(name) => match self
                .local(scope, name)
                .unwrap_or_else(|| self.top_level(self.file_of(scope), name))
            {
                Value::Computed(getter) if self.scopes[scope].unwraps => self.call(&getter, &[]),
                value => value,
            },
            Expr::Array(items) => Value::list(self.items(items, scope)),
            Expr::Object(fields) => self.object(fields, scope).into(),
            Expr::Member(object, key) => {
                let (object, key) = (self.evaluate(object, scope), self.evaluate(key, scope));
                self.member_at(&object, &key)
            }
            Expr::Call(callee, arguments) => self.evaluate_call(callee, arguments, scope),
            Expr::Not(operand) => {
                let operand = self.evaluate(operand, scope);
                self.truth(&operand).not().into()
            }
            Expr::TypeOf(operand) => {
                let operand = self.evaluate(operand, scope);
                self.for_each_case(&operand, &mut Self::type_of)
            }
            Expr::Binary(operator, operands) => {
                let [left, right] = [&operands[0], &operands[1]].map(|it| self.evaluate(it, scope));
                self.binary(*operator, &left, &right)
            }
            Expr::Logical(logic, operands) => self.logical(*logic, operands, scope),
            Expr::If(parts) => {
                let test = self.evaluate(&parts[0], scope);
                let truth = self.truth(&test);
                self.fork(&truth, |it, holds| it.evaluate(&parts[if holds { 1 } else { 2 }], scope))
            }
            Expr::Function(function) => self.closure(function, scope),
            Expr::Class(fields) => {
                self.kept_scopes = self.scopes.len();
                Value::Class(Rc::new((fields.clone(), scope)))
            }
            Expr::Change(change) => self.change(change, scope),
            Expr::Sequence(all) => all.iter().fold(UNDEFINED, |_, it| self.evaluate(it, scope)),
            Expr::Import(specifier) => self.import(self.file_of(scope), specifier, &"*".into()),
            Expr::Tag(tag) => self.tag(tag, scope),
            Expr::Each(list, function) => {
                let (list, function) = (self.evaluate(list, scope), self.closure(function, scope));
                self.for_each_case(&list, &mut |it, list| it.each(list, &function))
            }
        }
    }

    pub(in crate::render) fn closure(&mut self, function: &Arc<Function>, scope: ScopeId) -> Value {
        self.kept_scopes = self.scopes.len();
        let closure = Value::Function(Rc::new(Closure {
            function: function.clone(),
            scope,
            owner: self.owner.clone(),
        }));
        if function.has_tags && self.files.is_own(self.file_of(scope)) {
            self.page.strays.note_function(function, &closure);
        }
        closure
    }

    fn items(&mut self, items: &[Item], scope: ScopeId) -> Vec<Value> {
        let mut values = Vec::with_capacity(items.len());
        for item in items {
            match item {
                Item::One(value) => values.push(self.evaluate(value, scope)),
                Item::Spread(list) => {
                    let list = self.evaluate(list, scope);
                    values.extend(self.items_of(&list));
                }
            }
        }
        values
    }

    pub(in crate::render) fn object(&mut self, fields: &[Field], scope: ScopeId) -> Object {
        let (mut object, mut has_spread) = (Object::default(), false);
        for field in fields {
            match field {
                // Only a spread makes it worth a search for the key.
                Field::Keyed(Expr::Text(key, line), value) if !has_spread => {
                    let (line, value) = (self.line_in(scope, *line), self.evaluate(value, scope));
                    object.fields.push(crate::render::value::Field {
                        key: key.clone(),
                        line,
                        value,
                    });
                }
                Field::Keyed(key, value) => {
                    let (key, value) = (self.evaluate(key, scope), self.evaluate(value, scope));
                    self.put(&mut object, &key, value);
                }
                Field::Spread(source) => {
                    let source = self.evaluate(source, scope);
                    self.spread(&mut object, &source);
                    has_spread = true;
                }
            }
        }
        object
    }

    fn evaluate_call(&mut self, callee: &Expr, arguments: &[Item], scope: ScopeId) -> Value {
        if let Expr::Member(receiver, key) = callee
            && let Expr::Text(name, _) = &**key
        {
            let (receiver, arguments) =
                (self.evaluate(receiver, scope), self.items(arguments, scope));
            return self.for_each_case(&receiver, &mut |it, receiver| {
                it.call_method(receiver, name, &arguments)
            });
        }
        match (self.evaluate(callee, scope), self.items(arguments, scope)) {
            (Value::Builtin(name), arguments) => self.builtin(name, &arguments, Some(scope)),
            (callee, values) => self.for_each_case(&callee, &mut |it, callee| {
                let result = it.call(callee, &values);
                for (at, changed) in std::mem::take(&mut it.changed_arguments)
                    .into_iter()
                    .filter(|_| matches!(callee, Value::Function(_)))
                {
                    if let Some(Item::One(argument)) = arguments.get(at) {
                        it.write_back(argument, changed, scope);
                    }
                }
                result
            }),
        }
    }

    /// Gives the variable that an `argument` names, or is a part of, what a function has made of it.
    fn write_back(&mut self, argument: &Expr, changed: Value, scope: ScopeId) {
        match argument {
            Expr::Name(name) => {
                self.slot(scope, name).into_iter().for_each(|slot| self.set(slot, changed.clone()));
            }
            Expr::Member(holder, key)
                if let Value::Object(object) = self.evaluate(holder, scope) =>
            {
                let (mut object, key) = ((*object).clone(), self.evaluate(key, scope));
                self.put(&mut object, &key, changed);
                self.write_back(holder, object.into(), scope);
            }
            _ => {}
        }
    }

    /// A line of the file that a scope is in. A model's lines are nowhere.
    fn line_in(&self, scope: ScopeId, line: u32) -> Line {
        let file = self.file_of(scope);
        if file < crate::render::models::MODELS.len() {
            Line::default()
        } else {
            Line::new(file, line)
        }
    }

    fn logical(&mut self, logic: Logic, [left, right]: &[Expr; 2], scope: ScopeId) -> Value {
        let left = self.evaluate(left, scope);
        let goes_on = match logic {
            Logic::And => self.truth(&left),
            Logic::Or => self.truth(&left).not(),
            Logic::Otherwise => self.is_set(&left).not(),
        };
        self.fork(&goes_on, |it, goes_on| match (goes_on, logic) {
            (true, Logic::And) => it.evaluate(right, scope),
            (true, _) => it.evaluate(right, scope).marked(&it.marks_of(&left)),
            (false, Logic::And) => it.for_each_case(&left, &mut Self::as_falsy),
            (false, _) => it.settled(&left),
        })
    }

    /// What a value is, given that it is falsy.
    fn as_falsy(&mut self, value: &Value) -> Value {
        match value {
            Value::Unknown(unknown) => {
                Value::choice(self.test(unknown, Relation::IsGiven), Value::Bool(false), UNDEFINED)
            }
            _ if value.is_text() => Value::text("").marked(&self.marks_of(value)),
            _ => value.clone(),
        }
    }

    fn change(&mut self, Change { variable, kind, value }: &Change, scope: ScopeId) -> Value {
        let value = self.evaluate(value, scope);
        let Some(slot) =
            self.slot(scope, variable).filter(|slot| !self.is_volatile(slot.0, variable))
        else {
            self.escape(&value);
            return value;
        };
        let key = match kind {
            ChangeKind::Key(key) | ChangeKind::Delete(key) => self.evaluate(key, scope),
            ChangeKind::Whole | ChangeKind::Push => UNDEFINED,
        };
        let mut changed = |it: &mut Self, old: &Value| match (kind, old, &value) {
            (ChangeKind::Push, Value::Array(old), Value::Array(new)) => {
                Value::list(old.iter().chain(new.iter()).cloned())
            }
            (ChangeKind::Key(_) | ChangeKind::Delete(_), ..)
                if let Some(mut object) = it.as_object(old) =>
            {
                match (kind, key.constant()) {
                    (ChangeKind::Delete(_), Some(key)) => object.remove(&key),
                    _ => it.put(&mut object, &key, value.clone()),
                }
                object.into()
            }
            _ => it.unknown_result(&UNDEFINED, &[old.clone(), value.clone()]),
        };
        let new = if matches!(kind, ChangeKind::Whole) {
            value.clone()
        } else {
            self.for_each_case(&self.get(slot), &mut changed)
        };
        self.set(slot, new);
        value
    }

    fn tag(&mut self, tag: &Tag, scope: ScopeId) -> Value {
        let (kind, mut props) = (self.evaluate(&tag.kind, scope), self.object(&tag.props, scope));
        for (added, key) in [("$class", "class"), ("$style", "style")] {
            if let Some(at) = props.fields.iter().position(|field| *field.key == *added) {
                let parts = [self.field(&props, key), props.fields.remove(at).value].into();
                props.set(
                    key,
                    if key == "class" { Value::Classes(parts) } else { Value::Array(parts) },
                );
            }
        }
        self.element(kind, props, Some((tag.name.clone(), (self.file_of(scope), tag.start))))
    }
}
