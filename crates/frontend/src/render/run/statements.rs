//! Running statements, and calling functions.

use std::rc::Rc;

use super::Machine;
use crate::code::tree::{Name, Pattern, Statement};
use crate::render::condition::Condition;
use crate::render::value::{Closure, Object, ScopeId, UNDEFINED, Value};

/// How deep calls may go.
const MOST_CALLS: usize = 48;

/// How some statements end.
#[derive(Clone)]
pub(in crate::render) enum Flow {
    Next,
    Return(Value),
    Throw,
    Leave,
    Split(Condition, Rc<[Flow; 2]>),
}

impl Flow {
    /// The condition under which the next statement runs.
    fn goes_on(&self) -> Condition {
        match self {
            Self::Next => Condition::Always,
            Self::Split(condition, sides) => {
                condition.choose(&sides[0].goes_on(), &sides[1].goes_on())
            }
            _ => Condition::Never,
        }
    }

    fn replacing(&self, is_replaced: fn(&Self) -> bool, by: &Self) -> Self {
        match self {
            Self::Split(condition, sides) => Self::Split(
                condition.clone(),
                Rc::new([0, 1].map(|at| sides[at].replacing(is_replaced, by))),
            ),
            _ if is_replaced(self) => by.clone(),
            _ => self.clone(),
        }
    }

    /// Nothing, if it always throws.
    fn result(&self) -> Option<Value> {
        match self {
            Self::Next | Self::Leave => Some(UNDEFINED),
            Self::Return(value) => Some(value.clone()),
            Self::Throw => None,
            Self::Split(condition, sides) => match (sides[0].result(), sides[1].result()) {
                (Some(yes), Some(no)) => Some(Value::choice(condition.clone(), yes, no)),
                (yes, no) => yes.or(no),
            },
        }
    }
}

impl Machine<'_> {
    pub(in crate::render) fn run(&mut self, statements: &[Statement], scope: ScopeId) -> Flow {
        for (at, statement) in statements.iter().enumerate() {
            let flow = match statement {
                Statement::Declare(pattern, value) => {
                    let value = self.evaluate(value, scope);
                    self.bind(pattern, &value, scope);
                    continue;
                }
                Statement::Do(expression) => {
                    self.evaluate(expression, scope);
                    continue;
                }
                Statement::Return(value) => Flow::Return(self.evaluate(value, scope)),
                Statement::Throw => Flow::Throw,
                Statement::Leave => Flow::Leave,
                Statement::If(test, yes, no) => {
                    let test = self.evaluate(test, scope);
                    let truth = self.truth(&test);
                    match self.decided(&truth) {
                        Condition::Always => self.block(yes, scope),
                        Condition::Never => self.block(no, scope),
                        open @ Condition::Split(_) => Flow::Split(
                            open.clone(),
                            Rc::new(self.both(&open, |it, holds| {
                                it.block(if holds { yes } else { no }, scope)
                            })),
                        ),
                    }
                }
                Statement::Block(inner) => self.block(inner, scope),
                Statement::Switch(inner) => {
                    self.block(inner, scope).replacing(|it| matches!(it, Flow::Leave), &Flow::Next)
                }
            };
            match flow.goes_on() {
                Condition::Always => {}
                Condition::Never => return flow,
                open @ Condition::Split(_) => {
                    // What the rest changes is as it was where they do not run.
                    let [rest, _] = self.both(&open, |it, goes_on| {
                        if goes_on { it.run(&statements[at + 1..], scope) } else { Flow::Next }
                    });
                    return flow.replacing(|it| matches!(it, Flow::Next), &rest);
                }
            }
        }
        Flow::Next
    }

    fn block(&mut self, statements: &[Statement], outer: ScopeId) -> Flow {
        if statements.iter().all(|it| !matches!(it, Statement::Declare(..))) {
            return self.run(statements, outer);
        }
        let scope = self.inner_scope(outer, None);
        let flow = self.run(statements, scope);
        self.leave(scope);
        flow
    }

    fn bind(&mut self, pattern: &Pattern, value: &Value, scope: ScopeId) {
        match pattern {
            Pattern::Name(name) => self.declare(scope, name, value.clone()),
            Pattern::WithDefault(inner, default) => {
                if let (Pattern::Name(name), Value::Unknown(unknown)) = (&**inner, value) {
                    unknown.name.get_or_init(|| name.clone());
                }
                let is_given = self.is_given(value);
                let chosen = self.fork(&is_given, |it, is_given| {
                    if is_given {
                        it.settled(value)
                    } else {
                        it.evaluate(default, scope).marked(&it.marks_of(value))
                    }
                });
                self.bind(inner, &chosen, scope);
            }
            Pattern::Object(fields, rest) => {
                let mut taken: Vec<Name> = Vec::new();
                for (key, inner) in fields {
                    let key = self.evaluate(key, scope);
                    let field = self.member_at(value, &key);
                    taken.extend(rest.as_ref().and_then(|_| key.constant()));
                    self.bind(inner, &field, scope);
                }
                if let Some(rest) = rest {
                    let mut others = Object::default();
                    self.spread(&mut others, value);
                    for key in &taken {
                        others.remove(key);
                    }
                    // A component takes its slots whether or not it names them.
                    others.fields.retain(|field| &*field.key != "$slots");
                    self.declare(scope, rest, others.into());
                }
            }
            Pattern::Array(items, rest) => {
                for (at, inner) in
                    items.iter().enumerate().filter_map(|(at, it)| Some((at, it.as_ref()?)))
                {
                    let item = self.member_at(value, &Value::count(at));
                    self.bind(inner, &item, scope);
                }
                if let Some(rest) = rest {
                    let others = self.for_each_case(value, &mut |it, list| {
                        it.call_method(list, &"slice".into(), &[Value::count(items.len())])
                    });
                    self.declare(scope, rest, others);
                }
            }
        }
    }

    /// Runs something one call deeper, unless that is too deep.
    pub(in crate::render) fn deeper<T>(&mut self, run: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.calls += 1;
        let result = (self.calls <= MOST_CALLS).then(|| run(self));
        self.calls -= 1;
        result
    }

    pub(in crate::render) fn call(&mut self, callee: &Value, arguments: &[Value]) -> Value {
        match callee {
            Value::Choice(_) => {
                self.for_each_case(callee, &mut |it, callee| it.call(callee, arguments))
            }
            Value::Function(closure) => {
                let inner = closure.owner.clone().or_else(|| self.owner.clone());
                let outer = std::mem::replace(&mut self.owner, inner);
                let result = self.enter(closure, arguments);
                self.owner = outer;
                result
            }
            Value::Builtin(name) => self.builtin(name, arguments, None),
            Value::Object(object) if let Some(callable) = &object.callable => {
                self.call(callable, arguments)
            }
            Value::Undefined(_) | Value::Absent(_) | Value::Null => UNDEFINED,
            Value::Unknown(unknown)
                if let Some(result) = self.call_in_package(unknown, arguments) =>
            {
                result
            }
            _ => self.unknown_result(callee, arguments),
        }
    }

    /// Calls a function on behalf of the component that is running.
    pub(in crate::render) fn enter(
        &mut self,
        Closure { function, scope, .. }: &Closure,
        arguments: &[Value],
    ) -> Value {
        let code = std::sync::Arc::as_ptr(function).addr();
        // One that calls itself on what is not known would never end.
        let is_deep = self
            .running
            .iter()
            .filter(|(other, branches)| *other == code && *branches < self.assumed.conditions.len())
            .count()
            > 1;
        self.changed_arguments.clear();
        if is_deep && self.files[self.file_of(*scope)].standing != super::Standing::Model {
            return self.unknown_result(&UNDEFINED, arguments);
        }
        if function.has_tags {
            self.page.strays.note_call(function);
        }
        self.running.push((code, self.assumed.conditions.len()));
        let scope = self.inner_scope(*scope, Some(function));
        let result = self.deeper(|it| {
            let known = arguments.iter().take_while(|it| it.is_one_item()).count();
            for (at, pattern) in function.parameters.iter().enumerate() {
                let argument = if at < known || known == arguments.len() {
                    arguments.get(at).cloned().unwrap_or(UNDEFINED)
                } else {
                    it.unknown()
                };
                it.bind(pattern, &argument, scope);
            }
            if let Some(rest) = &function.rest {
                it.declare(
                    scope,
                    rest,
                    Value::list(
                        arguments.iter().skip(function.parameters.len().min(known)).cloned(),
                    ),
                );
            }
            it.run(&function.body, scope).result()
        });
        self.changed_arguments.clear();
        for (at, (pattern, given)) in function.parameters.iter().zip(arguments).enumerate() {
            if let (Pattern::Name(name), Value::Object(_) | Value::Array(_)) = (pattern, given)
                && !function.reassigns.contains(name)
            {
                let changed = self.scopes[scope]
                    .variables
                    .iter()
                    .find(|(own, value)| own == name && !value.is(given));
                self.changed_arguments.extend(changed.map(|(_, value)| (at, value.clone())));
            }
        }
        self.leave(scope);
        self.running.pop();
        result.flatten().unwrap_or_else(|| self.unknown_result(&UNDEFINED, arguments))
    }

    /// Calls a function in which computed values are read with no `.value`.
    pub(super) fn call_unwrapping(&mut self, closure: &Closure) -> Value {
        let scope = self.inner_scope(closure.scope, None);
        self.scopes[scope].unwraps = true;
        self.enter(&Closure { function: closure.function.clone(), scope, owner: None }, &[])
    }
}
