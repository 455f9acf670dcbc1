//! The functions that are not written in JavaScript: the language's own, and those on which the models stand.

use std::rc::Rc;

use super::Machine;
use crate::render::condition::Condition;
use crate::render::value::{ABSENT, Element, Line, Object, Origin, ScopeId, UNDEFINED, Value};

/// What any script can name. Those with a `$` are what templates are lowered to.
const GLOBALS: [&str; 44] = [
    "$named",
    "$parents",
    "$text",
    "$unclosed",
    "$wrapped",
    "Math",
    "Math.abs",
    "Math.ceil",
    "Math.floor",
    "Math.max",
    "Math.min",
    "Math.pow",
    "Math.round",
    "Math.trunc",
    "Number",
    "Number.isNaN",
    "Object.hasOwn",
    "Object.prototype",
    "Object.prototype.hasOwnProperty",
    "isNaN",
    "parseFloat",
    "parseInt",
    "$component",
    "$content",
    "$prop",
    "$slotted",
    "$template",
    "Array",
    "Array.from",
    "Array.isArray",
    "Boolean",
    "Object",
    "Object.assign",
    "Object.defineProperty",
    "Object.entries",
    "Object.freeze",
    "Object.fromEntries",
    "Object.keys",
    "Object.values",
    "String",
    "defineOptions",
    "defineProps",
    "useCssModule",
    "withDefaults",
];
/// What the models import. `models/stylescope.d.mts` says what each does.
const FOR_MODELS: [&str; 34] = [
    "channels",
    "definition",
    "forwarded",
    "globalStyles",
    "indexed",
    "likely",
    "majorVersion",
    "materialPart",
    "noteTheme",
    "own",
    "placed",
    "remembered",
    "state",
    "styles",
    "classes",
    "clone",
    "computed",
    "context",
    "h",
    "instance",
    "isElement",
    "isKnown",
    "found",
    "merged",
    "mount",
    "omit",
    "oneOf",
    "openProps",
    "portal",
    "provide",
    "read",
    "register",
    "toArray",
    "unknown",
];

pub(super) fn global(name: &str) -> Option<Value> {
    GLOBALS.into_iter().find(|it| *it == name).map(Value::Builtin)
}

pub(super) fn named(name: &str) -> Option<Value> {
    global(name).or_else(|| FOR_MODELS.into_iter().find(|it| *it == name).map(Value::Builtin))
}

impl Machine<'_> {
    /// Calls one of them. `scope` is that of the call, where it is called by its name.
    pub(super) fn builtin(
        &mut self,
        name: &'static str,
        arguments: &[Value],
        scope: Option<ScopeId>,
    ) -> Value {
        let [first, second] = [0, 1].map(|at| arguments.get(at).unwrap_or(&UNDEFINED));
        let result = self
            .language_builtin(name, arguments)
            .or_else(|| self.model_builtin(name, arguments))
            .or_else(|| self.page_builtin(name, first, second))
            .or_else(|| self.style_builtin(name, arguments))
            .or_else(|| self.server_builtin(name, first, second, scope))
            .or_else(|| self.calculated(name, arguments))
            .or_else(|| match (name, first) {
                ("$template", Value::Function(template)) => Some(self.call_unwrapping(template)),
                _ => self.component_builtin(name, first, second, scope),
            });
        result.unwrap_or_else(|| self.unknown_result(&UNDEFINED, arguments))
    }

    fn language_builtin(&mut self, name: &str, arguments: &[Value]) -> Option<Value> {
        let first = arguments.first().unwrap_or(&UNDEFINED);
        Some(match name {
            "Boolean" => self.truth(first).into(),
            "Object.hasOwn" => self.for_each_case(first, &mut |it, object| {
                it.call_method(object, &"hasOwnProperty".into(), &arguments[1..])
            }),
            "String" => Value::Join([first.clone()].into()),
            "Array.isArray" => self.is_a(first, "isArray", |it| matches!(it, Value::Array(_))),
            "Array.from" => {
                let items = Value::list(self.items_of(first));
                arguments
                    .get(1)
                    .map_or_else(|| items.clone(), |function| self.each(&items, function))
            }
            "Object.defineProperty" | "Object.freeze" => first.clone(),
            "Object.keys" => self.entries(first, |key, _| key),
            "Object.values" => self.entries(first, |_, value| value),
            "Object.entries" => self.entries(first, |key, value| Value::list([key, value])),
            "Object.assign" => self.for_each_case(first, &mut |it, target| {
                let Some(mut object) = it.as_object(target) else {
                    return it.unknown_result(target, arguments);
                };
                for source in &arguments[1..] {
                    it.spread(&mut object, source);
                }
                object.into()
            }),
            "Object.fromEntries" => {
                let mut object = Object::default();
                for entry in self.items_of(first) {
                    let one = self.for_each_case(&entry, &mut |it, entry| match entry {
                        Value::Array(pair) if pair.len() == 2 => {
                            let mut one = Object::default();
                            it.put(&mut one, &pair[0], pair[1].clone());
                            one.into()
                        }
                        Value::Absent(_) => Value::Null,
                        _ => it.unknown_result(entry, std::slice::from_ref(entry)),
                    });
                    self.spread(&mut object, &one);
                }
                object.into()
            }
            _ => return None,
        })
    }

    /// What a function on numbers gives for whichever case its first argument is.
    fn calculated(&mut self, name: &str, arguments: &[Value]) -> Option<Value> {
        let (first, others) = arguments.split_first().filter(|_| {
            name.starts_with(['M', 'N'])
                || matches!(name, "channels" | "isNaN" | "parseFloat" | "parseInt")
        })?;
        Some(self.for_each_case(first, &mut |it, first| {
            let all = [std::slice::from_ref(first), others].concat();
            super::numbers::calculate(name, &all)
                .unwrap_or_else(|| it.unknown_result(&UNDEFINED, &all))
        }))
    }

    fn likely(&mut self, value: &Value) -> Value {
        match value {
            Value::Unknown(unknown) if let Origin::State(start) = &unknown.origin => {
                let start = if matches!(start, Value::Function(_)) {
                    self.call(start, &[])
                } else {
                    start.clone()
                };
                Value::choice(
                    self.any_condition(),
                    value.clone(),
                    self.for_each_case(&start, &mut Self::likely),
                )
            }
            _ => value.clone(),
        }
    }

    fn forwarded(&mut self, props: &Value, keeps: &Value, is_closed: bool) -> Object {
        let mut object = Object::default();
        self.spread(&mut object, props);
        object.rest.take_if(|_| is_closed);
        for key in object.fields.iter().map(|it| it.key.clone()).collect::<Vec<_>>() {
            let verdict = self.call(keeps, &[Value::Text(key.clone(), Line::default())]);
            if self.truth(&verdict) == Condition::Never {
                object.remove(&key);
            }
        }
        object
    }

    /// Whether a value is of a `kind`.
    fn is_a(&mut self, value: &Value, kind: &str, test: fn(&Value) -> bool) -> Value {
        self.for_each_case(value, &mut |it, case| match case {
            Value::Unknown(unknown) if !unknown.is_export() => {
                let verdict = it.unknown_member(unknown, &kind.into());
                it.truth(&verdict).into()
            }
            _ => Value::Bool(test(case)),
        })
    }

    fn model_builtin(&mut self, name: &str, arguments: &[Value]) -> Option<Value> {
        let [first, second] = [0, 1].map(|at| arguments.get(at).unwrap_or(&UNDEFINED));

        Some(match name {
            "classes" => Value::Classes(arguments.into()),
            "merged" => Value::Merged(Rc::new(first.clone()), matches!(second, Value::Bool(true))),
            "computed" => Value::Computed(Rc::new(first.clone())),
            "unknown" => self.named_unknown(
                &arguments.first().and_then(Value::constant).unwrap_or_default(),
                Origin::None,
            ),
            "openProps" => self.new_unknown(Origin::OpenProps, None).into(),
            "isKnown" => self.for_each_case(first, &mut |_, case| {
                Value::Bool(!matches!(case, Value::Unknown(_)))
            }),
            "found" => self.new_unknown(Origin::Found(first.clone()), None).into(),

            "indexed" => {
                Object { callable: Some(first.clone()), ..Object::of([("$indexed", Value::Null)]) }
                    .into()
            }
            "own" => {
                let key = second.constant()?;
                self.for_each_case(first, &mut |_, case| {
                    if let Value::Object(object) = case {
                        object.own(&key).map_or(UNDEFINED, Value::read)
                    } else {
                        UNDEFINED
                    }
                })
            }
            "forwarded" => self.for_each_case(first, &mut |it, props| {
                it.forwarded(props, second, arguments.len() > 2).into()
            }),
            "placed" => {
                let line = second
                    .leaves()
                    .map(super::strings::line_of)
                    .find(|it| it.number > 0)
                    .unwrap_or_default();
                self.spelt_out(first).map_leaves(&|leaf| {
                    if let Value::Text(text, _) = leaf {
                        Value::Text(text.clone(), line)
                    } else {
                        leaf.clone()
                    }
                })
            }
            "state" => {
                self.escape(first);
                self.new_unknown(Origin::State(first.clone()), self.marks_of(first)).into()
            }
            "likely" => self.for_each_case(first, &mut Self::likely),
            "materialPart" => self.material_part(&first.constant()?)?,
            "isElement" => self.is_a(first, "isElement", |it| matches!(it, Value::Element(_))),
            "oneOf" => {
                let items = self.items_of(first);
                self.one_of(&items).read()
            }
            "toArray" => {
                let items = self.flat(first, usize::MAX).into_iter().filter(|it| !it.is_nothing());
                Value::list(items.map(|item| {
                    item.map_leaves(&|leaf| if leaf.is_nothing() { ABSENT } else { leaf.clone() })
                }))
            }
            "omit" => {
                let mut object = Object::default();
                self.spread(&mut object, first);
                for key in self.items_of(second) {
                    object.remove(&key.constant()?);
                }
                object.into()
            }
            "h" | "clone" => {
                let mut props = Object::default();
                self.spread(&mut props, second);
                if name == "h" {
                    return Some(self.element(first.clone(), props, None));
                }
                let props = Rc::new(props);
                self.for_each_case(first, &mut |it, original| match original {
                    Value::Element(original) => Value::Element(Rc::new(Element {
                        kind: original.kind.clone(),
                        props: props.clone(),
                        tag: original.tag.clone(),
                        owner: original.owner.clone(),
                        is_rendered: original.is_rendered.clone(),
                    })),
                    Value::Unknown(_) => it.element(original.clone(), (*props).clone(), None),
                    _ => original.clone(),
                })
            }
            _ => return None,
        })
    }
}
